"""What the conversation needs in order to load a spreadsheet. Onboarding lies above the bot, and provides it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from bot.conversation.messages import Document


@dataclass(frozen=True)
class UploadStep:
    """One message of the dialog in which a file is loaded."""

    text: str
    options: Sequence[tuple[str, str]] = ()  # A button's label, and the value that `proceed` takes for it.
    is_question: bool = False
    is_refusal: bool = False
    has_changed: bool = False  # The data or the cards changed, so they must be reloaded before the text is sent.
    examples: Sequence[str] = ()  # Questions to offer, best first. Some may not be answerable.


class UploadLoader(Protocol):
    async def receive(self, document: Document, language: str) -> Sequence[UploadStep]: ...

    async def proceed(self, value: str, language: str) -> Sequence[UploadStep]: ...

    async def tables(self, language: str) -> Sequence[UploadStep]:
        """Lists the loaded tables, with a way to remove each."""
