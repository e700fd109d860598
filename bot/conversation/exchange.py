"""One incoming message while it is handled: who sent it, what is remembered, and what goes back."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime
from time import perf_counter
from typing import Literal

from bot.access.policy import EVERY_RIGHT, Rights
from bot.conversation.messages import Button, Incoming, Outgoing
from bot.conversation.services import ChatSettings, Services
from bot.state.sessions import Action, Sent, Session, new_id
from bot.texts import say
from pipeline.language.detection import detect
from pipeline.turn.context import Context, Meter
from pipeline.turn.reply import Reply

Row = Sequence[tuple[str, Action]]
NOTHING = Sent()
# These buttons carry all that they need, so they never expire. Their handlers check who has pressed them.
LASTING = ("unsubscribe",)


class Declined(Exception):
    """Ends an exchange with the sentence under this key."""

    def __init__(self, key: str, **fields: object) -> None:
        super().__init__(key)
        self.key, self.fields = key, fields


def language_of(incoming: Incoming, settings: ChatSettings) -> str | None:
    words = " ".join(text for text in incoming.texts if not text.startswith("/"))
    return detect(words[: settings.message_chars]) if words else None


def rights_of(incoming: Incoming, services: Services) -> Rights | None:
    if incoming.role:
        return services.live.policy.roles.get(incoming.role)
    return EVERY_RIGHT if incoming.local else services.live.rights(incoming.user, incoming.group, incoming.member_of)


@dataclass
class Exchange:
    services: Services
    incoming: Incoming
    rights: Rights
    session: Session
    language: str
    now: datetime
    complete: asyncio.Event | None = None  # Set once no more fragments can join the message.
    meter: Meter = field(default_factory=Meter)
    asked: str | None = None  # Set when it is a question, which goes to the journal whatever comes of it.
    heard: str | None = None  # What a voice message was transcribed as.
    idle_seconds: float = 0  # Spent waiting for `complete`, which does not count as the answer's time.
    outgoing: list[Outgoing] = field(default_factory=list)
    sent: dict[str, Sent] = field(default_factory=dict)

    @property
    def today(self) -> date:
        return self.services.settings.day_of(self.now)

    async def context(self) -> Context:
        library = await self.services.live.library()
        self.require_same_rights()  # A reload since the message came must not give new cards to an old role.
        return Context(await library.view(self.rights.role), self.today, self.language, meter=self.meter)

    def require_same_rights(self) -> None:
        if rights_of(self.incoming, self.services) != self.rights:
            raise Declined("rights_changed")

    async def until_complete(self) -> None:
        """Call it before writing anything: until it returns, a later fragment may cancel the exchange."""
        if self.complete:
            started = perf_counter()
            await self.complete.wait()
            self.idle_seconds += perf_counter() - started

    def adopt_language(self) -> None:
        """Replies follow the language that the person last wrote in."""
        if written := language_of(self.incoming, self.services.settings):
            self.language, self.session = written, replace(self.session, language=written)

    def check_length(self, text: str) -> None:
        limit = self.services.settings.message_chars
        if len(text) > limit:
            raise Declined("too_long", count=limit)

    async def check_rate(self) -> None:
        limit = self.services.settings.questions_per_minute
        if not self.incoming.local and await self.services.state.questions(self.incoming.user, self.now) >= limit:
            raise Declined("too_often", count=limit)

    async def count_question(self) -> None:
        if not self.incoming.local:
            await self.services.state.count_question(self.incoming.user, self.now)

    def say(self, key: str, /, **fields: object) -> str:
        return say(key, self.language, **fields)

    def button(self, kind: str, value: str = "") -> tuple[str, Action]:
        return self.say(f"button_{kind}"), Action(kind, value)

    def send(
        self,
        reply: Reply | str,
        *rows: Row,
        behind: Sent = NOTHING,
        to: str | None = None,
        style: Literal["toast", "code"] | None = None,
    ) -> str:
        """Queues a message and gives its id. `to` is another chat; with buttons, an admin's private one."""
        chat, user, rights = (to, to, EVERY_RIGHT) if to else (self.incoming.chat, self.incoming.user, self.rights)
        message_id = new_id()
        actions = [action for row in rows for _, action in row]
        data = (
            f"{it.kind}:{it.value}" if it.kind in LASTING else f"{message_id}:{at}" for at, it in enumerate(actions)
        )
        buttons = tuple(tuple(Button(label, next(data)) for label, _ in row) for row in rows if row)
        if style != "toast":
            self.sent[message_id] = replace(
                behind, chat=chat, user=user, rights=rights.fingerprint, actions=tuple(actions)
            )
        reply = Reply("answer", reply) if isinstance(reply, str) else reply
        self.outgoing.append(Outgoing(chat, message_id, reply, buttons, toast=style == "toast", code=style == "code"))
        return message_id

    def await_reply(self, prompt: str, behind: Sent) -> None:
        """Asks for text. The next message answers it even where a channel has no replies."""
        self.session = replace(self.session, awaiting=self.send(Reply("clarify", prompt), behind=behind))


@dataclass(frozen=True)
class Press:
    """A button that was pressed, or a reply that was typed to a message that asked for one."""

    message_id: str
    sent: Sent
    value: str
    text: str = ""
