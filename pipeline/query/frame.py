"""The circumstances in which a figure is worked out. A query sets them, and moves and `Across` change them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date

from knowledge.knowledge import Knowledge
from knowledge.period import GRAINS, Distance, Period
from knowledge.scope import Scope
from knowledge.tables import Ref
from pipeline.query.conditions import Condition
from pipeline.query.keys import Key, TimeKey, is_of_period
from pipeline.query.node import Node


@dataclass(frozen=True)
class When(Node):
    """Rows in any of the periods count. With none, all rows do."""

    periods: tuple[Period, ...] = ()
    column: Ref | None = None  # Where it is not the card's own date column.

    @property
    def span(self) -> Period:
        firsts, lasts = [period.first for period in self.periods], [period.last for period in self.periods]
        return Period(min(firsts, default=date.min), max(lasts, default=date.max))


ALL_TIME = When()


@dataclass(frozen=True)
class Frame:
    keys: tuple[Key, ...] = ()
    when: When = ALL_TIME
    where: tuple[Condition, ...] = ()
    home: str = ""  # The table of the query's first figure.
    dated: frozenset[str] = frozenset()  # The tables that the period applies to.
    # After a move back in time, how far each time key is moved forward again to meet the row that it is compared with.
    shifts: tuple[tuple[TimeKey, Distance], ...] = ()

    @property
    def time_key(self) -> TimeKey | None:
        """The finest one."""
        keys = [key for key in self.keys if isinstance(key, TimeKey)]
        return min(keys, key=lambda key: GRAINS.index(key.grain), default=None)

    @property
    def used_keys(self) -> tuple[Key, ...]:
        return (*self.keys, *(condition.key for condition in self.where))

    def shift_of(self, key: TimeKey) -> Distance:
        return dict(self.shifts).get(key, Distance())

    def time_of(self, scope: Scope) -> Ref | None:
        return scope.column(self.when.column) if self.when.column else scope.time

    def during(self, periods: Iterable[Period]) -> "Frame":
        return replace(self, when=replace(self.when, periods=tuple(periods)))

    def with_keys(self, keys: Iterable[Key]) -> "Frame":
        keys = tuple(dict.fromkeys(keys))
        return replace(self, keys=keys, shifts=tuple(pair for pair in self.shifts if pair[0] in keys))

    def without_keys(self, keys: Iterable[Key]) -> "Frame":
        gone = set(keys)
        return self.with_keys(key for key in self.keys if key not in gone)

    def is_timeless(self, table: str) -> bool:
        """A period does not apply to a directory, or to a table with no dates, that is read beside events."""
        return bool(self.dated) and table not in self.dated

    def for_table(self, table: str) -> "Frame":
        if not self.is_timeless(table):
            return self
        where = tuple(condition for condition in self.where if not is_of_period(condition.key))
        return replace(self, when=ALL_TIME, where=where).without_keys(filter(is_of_period, self.keys))


def dated_tables(tables: Iterable[str], when: When, knowledge: Knowledge) -> frozenset[str]:
    """Which of the tables that a query reads its period applies to."""
    scopes = [knowledge.scope(table) for table in tables]
    events = {scope.table for scope in scopes if scope.time and scope.card.kind == "events"}
    if when.column:
        return frozenset(events | {scope.table for scope in scopes if scope.column(when.column)})
    histories = {
        scope.table for scope in scopes if not scope.time and scope.card.versions and scope.card.versions.since
    }
    return frozenset((events or {scope.table for scope in scopes if scope.time}) | histories)
