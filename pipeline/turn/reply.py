"""What the pipeline says back."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from pipeline.query.stored import StoredEdits
from pipeline.turn.plan import Form, Planner
from warehouse.protocol import Result


@dataclass(frozen=True)
class Synonym:
    """A word that was unknown, and the title or the value that a user picked for it."""

    word: str
    meaning: str
    is_value: bool = False


@dataclass(frozen=True)
class Option:
    """A button. Pressing it is the same as typing `says` in reply to its message, unless it has edits."""

    label: str
    says: str
    edits: StoredEdits = ()  # What it does to the query behind its message.
    teaches: Synonym | None = None


@dataclass(frozen=True)
class Reply:
    kind: Literal["answer", "clarify", "decline", "error"]
    text: str  # Plain text: a channel escapes it for its own markup.
    options: tuple[Option, ...] = ()  # A clarification's choices, a decline's suggestions, an answer's next steps.
    format: Literal["text", "chart", "table"] = "text"
    file: Path | None = None
    other_forms: tuple[Form, ...] = ()  # What else this result can be redrawn as.
    question: str = ""  # In words that stand alone, for the journal, the admins and examples.
    sql: str | None = None
    result: Result | None = None
    planner: Planner | None = None
    unknown: tuple[str, ...] = ()  # The words that were not understood.
    forwardable: bool = False  # A business question that an admin could answer.
