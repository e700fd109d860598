"""What a result is made of: which columns name a row, which measure it, and whether it runs along time.

All this is read from the query's nodes. Raw SQL has none, so each of its figures stands alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import Any

from sqlglot import exp

from knowledge.period import DAY, Period, overlap, whole
from pipeline.language.formats import Peers, day_of, period_name, place_in_calendar, say
from pipeline.present.cells import cell, finite, is_figure, is_number, typed
from pipeline.query import CalendarKey, Figure, Key, Measure, Moving, Node, Query, Running, TimeKey, Versus
from pipeline.query.keys import date_part_of
from pipeline.query.targets import fact_of
from pipeline.query.wording import Words
from pipeline.turn.plan import Heading, Plan
from warehouse.protocol import Result, Row


@dataclass(frozen=True)
class Metric:
    """The columns that tell of one figure, by position."""

    figure: int
    versus: Versus | None = None
    baseline: int | None = None  # What the figure is set against.
    change: int | None = None
    percent: int | None = None  # The change in per cent.
    quotient: int | None = None  # A share or a ratio.

    @property
    def columns(self) -> tuple[int, ...]:
        found = (self.figure, self.baseline, self.change, self.percent, self.quotient)
        return tuple(column for column in found if column is not None)

    @property
    def value(self) -> int:
        """The column that is told first, and drawn."""
        return self.figure if self.quotient is None else self.quotient

    @property
    def is_comparison(self) -> bool:
        return self.change is not None


@dataclass(frozen=True)
class Shape:
    plan: Plan
    result: Result
    words: Words

    @property
    def language(self) -> str:
        return self.words.language

    @property
    def query(self) -> Query:
        """An empty one for raw SQL."""
        return self.plan.query or Query()

    @property
    def headings(self) -> tuple[Heading, ...]:
        return self.plan.headings

    @cached_property
    def rows(self) -> Sequence[Row]:
        """As they are read: unless ranked, weekdays and months go in the calendar's order, and ratios by size."""
        rows = self.result.rows
        is_ordered = not rows or self.query.top or self.is_selection or any(it.role == "time" for it in self.headings)
        for column in () if is_ordered else self.labels:
            if all(isinstance(row[column], str) and place_in_calendar(row[column]) for row in rows):
                return sorted(rows, key=lambda row: place_in_calendar(row[column]) or 0)
        quotient = self.metrics[0].quotient if self.metrics and not is_ordered and len(self.keys) == 1 else None
        if (
            quotient is not None
            and self.headings[self.keys[0]].role == "label"
            and isinstance(rows[0][self.keys[0]], str)
        ):
            return sorted(rows, key=lambda row: -(finite(row[quotient]) or 0))
        return rows

    @cached_property
    def labels(self) -> tuple[int, ...]:
        """The columns that name a row: all but the numeric figures."""
        rows = self.result.rows
        return tuple(
            column
            for column, heading in enumerate(self.headings)
            if not is_figure(heading) or not all(row[column] is None or is_number(row[column]) for row in rows)
        )

    @cached_property
    def keys(self) -> tuple[int, ...]:
        """The labels that split the rows, without those that only describe them."""
        return tuple(column for column in self.labels if not isinstance(self.headings[column].node, Figure))

    def column_of(self, node: Node | None) -> int | None:
        return next((at for at, heading in enumerate(self.headings) if node and heading.node == node), None)

    @cached_property
    def metrics(self) -> tuple[Metric, ...]:
        """The one that was asked for comes first."""
        numeric = [column for column in range(len(self.headings)) if column not in self.labels]
        compound = dict.fromkeys(filter(None, (self._compound(self.headings[column].node) for column in numeric)))
        sides = {column for metric in compound for column in (metric.figure, metric.baseline)}
        found = [metric for metric in compound if metric.quotient is None or metric.quotient not in sides]
        found += [Metric(column) for column in numeric if not any(column in metric.columns for metric in found)]
        return tuple(sorted(found, key=lambda metric: (self.asked not in metric.columns, metric.figure)))

    @cached_property
    def fact_and_plan(self) -> tuple[int, int] | None:
        """Where both are shown as they are."""
        for plan in self.query.show:
            if isinstance(plan, Measure) and plan.how == "metric" and (of := fact_of(plan.ref, self.words.knowledge)):
                columns = self.column_of(Measure(of)), self.column_of(plan)
                if columns[0] is not None and columns[1] is not None:
                    return columns[0], columns[1]
        return None

    def _compound(self, node: Node | None) -> Metric | None:
        if not isinstance(node, Versus) or (figure := self.column_of(node.figure)) is None:
            return None
        baseline = self.column_of(node.baseline)
        if node.how in ("share", "ratio"):
            return Metric(figure, node, baseline, quotient=self.column_of(node))
        difference = replace(node, how="difference")
        change, percent = self.column_of(difference), self.column_of(replace(node, how="change"))
        return None if baseline is None else Metric(figure, difference, baseline, change, percent)

    @cached_property
    def asked(self) -> int | None:
        """The column of the figure that the rows are ranked by, or else of the first one shown or tested."""
        query = self.query
        ranked = [query.top.by] if query.top and query.top.size else []
        facts = [self.headings[self.fact_and_plan[0]].node] if self.fact_and_plan else []
        derived = [figure for figure in query.show if isinstance(figure, Moving | Running)]
        columns = map(self.column_of, (*ranked, *facts, *derived, *query.show, *(test.figure for test in query.keep)))
        return next((column for column in columns if column is not None and column not in self.labels), None)

    def change_asked(self, metric: Metric) -> int:
        """Of a comparison: the column of its difference if that was asked for, or else of its per cent."""
        return metric.change if metric.change is not None and self.asked == metric.change else metric.columns[-1]

    @property
    def groups(self) -> list[int]:
        """The keys within which the rows are ranked apart."""
        keys = self.query.top.per if self.query.top else ()
        return [column for key in keys if (column := self.column_of(key)) is not None]

    @cached_property
    def peers(self) -> dict[int, Peers]:
        """By column. A figure is rounded as the one it is compared with, and as their difference."""
        alike = {at: one.columns[:3] for one in self.metrics if one.is_comparison for at in one.columns[:3]}
        return {
            column: Peers.of(row[other] for row in self.rows for other in alike.get(column, [column]))
            for metric in self.metrics
            for column in metric.columns
        }

    @property
    def is_empty(self) -> bool:
        """An aggregate over no rows still gives one row: of NULLs, and of zeros where it counts."""
        if len(self.rows) != 1:
            return not self.rows
        if self.query.by:
            return False
        row = self.rows[0]
        figures = [row[column] for metric in self.metrics for column in metric.columns] or row
        if not all(value is None or (type(value) is int and value == 0) for value in figures):
            return False
        return None in figures or all(_counts_rows(column.unalias()) for column in self.plan.tree.selects)

    @cached_property
    def is_selection(self) -> bool:
        """Only some of the groups were kept, so their sum is not the whole."""
        if query := self.plan.query:
            return bool(query.keep or (query.top and query.top.size))
        return self.plan.tree.find(exp.Limit, exp.Fetch, exp.Having, exp.Qualify) is not None

    @cached_property
    def axis(self) -> int | None:
        """The column that the rows run along, each series having one row at a point: dates, or else plain numbers."""
        candidates = sorted(self.keys, key=lambda column: self.headings[column].role != "time")
        return next((column for column in candidates if self._runs_along(column)), None)

    def _runs_along(self, column: int) -> bool:
        points = [point for row in self.rows if (point := self.value(row, column)) is not None]
        if not points or not (
            all(isinstance(point, date) for point in points) or all(finite(point) is not None for point in points)
        ):
            return False
        names = [tuple(str(row[other]) for other in self.labels if other != column) for row in self.rows]
        places = {(name, row[column]) for name, row in zip(names, self.rows, strict=True)}
        return len(places) == len(self.rows) and (len(set(names)) < len(self.rows) or len(self.rows) == 1)

    @cached_property
    def series(self) -> dict[tuple[str, ...], list[Row]]:
        """The rows of each line along the axis, by the other labels."""
        series: dict[tuple[str, ...], list[Row]] = {}
        for row in self.rows:
            series.setdefault(tuple(str(row[column]) for column in self.labels if column != self.axis), []).append(row)
        return series

    @cached_property
    def is_over_time(self) -> bool:
        """Dates that were picked or reordered, such as the best days, are a ranking and not a series."""
        if self.axis is None or self.headings[self.axis].role != "time" or len(self.rows) == 1 or self.is_selection:
            return False
        points = [str(row[self.axis]) for row in self.rows if row[self.axis] is not None]
        return len(self.series) > 1 or sorted(points) in (points, points[::-1])

    @cached_property
    def unfinished(self) -> dict[Period, Period]:
        """The days, weeks or months that are counted only in part, and so look like a fall. With the days counted."""
        spans = {Period(span.first, span.last) for _, span in self.plan.periods}
        span = self.query.when.span if self.plan.query else spans.pop() if len(spans) == 1 else None
        if self._dates is None or not span:
            return {}
        counted, loaded = span, None if self.query.when.column else self.plan.loaded
        if loaded and loaded.days and loaded.complete_until:
            counted = overlap(span, loaded.days) or span
            end = loaded.complete_until - DAY if loaded.complete_until == loaded.today else loaded.complete_until
            span = Period(counted.first, min(span.last, end))
        return {
            point: overlap(point, counted) or point
            for point in dict.fromkeys(map(self.period_of, self.rows))
            if point and overlap(point, span) != point
        }

    @cached_property
    def _dates(self) -> int | None:
        """The column of the finest days, weeks or months."""
        if query := self.plan.query:
            return self.column_of(query.frame(self.words.knowledge).time_key)
        return next((column for column in self.labels if self.headings[column].grain), None)

    def period_of(self, row: Row) -> Period | None:
        """The day, week or month that a row stands for."""
        if self._dates is None or not isinstance(day := self.value(row, self._dates), date):
            return None
        heading = self.headings[self._dates]
        key = heading.node if isinstance(heading.node, TimeKey) else TimeKey(heading.grain or "day")
        is_sound = date.min.year < day.year < date.max.year
        return whole(key.grain, day_of(day), self.words.knowledge.calendar, fiscal=key.fiscal) if is_sound else None

    def is_unfinished(self, row: Row) -> bool:
        return bool(self.unfinished) and self.period_of(row) in self.unfinished

    def is_lower_better(self, column: int) -> bool:
        node = self.headings[column].node
        return isinstance(node, Figure) and self.words.is_lower_better(node)

    def value(self, row: Row, column: int) -> Any:
        return typed(row[column], self.headings[column])

    def text(self, row: Row, column: int) -> str:
        return cell(row[column], self.headings[column], self.language, self.peers.get(column))

    def name(self, row: Row, columns: Sequence[int] | None = None) -> str:
        """What a row is called, by all its labels or by some."""
        return " · ".join(self._label(row, column) for column in (self.labels if columns is None else columns))

    def _label(self, row: Row, column: int) -> str:
        """A bare yes or no says nothing, and a bare code passes for a figure: each comes with its column's title."""
        heading, value, text = self.headings[column], self.value(row, column), self.text(row, column)
        if column == self._dates and (period := self.period_of(row)):
            name = period_name(period, self.language) if self.plan.query else text
            return say("unfinished_label", self.language, period=name) if period in self.unfinished else name
        if isinstance(heading.node, CalendarKey) and heading.node.part == "weekend" and value is not None:
            return say("weekend" if row[column] else "workdays", self.language)
        if isinstance(value, bool) or (heading.labels == self.words.yes_and_no and value is not None):
            return f"{heading.title} — {text}"
        if isinstance(value, int) and self._is_hour(heading.node):
            return f"{value:02}:00–{value + 1:02}:00"
        return f"{heading.title} {text}" if is_number(value) and heading.role == "label" and self.metrics else text

    def _is_hour(self, node: Node | None) -> bool:
        if isinstance(node, CalendarKey):
            return node.part == "hour"
        return isinstance(node, Key) and date_part_of(node, self.words.knowledge) == "hour"


def _counts_rows(column: exp.Expr) -> bool:
    return isinstance(column, exp.Count) and not column.find(exp.Case, exp.If)
