"""What a cell may mean as a date."""

import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from datetime import date, datetime
from functools import lru_cache

from babel.dates import get_month_names
from dateutil import parser

from onboarding.files.messages import Order
from onboarding.files.sheet import Cell

ORDERS: tuple[Order, ...] = ("dmy", "mdy", "ymd")
_YEARS = parser.parserinfo()  # Reads a two-digit year as the nearest such year.
MONTHS = {
    name.lower()[:length]: str(number)
    for locale in ("en", "ru")
    for names in (get_month_names("wide", "format", locale), get_month_names("wide", "stand-alone", locale))
    for number, name in names.items()
    for length in (3, 4, None)
}
_CLOCK = r"(?:,?[ T]+(?P<clock>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[AaPp][Mm])?(?: ?(?:Z|UTC|[-+]\d\d(?::?\d\d)?))?))?"
_DIGITS = re.compile(r"(\d{4}|\d\d?)(?P<between>[-./])(\d\d?)(?P=between)(\d{4}|\d\d?)(?: ?г\.?)?" + _CLOCK)
_WORDS = re.compile(
    r"(?:(?P<day>\d\d?)[- ](?P<month>[^\W\d]+)\.?|(?P<month_first>[^\W\d]+)\.? (?P<day_second>\d\d?))"
    r",?[- ](?P<year>\d{4}|\d\d)(?: ?г(?:ода|\.)?)?" + _CLOCK
)
_MONTH = re.compile(
    r"(?P<month>\d\d?|[^\W\d]+)\.?,?[-./ ](?P<year>\d{4})(?: ?г\.?)?|(?P<year_first>\d{4})[-/](?P<month_second>\d\d)"
)


def as_date(cell: Cell) -> Mapping[Order, datetime]:
    """The cell's value under each order of day, month and year that can explain it; empty if it is not a date."""
    if isinstance(cell, datetime):
        return dict.fromkeys(ORDERS, cell)
    return _parsed(cell) if isinstance(cell, str) and 6 <= len(cell) < 48 else {}


def as_month(cell: Cell) -> datetime | None:
    """The first day of `2024-03`, `03.2024` or `March 2024`."""
    found = _MONTH.fullmatch(cell.lower()) if isinstance(cell, str) else None
    if not found:
        return None
    month = found["month"] or found["month_second"]
    return as_date(f"{found['year'] or found['year_first']}-{MONTHS.get(month, month)}-1").get("ymd")


def orders_allowed(cells: Iterable[Cell]) -> set[Order]:
    """The orders that explain every date among the cells."""
    return set(ORDERS).intersection(*(readings for cell in cells if (readings := as_date(cell))))


@lru_cache(maxsize=2**18)
def _parsed(text: str) -> Mapping[Order, datetime]:
    days: dict[Order, tuple[str, str, str]] = {}
    if found := _DIGITS.fullmatch(text):
        first, between, second, third = found.groups()[:4]
        if len(first) == 4:
            days = dict.fromkeys(ORDERS, (first, second, third))
        elif len(third) == 4 or (len(third) == 2 and (between == "/" or len(second) == 2)):  # 1.2.10 is a version.
            days = {"dmy": (third, second, first), "mdy": (third, first, second)}
            if len(first) == len(third) == 2 and between == "-":
                days["ymd"] = (first, second, third)
    elif (found := _WORDS.fullmatch(text)) and (month := MONTHS.get((found["month"] or found["month_first"]).lower())):
        days = dict.fromkeys(ORDERS, (found["year"], month, found["day"] or found["day_second"]))
    readings = {}
    for order, (year, month, day) in days.items():
        with suppress(ValueError):
            midnight = date(_YEARS.convertyear(int(year), len(year) == 4), int(month), int(day))
            readings[order] = _moment(f"{midnight} {(found and found['clock']) or '00:00'}")
    return readings


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)  # A hundred times quicker, and enough for most files.
    except ValueError:
        return parser.parse(text)
