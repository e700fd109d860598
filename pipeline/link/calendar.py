"""The period parser: symbols such as `from 1 to 15 Month(6)` become days."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import cast

from knowledge.calendar import Calendar
from knowledge.period import DAY, MONTHS, Grain, Period, step, whole

YEARS = range(1900, 2101)
SHORTEST_MONTH = 28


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


@dataclass(frozen=True)
class Now:
    """What a relative period is counted from."""

    today: date
    calendar: Calendar

    def current(self, unit: Grain) -> Period:
        return whole(unit, self.today, self.calendar)

    def place_of(self, weekday: int) -> int:
        """How many days into the company's week a weekday is."""
        return (weekday - self.calendar.first_weekday) % 7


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
        if self.year is not None and self.year not in YEARS:
            raise ImpossibleDate
        for year in [self.year] if self.year else years:
            with suppress(ValueError):  # 29 February waits for a leap year.
                if fits(period := self.at(year)) or self.year:
                    return period
        raise ImpossibleDate


def period_of(symbols: Symbols, now: Now) -> Period | None:
    if "fiscal" in symbols:
        return _fiscal([symbol for symbol in symbols if symbol != "fiscal"], now)
    if span := _span(symbols, now):
        return span
    dated = point(symbols, now)
    return dated.latest(now.today) if dated else None


def _fiscal(symbols: Symbols, now: Now) -> Period | None:
    """Read in a calendar that is moved so that the fiscal year starts in January, and then moved back."""
    first_month = now.calendar.fiscal_month
    units = {it.value if it.kind in ("unit", "to_date") else it.kind for it in symbols if isinstance(it, Word)}
    if first_month == 1 or not units <= {"year", "half", "quarter", "back", "nth"}:
        return None
    offset = step("month", first_month - 1 - (12 if now.calendar.fiscal_named_by == "end" else 0))
    moved = replace(now, today=now.today - offset)
    found = period_of(symbols, moved)
    if not found or found.is_open or found.first.day != 1:
        return None
    return Period(found.first + offset, now.today if found.last == moved.today else found.last + DAY + offset - DAY)


def point(symbols: Symbols, now: Now) -> Dated | None:
    """One day, week, month and so on."""
    if relative := _relative(symbols, now):
        return Dated(lambda _: relative, relative.first.year)
    match symbols:
        case ["start" | "end" as edge, *rest] if inner := point(_with_this(rest), now):
            return Dated(lambda year: _edge(inner.at(year), edge), inner.year)
        case [Digits(day, month, year)]:
            return Dated(
                _yearly([day, Word("month", month)] if day is not None else [Word("month", month)], now) or _never, year
            )
        case [Word("odd_year"), Word("unit", "year")] | [Word("unit", "year"), Word("odd_year")]:
            return Dated(_never, 0)
        case [Word("nth", 1) | "recent" as side, int(count), Word("unit", "day"), *rest] if (
            0 < count <= SHORTEST_MONTH and (span := point(_with_this(rest), now))
        ):
            return Dated(lambda year: _days_at(span.at(year), count, at_end=side == "recent"), span.year)
        case [int(year), *rest] if year in YEARS and (at := _yearly(rest, now)):
            return Dated(at, year)
    for split in range(len(symbols), -1, -1):
        year = _year(symbols[split:], now.today, short=split > 0 and symbols[split - 1] != "to")
        if (year or split == len(symbols)) and (at := _yearly(symbols[:split], now) if split else _whole_year):
            return Dated(at, year) if symbols else None
    return None


def _span(symbols: Symbols, now: Now) -> Period | None:
    match symbols:
        case ["all", "time"]:
            return Period(date.min, date.max)
        case [Word("unit", "week"), "ending", *rest] if (end := point(rest, now)) and end.latest(now.today).days == 1:
            return Period(end.latest(now.today).last - 6 * DAY, end.latest(now.today).last)
        case [Word("unit", "week"), Word("month"), Word("nth"), *_] if start := point(symbols[1:], now):
            return whole("week", start.latest(now.today).first, now.calendar)  # "The week of June 2".
        case [Word("unit", "week"), *rest] if not _is_week_number(rest) and (days := _span(rest, now)):
            return days if days.days <= 7 else None  # "The week of 2-8 June".
        case ["from" | "between", *rest] if closed := _closed(
            rest, now, ("to", "until", "and")[: 2 + (symbols[0] == "between")]
        ):
            return closed
        case ["from", *rest] if start := point(rest, now):
            return _ordered(start.latest(now.today).first, now.today)
        case ["after", *rest] if start := point(rest, now):
            return _ordered(start.latest(now.today).last + DAY, now.today)
        case ["until" | "before", *rest] if end := point(rest, now):
            last = end.latest(now.today)
            return Period(date.min, last.last if last.days == 1 and symbols[0] == "until" else last.first - DAY)
    return _closed(symbols, now, ("to",))


def _closed(symbols: Symbols, now: Now, joints: Sequence[str]) -> Period | None:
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
                right = right if point(right, now) else [month_name, Word("nth", day), *right[1:]]
        start, end = point(left, now), point(right, now)
        if start and end:
            first = start.latest(min(end.latest(now.today).last, date.max) if end.year else now.today).first
            last = end.earliest(first).last
            if not start.year and not end.year and (first.month, first.year + 1) == (last.month, last.year):
                raise ImpossibleDate  # "From 20 to 10 May" is a slip, not a year.
            return _ordered(first, last)
    return None


