"""What a chat remembers between messages. It is stored as JSON: add fields only with defaults."""

from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, model_validator

from pipeline.briefing.report import Report
from pipeline.query import version_1
from pipeline.query.from_version_1 import upgraded
from pipeline.query.stored import StoredQuery, to_json
from pipeline.turn.plan import Form, Planner
from pipeline.turn.reply import Option

REMEMBERED_TOPICS = 10
FLAT: TypeAdapter[version_1.Query] = TypeAdapter(version_1.Query)


@dataclass(frozen=True)
class Topic:
    """One question, as it stands after its follow-ups."""

    question: str  # In words that stand alone.
    query: StoredQuery | None = None
    sql: str | None = None  # Where the query language cannot say it.
    form: Form | None = None  # If the user asked for one.
    explains: bool = False  # It asks why the figure changed.
    planner: Planner = "compiler"
    report: Report | None = None  # Of a briefing or a pace. The query is then its main figure, for follow-ups.

    @model_validator(mode="before")
    @classmethod
    def _from_version_1(cls, stored: Any) -> Any:
        old = stored.get("query") if isinstance(stored, dict) else None
        if not (isinstance(old, dict) and "table" in old):
            return stored
        return stored | {"query": to_json(upgraded(FLAT.validate_python(old)))}


@dataclass(frozen=True)
class Pending:
    """A clarification that waits for its answer."""

    text: str  # The message that is read again once the user has chosen.
    about: str  # The words that could mean several things.
    options: tuple[Option, ...]
    picks: tuple[tuple[str, str], ...] = ()  # What earlier clarifications of the same message settled.
    base: Topic | None = None  # The question that the message follows up.
    proposed: Topic | None = None  # A model's reading that the user is asked to confirm.
    is_refusal: bool = False  # Nothing was asked, but a value in reply may take the place of the unknown word.


@dataclass(frozen=True)
class Dialog:
    topics: tuple[Topic, ...] = ()  # Oldest first.
    pending: Pending | None = None

    def with_topic(self, topic: Topic) -> "Dialog":
        return Dialog((*self.topics, topic)[-REMEMBERED_TOPICS:])
