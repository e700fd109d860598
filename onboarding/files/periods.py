"""Periods in the names of columns, sheets and files."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date
from typing import NamedTuple

from onboarding.files.dates import MONTHS

_YEAR, _MONTH, _DAY = r"(?P<year>(?:19|20)\d\d)", r"(?P<month>0?[1-9]|1[0-2])", r"(?P<day>[0-3]?\d)"
_WORD = rf"(?P<word>{'|'.join(sorted(MONTHS, key=len, reverse=True))})(?![^\W\d])\.?"
_FORMS = [
    re.compile(rf"(?<!\d)(?:{form})(?!\d)(?: ?г(?:ода?)?\b\.?)?", re.IGNORECASE)
    for form in (
        rf"{_YEAR}[-./ ]{_MONTH}(?:[-./ ]{_DAY})?",
        rf"{_YEAR}(?P<month>0[1-9]|1[0-2])(?P<day>[0-3]\d)?",
        rf"(?:{_DAY}\.)?{_MONTH}[-./ ]{_YEAR}",
        rf"{_YEAR}[-, ]+{_WORD}",
        rf"(?<![^\W\d]){_WORD}(?:[-,' ]*(?:{_YEAR}|(?P<short_year>[1-3]\d)))?",
    )
]
_SPAN = re.compile(
    r"\b(?:q[1-4]|h[12]|[1-4iv]{1,3} ?(?:кв\w*|q)\.?|кв\w*\.? ?[1-4]|(?:19|20)\d\d(?: ?г\w*\.?)?)(?!\w)", re.I
)
_FULL_DATE = re.compile(r"\d\d?[./]\d\d?[./]\d{4}|\d{4}[-._]\d\d[-._]\d\d")


class Period(NamedTuple):
    month: int
    year: int | None
    day: int | None
    text: str  # As it is written.
    rest: str  # What else the name says.


def find_period(name: str) -> Period | None:
    """The month or the day in a name such as `Plan, Mar 2024` or `sales_2024-03`."""
    name = name.replace("_", " ")
    if not (found := next(filter(None, (form.search(name) for form in _FORMS)), None)):
        return None
    parts = {key: text for key, text in found.groupdict().items() if text}
    month = int(parts.get("month") or MONTHS[parts["word"].lower()])
    year = 2000 + int(parts["short_year"]) if "short_year" in parts else int(parts.get("year", 0)) or None
    return Period(month, year, int(parts.get("day", 0)) or None, found[0], _trimmed(name.replace(found[0], " ", 1)))


def without_period(name: str) -> str:
    """What `Sales, March`, `Sales Q2` and `Sales 2024` have in common."""
    period = find_period(name)
    rest = _trimmed(_SPAN.sub(" ", period.rest if period else name.replace("_", " ")))
    # A month's number often stands beside its name, so that the files sort well.
    return _trimmed(re.sub(r"\b0?%d\b" % period.month, " ", rest)) if period else rest  # noqa: UP031


def has_period(name: str) -> bool:
    return bool(find_period(name) or _SPAN.search(name.replace("_", " ")))


def stated_year(*texts: str) -> int | None:
    """The year in the first of these texts that names any. A lone full date is likely that of the export."""
    for text in texts:
        text = _FULL_DATE.sub(" ", text) if len(_FULL_DATE.findall(text)) == 1 else text
        if years := re.findall(r"(?<!\d)20\d\d(?!\d)", text):
            return int(years[0])
    return None


def first_days(periods: Sequence[Period], year: int | None) -> list[date] | None:
    """Where each period begins. A month with no year follows the one before it, and `year` is that of the first."""
    days: list[date] = []
    with suppress(ValueError):
        for period in periods:
            if not period.year and days:
                year = days[-1].year + (period.month < days[-1].month)
            days.append(date(period.year or year or 0, period.month, period.day or 1))
        return days
    return None


def _trimmed(text: str) -> str:
    return re.sub(r"(^| )(за|на|for)$", "", " ".join(text.replace("()", "").split()).strip(" ,.-–—:"), flags=re.I)
