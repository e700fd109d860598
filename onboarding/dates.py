"""A table's dates: how they are stored, which one a period filters, and how long a time one row stands for."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Collection, Sequence
from datetime import date, datetime
from typing import Any

from babel.dates import get_month_names
from sqlglot import exp

from onboarding.naming import column_sql, filled_in, language_of, spelled, suggests, without
from onboarding.profile import Profile
from onboarding.questions import Interview
from pipeline.language.texts import LANGUAGES

Keys = dict[str, Any]  # Of a column or a card.

NO_DATE = "-"
_YEARS = range(1900, 2101)
_FORMATS = ("YYYY-MM-DD", "YYYY/MM/DD", "YYYY.MM.DD", "DD.MM.YYYY", "DD-MM-YYYY", "DD/MM/YYYY", "MM/DD/YYYY", "YYYY-MM")
_DIGIT_FORMATS = ("YYYYMMDD", "YYYYMM")
_PARTS = {"YYYY": r"(?P<year>\d{4})", "MM": r"(?P<month>\d\d)", "DD": r"(?P<day>\d\d)"}
_PATTERNS = {
    layout: re.compile(re.sub("YYYY|MM|DD", lambda part: _PARTS[part[0]], re.escape(layout)) + r"(?P<time>[ T]\d.*)?")
    for layout in (*_FORMATS, *_DIGIT_FORMATS)
}
_CLOCK = re.compile(r"([01]?\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?")
_MONTHS = {
    name.lower().rstrip("."): number
    for language in LANGUAGES
    for width in ("wide", "abbreviated")
    for number, name in get_month_names(width, "stand-alone", language).items()
}


def stored_date(table: Profile, column: str) -> list[str] | None:
    """The formats that fit all its values; none for a real date. None if it is no date."""
    if table.kinds[column] in {"date", "timestamp"}:
        return []
    if table.kinds[column] not in {"text", "integer"}:
        return None
    layouts = [*_FORMATS] if table.kinds[column] == "text" else []
    layouts += _DIGIT_FORMATS if suggests("dated", *table.names(column)) else ()
    values = [value for value in table.seen[column] if value not in ("", 0)]
    return [layout for layout in layouts if values and all(_parsed(value, layout) for value in values)] or None


def date_keys(table: Profile, column: str, interview: Interview) -> Keys:
    """What makes a date of a column of text or numbers."""
    if not (layouts := stored_date(table, column)):
        return {}
    layout = layouts[0]
    if len(layouts) > 1:
        options = {it: interview.say(f"option_{it[:2].lower()}") for it in layouts}
        default = max(layouts, key=lambda it: (it[0] == "M") == (language_of(table.titles[column]) == "en"))
        layout = interview.decide("order", options, default, [interview.sample(column)], column)
    is_timed = layout == "YYYY-MM-DD" and table.share(column, lambda it: it[10:].strip(" T0:."))
    return (
        {"sql": filled_in("CAST(NULLIF(:it, '') AS TIMESTAMP)", it=column_sql(column))}
        if is_timed
        else {"format": layout}
    )


def clock_beside(table: Profile, day: str, columns: Collection[str]) -> str | None:
    """The one column of a loaded file that holds the time of day of its date."""
    clocks = [name for name in columns if suggests("clock", table.titles[name]) and table.filled(name) == 1]
    clocks = [name for name in clocks if all(_CLOCK.fullmatch(str(value)) for value in table.seen[name])]
    if len(clocks) != 1 or table.kinds[day] != "date" or not table.declared.title:
        return None
    # "Delivery time" is not the time of the "order date".
    whose = without("clock", table.titles[clocks[0]])
    return clocks[0] if whose in spelled(table.titles[day]) else None


def with_clock(day: str, clock: str) -> Keys:
    """A row keeps its day if a later export has no time for it."""
    moment = "CAST(CAST(:day AS TEXT) || ' ' || CAST(:clock AS TEXT) AS TIMESTAMP)"
    return {
        "sql": filled_in(f"COALESCE({moment}, CAST(:day AS TIMESTAMP))", day=column_sql(day), clock=column_sql(clock))
    }


def days_of(table: Profile, column: str, keys: Keys) -> list[date | None]:
    """The day of each row of the sample."""
    days = {value: _parsed(value, keys.get("format", "YYYY-MM-DD")) for value in table.seen[column]}
    return [days.get(cell) for cell in table.cells[column]]


def date_from_parts(table: Profile, columns: Collection[str]) -> tuple[Keys, list[str], list[date | None]] | None:
    """For a table with a year and no date: the keys of a new column, the columns that it takes in, and its days."""

    def find(sign: str, allowed: Collection[object]) -> str | None:
        fitting = (name for name in columns if suggests(sign, table.titles[name]) and table.seen[name])
        return next((name for name in fitting if all(_number(it) in allowed for it in table.seen[name])), None)

    if not (year := find("year", _YEARS)) or not table.is_numeric(year):
        return None
    month = find("month", range(1, 13))
    day = month and find("day_of_month", range(1, 32))
    if not month and spelled(table.titles[year]).count(" "):  # A model year or a year of birth dates no row.
        return None
    parts = {key: name for key, name in {"year": year, "month": month, "day": day}.items() if name}
    rows = zip(*(table.cells[name] for name in parts.values()), strict=True)
    days = [_date(*(_number(cell) for cell in row)) for row in rows]
    if month and table.is_numeric(month):
        return {"parts": parts}, [*parts.values()], days
    numbers = {
        "year": exp.cast(column_sql(year), "int"),
        "month": _month_number(table, month) if month else exp.convert(1),
        "day": exp.cast(column_sql(day), "int") if day else exp.convert(1),
    }
    return {"sql": exp.DateFromParts(**numbers).sql("postgres")}, [*parts.values()], days


def time_column(table: Profile, dates: Sequence[str], interview: Interview, *, holds_levels: bool) -> str | None:
    """The date of the row's own event: well filled, named after the table if any is, and early in the table."""

    def remoteness(name: str) -> tuple[bool, ...]:
        title = spelled(table.titles[name])
        is_own = table.thing[:5] in title or suggests("day", title)
        is_of_sale = not holds_levels and suggests("selling", title)
        return table.filled(name) < 0.9, suggests("later", title), not (is_own or is_of_sale), not is_of_sale

    # Without its date, a table of levels would be summed over days.
    events = [name for name in dates if not suggests("incidental", *table.names(name))]
    events = events or (list(dates) if holds_levels else [])
    guess = min(events, key=remoteness, default=NO_DATE)
    if len(events) > 1:
        options = {name: table.titles[name] for name in events} | {NO_DATE: interview.say("option_no_date")}
        gappy = [name for name in events if table.filled(name) < 0.9 * table.filled(guess)]
        guess = interview.decide("time", options, guess, [interview.sample(name) for name in events], unlikely=gappy)
    return None if guess == NO_DATE else guess


