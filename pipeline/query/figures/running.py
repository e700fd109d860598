"""A running total, in order of time or from the largest row down."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.query.figures.at import At
from pipeline.query.figures.figure import Figure, Read
from pipeline.query.figures.measure import Measure, with_own_rows
from pipeline.query.figures.versus import Versus
from pipeline.query.frame import Frame
from pipeline.query.keys import Key, TimeKey, is_of_period
from pipeline.query.sql import trees
from pipeline.query.sql.rows import VALUE, Rows, ref
from pipeline.query.unfit import Reason, Unfit

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.wording import Words


@dataclass(frozen=True)
class Running(Figure):
    """By time it runs along the time keys, and by size along the last key. It restarts for each of the other keys."""

    figure: Figure
    order: Literal["time", "size"] = "time"

    @property
    def name(self) -> str:
        return f"running_{self.figure.name}"

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        reads = list(self.figure.reads(frame, knowledge))
        if not self._along(frame):
            raise Unfit(Reason.NEEDS_TIME_KEY if self.order == "time" else Reason.NEEDS_KEY, self.figure)
        if self.order == "time" and any(read.is_balance(knowledge) for read in reads):
            raise Unfit(Reason.BALANCE_OVER_TIME, self.figure)
        is_total = self._adds_up(frame, knowledge)
        yield from with_own_rows(reads, frame) if is_total else self._of_sides(frame, knowledge).reads(frame, knowledge)

    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        if not self._adds_up(frame, level.knowledge):
            return self._of_sides(frame, level.knowledge).sql(frame, level)
        value = level.nested_value((self, frame), frame.keys, lambda: self._rows(frame, level))
        if self.order == "size":
            return value
        return level.zero_if_loaded(value, list(self.figure.reads(frame, level.knowledge)))

    def _rows(self, frame: Frame, level: Level) -> Rows:
        along, inner, lowering = self._along(frame), level.below(frame), level.lowering
        value = self.figure.sql(frame, inner)
        points = inner.rows(fill=along if self.order == "time" else ()).define({VALUE: value})
        by_size = [trees.ordered(ref(VALUE), descending=True)] if self.order == "size" else []
        others = map(ref, lowering.key_names(frame.without_keys(along).keys))
        total = trees.window(exp.Sum(this=ref(VALUE)), others, [*by_size, *lowering.by_label(along)], trees.SO_FAR)
        running = points.nested(lowering.alias("points")).define(
            {VALUE: trees.only_if(trees.is_known(ref(VALUE)), total)}
        )
        return running.nested(lowering.alias("running"))

    def _along(self, frame: Frame) -> tuple[Key, ...]:
        return frame.keys[-1:] if self.order == "size" else tuple(filter(is_of_period, frame.keys))

    def _adds_up(self, frame: Frame, knowledge: Knowledge) -> bool:
        """A count of receipts adds up over days, as each has one day. A count of customers does not."""
        along = self._along(frame)
        reads = list(self.figure.reads(frame, knowledge))
        if not all(set(along) <= set(read.frame.keys) for read in reads):
            return False
        if self.figure.is_additive(knowledge):
            return True
        measure = self.figure
        while isinstance(measure, At):
            measure = measure.figure
        over_days = all(isinstance(key, TimeKey) for key in along)
        return over_days and counts_events(measure, knowledge)

    def _of_sides(self, frame: Frame, knowledge: Knowledge) -> Figure:
        """A running ratio is the ratio of its running sides. A side that is the same for every point does not run."""
        figure = self.figure
        if isinstance(figure, At):
            return replace(figure, figure=replace(self, figure=figure.figure))
        if isinstance(figure, Measure) and (sides := figure.sides(knowledge)):
            figure = Versus(sides[0], sides[1], "ratio")
        if isinstance(figure, Versus):
            along = set(self._along(frame))
            is_fixed = not any(along & set(read.frame.keys) for read in figure.baseline.reads(frame, knowledge))
            if is_fixed or self.order == "time":  # By size, each side would run in an order of its own.
                other = figure.baseline if is_fixed else replace(self, figure=figure.baseline)
                return Versus(replace(self, figure=figure.figure), other, figure.how)
        raise Unfit(Reason.NOT_ADDITIVE, self.figure)

    def title(self, words: Words) -> str:
        return words.say("running", figure=self.figure.title(words))

    def unit(self, knowledge: Knowledge) -> str:
        return self.figure.unit(knowledge)

    def outputs(self, knowledge: Knowledge) -> tuple[Figure, ...]:
        return (self.figure.outputs(knowledge)[0], self) if self.order == "size" else (self,)


def counts_events(measure: Figure, knowledge: Knowledge) -> bool:
    if not (isinstance(measure, Measure) and measure.is_count(knowledge)):
        return False
    if len(columns := measure.columns(knowledge)) != 1:
        return False
    found = knowledge.scope(measure.ref.table).entity(columns.pop())
    return bool(found and found[1].event)
