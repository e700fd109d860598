"""A figure under other circumstances: April's revenue beside May's."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.query.figures.figure import Figure, Read
from pipeline.query.frame import Frame
from pipeline.query.moves import Back, Move, is_in_time
from pipeline.query.unfit import Reason, Unfit
from warehouse.protocol import Kind

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.wording import Words


@dataclass(frozen=True)
class At(Figure):
    figure: Figure
    move: Move

    @property
    def name(self) -> str:
        return f"{self.figure.name}_{'before' if is_in_time(self.move) else 'other'}"

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        reads = list(self.figure.reads(self.move.applied(frame), knowledge))
        if is_in_time(self.move) and not any(read.table in frame.dated for read in reads):
            raise Unfit(Reason.NO_DATES, knowledge.tables[reads[0].table].card.title)
        # A balance has a latest day to go back from, and a series goes back point by point.
        has_start = frame.when.periods or frame.time_key or all(r.is_balance(knowledge) for r in reads)
        if isinstance(self.move, Back) and not has_start:
            raise Unfit(Reason.NEEDS_PERIOD)
        yield from reads

    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        return self.figure.sql(self.move.applied(frame), level)

    def title(self, words: Words) -> str:
        return words.say("at", figure=self.figure.title(words), move=self.move.phrase(words))

    def unit(self, knowledge: Knowledge) -> str:
        return self.figure.unit(knowledge)

    def kind(self, knowledge: Knowledge) -> Kind:
        return self.figure.kind(knowledge)

    def is_additive(self, knowledge: Knowledge) -> bool:
        return self.figure.is_additive(knowledge)

    def is_zero_when_empty(self, knowledge: Knowledge) -> bool:
        return self.figure.is_zero_when_empty(knowledge)


def other_side(figure: Figure, other: Move | Figure) -> Figure:
    """What a figure is set against: itself after a move, or another figure."""
    return At(figure, other) if isinstance(other, Move) else other
