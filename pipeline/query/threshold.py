"""A test that a row of the answer must pass. A row whose figure is unknown fails every test."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.query.figures.at import other_side
from pipeline.query.figures.figure import Figure, Read, require_number
from pipeline.query.figures.measure import Measure
from pipeline.query.figures.moving import Moving
from pipeline.query.figures.running import Running
from pipeline.query.figures.versus import check_comparable
from pipeline.query.frame import Frame
from pipeline.query.moves import Move
from pipeline.query.node import Node
from pipeline.query.sql import trees
from pipeline.query.sql.trees import Operator
from pipeline.query.unfit import Reason, Unfit

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.wording import Words


@dataclass(frozen=True)
class Threshold(Node):
    figure: Figure
    operator: Operator | Literal["beyond"]  # "beyond" is further from zero than the limit, either way.
    limit: float | Move | Figure

    @property
    def figures(self) -> tuple[Figure, ...]:
        if isinstance(self.limit, int | float):
            return (self.figure,)
        return self.figure, other_side(self.figure, self.limit)

    @property
    def asks_for_none(self) -> bool:
        return self.operator == "=" and self.limit == 0

    @property
    def is_about_having_rows(self) -> bool:
        return isinstance(self.figure, Measure) and self.figure.how == "rows" and self.limit == 0

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        require_number(self.figure, knowledge)
        if not isinstance(self.limit, int | float):
            check_comparable(self.figure, self.figures[1], knowledge)
        elif not math.isfinite(self.limit):
            raise Unfit(Reason.BAD_NUMBER)
        for figure in self.figures:
            yield from figure.reads(frame, knowledge)

    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        value, *other = (figure.sql(frame, level) for figure in self.figures)
        limit = trees.number(self.limit) if isinstance(self.limit, int | float) else other[0]
        if self.operator == "beyond":
            test = trees.compare(exp.Abs(this=value.copy()), ">", limit)
        else:
            test = trees.compare(value.copy(), self.operator, limit)
        # Some engines hold NaN to be greater than any number.
        is_safe = self.operator in ("<", "<=", "=") or self.is_about_having_rows
        return test if is_safe else exp.and_(test, trees.is_finite(value), copy=False)

    def rules_out_absent(self, frame: Frame, knowledge: Knowledge) -> bool:
        """Whether a member with no rows is sure to fail, so that there is no need to look for such members."""
        own, *other = (vanishes_with_rows(figure, frame, knowledge) for figure in self.figures)
        if not own:
            return False
        if not self.figure.is_zero_when_empty(knowledge) or self.operator == "beyond":
            return True
        if isinstance(self.limit, int | float):
            return not trees.PASSES[self.operator](0, self.limit)
        return self.operator in (">", ">=") or other[0]

    def phrase(self, words: Words) -> str:
        if self.is_about_having_rows and isinstance(self.figure, Measure) and self.operator in ("=", ">"):
            table = words.title(words.knowledge.tables[self.figure.ref.table].card)
            return words.say("without_rows" if self.asks_for_none else "with_rows", table=table)
        if movement := words.movement(self):
            return movement
        if isinstance(self.limit, int | float):
            limit = words.number(self.limit, self.figure)
        else:
            limit = self.figures[1].title(words)
        return words.comparison(self.figure.title(words), self.operator, limit)


def vanishes_with_rows(figure: Figure, frame: Frame, knowledge: Knowledge) -> bool:
    """Whether a figure is zero or unknown for a member with no rows, because it reads no other member's."""
    if any(isinstance(node, Running | Moving) for node in figure.find_all(Figure)):
        return False
    return all(read.gives_rows_to(frame) for read in figure.reads(frame, knowledge))
