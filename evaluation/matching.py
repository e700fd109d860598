"""Whether an answer's rows are the gold query's."""

import math
import re
from collections import deque
from collections.abc import Iterator, Sequence
from typing import Any

from evaluation.labels import in_one_form, may_hold_parts, parts_of_dates
from warehouse.codec import plain
from warehouse.protocol import Result

Value = int | float | str | None
Table = Sequence[tuple[Value, ...]]
Places = Sequence[int | None]  # For each gold column, the decimals that its query rounds it to.

_MIDNIGHT = re.compile(r"(\d{4}-\d\d-\d\d)[T ]00:00:00(?:Z|[+-]\d\d:\d\d)?")


class _Rounded(float):
    """A gold figure that its query has rounded."""

    places: int


def holds_columns(gold: Result, answer: Result, *, ordered: bool, places: Places = ()) -> bool:
    """Whether some of the answer's columns, in any order and under any names, give exactly the gold rows."""
    wanted, given = table_of(gold, places), table_of(answer)
    if len(wanted) != len(given) or answer.cut:
        return False
    ways = _labellings(wanted, given, gold.columns, answer.columns)
    return not wanted or any(any(_extensions((), *tables, ordered)) for tables in ways)


def _labellings(
    wanted: Table, given: Table, gold_names: Sequence[str], names: Sequence[str]
) -> Iterator[tuple[Table, Table]]:
    """The two tables as they are, and then with their months written alike."""
    yield wanted, given
    ours, theirs = ([in_one_form(column) for column in zip(*table, strict=True)] for table in (wanted, given))
    parts = [part for column in theirs for part in parts_of_dates(column) if may_hold_parts(gold_names, len(wanted))]
    yield list(zip(*ours, strict=True)), list(zip(*theirs, *parts, strict=True))
    months = [next(parts_of_dates(column), column) for column in ours]
    if months != ours and may_hold_parts(names, len(given)):
        yield list(zip(*months, strict=True)), list(zip(*theirs, strict=True))


def holds_numbers(gold: Result, answer: Result, places: Places = ()) -> bool:
    """Whether every gold number is somewhere in an answer that is no longer than a list of them."""
    numbers = [cell for row in table_of(gold, places) for cell in row if isinstance(cell, int | float)]
    cells = {cell for row in table_of(answer) for cell in row}
    if not numbers:
        return holds_columns(gold, answer, ordered=False)
    return len(answer.rows) <= len(numbers) and all(any(equal(one, cell) for cell in cells) for one in numbers)


def _extensions(chosen: tuple[int, ...], wanted: Table, given: Table, ordered: bool) -> Iterator[bool]:
    """Gives the next gold column a partner, and goes on only while the rows still agree."""
    if len(chosen) == len(wanted[0]):
        yield True
        return
    part = [row[: len(chosen) + 1] for row in wanted]
    # Identical columns are interchangeable, and trying each of them would take factorial time.
    free = {column: at for at, column in enumerate(zip(*given, strict=True)) if at not in chosen}
    for columns in ((*chosen, at) for at in free.values()):
        if _same_rows(part, [tuple(row[at] for at in columns) for row in given], ordered):
            yield from _extensions(columns, wanted, given, ordered)


def _same_rows(wanted: Table, given: Table, ordered: bool) -> bool:
    if ordered:
        return all(map(_same_row, wanted, given))
    # Sorting brings partners close. Rounding can still swap neighbours, so each row looks further if it must.
    waiting = deque(sorted(given, key=_rank))
    for row in sorted(wanted, key=_rank):
        at = next((at for at, other in enumerate(waiting) if _same_row(row, other)), None)
        if at is None:
            return False
        del waiting[at]
    return True


def _same_row(one: tuple[Value, ...], other: tuple[Value, ...]) -> bool:
    return one == other or all(map(equal, one, other))


def _rank(row: tuple[Value, ...]) -> tuple[list[str], list[float]]:
    numbers = [cell for cell in row if isinstance(cell, int | float)]
    return [repr(cell) for cell in row if not isinstance(cell, int | float)], numbers


def equal(one: Value, other: Value) -> bool:
    if not (isinstance(one, int | float) and isinstance(other, int | float)) or type(one) is type(other) is int:
        return one == other
    if isinstance(one, _Rounded) and abs(one - other) <= 0.5001 * 10**-one.places:
        return True
    return math.isclose(one, other, rel_tol=1e-6, abs_tol=1e-9) or _rounds_to(one, other) or _rounds_to(other, one)


def _rounds_to(exact: float, rounded: float) -> bool:
    """To two decimals or more, and never to zero, which is what integer division gives."""
    places = next((places for places in range(2, 7) if round(rounded, places) == rounded), None)
    return bool(rounded and places and abs(exact - rounded) <= 0.5001 * 10**-places)


def table_of(result: Result, places: Places = ()) -> Table:
    places = places if len(places) == len(result.columns) else [None] * len(result.columns)
    return [tuple(map(_rounded, map(_value, row), places)) for row in result.rows]


def _rounded(value: Value, places: int | None) -> Value:
    if places is None or not isinstance(value, int | float):
        return value
    number = _Rounded(value)
    number.places = places
    return number


def _value(cell: Any) -> Value:
    value = plain(cell)
    if isinstance(value, str):
        return midnight[1] if (midnight := _MIDNIGHT.fullmatch(value)) else value
    if isinstance(value, bool):
        return int(value)
    return value if value is None or isinstance(value, int | float) else repr(value)
