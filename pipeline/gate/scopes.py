"""What a name can refer to at one place in a query."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field

from sqlglot import exp

from pipeline.gate.refusal import Refused
from pipeline.gate.sources import Source

READING = "reading"  # The key of a Reading in a table node's meta.


@dataclass
class Reading:
    """What one reference to a warehouse table takes from it."""

    source: Source
    mentions: dict[str, list[exp.Column]] = field(default_factory=dict)  # By the column's key.
    joined_on: set[str] = field(default_factory=set)  # The keys that USING or NATURAL takes.
    whole: bool = False  # A star, a whole row or a list of new names takes every column.
    passed_over: bool = False  # The engine would look here first for a name that is meant for something else.


@dataclass(frozen=True)
class Relation:
    """A table, or the output of a query. Names are the engine's keys; a nameless column is ''."""

    columns: Collection[str]
    hidden: frozenset[str] = frozenset()  # What it would also have if the query ran as it was written.
    reading: Reading | None = None

    def take(self, key: str, mention: exp.Column | None = None) -> None:
        if self.reading and mention:
            self.reading.mentions.setdefault(key, []).append(mention)
        elif self.reading:
            self.reading.joined_on.add(key)

    def take_all(self) -> "Relation":
        if self.reading:
            self.reading.whole = True
        return self

    def exposed(self) -> "Relation":
        """For a use in which every column counts. Leaving some out would quietly change what the query means."""
        if self.hidden:
            raise Refused("Not every column of that table can be read: name the columns in place of * or a whole row.")
        return self.take_all()


@dataclass(frozen=True)
class Cte:
    name: exp.Identifier  # The new one.
    relation: Relation


@dataclass
class Scope:
    outer: "Scope | None" = None
    ctes: Mapping[str, Cte] = field(default_factory=dict)
    relations: list[tuple[str, Relation]] = field(default_factory=list)  # What FROM has, each under its name.
    conditions: list[exp.Expr] = field(default_factory=list)  # Of its joins.
    aliases: Collection[str] = ()  # The output columns that any expression may name.

    def inner(self) -> "Scope":
        return Scope(self, self.ctes)

    def outwards(self) -> Iterator["Scope"]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.outer

    def has(self, key: str) -> bool:
        return any(key in relation.columns or key in relation.hidden for _, relation in self.relations)

    def pass_over(self) -> None:
        for _, relation in self.relations:
            if relation.reading:
                relation.reading.passed_over = True

    def relation(self, name: str) -> Relation | None:
        return next((found for scope in self.outwards() for key, found in scope.relations if key == name), None)
