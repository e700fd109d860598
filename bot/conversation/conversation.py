"""The entry point of every channel: it checks the person's rights, routes the message, and saves the dialog."""

import asyncio
import re
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime
from time import perf_counter

import structlog
from redis.exceptions import RedisError

from bot.access import ids
from bot.conversation.exchange import Declined, Exchange, language_of, rights_of
from bot.conversation.messages import Incoming, Outgoing
from bot.conversation.routing import route
from bot.conversation.services import Services
from bot.conversation.upkeep import Upkeep
from bot.digests.lease import Lease, running_from
from bot.digests.sending import compose, put_off
from bot.runtime.errors import AccessError, SpeechDown, StoreDown, Unavailable
from bot.runtime.tasks import running
from bot.state.sessions import Session, new_id
from bot.store import groups, subscriptions
from bot.store.subscriptions import Subscription
from bot.texts import say
from knowledge.loading import CardError
from pipeline.language.texts import LANGUAGES
from pipeline.present.suggestions import first_questions
from pipeline.turn.reply import Reply
from warehouse.protocol import WarehouseError

log = structlog.get_logger()

FAULTS: dict[type[Exception], str] = {
    RedisError: "memory_down",
    StoreDown: "store_down",
    WarehouseError: "warehouse_down",
    AccessError: "rights_unknown",
    Unavailable: "rights_unknown",
    CardError: "cards_broken",
    SpeechDown: "speech_down",
}
TOASTS = {"not_yours", "forwarded_already", "subscribed_already", "unsubscribed_already"}
DIGESTS_A_ROUND = 100
DIGESTS_AT_ONCE = 2  # Leaves most of the warehouse's slots to people who are waiting.

Send = Callable[[Outgoing], Awaitable[None]]


