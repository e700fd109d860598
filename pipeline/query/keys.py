"""Keys: what rows are grouped by, and what a condition looks at."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from sqlglot import exp

from knowledge.cards import Column, Scalar
from knowledge.knowledge import Knowledge
from knowledge.period import GRAINS, Grain
from knowledge.scope import Scope, find_column, find_filter
from knowledge.tables import Ref
from pipeline.query.node import Node
from pipeline.query.sql import trees
from pipeline.query.unfit import Reason, Unfit
from warehouse.protocol import Kind

if TYPE_CHECKING:
    from pipeline.query.sql.source import Source
    from pipeline.query.wording import Words

Part = Literal["weekday", "weekend", "day_of_month", "month", "hour", "time_of_day"]
SQL_PARTS = {"weekday": "ISODOW", "weekend": "ISODOW", "day_of_month": "DAY", "month": "MONTH"}
SATURDAY = 6


@dataclass(frozen=True)
class Key(Node, ABC):
    @property
    @abstractmethod
    def name(self) -> str:
        """Its column's name in the result."""

    @abstractmethod
    def kind(self, knowledge: Knowledge) -> Kind: ...

    @abstractmethod
    def check(self, scope: Scope, time: Ref | None) -> None:
        """Raises Unfit unless the scope's table reaches it. `time` is the date column that the period filters."""

    @abstractmethod
    def sql(self, source: Source) -> exp.Expr: ...

    @abstractmethod
    def title(self, words: Words) -> str: ...

    def labels(self, words: Words) -> Mapping[Scalar, str]:
        """Words to show in place of its stored values."""
        return words.yes_and_no if self.kind(words.knowledge) == "boolean" else {}

    def reaches(self, scope: Scope) -> bool:
        try:
            self.check(scope, scope.time)
        except Unfit:
            return False
        return True


@dataclass(frozen=True)
class ColumnKey(Key):
    """A column of a card. It stands for every column that is the same thing in other tables."""

    ref: Ref

    @property
    def name(self) -> str:
        return self.ref.name

    def column(self, knowledge: Knowledge) -> Column:
        if not (column := find_column(knowledge.tables, self.ref)):
            raise Unfit(Reason.UNKNOWN_NAME)
        return column

    def kind(self, knowledge: Knowledge) -> Kind:
        self.column(knowledge)
        return knowledge.tables[self.ref.table].kinds[self.ref.name]

    def check(self, scope: Scope, time: Ref | None) -> None:
        if not find_column(scope.tables, self.ref):
            raise Unfit(Reason.UNKNOWN_NAME)
        if not scope.column(self.ref):
            raise Unfit(Reason.UNREACHABLE, scope.card.title, self)

    def sql(self, source: Source) -> exp.Expr:
        return source.column(self.ref)

    def title(self, words: Words) -> str:
        return words.title(self.column(words.knowledge))

    def labels(self, words: Words) -> Mapping[Scalar, str]:
        column = self.column(words.knowledge)
        if column.role == "flag":
            return words.yes_and_no
        return {value: said[0] for value, said in column.aliases.items() if said and not isinstance(value, str)}


@dataclass(frozen=True)
class FilterKey(Key):
    """Whether a row passes one of a card's filters."""

    ref: Ref

    @property
    def name(self) -> str:
        return self.ref.name

    def kind(self, knowledge: Knowledge) -> Kind:
        return "boolean"

    def check(self, scope: Scope, time: Ref | None) -> None:
        if not find_filter(scope.tables, self.ref):
            raise Unfit(Reason.UNKNOWN_NAME)
        if not scope.filter(self.ref):
            raise Unfit(Reason.UNREACHABLE, scope.card.title, self)

    def sql(self, source: Source) -> exp.Expr:
        return trees.coalesce(source.filter(self.ref), exp.false())

    def title(self, words: Words) -> str:
        return words.title(words.knowledge.tables[self.ref.table].card.filters[self.ref.name])


