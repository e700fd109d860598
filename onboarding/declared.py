"""What the warehouse's own catalogue says about a table: its comments, keys and size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from importlib.resources import files
from typing import Any

import sqlglot
import yaml
from sqlglot import exp

from warehouse.fetch import fetch
from warehouse.protocol import QueryFailed, Row, Warehouse

_QUERIES = yaml.safe_load((files("onboarding") / "catalogues.yaml").read_bytes())


@dataclass(frozen=True)
class Reference:
    ours: tuple[str, ...]
    table: tuple[str, ...]  # The parts of its name.
    theirs: tuple[str, ...]  # Empty for the table's key.


@dataclass(frozen=True)
class Declared:
    """All that others have said about a table, before its rows are looked at."""

    title: str = ""
    titles: Mapping[str, str] = field(default_factory=dict)
    units: Mapping[str, str] = field(default_factory=dict)
    comment: str = ""
    comments: Mapping[str, str] = field(default_factory=dict)
    personal: frozenset[str] = frozenset()
    keys: tuple[tuple[str, ...], ...] = ()  # The primary one first.
    references: tuple[Reference, ...] = ()
    rows: int = 0  # The statistics' estimate, or 0.

    def over(self, earlier: "Declared") -> "Declared":
        """What is not said again, as when a run has no dbt file, still holds."""
        merged: dict[str, Any] = {}
        for name in (each.name for each in fields(self) if each.name != "rows"):
            new, old = getattr(self, name), getattr(earlier, name)
            merged[name] = {**old, **new} if isinstance(new, Mapping) else new or old
        return replace(self, **merged)


async def tables_of(schema: str, warehouse: Warehouse) -> list[str]:
    """The tables and views of a schema, named as a card names them."""
    rows = await _ask("tables", warehouse, schema=schema)
    return [".".join(f'"{part}"' if "." in part else part for part in row if part) for row in rows]


async def declared_in_catalogue(node: exp.Table, warehouse: Warehouse) -> Declared:
    async def ask(what: str) -> Sequence[Row]:
        try:
            return await _ask(what, warehouse, schema=node.db, name=node.name, table=node.sql(warehouse.dialect))
        except QueryFailed:  # An account may read a table and not the catalogue.
            return []

    comment, rows = next(iter(await ask("table")), ("", 0))
    constraints = [*await ask("constraints"), *(row for (ddl,) in await ask("ddl") for row in _constraints_in(ddl))]
    return Declared(
        comment=comment or "",
        comments={name: text for name, text in await ask("comments") if text},
        keys=tuple(tuple(ours) for ours, table, _ in constraints if not table),
        references=tuple(Reference(*map(tuple, row)) for row in constraints if row[1]),
        rows=max(int(rows or 0), 0),
    )


async def _ask(what: str, warehouse: Warehouse, **names: str) -> Sequence[Row]:
    if not (query := _QUERIES[warehouse.dialect].get(what)):
        return []
    literals = {key: exp.Literal.string(name).sql(warehouse.dialect) for key, name in names.items()}
    return (await fetch(warehouse, query.format(**literals))).rows


def _constraints_in(ddl: str) -> list[Row]:
    """SQLite keeps its keys only as the text of CREATE TABLE."""
    try:
        tree = sqlglot.parse_one(ddl, read="sqlite")
    except sqlglot.errors.SqlglotError:
        return []

    def columns(node: exp.Expr) -> list[str]:
        if column := node.find_ancestor(exp.ColumnDef):
            return [column.name]
        return [name.name for each in node.expressions for name in each.find_all(exp.Identifier)]

    found: list[Row] = [(columns(key), [], []) for key in tree.find_all(exp.PrimaryKey, exp.PrimaryKeyColumnConstraint)]
    for link in tree.find_all(exp.Reference):
        table = [table.name for table in link.find_all(exp.Table)]
        found.append((columns(link.parent or link), table, [name.name for name in link.this.expressions]))
    return found