class Conversation:
    def __init__(self, services: Services, upkeep: Upkeep) -> None:
        self._services = services
        self._upkeep = upkeep

    async def handle(
        self,
        incoming: Incoming,
        complete: asyncio.Event | None = None,
        handler: Callable[[Exchange], Awaitable[None]] = route,
    ) -> Sequence[Outgoing]:
        """Never raises, but may be cancelled. Call it for one message of a chat at a time.

        With `complete`, the work starts at once, but nothing is saved, journalled or returned before the event is set.
        A channel that knows what its caller wants gives the `handler`; otherwise the message decides.
        """
        incoming = replace(incoming, texts=tuple(filter(None, map(_clean, incoming.texts))))
        return await self._exchange(incoming, handler, self._services.clock(), complete=complete)

    async def admits(self, user: str, group: str | None = None) -> bool:
        """Raises Unavailable when it cannot tell."""
        try:
            await self._services.live.follow(await self._services.state.stamps())
        except (RedisError, StoreDown, AccessError) as error:
            raise Unavailable(str(error)) from error
        return rights_of(await self._with_membership(Incoming("", user, group=group)), self._services) is not None

    async def takes_file(self, incoming: Incoming, voice: bool) -> bool:
        """Whether a file is worth fetching: a recording from anyone who is let in, or anything else from an admin."""
        if voice and self._services.speech is None:
            return False
        try:
            admitted = await self.admits(incoming.user, incoming.group)
        except Unavailable:
            return True  # `handle` checks again, and explains the fault.
        return admitted and (voice or (incoming.user in self._services.live.policy.admins and not incoming.group))

    async def move_group(self, old_id: str, new_id: str) -> None:
        """Lets a group keep its role and digests under a new id. Raises if the store or Redis is down."""
        await groups.move(self._services.store, old_id, new_id)
        await self._services.live.store_changed()

    async def examples(self, incoming: Incoming) -> tuple[str, ...]:
        """Questions that work for this person."""
        found: list[str] = []

        async def suggest(exchange: Exchange) -> None:
            found.extend(first_questions(await exchange.context()))

        await self._exchange(incoming, suggest, self._services.clock(), remember=False)
        return tuple(found)

    async def send_due(
        self, now: datetime, send: Send, chats: Collection[str] | None = None, messenger: str = ids.TELEGRAM
    ) -> None:
        """Sends the messenger's digests and alerts that are due, or those of the given local chats. Never raises.

        Each is done only when `send` has returned. If this is cancelled or killed first, it soon comes due again.
        """
        clock, slots = running_from(now), asyncio.Semaphore(DIGESTS_AT_ONCE)

        async def send_one(subscription: Subscription) -> None:
            try:
                async with slots:
                    await self._send_subscription(Lease(self._services.store, subscription, clock), now, send)
            except Declined:
                log.info("rights_changed_while_sending")  # It is made again, under the new ones.
            except Exception as error:
                _explain(error)

        try:
            found = await subscriptions.due(self._services.store, now, chats, messenger, DIGESTS_A_ROUND)
        except Exception as error:
            _explain(error)
        else:
            await asyncio.gather(*map(send_one, found))

    async def due(
        self, now: datetime, chats: Collection[str] | None = None, messenger: str = ids.TELEGRAM
    ) -> Sequence[Outgoing]:
        """As `send_due`, for a channel that shows at once what it is given."""
        messages: list[Outgoing] = []

        async def collect(message: Outgoing) -> None:
            messages.append(message)

        await self.send_due(now, collect, chats, messenger)
        return messages

    async def upkeep(self, now: datetime) -> None:
        """Follows other instances, and does the chores that are due. Never raises."""
        for chore in self._upkeep.chores:
            try:
                await chore(now)
            except Exception as error:
                _explain(error)

    async def _send_subscription(self, lease: Lease, now: datetime, send: Send) -> None:
        services, subscription = self._services, lease.subscription
        # Until rights and cards can be read, it stays due.
        await services.live.follow(await services.state.stamps())
        await services.live.library()
        owner = await self._with_membership(_owner(subscription))
        if not await lease.claim():
            return
        progress = put_off(subscription, now, services.settings.zone)

        async def handler(exchange: Exchange) -> None:
            nonlocal progress
            progress = await compose(exchange, subscription)

        async with running(lease.keep()):
            rights = rights_of(owner, services)
            for message in await self._exchange(owner, handler, now, unasked=True) if rights else ():
                if not await lease.renew() or rights != rights_of(owner, services):
                    return
                await send(message)
            await lease.finish(progress)

    async def _with_membership(self, incoming: Incoming) -> Incoming:
        """Finds the first group in the access file's `members` that the person is in. Raises Unavailable."""
        services, user = self._services, incoming.user
        if services.is_member is None or incoming.group or rights_of(incoming, services):
            return incoming
        for group in services.live.policy.file.members:
            if ids.messenger_of(group) == ids.messenger_of(user) and await services.is_member(group, user):
                return replace(incoming, member_of=group)
        return incoming

    async def _exchange(
        self,
        incoming: Incoming,
        handler: Callable[[Exchange], Awaitable[None]],
        now: datetime,
        remember: bool = True,
        complete: asyncio.Event | None = None,
        unasked: bool = False,
    ) -> Sequence[Outgoing]:
        """A fault becomes an apology, unless the exchange is `unasked`: then it is raised, to be tried again."""
        services, started, exchange = self._services, perf_counter(), None
        client = (incoming.language or "")[:2].lower()
        language = client if client in LANGUAGES else services.settings.language
        try:
            session, stamps = await services.state.load(incoming.chat, incoming.user)
            language = session.language or language
            await services.live.follow(stamps)
            incoming = await self._with_membership(incoming)
            rights = rights_of(incoming, services)
            if rights is None:
                raise Declined("closed_group" if incoming.group else "stranger", id=incoming.group or incoming.user)
            if session.rights != rights.fingerprint:
                session = Session(session.language, rights.fingerprint)
            exchange = Exchange(services, incoming, rights, session, language, now, complete)
            await handler(exchange)
            await exchange.until_complete()
            kept = exchange.session if remember and exchange.outgoing else None
            await services.live.follow(await services.state.save(incoming.chat, incoming.user, kept, exchange.sent))
            exchange.require_same_rights()  # They may have been taken away while the answer was worked out.
            replies = exchange.outgoing
        except Exception as error:
            if unasked:
                raise
            language = exchange.language if exchange else language_of(incoming, services.settings) or language
            replies = [_apology(incoming.chat, error, language)]

        if exchange and exchange.heard:
            replies = [_with_transcript(each, exchange) if each is replies[-1] else each for each in replies]
        ms = (perf_counter() - started - (exchange.idle_seconds if exchange else 0)) * 1000
        if complete:
            await complete.wait()  # An exchange that has failed early has not waited yet.
        replies = [replace(each, ms=ms, meter=exchange.meter if exchange else each.meter) for each in replies]
        if exchange and exchange.asked is not None:
            services.journal.add(now, incoming, exchange.asked, replies[-1])
        return replies


def _owner(subscription: Subscription) -> Incoming:
    chat, user, body = subscription.chat_id, subscription.user_id, subscription.body
    return Incoming(chat, user, group=body.group, language=body.language, local=subscription.local)


def _with_transcript(outgoing: Outgoing, exchange: Exchange) -> Outgoing:
    """A misheard word would change the figure, so the reply begins with what was heard."""
    text = f"{exchange.say('heard', text=exchange.heard)}\n\n{outgoing.reply.text}"
    return replace(outgoing, reply=replace(outgoing.reply, text=text), toast=False)


def _clean(text: str) -> str:
    """Half of a surrogate pair can be neither stored nor sent."""
    return re.sub("[\0\ud800-\udfff]", " ", text).strip()


def _apology(chat: str, error: Exception, language: str) -> Outgoing:
    if isinstance(error, Declined):
        reply = Reply("decline", say(error.key, language, **error.fields))
        return Outgoing(chat, new_id(), reply, toast=error.key in TOASTS)
    return Outgoing(chat, new_id(), Reply("error", say(_explain(error), language)))


def _explain(error: Exception) -> str:
    """Logs a fault for the operator, and gives the key of what the user is told."""
    for kind, key in FAULTS.items():
        if isinstance(error, kind):
            log.warning(key, cause=str(error))
            return key
    log.error("unexpected_fault", exc_info=error)
    return "unexpected"
