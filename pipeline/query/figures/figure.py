"""What every figure can do. A new kind of figure subclasses `Figure` in a file of its own."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.query.frame import Frame
from pipeline.query.node import Node
from pipeline.query.unfit import Reason, Unfit
from warehouse.protocol import Kind

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.sql.source import Source
    from pipeline.query.wording import Words


@dataclass(frozen=True)
class Figure(Node, ABC):
    @property
    @abstractmethod
    def name(self) -> str:
        """Its column's name in the result."""

    @abstractmethod
    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        """The aggregates that it is worked out from. Raises Unfit where it makes no sense in this frame."""

    @abstractmethod
    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        """Its value in one row of the level."""

    @abstractmethod
    def title(self, words: Words) -> str: ...

    @abstractmethod
    def unit(self, knowledge: Knowledge) -> str: ...

    def kind(self, knowledge: Knowledge) -> Kind:
        return "number"

    def is_additive(self, knowledge: Knowledge) -> bool:
        """Whether its values for separate rows add up to its value for all of them."""
        return False

    def is_zero_when_empty(self, knowledge: Knowledge) -> bool:
        """Otherwise it is unknown where there are no rows."""
        return False

    def outputs(self, knowledge: Knowledge) -> tuple[Figure, ...]:
        """The columns that show it: itself, after whatever a reader needs to make sense of it."""
        return (self,)


@dataclass(frozen=True)
class Aggregate(Figure):
    """A figure that one grouped SELECT works out from the rows of one table."""

    @abstractmethod
    def aggregate_sql(self, source: Source) -> exp.Expr: ...

    def is_balance(self, table: str, knowledge: Knowledge) -> bool:
        """Whether it is read on the last day of a period, rather than over all its days."""
        return knowledge.tables[table].card.period == "snapshot"


class Read(NamedTuple):
    figure: Aggregate
    table: str
    frame: Frame

    @property
    def is_dated(self) -> bool:
        return self.table in self.frame.dated

    def is_balance(self, knowledge: Knowledge) -> bool:
        return self.is_dated and self.figure.is_balance(self.table, knowledge)

    def gives_rows_to(self, frame: Frame) -> bool:
        """Whether it is split by all the keys of a frame. A directory read beside events only describes their rows."""
        return set(frame.keys) <= set(self.frame.keys) and not frame.is_timeless(self.table)


def require_number(figure: Figure, knowledge: Knowledge) -> None:
    if figure.kind(knowledge) not in ("integer", "number"):
        raise Unfit(Reason.WRONG_TYPE, figure)
