"""A label for the range that a figure falls in, such as a product's ABC class."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.query.figures.figure import Figure, Read, require_number
from pipeline.query.frame import Frame
from pipeline.query.sql import trees
from pipeline.query.unfit import Reason, Unfit
from warehouse.protocol import Kind

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.wording import Words


@dataclass(frozen=True)
class Band(Figure):
    """The label of the first cut that the figure does not exceed. The last label is for anything above them all."""

    figure: Figure
    cuts: tuple[float, ...]
    labels: tuple[str, ...]

    @property
    def name(self) -> str:
        return "class"

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        require_number(self.figure, knowledge)
        ascends = list(self.cuts) == sorted(set(self.cuts)) and all(map(math.isfinite, self.cuts))
        if not (self.cuts and ascends and len(self.labels) == len(self.cuts) + 1):
            raise Unfit(Reason.BAD_NUMBER)
        yield from self.figure.reads(frame, knowledge)

    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        value = self.figure.sql(frame, level)
        tests = [*(trees.compare(value.copy(), "<=", trees.number(cut)) for cut in self.cuts), trees.is_known(value)]
        labels = map(exp.Literal.string, self.labels)
        return exp.Case(ifs=[exp.If(this=test, true=label) for test, label in zip(tests, labels, strict=True)])

    def title(self, words: Words) -> str:
        ranges = (f"{label} ≤ {cut:.15g}" for label, cut in zip(self.labels, self.cuts, strict=False))
        return words.say("band", ranges=", ".join(ranges))

    def unit(self, knowledge: Knowledge) -> str:
        return ""

    def kind(self, knowledge: Knowledge) -> Kind:
        return "text"

    def outputs(self, knowledge: Knowledge) -> tuple[Figure, ...]:
        return (*self.figure.outputs(knowledge), self)
