"""A moving average: the mean of a point in time and of the points before it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date
from typing import TYPE_CHECKING

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.period import Period, step, whole
from pipeline.query.figures.figure import Figure, Read, require_number
from pipeline.query.figures.measure import with_own_rows
from pipeline.query.frame import Frame
from pipeline.query.keys import TimeKey
from pipeline.query.sql import trees
from pipeline.query.sql.rows import VALUE, Rows, ref
from pipeline.query.unfit import Reason, Unfit

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.wording import Words

MOST_POINTS = 400


@dataclass(frozen=True)
class Moving(Figure):
    """A window that reaches back is unknown until it is full. One that does not takes as many points as there are."""

    figure: Figure
    points: int
    reaches_back: bool = True  # The first points take their window from before the period.

    @property
    def name(self) -> str:
        return f"moving_{self.figure.name}"

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        require_number(self.figure, knowledge)
        if not 1 < self.points <= MOST_POINTS:
            raise Unfit(Reason.BAD_NUMBER)
        if len(frame.when.periods) > 1:
            raise Unfit(Reason.NEEDS_PERIOD)
        wide = self._widened(frame, knowledge)
        yield from with_own_rows(list(self.figure.reads(wide, knowledge)), wide)

    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        return level.nested_value((self, frame), frame.keys, lambda: self._rows(frame, level))

    def _rows(self, frame: Frame, level: Level) -> Rows:
        key, wide, lowering = self._key(frame), self._widened(frame, level.knowledge), level.lowering
        along, inner = [it for it in frame.keys if isinstance(it, TimeKey)], level.below(wide)
        value = self.figure.sql(wide, inner)
        points = inner.rows(fill=along).define({VALUE: value}).nested(lowering.alias("points"))

        def over_window(aggregate: exp.Expr) -> exp.Expr:
            others = map(ref, lowering.key_names(frame.without_keys(along).keys))
            return trees.window(aggregate, others, lowering.by_label([key]), self.points - 1)

        mean = over_window(exp.Avg(this=ref(VALUE)))
        if self.reaches_back:
            mean = trees.only_if(over_window(exp.Count(this=ref(VALUE))).eq(self.points), mean)
        rows = points.define({VALUE: mean}).nested(lowering.alias("moving"))
        if wide == frame:
            return rows
        first = self._point(frame.when.span.first + frame.shift_of(key).delta, key, level.knowledge).first
        return rows.filtered(ref(lowering.key_names([key])[0]) >= trees.day(first))

    def _key(self, frame: Frame) -> TimeKey:
        if not frame.time_key:
            raise Unfit(Reason.NEEDS_TIME_KEY, self.figure)
        return frame.time_key

    def _point(self, day: date, key: TimeKey, knowledge: Knowledge) -> Period:
        return whole(key.grain, day, knowledge.calendar, fiscal=key.fiscal)

    def _widened(self, frame: Frame, knowledge: Knowledge) -> Frame:
        key, span = self._key(frame), frame.when.span
        if not self.reaches_back or span.first.year <= MOST_POINTS:
            return frame
        first = self._point(span.first, key, knowledge).first - step(key.grain, self.points - 1)
        return frame.during([replace(span, first=first)])

    def title(self, words: Words) -> str:
        return words.say("moving", figure=self.figure.title(words), count=self.points)

    def unit(self, knowledge: Knowledge) -> str:
        return self.figure.unit(knowledge)
