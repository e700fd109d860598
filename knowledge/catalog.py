"""Cards joined with what the warehouse says about their tables."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Literal

import structlog
from sqlglot import exp
from sqlglot.optimizer.normalize_identifiers import normalize_identifiers

from knowledge.cards import Card, CardError, Column, Finding, Hidden, Join, Rollup, Scalar
from knowledge.copies import with_role_copies
from knowledge.expressions import Invalid, blame, card_named, match, parse, pick, respell, table_node
from knowledge.facts import with_stated_facts
from knowledge.formats import date_sql, is_monthly
from knowledge.tables import Ref, Table, Tables
from knowledge.validation import resolve
from warehouse.protocol import Kind, QueryFailed, Warehouse

log = structlog.get_logger()

_Type = exp.DataType.Type
_TYPES: dict[Kind, Collection[object]] = {
    "text": exp.DataType.TEXT_TYPES,
    "boolean": {_Type.BOOLEAN},
    "integer": exp.DataType.INTEGER_TYPES,
    "number": exp.DataType.REAL_TYPES,
    "date": {_Type.DATE},
    "timestamp": {_Type.TIMESTAMP, _Type.TIMESTAMPTZ, _Type.DATETIME},
}
_SQL_TYPE = {"integer": "bigint", "number": "double", "other": "unknown"}
_KIND_OF_ROLE: dict[str, Kind] = {"flag": "boolean", "measure": "number", "time": "timestamp"}


async def build_tables(cards: Mapping[str, Card], warehouse: Warehouse) -> Tables:
    """Every name in the result is spelled as the engine spells it. CardError if a card does not fit its table."""
    described = await asyncio.gather(*(describe_card(card, warehouse, cards) for card in cards.values()))
    tables = with_role_copies({table.card.table: table for table in described})
    stored = {name: table.stored for name, table in tables.items()}
    resolved = await asyncio.to_thread(resolve, {name: table.card for name, table in tables.items()}, stored)
    resolved = await asyncio.to_thread(with_stated_facts, resolved)
    for remark in (remark for card in resolved.values() for remark in card.remarks):
        log.info("card_remark", remark=str(remark))
    return {name: replace(table, card=resolved[name]) for name, table in tables.items()}


async def locate(name: str, warehouse: Warehouse) -> tuple[exp.Table, Mapping[str, Kind]]:
    """A table and its columns, by the name as written or else as the engine reads it without quotes."""
    node = table_node(name)
    try:
        return node, await warehouse.describe(node.copy())
    except QueryFailed:
        folded = node.copy()
        for part in folded.parts:
            part.set("quoted", False)
        for part in normalize_identifiers(folded, dialect=warehouse.dialect).parts:
            part.set("quoted", True)
        if folded == node:
            raise
        return folded, await warehouse.describe(folded.copy())


async def describe_card(card: Card, warehouse: Warehouse, others: Mapping[str, Card] | None = None) -> Table:
    """One card against its table. The `others` matter only for the columns by which they join it."""
    try:
        node, stored = await locate(card.table, warehouse)
    except (Invalid, QueryFailed) as error:
        raise CardError(card.file, "table", unreadable(card.table, error)) from None
    card = _with_date_sql(_with_implied_columns(card, stored, others or {}), stored)
    columns: dict[str, Column | Hidden] = {}
    kinds: dict[str, Kind] = {}
    for written, column in card.columns.items():
        name = match(written, stored) or written
        with blame(card, f"columns.{written}"):
            if name in columns:
                raise Invalid(f"{name} is listed twice")
            if isinstance(column, Hidden):
                columns[name] = column
            else:
                columns[name], kinds[name] = _column(name, column, stored, card)
    rollups = [await _rollup(card, f"rollups.{n}", rollup, warehouse) for n, rollup in enumerate(card.rollups)]
    return Table(
        card.model_copy(update={"columns": columns, "rollups": tuple(filter(None, rollups))}),
        node,
        kinds,
        tuple(stored),
        stored_kinds=stored,
    )


def unreadable(table: str, error: Exception) -> str:
    return f"{table} cannot be read in the warehouse: " + str(error).partition("\n")[0]


def _with_implied_columns(card: Card, stored: Collection[str], others: Mapping[str, Card]) -> Card:
    """To name a column as the table's date or in a join is to list it."""
    inward = (join for other in others.values() for join in other.joins if _leads_to(join, card))
    links = [*(name for join in card.joins for name in join.pairs), *(n for j in inward for n in j.pairs.values())]
    roles: dict[str, Literal["id", "time"]] = dict.fromkeys(links, "id")
    roles |= {card.time: "time"} if card.time else {}
    implied = {
        name: Column(title=name.replace("_", " "), role=role)
        for written, role in roles.items()
        if (name := match(written, stored)) and not match(name, card.columns)
    }
    cause = "is not listed, but `time` or a join names it, so it is visible"
    remarks = (Finding(card.file, f"columns.{name}", cause) for name in implied)
    return card.changed(remarks, columns=card.columns | implied)


