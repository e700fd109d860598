"""The FROM and WHERE of one table: its joins, its conditions and its days."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from datetime import date
from typing import TYPE_CHECKING

from sqlglot import exp

from knowledge.cards import Versions
from knowledge.period import Distance, Period, overlap, whole
from knowledge.tables import Ref, card_sql
from pipeline.query.frame import Frame
from pipeline.query.keys import Key
from pipeline.query.sql import trees
from pipeline.query.targets import is_plan

if TYPE_CHECKING:
    from pipeline.query.figures.measure import Measure
    from pipeline.query.query import Query
    from pipeline.query.sql.lowering import Lowering


class Source:
    """Hands out columns, and then joins whichever tables they turned out to need."""

    def __init__(self, lowering: Lowering, table: str, frame: Frame | None = None) -> None:
        self.lowering, self.knowledge, self.frame = lowering, lowering.knowledge, frame or Frame()
        self.scope = lowering.knowledge.scope(table)
        self._used: set[str] = set()

    def column(self, ref: Ref) -> exp.Column:
        return self._column(self.scope.column(ref) or ref)

    def filter(self, ref: Ref) -> exp.Expr:
        own = self.scope.filter(ref) or ref
        return self.card_sql(card_sql(self.scope.tables[own.table].card.filters[own.name].sql), own.table)

    def card_sql(self, tree: exp.Expr, table: str) -> exp.Expr:
        """Ties each column of a card's expression to its table, in place."""
        nodes = list(tree.walk(prune=lambda node: isinstance(node, exp.Query)))  # A subquery has its own tables.
        for node in nodes:
            if isinstance(node, exp.Column):
                node.set("table", self._column(Ref(node.table or table, node.name)).args["table"])
        return tree

    def time(self, column: Ref | None = None) -> exp.Expr:
        """The date or timestamp that the period filters, or another one."""
        return self.column(column or self._time)

    def day(self) -> exp.Expr:
        is_date = self.scope.tables[self._time.table].kinds[self._time.name] == "date"
        return self.time() if is_date else exp.cast(self.time(), "date", copy=False)

    def keys(self, keys: Iterable[Key]) -> dict[str, exp.Expr]:
        return {name: part.sql(self) for key in keys for name, part in self.lowering.key_columns(key).items()}

    def among(self, key: Key, query: Query) -> exp.Expr:
        column, members = self.lowering.members_of(key, query, self.scope)
        return exp.In(this=column.sql(self), query=members.subquery(copy=False))

    def in_period(self) -> list[exp.Expr | None]:
        """A table with a row for each month gives every month that the period touches."""
        if not self.frame.time_of(self.scope):
            return []
        periods = [Period(self._row_of(it.first).first, self._row_of(it.last).last) for it in self.frame.when.periods]
        return [trees.within(self.time(), periods), *self._has_counterpart()]

    def conditions(self) -> list[exp.Expr]:
        return [condition.sql(self) for condition in self.frame.where]

    def proration(self, measure: Measure) -> exp.Expr | None:
        """The part of a monthly plan that falls on the period's days, where it is set beside its fact."""
        if not (self.lowering.loaded.prorates and self.scope.card.grain != "day" and is_plan(measure, self.knowledge)):
            return None
        periods = self.frame.when.periods
        ends = (end for period in periods for end in (period.first, period.last) if date.min < end < date.max)
        parts = []
        for row in dict.fromkeys(map(self._row_of, ends)):
            days = sum(common.days for period in periods if (common := overlap(period, row)))
            if days < row.days:
                share = trees.over(trees.number(days), trees.number(row.days))
                parts.append(exp.If(this=trees.within(self.time(), [row]), true=share))
        return exp.Case(ifs=parts, default=trees.number(1)) if parts else None

    def select(self, columns: Sequence[exp.Expr], where: Iterable[exp.Expr | None] = ()) -> exp.Select:
        """Call it last, once every column has been handed out."""
        scope, tables, when = self.scope, self.scope.tables, self.frame.when.span
        as_of = trees.day(when.last) if when.last < date.max and not scope.time else None
        conditions = [*where, self._version(scope.table, as_of)]
        # A row is joined to the version of its customer that was in force on the row's own day.
        is_dated = bool(scope.time)
        select = exp.Select(expressions=list(columns), from_=exp.From(this=tables[scope.table].node.copy()))
        if is_dated and any(tables[join.table].card.versions for table in self._used for join in scope.paths[table]):
            self._used.add(self._time.table)
        needed = {join.table for table in self._used for join in scope.paths[table]}
        for table, path in scope.paths.items():
            if table in needed:
                ours = path[-2].table if len(path) > 1 else scope.table
                pairs = (self._column(Ref(ours, a)).eq(self._column(Ref(table, b))) for a, b in path[-1].pairs.items())
                on = trees.all_of([*pairs, self._version(table, self.day() if is_dated else as_of)])
                select.append("joins", exp.Join(this=tables[table].node.copy(), on=on, side="LEFT"))
        if condition := trees.all_of(conditions):
            select.set("where", exp.Where(this=condition))
        return select

    @property
    def _time(self) -> Ref:
        time = self.frame.time_of(self.scope)
        assert time, "The checks let no query ask an undated table for its date."
        return time

    def _column(self, ref: Ref) -> exp.Column:
        self._used.add(ref.table)
        return exp.column(ref.name, self.scope.tables[ref.table].alias, quoted=True)

    def _row_of(self, day: date) -> Period:
        """The days that the row with this day stands for."""
        is_end = day in (date.min, date.max) or self.frame.when.column
        return Period(day, day) if is_end else whole(self.scope.card.grain, day, self.knowledge.calendar)

    def _has_counterpart(self) -> Iterator[exp.Expr]:
        """May 31 has no day in June to be compared with, and must not be added to June 30."""
        for key, shift in self.frame.shifts:
            if key.grain == "day" and shift.months:
                moved = trees.shifted(self.day(), Distance(months=shift.months))
                yield trees.extract("DAY", moved).eq(trees.extract("DAY", self.day()))

    def _version(self, table: str, day: exp.Expr | None) -> exp.Expr | None:
        """The version of each row that was in force on a day, or else the current one."""
        versions: Versions | None = self.scope.tables[table].card.versions
        if not versions:
            return None
        since, end, current = (
            self._column(Ref(table, name)) if name else None
            for name in (versions.since, versions.until or versions.through, versions.current)
        )
        if current and not (day and since and end):
            is_boolean = self.scope.tables[table].kinds[current.name] == "boolean"
            return current if is_boolean else current.neq(0)
        day = day or trees.day(self.lowering.loaded.today)
        lasts = end and trees.compare(exp.cast(end, "date"), ">=" if versions.through else ">", day.copy())
        began = since and trees.compare(exp.cast(since, "date"), "<=", day.copy())
        return trees.all_of([began, end and exp.or_(end.is_(exp.null()), lasts)])
