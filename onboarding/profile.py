"""What a table's rows look like, at a cost that does not grow with the table."""

import asyncio
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from math import isfinite
from typing import Any

from sqlglot import exp

from onboarding.declared import Declared
from onboarding.naming import own, spelled, thing_in, without, wording
from onboarding.vocabulary import in_full, parted
from warehouse.fetch import fetch
from warehouse.protocol import Kind, Limits, QueryFailed, QueryTimedOut, Row, Warehouse

SAMPLE_ROWS = 20_000
COUNTED_ROWS = 5_000_000  # No table larger than this is ever read whole.
LIMITS = Limits(seconds=30, rows=SAMPLE_ROWS, bytes=2**30)
_SAMPLES_BY_BLOCK = {"postgres", "duckdb"}
# Stands for a cell that is a document, an array or a blob.
OPAQUE = object()
_RENAMED = 0.1  # The share of things that may have two names, or share one.
_NESTED = (dict, list, tuple, bytes, memoryview)


@dataclass(frozen=True)
class Profile:
    name: str  # As its card names it.
    node: exp.Table
    kinds: Mapping[str, Kind]
    declared: Declared
    rows: int  # Exact up to COUNTED_ROWS, and an estimate or a lower bound beyond.
    cells: Mapping[str, Sequence[Any]]  # The sample, by column.
    seen: Mapping[str, Counter[Any]]  # Each column's values in the sample, without NULL.

    @property
    def sampled(self) -> int:
        return len(next(iter(self.cells.values())))

    @cached_property
    def title(self) -> str:
        bare = parted(without("table_affix", self.node.name) or self.node.name)
        return wording(bare, self.declared.title, self.declared.comment)[0]

    @cached_property
    def thing(self) -> str:
        """What the table is named after, in the singular."""
        return thing_in(parted(self.declared.title or self.node.name))

    @cached_property
    def titles(self) -> Mapping[str, str]:
        """What people call each column: its header in a file, a short comment, or else its name."""
        given, comments = self.declared.titles, self.declared.comments
        names = _without_language(_without_prefix([_undotted(given.get(name, name)) for name in self.kinds]))
        return {
            name: wording(said, said if name in given else "", comments.get(name, ""))[0]
            for name, said in zip(self.kinds, (in_full(parted(it)) for it in names), strict=True)
        }

    def names(self, column: str) -> tuple[str, str]:
        return column, self.titles[column]

    def is_numeric(self, column: str) -> bool:
        return self.kinds[column] in {"integer", "number"}

    def is_whole(self, column: str) -> bool:
        return self.is_numeric(column) and all(value % 1 == 0 for value in self.numbers(column))

    def numbers(self, column: str) -> list[float]:
        """Its distinct finite numbers."""
        return [float(value) for value in self.seen[column] if _is_finite(value)]

    def number_rows(self, *columns: str) -> list[tuple[float, ...]]:
        """Some columns of the sample, in the rows where all of them hold finite numbers."""
        rows = zip(*(self.cells[name] for name in columns), strict=True)
        return [tuple(map(float, row)) for row in rows if all(map(_is_finite, row))]

    def commonest(self, column: str) -> list[Any]:
        return sorted(self.seen[column], key=lambda value: (-self.seen[column][value], str(value)))

    def share(self, column: str, holds: Callable[[str], object]) -> float:
        """The share of its distinct texts that pass a test."""
        texts = [value for value in self.seen[column] if isinstance(value, str) and value]
        return sum(bool(holds(text)) for text in texts) / len(texts) if texts else 0

    def repeats(self, column: str) -> bool:
        return len(self.seen[column]) < self.seen[column].total()

    def filled(self, column: str) -> float:
        return self.seen[column].total() / self.sampled if self.sampled else 0

    def pairs_with(self, column: str, other: str) -> bool:
        """Whether each decides the other, as a code and a name do."""
        return self.determines(column, other, _RENAMED) and self.determines(other, column, _RENAMED)

    def determines(self, column: str, other: str, tolerance: float = 0) -> bool:
        """Whether rows that agree in one column agree in the other, for all but a share of its repeated values."""
        allowed = tolerance * sum(count > 1 for count in self.seen[column].values()) if tolerance else 0
        first: dict[Any, Any] = {}
        exceptions = set()
        for ours, theirs in zip(self.cells[column], self.cells[other], strict=True):
            if ours is not None and theirs is not None and first.setdefault(ours, theirs) != theirs:
                exceptions.add(ours)
                if len(exceptions) > allowed:
                    return False
        return True


async def profile(
    name: str, node: exp.Table, kinds: Mapping[str, Kind], declared: Declared, warehouse: Warehouse
) -> Profile:
    sample = await _sample(node, kinds, declared.rows, warehouse)
    rows = len(sample)
    if rows == SAMPLE_ROWS or declared.rows > SAMPLE_ROWS:
        rows = declared.rows if declared.rows > COUNTED_ROWS else await _count(node, warehouse)
    cells = await asyncio.to_thread(lambda: {name: _column(sample, at) for at, name in enumerate(kinds)})
    seen = {name: Counter(cell for cell in column if cell is not None) for name, column in cells.items()}
    return Profile(name, node, kinds, declared, rows, cells, seen)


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


def _without_prefix(names: list[str]) -> list[str]:
    """A few letters that open every column's name, as in `l_quantity` and `l_tax`, say nothing."""
    parts = [spelled(name).partition(" ") for name in names]
    is_shared = len(names) > 3 and all(rest and first == parts[0][0] and len(first) <= 3 for first, _, rest in parts)
    return _without_prefix([rest for _, _, rest in parts]) if is_shared else names


def _without_language(names: list[str]) -> list[str]:
    """`EnglishProductName` is the product's name, unless another column is."""
    taken, bare = set(map(spelled, names)), [spelled(name).removeprefix("english ") for name in names]
    return [name if rest in taken else rest for name, rest in zip(names, bare, strict=True)]


def _undotted(name: str) -> str:
    """1C names a thing's attribute with a dot: "Customer.Region" is the customer's region."""
    found = re.fullmatch(r"([А-ЯЁ][а-яё]{3,})\.([А-ЯЁ][\w ]+)", name)
    return own(spelled(found[2]), found[1].lower()) if found else name


def _column(sample: Sequence[Row], at: int) -> list[Any]:
    return [OPAQUE if isinstance(row[at], _NESTED) else row[at] for row in sample]


def _is_finite(cell: object) -> bool:
    """SQLite may keep text in a column of numbers."""
    return isinstance(cell, int | float | Decimal) and isfinite(cell)
