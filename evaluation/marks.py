"""Which cells of a wrong answer differ from the gold ones."""

from collections import Counter
from collections.abc import Hashable, Sequence

from evaluation.matching import Table, Value, equal, table_of
from warehouse.protocol import Result

Marks = dict[int, list[int]]  # The columns that differ in each row.

COMPARED_ROWS = 200  # Of those that have no equal, on each side.


def differing_cells(gold: Result, answer: Result) -> tuple[Marks, Marks]:
    """Each gold column is set against the answer's likeliest one, and each row against the row most like it."""
    wanted, given = table_of(gold), table_of(answer)
    pairs = _paired_columns(wanted, given)
    ours, theirs = [at for at, _ in pairs], [at for _, at in pairs]
    unpaired = [at for at in range(len(gold.columns)) if at not in ours]
    left = [tuple(row[at] for at in ours) for row in wanted]
    right = [tuple(row[at] for at in theirs) for row in given]
    lone_left, lone_right = _without_equal(left, right), _without_equal(right, left)
    in_gold = _marks(lone_left, lone_right, ours)
    in_gold |= {row: [*in_gold.get(row, ()), *unpaired] for row in range(len(wanted)) if unpaired}
    return in_gold, _marks(lone_right, lone_left, theirs)


def _paired_columns(wanted: Table, given: Table) -> list[tuple[int, int]]:
    def likeness(one: Sequence[Value], other: Sequence[Value]) -> tuple[int, bool]:
        shared = Counter(map(_key, one)) & Counter(map(_key, other))
        return shared.total(), isinstance(one[0], str) == isinstance(other[0], str)

    ours, theirs = (list(enumerate(zip(*table, strict=True))) for table in (wanted, given))
    scores = {(i, j): likeness(one, other) for i, one in ours for j, other in theirs}
    pairs: dict[int, int] = {}
    for i, j in sorted(scores, key=scores.__getitem__, reverse=True):
        if i not in pairs and j not in pairs.values():
            pairs[i] = j
    return sorted(pairs.items())


def _without_equal(rows: Table, others: Table) -> dict[int, tuple[Value, ...]]:
    spare = Counter(tuple(map(_key, row)) for row in others)
    lone: dict[int, tuple[Value, ...]] = {}
    for number, row in enumerate(rows):
        spare[key := tuple(map(_key, row))] -= 1
        if spare[key] < 0 and len(lone) < COMPARED_ROWS:
            lone[number] = row
    return lone


def _marks(rows: dict[int, tuple[Value, ...]], others: dict[int, tuple[Value, ...]], columns: list[int]) -> Marks:
    def differing(row: tuple[Value, ...], other: tuple[Value, ...]) -> list[int]:
        return [at for at, one, two in zip(columns, row, other, strict=True) if not equal(one, two)]

    found = {
        number: min((differing(row, other) for other in others.values()), key=len, default=columns)
        for number, row in rows.items()
    }
    return {number: cells for number, cells in found.items() if cells}


def _key(cell: Value) -> Hashable:
    return round(cell, 2) if isinstance(cell, float) else cell