def _with_date_sql(card: Card, stored: Mapping[str, Kind]) -> Card:
    """A table whose date has no day in it holds one row a month, unless its card says otherwise."""
    columns = {}
    for name, column in card.visible.items():
        with blame(card, f"columns.{name}"):
            if sql := date_sql(name, column, stored):
                columns[name] = {"sql": sql}
    time = card.visible.get(match(card.time or "", card.visible) or "")
    grain = "month" if time and is_monthly(time) and card.grain == "day" else card.grain
    return card.with_entries(columns=columns).changed((), grain=grain)


def _leads_to(join: Join, card: Card) -> bool:
    return card_named(join.table.split("."), [card.table]) is not None


def _column(name: str, column: Column, stored: Mapping[str, Kind], card: Card) -> tuple[Column, Kind]:
    sql = None
    if column.sql is None:
        kind = stored[pick(name, stored, "a column of the table in the warehouse")]
    else:
        sql = _over(_expanded(column.sql, stored, card.visible).sql("postgres"), stored)
        is_built = column.format or column.parts
        kind = "date" if is_built else _computed_kind(sql, stored) or _KIND_OF_ROLE.get(column.role, "text")
    if column.role == "time" and kind in {"integer", "number", "boolean"}:
        raise Invalid(f"the role time needs a date or a timestamp, not {kind}; `format` or `sql` can make one")
    aliases = {_as_stored(value, kind): words for value, words in column.aliases.items()}
    return column.model_copy(update={"sql": sql, "aliases": aliases}), kind


async def _rollup(card: Card, key: str, rollup: Rollup, warehouse: Warehouse) -> Rollup | None:
    try:
        node, stored = await locate(rollup.table, warehouse)
    except (Invalid, QueryFailed) as error:
        # A rollup only saves time, and it may be in the middle of being rebuilt.
        log.warning("rollup_left_out", file=card.file, key=key, cause=unreadable(rollup.table, error))
        return None
    with blame(card, key):
        for name in rollup.by:
            pick(name, stored, f"a column of {rollup.table}")
        metrics = {name: _over(sql, stored) for name, sql in rollup.metrics.items()}
    table = rollup.table if node == table_node(rollup.table) else rollup.table.lower()
    return rollup.model_copy(update={"table": table, "metrics": metrics})


def _expanded(sql: str, stored: Collection[str], columns: Mapping[str, Column]) -> exp.Expr:
    """With each computed column that it names written out. One is used once on a path, which rules out a cycle."""

    def written_out(node: exp.Expr) -> exp.Expr:
        name = match(node.name, columns) if isinstance(node, exp.Column) and not match(node.name, stored) else None
        if not name or not (own := columns[name].sql):
            return node
        return exp.paren(_expanded(own, stored, {other: it for other, it in columns.items() if other != name}))

    return parse(sql).transform(written_out)


def _over(sql: str, stored: Collection[str]) -> str:
    return respell(parse(sql), "", lambda _, name: Ref("", pick(name, stored, "a stored column of the table")))


def _computed_kind(sql: str, stored: Mapping[str, Kind]) -> Kind | None:
    from sqlglot.optimizer.annotate_types import annotate_types

    def typed(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Column):
            return exp.cast(exp.null(), _SQL_TYPE.get(stored[node.name], stored[node.name]))
        if isinstance(node, exp.Div):
            node.set("typed", False)  # A card's division is never whole.
        return node

    found = annotate_types(parse(sql).transform(typed), dialect="postgres").type
    return next((kind for kind, types in _TYPES.items() if found and found.this in types), None)


def _as_stored(value: Scalar, kind: Kind) -> Scalar:
    """YAML reads `1` as a number and `'1'` as text, whatever the column holds."""
    if kind == "text" and not isinstance(value, str):
        return str(value).lower()
    if kind in {"integer", "number"} and isinstance(value, str):
        try:
            return int(value) if value.isdecimal() else float(value)
        except ValueError:
            raise Invalid(f"the column holds numbers, so {value} cannot have an alias") from None
    return value
