"""The functions that translated queries need and SQLite lacks."""

import math
import re
import sqlite3
from collections.abc import Callable
from datetime import date
from functools import cache
from typing import Any


def add_functions(connection: sqlite3.Connection) -> None:
    for change in (str.lower, str.upper):  # SQLite's versions handle only ASCII.
        connection.create_function(change.__name__, 1, _on_text(change), deterministic=True)
    connection.create_function("iso_date", 5, cache(_iso_date), deterministic=True)
    connection.create_aggregate("percentile_cont", 2, _Percentile)  # type: ignore[arg-type]


def _on_text(change: Callable[[str], str]) -> Callable[[Any], str | None]:
    return lambda value: None if value is None else change(str(value))


def _iso_date(text: Any, pattern: str, year: int, month: int, day: int) -> str | None:
    """The last three arguments are numbers of the pattern's groups."""
    if text is None:
        return None
    if not (found := re.match(pattern, str(text))):
        raise ValueError("not a date")
    return date(*map(int, found.group(year, month, day))).isoformat()


class _Percentile:
    def __init__(self) -> None:
        self._values: list[float] = []
        self._level = 0.0

    def step(self, value: float | None, level: float) -> None:
        self._level = level
        if value is not None:
            self._values.append(value)

    def finalize(self) -> float | None:
        if not self._values:
            return None
        self._values.sort()
        place = self._level * (len(self._values) - 1)
        below, above = self._values[math.floor(place)], self._values[math.ceil(place)]
        return below + (above - below) * (place % 1)
