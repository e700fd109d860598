"""Moves: other circumstances for the same figure. An inner move is applied last, so it wins over an outer one."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from knowledge.period import Distance, Grain, Period, distance_of, moved_back, previous_distance
from pipeline.query.conditions import Condition
from pipeline.query.frame import Frame
from pipeline.query.keys import Key, TimeKey
from pipeline.query.node import Node
from pipeline.query.unfit import Reason, Unfit

if TYPE_CHECKING:
    from pipeline.query.wording import Words

FURTHEST_BACK = 10_000


@dataclass(frozen=True)
class Move(Node, ABC):
    @abstractmethod
    def applied(self, frame: Frame) -> Frame: ...

    @abstractmethod
    def phrase(self, words: Words) -> str: ...


@dataclass(frozen=True)
class In(Move):
    """In other periods, taken as a whole."""

    periods: tuple[Period, ...]

    def applied(self, frame: Frame) -> Frame:
        return frame.during(self.periods).without_keys(key for key in frame.keys if isinstance(key, TimeKey))

    def phrase(self, words: Words) -> str:
        return words.period_names(self.periods) or words.say("all_time")


@dataclass(frozen=True)
class Back(Move):
    """So many units earlier. The unit "period" is the length of the query's own period."""

    count: int = 1
    unit: Grain | Literal["period"] = "period"

    def distance(self, frame: Frame) -> Distance:
        if not 0 < self.count <= FURTHEST_BACK:
            raise Unfit(Reason.BAD_NUMBER)
        if self.unit != "period":
            return distance_of(self.unit, self.count)
        if frame.when.span.is_open:
            raise Unfit(Reason.NEEDS_PERIOD)
        return Distance(*(part * self.count for part in previous_distance(frame.when.span)))

    def applied(self, frame: Frame) -> Frame:
        distance = self.distance(frame)
        try:
            periods = [moved_back(period, distance) for period in frame.when.periods]
        except (OverflowError, ValueError):
            raise Unfit(Reason.BAD_NUMBER) from None
        shifts = tuple((key, frame.shift_of(key).plus(distance)) for key in frame.keys if isinstance(key, TimeKey))
        return replace(frame.during(periods), shifts=shifts)

    def phrase(self, words: Words) -> str:
        return words.say(f"back_one_{self.unit}" if self.count == 1 else f"back_{self.unit}", count=self.count)


@dataclass(frozen=True)
class Set(Move):
    """With these conditions in place of any on their keys. Those keys stop splitting the figure."""

    conditions: tuple[Condition, ...]

    def applied(self, frame: Frame) -> Frame:
        keys = {condition.key for condition in self.conditions}
        others = (condition for condition in frame.where if condition.key not in keys)
        return replace(frame.without_keys(keys), where=(*others, *self.conditions))

    def phrase(self, words: Words) -> str:
        return ", ".join(condition.phrase(words) for condition in self.conditions)


@dataclass(frozen=True)
class All(Move):
    """Over all the values of these keys: the whole that a share is of."""

    keys: tuple[Key, ...]

    def applied(self, frame: Frame) -> Frame:
        # The shares of "cities except Moscow" add up to 100, so an exclusion from a breakdown stays.
        where = tuple(
            condition
            for condition in frame.where
            if condition.key not in self.keys or (condition.negated and condition.key in frame.keys)
        )
        return replace(frame.without_keys(self.keys), where=where)

    def phrase(self, words: Words) -> str:
        return words.say("all", keys=words.titles(self.keys))


def is_in_time(move: object) -> bool:
    return isinstance(move, In | Back)
