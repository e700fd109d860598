"""What the stand-ins for messengers have in common, so that one test or load script can drive any of them.

A stand-in plays both sides: the server that the bot calls, and the people who write to the bot. People and chats are
numbers here, and a group's number is negative.
"""

import asyncio
import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, Self

from aiohttp import web

Json = dict[str, Any]


@dataclass(frozen=True)
class Sent:
    """A message from the bot, as its reader sees it."""

    method: str
    message: Json
    fields: Json
    text: str
    buttons: dict[str, Any]  # By label.
    file_name: str = ""
    content: bytes = b""
    at: float = field(default_factory=time.monotonic)


class StandIn(ABC):
    def __init__(self) -> None:
        self.url = ""
        self.sent: dict[int, list[Sent]] = defaultdict(list)
        self.actions: list[Json] = []  # Signs of typing.
        self.toasts: dict[str, str] = {}  # For each acknowledged press.
        self.blocked: set[int] = set()
        self.downloads = 0
        self._read: dict[int, int] = defaultdict(int)
        self._change = asyncio.Event()

    @abstractmethod
    def application(self) -> web.Application: ...

    @abstractmethod
    def settings(self) -> dict[str, str]:
        """What points one more instance of the bot at this server."""

    @abstractmethod
    def id_of(self, number: int) -> str:
        """A person's or a group's id, as an operator writes it."""

    @abstractmethod
    def say(self, user: int, text: str | None = None, *, chat: int | None = None, reply_to: Sent | None = None) -> Json:
        """Sends a message, in a group if `chat` is negative."""

    @abstractmethod
    def edit(self, message: Json, text: str) -> Json: ...

    @abstractmethod
    def upload(self, user: int, name: str, content: bytes) -> Json:
        """Sends a file, or a voice message if its name ends in .ogg or .wav."""

    @abstractmethod
    def press(self, user: int, sent: Sent, label: str) -> str:
        """Gives the press's key in `toasts`."""

    @asynccontextmanager
    async def serving(self) -> AsyncIterator[Self]:
        runner = web.AppRunner(self.application(), access_log=None, handler_cancellation=True, shutdown_timeout=0.1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        self.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        try:
            yield self
        finally:
            await runner.cleanup()

    async def reply(self, chat: int, seconds: float = 60) -> Sent:
        """The next message to a chat that has not been read yet."""
        await self.until(lambda: len(self.sent[chat]) > self._read[chat], seconds)
        self._read[chat] += 1
        return self.sent[chat][self._read[chat] - 1]

    async def until(self, condition: Callable[[], object], seconds: float | None = 60) -> None:
        async with asyncio.timeout(seconds):
            while not condition():
                await self._change.wait()

    def _changed(self) -> None:
        self._change.set()
        self._change = asyncio.Event()
