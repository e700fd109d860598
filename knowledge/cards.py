"""The card format: what one table means."""

from collections.abc import Iterable, Mapping
from datetime import date
from typing import Annotated, Any, Literal, NamedTuple

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Discriminator,
    Field,
    PrivateAttr,
    Tag,
    field_validator,
    model_validator,
)

Scalar = bool | int | float | str
DatePart = Literal["date", "weekday", "weekend", "day_of_month", "month", "hour"]
DateFormat = Literal[
    "YYYYMMDD", "YYYY-MM-DD", "YYYY/MM/DD", "YYYY.MM.DD", "DD.MM.YYYY", "DD-MM-YYYY", "DD/MM/YYYY", "MM/DD/YYYY",
    "YYYYMM", "YYYY-MM",
]  # fmt: skip
Direction = Literal["from", "to"]
Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
# One word needs no brackets. `a, b` does, or it would pass for one.
Words = Annotated[tuple[str, ...], BeforeValidator(lambda it: (it,) if isinstance(it, str) and "," not in it else it)]
NOT_THE_SAME = "none"  # As `same_as`: not the same thing as any column with an equal title.


class CardError(Exception):
    """A card that cannot be used. The message is for whoever wrote it."""

    def __init__(self, file: str, key: str, cause: str) -> None:
        super().__init__(str(Finding(file, key, cause)))
        self.file, self.key, self.cause = file, key, cause


class Finding(NamedTuple):
    """What a check has found in a card. A fatal one would give errors or wrong figures."""

    file: str
    key: str
    cause: str
    fatal: bool = False

    def __str__(self) -> str:
        return ": ".join(part for part in (self.file, self.key, self.cause) if part)


class Strict(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}


class Titles(Strict):
    ru: str = ""
    en: str = ""

    @property
    def given(self) -> dict[str, str]:
        return {language: title for language, title in vars(self).items() if title}


class Named(Strict):
    title: str = Field(min_length=1)
    """What users call it."""
    titles: Titles = Titles()
    """Its title for users of another language. They may ask by it, too."""
    synonyms: Words = ()
    """Other words for it, in any language."""
    description: str = ""
    """What it means, for users who ask and for the model."""

    @property
    def names(self) -> tuple[str, ...]:
        return (self.title, *self.titles.given.values(), *self.synonyms)

    def title_in(self, language: str) -> str:
        return self.titles.given.get(language, self.title)


class DateParts(Strict):
    """The stored columns that hold the numbers of a date."""

    year: str
    month: str
    day: str | None = None


class Column(Named):
    role: Literal["dimension", "flag", "measure", "time", "id"]
    """A dimension's values are indexed; an id is a code or free text that is only matched exactly."""
    hidden: Literal[False] = False
    aliases: dict[Scalar, Words] = {}
    """A stored value, and what people say for it."""
    sql: str | None = None
    """Makes it a computed column: an expression over the table's stored columns."""
    format: DateFormat | None = None
    """How a date is written in a stored column of numbers or text."""
    parts: DateParts | None = None
    """Makes it a date that is built from stored columns."""
    case_sensitive: bool = False
    """Values that differ only in letter case or spaces stay apart."""
    unit: str = ""
    aggregate: Literal["sum", "avg", "ask"] | None = None
    """How a measure is totalled when the question does not say; `ask` offers the user a choice."""
    samples: tuple[Scalar, ...] = ()
    """A few typical values, for the card's reader."""
    same_as: str | None = None
    """`table.column` of another card that holds the same thing, or `none` if no column with its title does."""
    better: Literal["higher", "lower"] | None = None
    """Which end of a measure is the best one in a ranking."""
    balance: bool = False
    """A level at the end of a day, such as stock. It is read on the last day and never summed over time."""
    unit_column: str | None = None
    """The column that holds this measure's currency or unit. Amounts are never added across its values."""
    fraction: bool = False
    """Stored from 0 to 1, and shown and asked about as a percentage."""
    calendar: DatePart | None = None
    """The part of the table's date that alone decides this column's value."""
    direction: Direction | None = None
    """The column is where something comes from, or where it goes to."""


class Hidden(BaseModel):
    """A column that does not exist for the bot. Its other keys may stay in the card."""

    model_config = ConfigDict(frozen=True, extra="ignore")
    hidden: Literal[True]


def _visibility(column: Any) -> str:
    hidden = column.get("hidden") if isinstance(column, dict) else isinstance(column, Hidden)
    return "<hidden>" if hidden else "<visible>"


AnyColumn = Annotated[
    Annotated[Column, Tag("<visible>")] | Annotated[Hidden, Tag("<hidden>")], Discriminator(_visibility)
]


class Metric(Named):
    sql: str | None = None
    """One aggregate expression over the card's columns."""
    formula: str | None = None
    """In place of sql: arithmetic over other metrics, each written `name` or `table.name`."""
    unit: str = ""
    better: Literal["higher", "lower"] | None = None
    """Which end is the best one in a ranking."""
    fraction: bool = False
    """Worked out from 0 to 1, and shown as a percentage."""
    plan_of: str | None = None
    """The metric, as `name` or `table.name`, that this one is the plan for."""
    key_metric: bool = False
    """A briefing shows it. If no card marks any, a briefing shows the first few metrics."""


class Filter(Named):
    sql: str
    """A condition over the card's columns."""
    same_as: str | None = None
    """`table.filter` of another card that means the same, or `none` if no filter with its title does."""
    calendar: DatePart | None = None
    """The part of the table's date that alone decides whether a row passes."""
    like_for_like: bool = False
    """It picks the comparable rows, and naming it asks for their growth on the year before."""


