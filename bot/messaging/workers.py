"""One worker for each chat with mail: it merges a burst, asks the conversation and sends the reply."""

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, nullcontext, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

import structlog
from redis.asyncio import Redis
from redis.exceptions import RedisError

from bot.conversation.conversation import Conversation
from bot.conversation.messages import Outgoing
from bot.messaging import bursts
from bot.messaging.channel import Channel, Options
from bot.messaging.delivery import Delivery, Unreadable
from bot.messaging.inbox import Inbox, Letter, Mail
from bot.messaging.intake import Intake
from bot.runtime import monitoring
from bot.runtime.tasks import RETRY_SECONDS, repeat, running, stop, wait_for, wait_out_redis

MOST_CHATS = 1000  # The most that one instance answers at once. The rest wait in Redis.
CHORE_SECONDS = 30
SUSPECT_TRIES = 2  # After this many crashes, a letter is tried apart from other such letters.
MOST_TRIES = 4  # After this many, it is dropped.

log = structlog.get_logger()


@asynccontextmanager
async def answering(
    channel: Channel, inbox: Inbox, conversation: Conversation, redis: Redis, options: Options
) -> AsyncIterator[Intake]:
    """Answers the letters that are given to the intake, and sends the channel's digests, while the block runs."""
    delivery = Delivery(channel, redis, options.language)
    intake = Intake(inbox, delivery)
    try:
        async with Workers(inbox, conversation, delivery, options.quiet).serving(options.grace):
            yield intake
    finally:
        await intake.close()


class _StartAgain(Exception):
    """Work that began while waiting for more messages is void: the burst has changed, or Redis has been down."""


@dataclass
class _Worker:
    task: asyncio.Task[None] = field(init=False)
    news: asyncio.Event = field(default_factory=asyncio.Event)