def grain_of(days: Collection[date | None], title: str) -> str | None:
    """Dates that all open or all close a month stand for months."""
    seen = {day for day in days if day}
    opens, closes = (
        all(day.day == 1 for day in seen),
        all(day.day == monthrange(day.year, day.month)[1] for day in seen),
    )
    if len(seen) >= 8 and all(day.weekday() == 0 for day in seen):
        return "week"
    if (
        not seen
        or not (opens or closes)
        or (len(seen) < 3 and not suggests("month", title) and not suggests("year", title))
    ):
        return None
    months = {day.month if opens else day.month % 12 + 1 for day in seen}
    if months == {1} and not suggests("month", title):
        return "year"
    return "quarter" if len(seen) > 2 and months <= {1, 4, 7, 10} else "month"


def fiscal_year(table: Profile, days: Sequence[date | None]) -> Keys | None:
    """From a column that numbers the fiscal years, if just one first month fits it."""
    column = next((name for name, title in table.titles.items() if suggests("fiscal_year", title)), None)
    offsets: defaultdict[int, set[int]] = defaultdict(set)  # By the month.
    for day, cell in zip(days, table.cells[column], strict=True) if column else ():
        if day and (digits := re.findall(r"\d+", str(cell))):
            offsets[day.month].add((int(digits[-1]) - day.year + 50) % 100 - 50)
    fits = [
        {"starts": starts, "named_by": named_by}
        for starts in range(2, 13)
        for named_by, shift in (("end", 0), ("start", -1))
        if offsets and all(seen == {(month >= starts) + shift} for month, seen in offsets.items())
    ]
    return fits[0] if len(fits) == 1 else None


def _parsed(value: object, layout: str) -> date | None:
    if isinstance(value, date):
        return value.date() if isinstance(value, datetime) else value
    found = _PATTERNS[layout].fullmatch(str(value))
    if not found or (layout.isalpha() and int(found["year"]) not in (*_YEARS, 9999)):
        return None
    return _date(int(found["year"]), int(found["month"]), int(found.groupdict().get("day", 1)))


def _date(year: int | None, month: int | None = 1, day: int | None = 1) -> date | None:
    try:
        return date(year or 0, month or 0, day or 0)
    except ValueError:
        return None


def _number(cell: object) -> int | None:
    """A whole number, or the number of a month's name."""
    text = str(cell).strip().lower().rstrip(".").removesuffix(".0")
    return int(text) if text.isdecimal() else _MONTHS.get(text)


def _month_number(table: Profile, column: str) -> exp.Expr:
    """Also covers the months that are not loaded yet, as they would be spelled."""
    seen = {str(value).strip().lower(): _number(value) or 0 for value in table.seen[column]}
    spellings = (
        {name.lower(): number for number, name in get_month_names(width, "stand-alone", language).items()}
        for language in LANGUAGES
        for width in ("wide", "abbreviated")
    )
    months = next((own for own in spellings if seen.keys() <= own.keys()), seen)
    case = exp.Case(this=exp.Lower(this=exp.Trim(this=column_sql(column))))
    for name, number in months.items():
        case = case.when(exp.Literal.string(name), exp.convert(number))
    return case