class Entity(Named):
    """A thing that the rows belong to and that can be counted, such as an order or a store."""

    key: str
    """The column that tells one from another."""
    name: str | None = None
    """The column that people know it by. Two with the same name stay two."""
    event: bool = False
    """Each one happens on a single day, as an order does and a customer does not."""


class Versions(Strict):
    """The table keeps the history of each thing, with one row for each version."""

    since: str | None = None
    """The column with the first day of a version."""
    until: str | None = None
    """The column with the first day after a version; empty while it is current."""
    through: str | None = None
    """In place of `until`: the column with the last day of a version."""
    current: str | None = None
    """The flag that marks the current version."""


class FiscalYear(Strict):
    starts: int = Field(ge=1, le=12)
    """Its first month, from 1 to 12."""
    named_by: Literal["start", "end"] = "end"
    """Whether it carries the number of the calendar year that it starts in or ends in."""


class JoinRole(Named):
    """What the joined row is to this one, such as its sender."""

    name: str | None = Field(default=None, pattern=r"^\w+$")
    """What qualifies the joined columns in this card's SQL; the table's name and the join's columns if absent."""
    direction: Direction | None = None
    """The joined row is where something comes from, or where it goes to."""


class Join(Strict):
    """A many-to-one link to a table that has a key."""

    table: str
    using: Annotated[Words, Field(min_length=1)] | Annotated[dict[str, str], Field(min_length=1)]
    """The shared columns, or a map of ours to theirs."""
    role: JoinRole | None = None
    """Tells apart two joins to one table."""

    @property
    def pairs(self) -> dict[str, str]:
        return self.using if isinstance(self.using, dict) else {name: name for name in self.using}


class Example(Strict):
    question: str
    sql: str
    query: str | None = None
    """The same in the query language, as the bot writes it. It is used in place of sql: delete it if you edit sql."""
    asked_on: date | None = None
    """The day it was asked on, which a relative period such as "yesterday" is counted from."""


class Rollup(Strict):
    """A table that holds this one's rows already summed by some of its columns."""

    table: str
    by: tuple[str, ...]
    """The card's columns that it keeps, under the same names."""
    metrics: dict[str, str]
    """A metric of the card, and the aggregate expression that gives it from the rollup's columns."""


class Card(Named):
    """What one table means."""

    table: str = Field(min_length=1)
    """The name in the warehouse, with its schema if needed."""
    key: Words = ()
    """The columns that make a row unique; needed to be the target of a join."""
    time: str | None = None
    """The date column that a period filters."""
    dated_by: str | None = None
    """In place of `time`: the joined table whose date a period filters, as an order's for its lines."""
    kind: Literal["events", "directory"] | None = None
    """A row is something that happened, or a thing that other tables refer to."""
    entities: dict[str, Entity] = {}
    """The things that the rows belong to."""
    grain: Literal["day", "week", "month", "quarter", "year"] = "day"
    """How long a time one row stands for."""
    sparse: Words = ()
    """The columns that name a member of a snapshot, where a member may have no row on some days."""
    versions: Versions | None = None
    active: str | None = None
    """Of a directory: the filter that its active members pass."""
    fiscal_year: FiscalYear | None = None
    week_starts: Weekday | None = None
    """Monday if no card says otherwise."""
    last_year: Literal["same_dates", "same_weekdays"] = "same_dates"
    """What a day, a week or a month is compared with in the year before."""
    period: Literal["required", "optional", "snapshot"] = "optional"
    """With no period in the question: ask for one, take everything, or take the latest day."""
    complete_until: date | str | None = Field(default=None, union_mode="left_to_right")
    """The last fully loaded day: a date, or a SELECT that returns one."""
    max_days: int | None = Field(default=None, gt=0)
    """The longest period that is scanned without a confirming button."""
    prefer: Words = ()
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
    columns: dict[str, AnyColumn]
    """A column that is not listed does not exist for the bot."""

    _file: str = PrivateAttr(default="")
    _remarks: tuple[Finding, ...] = PrivateAttr(default=())

    def model_post_init(self, context: Any) -> None:
        self._file = (context or {}).get("file", self.table)

    @field_validator("metrics", "filters", "columns", "entities", mode="before")
    @classmethod
    def _titled_by_name(cls, entries: Any) -> Any:
        if not isinstance(entries, dict):
            return entries
        return {
            name: {"title": str(name).replace("_", " ")} | entry if isinstance(entry, dict) else entry
            for name, entry in entries.items()
        }

    @field_validator("complete_until", mode="before")
    @classmethod
    def _no_unix_time(cls, value: Any) -> Any:
        if isinstance(value, int | float):
            raise ValueError("write a date such as 2025-06-18, or a SELECT")
        return value

    @property
    def file(self) -> str:
        """The name of the file that it was read from."""
        return self._file

    @property
    def remarks(self) -> tuple[Finding, ...]:
        """Where it was loaded otherwise than it is written."""
        return self._remarks

    def changed(self, remarks: Iterable[Finding], **keys: object) -> "Card":
        card = self.model_copy(update=keys)
        card._remarks = (*self._remarks, *remarks)
        return card

    def with_entries(self, **sections: Mapping[str, Mapping[str, object]]) -> "Card":
        """The card with some keys of its columns, metrics or filters set: `columns={name: {key: value}}`."""
        changes = {
            section: {
                name: entry.model_copy(update=keys[name]) if name in keys else entry
                for name, entry in getattr(self, section).items()
            }
            for section, keys in sections.items()
        }
        return self.model_copy(update=changes)

    @property
    def visible(self) -> dict[str, Column]:
        return {name: column for name, column in self.columns.items() if isinstance(column, Column)}
