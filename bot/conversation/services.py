"""The services and settings that the conversation works with."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from bot.conversation.uploads import UploadLoader
from bot.speech.transcription import Speech
from bot.state.live_config import DataSource, LiveConfig
from bot.state.sessions import State
from bot.store.database import Store
from bot.store.journal import Journal
from pipeline.chain import Pipeline
from pipeline.gate.runner import Runner


def real_time() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class ChatSettings:
    zone: ZoneInfo
    source: Callable[[], DataSource]  # Gives the one that is in use now.
    language: str  # The default, for when nothing shows which language a person speaks.
    message_chars: int
    questions_per_minute: int
    journal_life: timedelta
    refresh_every: timedelta  # Zero means never.
    alert_hour: int  # From this hour, yesterday counts as loaded where it has rows and no card says otherwise.

    @property
    def demo(self) -> bool:
        return self.source().is_demo

    @property
    def today(self) -> date | None:
        """None unless today's date is fixed."""
        return self.source().today

    def day_of(self, now: datetime) -> date:
        return self.today or now.astimezone(self.zone).date()


@dataclass(frozen=True)
class Services:
    settings: ChatSettings
    live: LiveConfig
    state: State
    store: Store
    journal: Journal
    pipeline: Pipeline
    runner: Runner
    files: Path  # Charts and other files that have been sent.
    clock: Callable[[], datetime] = real_time
    speech: Speech | None = None
    is_member: Callable[[str, str], Awaitable[bool]] | None = None  # Takes a group and a user, and asks the messenger.
    loader: Callable[[], UploadLoader] | None = None  # Only where the warehouse is a file that askmart may change.
