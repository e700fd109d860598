"""Finds periods in a message: its tokens become the calendar's symbols, and every run of them is tried."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any

from knowledge.calendar import Calendar
from knowledge.morphology import Token, forms, grammar, is_russian, tokens
from knowledge.period import USUAL_CALENDAR, Period
from knowledge.vocabulary import vocabulary
from pipeline.link.calendar import YEARS, Digits, ImpossibleDate, Now, Symbol, Word, period_of, point
from pipeline.link.numbers import spelled_number

LONGEST = 14  # Symbols.
_DASH = re.compile(r"[-–—]|\.\.")
_MONTH_FIRST = re.compile(r"(0?\d|1[0-2])/(1[3-9]|[23]\d)(/\d+)?")
_DIGITS = tuple(
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})-(?P<month>\d\d)(?:-(?P<day>\d\d))?",
        r"(?P<year>\d{4})[./](?P<month>\d\d)[./](?P<day>\d\d)",
        r"(?P<day>\d\d?)[./](?P<month>\d\d?)[./](?P<year>\d{4}|\d\d)",
        r"(?P<day>\d\d?)[./](?P<month>\d\d)",
        r"(?P<month>\d\d?)[./](?P<year>\d{4})",
    )
)


@dataclass(frozen=True)
class FoundPeriod:
    start: int  # Tokens.
    end: int
    period: Period | None  # None for a date that cannot be.
    yearless: bool = False
    length: bool = False  # "30 days", which may also be how long something is.
    unit: str = ""  # Of "last month" and the like, which in a comparison count from the other period.
    ends: str = ""  # Of "from March to May" and the like, the grain of its two ends.


def read_period(text: str, today: date, language: str, calendar: Calendar = USUAL_CALENDAR) -> Period | None:
    """The period that a whole text is."""
    split = tokens(text)
    found = (
        found.period
        for found in find_periods(split, today, language, calendar)
        if (found.start, found.end) == (0, len(split))
    )
    return next((replace(period, words=text) for period in found if period), None)


def renewed(period: Period, today: date, language: str, calendar: Calendar = USUAL_CALENDAR) -> Period:
    """A relative period, such as "yesterday", as of another day. A named month or date stays as it was."""
    split = tokens(period.words)
    whole = (
        found for found in find_periods(split, today, language, calendar) if (found.start, found.end) == (0, len(split))
    )
    anew = next((found.period for found in whole if not found.yearless), None)
    return replace(anew, words=period.words) if anew else period


def find_periods(
    split: Sequence[Token], today: date, language: str, calendar: Calendar = USUAL_CALENDAR
) -> Iterator[FoundPeriod]:
    placed, now = list(_symbols(split, language)), Now(today, calendar)
    symbols = [symbol for symbol, _, _ in placed]
    for first in range(len(placed)):
        for after in range(first + 1, min(first + LONGEST, len(placed)) + 1):
            run, start, end = symbols[first:after], placed[first][1], placed[after - 1][2]
            if run[-1] == "":
                break
            if start == end or not _stands_alone(run, split, start, end):
                continue
            run += _shared_unit(symbols, after) if len(run) == 1 else []
            dated = point(run, now)
            yearless = bool(dated and not dated.year)
            try:
                period = period_of([*run, *_shared_year(symbols[after:], run, now)] if yearless else run, now)
            except ImpossibleDate:
                yield FoundPeriod(start, end, None)
                continue
            if period:
                unit = run[1].value if run[0] == Word("back", 1) and len(run) == 2 and isinstance(run[1], Word) else ""
                length, ends = _is_length(run), _grain_of_ends(run, now)
                yield FoundPeriod(start, end, period, yearless, length, unit if isinstance(unit, str) else "", ends)


def _grain_of_ends(run: Sequence[Symbol], now: Now) -> str:
    joint = next((at for at, symbol in enumerate(run) if symbol in ("to", "until", "and")), 0)
    # "March-May" is one period, while "from March to May" may also be two.
    last = point(run[joint + 1 :], now) if joint and run[0] in ("from", "between") else None
    return (last and last.latest(now.today).grain) or ""


def _is_length(run: Sequence[Symbol]) -> bool:
    match run:
        case ["six_months"]:
            return True
        case [int(count), Word("unit", "day" | "week" | "month" | "year" as unit)]:
            return unit != "year" or count < 10
    return False


def _shared_unit(symbols: Sequence[Symbol], after: int) -> list[Symbol]:
    """In "this week against last" and "the 2nd and 3rd quarter" the unit is said once."""
    match symbols[after - 1 :]:
        case [int() | Word("nth"), "and", int() | Word("nth"), Word("unit", "quarter" | "half") as unit, *_] | [
            int(1 | 2),
            int(2 | 3),
            "and",
            int(3 | 4),
            Word("unit", "quarter") as unit,
            *_,
        ]:
            return [unit]
    kinds = [symbol.kind if isinstance(symbol, Word) else "" for symbol in symbols] + [""]
    if kinds[after - 1] != "back" or kinds[after] not in ("", "back"):
        return []
    return [symbols[at + 1] for at in range(len(symbols)) if kinds[at : at + 2] == ["back", "unit"]][:1]


def _shared_year(following: Sequence[Symbol], run: Sequence[Symbol], now: Now) -> list[int]:
    """In "March and April 2024" the year is of both; in "March and March 2024" it is not."""
    match following:
        case [int(), "and", int(), Word("unit"), *_]:  # The middle one of three quarters has no unit of its own.
            following = following[1:]
    for start in (0, 1):
        if following[:start] != ["and"][:start]:
            continue
        for end in range(min(len(following), 6), start, -1):
            rest = following[start:end]
            if (other := point(rest, now)) and rest[: len(run)] != run and isinstance(rest[0], type(run[0])):
                return [other.year] if other.year and len(rest) > len(run) else _shared_year(following[end:], run, now)
    return []


def _stands_alone(run: Sequence[Symbol], split: Sequence[Token], start: int, end: int) -> bool:
    traits = grammar(split[start].word)
    following = split[end] if end < len(split) else None
    match run:
        case ["start" | "end", *_] if not {"to", "until"} & set(run):
            return False
        case [Word("month" | "days_ago")] if "adjective" in traits:
            # An adjective is a period only before a noun ("the May report"), and not at the end of a brand's name.
            is_compared = start and split[start - 1].word in vocabulary().of_class(">", "<", "against")
            return bool(is_compared or (following and following.gap == " " and len(following.word) > 2))
        case ["after" | "before", *_] if start and split[start - 1].word in vocabulary().of_class("and either"):
            return False  # "On or after" has one day more.
        case [Word("unit"), int()] if is_russian(split[end - 1].word):
            # In Russian, a number after the unit counts what follows: "in the first quarter three orders" has no Q3.
            return False
        case [Word("weekday")]:
            return "plural" not in traits
        case ["from", _, *_]:  # One Russian word is both "from" and "with". Before the instrumental case it is "with".
            return "instrumental" not in grammar(split[start + 1].word)
        case [int(), Word("back") | "recent", Word("unit")]:  # "Store 367 last month".
            return any("plural" in grammar(token.word) for token in split[start + 1 : end])
        case [int(), Word("unit", "quarter" | "half"), *_]:  # "Three quarters" is a length.
            return split[start].word.isdigit() and "plural" not in grammar(split[start + 1].word)
    return True


def _symbols(split: Sequence[Token], language: str) -> Iterator[tuple[Symbol, int, int]]:
    """Each symbol with the tokens that it covers. Anything that is not of the calendar is an empty string."""
    previous: Symbol = ""
    end = 0
    is_month_first = language == "en" and any(_MONTH_FIRST.fullmatch(token.word) for token in split)
    for at, token in enumerate(split):
        symbol = _symbol(_day_first(token.word) if is_month_first else token.word, language)
        if symbol == "skip" or at < end:
            continue
        if spoken := _spoken(split, at):
            end, previous = spoken
            yield previous, at, end
            continue
        if symbol == "fiscal_year":
            yield "fiscal", at, at + 1
            symbol = Word("unit", "year")
        if previous == Word("unit", "year") and isinstance(symbol, int) and len(token.word) == 2 and not token.gap:
            symbol += 2000  # "FY25".
        suffixed = (
            at + 1 < len(split) and split[at + 1].gap in ("", "-") and _symbol(split[at + 1].word, language) == "skip"
        )
        after_month = isinstance(previous, Word) and previous.kind == "month" and not is_russian(split[at - 1].word)
        if isinstance(symbol, int) and (
            suffixed
            or _is_ordinal(symbol, split[at + 1 : at + 2])
            or (after_month and symbol not in YEARS and "'" not in token.gap)
        ):
            symbol = Word("nth", symbol)
        if "\n" in token.gap:
            yield "", at, at
        elif _DASH.search(token.gap) and previous != "" and "to" not in (symbol, previous) and symbol != "date":
            yield "to", at, at
        yield symbol, at, at + 1 + suffixed
        previous = symbol


def _is_ordinal(number: int, following: Sequence[Token]) -> bool:
    """Before a Russian singular, a number says which one and not how many: week 23, and not 23 weeks."""
    if number == 1 or number in YEARS or not following or not is_russian(word := following[0].word):
        return False
    unit, traits = _symbol(word, ""), grammar(word)
    # Russian counts 2 to 4 months with a singular: «3 месяца» is "3 months".
    is_counting = "oblique" in traits and unit != Word("unit", "week")
    return unit in (Word("unit", "week"), Word("unit", "month")) and "singular" in traits and not is_counting


def _day_first(word: str) -> str:
    """Beside "9/15", the date "9/1" can only be in September."""
    match = re.fullmatch(r"(\d\d?)/(\d\d?)(/\d+)?", word)
    return f"{match[2]}.{match[1]:0>2}{(match[3] or '').replace('/', '.')}" if match else word


def _spoken(split: Sequence[Token], start: int) -> tuple[int, Symbol] | None:
    """A number of several words, with its end: "twenty first", "twenty twenty five"."""
    end, value = spelled_number(split, start) or (start, 0)
    if value in (19, 20) and (rest := spelled_number(split, end)) and 10 <= rest[1] < 100:
        end, value = rest[0], value * 100 + rest[1]
    last = _symbol(split[end].word, "") if start < end < len(split) and split[end].gap in (" ", "-") else ""
    if isinstance(last, Word) and last.kind == "nth" and isinstance(last.value, int) and value >= 20:
        fits = value % 1000 == 0 or (value % 10 == 0 and last.value < 10)
        return (end + 1, Word("nth", int(value) + last.value)) if fits else None
    return (end, int(value)) if end > start + 1 and value == int(value) else None


def _symbol(word: str, language: str) -> Symbol:
    known = vocabulary()
    if word.isdecimal():
        if len(word) == 4 and (word.startswith("0") or word == "9999"):
            return Word(
                "odd_year", int(word)
            )  # Other numbers of four figures are more likely codes, such as a store's.
        return int(word) if len(word) < 5 else ""
    if word[0].isdigit():
        return _digits(word, language) or ""
    for form in sorted(forms(word), key=lambda form: (form != word, form)):
        if form in known.calendar:
            kind, _, value = known.calendar[form].partition(" ")
            detail: Any = int(value) if value.isdigit() else value
            return Word(kind, detail) if value else kind
    if nth := next((known.ordinals[form] for form in forms(word) if form in known.ordinals), None):
        return Word("nth", nth)
    return next((int(known.numbers[form]) for form in forms(word) if known.numbers.get(form, 0.5) % 1 == 0), "")


def _digits(word: str, language: str) -> Digits | None:
    match = next(filter(None, (pattern.fullmatch(word) for pattern in _DIGITS)), None)
    if not match:
        return None
    day, month, year = (
        int(part) if (part := match.groupdict().get(name)) else None for name in ("day", "month", "year")
    )
    if day and month and "/" in word and language == "en" and match.start("day") == 0:
        if day <= 12 and month <= 12 and day != month:
            return None  # Americans and Britons would read it differently.
        day, month = max(day, month), min(day, month)
    return Digits(day, month or 0, year + 2000 if year is not None and len(match["year"]) == 2 else year)
