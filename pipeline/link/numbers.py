"""Finds numbers and codes in a message."""

import re
from collections.abc import Iterator, Mapping, Sequence

from knowledge.morphology import Token, forms, words
from knowledge.vocabulary import vocabulary


def find_numbers(split: Sequence[Token], language: str) -> Iterator[tuple[int, int, float]]:
    """Each as its first token, its end and its value: "1 500 000", "1,5 млн", "five"."""
    known = vocabulary()
    for start, token in enumerate(split):
        end, value = start + 1, _figures(token.word, language)
        if value is None:
            value = _lookup(token.word, known.numbers)
        if value is None:
            if len(token.word) > 2 and (alone := _lookup(token.word, known.multipliers)):
                yield start, end, alone
            continue
        sign = -1 if re.search(r"\s[-−]$", token.gap) else 1
        while end < len(split) and len(token.word) <= 3 and _is_group(split[end]):
            yield start, end, sign * value
            value, end = value * 1000 + int(split[end].word), end + 1
        times = _lookup(split[end].word, known.multipliers) if end < len(split) else None
        if times:
            yield start, end + 1, sign * round(value * times, 6)
        if not times or split[end].gap:  # In «100к», the letter is no preposition.
            yield start, end, sign * value


def multiplier(number: str) -> float:
    """1000 for «5 тыс», and 1 for a plain number."""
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