@dataclass(frozen=True)
class TimeKey(Key):
    """The day, week, month, quarter, half or year of a row, given as its first day."""

    grain: Grain
    fiscal: bool = False

    @property
    def name(self) -> str:
        return self.grain

    def kind(self, knowledge: Knowledge) -> Kind:
        return "date"

    def check(self, scope: Scope, time: Ref | None) -> None:
        if not time:
            raise Unfit(Reason.NO_DATES, scope.card.title)
        if GRAINS.index(self.grain) < GRAINS.index(scope.card.grain):
            raise Unfit(Reason.TOO_FINE, scope.card.title, self)

    def sql(self, source: Source) -> exp.Expr:
        shift = source.frame.shift_of(self)
        is_moved = any(shift) or self.grain == "day"
        day = trees.shifted(source.day(), shift) if is_moved else source.time()
        return trees.first_day(day, self.grain, source.knowledge.calendar, fiscal=self.fiscal)

    def title(self, words: Words) -> str:
        return words.say(f"fiscal_{self.grain}" if self.fiscal and self.grain in GRAINS[3:] else self.grain)


@dataclass(frozen=True)
class CalendarKey(Key):
    """A part of a date or a timestamp. Monday is weekday 1, and the time of day is in minutes after midnight."""

    part: Part
    column: Ref | None = None  # Where it is not the date column that the period filters.

    @property
    def name(self) -> str:
        return self.part

    @property
    def is_of_clock(self) -> bool:
        return self.part not in SQL_PARTS

    def kind(self, knowledge: Knowledge) -> Kind:
        return "boolean" if self.part == "weekend" else "integer"

    def check(self, scope: Scope, time: Ref | None) -> None:
        if self.column:
            ColumnKey(self.column).check(scope, time)
        if not (own := scope.column(self.column) if self.column else time):
            raise Unfit(Reason.NO_DATES, scope.card.title)
        if scope.tables[own.table].columns[own.name].role != "time":
            raise Unfit(Reason.WRONG_TYPE, ColumnKey(own))
        if self.is_of_clock and scope.tables[own.table].kinds[own.name] == "date":
            raise Unfit(Reason.NO_TIME_OF_DAY, scope.card.title)
        if not self.column and scope.card.grain not in ("day", self.part):
            raise Unfit(Reason.TOO_FINE, scope.card.title, self)

    def sql(self, source: Source) -> exp.Expr:
        def part(name: str) -> exp.Expr:
            return trees.extract(name, source.time(self.column))

        if self.part == "time_of_day":
            return exp.paren(part("HOUR") * 60 + part("MINUTE"), copy=False)
        number = part(SQL_PARTS.get(self.part, "HOUR"))
        return exp.paren(number >= SATURDAY, copy=False) if self.part == "weekend" else number

    def title(self, words: Words) -> str:
        return words.say(f"part_{self.part}")

    def labels(self, words: Words) -> Mapping[Scalar, str]:
        return words.calendar_labels(self.part) or super().labels(words)


def is_of_period(key: Key) -> bool:
    """Whether a key is worked out from the date column that the period filters."""
    return isinstance(key, TimeKey) or (isinstance(key, CalendarKey) and not key.column)


def is_of_days(key: Key) -> bool:
    """Whether a calendar of days is enough to give its values."""
    return is_of_period(key) and not (isinstance(key, CalendarKey) and key.is_of_clock)


def directory_of(key: Key, scope: Scope, knowledge: Knowledge) -> str | None:
    """The nearest joined directory that has the key."""
    joined = (table for table in scope.paths if table != scope.table and scope.tables[table].card.kind == "directory")
    having = (table for table in joined if key.reaches(knowledge.scope(table)))
    return next(having, None) if isinstance(key, ColumnKey | FilterKey) else None


def date_part_of(key: Key, knowledge: Knowledge) -> str | None:
    """For a card's own column or filter that the date alone decides, such as a weekday: that part of it."""
    if isinstance(key, ColumnKey):
        return key.column(knowledge).calendar
    named = find_filter(knowledge.tables, key.ref) if isinstance(key, FilterKey) else None
    return named.calendar if named else None


def is_id(key: Key, knowledge: Knowledge) -> bool:
    return isinstance(key, ColumnKey) and key.column(knowledge).role == "id"


def thing_of(key: Key, knowledge: Knowledge) -> object:
    """Equal for two keys that are the same thing, such as the city in two tables."""
    if isinstance(key, ColumnKey) and (column := find_column(knowledge.tables, key.ref)):
        return ColumnKey, column.same_as
    if isinstance(key, FilterKey) and (named := find_filter(knowledge.tables, key.ref)):
        return FilterKey, named.same_as
    return key
