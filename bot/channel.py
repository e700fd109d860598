"""What the workers need from a messenger's adapter."""

from typing import Literal, Protocol

from bot.inbox import Letter
from bot.messages import Incoming, Outgoing

Notice = Literal["unsupported", "file_too_large", "file_unavailable", "delayed", "failed"]


class Unreadable(Exception):
    """A letter holds nothing that the conversation could take."""

    def __init__(self, notice: Notice) -> None:
        self.notice: Notice = notice


class Channel(Protocol):
    async def unpack(self, letter: Letter) -> Incoming:
        """Fetch a letter's file, and find which answer it replies to. May raise Unreadable."""

    async def send(self, outgoing: Outgoing, asked: Letter | None) -> None:
        """Returns once the message is delivered, or never can be."""

    async def notify(self, letter: Letter, notice: Notice) -> None:
        """Tell a letter's writer why it got no answer."""

    async def show_typing(self, chat: str) -> None:
        """Runs until it is cancelled."""