class Workers:
    def __init__(self, inbox: Inbox, conversation: Conversation, delivery: Delivery, quiet: float) -> None:
        self._inbox = inbox
        self._conversation = conversation
        self._delivery = delivery
        self._quiet = quiet
        self._workers: dict[str, _Worker] = {}
        self._digests: set[asyncio.Task[None]] = set()
        self._unclaimed = asyncio.Event()
        self._quarantine = asyncio.Lock()

    @asynccontextmanager
    async def serving(self, grace: float) -> AsyncIterator[None]:
        """Answer mail while the block runs, then take up to `grace` seconds to finish the running work."""
        async with running(repeat(self._listen, RETRY_SECONDS), repeat(self._renew, self._inbox.lease / 4)):
            try:
                async with running(repeat(self._dispatch, RETRY_SECONDS), repeat(self._start_digests, CHORE_SECONDS)):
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
            await self._claim()  # Without a Redis server, letters left in the inbox would be lost.
        if tasks := [*(worker.task for worker in self._workers.values()), *self._digests]:
            await asyncio.wait(tasks, timeout=grace)
            unfinished = list(self._workers)
            await stop(*tasks)
            with suppress(RedisError):
                await self._inbox.release(unfinished)

    async def _work(self, chat: str, news: asyncio.Event) -> None:
        structlog.contextvars.bind_contextvars(chat=chat)
        typing = asyncio.create_task(self._delivery.show_typing(chat))
        try:
            while await self._step(chat, news) or news.is_set():
                pass
        except Exception:
            log.exception("worker_failed")  # The lease runs out, and the chat is claimed again.
        finally:
            typing.cancel()
            del self._workers[chat]

    async def _step(self, chat: str, news: asyncio.Event) -> bool:
        """Answer the next burst, unless it changes first. False when there is no mail."""
        news.clear()
        mail = await wait_out_redis(partial(self._inbox.read, chat))
        if not mail.letters:
            return False
        burst = bursts.first_burst(mail.letters, self._quiet)
        try:
            if old_id := burst[0].moved_from:
                await self._conversation.move_group(old_id, chat)
            elif not bursts.is_cancelled(bursts.merge(burst), mail.letters):
                await self._try(burst, mail, news)
        except _StartAgain:
            await wait_out_redis(partial(self._inbox.count_try, chat, mail.tries))  # That try did not end in a crash.
        else:
            await wait_out_redis(partial(self._inbox.remove, chat, burst))
        return True

    async def _try(self, burst: Sequence[Letter], mail: Mail, news: asyncio.Event) -> None:
        letter = bursts.merge(burst)
        if mail.tries >= MOST_TRIES:
            log.error("message_given_up", letter=letter.id)
            monitoring.GIVEN_UP.inc()
            await self._delivery.notify(letter, "failed")
            return
        # Letters that were being answered during several crashes run one at a time, so only the culprit is dropped.
        async with self._quarantine if mail.tries >= SUSPECT_TRIES else nullcontext():
            await self._begin(letter, mail.tries + 1)
            try:
                replies = await self._answer(burst, mail, news)
            except Unreadable as unreadable:
                await self._delivery.notify(letter, unreadable.notice)
                return
        for number, outgoing in enumerate(replies):
            await self._delivery.send(outgoing, letter if outgoing.chat == letter.incoming.chat else None, number)
            monitoring.count(outgoing)
            log.info("replied", letter=letter.id, kind=outgoing.reply.kind, ms=round(outgoing.ms))
        monitoring.REPLY_SECONDS.observe(time.time() - letter.received)

    async def _begin(self, letter: Letter, attempt: int) -> bool:
        """Records the try. True if that had to wait for Redis to come back."""
        count = partial(self._inbox.count_try, letter.incoming.chat, attempt)
        try:
            await count()
        except RedisError:
            await self._delivery.notify(letter, "delayed")
            await wait_out_redis(count)
            return True
        return False

    async def _answer(self, burst: Sequence[Letter], mail: Mail, news: asyncio.Event) -> Sequence[Outgoing]:
        """The conversation's replies, or none if the asker cancels first. It starts during the quiet window."""
        letter, complete = bursts.merge(burst), asyncio.Event()
        answer = asyncio.create_task(self._ask(letter, complete))
        try:
            if bursts.seconds_open(burst, mail.letters, self._quiet):
                await self._until_quiet(burst, news)
                if await self._begin(letter, mail.tries + 1):
                    raise _StartAgain
            complete.set()
            cancel = asyncio.create_task(self._until_cancelled(letter, news))
            try:
                await asyncio.wait([answer, cancel], return_when=asyncio.FIRST_COMPLETED)
            finally:
                await stop(cancel)
        finally:
            await stop(answer)
        return () if answer.cancelled() else answer.result()

    async def _ask(self, letter: Letter, complete: asyncio.Event) -> Sequence[Outgoing]:
        file = letter.attachment
        wanted = file is not None and await self._conversation.takes_file(letter.incoming, file.voice)
        return await self._conversation.handle(await self._delivery.unpack(letter, wanted), complete)

    async def _until_quiet(self, burst: Sequence[Letter], news: asyncio.Event) -> None:
        letters = burst
        while seconds := bursts.seconds_open(burst, letters, self._quiet):
            await wait_for(news, seconds)
            if not news.is_set():
                return
            news.clear()
            letters = (await wait_out_redis(partial(self._inbox.read, burst[0].incoming.chat))).letters
            if bursts.first_burst(letters, self._quiet) != burst or bursts.is_cancelled(burst[0], letters):
                raise _StartAgain

    async def _until_cancelled(self, letter: Letter, news: asyncio.Event) -> None:
        while True:
            await news.wait()
            news.clear()
            mail = await wait_out_redis(partial(self._inbox.read, letter.incoming.chat))
            if bursts.is_cancelled(letter, mail.letters):
                return

    async def _start_digests(self) -> None:
        task = asyncio.create_task(self._send_digests())
        self._digests.add(task)
        task.add_done_callback(self._digests.discard)
        await asyncio.shield(task)  # At shutdown, digests that are being sent get time to finish.

    async def _send_digests(self) -> None:
        delivery = self._delivery
        await self._conversation.send_due(datetime.now(UTC), delivery.send, messenger=delivery.channel.name)
