"""The rows that a level would have if every member had data: stores from their directory, and days from the calendar.

A key with neither, such as a category, has only the values that were seen.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from typing import TYPE_CHECKING, cast

from sqlglot import exp

from knowledge.period import Period, overlap
from knowledge.tables import Ref
from pipeline.query.conditions import Condition
from pipeline.query.frame import Frame
from pipeline.query.keys import (
    CalendarKey,
    Key,
    Part,
    TimeKey,
    date_part_of,
    directory_of,
    is_of_days,
    is_of_period,
)
from pipeline.query.sql import trees
from pipeline.query.sql.rows import Rows, aliased, ref
from pipeline.query.sql.source import Source
from pipeline.query.unfit import Reason, Unfit

if TYPE_CHECKING:
    from pipeline.query.sql.lowering import Lowering

RECENTLY = timedelta(days=90)  # A member with a row this long before the period is still active.
MOST_DAYS = 10_000


@dataclass(frozen=True)
class Members:
    lowering: Lowering
    frame: Frame
    fill: Sequence[Key]  # The keys whose absent values are wanted.
    everyone: bool = False  # Members that are no longer active are wanted too.

    @property
    def exist(self) -> bool:
        return len(self.seen_keys) < len(self.frame.keys)

    @cached_property
    def seen_keys(self) -> list[Key]:
        listed = [*self._calendar_keys, *(key for keys in self._directories.values() for key in keys)]
        return [key for key in self.frame.keys if key not in listed]

    def rows(self, seen: Rows | None) -> Rows:
        selects = [self._of_directory(table, keys) for table, keys in self._directories.items()]
        selects += [self._of_calendar()] if self._calendar_keys else []
        if seen:
            names = self.lowering.key_names(self.seen_keys)
            selects.append(seen.output((name, ref(name)) for name in names))
        first, *others = (
            it.distinct(copy=False).subquery(self.lowering.alias("members"), copy=False) for it in selects
        )
        keys: dict[str, exp.Expr] = {
            name: exp.column(name, subquery.alias, quoted=True)
            for subquery in (first, *others)
            for name in subquery.named_selects
        }
        joins = [exp.Join(this=subquery, kind="CROSS") for subquery in others]
        return Rows(exp.Select(from_=exp.From(this=first), joins=joins), keys, {})

    @cached_property
    def _directories(self) -> dict[str, list[Key]]:
        knowledge = self.lowering.knowledge
        found: dict[str, list[Key]] = {}
        for key in self.frame.keys:
            table = directory_of(key, knowledge.scope(self.frame.home), knowledge)
            if table and all(part.reaches(knowledge.scope(table)) for part in self.lowering.key_columns(key).values()):
                found.setdefault(table, []).append(key)
        return {table: keys for table, keys in found.items() if set(keys) & set(self.fill)}

    def _of_directory(self, table: str, keys: Sequence[Key]) -> exp.Select:
        """It is narrowed only by the conditions on its own columns."""
        source = Source(self.lowering, table, replace(self.frame, keys=tuple(keys)))
        own = [it.sql(source) for it in self.frame.where if not is_of_period(it.key) and it.key.reaches(source.scope)]
        columns = [aliased(value, name) for name, value in source.keys(keys).items()]
        return source.select(columns, [*own, None if self.everyone else self._is_active(source)])

    def _is_active(self, directory: Source) -> exp.Expr:
        card = directory.scope.card
        if card.active:
            return directory.filter(Ref(card.table, card.active))
        key = [Ref(card.table, name) for name in card.key]

        def seen(events: Source) -> exp.Select:
            return events.select([events.column(column) for column in key], events.in_period())

        having_rows = self.lowering.read(self.frame.home, self._recently, (), seen)
        own: list[exp.Expr] = [directory.column(column) for column in key]
        return exp.In(this=own[0] if len(own) == 1 else exp.Tuple(expressions=own), query=having_rows.subquery())

    @cached_property
    def _recently(self) -> Frame:
        span = self.frame.when.span
        first = span.first - RECENTLY if span.first - date.min > RECENTLY else date.min
        return Frame(when=self.frame.when).during([Period(first, span.last)])

    @cached_property
    def _calendar_keys(self) -> list[Key]:
        """A card's own weekday column joins them only beside a time key, which it must agree with."""
        keys = [key for key in self.frame.keys if is_of_days(key)]
        if not self._days or not set(keys) & set(self.fill):
            return []
        return keys + [key for key in self.frame.keys if self._part_of(key)]

    @cached_property
    def _days(self) -> list[Period]:
        loaded, when = self.lowering.loaded, self.frame.when
        if self.frame.home not in self.frame.dated or not loaded.days:
            return []
        days = Period(loaded.days.first, loaded.today) if when.column else loaded.days
        return [common for period in when.periods or (days,) if (common := overlap(period, days))]

    def _of_calendar(self) -> exp.Select:
        calendar = _Calendar(self.lowering, self.frame.home, self.frame.during(self._days))
        columns = calendar.keys(filter(is_of_days, self._calendar_keys))
        conditions = [condition.sql(calendar) for condition in self.frame.where if is_of_days(condition.key)]
        own_keys = [key for key in self._calendar_keys if self._part_of(key)]
        own_conditions = [condition for condition in self.frame.where if self._part_of(condition.key)]
        select = calendar.select([], [*calendar.in_period(), *conditions])
        if own_keys or own_conditions:
            labels, on = self._labels_of_days(own_keys, own_conditions, calendar)
            select.append("joins", exp.Join(this=labels, on=on))
            columns |= {name: exp.column(name, labels.alias, quoted=True) for name in self.lowering.key_names(own_keys)}
        return select.select(*(aliased(value, name) for name, value in columns.items()), copy=False)

    def _labels_of_days(
        self, keys: Sequence[Key], conditions: Sequence[Condition], calendar: Source
    ) -> tuple[exp.Subquery, exp.Expr | None]:
        """What the table calls each weekday, or which dates it marks as holidays, and the join to the calendar."""
        events, alias = Source(self.lowering, self.frame.home, self._recently), self.lowering.alias("labels")
        parts = dict.fromkeys(filter(None, map(self._part_of, [*keys, *(it.key for it in conditions)])))
        columns = {part.name: part.sql(events) for part in parts} | events.keys(keys)
        where = [*events.in_period(), *(condition.sql(events) for condition in conditions)]
        select = events.select([aliased(value, name) for name, value in columns.items()], where).distinct(copy=False)
        on = trees.all_of(part.sql(calendar).eq(exp.column(part.name, alias, quoted=True)) for part in parts)
        return select.subquery(alias, copy=False), on

    def _part_of(self, key: Key) -> Key | None:
        """The part of the date that decides a card's own column or filter."""
        part = date_part_of(key, self.lowering.knowledge)
        if part in (None, "hour"):
            return None
        return TimeKey("day") if part == "date" else CalendarKey("weekday" if part == "weekend" else cast(Part, part))


class _Calendar(Source):
    """A row for each day, in place of the table's rows."""

    def time(self, column: Ref | None = None) -> exp.Expr:
        return exp.cast(exp.column("day", "calendar", quoted=True), "date", copy=False)

    def day(self) -> exp.Expr:
        return self.time()

    def select(self, columns: Sequence[exp.Expr], where: Iterable[exp.Expr | None] = ()) -> exp.Select:
        span = self.frame.when.span
        if span.days > MOST_DAYS:
            raise Unfit(Reason.TOO_LARGE)
        one_day = exp.Interval(this=exp.Literal.string("1"), unit=exp.var("DAY"))
        series = exp.ExplodingGenerateSeries(start=trees.day(span.first), end=trees.day(span.last), step=one_day)
        names = exp.TableAlias(this=exp.to_identifier("calendar", True), columns=[exp.to_identifier("day", True)])
        select = exp.Select(expressions=list(columns), from_=exp.From(this=exp.Table(this=series, alias=names)))
        return select.where(*filter(None, where), copy=False)
