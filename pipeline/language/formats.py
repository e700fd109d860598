"""Numbers and dates as the user's language writes them."""

import math
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from functools import cache

from babel import Locale
from babel.dates import format_date, get_day_names, get_month_names
from babel.numbers import format_compact_decimal, format_decimal, format_scientific

from knowledge.period import Grain, Period, whole
from pipeline.language.texts import LANGUAGES, Texts

Number = int | float | Decimal

say = Texts("pipeline.present")
locale = cache(Locale)

WHOLE_FROM = 10_000  # From here up, a fraction is noise.
COMPACT = (10**8, 10**15)  # Below these, the digits are no longer than "12.34 million".
POSITIONAL = (Decimal("1e-9"), Decimal("1e24"))  # Outside these, the zeros cannot be counted by eye.


@dataclass(frozen=True)
class Peers:
    """Figures that are read side by side, and so are rounded alike."""

    largest: float = 0
    places: int = 0  # The most decimals that any of them has, up to two.

    @classmethod
    def of(cls, values: Iterable[Number | None]) -> "Peers":
        sizes = [abs(float(value)) for value in values if value is not None and math.isfinite(value)]
        places = next((places for places in (0, 1) if all(round(size, places) == round(size, 2) for size in sizes)), 2)
        return cls(max(sizes, default=0), places)


def number(value: Number | None, unit: str, language: str, *, signed: bool = False, peers: Peers | None = None) -> str:
    """A figure with its unit. Rounding never turns it into 0, or a percentage into 100."""
    if value is None:
        return say("no_figure", language)
    exact = Decimal(str(value))
    if exact.is_nan():
        return say("not_a_number", language)
    return _with_unit(exact, _digits(exact.copy_abs(), unit, language, signed, peers), unit, language, signed)


def compact(value: Number | None, unit: str, language: str, *, signed: bool = False, peers: Peers | None = None) -> str:
    """As `number`, but with millions and billions by name where the figures are long: for charts."""
    size = 0 if value is None else abs(float(value))
    if not (10**6 <= size < COMPACT[1] and max(size, peers.largest if peers else 0) >= COMPACT[0]):
        return number(value, unit, language, signed=signed, peers=peers)
    exact = Decimal(str(value))
    digits = format_compact_decimal(abs(exact), locale=locale(language), fraction_digits=2)
    return _with_unit(exact, digits, unit, language, signed)


def _digits(size: Decimal, unit: str, language: str, signed: bool, peers: Peers | None) -> str:
    if size.is_infinite():
        return "∞"
    if size and not POSITIONAL[0] <= size < POSITIONAL[1]:
        return format_scientific(size, "0.###E0", locale=locale(language))
    fewest, most = (1, max(1, _places_to_show(size, 1))) if signed and unit == "%" else _places(size, peers)
    if unit == "%" and abs(size - 100) > POSITIONAL[0]:
        most = max(most, _places_to_show(abs(size - 100), 1))
    rounded = size.quantize(Decimal(10) ** -most, ROUND_HALF_UP)
    if _is_currency(unit) and (fewest or rounded % 1):
        fewest = 2
    pattern = "#,##0." + ("0" * fewest).ljust(max(most, 1), "#")
    return format_decimal(rounded, pattern, locale=locale(language))


def _places(size: Decimal, peers: Peers | None) -> tuple[int, int]:
    """The fewest decimals to write, and the most. One that is far smaller than its peers keeps its own."""
    large = peers is not None and peers.largest >= WHOLE_FROM
    if size >= (100 if large else WHOLE_FROM):
        return 0, 0
    if peers and 1 <= peers.largest < WHOLE_FROM and (not size or size >= Decimal("0.1")):
        return peers.places, 2
    return 0, max(2, _places_to_show(size, 3))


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


def period_name(span: Period, language: str) -> str:
    """As people say it: "May 2025", "9–15 June 2025"."""
    first, last, grain = span.first, span.last, span.grain
    if span.is_open:
        return period(span, language)
    if grain in ("month", "half"):
        return moment(first, grain, language)
    if grain and grain != "week":
        return _pattern(first, f"long_{grain}", language)
    end = _pattern(last, "long_day", language)
    if (first.year, first.month) == (last.year, last.month):
        return f"{first.day}–{end}"
    return f"{_pattern(first, 'day_and_month' if first.year == last.year else 'long_day', language)} – {end}"


def place_in_calendar(name: str) -> int | None:
    """Of a weekday or a month by its name, counting from 1."""
    return _calendar_names().get(name.casefold().rstrip("."))


@cache
def _calendar_names() -> dict[str, int]:
    return {
        name.casefold().rstrip("."): number + shift
        for names, shift in ((get_day_names, 1), (get_month_names, 0))
        for language in LANGUAGES
        for number, name in (
            *names("wide", "stand-alone", language).items(),
            *names("abbreviated", "stand-alone", language).items(),
        )
    }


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


def month_alone(day: date, language: str) -> str:
    return _pattern(day_of(day), "month_alone", language)


def day_of(day: date) -> date:
    return day.date() if isinstance(day, datetime) else day


def zone(instant: datetime) -> str:
    offset = instant.strftime("%z")
    return offset and ("UTC" if offset == "+0000" else f"UTC{offset[:3]}:{offset[3:5]}")


def _pattern(day: date, key: str, language: str) -> str:
    return format_date(day, say.entry(key, language), locale=locale(language))
