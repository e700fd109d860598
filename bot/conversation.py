"""What every channel calls."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Collection, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from time import perf_counter

from redis.exceptions import RedisError

from bot.access import Rights
from bot.actions import route
from bot.desk import Desk
from bot.digests.sending import send_digest
from bot.errors import AccessError, StoreDown, Unavailable
from bot.exchange import Declined, Exchange, language_of, rights_of
from bot.messages import Incoming, Outgoing
from bot.state import Session, new_id
from bot.store import subscriptions
from bot.store.subscriptions import Subscription
from bot.texts import say
from bot.upkeep import Upkeep
from knowledge.loading import CardError
from pipeline.reply import Reply
from pipeline.suggest import suggestions
from pipeline.texts import LANGUAGES
from warehouse.protocol import WarehouseError

log = logging.getLogger(__name__)

FAULTS: dict[type[Exception], str] = {
    RedisError: "memory_down",
    StoreDown: "store_down",
    WarehouseError: "warehouse_down",
    AccessError: "rights_unknown",
    CardError: "cards_broken",
}
TOASTS = {"not_yours", "forwarded_already", "subscribed_already"}
DIGESTS_A_ROUND = 100  # They are claimed before they are sent, so a crash can lose this many.
DIGESTS_AT_ONCE = 2  # Leaves most of the warehouse's slots to people who are waiting.


class Conversation:
    def __init__(self, desk: Desk, upkeep: Upkeep) -> None:
        self._desk = desk
        self._upkeep = upkeep

    async def handle(self, incoming: Incoming) -> Sequence[Outgoing]:
        """Never raises, but may be cancelled. Call it for one message of a chat at a time."""
        incoming = replace(incoming, texts=tuple(filter(None, map(_clean, incoming.texts))))
        return await self._exchange(incoming, route, self._desk.clock())

    async def admits(self, user: str, group: str | None = None) -> bool:
        """Raises Unavailable when it cannot tell."""
        try:
            await self._desk.current.follow(await self._desk.state.stamps())
        except (RedisError, StoreDown, AccessError) as error:
            raise Unavailable(str(error)) from error
        return self._desk.current.rights(user, group) is not None

    async def examples(self, incoming: Incoming) -> tuple[str, ...]:
        """Questions that work for this person."""
        found: list[str] = []

        async def suggest(exchange: Exchange) -> None:
            found.extend(suggestions(await exchange.context()))

        await self._exchange(incoming, suggest, self._desk.clock(), remember=False)
        return tuple(found)

    async def due(self, now: datetime, chats: Collection[str] | None = None) -> Sequence[Outgoing]:
        """The messenger's digests that have come due, or those of the given local chats. Each is given once."""
        try:
            found = await subscriptions.due(self._desk.store, now, chats, DIGESTS_A_ROUND)
        except Exception as error:
            _explain(error)
            return []
        slots = asyncio.Semaphore(DIGESTS_AT_ONCE)
        sent = await asyncio.gather(*(self._digest(subscription, now, slots) for subscription in found))
        # The first ones have waited for the last, and their owners' rights may have changed meanwhile.
        return [
            outgoing
            for subscription, (rights, messages) in zip(found, sent, strict=True)
            if rights == rights_of(_owner(subscription), self._desk)
            for outgoing in messages
        ]

    async def upkeep(self, now: datetime) -> None:
        """Follows other instances, and does the chores that are due. Never raises."""
        for chore in self._upkeep.chores:
            try:
                await chore(now)
            except Exception as error:
                _explain(error)

    async def _digest(
        self, subscription: Subscription, now: datetime, slots: asyncio.Semaphore
    ) -> tuple[Rights | None, Sequence[Outgoing]]:
        """Its messages, and the rights that they were made under."""
        desk, digest, owner = self._desk, subscription.digest, _owner(subscription)
        async with slots:
            try:
                # Until rights and cards can be read, it stays due.
                await desk.current.follow(await desk.state.stamps())
                await desk.current.library()
                claimed = await subscriptions.claim(
                    desk.store, subscription, digest.schedule.after(now, desk.rules.zone)
                )
            except Exception as error:
                _explain(error)
                return None, []
            rights = rights_of(owner, desk)
            if not claimed or rights is None:
                return None, []
            return rights, await self._exchange(owner, partial(send_digest, subscription=subscription), now)

    async def _exchange(
        self,
        incoming: Incoming,
        work: Callable[[Exchange], Awaitable[None]],
        now: datetime,
        remember: bool = True,
    ) -> Sequence[Outgoing]:
        desk, started, exchange = self._desk, perf_counter(), None
        client = (incoming.language or "")[:2].lower()
        language = client if client in LANGUAGES else desk.rules.language
        try:
            session, stamps = await desk.state.load(incoming.chat, incoming.user)
            language = session.language or language
            await desk.current.follow(stamps)
            rights = rights_of(incoming, desk)
            if rights is None:
                raise Declined("closed_group" if incoming.group else "stranger", id=incoming.group or incoming.user)
            if session.rights != rights.fingerprint:
                session = Session(session.language, rights.fingerprint)
            exchange = Exchange(desk, incoming, rights, session, language, now)
            await work(exchange)
            kept = exchange.session if remember else None
            await desk.current.follow(await desk.state.save(incoming.chat, incoming.user, kept, exchange.sent))
            exchange.require_same_rights()  # They may have been taken away while the answer was worked out.
            replies = exchange.outgoing
        except Exception as error:
            language = exchange.language if exchange else language_of(incoming, desk.rules) or language
            replies = [_apology(incoming.chat, error, language)]

        ms = (perf_counter() - started) * 1000
        replies = [replace(each, ms=ms, meter=exchange.meter if exchange else each.meter) for each in replies]
        if exchange and exchange.asked is not None:
            desk.journal.add(now, incoming, exchange.asked, replies[-1])
        return replies


def _owner(subscription: Subscription) -> Incoming:
    chat, user, digest = subscription.chat_id, subscription.user_id, subscription.digest
    return Incoming(chat, user, group=digest.group, language=digest.language, local=subscription.local)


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
            log.warning("%s: %s", key.replace("_", " "), error)
            return key
    log.error("unexpected fault", exc_info=error)
    return "unexpected"
