"""One figure set against another, or against itself after a move."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.query.figures.at import other_side
from pipeline.query.figures.figure import Figure, Read, require_number
from pipeline.query.frame import Frame
from pipeline.query.moves import All, Move
from pipeline.query.sql import trees
from pipeline.query.unfit import Reason, Unfit

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.wording import Words

# A "change" and a "share" are in per cent. A "ratio" is a plain quotient, such as sales per square metre.
Comparison = Literal["difference", "change", "share", "ratio"]
POINTS = "pp"  # The unit of a difference between percentages. The wording translates it.


@dataclass(frozen=True)
class Versus(Figure):
    figure: Figure
    other: Move | Figure
    how: Comparison = "difference"

    @property
    def name(self) -> str:
        suffix = {"difference": "change", "change": "change_percent"}.get(self.how)
        return f"{self.figure.name}_{suffix}" if suffix else self.how

    @property
    def baseline(self) -> Figure:
        return other_side(self.figure, self.other)

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        check_comparable(self.figure, self.baseline, knowledge, same_unit=self.how != "ratio")
        if self.how == "share" and isinstance(self.other, All) and not self.figure.is_zero_when_empty(knowledge):
            raise Unfit(Reason.NOT_ADDITIVE, self.figure)
        yield from self.figure.reads(frame, knowledge)
        yield from self.baseline.reads(frame, knowledge)

    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        value, baseline = self.figure.sql(frame, level), self.baseline.sql(frame, level)
        if self.how == "difference":
            return trees.minus(value, baseline)
        if self.how == "change":
            # Dividing by the size keeps the sign true where the baseline is negative: a smaller loss is a rise.
            return trees.percent(trees.minus(value, baseline), exp.Abs(this=baseline.copy()))
        return trees.percent(value, baseline) if self.how == "share" else trees.over(value, baseline)

    def title(self, words: Words) -> str:
        other = self.other.phrase(words) if isinstance(self.other, Move) else self.other.title(words)
        if self.how == "share" and isinstance(self.other, All):
            return words.say("share_of_all", figure=self.figure.title(words), keys=words.titles(self.other.keys))
        return words.say(f"versus_{self.how}", figure=self.figure.title(words), other=other)

    def unit(self, knowledge: Knowledge) -> str:
        own, other = self.figure.unit(knowledge), self.baseline.unit(knowledge)
        if self.how == "ratio":
            return "" if own == other or not own else f"{own}/{other}" if other else own
        return "%" if self.how != "difference" else POINTS if own == "%" else own

    def is_additive(self, knowledge: Knowledge) -> bool:
        return self.how == "difference" and self.figure.is_additive(knowledge) and self.baseline.is_additive(knowledge)

    def is_zero_when_empty(self, knowledge: Knowledge) -> bool:
        sides = (self.figure, self.baseline)
        return self.how == "difference" and all(side.is_zero_when_empty(knowledge) for side in sides)

    def outputs(self, knowledge: Knowledge) -> tuple[Figure, ...]:
        if self.how in ("share", "ratio"):
            return (self.figure, self) if isinstance(self.other, All) else (self.figure, self.baseline, self)
        change = replace(self, how="change") if self.figure.unit(knowledge) != "%" else self
        return self.figure, self.baseline, replace(self, how="difference"), change


def check_comparable(figure: Figure, other: Figure, knowledge: Knowledge, *, same_unit: bool = True) -> None:
    """A figure whose card states no unit may be compared with any."""
    require_number(figure, knowledge)
    require_number(other, knowledge)
    if same_unit and len({figure.unit(knowledge), other.unit(knowledge)} - {""}) > 1:
        raise Unfit(Reason.UNLIKE_UNITS, figure, other)
