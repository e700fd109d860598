"""The public Python API: the same conversation as in a messenger, with an admin's rights."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from askmart.app import App, open_app
from askmart.local import LocalChat, as_one
from askmart.settings import Settings, load_settings
from bot.conversation.messages import Outgoing


@dataclass(frozen=True)
class Answer:
    kind: str  # "answer", "clarify", "decline" or "error".
    text: str
    options: tuple[str, ...]  # The labels of a clarification's buttons.
    buttons: tuple[str, ...]  # The labels of all its buttons.
    format: str  # "text", "chart" or "table".
    file: Path | None
    sql: str | None
    columns: tuple[str, ...]
    rows: Sequence[tuple[Any, ...]]
    cut: bool  # The query had more rows than these.
    planner: str | None
    model_calls: int
    ms: float
    warehouse_ms: float


class Askmart:
    """Has every right. Each chat name has a dialog of its own; await one call at a time in each."""

    def __init__(self, app: App) -> None:
        self._app = app
        self._chats: dict[str, LocalChat] = {}

    async def ask(self, *messages: str, chat: str = "default") -> Answer:
        """Several messages are read as one question."""
        return _answer(as_one(await self._chat(chat).say(messages)))

    async def press(self, label: str, *, chat: str = "default") -> Answer:
        """Raises ValueError unless a button with this label was just offered."""
        return _answer(as_one(await self._chat(chat).press(label)))

    def _chat(self, name: str) -> LocalChat:
        return self._chats.setdefault(name, LocalChat(self._app, name))


@asynccontextmanager
async def connect(settings: Settings | None = None) -> AsyncIterator[Askmart]:
    """With no settings given, they are read from the environment and from `.env`."""
    async with open_app(settings or load_settings()) as app:
        yield Askmart(app)


def _answer(message: Outgoing) -> Answer:
    reply, result = message.reply, message.reply.result
    return Answer(
        kind=reply.kind,
        text=reply.text,
        options=tuple(option.label for option in reply.options if reply.kind == "clarify"),
        buttons=tuple(button.label for row in message.buttons for button in row),
        format=reply.format,
        file=reply.file,
        sql=reply.sql,
        columns=result.columns if result else (),
        rows=result.rows if result else (),
        cut=bool(result and result.cut),
        planner=reply.planner,
        model_calls=message.meter.model_calls,
        ms=message.ms,
        warehouse_ms=message.meter.warehouse_ms,
    )
