"""Digests and alerts that people have asked for, and when each is next due."""

from collections.abc import Collection
from dataclasses import asdict, dataclass
from datetime import date, datetime
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, select, update

from bot.access import ids
from bot.digests.schedule import Schedule
from bot.store.database import Store
from bot.store.schema import subscriptions
from pipeline.alerts.alert import Alert
from pipeline.turn.dialog import Topic


@dataclass(frozen=True)
class Digest:
    """It is stored as JSON: add fields only with defaults."""

    topic: Topic
    schedule: Schedule
    language: str
    group: str | None = None
    version: Literal[1] = 1
    more: tuple[Topic, ...] = ()  # The other questions of a pack.

    @property
    def topics(self) -> tuple[Topic, ...]:
        return (self.topic, *self.more)


@dataclass(frozen=True)
class Watch:
    """A subscription to an alert. It is stored as JSON: add fields only with defaults."""

    alert: Alert
    title: str  # The reading that its owner confirmed.
    since: date  # Only the days after this one can fire.
    language: str
    group: str | None = None
    version: Literal[1] = 1


@dataclass(frozen=True)
class Progress:
    next_at: datetime
    checked: date | None = None  # The last day that an alert has been checked for.
    stalled: bool = False  # Its owner has been told that it cannot be checked.


@dataclass(frozen=True)
class Subscription:
    id: str
    chat_id: str
    user_id: str
    local: bool
    body: Digest | Watch
    progress: Progress
    tries: int = 0  # How often sending it has begun and not ended.


BODY: TypeAdapter[Digest | Watch] = TypeAdapter(Digest | Watch)


async def add(store: Store, subscription: Subscription) -> None:
    row = dict(vars(subscription))
    row |= asdict(row.pop("progress")) | {"body": BODY.dump_json(subscription.body).decode()}
    await store.change(store.upsert(subscriptions, row))


async def rewrite(store: Store, subscription_id: str, body: Digest) -> None:
    text = BODY.dump_json(body).decode()
    await store.change(update(subscriptions).where(subscriptions.c.id == subscription_id).values(body=text))


async def remove(store: Store, subscription_id: str) -> None:
    await store.change(delete(subscriptions).where(subscriptions.c.id == subscription_id))


async def find(store: Store, subscription_id: str) -> Subscription | None:
    return next(iter(await _read(store, subscriptions.c.id == subscription_id)), None)


async def of(store: Store, chat: str, user: str) -> list[Subscription]:
    return await _read(store, subscriptions.c.chat_id == chat, subscriptions.c.user_id == user)


async def due(
    store: Store, now: datetime, chats: Collection[str] | None, messenger: str, limit: int
) -> list[Subscription]:
    """Those of the given local chats, or else the messenger's."""
    chat, local = subscriptions.c.chat_id, subscriptions.c.local
    in_messenger = ~chat.contains(":") if messenger == ids.TELEGRAM else chat.startswith(f"{messenger}:")
    channel = ~local & in_messenger if chats is None else local & chat.in_(chats)
    return await _read(store, subscriptions.c.next_at <= now, channel, limit=limit)


async def claim(store: Store, subscription: Subscription, holder: str, until: datetime) -> bool:
    """Puts it off, so that it is due again if the holder dies. Of several that try, only one is told True."""
    unmoved = (subscriptions.c.id == subscription.id, subscriptions.c.next_at == subscription.progress.next_at)
    claiming = update(subscriptions).where(*unmoved).values(holder=holder, next_at=until, tries=subscription.tries + 1)
    return await store.change(claiming) == 1


async def renew(store: Store, subscription_id: str, holder: str, until: datetime) -> bool:
    """False if it has been removed, or another has claimed it."""
    return await _change_held(store, subscription_id, holder, {"next_at": until})


async def finish(store: Store, subscription_id: str, holder: str, progress: Progress) -> None:
    await _change_held(store, subscription_id, holder, asdict(progress) | {"holder": None, "tries": 0})


async def _change_held(store: Store, subscription_id: str, holder: str, values: dict[str, object]) -> bool:
    held = (subscriptions.c.id == subscription_id, subscriptions.c.holder == holder)
    return await store.change(update(subscriptions).where(*held).values(values)) == 1


async def _read(store: Store, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Subscription]:
    rows = await store.rows(select(subscriptions).where(*conditions).order_by(subscriptions.c.next_at).limit(limit))
    return [
        Subscription(
            row.id,
            row.chat_id,
            row.user_id,
            row.local,
            BODY.validate_json(row.body),
            Progress(row.next_at, row.checked, row.stalled),
            row.tries,
        )
        for row in rows
    ]
