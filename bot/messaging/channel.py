"""What a messenger's adapter must do, and the tools that all adapters share."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from dataclasses import dataclass
from typing import Protocol, TypeVar

import structlog

from bot.conversation.messages import Outgoing
from bot.messaging.inbox import LEASE_SECONDS, Attachment, Letter
from bot.runtime import monitoring
from pipeline.present.prose import length

T = TypeVar("T")
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 15
FILE_TRIES = 8
TOAST_SECONDS = 0.7  # How long a pressed button waits for a toast, a short pop-up reply.

log = structlog.get_logger()


@dataclass(frozen=True)
class Options:
    """The settings that apply in every messenger."""

    quiet: float  # Seconds of silence that end a burst of messages.
    grace: float  # Seconds that running work gets to finish at shutdown.
    language: str
    admins: frozenset[str]
    lease: float = LEASE_SECONDS


class SetupError(Exception):
    """A channel cannot start as it is configured. The text is for the operator."""


class MessengerError(Exception):
    """A call to a messenger has failed."""


class Outage(MessengerError):
    """The call may work later. `wait` is the pause that the messenger itself has asked for."""

    def __init__(self, cause: str, wait: float | None = None) -> None:
        super().__init__(cause)
        self.wait = wait


class ChatClosed(MessengerError):
    """The bot is blocked or was removed, so nothing more can be said in the chat."""


class FileNotSent(MessengerError):
    """The messenger refused a reply's file, and no part of the reply has been sent."""

    def __init__(self, cause: str, too_large: bool = False) -> None:
        super().__init__(cause)
        self.too_large = too_large


class Channel(Protocol):
    """The outgoing half of an adapter. The incoming half turns the messenger's events into letters for an `Intake`."""

    name: str  # The messenger's name, as in `bot.access.ids`.
    account: str  # The bot's id in the messenger.

    def post(self, outgoing: Outgoing, asked: Letter | None, key: str) -> AsyncIterator[str]:
        """Sends a reply, and yields each id under which a letter's `reply_to` may later name it.

        It waits out outages, and raises MessengerError for a refusal. `key` stays the same when a letter is answered
        again after a crash, for a messenger that can drop the repeat.
        """

    async def acknowledge(self, press: Letter, toast: str | None) -> bool:
        """Stops a button's spinner. True if the toast was shown, so that it need not be posted."""

    async def download(self, attachment: Attachment) -> bytes:
        """Raises MessengerError."""

    async def show_typing(self, chat: str) -> None:
        """Shows the typing indicator once. Raises MessengerError."""


async def retrying(call: Callable[[], Awaitable[T]], tries: int | None = None) -> T:
    """Retries a call. A rate limit is always waited out; other outages get `tries` calls, or any number if None."""
    faults = itertools.count(1)
    while True:
        try:
            return await call()
        except Outage as outage:
            pause = outage.wait
            if pause is None:
                if (fault := next(faults)) == tries:
                    raise
                pause = min(FIRST_PAUSE * fault**2, LONGEST_PAUSE)
            log.warning("messenger_retry", cause=str(outage), seconds=pause)
        monitoring.SEND_RETRIES.inc()
        await asyncio.sleep(pause)


def split(text: str, limit: int) -> Iterator[str]:
    """Splits a text at the ends of lines, or else of words, so that no number is cut in two."""
    while text:
        piece = text[:limit]
        while (excess := length(piece) - limit) > 0:
            piece = piece[: -((excess + 1) // 2)]
        if len(piece) < len(text):
            piece = piece[: piece.rfind("\n") + 1 or piece.rfind(" ") + 1 or None]
        text = text[len(piece) :]
        if piece.strip():
            yield piece.rstrip()
