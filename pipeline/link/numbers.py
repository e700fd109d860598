"""Finds numbers, times of day and codes in a message."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence

from knowledge.morphology import Token, forms, words
from knowledge.vocabulary import vocabulary

HUNDRED = 100
NOON = 12


def find_numbers(split: Sequence[Token], language: str) -> Iterator[tuple[int, int, float]]:
    """Each as its first token, its end and its value: "1 500 000", "1,5 млн", "twenty five"."""
    known, spelled_until = vocabulary(), 0
    for start, token in enumerate(split):
        if start < spelled_until:
            continue  # "Twenty five" is not also a five.
        end, value = start + 1, _figures(token.word, language)
        if value is None and (spelled := spelled_number(split, start)):
            spelled_until, value = spelled
            yield start, spelled_until, value
            continue
        if value is None:
            if len(token.word) > 2 and (alone := _lookup(token.word, known.multipliers)):
                yield start, end, alone
            continue
        sign = -1 if _has_minus(split, start) else 1
        while end < len(split) and len(token.word) <= 3 and _is_group(split[end]):
            yield start, end, sign * value
            value, end = value * 1000 + int(split[end].word), end + 1
        times = _lookup(split[end].word, known.multipliers) if end < len(split) else None
        if times:
            yield start, end + 1, sign * round(value * times, 6)
        if not times or split[end].gap:  # A letter joined to the digits, as in "100k", can only be a multiplier.
            yield start, end, sign * value


def spelled_number(split: Sequence[Token], start: int) -> tuple[int, float] | None:
    """The end and the value of a number in words, as dictation writes it: "two thousand twenty five"."""
    known, total, group, room, end = vocabulary(), 0.0, 0.0, math.inf, start
    for token in split[start:]:
        part, times = _lookup(token.word, known.numbers), _lookup(token.word, known.multipliers)
        if end > start and token.gap not in (" ", "-"):
            break
        if part is not None and part < room and (part or end == start):
            group, room = group + part, _room_after(part)
        elif times and group and len(token.word) > 1:
            total, group = (total, group * times) if times == HUNDRED else (total + group * times, 0)
            room = times
        else:
            break
        end += 1
    return (end, total + group) if end > start else None


def find_times(split: Sequence[Token]) -> Iterator[tuple[int, int, int]]:
    """Times of day, such as "18:30" and "6 pm": the first token, the end, and the minutes after midnight."""
    for start, token in enumerate(split):
        if not (token.word.isdecimal() and len(token.word) <= 2) or token.gap == ":":
            continue
        end, hours, minutes = start + 1, int(token.word), 0
        if end < len(split) and split[end].gap == ":" and re.fullmatch("[0-5][0-9]", split[end].word):
            end, minutes = end + 1, int(split[end].word)
        kind, _, half = vocabulary().calendar.get(split[end].word if end < len(split) else "", "").partition(" ")
        if kind == "clock" and 0 < hours <= NOON:
            end, hours = end + 1, hours % NOON + int(half)
        if end > start + 1 and hours * 60 + minutes <= 2 * NOON * 60:
            yield start, end, hours * 60 + minutes


def multiplier(number: str) -> float:
    """1000 for "5 thousand", and 1 for a plain number."""
    return _lookup(words(number)[-1], vocabulary().multipliers) or 1


def find_codes(split: Sequence[Token]) -> Iterator[tuple[int, int]]:
    """Unspaced runs of letters and figures, such as "AB-123"."""
    starts = [at for at, token in enumerate(split) if at == 0 or token.gap not in ("", "-", "_", "/")]
    for start, end in zip(starts, [*starts[1:], len(split)], strict=False):
        if end - start > 1 and any(token.word[0].isdigit() for token in split[start:end]):
            yield start, end


def _figures(word: str, language: str) -> float | None:
    if re.fullmatch(r"\d{1,3}(,\d{3})+(\.\d+)?", word):
        return float(word.replace(",", "")) if language == "en" else None  # In Russian, 1,500 may be one and a half.
    if word.isdecimal() and len(word) < 40:
        return int(word)
    return float(word.replace(",", ".")) if re.fullmatch(r"\d{1,20}[.,]\d{1,2}|0\.\d+", word) else None


def _is_group(token: Token) -> bool:
    return token.word.isdecimal() and len(token.word) == 3 and len(token.gap) == 1 and token.gap in " \xa0\u202f"


def _lookup(word: str, table: Mapping[str, float]) -> float | None:
    return next((table[form] for form in sorted(forms(word)) if form in table), None)


def _room_after(part: float) -> float:
    """What may be added to a number word: units to "twenty", tens to "two hundred", and nothing to "five"."""
    return HUNDRED if part % HUNDRED == 0 < part < 1000 else 10 if part in range(20, 100, 10) else 0


def _has_minus(split: Sequence[Token], start: int) -> bool:
    """A dash that touches the figure and follows a space or a sign of comparison. In "5-10" it joins a range."""
    after_sign = start == 0 or split[start - 1].word in ("<", ">", "<=", ">=", "=", "≤", "≥")
    return bool(re.search(r"[-−–]$" if after_sign else r"\s[-−–]$", split[start].gap))
