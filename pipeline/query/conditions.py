"""Conditions: which rows count. An exclusion keeps the rows where its column is empty."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from sqlglot import exp

from knowledge.cards import Scalar
from knowledge.knowledge import Knowledge
from knowledge.period import Period
from pipeline.query.keys import CalendarKey, ColumnKey, FilterKey, Key
from pipeline.query.node import Node
from pipeline.query.sql import trees
from pipeline.query.sql.trees import Operator
from pipeline.query.unfit import Reason, Unfit

if TYPE_CHECKING:
    from pipeline.query.frame import Frame
    from pipeline.query.query import Query
    from pipeline.query.sql.source import Source
    from pipeline.query.wording import Words

LIKE_ESCAPE = "!"


@dataclass(frozen=True)
class Condition(Node, ABC):
    key: Key
    negated: bool = field(default=False, kw_only=True)

    def check(self, knowledge: Knowledge) -> None:
        """Raises Unfit. Whether a table reaches the key is checked where that table is read."""

    def inner(self, frame: Frame) -> Query | None:
        """The query that decides it, if one does."""
        return None

    @abstractmethod
    def holds(self, source: Source) -> exp.Expr:
        """Its SQL, before negation."""

    @abstractmethod
    def statement(self, words: Words) -> str:
        """Its wording, before negation."""

    def sql(self, source: Source) -> exp.Expr:
        test = self.holds(source)
        return exp.not_(trees.coalesce(test, exp.false()), copy=False) if self.negated else test

    def phrase(self, words: Words) -> str:
        return words.say("except", what=self.statement(words)) if self.negated else self.statement(words)


@dataclass(frozen=True)
class Values(Condition):
    """The key has one of these values. None stands for an empty label."""

    values: tuple[Scalar | None, ...]

    def check(self, knowledge: Knowledge) -> None:
        if not self.values:
            raise Unfit(Reason.NOTHING_ASKED)

    def holds(self, source: Source) -> exp.Expr:
        is_date = self.key.kind(source.knowledge) == "date"
        named = [trees.day(str(it)) if is_date else exp.convert(it) for it in self.values if it is not None]
        tests: list[exp.Expr] = [self.key.sql(source).is_(exp.null())] if None in self.values else []
        if len(named) == 1:
            tests.append(trees.compare(self.key.sql(source), "=", named[0]))
        elif named:
            tests.append(exp.In(this=self.key.sql(source), expressions=named))
        return exp.or_(*tests, copy=False)

    def statement(self, words: Words) -> str:
        return f"{self.key.title(words)}: {', '.join(words.label(self.key, value) for value in self.values)}"


@dataclass(frozen=True)
class Holds(Condition):
    """A flag is set, a filter is passed, or the day is a weekend."""

    def check(self, knowledge: Knowledge) -> None:
        if self.key.kind(knowledge) not in ("boolean", "integer", "number"):
            raise Unfit(Reason.WRONG_TYPE, self.key)

    def holds(self, source: Source) -> exp.Expr:
        if isinstance(self.key, FilterKey):
            return source.filter(self.key.ref)
        value = self.key.sql(source)
        return value if self.key.kind(source.knowledge) == "boolean" else value.neq(0)

    def statement(self, words: Words) -> str:
        return self.key.title(words)


@dataclass(frozen=True)
class Contains(Condition):
    """A text has these letters anywhere in it, in any letter case."""

    text: str

    def check(self, knowledge: Knowledge) -> None:
        if self.key.kind(knowledge) != "text":
            raise Unfit(Reason.WRONG_TYPE, self.key)

    def holds(self, source: Source) -> exp.Expr:
        plain = "".join(LIKE_ESCAPE + it if it in f"%_{LIKE_ESCAPE}" else it for it in self.text.lower())
        like = exp.Like(this=exp.Lower(this=self.key.sql(source)), expression=exp.Literal.string(f"%{plain}%"))
        return like if plain == self.text.lower() else exp.Escape(this=like, expression=exp.Literal.string(LIKE_ESCAPE))

    def statement(self, words: Words) -> str:
        return words.say("contains", key=self.key.title(words), text=self.text)


@dataclass(frozen=True)
class Bound(Condition):
    """A number in one row is compared with a limit. For a bound on an order's total, see `Total`."""

    operator: Operator
    number: float

    def check(self, knowledge: Knowledge) -> None:
        if self.key.kind(knowledge) not in ("integer", "number"):
            raise Unfit(Reason.WRONG_TYPE, self.key)
        if not math.isfinite(self.number):
            raise Unfit(Reason.BAD_NUMBER)

    def holds(self, source: Source) -> exp.Expr:
        number = self.number / 100 if self._is_fraction(source.knowledge) else self.number
        return trees.compare(self.key.sql(source), self.operator, trees.number(number))

    def statement(self, words: Words) -> str:
        limit = f"{self.number:.15g}{'%' if self._is_fraction(words.knowledge) else ''}"
        if isinstance(self.key, CalendarKey) and self.key.part == "time_of_day":
            limit = words.clock(int(self.number))
        return words.comparison(self.key.title(words), self.operator, limit)

    def _is_fraction(self, knowledge: Knowledge) -> bool:
        return isinstance(self.key, ColumnKey) and self.key.column(knowledge).fraction


@dataclass(frozen=True)
class During(Condition):
    """A date other than the period's own, such as a store's opening, lies in one of these periods."""

    periods: tuple[Period, ...]

    def check(self, knowledge: Knowledge) -> None:
        if not (isinstance(self.key, ColumnKey) and self.key.column(knowledge).role == "time" and self.periods):
            raise Unfit(Reason.WRONG_TYPE, self.key)

    def holds(self, source: Source) -> exp.Expr:
        value = self.key.sql(source)
        return trees.within(value, self.periods) or exp.not_(value.is_(exp.null()))

    def statement(self, words: Words) -> str:
        return f"{self.key.title(words)}: {words.periods(self.periods)}"
