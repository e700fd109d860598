"""The card format: what one table means."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

Scalar = bool | int | float | str


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True)


class Named(Strict):
    title: str = Field(min_length=1)
    """What users call it."""
    synonyms: tuple[str, ...] = ()
    """Other words for it, in any language."""
    description: str = ""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.title, *self.synonyms)


class Column(Named):
    role: Literal["dimension", "flag", "measure", "time", "id"]
    hidden: Literal[False] = False
    aliases: dict[Scalar, tuple[str, ...]] = {}
    """A stored value, and what people say for it."""
    sql: str | None = None
    """Makes it a computed column: an expression over the table's stored columns."""
    unit: str = ""
    aggregate: Literal["sum", "avg"] | None = None
    """How a measure is totalled when the question does not say."""
    samples: tuple[Scalar, ...] = ()
    """A few typical values, for the card's reader."""


class Hidden(BaseModel):
    """A column that does not exist for the bot. Its other keys may stay in the card."""

    model_config = ConfigDict(frozen=True, extra="ignore")
    hidden: Literal[True]


class Metric(Named):
    sql: str | None = None
    """One aggregate expression over the card's columns."""
    formula: str | None = None
    """In place of sql: arithmetic over other metrics, each written `name` or `table.name`."""
    unit: str = ""
    better: Literal["higher", "lower"] | None = None
    """Which end is the best one in a ranking."""


class Filter(Named):
    sql: str
    """A condition over the card's columns."""


class Join(Strict):
    """A many-to-one link to a table that has a key."""

    table: str
    using: Annotated[tuple[str, ...], Field(min_length=1)] | Annotated[dict[str, str], Field(min_length=1)]
    """The shared columns, or a map of ours to theirs."""

    @property
    def pairs(self) -> dict[str, str]:
        return self.using if isinstance(self.using, dict) else {name: name for name in self.using}


class Example(Strict):
    question: str
    sql: str


class Rollup(Strict):
    """A table that holds this one's rows already summed by some of its columns."""

    table: str
    by: tuple[str, ...]
    """The card's columns that it keeps, under the same names."""
    metrics: dict[str, str]
    """A metric of the card, and the aggregate expression that gives it from the rollup's columns."""


class Card(Named):
    """What one table means."""

    table: str
    """The name in the warehouse, with its schema if needed."""
    key: tuple[str, ...] = ()
    """The columns that make a row unique; needed to be the target of a join."""
    time: str | None = None
    """The date column that a period filters."""
    period: Literal["required", "optional", "snapshot"] = "optional"
    complete_until: date | str | None = None
    """The last fully loaded day: a date, or a SELECT that returns one."""
    max_days: int | None = Field(default=None, gt=0)
    """The longest period that is scanned without a confirming button."""
    prefer: tuple[str, ...] = ()
    """Which column wins when a bare value is found in several."""
    hierarchies: tuple[tuple[str, ...], ...] = ()
    """Lists of columns from coarse to fine."""
    joins: tuple[Join, ...] = ()
    rollups: tuple[Rollup, ...] = ()
    hints: tuple[str, ...] = ()
    """Sentences for the model: jargon and rules that no formula holds."""
    metrics: dict[str, Metric] = {}
    filters: dict[str, Filter] = {}
    examples: tuple[Example, ...] = ()
    columns: dict[str, Column | Hidden]

    @property
    def visible(self) -> dict[str, Column]:
        return {name: column for name, column in self.columns.items() if isinstance(column, Column)}
