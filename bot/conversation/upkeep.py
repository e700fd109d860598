"""Periodic chores: following other instances, rereading the warehouse's values, and deleting old data."""

import asyncio
import os
import shutil
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from pathlib import Path

from bot.conversation.services import Services

TIDY_EVERY = timedelta(hours=1)
FILE_LIFE = timedelta(days=1)


@dataclass(frozen=True)
class Upkeep:
    services: Services
    marks: Path  # A folder with a file for each chore. Its time is that of the last run, which survives a restart.
    _done: dict[str, float] = field(default_factory=dict)

    @property
    def chores(self) -> Sequence[Callable[[datetime], Awaitable[None]]]:
        return self._catch_up, self._refresh, self._tidy

    async def _catch_up(self, now: datetime) -> None:
        await self.services.live.catch_up()
        await self.services.live.library()

    async def _refresh(self, now: datetime) -> None:
        live, every = self.services.live, self.services.settings.refresh_every
        if (every and self._start_if_due("refresh", every, now)) or live.values_stale:
            await live.refresh_values()

    async def _tidy(self, now: datetime) -> None:
        if self._start_if_due("tidy", TIDY_EVERY, now):
            await asyncio.to_thread(self._remove_files, now - FILE_LIFE)
            await self.services.journal.forget(now - self.services.settings.journal_life)

    def _start_if_due(self, chore: str, every: timedelta, now: datetime) -> bool:
        mark, moment = self.marks / chore, now.timestamp()
        if chore not in self._done and mark.exists():
            self._done[chore] = mark.stat().st_mtime
        due = chore in self._done and abs(moment - self._done[chore]) >= every.total_seconds()
        if due or chore not in self._done:
            self._done[chore] = moment
            with suppress(OSError):  # A full disk must not stop the chore that frees it.
                self.marks.mkdir(parents=True, exist_ok=True)
                mark.touch()
                os.utime(mark, (moment, moment))
        return due

    def _remove_files(self, before: datetime) -> None:
        for path in self.services.files.glob("*"):
            with suppress(FileNotFoundError):  # Another process got there first.
                if path.stat().st_mtime < before.timestamp():
                    (shutil.rmtree if path.is_dir() else os.remove)(path)
