"""The operator's one chat. Every open page shows the same, as a messenger does on several devices."""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime

from bot.conversation.conversation import Conversation
from bot.conversation.messages import Document, Incoming, Outgoing
from bot.runtime.tasks import stop
from bot.web.history import CHAT, Event, History

WAITING = 20
CANCEL = "/cancel"


def from_operator(
    language: str, texts: tuple[str, ...] = (), press: str | None = None, reply_to: str | None = None
) -> Incoming:
    return Incoming(CHAT, CHAT, texts, press, reply_to, language=language, local=True)


def file_from_operator(language: str, document: Document) -> Incoming:
    return Incoming(CHAT, CHAT, document=document, language=language, local=True)


class Chat:
    def __init__(self, conversation: Conversation, history: History) -> None:
        self.conversation = conversation
        self.history = history
        self._pages: set[asyncio.Queue[Event]] = set()
        self._waiting: asyncio.Queue[Incoming] = asyncio.Queue(WAITING)
        self._unanswered: deque[Incoming] = deque()  # The one being answered, and then those that wait.
        self._answering: asyncio.Task[Sequence[Outgoing]] | None = None

    @contextmanager
    def page(self) -> Iterator[asyncio.Queue[Event]]:
        """What a page is to show: the chat so far, and then whatever happens."""
        events: asyncio.Queue[Event] = asyncio.Queue()
        events.put_nowait({"type": "history", "events": self.history.events})
        events.put_nowait({"type": "typing", "on": self._answering is not None})
        self._pages.add(events)
        try:
            yield events
        finally:
            self._pages.remove(events)

    def receive(self, incoming: Incoming, echo: str) -> None:
        """Raises QueueFull when too many messages are waiting. A repeat of the last unanswered one is ignored."""
        if self._unanswered and self._unanswered[-1] == incoming:
            return
        if incoming.texts == (CANCEL,):
            while not self._waiting.empty():
                self._waiting.get_nowait()
                self._unanswered.pop()
            if self._answering:
                self._answering.cancel()
        self._waiting.put_nowait(incoming)
        self._unanswered.append(incoming)
        if echo:
            event: Event = {"type": "question", "text": echo, "reply_to": incoming.reply_to}
            event |= {"file": bool(incoming.document), "voice": bool(incoming.voice)}
            self.history.add_question(event)
            self._tell(event)

    async def answer_in_turn(self) -> None:
        while True:
            task = self._answering = asyncio.create_task(self.conversation.handle(await self._waiting.get()))
            self._tell({"type": "typing", "on": True})
            try:
                await asyncio.wait([task])
            finally:
                await stop(task)
            self._answering = None
            self._unanswered.popleft()
            await self._deliver(() if task.cancelled() else task.result())
            self._tell({"type": "typing", "on": not self._waiting.empty()})

    async def tick(self, now: datetime) -> None:
        """A digest or an alert stays due until a page is open to show it."""
        if self._pages:
            await self.conversation.send_due(now, lambda message: self._deliver([message]), [CHAT])
        await self.conversation.upkeep(now)

    async def _deliver(self, messages: Sequence[Outgoing]) -> None:
        for message in messages:
            if message.chat != CHAT:
                continue
            if message.toast:
                self._tell({"type": "toast", "text": message.reply.text})
            else:
                await self.history.add_message(event := _as_event(message), message.reply.file)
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
