"""Small questions that the loader asks of the data. An answer is cached for as long as the table's values are."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlglot import exp

from knowledge import cache
from knowledge.conditions import column_sql
from knowledge.scan import Scan, digest, scalar
from knowledge.tables import Table
from warehouse.fetch import fetch
from warehouse.protocol import Limits, QueryFailed, QueryTimedOut, ResultTooLarge, Warehouse
from warehouse.translate import translate

_MAX_ROWS = 20_000


@dataclass(frozen=True)
class Probe:
    warehouse: Warehouse
    cache_dir: Path
    scans: Mapping[str, Scan]

    async def rows(self, table: Table, select: exp.Select, seconds: float = 10) -> list[list[Any]] | None:
        """The rows of a query over the table's stored columns. None if it fails, is too slow or gives too many."""
        dialect = self.warehouse.dialect
        sql = translate(select, dialect, table.stored_kinds).sql(dialect)
        path, key = self.cache_dir / "probes" / f"{digest(sql)}.json", digest(self.warehouse.stamp())
        kept = await asyncio.to_thread(cache.load, path, key, self.scans[table.card.table].read_at)
        if kept is None:
            kept = {"read_at": time.time(), "rows": await self._read(sql, seconds)}
            await asyncio.to_thread(cache.save, path, key, kept)
        rows: list[list[Any]] | None = kept["rows"]
        return rows

    async def _read(self, sql: str, seconds: float) -> list[list[Any]] | None:
        try:
            result = await fetch(self.warehouse, sql, Limits(seconds=seconds, rows=_MAX_ROWS))
        except (QueryFailed, QueryTimedOut, ResultTooLarge):
            return None
        return None if result.cut else [[scalar(cell) for cell in row] for row in result.rows]


def day_of(table: Table, time: str) -> exp.Expr:
    return exp.cast(column_sql(table, time), "date")
