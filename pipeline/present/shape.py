"""What a result is made of: which columns name a row, which measure it, and whether it runs along time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from sqlglot import exp

from pipeline.plan import Heading, Plan
from pipeline.present.cells import cell, finite, is_figure, is_number, typed
from pipeline.present.formats import Peers
from warehouse.protocol import Result, Row


@dataclass(frozen=True)
class Measure:
    """The columns that tell of one metric, by position."""

    figure: int
    before: int | None = None  # The same figure for the period compared with.
    change: int | None = None
    percent: int | None = None  # The change in per cent, or else the figure's share of the whole.

    @property
    def columns(self) -> tuple[int, ...]:
        return tuple(column for column in (self.figure, self.before, self.change, self.percent) if column is not None)


@dataclass(frozen=True)
class Shape:
    plan: Plan
    result: Result
    language: str

    @property
    def headings(self) -> tuple[Heading, ...]:
        return self.plan.headings

    @property
    def rows(self) -> Sequence[Row]:
        return self.result.rows

    @cached_property
    def labels(self) -> tuple[int, ...]:
        """The columns that name a row: all but the numeric figures."""
        return tuple(
            column
            for column, heading in enumerate(self.headings)
            if not is_figure(heading) or not all(row[column] is None or is_number(row[column]) for row in self.rows)
        )

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        return tuple(self._measures([column for column in range(len(self.headings)) if column not in self.labels]))

    def _measures(self, columns: list[int]) -> Iterator[Measure]:
        while columns:
            ahead = [self.headings[column] for column in columns[:4]]
            roles, units = [heading.role for heading in ahead], [heading.unit for heading in ahead]
            if roles[:3] == ["figure", "figure", "change"] and units[0] == units[1]:
                measure = Measure(*columns[: 4 if roles[3:] == ["change"] and units[3] == "%" else 3])
            elif roles[:2] == ["figure", "figure"] and units[0] != units[1] == "%" and self._in_step(*columns[:2]):
                measure = Measure(columns[0], percent=columns[1])
            else:
                measure = Measure(columns[0])
            yield measure
            columns = columns[len(measure.columns) :]

    @cached_property
    def peers(self) -> dict[int, Peers]:
        """By column. A figure is rounded as the one it is compared with, and as their difference."""
        groups = [group for one in self.measures for group in ((one.figure, one.before, one.change), (one.percent,))]
        found: dict[int, Peers] = {}
        for group in groups:
            columns = [column for column in group if column is not None]
            found |= dict.fromkeys(columns, Peers.of(row[column] for row in self.rows for column in columns))
        return found

    def _in_step(self, figure: int, percent: int) -> bool:
        """Tells a share, which is proportional to its figure, from a rate that merely stands beside it."""
        pairs = ((finite(row[figure]), finite(row[percent])) for row in self.rows)
        ratios = [share / part for part, share in pairs if part and share is not None]
        return len(ratios) > 1 and all(math.isclose(ratio, ratios[0], rel_tol=1e-4) for ratio in ratios)

    @property
    def is_empty(self) -> bool:
        """An aggregate over no rows still gives one row: of NULLs, and of zeros where it counts."""
        if len(self.rows) != 1:
            return not self.rows
        row = self.rows[0]
        figures = [row[column] for measure in self.measures for column in measure.columns] or row
        if not all(value is None or (type(value) is int and value == 0) for value in figures):
            return False
        return None in figures or all(_counts_rows(column.unalias()) for column in self.plan.tree.selects)

    @property
    def is_selection(self) -> bool:
        """The query kept only some of its groups, so their sum is not the whole."""
        return self.plan.tree.find(exp.Limit, exp.Fetch, exp.Having, exp.Qualify) is not None

    @cached_property
    def axis(self) -> int | None:
        """The column that the rows run along, each series having one row at a point: dates, or else plain numbers."""
        candidates = sorted(self.labels, key=lambda column: self.headings[column].role != "time")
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

    @property
    def is_over_time(self) -> bool:
        """Dates that were picked or reordered, such as the best days, are a ranking and not a series."""
        if self.axis is None or self.headings[self.axis].role != "time" or len(self.rows) == 1:
            return False
        points = [str(row[self.axis]) for row in self.rows if row[self.axis] is not None]
        return len(self.series) > 1 or (not self.is_selection and sorted(points) in (points, points[::-1]))

    def value(self, row: Row, column: int) -> Any:
        return typed(row[column], self.headings[column])

    def text(self, row: Row, column: int) -> str:
        return cell(row[column], self.headings[column], self.language, self.peers.get(column))

    def name(self, row: Row, without: int | None = None) -> str:
        """What a row is called."""
        return " · ".join(self._label(row, column) for column in self.labels if column != without)

    def _label(self, row: Row, column: int) -> str:
        """A bare yes or no says nothing, and a bare code passes for a figure: each comes with its column's title."""
        heading, value, text = self.headings[column], self.value(row, column), self.text(row, column)
        if isinstance(value, bool):
            return f"{heading.title} — {text}"
        return f"{heading.title} {text}" if is_number(value) and heading.role == "label" and self.measures else text


def _counts_rows(column: exp.Expr) -> bool:
    return isinstance(column, exp.Count) and not column.find(exp.Case, exp.If)
