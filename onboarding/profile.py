"""What a table's rows look like, at a cost that does not grow with the table."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from onboarding.declared import Declared
from warehouse.fetch import fetch
from warehouse.protocol import Kind, Limits, QueryFailed, QueryTimedOut, Row, Warehouse

SAMPLE_ROWS = 20_000
COUNTED_ROWS = 5_000_000  # No table larger than this is ever read whole.
LIMITS = Limits(seconds=30, rows=SAMPLE_ROWS, bytes=2**30)
_SAMPLES_BY_BLOCK = {"postgres", "duckdb"}
# Stands for a cell that is a document, an array or a blob.
OPAQUE = object()


@dataclass(frozen=True)
class Profile:
    name: str  # As its card names it.
    node: exp.Table
    kinds: Mapping[str, Kind]
    declared: Declared
    rows: int  # Exact up to COUNTED_ROWS, and an estimate or a lower bound beyond.
    sample: Sequence[Row]
    seen: Mapping[str, Counter[Any]]  # Each column's values in the sample, without NULL.

    @property
    def sampled(self) -> int:
        return len(self.sample)

    def names(self, column: str) -> tuple[str, str]:
        """In the table, and in the file that it came from."""
        return column, self.declared.titles.get(column, column)

    def pairs(self, one: str, other: str) -> list[tuple[Any, Any]]:
        """Two columns of the sample, in the rows where both are filled."""
        first, second = map(list(self.kinds).index, (one, other))
        return [(row[first], row[second]) for row in self.sample if row[first] is not None and row[second] is not None]

    def repeats(self, column: str) -> bool:
        return any(count > 1 for count in self.seen[column].values())

    def filled(self, column: str) -> float:
        return self.seen[column].total() / self.sampled if self.sampled else 0


async def profile(
    name: str, node: exp.Table, kinds: Mapping[str, Kind], declared: Declared, warehouse: Warehouse
) -> Profile:
    sample = await _sample(node, kinds, declared.rows, warehouse)
    rows = len(sample)
    if rows == SAMPLE_ROWS or declared.rows > SAMPLE_ROWS:
        rows = declared.rows if declared.rows > COUNTED_ROWS else await _count(node, warehouse)
    seen = await asyncio.to_thread(lambda: {name: _tally(sample, at) for at, name in enumerate(kinds)})
    return Profile(name, node, kinds, declared, rows, sample, seen)


async def rows_of(query: exp.Query, warehouse: Warehouse) -> Sequence[Row]:
    return (await fetch(warehouse, query.sql(warehouse.dialect), LIMITS)).rows


async def _sample(node: exp.Table, kinds: Mapping[str, Kind], estimate: int, warehouse: Warehouse) -> Sequence[Row]:
    """Blocks from all over the table where the engine can pick them, and otherwise its first rows."""
    query = exp.select(*(exp.column(name, quoted=True) for name in kinds)).limit(SAMPLE_ROWS)
    if estimate > 2 * SAMPLE_ROWS and warehouse.dialect in _SAMPLES_BY_BLOCK:
        percent = exp.Literal.number(f"{100 * SAMPLE_ROWS / estimate:.8f}")
        blocks = node.copy()
        blocks.set("sample", exp.TableSample(method=exp.var("SYSTEM"), percent=percent, seed=exp.Literal.number(1)))
        with suppress(QueryFailed, QueryTimedOut):  # Greenplum 6 and foreign tables have no TABLESAMPLE.
            if len(rows := await rows_of(query.from_(blocks), warehouse)) > SAMPLE_ROWS // 10:
                return rows
    return await rows_of(query.from_(node.copy()), warehouse)


async def _count(node: exp.Table, warehouse: Warehouse) -> int:
    head = exp.select(exp.alias_(exp.convert(1), "one")).from_(node.copy()).limit(COUNTED_ROWS + 1)
    try:
        [(count,)] = await rows_of(exp.select(exp.Count(this=exp.Star())).from_(head.subquery("head")), warehouse)
    except QueryTimedOut:
        return COUNTED_ROWS + 1
    return int(count)


def _tally(sample: Sequence[Row], at: int) -> Counter[Any]:
    cells = (row[at] for row in sample if row[at] is not None)
    return Counter(OPAQUE if isinstance(cell, dict | list | tuple | bytes | memoryview) else cell for cell in cells)
