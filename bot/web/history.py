"""The chat's latest messages and their files, kept on disk over a restart."""

import asyncio
import shutil
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import structlog
from pydantic import BaseModel, Field, ValidationError
from redis.exceptions import RedisError

from bot.state.sessions import JSON, Sent, Session, State

CHAT = "web"  # Stored with digests and dialog state.
LENGTH = 200

Event = dict[str, Any]

log = structlog.get_logger()


class SavedState(BaseModel):
    """What the conversation remembered after a message. Without a Redis server, a restart would lose it."""

    model_config = JSON

    sent: Sent | None = None
    session: Session | None = None


class HistoryEntry(BaseModel):
    format: Literal[1] = 1
    event: Event
    at: int = Field(default_factory=time.time_ns)
    memory: str = "{}"  # Kept as text, so that the message is still shown if this can no longer be parsed.


class History:
    """A file for each message, so that a crash can damage only the last one."""

    def __init__(self, folder: Path, state: State) -> None:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._folder, self._state = folder, state
        self._entries = [entry for path in sorted(folder.glob("*.json")) if (entry := _read(path))]

    @property
    def events(self) -> Sequence[Event]:
        return [entry.event for entry in self._entries]

    def file(self, message: str) -> tuple[Path, str] | None:
        """Where a message's file is, and its name. Only what was sent to this chat can be fetched."""
        entry = next((each for each in self._entries if each.event.get("id") == message), None)
        path = entry and self._path(entry, ".file")
        return (path, entry.event["file"]["name"]) if entry and path and path.exists() else None

    def add_question(self, event: Event) -> None:
        self._store(HistoryEntry(event=event))

    async def add_message(self, event: Event, file: Path | None) -> None:
        entry = HistoryEntry(event=event)
        try:
            if file:  # The original is deleted after a day.
                await asyncio.to_thread(shutil.copyfile, file, self._path(entry, ".file"))
            session, _ = await self._state.load(CHAT, CHAT)
            entry.memory = SavedState(sent=await self._state.sent(event["id"]), session=session).model_dump_json()
        except (OSError, RedisError) as error:
            log.warning("history_not_kept", error=str(error))
        self._store(entry)

    async def restore(self) -> None:
        """Makes the buttons and the dialog work again, unless they would have expired anyway."""
        state, sent, last = self._state, {}, None
        try:
            for entry in (each for each in self._entries if "id" in each.event):
                memory, age = _memory(entry), (time.time_ns() - entry.at) / 10**9
                if memory.sent and age < state.button_life.total_seconds() and not await state.sent(entry.event["id"]):
                    sent[entry.event["id"]] = memory.sent
                last = memory.session if age < state.dialog_life.total_seconds() else None
            session, _ = await state.load(CHAT, CHAT)
            await state.save(CHAT, CHAT, last if session == Session() else None, sent)
        except RedisError as error:
            log.warning("history_not_restored", error=str(error))

    def _store(self, entry: HistoryEntry) -> None:
        """On a full disk the chat goes on from memory."""
        dropped, self._entries = self._entries[: 1 - LENGTH], [*self._entries[1 - LENGTH :], entry]
        try:
            for path in (self._path(each, suffix) for each in dropped for suffix in (".file", ".json")):
                path.unlink(missing_ok=True)
            self._path(entry, ".json").write_text(entry.model_dump_json(), encoding="utf-8")
        except OSError as error:
            log.warning("history_not_kept", error=str(error))

    def _path(self, entry: HistoryEntry, suffix: str) -> Path:
        return self._folder / f"{entry.at}{suffix}"


def _read(path: Path) -> HistoryEntry | None:
    try:
        return HistoryEntry.model_validate_json(path.read_bytes())
    except (OSError, ValidationError):
        log.warning("history_entry_skipped", file=str(path))
        return None


def _memory(entry: HistoryEntry) -> SavedState:
    try:
        return SavedState.model_validate_json(entry.memory)
    except ValidationError:
        return SavedState()
