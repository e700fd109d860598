"""One worker for each chat with mail: it merges a burst, asks the conversation and sends the reply."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

import structlog
from redis.exceptions import RedisError

from bot import bursts, monitoring
from bot.channel import Channel, Unreadable
from bot.conversation import Conversation
from bot.errors import Unavailable
from bot.inbox import Inbox, Letter
from bot.messages import Incoming, Outgoing
from bot.tasks import RETRY_SECONDS, patiently, repeat, running, stop, wait_for

MOST_CHATS = 1000  # At once, on one instance. The rest wait in Redis.
CHORE_SECONDS = 30
SUSPECT_TRIES = 2
MOST_TRIES = 4

log = structlog.get_logger()


@dataclass
class _Worker:
    task: asyncio.Task[None] = field(init=False)
    news: asyncio.Event = field(default_factory=asyncio.Event)


class Workers:
    def __init__(self, inbox: Inbox, conversation: Conversation, channel: Channel, quiet: float) -> None:
        self._inbox = inbox
        self._conversation = conversation
        self._channel = channel
        self._quiet = quiet
        self._workers: dict[str, _Worker] = {}
        self._digests: set[asyncio.Task[None]] = set()
        self._unclaimed = asyncio.Event()
        self._quarantine = asyncio.Lock()

    @asynccontextmanager
    async def serving(self, grace: float) -> AsyncIterator[None]:
        """Answer mail while the block runs, then take up to `grace` seconds to finish the work in hand."""
        async with running(repeat(self._listen, RETRY_SECONDS), repeat(self._renew, self._inbox.lease / 4)):
            try:
                async with running(
                    repeat(self._dispatch, RETRY_SECONDS),
                    repeat(self._start_digests, CHORE_SECONDS),
                    repeat(self._upkeep, CHORE_SECONDS),
                ):
                    yield
            finally:
                await self._finish(grace)

    async def _listen(self) -> None:
        async for chat in self._inbox.news():
            for name in self._workers if chat is None else [chat]:
                if worker := self._workers.get(name):
                    worker.news.set()
            self._unclaimed.set()

    async def _dispatch(self) -> None:
        while True:
            self._unclaimed.clear()
            wait = await self._claim()
            await wait_for(self._unclaimed, wait if len(self._workers) < MOST_CHATS else RETRY_SECONDS)

    async def _claim(self) -> float:
        chats, wait = await self._inbox.claim(MOST_CHATS - len(self._workers))
        for chat in chats:
            if chat in self._workers:
                self._workers[chat].news.set()
            else:
                worker = self._workers[chat] = _Worker()
                worker.task = asyncio.create_task(self._work(chat, worker.news))
        return wait

    async def _renew(self) -> None:
        for chat in await self._inbox.renew(self._workers):
            if worker := self._workers.get(chat):
                log.warning("lease_lost", chat=chat)
                worker.task.cancel()
        monitoring.WAITING_CHATS.set(await self._inbox.waiting())

    async def _finish(self, grace: float) -> None:
        with suppress(RedisError):
            await self._claim()  # An inbox kept in this process ends with it.
        if tasks := [*(worker.task for worker in self._workers.values()), *self._digests]:
            await asyncio.wait(tasks, timeout=grace)
            unfinished = list(self._workers)
            await stop(*tasks)
            with suppress(RedisError):
                await self._inbox.release(unfinished)

    async def _work(self, chat: str, news: asyncio.Event) -> None:
        structlog.contextvars.bind_contextvars(chat=chat)
        typing = asyncio.create_task(self._channel.show_typing(chat))
        try:
            while await self._step(chat, news) or news.is_set():
                pass
        except Exception:
            log.exception("worker_failed")  # The lease runs out, and the chat is claimed again.
        finally:
            typing.cancel()
            del self._workers[chat]

    async def _step(self, chat: str, news: asyncio.Event) -> bool:
        """Answer the next burst, or wait for the rest of it. False when there is no mail."""
        news.clear()
        mail = await patiently(partial(self._inbox.read, chat))
        if not mail.letters:
            return False
        burst = bursts.first_burst(mail.letters, self._quiet)
        if len(burst) == len(mail.letters) and bursts.may_grow(burst):
            await wait_for(news, min(self._quiet, burst[-1].received + self._quiet - time.time()))
            if news.is_set():
                return True
        letter = bursts.merge(burst)
        if not bursts.is_cancelled(letter, mail.letters):
            await self._try(letter, mail.tries, news)
        await patiently(partial(self._inbox.remove, chat, burst))
        return True

    async def _try(self, letter: Letter, tries: int, news: asyncio.Event) -> None:
        if tries >= MOST_TRIES:
            log.error("message_given_up", letter=letter.id)
            monitoring.GIVEN_UP.inc()
            await self._channel.notify(letter, "failed")
            return
        # Letters that were in hand at several crashes go one at a time, so that only the cause is given up.
        async with self._quarantine if tries >= SUSPECT_TRIES else nullcontext():
            await self._begin(letter, tries + 1)
            try:
                replies = await self._answer(letter, news)
            except Unreadable as unreadable:
                await self._channel.notify(letter, unreadable.notice)
                return
        for outgoing in replies:
            await self._channel.send(outgoing, letter if outgoing.chat == letter.incoming.chat else None)
            monitoring.count(outgoing)
            log.info("replied", letter=letter.id, kind=outgoing.reply.kind, ms=round(outgoing.ms))
        monitoring.REPLY_SECONDS.observe(time.time() - letter.received)

    async def _begin(self, letter: Letter, attempt: int) -> None:
        count = partial(self._inbox.count_try, letter.incoming.chat, attempt)
        try:
            await count()
        except RedisError:
            await self._channel.notify(letter, "delayed")
            await patiently(count)

    async def _answer(self, letter: Letter, news: asyncio.Event) -> Sequence[Outgoing]:
        """The conversation's replies, or none if the asker cancels first."""
        answer = asyncio.create_task(self._ask(letter))
        cancel = asyncio.create_task(self._until_cancelled(letter, news))
        try:
            await asyncio.wait([answer, cancel], return_when=asyncio.FIRST_COMPLETED)
        finally:
            await stop(answer, cancel)
        return () if answer.cancelled() else answer.result()

    async def _ask(self, letter: Letter) -> Sequence[Outgoing]:
        incoming = letter.incoming
        if not await self._is_stranger(incoming):  # A stranger's file is not even fetched.
            incoming = await self._channel.unpack(letter)
        return await self._conversation.handle(incoming)

    async def _is_stranger(self, incoming: Incoming) -> bool:
        with suppress(Unavailable):  # The conversation checks again, and explains the fault.
            return not await self._conversation.admits(incoming.user, incoming.group)
        return False

    async def _until_cancelled(self, letter: Letter, news: asyncio.Event) -> None:
        while True:
            await news.wait()
            news.clear()
            mail = await patiently(partial(self._inbox.read, letter.incoming.chat))
            if bursts.is_cancelled(letter, mail.letters):
                return

    async def _start_digests(self) -> None:
        task = asyncio.create_task(self._send_digests())
        self._digests.add(task)
        task.add_done_callback(self._digests.discard)
        await asyncio.shield(task)  # A digest that has fallen due is work in hand.

    async def _send_digests(self) -> None:
        for outgoing in await self._conversation.due(datetime.now(UTC)):
            await self._channel.send(outgoing, None)

    async def _upkeep(self) -> None:
        await self._conversation.upkeep(datetime.now(UTC))
