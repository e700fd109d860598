"""The values of a table's dimensions with their row counts: read from the warehouse, and kept in a file."""

import asyncio
import hashlib
import json
import math
import time
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass
from decimal import Decimal
from pathlib import Path

from sqlglot import exp

from knowledge import cache
from knowledge.cards import CardError, Scalar
from knowledge.tables import Table, card_sql
from warehouse.fetch import fetch
from warehouse.protocol import QueryFailed, QueryTimedOut, Warehouse
from warehouse.translate import translate

MAX_VALUES = 2_000_000
SECONDS = 900
_FORMAT = 1
# GROUPING SETS reads many columns in one pass. The other engines read a column cheaply, or lack the clause.
_COLUMNS_PER_SCAN = {"postgres": 32, "trino": 32}
_GREENPLUM_NAMES = ("Greenplum", "Greengage", "Cloudberry")

Counts = dict[Scalar, int]


@dataclass(frozen=True)
class Scan:
    values: dict[str, Counts]
    read_at: float


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=str).encode()).hexdigest()[:32]


async def scan(
    table: Table,
    warehouse: Warehouse,
    cache_dir: Path,
    *,
    since: float = 0,
    limit: int = MAX_VALUES,
    only: Sequence[str] = (),
) -> Scan:
    """From the cache, if it was filled no earlier than `since` by the same reading of the same data."""
    names = list(only) or [name for name, column in table.columns.items() if column.role == "dimension"]
    condition = table.condition.sql("postgres") if table.condition else None
    path = cache_dir / "values" / f"{digest(table.card.table, condition, *only)}.json"
    columns = [(name, table.columns[name].sql, table.kinds[name]) for name in sorted(names)]
    key = digest(_FORMAT, warehouse.stamp(), table.node.sql(), columns)
    if kept := await asyncio.to_thread(_load, path, key, since):
        return kept
    width = await _columns_per_scan(warehouse) if len(names) > 1 else 1
    fresh = Scan({}, time.time())
    for start in range(0, len(names), width):
        fresh.values.update(await _read(table, names[start : start + width], warehouse, limit))
    await asyncio.to_thread(_save, path, key, fresh)
    return fresh


def scalar(cell: object) -> Scalar | None:
    """A cell as a card or JSON can hold it; None for what nobody could ask for."""
    if isinstance(cell, Decimal | float):
        return None if not math.isfinite(cell) else int(cell) if cell == int(cell) else float(cell)
    return cell if cell is None or isinstance(cell, bool | int | str) else str(cell)


async def _columns_per_scan(warehouse: Warehouse) -> int:
    """Greenplum reads the rows again for each grouping set, so there a narrow query for each column costs less."""
    if warehouse.dialect == "postgres":
        [(version,)] = (await fetch(warehouse, "SELECT version()")).rows
        if any(name in version for name in _GREENPLUM_NAMES):
            return 1
    return _COLUMNS_PER_SCAN.get(warehouse.dialect, 1)


async def _read(table: Table, names: Sequence[str], warehouse: Warehouse, limit: int) -> dict[str, Counts]:
    values: dict[str, Counts] = {name: {} for name in names}
    sql = translate(_counting(table, names), warehouse.dialect, table.stored_kinds).sql(warehouse.dialect)
    try:
        async with aclosing(warehouse.stream(sql, SECONDS)) as batches:
            async for batch in batches:
                for *cells, count in batch.rows:
                    for name, cell in zip(names, cells, strict=True):
                        if cell is not None and (value := scalar(cell)) is not None:
                            values[name][value] = int(count)
                if crowded := next((name for name in names if len(values[name]) > limit), None):
                    cause = f"has more than {limit:,} values, too many to index; give it the role id"
                    raise CardError(table.card.file, f"columns.{crowded}", cause)
    except (QueryFailed, QueryTimedOut) as error:
        key = f"columns.{names[0]}" if len(names) == 1 else "columns"
        raise CardError(table.card.file, key, f"the values cannot be read: {error}") from None
    # Engines return groups in any order, and every instance should know the same.
    return await asyncio.to_thread(lambda: {name: _commonest_first(counts) for name, counts in values.items()})


def _commonest_first(counts: Counts) -> Counts:
    values = sorted(counts, key=str)  # This order stays among values that are equally common.
    values.sort(key=counts.__getitem__, reverse=True)
    return {value: counts[value] for value in values}


def _counting(table: Table, names: Sequence[str]) -> exp.Select:
    """Each row of the result holds one column's value and its count, and NULL in the other columns."""
    cells = [card_sql(sql) if (sql := table.columns[name].sql) else exp.column(name, quoted=True) for name in names]
    labels = [f"askmart_{number}" for number in range(len(names))]
    rows = exp.select(*map(exp.alias_, cells, labels)).from_(table.node.copy())
    if table.condition:
        rows = rows.where(table.condition.copy())
    sets = exp.GroupingSets(expressions=[exp.Tuple(expressions=[exp.column(label)]) for label in labels])
    counted = exp.select(*map(exp.column, labels), exp.Count(this=exp.Star())).from_(rows.subquery("cells"))
    return counted.group_by(sets if len(names) > 1 else exp.column(labels[0]))


def _load(path: Path, key: str, since: float) -> Scan | None:
    if not (kept := cache.load(path, key, since)):
        return None
    return Scan({name: dict(zip(*pair, strict=True)) for name, pair in kept["values"].items()}, kept["read_at"])


def _save(path: Path, key: str, found: Scan) -> None:
    values = {name: (list(counts), list(counts.values())) for name, counts in found.values.items()}
    cache.save(path, key, {"read_at": found.read_at, "values": values})
