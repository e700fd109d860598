"""Numbers and dates as the user's language writes them."""

import unicodedata
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

from babel import Locale
from babel.dates import format_date
from babel.numbers import format_compact_decimal, format_decimal, format_scientific

from pipeline.period import Grain, Period, whole
from pipeline.texts import Texts

Number = int | float | Decimal

say = Texts("pipeline.present")
locale = cache(Locale)

WHOLE_FROM = 10_000  # From here up, a fraction is noise.
COMPACT = (10**6, 10**15)
POSITIONAL = (Decimal("1e-9"), Decimal("1e24"))  # Outside these, the zeros cannot be counted by eye.


def number(value: Number | None, unit: str, language: str, *, signed: bool = False) -> str:
    """A figure with its unit. Rounding never turns it into 0, or a percentage into 100."""
    if value is None:
        return say("no_figure", language)
    exact = Decimal(str(value))
    if exact.is_nan():
        return say("not_a_number", language)
    return _with_unit(exact, _digits(exact.copy_abs(), unit, language), unit, language, signed)


def compact(value: Number | None, unit: str, language: str, *, signed: bool = False) -> str:
    """As `number`, but millions and billions by name: for charts."""
    if value is None or not COMPACT[0] <= abs(float(value)) < COMPACT[1]:
        return number(value, unit, language, signed=signed)
    exact = Decimal(str(value))
    digits = format_compact_decimal(abs(exact), locale=locale(language), fraction_digits=2)
    return _with_unit(exact, digits, unit, language, signed)


def _digits(size: Decimal, unit: str, language: str) -> str:
    if size.is_infinite():
        return "∞"
    if size and not POSITIONAL[0] <= size < POSITIONAL[1]:
        return format_scientific(size, "0.###E0", locale=locale(language))
    places = 0 if size >= WHOLE_FROM else max(2, _places_to_show(size, 3))
    if unit == "%" and abs(size - 100) > POSITIONAL[0]:
        places = max(places, _places_to_show(abs(size - 100), 1))
    rounded = size.quantize(Decimal(10) ** -places, ROUND_HALF_UP)
    cents = "00" if _is_currency(unit) and rounded % 1 else ""
    pattern = "#,##0." + cents.ljust(max(places, 1), "#")
    return format_decimal(rounded, pattern, locale=locale(language))


def _places_to_show(size: Decimal, significant: int) -> int:
    return significant - 1 - size.adjusted() if size else 0


def _is_currency(unit: str) -> bool:
    return len(unit) == 1 and unicodedata.category(unit) == "Sc"


def _with_unit(value: Decimal, digits: str, unit: str, language: str, signed: bool) -> str:
    sign = "−" if value < 0 else "+" if signed and value else ""
    if unit == "%" or _is_currency(unit):
        return say("percent" if unit == "%" else "money", language, sign=sign, digits=digits, unit=unit)
    return f"{sign}{digits}\N{NO-BREAK SPACE}{unit}" if unit else sign + digits


def period(period: Period, language: str) -> str:
    """Its exact dates."""
    first, last = (_pattern(day, "day", language) for day in (period.first, period.last))
    if period.first == date.min:
        return say("all_time", language) if period.last == date.max else say("until", language, last=last)
    if period.last == date.max:
        return say("since", language, first=first)
    return first if first == last else f"{first} – {last}"


def moment(day: date, grain: Grain | None, language: str) -> str:
    """The day, week, month and so on that starts on a day. With no grain, a timestamp keeps its time and zone."""
    if grain is None and isinstance(day, datetime) and (day.tzinfo or day.time() != datetime.min.time()):
        clock = day.time().isoformat("auto" if day.second or day.microsecond else "minutes")
        return f"{_pattern(day.date(), 'day', language)} {clock} {zone(day)}".rstrip()
    day = day_of(day)
    if grain == "week" and day.year < date.max.year:
        return period(Period(day, whole("week", day).last), language)
    if grain == "half":
        return say("half", language, half=1 if day.month <= 6 else 2, year=day.year)
    return _pattern(day, grain if grain in ("month", "quarter", "year") else "day", language)


def short_moment(day: date, grain: Grain | None, language: str) -> str:
    """As `moment`, to fit a chart's axis."""
    if grain in ("day", "week", "month"):
        return _pattern(day_of(day), "short_month" if grain == "month" else "short_day", language)
    return moment(day, grain, language)


def day_of(day: date) -> date:
    return day.date() if isinstance(day, datetime) else day


def zone(instant: datetime) -> str:
    offset = instant.strftime("%z")
    return offset and ("UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}")


def _pattern(day: date, key: str, language: str) -> str:
    return format_date(day, say.entry(key, language), locale=locale(language))
