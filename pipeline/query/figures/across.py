"""A figure worked out for each day, store or other unit, and then summarised over those units."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.query.conditions import Condition
from pipeline.query.figures.figure import Figure, Read, require_number
from pipeline.query.figures.measure import Measure, with_own_rows
from pipeline.query.frame import Frame
from pipeline.query.keys import Key, TimeKey, directory_of, is_of_days
from pipeline.query.sql import trees
from pipeline.query.sql.rows import PRESENT, VALUE, Rows, ref
from pipeline.query.threshold import Threshold
from pipeline.query.top import Top, choosers
from pipeline.query.unfit import Reason, Unfit

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.wording import Words

Summary = Literal["count", "sum", "avg", "min", "max", "percentile"]


@dataclass(frozen=True)
class Across(Figure):
    """A unit with an empty label, or with an unknown figure, is left out.

    Where a unit is also a key of the row, the figure is over the row's peers: the average product of its department.
    """

    how: Summary
    units: tuple[Key, ...]
    figure: Figure
    keep: tuple[Threshold, ...] = ()
    top: Top | None = None
    percentile: float = 50

    @property
    def name(self) -> str:
        return f"{self.how}_{self.units[-1].name if self.how == 'count' else self.figure.name}"

    def inner(self, frame: Frame, knowledge: Knowledge) -> Frame:
        """Its own figure's table says which units are active, whatever other figures stand beside it."""
        tables = (leaf.ref.table for it in self.find_all(Measure, Condition) for leaf in it.leaves(knowledge))
        home = next((table for table in tables if table in frame.dated), frame.home)
        return replace(frame, home=home).with_keys((*frame.without_keys(self.units).keys, *self.units, *frame.keys))

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        if not self.units:
            raise Unfit(Reason.NEEDS_KEY, self.figure)
        if not 0 <= self.percentile <= 100:
            raise Unfit(Reason.BAD_NUMBER)
        inner = self.inner(frame, knowledge)
        reads = list(self.figure.reads(inner, knowledge))
        if self.how != "count":
            require_number(self.figure, knowledge)
        if self.how == "sum" and not self.figure.is_zero_when_empty(knowledge):
            raise Unfit(Reason.NOT_ADDITIVE, self.figure)
        over_time = any(isinstance(unit, TimeKey) for unit in self.units)
        if self.how == "sum" and over_time and any(read.is_balance(knowledge) for read in reads):
            raise Unfit(Reason.BALANCE_OVER_TIME, self.figure)
        for part in choosers(self.keep, self._ranking(frame)):
            reads += part.reads(inner, knowledge)
        yield from with_own_rows(reads, inner)

    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        outer = frame.without_keys(self.units)
        value = level.nested_value((self, frame), outer.keys, lambda: self._rows(frame, outer, level))
        reads = list(self.figure.reads(self.inner(frame, level.knowledge), level.knowledge))
        return level.zero_if_loaded(value, reads) if self.is_zero_when_empty(level.knowledge) else value

    def _rows(self, frame: Frame, outer: Frame, level: Level) -> Rows:
        # Units with no rows change neither a sum nor a count of those seen.
        counts_absent = self.how not in ("sum", "count") and self.figure.is_zero_when_empty(level.knowledge)
        rows, chosen = level.below(self.inner(frame, level.knowledge)).choose(
            {VALUE: self.figure}, self.keep, self._ranking(frame), units=self.units, counts_absent=counts_absent
        )
        # A group of absent units is a row of the answer only where a test asked for such units.
        is_present = trees.any_of([trees.is_known(ref(PRESENT)), *([chosen.copy()] if chosen and self.keep else [])])
        values = {VALUE: trees.only_if(chosen, ref(VALUE)), PRESENT: trees.only_if(is_present, trees.number(1))}
        units = rows.define(values).nested(level.lowering.alias("units"))
        summary = {VALUE: trees.aggregate(self.how, ref(VALUE), self.percentile), PRESENT: exp.Max(this=ref(PRESENT))}
        groups = units.grouped(level.lowering.key_names(outer.keys), summary)
        return groups.filtered(trees.is_known(ref(PRESENT))) if outer.keys else groups

    def _ranking(self, frame: Frame) -> Top | None:
        """Units are ranked apart for each row of the answer."""
        return self.top and self.top.within(frame.without_keys(self.units).keys)

    def title(self, words: Words) -> str:
        units, figure = " × ".join(words.unit_title(unit) for unit in self.units), self.figure.title(words)
        if self.how == "count":
            text = words.say("distinct", title=units)
        else:
            per = words.say("per_time" if isinstance(self.units[0], TimeKey) else "per_unit", unit=units)
            how = "median" if (self.how, self.percentile) == ("percentile", 50) else self.how
            text = words.say(f"across_{how}", figure=figure, per=per, percentile=f"{self.percentile:g}")
        text = words.say("where", figure=text, tests=words.tests(self.keep)) if self.keep else text
        return words.say("at", figure=text, move=self.top.phrase(words)) if self.top else text

    def unit(self, knowledge: Knowledge) -> str:
        return "" if self.how == "count" else self.figure.unit(knowledge)

    def is_additive(self, knowledge: Knowledge) -> bool:
        return self.how == "sum" and not self.keep and not self.top and self.figure.is_additive(knowledge)

    def is_zero_when_empty(self, knowledge: Knowledge) -> bool:
        """A store with no rows sold nothing per day. It has no customers, so its sales per customer are unknown."""
        if self.how in ("count", "sum"):
            return True
        are_listed = all(_is_listed(unit, self.figure, knowledge) for unit in self.units)
        return are_listed and not self.keep and not self.top and self.figure.is_zero_when_empty(knowledge)


def _is_listed(unit: Key, figure: Figure, knowledge: Knowledge) -> bool:
    """Whether the calendar or a directory gives all the units, with or without rows."""
    tables = {leaf.ref.table for measure in figure.find_all(Measure, Condition) for leaf in measure.leaves(knowledge)}
    return is_of_days(unit) or any(directory_of(unit, knowledge.scope(table), knowledge) for table in tables)
