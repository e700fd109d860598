"""Results as JSON: typed for a cache, plain for the command line."""

import json
import math
from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from typing import Any
from uuid import UUID

from warehouse.protocol import Result

VERSION = 1

# A type that JSON lacks is stored as {tag: value}. A datetime is also a date, so it goes first.
_TYPES: dict[str, tuple[type, Callable[[Any], Any], Callable[[Any], Any]]] = {
    "decimal": (Decimal, str, Decimal),
    "timestamp": (datetime, datetime.isoformat, datetime.fromisoformat),
    "date": (date, date.isoformat, date.fromisoformat),
    "time": (time, time.isoformat, time.fromisoformat),
    "interval": (timedelta, lambda span: [span.days, span.seconds, span.microseconds], lambda parts: timedelta(*parts)),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "uuid": (UUID, str, UUID),
    "list": (list, lambda cells: [*map(_pack, cells)], lambda cells: [*map(_unpack, cells)]),
    "tuple": (tuple, lambda cells: [*map(_pack, cells)], lambda cells: tuple(map(_unpack, cells))),
    "map": (dict, lambda cells: [*map(_pack, cells.items())], lambda pairs: dict(map(_unpack, pairs))),
}


def dump(result: Result) -> bytes:
    """A cell of a type that only its driver knows, such as a range, is stored as its text."""
    rows = [[*map(_pack, row)] for row in result.rows]
    return json.dumps({"version": VERSION, "columns": result.columns, "rows": rows, "cut": result.cut}).encode()


def load(data: bytes) -> Result:
    """Raises ValueError if the data is not in this version's format."""
    match json.loads(data):
        case {"version": version, "columns": columns, "rows": rows, "cut": cut} if version == VERSION:
            return Result(tuple(columns), [tuple(map(_unpack, row)) for row in rows], cut)
    raise ValueError("not a stored result of a known version")


def plain(cell: Any) -> Any:
    """Numbers as JSON numbers and dates in ISO form. JSON has no infinity or NaN, so those are text."""
    match cell:
        case None | bool() | int() | str():
            return cell
        case Decimal() if cell.is_finite() and cell == cell.to_integral_value():
            return int(cell)
        case float() | Decimal():
            return float(cell) if math.isfinite(cell) else str(Decimal(cell))
        case date() | time():
            return cell.isoformat()
        case bytes():
            return cell.hex()
        case list() | tuple():
            return [plain(item) for item in cell]
        case dict():
            return {str(key): plain(item) for key, item in cell.items()}
    return str(cell)


def _pack(cell: Any) -> Any:
    if cell is None or isinstance(cell, str | int | float):
        return cell
    for tag, (kind, write, _) in _TYPES.items():
        if isinstance(cell, kind):
            return {tag: write(cell)}
    return str(cell)


def _unpack(cell: Any) -> Any:
    if not isinstance(cell, dict):
        return cell
    [(tag, value)] = cell.items()
    return _TYPES[tag][2](value)
