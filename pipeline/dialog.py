"""What a chat remembers between messages. It is stored as JSON: add fields only with defaults."""

from dataclasses import dataclass

from pipeline.plan import Form, Planner
from pipeline.query.flat import Query
from pipeline.reply import Option

REMEMBERED_TOPICS = 10


@dataclass(frozen=True)
class Topic:
    """One question, as it stands after its follow-ups."""

    question: str  # In words that stand alone.
    query: Query | None = None  # If the compiler planned it.
    sql: str | None = None  # If a template or the model did.
    form: Form | None = None  # If the user asked for one.
    explains: bool = False  # It asks why the figure changed.
    planner: Planner = "compiler"


@dataclass(frozen=True)
class Pending:
    """A clarification that waits for its answer."""

    text: str  # The message that is read again once the user has chosen.
    about: str  # The words that could mean several things.
    options: tuple[Option, ...]
    picks: tuple[tuple[str, str], ...] = ()  # What earlier clarifications of the same message settled.
    base: Topic | None = None  # The question that the message follows up.


@dataclass(frozen=True)
class Dialog:
    topics: tuple[Topic, ...] = ()  # Oldest first.
    pending: Pending | None = None

    def with_topic(self, topic: Topic) -> "Dialog":
        return Dialog((*self.topics, topic)[-REMEMBERED_TOPICS:])
