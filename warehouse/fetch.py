"""A query's result in memory, within limits."""

from contextlib import aclosing

from warehouse.batches import weight
from warehouse.protocol import Limits, Result, ResultTooLarge, Row, Warehouse


async def fetch(warehouse: Warehouse, sql: str, limits: Limits = Limits()) -> Result:  # noqa: B008 - frozen
    """The query is sent as it is and reading stops at the row limit, so the limit cannot change an aggregate."""
    columns: tuple[str, ...] = ()
    rows: list[Row] = []
    size = 0
    async with aclosing(warehouse.stream(sql, limits.seconds)) as batches:
        async for batch in batches:
            columns = batch.columns
            kept = batch.rows[: limits.rows - len(rows)]
            size += weight(kept)
            if size > limits.bytes:
                raise ResultTooLarge(f"the result is larger than {limits.bytes:,} bytes")
            rows += kept
            if len(kept) < len(batch.rows):
                return Result(columns, rows, cut=True)
    return Result(columns, rows)
