"""The period parser: symbols such as `from 1 to 15 Month(6)` become days."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, timedelta
from typing import cast

from pipeline.period import DAY, MONTHS, Grain, Period, step, whole

YEARS = range(1900, 2101)


@dataclass(frozen=True)
class Word:
    """A calendar word that carries a number or a unit: `month 5`, `unit week`, `back 1`, `nth 2`."""

    kind: str
    value: int | Grain


@dataclass(frozen=True)
class Digits:
    """A date in figures, in the order day, month, year. Parts may be absent."""

    day: int | None
    month: int
    year: int | None


Symbol = int | str | Word | Digits
Symbols = Sequence[Symbol]


class ImpossibleDate(ValueError):
    pass


@dataclass(frozen=True)
class Dated:
    """A period that may still lack its year."""

    at: Callable[[int], Period]
    year: int | None = None

    def latest(self, begun_by: date) -> Period:
        return self._first_of(range(begun_by.year, begun_by.year - 9, -1), lambda period: period.first <= begun_by)

    def earliest(self, ending_from: date) -> Period:
        return self._first_of(range(ending_from.year, ending_from.year + 9), lambda period: period.last >= ending_from)

    def _first_of(self, years: range, fits: Callable[[Period], bool]) -> Period:
        for year in [self.year] if self.year else years:
            with suppress(ValueError):  # 29 February waits for a leap year.
                if fits(period := self.at(year)) or self.year:
                    return period
        raise ImpossibleDate


def period_of(symbols: Symbols, today: date) -> Period | None:
    if span := _span(symbols, today):
        return span
    dated = point(symbols, today)
    return dated.latest(today) if dated else None


def point(symbols: Symbols, today: date) -> Dated | None:
    """One day, week, month and so on."""
    if relative := _relative(symbols, today):
        return Dated(lambda _: relative, relative.first.year)
    match symbols:
        case ["start" | "end" as edge, *rest] if inner := point(_with_this(rest), today):
            return Dated(lambda year: _edge(inner.at(year), edge), inner.year)
        case [Digits(day, month, year)]:
            return Dated(
                _yearly([day, Word("month", month)] if day is not None else [Word("month", month)]) or _never, year
            )
        case [int(year), *rest] if year in YEARS and (at := _yearly(rest)):
            return Dated(at, year)
    for split in range(len(symbols), -1, -1):
        year = _year(symbols[split:], today, short=split > 0 and symbols[split - 1] != "to")
        if (year or split == len(symbols)) and (at := _yearly(symbols[:split]) if split else _whole_year):
            return Dated(at, year) if symbols else None
    return None


def _span(symbols: Symbols, today: date) -> Period | None:
    match symbols:
        case ["all", "time"]:
            return Period(date.min, date.max)
        case ["from" | "between", *rest] if closed := _closed(
            rest, today, ("to", "until", "and")[: 2 + (symbols[0] == "between")]
        ):
            return closed
        case ["from", *rest] if start := point(rest, today):
            return _ordered(start.latest(today).first, today)
        case ["after", *rest] if start := point(rest, today):
            return _ordered(start.latest(today).last + DAY, today)
        case ["until" | "before", *rest] if end := point(rest, today):
            last = end.latest(today)
            return Period(date.min, last.last if last.days == 1 and symbols[0] == "until" else last.first - DAY)
    return _closed(symbols, today, ("to",))


def _closed(symbols: Symbols, today: date, joints: Sequence[str]) -> Period | None:
    """Two ends, either of which may borrow its month and year from the other."""
    for at in (at for at, symbol in enumerate(symbols) if symbol in joints):
        left, right = list(symbols[:at]), list(symbols[at + 1 :])
        match left, right:
            case [int(day) | Word("nth", int(day))], [Digits(int(), month, _)] if day not in YEARS:
                left = [Digits(day, month, None)]
            case [int(day) | Word("nth", int(day))], [int() | Word("nth"), Word() as unit, *_] if day not in YEARS:
                left.append(unit)
            case [Word("month") as month_name, int() | Word("nth")], [int(day) | Word("nth", int(day)), *_] if (
                day not in YEARS
            ):
                right = right if point(right, today) else [month_name, Word("nth", day), *right[1:]]
        start, end = point(left, today), point(right, today)
        if start and end:
            first = start.latest(min(end.latest(today).last, date.max) if end.year else today).first
            last = end.earliest(first).last
            if not start.year and not end.year and (first.month, first.year + 1) == (last.month, last.year):
                raise ImpossibleDate  # "From 20 to 10 May" is a slip, not a year.
            return _ordered(first, last)
    return None


def _relative(symbols: Symbols, today: date) -> Period | None:
    match symbols:
        case [Word("days_ago", int(days))] | [int(days), Word("unit", "day"), "ago"]:
            return whole("day", today - timedelta(days))
        case (
            [Word("back", 0), Word("unit", str(unit))]
            | [Word("to_date", str(unit))]
            | [Word("unit", str(unit)), "to", "date"]
            | ["so", "far", Word("back", 0), Word("unit", str(unit))]
            | [Word("back", 0), Word("unit", str(unit)), "so", "far"]
        ):
            return Period(whole(unit, today).first, today)
        case [Word("back", int(count)), Word("unit", str(unit))]:
            return whole(unit, whole(unit, today).first - step(unit, count))
        case ["recent", Word("unit", str(unit))]:
            return _last(1, unit, today)
        case ["six_months"] | ["recent" | Word("back", 1), "six_months"]:
            return _last(6, "month", today)
        case (
            ["recent" | Word("back", 1), int(count), Word("unit", str(unit))]
            | [int(count), "recent" | Word("back", 1), Word("unit", str(unit))]
            | [int(count), Word("unit", "day" | "week" | "month" as unit)]
        ) if 0 < count < 1000 and today.year - count // (12 if unit == "month" else 1 if unit in MONTHS else 52) > 1:
            return _last(count, unit, today)
        case [int(count), Word("unit", "year")] if 0 < count < 10:
            return _last(count, "year", today)
        case [Word("weekday", int(weekday))]:
            return whole("day", today - timedelta((today.weekday() - weekday) % 7))
        case [Word("back", int(weeks)), Word("weekday", int(weekday))] | [
            Word("weekday", int(weekday)),
            Word("back", int(weeks)),
            Word("unit", "week"),
        ] if len(symbols) == 3 or weeks == 0 or weekday >= today.weekday():
            # On Thursday, "last Monday" is either of two days, so it is left unread.
            return whole("day", whole("week", today).first + timedelta(weekday - 7 * weeks))
    return None


def _yearly(symbols: Symbols) -> Callable[[int], Period] | None:
    """Something that comes once a year."""
    match symbols:
        case [Word("month", int(month))]:
            return lambda year: whole("month", date(year, month, 1))
        case [int(day) | Word("nth", int(day)), Word("month", int(month))] | [
            Word("month", int(month)),
            Word("nth", int(day)),
        ] if day < 100:
            return lambda year: whole("day", date(year, month, day))
        case [Word("nth", 1 | 2 as nth), Word("unit", "half"), Word("month", int(month))]:
            return lambda year: Period(
                date(year, month, 1 if nth == 1 else 16),
                date(year, month, 15) if nth == 1 else whole("month", date(year, month, 1)).last,
            )
        case [int(nth) | Word("nth", int(nth)), Word("unit", "quarter" | "half" as unit)] | [
            Word("unit", "quarter" | "half" as unit),
            int(nth),
        ] if nth < 10:
            return lambda year: whole(cast(Grain, unit), date(year, (nth - 1) * MONTHS[cast(Grain, unit)] + 1, 1))
        case [Word("nth"), Word("unit", "quarter" | "half"), Word("unit", "year")]:  # "The first half of the year".
            return _yearly(symbols[:2])
        case [Word("nth", int(nth)), Word("unit", "week")] | [Word("unit", "week"), int(nth)] if nth < 100:
            return lambda year: whole("week", date.fromisocalendar(year, nth, 1))
        case [int(count), Word("unit", "month")] if count <= 12:  # With a year: «9 месяцев 2024 года».
            return lambda year: Period(date(year, 1, 1), whole("month", date(year, count, 1)).last)
        case [Word("season", int(month))] if month < 12:  # A winter belongs to two years.
            return lambda year: Period(date(year, month, 1), date(year, month + 3, 1) - DAY)
    return None


def _year(symbols: Symbols, today: date, short: bool) -> int | None:
    """Two figures are a year after a month or a quarter, or before the word "year"."""
    match symbols:
        case [int(year) | Word("nth", int(year))] | [int(year) | Word("nth", int(year)), Word("unit", "year")] if (
            year in YEARS
        ):
            return year
        case [int(year), *unit] if (
            10 <= year <= today.year % 100 + 1 and unit in ([Word("unit", "year")], [])[: 1 + short]
        ):
            return 2000 + year
        case [Word("back", int(count)), Word("unit", "year")]:
            return today.year - count
    return None


def _with_this(symbols: Symbols) -> Symbols:
    """ "The start of the year" is the start of this year."""
    return [Word("back", 0), *symbols] if len(symbols) == 1 and getattr(symbols[0], "kind", "") == "unit" else symbols


def _whole_year(year: int) -> Period:
    return whole("year", date(year, 1, 1))


def _never(_: int) -> Period:
    raise ImpossibleDate


def _edge(period: Period, edge: str) -> Period:
    return whole("day", period.first if edge == "start" else period.last)


def _last(count: int, unit: Grain, today: date) -> Period:
    """Whole units before the current one."""
    current = whole(unit, today).first
    return Period(current - step(unit, count), current - DAY)


def _ordered(first: date, last: date) -> Period:
    if first > last:
        raise ImpossibleDate
    return Period(first, last)
