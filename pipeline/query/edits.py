"""Edits: what a follow-up or a button does to the last query. They are data, so a button can store one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any, Literal

from knowledge.knowledge import Knowledge
from pipeline.query.conditions import Bound, Condition
from pipeline.query.figures.figure import Figure
from pipeline.query.frame import When
from pipeline.query.keys import Key, thing_of
from pipeline.query.node import Node
from pipeline.query.query import Query
from pipeline.query.sets import Among
from pipeline.query.threshold import Threshold
from pipeline.query.top import Top
from pipeline.query.unfit import Reason, Unfit


@dataclass(frozen=True)
class Edit(Node, ABC):
    @abstractmethod
    def applied(self, query: Query, knowledge: Knowledge) -> Query:
        """The result still has to pass `check`."""


@dataclass(frozen=True)
class Put(Edit):
    """Replaces a slot."""

    slot: Literal["show", "by", "when", "where", "keep", "top"]
    value: tuple[Node, ...] | When | Top | None

    def applied(self, query: Query, knowledge: Knowledge) -> Query:
        change: dict[str, Any] = {self.slot: self.value}
        return replace(query, **change)


@dataclass(frozen=True)
class Add(Edit):
    """Adds a figure, a test, a key or a condition to its slot.

    A key also joins `per`, so "the best day" becomes the best day of each chain. A condition takes the place of those
    of its own kind on the same key, so one city follows another, while an exclusion adds to the others.
    """

    part: Figure | Threshold | Key | Condition

    def applied(self, query: Query, knowledge: Knowledge) -> Query:
        node = self.part
        if isinstance(node, Figure):
            return replace(query, show=tuple(dict.fromkeys((*query.show, node))))
        if isinstance(node, Threshold):
            return replace(query, keep=tuple(dict.fromkeys((*query.keep, node))))
        if isinstance(node, Condition):
            return replace(query, where=(*(it for it in query.where if not _replaces(node, it, knowledge)), node))
        if any(_is_same(node, key, knowledge) for key in query.by):
            return query
        return replace(query, by=(node, *query.by), top=query.top and query.top.within([node]))


@dataclass(frozen=True)
class Remove(Edit):
    """Takes a figure, a test, a key or a condition out of its slot."""

    part: Figure | Threshold | Key | Condition

    def applied(self, query: Query, knowledge: Knowledge) -> Query:
        def others(nodes: Iterable[Any]) -> tuple[Any, ...]:
            return tuple(node for node in nodes if not _is_same(node, self.part, knowledge))

        top = query.top and replace(query.top, per=others(query.top.per))
        return Query(others(query.show), others(query.by), query.when, others(query.where), others(query.keep), top)


@dataclass(frozen=True)
class Flip(Edit):
    """The other end: the lowest in place of the highest. With no top, the tests are turned round."""

    def applied(self, query: Query, knowledge: Knowledge) -> Query:
        if query.top:
            return replace(query, top=replace(query.top, descending=not query.top.descending))
        if len(query.keep) != 1 or query.keep[0].operator not in OPPOSITES:
            raise Unfit(Reason.NOTHING_ASKED)
        return replace(query, keep=(replace(query.keep[0], operator=OPPOSITES[query.keep[0].operator]),))


@dataclass(frozen=True)
class Swap(Edit):
    """One node for another, everywhere but inside a set: receipts for revenue, or territories for chains."""

    old: Node
    new: Node

    def applied(self, query: Query, knowledge: Knowledge) -> Query:
        # A new breakdown must not take over a condition on the old one, whose values are not its own.
        skipping = Condition if isinstance(self.old, Key) else Query
        return query.rewritten(lambda node: self.new if _is_same(node, self.old, knowledge) else node, skipping)


@dataclass(frozen=True)
class These(Edit):
    """Makes the last answer's rows a set, and narrows to it. Its tests and its top move inside the set."""

    key: Key

    def applied(self, query: Query, knowledge: Knowledge) -> Query:
        show = query.show or query.measures[:1]
        return Query(show, query.by, query.when, (*query.where, Among(self.key, query)))


OPPOSITES: dict[str, Any] = {">": "<", ">=": "<=", "<": ">", "<=": ">="}


def edited(query: Query, edits: Iterable[Edit], knowledge: Knowledge) -> Query:
    for edit in edits:
        query = edit.applied(query, knowledge)
    return query


def _is_same(one: Node, other: Node, knowledge: Knowledge) -> bool:
    if isinstance(one, Key) and isinstance(other, Key):
        return thing_of(one, knowledge) == thing_of(other, knowledge)
    return one == other


def _replaces(new: Condition, old: Condition, knowledge: Knowledge) -> bool:
    if type(new) is not type(old) or not _is_same(new.key, old.key, knowledge):
        return False
    if isinstance(new, Bound) and isinstance(old, Bound):
        return new.operator[0] == old.operator[0]  # An upper limit leaves a lower one in place.
    return not new.negated or replace(old, key=new.key, negated=True) == new
