"""What a channel hands to the conversation, and what it gets back."""

from dataclasses import dataclass, field

from pipeline.turn.context import Meter
from pipeline.turn.reply import Reply


@dataclass(frozen=True)
class Document:
    name: str
    content: bytes


@dataclass(frozen=True)
class Incoming:
    """One burst of messages, one pressed button, one file or one recording, from one person."""

    chat: str  # Where replies go, topic included. Only its channel reads it.
    user: str
    texts: tuple[str, ...] = ()
    press: str | None = None  # A button's data.
    reply_to: str | None = None  # The id of the Outgoing that the person replied to.
    document: Document | None = None
    group: str | None = None  # The group's id, outside a private chat.
    name: str = ""
    language: str | None = None  # The language of the person's app, which is used until they write something.
    local: bool = False  # From the operator's own terminal or browser: an admin with every right.
    role: str | None = None  # A local caller with a role is no admin, and has only that role's rights.
    voice: Document | None = None
    member_of: str | None = None  # The channel whose membership gives the person a role. The conversation sets it.


@dataclass(frozen=True)
class Button:
    label: str
    data: str  # At most 64 bytes.


@dataclass(frozen=True)
class Outgoing:
    chat: str
    id: str
    reply: Reply  # A channel shows its text and its file.
    buttons: tuple[tuple[Button, ...], ...] = ()  # In rows.
    toast: bool = False  # Only acknowledges a press, so a channel may show it briefly.
    code: bool = False  # The text is SQL or YAML, to be shown in a fixed-width font.
    meter: Meter = field(default_factory=Meter)
    ms: float = 0
