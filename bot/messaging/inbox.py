"""Messages that a messenger has handed over and that have not been answered yet, kept in Redis.

A letter is one message or button press, and each chat has a list of them. An instance claims a chat on a lease before
it answers. One sorted set says when each chat may next be claimed: at once if it has a new letter, or else when
the lease runs out. So nothing needs to be cleaned up after an instance is killed.
"""

import hashlib
import json
from collections.abc import AsyncIterator, Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any
from uuid import uuid4

from redis.asyncio import Redis

from bot.conversation.messages import Incoming

LEASE_SECONDS = 10.0
REMEMBER_SECONDS = 25 * 3600  # Telegram redelivers for a day.
READ_AHEAD = 100


@dataclass(frozen=True)
class Attachment:
    """A file that stays with the messenger until it is needed."""

    id: str
    name: str
    size: int
    voice: bool = False
    seconds: float = 0  # The length of a recording, if the messenger gives it.


@dataclass(frozen=True)
class Letter:
    """One message or press, as it arrived. Its `reply_to` is still the messenger's own id."""

    id: str
    incoming: Incoming
    origin: str  # The messenger's id of the message or press.
    sent: float  # When it was sent, by the messenger's clock.
    received: float
    attachment: Attachment | None = None
    late_edit: bool = False  # An edit of an old message. It counts only if the text is known to have changed.
    moved_from: str | None = None  # The group's old id, in a letter that only says that the id has changed.

    def dump(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def load(cls, stored: bytes) -> "Letter":
        fields = json.loads(stored)
        incoming, attachment = fields.pop("incoming"), fields.pop("attachment")
        incoming["texts"] = tuple(incoming["texts"])
        return cls(**fields, incoming=Incoming(**incoming), attachment=attachment and Attachment(**attachment))


@dataclass(frozen=True)
class Mail:
    letters: tuple[Letter, ...]
    tries: int  # How many times work on the first letter has been started.


_PRELUDE = """
local prefix, me, lease = ARGV[1], ARGV[2], tonumber(ARGV[3])
local args = {unpack(ARGV, 4)}
local due, holders, tries = prefix .. 'due', prefix .. 'holders', prefix .. 'tries'
local clock = redis.call('TIME')
local now = clock[1] * 1000 + math.floor(clock[2] / 1000)
local function letters(chat) return prefix .. 'chat:' .. chat end
local function taken(chat)
  local holder = redis.call('HGET', holders, chat)
  return holder and holder ~= me
end
local function hold(chat)
  redis.call('HSET', holders, chat, me)
  redis.call('ZADD', due, now + lease, chat)
end
"""

_SCRIPTS = {
    "put": """
        local id, chat, letter, remember, origin, text, late_edit = unpack(args)
        if not redis.call('SET', prefix .. 'seen:' .. id, 1, 'NX', 'EX', remember) then return 0 end
        local message = prefix .. 'text:' .. chat .. ':' .. origin
        local earlier = redis.call('GET', message)
        redis.call('SET', message, text, 'EX', remember)
        if earlier == text or (late_edit == '1' and not earlier) then return 0 end
        redis.call('RPUSH', letters(chat), letter)
        redis.call('ZADD', due, 'NX', now, chat)
        redis.call('PUBLISH', prefix .. 'news', chat)
        return 1""",
    "claim": """
        local chats = redis.call('ZRANGEBYSCORE', due, '-inf', now, 'LIMIT', 0, args[1])
        for _, chat in ipairs(chats) do hold(chat) end
        local soonest = redis.call('ZRANGE', due, 0, 0)[1]
        return {chats, soonest and redis.call('ZSCORE', due, soonest) - now or lease}""",
    "read": """
        local chat = args[1]
        if taken(chat) then return {{}, 0} end
        local found = redis.call('LRANGE', letters(chat), 0, args[2] - 1)
        if #found > 0 then hold(chat) else
          redis.call('ZREM', due, chat)
          redis.call('HDEL', holders, chat)
        end
        return {found, tonumber(redis.call('HGET', tries, chat) or 0)}""",
    "remove": """
        for i = 2, #args do
          local head = redis.call('LINDEX', letters(args[1]), 0)
          if head and cjson.decode(head).id == args[i] then
            redis.call('LPOP', letters(args[1]))
            redis.call('HDEL', tries, args[1])
          end
        end""",
    "renew": """
        local lost = {}
        for _, chat in ipairs(args) do
          if taken(chat) then table.insert(lost, chat)
          elseif redis.call('HEXISTS', holders, chat) == 1 then hold(chat) end
        end
        return lost""",
    "release": """
        for _, chat in ipairs(args) do
          if redis.call('HGET', holders, chat) == me then
            redis.call('HDEL', holders, chat)
            redis.call('ZADD', due, now, chat)
            redis.call('PUBLISH', prefix .. 'news', chat)
          end
        end""",
    "lead": """
        if (redis.call('GET', prefix .. 'leader') or me) ~= me then return 0 end
        redis.call('SET', prefix .. 'leader', me, 'PX', lease)
        return 1""",
    "resign": "if redis.call('GET', prefix .. 'leader') == me then redis.call('DEL', prefix .. 'leader') end",
}


class Inbox:
    """One instance's view of a channel's mail. Any call is safe to repeat after a broken connection."""

    def __init__(self, redis: Redis, channel: str, lease: float = LEASE_SECONDS) -> None:
        self.lease = lease
        self._redis = redis
        self._prefix = f"askmart:1:inbox:{channel}:"
        self._me = uuid4().hex
        self._scripts = {name: redis.register_script(_PRELUDE + body) for name, body in _SCRIPTS.items()}

    async def put(self, letter: Letter) -> bool:
        """Store a letter, unless it has been here before or is an edit that leaves the text as it was."""
        text = hashlib.sha256(json.dumps(letter.incoming.texts).encode()).hexdigest()[:16]
        fields = (letter.id, letter.incoming.chat, letter.dump(), REMEMBER_SECONDS)
        return bool(await self._run("put", *fields, letter.origin, text, int(letter.late_edit)))

    async def claim(self, limit: int) -> tuple[list[str], float]:
        """Take chats that nobody holds. Also gives the seconds until a lease could next run out."""
        chats, wait_ms = await self._run("claim", limit)
        return [chat.decode() for chat in chats], wait_ms / 1000

    async def read(self, chat: str) -> Mail:
        """A held chat's letters, oldest first. With none, the chat is no longer held."""
        stored, tries = await self._run("read", chat, READ_AHEAD)
        return Mail(tuple(map(Letter.load, stored)), tries)

    async def count_try(self, chat: str, tries: int) -> None:
        await self._redis.hset(f"{self._prefix}tries", chat, str(tries))

    async def remove(self, chat: str, letters: Sequence[Letter]) -> None:
        """Forget a chat's first letters, once they are answered."""
        await self._run("remove", chat, *(letter.id for letter in letters))

    async def renew(self, chats: Iterable[str]) -> list[str]:
        """Extend leases. Gives the chats that another instance has taken meanwhile."""
        return [chat.decode() for chat in await self._run("renew", *chats)]

    async def release(self, chats: Iterable[str]) -> None:
        await self._run("release", *chats)

    async def lead(self) -> bool:
        """Become or stay, for one lease, the only instance that fetches from the messenger."""
        return bool(await self._run("lead"))

    async def resign(self) -> None:
        await self._run("resign")

    async def waiting(self) -> int:
        """How many chats have unanswered mail."""
        return int(await self._redis.zcard(f"{self._prefix}due"))

    async def news(self) -> AsyncIterator[str | None]:
        """Yields the chat of each new letter. None means that listening (re)started, so some may have been missed."""
        async with self._redis.pubsub() as pubsub:
            await pubsub.subscribe(f"{self._prefix}news")
            while True:
                event = await pubsub.get_message(timeout=self.lease)
                if event is None:
                    await pubsub.ping()  # Otherwise a firewall could drop the idle connection unnoticed.
                elif event["type"] == "message":
                    yield event["data"].decode()
                elif event["type"] == "subscribe":
                    yield None

    async def _run(self, script: str, *args: str | int) -> Any:
        return await self._scripts[script](args=[self._prefix, self._me, round(self.lease * 1000), *args])
