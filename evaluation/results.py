"""What a run stores. These shapes are public: add fields only with defaults."""

from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from evaluation.cases import EvaluationError
from warehouse.codec import plain
from warehouse.protocol import Result

RESULT_FILE = "result.json"
SHOWN_ROWS = 20

# A case is invalid when its gold SQL cannot be run, and then counts for nothing.
Outcome = Literal["right", "declined", "wrong", "invalid"]


class Stored(BaseModel):
    model_config = ConfigDict(frozen=True)


class Shown(Stored):
    """A query and the start of its result."""

    sql: str
    columns: tuple[str, ...] = ()
    rows: list[list[Any]] = []
    row_count: int | None = None  # None if it did not run.
    marked: list[list[int]] = []  # For each of `rows`, the columns in which it differs from the other result.

    @classmethod
    def of(cls, sql: str, result: Result, marks: Mapping[int, list[int]] | None = None) -> Self:
        """Of a long result, the rows with marks are kept first."""
        marks, count = marks or {}, len(result.rows)
        kept = sorted(list(dict.fromkeys((*sorted(marks), *range(min(count, SHOWN_ROWS)))))[:SHOWN_ROWS])
        rows = [[plain(cell) for cell in result.rows[at]] for at in kept]
        marked = [marks.get(at, []) for at in kept if marks]
        return cls(sql=sql, columns=result.columns, rows=rows, row_count=count, marked=marked)


class Opinion(Stored):
    reason: str
    right: bool


class Played(Stored):
    """One turn."""

    said: str
    expected: str
    outcome: Outcome
    kind: str = ""
    text: str = ""
    planner: str | None = None
    typed: bool | None = None  # Of an answer: whether it came of the query language, and not of raw SQL.
    gold: Shown | None = None
    answer: Shown | None = None
    exact: bool = False
    similarity: float | None = None
    cause: str | None = None
    format_right: bool | None = None
    judge: Opinion | None = None
    error: str | None = None  # A service failed or the gold SQL did, so the case is run again next time.
    model_calls: int = 0
    prompt_chars: int = 0
    ms: float | None = None
    warehouse_ms: float = 0
    model_ms: float = 0


class Scored(Stored):
    """One case, played up to its first turn that was not right."""

    id: str
    level: str
    db: str
    content: str  # A digest of its questions and gold SQL, by which two runs know the same case.
    inputs: str  # A digest of all that its result depends on.
    asked: bool  # Some turn expects figures, even if it was never reached.
    outcome: Outcome
    turns: list[Played]

    @property
    def last(self) -> Played:
        return self.turns[-1]


class Tally(Stored):
    cases: int
    right: int
    declined: int
    wrong: int
    asked: int  # The cases that expect figures.
    exact: int
    subset: int
    similarity: float | None


class Cost(Stored):
    calls_per_turn: float
    prompt_chars_per_call: float | None
    median_ms: float
    p95_ms: float
    median_own_ms: float  # Outside the warehouse and the model.
    calls_per_model_turn: float | None = None  # For the turns that reached the model.


class Summary(Stored):
    total: Tally
    levels: dict[str, Tally]
    planners: dict[str, Tally]
    causes: dict[str, int]
    formats_right: int
    formats_checked: int
    judged: int
    judged_right: int
    errors: int
    cost: Cost | None
    model_answers: dict[str, Tally] = {}  # The cases that the model answered last: "query" and "raw SQL".


class Run(Stored):
    version: Literal[1] = 1
    name: str
    finished: datetime
    setup: dict[str, str]
    summary: Summary
    cases: list[Scored]


def read_run(path: Path) -> Run:
    """From a run's folder, or its result file."""
    file = path / RESULT_FILE if path.is_dir() else path
    try:
        return Run.model_validate_json(file.read_bytes())
    except (FileNotFoundError, ValidationError):
        raise EvaluationError(f"{file} is not the result of a finished run of this version") from None
