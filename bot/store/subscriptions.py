"""Digests that people have asked for, and when each is next due."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import ColumnElement, delete, select, update

from bot.access import ids
from bot.digests.schedule import Schedule
from bot.store.database import Store
from bot.store.schema import subscriptions
from pipeline.dialog import Topic


@dataclass(frozen=True)
class Digest:
    """It is stored as JSON: add fields only with defaults."""

    topic: Topic
    schedule: Schedule
    language: str
    group: str | None = None
    version: Literal[1] = 1


@dataclass(frozen=True)
class Subscription:
    id: str
    chat_id: str
    user_id: str
    local: bool
    next_at: datetime
    digest: Digest


DIGEST: TypeAdapter[Digest] = TypeAdapter(Digest)


async def add(store: Store, subscription: Subscription) -> None:
    row = dict(vars(subscription))
    row["body"] = DIGEST.dump_json(row.pop("digest")).decode()
    await store.change(store.upsert(subscriptions, row))


async def remove(store: Store, subscription_id: str) -> None:
    await store.change(delete(subscriptions).where(subscriptions.c.id == subscription_id))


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


async def claim(store: Store, subscription: Subscription, next_at: datetime) -> bool:
    """Moves it on. Of several instances that try, only one is told True."""
    unmoved = (subscriptions.c.id == subscription.id, subscriptions.c.next_at == subscription.next_at)
    return await store.change(update(subscriptions).where(*unmoved).values(next_at=next_at)) == 1


async def _read(store: Store, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Subscription]:
    rows = await store.rows(select(subscriptions).where(*conditions).order_by(subscriptions.c.next_at).limit(limit))
    return [
        Subscription(row.id, row.chat_id, row.user_id, row.local, row.next_at, DIGEST.validate_json(row.body))
        for row in rows
    ]
