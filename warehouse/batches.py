"""Collects rows into batches of bounded size."""

from collections.abc import Iterable
from typing import Any

from warehouse.protocol import Row

BATCH_ROWS = 2000
BATCH_BYTES = 4 * 2**20
_SIZED = frozenset({str, bytes})
_NESTED = frozenset({list, tuple, dict})


def weight(cells: Iterable[Any]) -> int:
    """Roughly the bytes that the cells take to send."""
    total = 0
    for cell in cells:
        kind = type(cell)
        if kind in _SIZED:
            total += len(cell)
        elif kind in _NESTED:
            total += weight(cell.items() if kind is dict else cell)
        else:
            total += 8
    return total


class Batch:
    def __init__(self) -> None:
        self.rows: list[Row] = []
        self._bytes = 0

    def add(self, row: Row) -> None:
        self.rows.append(row)
        self._bytes += weight(row)

    @property
    def full(self) -> bool:
        return len(self.rows) >= BATCH_ROWS or self._bytes >= BATCH_BYTES
