"""One month can be labelled in many ways, and none of them is a wrong figure."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from typing import Any

from babel.dates import get_month_names

from pipeline.language.texts import LANGUAGES

Column = tuple[Any, ...]

MONTHS = {
    name.lower().rstrip("."): number
    for language in LANGUAGES
    for width in ("wide", "abbreviated")
    for context in ("stand-alone", "format")
    for number, name in get_month_names(width, context, language).items()
} | {f"{number:02}": number for number in range(1, 13)}
NAME_OF_PART = re.compile(r"mon|quarter|year|extract|date_part|месяц|квартал|год", re.IGNORECASE)


def in_one_form(column: Column) -> Column:
    """A column of "2025-05" or "May 2025" becomes first days, and one of "May" or "05" becomes numbers."""
    with suppress(ValueError):
        return tuple(map(_month, column))
    return column


def parts_of_dates(column: Column) -> Iterator[Column]:
    """For a column of the first days of months: the numbers of their months, quarters and years."""
    try:
        days = [date.fromisoformat(cell) for cell in column]
    except (TypeError, ValueError):
        return
    if days and all(day.day == 1 for day in days):
        yield tuple(day.month for day in days)
        yield tuple(day.year for day in days)
        yield tuple(str(day.year) for day in days)
        if all(day.month % 3 == 1 for day in days):
            yield tuple(day.month // 3 + 1 for day in days)


def may_hold_parts(names: Sequence[str], rows: int) -> bool:
    """A lone 5 could as well be a count, unless its column is called a month."""
    return rows > 1 or any(map(NAME_OF_PART.search, names))


def _month(cell: object) -> str | int:
    parts = re.split(r"[\s./-]+", cell.strip().lower()) if isinstance(cell, str) else []
    years = [part for part in parts if re.fullmatch(r"(19|20)\d\d", part)]
    months = [MONTHS[part] for part in parts if part in MONTHS]
    if len(months) != 1 or len(years) > 1 or len(parts) != len(years) + 1:
        raise ValueError(cell)
    return f"{years[0]}-{months[0]:02}-01" if years else months[0]
