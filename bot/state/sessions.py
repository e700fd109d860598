"""What Redis remembers: each person's dialog in each chat, and the context of each message that was sent.

These values are stored as JSON: add fields only with defaults, or else raise the number in PREFIX.
"""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple, TypeVar

from pydantic import ConfigDict, TypeAdapter, ValidationError, with_config
from redis.asyncio import Redis

from knowledge.cards import Example
from pipeline.turn.dialog import Dialog, Topic

T = TypeVar("T")

PREFIX = "askmart:1:"
Stamp = Literal["files", "store"]
JSON = ConfigDict(ser_json_bytes="base64", val_json_bytes="base64", ser_json_inf_nan="constants")


@dataclass(frozen=True)
class Action:
    """What a button does. The kinds are the keys of `bot.conversation.routing.ACTIONS`."""

    kind: str
    value: str = ""


@dataclass(frozen=True)
class KeptResult:
    """A small result, kept so that it can be redrawn."""

    sql: str
    packed: bytes


@dataclass(frozen=True)
class Asker:
    """Where an admin's reply to a forwarded question goes."""

    chat: str
    language: str


@with_config(JSON)
@dataclass(frozen=True)
class Sent:
    """What is remembered about a message of the bot's, so that its buttons and replies to it can be handled."""

    chat: str = ""
    user: str = ""  # Who may press its buttons.
    rights: str = ""  # The fingerprint of the rights that produced it.
    actions: tuple[Action, ...] = ()  # A button's data is the message's id and an index into this list.
    on_reply: Action | None = None  # What a reply to it does, in place of asking a question.
    question: str = ""
    asked_on: date | None = None
    topic: Topic | None = None
    dialog: Dialog | None = None  # For a clarification: the dialog as it was when the bot asked.
    sql: str | None = None
    rows: KeptResult | None = None
    asker: Asker | None = None
    example: Example | None = None  # The example that an admin is reviewing.


@with_config(JSON)
@dataclass(frozen=True)
class Session:
    """What is remembered about one person in one chat."""

    language: str | None = None
    rights: str = ""
    dialog: Dialog = field(default_factory=Dialog)
    rows: KeptResult | None = None  # The last answer's result.
    awaiting: str | None = None  # The next message counts as a reply to the one with this id.


class Stamps(NamedTuple):
    """Version markers. An instance changes one when it rereads the files or writes to the store, and others follow."""

    files: bytes | None = None
    store: bytes | None = None


SESSION: TypeAdapter[Session] = TypeAdapter(Session)
SENT: TypeAdapter[Sent] = TypeAdapter(Sent)
STAMP_KEYS = [f"{PREFIX}stamp:{name}" for name in Stamps._fields]


def new_id() -> str:
    return secrets.token_urlsafe(12)


@dataclass(frozen=True)
class State:
    redis: Redis
    dialog_life: timedelta
    button_life: timedelta

    async def load(self, chat: str, user: str) -> tuple[Session, Stamps]:
        session, *stamps = await self._get(_session_key(chat, user), *STAMP_KEYS)
        return _read(SESSION, session) or Session(), Stamps(*stamps)

    async def sent(self, message_id: str) -> Sent | None:
        (stored,) = await self._get(f"{PREFIX}sent:{message_id}")
        return _read(SENT, stored)

    async def save(self, chat: str, user: str, session: Session | None, sent: Mapping[str, Sent]) -> Stamps:
        """Also returns the current stamps, which saves a round trip."""
        writes = self.redis.pipeline(transaction=False)
        if session:
            writes.set(_session_key(chat, user), SESSION.dump_json(session), ex=self.dialog_life)
        for message_id, each in sent.items():
            writes.set(f"{PREFIX}sent:{message_id}", SENT.dump_json(each), ex=self.button_life)
        writes.mget(STAMP_KEYS)
        return Stamps(*_as_bytes((await writes.execute())[-1]))

    async def questions(self, user: str, now: datetime) -> int:
        """How many the person has asked in this minute."""
        return int(await self.redis.get(_rate_key(user, now)) or 0)

    async def count_question(self, user: str, now: datetime) -> None:
        key = _rate_key(user, now)
        counting = self.redis.pipeline(transaction=False)
        counting.incr(key)
        counting.expire(key, 60)
        await counting.execute()

    async def stamps(self) -> Stamps:
        return Stamps(*await self._get(*STAMP_KEYS))

    async def announce(self, stamp: Stamp) -> bytes:
        value = new_id().encode()
        await self.redis.set(f"{PREFIX}stamp:{stamp}", value)
        return value

    async def _get(self, *keys: str) -> list[bytes | None]:
        return _as_bytes(await self.redis.mget(keys))


def _as_bytes(values: Iterable[bytes | str | None]) -> list[bytes | None]:
    return [value.encode() if isinstance(value, str) else value for value in values]


def _rate_key(user: str, now: datetime) -> str:
    return f"{PREFIX}rate:{user}:{now.timestamp() // 60:.0f}"


def _session_key(chat: str, user: str) -> str:
    return f"{PREFIX}dialog:{chat}|{user}"


def _read(adapter: TypeAdapter[T], stored: bytes | None) -> T | None:
    """A stored value that cannot be parsed counts as expired."""
    try:
        return adapter.validate_json(stored) if stored else None
    except ValidationError:
        return None
