"""A table with a column for each month becomes one with a row for each, so that periods apply to it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp

from onboarding.files.database import Copy
from onboarding.files.dates import as_date, orders_allowed
from onboarding.files.messages import FileError, Note, Reading
from onboarding.files.periods import Period, find_period, first_days, has_period, stated_year
from onboarding.files.sheet import added_title
from onboarding.files.sql import column, plain_names, select, stacked
from onboarding.files.table import Column, Table
from onboarding.files.totals import WORDS
from onboarding.units import UNITS

_SUMMARY = re.compile(rf"(?:{WORDS})о?s?\b|\b(?:год|year|ytd|fy|среднее|average|avg)\b", re.IGNORECASE)


def unpivoted(table: Table, reading: Reading, database: Copy) -> Table:
    periods = {} if reading.wide else _period_columns(table, reading)
    if not periods:
        return table
    notes: list[Note] = []
    moments = dict(zip(periods, period_values(list(periods.values()), table, reading, notes), strict=True))
    labels, figures = _labels(table, periods, notes), _figures(table, periods)
    titles = [each.title for each in table.columns.values()]
    is_daily = any(isinstance(moment, date) and moment.day > 1 for moment in moments.values())
    is_dated = all(isinstance(moment, date) for moment in moments.values())
    when = Column(added_title("date" if is_daily else "month", titles), "DATE" if is_dated else "VARCHAR")
    columns = [*(replace(table.columns[name], type=kind) for name, kind in labels.items()), when, *figures.values()]
    names = plain_names([each.title for each in columns], "column", database.reserved)

    source, parts = database.keep(table.rows), list[exp.Query]()
    for moment in dict.fromkeys(moments.values()):
        own = {
            periods[name].rest: name for name in periods if moments[name] == moment and not table.columns[name].is_blank
        }
        values = [
            *(exp.cast(column(name), kind, dialect="duckdb") for name, kind in labels.items()),
            exp.convert(moment),
            *(column(own[rest]) if rest in own else exp.null() for rest in figures),
        ]
        filled = exp.or_(exp.false(), *(column(name).is_(exp.null()).not_() for name in own.values()))
        parts.append(select(zip(names, values, strict=True), source).where(filled))
    first, *_, last = (table.columns[name].title for name in periods)
    notes.insert(0, Note("unpivoted", first=first, last=last, title=when.title))
    return replace(
        table, columns=dict(zip(names, columns, strict=True)), rows=stacked(parts), notes=(*table.notes, *notes)
    )


def period_values(periods: Sequence[Period], table: Table, reading: Reading, notes: list[Note]) -> Sequence[date | str]:
    """The periods' first days, or their names if nothing tells the year."""
    year = reading.year or stated_year(table.heading, table.sheet, table.stem)
    days = first_days(periods, year)
    if not periods[0].year:
        notes.append(Note("year_taken", year=year) if days else Note("no_year"))
    return days or [period.text for period in periods]


def _period_columns(table: Table, reading: Reading) -> dict[str, Period]:
    titles = {name: each.title for name, each in table.columns.items() if each.is_number or each.is_blank}
    periods = _whole_dates(titles, reading)
    periods = periods or {name: period for name, title in titles.items() if (period := find_period(title))}
    # A number beside a month's name may be its day, so such titles are left alone.
    if any(re.search(r"\d", period.rest) for period in periods.values()):
        return {}
    # The total of a half-year or a quarter names a month or two as well.
    periods = {name: each for name, each in periods.items() if not find_period(each.rest)}
    months, years = {each.month for each in periods.values()}, {each.year for each in periods.values()}
    # Two columns such as `Stock, May` and `Stock, June` are likelier an opening and a closing figure.
    is_pair = len(periods) == 2 and any(each.rest and each.rest.lower() not in UNITS for each in periods.values())
    is_series = len({each[:3] for each in periods.values()}) > 1 and not is_pair
    has_figures = not all(table.columns[name].is_blank for name in periods)
    return periods if is_series and has_figures and len(years) <= len(months) else {}


def _whole_dates(titles: Mapping[str, str], reading: Reading) -> dict[str, Period]:
    """Titles that are dates. Where day and month could be swapped, they count only as first days of months."""
    dates = {name: readings for name, title in titles.items() if (readings := as_date(title))}
    orders = orders_allowed(titles.values()) & ({reading.dates} if reading.dates else {"dmy", "mdy"})
    series = {tuple(readings[order] for readings in dates.values()) for order in orders}
    series = {days for days in series if len(series) == 1 or all(day.day == 1 for day in days)}
    if len(series) != 1:
        return {}
    days = zip(dates, series.pop(), strict=True)
    return {name: Period(day.month, day.year, day.day, titles[name], "") for name, day in days}


def _labels(table: Table, periods: Mapping[str, Period], notes: list[Note]) -> dict[str, str]:
    """The types of the columns that are repeated for each period. A number among them would be counted each time."""
    names = list(table.columns)
    numbers = {name: each.title for name, each in table.columns.items() if each.is_number and name not in periods}
    before = names[: names.index(next(iter(periods)))]
    dropped = {
        n: title for n, title in numbers.items() if n not in before or _SUMMARY.search(title) or has_period(title)
    }
    texts = {name: title for name, title in numbers.items() if name not in dropped}
    for key, titles in (("summary_columns", dropped), ("label_columns", texts)):
        notes += [Note(key, titles=", ".join(titles.values()))] * bool(titles)
    kept = [name for name in names if name not in periods and name not in dropped]
    return {name: "VARCHAR" if name in texts else table.columns[name].type for name in kept}


def _figures(table: Table, periods: Mapping[str, Period]) -> dict[str, Column]:
    """A column for each thing that the titles name beside the month, such as Plan and Fact."""
    figures: dict[str, Column] = {}
    amount = added_title("amount", [each.title for each in table.columns.values()])
    rests = {period.rest for period in periods.values()}
    for name, period in periods.items():
        if not (each := table.columns[name]).is_blank:
            title = period.rest or amount
            if len(rests) == 1 and (unit := UNITS.get(title.lower())):  # As in `January, USD`.
                title, each = amount, replace(each, unit=unit)
            known = figures.setdefault(period.rest, replace(each, title=title))
            if known.unit and each.unit and known.unit != each.unit:
                raise FileError(Note("other_kind", title=title, first=known.unit, second=each.unit))
    return figures