def _relative(symbols: Symbols, now: Now) -> Period | None:
    match symbols:
        case [Word("days_ago", int(days))] | [int(days), Word("unit", "day"), "ago"]:
            return whole("day", now.today - timedelta(days))
        case (
            [Word("back", 0), Word("unit", str(unit))]
            | [Word("to_date", str(unit))]
            | [Word("unit", str(unit)), "to", "date"]
            | [Word("unit", str(unit)), "so", "far"]
            | ["so", "far", Word("back", 0), Word("unit", str(unit))]
            | [Word("back", 0), Word("unit", str(unit)), "so", "far"]
        ):
            return Period(now.current(unit).first, now.today)
        case [Word("back", int(count)), Word("unit", str(unit))]:
            return whole(unit, now.current(unit).first - step(unit, count), now.calendar)
        case ["recent", Word("unit", str(unit))]:
            return _last(1, unit, now)
        case ["six_months"] | ["recent" | Word("back", 1), "six_months"]:
            return _last(6, "month", now)
        case (
            ["recent" | Word("back", 1), int(count), Word("unit", str(unit))]
            | [int(count), "recent" | Word("back", 1), Word("unit", str(unit))]
            | [int(count), Word("unit", "day" | "week" | "month" as unit)]
        ) if (
            0 < count < 1000 and now.today.year - count // (12 if unit == "month" else 1 if unit in MONTHS else 52) > 1
        ):
            return _last(count, unit, now)
        case [int(count), Word("unit", "year")] if 0 < count < 10:
            return _last(count, "year", now)
        case [Word("back", 1), Word("month", int(month))] if month >= now.today.month:
            # In August, "last July" is either of two months, so it is left unread.
            return whole("month", date(now.today.year - 1, month, 1))
        case [Word("back", 1), "weekend"]:
            sunday = now.today - timedelta(now.today.isoweekday())
            return Period(sunday - DAY, sunday)
        case [Word("weekday", int(weekday))]:
            return whole("day", now.today - timedelta((now.today.weekday() - weekday) % 7))
        case [Word("back", int(weeks)), Word("weekday", int(weekday))] | [
            Word("weekday", int(weekday)),
            Word("back", int(weeks)),
            Word("unit", "week"),
        ] if len(symbols) == 3 or weeks == 0 or now.place_of(weekday) >= now.place_of(now.today.weekday()):
            # On Thursday, "last Monday" is either of two days, so it is left unread.
            return whole("day", now.current("week").first + timedelta(now.place_of(weekday) - 7 * weeks))
    return None


def _yearly(symbols: Symbols, now: Now) -> Callable[[int], Period] | None:
    """Something that comes once a year."""
    match symbols:
        case [Word("month", int(month))] | [Word("month", int(month)), Word("unit", "month")]:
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
            return _yearly(symbols[:2], now)
        case [Word("nth", int(nth)), Word("unit", "week")] | [Word("unit", "week"), int(nth)] if nth < 100:
            return lambda year: whole("week", date.fromisocalendar(year, nth, 1))
        case [int(count), Word("unit", "month")] if count <= 12:  # Said with a year: "9 months of 2024".
            return lambda year: Period(date(year, 1, 1), whole("month", date(year, count, 1)).last)
        case [Word("season", int(month))] if month < 12:  # A winter belongs to two years.
            return lambda year: Period(date(year, month, 1), date(year, month + 3, 1) - DAY)
    return None


def _year(symbols: Symbols, today: date, short: bool) -> int | None:
    """Two figures are a year after a month or a quarter, or before the word "year"."""
    match symbols:
        case (
            [int(year) | Word("nth", int(year))]
            | [int(year) | Word("nth", int(year)), Word("unit", "year")]
            | [Word("unit", "year"), int(year)]
        ) if year in YEARS:
            return year
        case [int(year), *unit] if (
            10 <= year <= today.year % 100 + 1 and unit in ([Word("unit", "year")], [])[: 1 + short]
        ):
            return 2000 + year
        case [Word("back", int(count)), Word("unit", "year")]:
            return today.year - count
    return None


def _is_week_number(symbols: Symbols) -> bool:
    """In "week 2 to week 8" the numbers count weeks, and in "week 2-8 June" they are days."""
    return not any(isinstance(it, Digits) or (isinstance(it, Word) and it.kind == "month") for it in symbols)


def _days_at(period: Period, count: int, *, at_end: bool) -> Period:
    length = timedelta(min(count, period.days) - 1)
    return Period(period.last - length, period.last) if at_end else Period(period.first, period.first + length)


def _with_this(symbols: Symbols) -> Symbols:
    """ "The start of the year" is the start of this year."""
    return [Word("back", 0), *symbols] if len(symbols) == 1 and getattr(symbols[0], "kind", "") == "unit" else symbols


def _whole_year(year: int) -> Period:
    return whole("year", date(year, 1, 1))


def _never(_: int) -> Period:
    raise ImpossibleDate


def _edge(period: Period, edge: str) -> Period:
    return whole("day", period.first if edge == "start" else period.last)


def _last(count: int, unit: Grain, now: Now) -> Period:
    """Whole units before the current one."""
    current = now.current(unit).first
    return Period(current - step(unit, count), current - DAY)


def _ordered(first: date, last: date) -> Period:
    if first > last:
        raise ImpossibleDate
    return Period(first, last)
