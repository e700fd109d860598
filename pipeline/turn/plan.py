"""What a planner hands on: the SQL, and what its result will mean."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from sqlglot import exp

from knowledge.cards import Scalar
from knowledge.period import Grain, Period
from pipeline.query import Node, Query
from pipeline.query.loaded import Loaded

# The JSON protocol fixes these names. "compiler" is the parser, and "template" an approved example.
Planner = Literal["compiler", "template", "model"]
# "chart" leaves the kind of chart to the result's shape.
Form = Literal["text", "chart", "bar", "line", "pie", "waterfall", "table"]
# A label names a row even if it is a number, such as a code or a year. A change is a figure shown with its sign.
Role = Literal["label", "time", "figure", "change"]


@dataclass(frozen=True)
class Heading:
    """One column of a result, as users know it."""

    title: str
    role: Role
    unit: str = ""
    grain: Grain | None = None
    labels: Mapping[Scalar, str] = field(default_factory=dict)  # Words to show in place of stored codes.
    additive: bool = False  # The rows are parts of one whole, so a pie can show them.
    node: Node | None = None  # The key or the figure that the column holds. Raw SQL has none.


@dataclass(frozen=True)
class Plan:
    tree: exp.Query  # In the warehouse's dialect.
    planner: Planner
    headings: tuple[Heading, ...]  # One for each column of the result.
    counted: str  # The answer's last line: metric, filters and exact dates.
    periods: tuple[tuple[str, Period], ...] = ()  # Each dated table that is read, and over which days.
    form: Form | None = None  # The planner's proposal.
    sentence: str = ""  # A model's sentence for a one-row result, with `{0}`, `{1}` in place of its cells.
    notes: tuple[str, ...] = ()  # What the reader must know before acting on the figures.
    query: Query | None = None  # As it is read: with the periods that were really compared. Raw SQL has none.
    loaded: Loaded | None = None  # The days that its tables have.
    days: tuple[Period, ...] = ()  # Where only balances are read, the day of each.
