"""Cards joined with what the warehouse says about them, as one role sees them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import sqlglot
from sqlglot import exp

from knowledge.cards import Card, Column, Join
from warehouse.protocol import Kind


class Ref(NamedTuple):
    """A column, metric or filter of a card."""

    table: str
    name: str

    @classmethod
    def parse(cls, dotted: str) -> "Ref":
        """From `table.name`, where the table may have a schema."""
        table, _, name = dotted.rpartition(".")
        return cls(table, name)


@dataclass(frozen=True, eq=False)
class Table:
    card: Card  # Without anything that the role may not see.
    node: exp.Table  # The name as the engine must be given it. Copy it before use.
    kinds: Mapping[str, Kind]  # Of every visible column, computed ones too.
    stored: tuple[str, ...]  # Every column in the warehouse, in order, hidden ones too.
    condition: exp.Expr | None = None  # The rows that the role may see, in PostgreSQL's spelling.
    copy_of: str | None = None  # For the target of a join with a role: the card of the table that it reads.
    stored_kinds: Mapping[str, Kind] = field(default_factory=dict)  # What a computed column or `condition` reads.
    # For a column with several spellings of a value: the SQL that gives one of them from a column of that name.
    spellings: Mapping[str, str] = field(default_factory=dict)

    @cached_property
    def columns(self) -> Mapping[str, Column]:
        return self.card.visible

    @property
    def alias(self) -> exp.Identifier:
        """What qualifies its columns in a query."""
        name: exp.Identifier = self.node.args["alias"].this if self.node.alias else self.node.this
        return name.copy()


Tables = Mapping[str, Table]
Path = tuple[Join, ...]


def without_copies(tables: Tables) -> dict[str, Table]:
    """The tables that have a card of their own."""
    return {name: table for name, table in tables.items() if not table.copy_of}


def reachable(tables: Tables, start: str) -> dict[str, Path]:
    return paths_from({name: table.card for name, table in tables.items()}, start)


def paths_from(cards: Mapping[str, Card], start: str) -> dict[str, Path]:
    """The tables that declared joins lead to, nearest first.

    A table with two equally short ways to it (two joins with no `role`) is left out: either could be meant.
    """
    found: dict[str, Path] = {start: ()}
    seen, level = {start}, dict(found)
    while level:
        ways: dict[str, list[Path]] = {}
        for name, path in level.items():
            for join in cards[name].joins:
                if join.table in cards and join.table not in seen:
                    ways.setdefault(join.table, []).append((*path, join))
        seen.update(ways)
        level = {name: paths[0] for name, paths in ways.items() if len(paths) == 1}
        found.update(level)
    return found


def without_rolled_up(card: Card, columns: Collection[Ref]) -> Card:
    """For columns that the loader has rewritten. A rollup's totals were made from them as they are stored."""

    def holds(metric: str) -> bool:
        read = shared_sql(card.metrics[metric].sql or "NULL").find_all(exp.Column)
        return not any(Ref(column.table or card.table, column.name) in columns for column in read)

    rollups = (
        rollup.model_copy(update={"metrics": {name: sql for name, sql in rollup.metrics.items() if holds(name)}})
        for rollup in card.rollups
    )
    return card.changed((), rollups=tuple(rollups))


def card_sql(text: str) -> exp.Expr:
    """A fresh tree of SQL from a card."""
    return shared_sql(text).copy()


@lru_cache(maxsize=8192)
def shared_sql(text: str) -> exp.Expr:
    """One tree for all who only look at it."""
    return sqlglot.parse_one(text, read="postgres")
