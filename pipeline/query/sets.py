"""Conditions that are decided by another query."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlglot import exp

from pipeline.query.conditions import Condition
from pipeline.query.frame import Frame
from pipeline.query.query import Query
from pipeline.query.threshold import Threshold

if TYPE_CHECKING:
    from pipeline.query.sql.source import Source
    from pipeline.query.wording import Words


@dataclass(frozen=True)
class Among(Condition):
    """The key's value is one of those in another query's rows. That query inherits nothing."""

    query: Query

    def inner(self, frame: Frame) -> Query:
        return self.query

    def holds(self, source: Source) -> exp.Expr:
        return source.among(self.key, self.query)

    def statement(self, words: Words) -> str:
        return words.say("among", key=self.key.title(words), query=words.summary(self.query, ", "))


@dataclass(frozen=True)
class Total(Condition):
    """The row belongs to an order, a customer or the like whose figure, over all its rows in the period, passes."""

    test: Threshold

    def inner(self, frame: Frame) -> Query:
        return Query(by=(self.key,), when=frame.when, keep=(self.test,))

    def holds(self, source: Source) -> exp.Expr:
        return source.among(self.key, self.inner(source.frame))

    def statement(self, words: Words) -> str:
        return words.say("total", unit=words.unit_title(self.key), test=self.test.phrase(words))
