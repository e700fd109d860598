"""The operator's one chat. Every open page shows the same, as a messenger does on several devices."""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any

from bot.conversation import Conversation
from bot.messages import Incoming, Outgoing
from bot.tasks import stop

CHAT = "web"  # Stored with digests and dialog state.
HISTORY = 200
WAITING = 20
CANCEL = "/cancel"

Event = dict[str, Any]


def from_operator(
    language: str, texts: tuple[str, ...] = (), press: str | None = None, reply_to: str | None = None
) -> Incoming:
    return Incoming(CHAT, CHAT, texts, press, reply_to, language=language, local=True)


class Chat:
    def __init__(self, conversation: Conversation) -> None:
        self.conversation = conversation
        self._history: deque[tuple[Event, Path | None]] = deque(maxlen=HISTORY)
        self._pages: set[asyncio.Queue[Event]] = set()
        self._waiting: asyncio.Queue[Incoming] = asyncio.Queue(WAITING)
        self._answering: asyncio.Task[Sequence[Outgoing]] | None = None

    @contextmanager
    def page(self) -> Iterator[asyncio.Queue[Event]]:
        """What a page is to show: the chat so far, and then whatever happens."""
        events: asyncio.Queue[Event] = asyncio.Queue()
        events.put_nowait({"type": "history", "events": [event for event, _ in self._history]})
        events.put_nowait({"type": "typing", "on": self._answering is not None})
        self._pages.add(events)
        try:
            yield events
        finally:
            self._pages.remove(events)

    def file(self, message: str) -> Path | None:
        """Only what was sent to this chat can be fetched."""
        return next((file for event, file in self._history if event.get("id") == message), None)

    def receive(self, incoming: Incoming, echo: str) -> None:
        """Raises QueueFull when too many messages are waiting."""
        if incoming.texts == (CANCEL,):
            while not self._waiting.empty():
                self._waiting.get_nowait()
            if self._answering:
                self._answering.cancel()
        self._waiting.put_nowait(incoming)
        if echo:
            self._post({"type": "question", "text": echo, "reply_to": incoming.reply_to})

    async def answer_in_turn(self) -> None:
        while True:
            task = self._answering = asyncio.create_task(self.conversation.handle(await self._waiting.get()))
            self._tell({"type": "typing", "on": True})
            try:
                await asyncio.wait([task])
            finally:
                await stop(task)
            self._answering = None
            self._deliver(() if task.cancelled() else task.result())
            self._tell({"type": "typing", "on": not self._waiting.empty()})

    async def tick(self, now: datetime) -> None:
        """A digest stays due until a page is open to show it."""
        if self._pages:
            self._deliver(await self.conversation.due(now, [CHAT]))
        await self.conversation.upkeep(now)

    def _deliver(self, messages: Sequence[Outgoing]) -> None:
        for message in messages:
            if message.chat != CHAT:
                continue
            if message.toast:
                self._tell({"type": "toast", "text": message.reply.text})
            else:
                self._post(_as_event(message), message.reply.file)

    def _post(self, event: Event, file: Path | None = None) -> None:
        self._history.append((event, file))
        self._tell(event)

    def _tell(self, event: Event) -> None:
        for page in self._pages:
            page.put_nowait(event)


def _as_event(message: Outgoing) -> Event:
    reply = message.reply
    # Presented results end with a paragraph of what was counted, which the page sets apart.
    body, _, footer = reply.text.rpartition("\n\n") if reply.result else ("", "", "")
    return {
        "type": "message",
        "id": message.id,
        "kind": reply.kind,
        "text": body or reply.text,
        "footer": footer if body else "",
        "code": message.code,
        "file": reply.file and {"name": reply.file.name, "chart": reply.format == "chart"},
        "buttons": [asdict(button) for row in message.buttons for button in row],
    }
