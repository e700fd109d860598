"""General business concepts in Russian and English, found by a column's name or by its values."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any, Literal

import yaml
from babel import Locale

from knowledge.morphology import grammar, lemma, words
from onboarding.naming import capital, language_of, spelled

Section = Literal["things", "figures", "states", "units"]
Phrase = tuple[str, ...]

_REGIONS = {"EU", "EZ", "UN", "QO", "XA", "XB", "ZZ"}  # The CLDR lists these among the countries.
# Besides the vocabulary's, the words that names of columns are made of.
_OTHER_WORDS = "id no in on key name first last number code detail ordered required contact phone postal zip due stock"
_SHORT_WORDS = {
    "disc": "discount",
    "amt": "amount",
    "qty": "quantity",
    "cnt": "count",
    "pct": "percent",
    "rev": "revenue",
}


@dataclass(frozen=True)
class Concept:
    name: str
    kind: str
    words: tuple[str, ...]
    also: tuple[str, ...] = ()
    near: tuple[str, ...] = ()
    rate: tuple[str, ...] = ()
    ratio: tuple[str, ...] = ()
    better: str | None = None

    def word_like(self, name: str) -> str | None:
        return next((word for word in (*self.words, *self.also) if lemmatised(word) == lemmatised(name)), None)

    def title(self, language: str) -> str:
        return capital(first_in(language, self.words))


def concept(section: Section, name: str) -> Concept:
    return _concepts(section)[name]


def ratios() -> list[Concept]:
    return [it for it in _concepts("figures").values() if it.ratio]


def named(section: Section, name: str, *, is_attribute: bool = False) -> Concept | None:
    """The concept that the whole name stands for. "Payment" is an event as a table, and an attribute as a column."""
    found = _index(section).get(lemmatised(name), [])
    return min(found, key=lambda it: (it.kind == "attribute") != is_attribute, default=None)


def head_of(section: Section, name: str, *, is_attribute: bool = True) -> tuple[Concept, str] | None:
    """The concept that a name is a kind of, and the rest of the name: "billing country" is a country."""
    parts = spelled(name).split()
    cuts = range(1, len(parts))
    splits = [(parts[at:], parts[:at]) for at in cuts]
    if language_of(name) == "ru":
        after_adjective = [split for split in splits[:1] if "adjective" in grammar(parts[0])]
        splits = [*((parts[:at], parts[at:]) for at in reversed(cuts)), *after_adjective]
    for head, rest in splits:
        if found := named(section, " ".join(head), is_attribute=is_attribute):
            return found, " ".join(rest)
    return None


def first_in(language: str, phrases: Collection[str]) -> str:
    return next((phrase for phrase in phrases if language_of(phrase) == language), next(iter(phrases)))


def lemmatised(name: str) -> Phrase:
    return tuple(map(lemma, words(spelled(name))))


def parted(name: str) -> str:
    """A name that an engine or an export has run together, in its words: `QUANTITYORDERED` is "quantity ordered"."""
    if not (found := re.fullmatch(r"([a-z]+)(\d*)", spelled(name))) or found[0] != name.lower():
        return name
    known, (word, number) = _english_words(), found.groups()
    splits: dict[int, list[str]] = {0: []}  # The fewest known words that make up each beginning.
    for end in range(1, len(word) + 1):
        ways = ([*own, word[start:end]] for start, own in splits.items() if lemma(word[start:end]) in known)
        if best := min(ways, key=len, default=None):
            splits[end] = best
    return " ".join([*splits[len(word)], number]).strip() if len(splits.get(len(word), ())) > 1 else name


def in_full(name: str) -> str:
    """What an abbreviation stands for. Any other name stays as it is."""
    return _abbreviations().get(lemmatised(name), name)


def unabridged(title: str) -> str:
    """ "Coupon discount" for "Coupon disc"."""
    return " ".join(_SHORT_WORDS.get(word, word) for word in spelled(title).split())


def units_named(title: str) -> list[str]:
    """People ask for "Volume sold (liters)" as "liters"."""
    units = filter(None, (named("units", word) for word in spelled(title).split()))
    return [word for unit in units for word in unit.words]


def aliases_of(values: Iterable[str], held: Concept | None, elsewhere: Collection[str]) -> dict[str, list[str]]:
    """Other ways to say the values of a column that holds such things. None is a value here or `elsewhere`."""
    stored = {value: words(value) for value in values}
    taken = set(stored.values())
    found = {}
    for value, phrase in stored.items():
        lines = _values().get(phrase, {})
        ways = lines.get(held.name if held else "") or next(iter(lines.values()), [])
        found[value] = [other for other in ways if words(other) not in taken and other.lower() not in elsewhere]
        found[value] = [other for other in found[value] if other != "US"]  # It is also a pronoun.
    return {value: others for value, others in found.items() if others}


def held_in(values: Collection[str]) -> Concept | None:
    """What a column is, if most of its values are known to be cities, countries or the like."""
    sections = [section for value in values for section in _values().get(words(value), ())]
    section = max(sections, key=sections.count, default="")
    return _concepts("things").get(section) if sections.count(section) > max(len(values) / 2, 1) else None


@cache
def _concepts(section: Section) -> Mapping[str, Concept]:
    return {
        name: Concept(
            name,
            entry.get("is", ""),
            better=entry.get("better"),
            **{key: tuple(entry.get(key, ())) for key in ("words", "also", "near", "rate", "ratio")},
        )
        for name, entry in _read(section).items()
    }


@cache
def _index(section: Section) -> Mapping[Phrase, list[Concept]]:
    index: dict[Phrase, list[Concept]] = {}
    for each in _concepts(section).values():
        for phrase in (*each.words, *each.also):
            index.setdefault(lemmatised(phrase), []).append(each)
    return index


@cache
def _abbreviations() -> Mapping[Phrase, str]:
    return {lemmatised(name): title for title, names in _read("abbreviations").items() for name in names}


@cache
def _english_words() -> frozenset[str]:
    phrases = (phrase for section in ("things", "figures") for phrase in _index(section))
    return frozenset({word for phrase in phrases for word in phrase if len(word) > 2} | {*_OTHER_WORDS.split()})


@cache
def _values() -> Mapping[Phrase, Mapping[str, list[str]]]:
    """Each way to say a value, with all the ways in each section that has it: New York is a city and a state."""
    english, russian = Locale("en").territories, Locale("ru").territories
    codes = (code for code in english if str(code).isalpha() and code not in _REGIONS)
    lines = [("country", [english[code], russian[code]]) for code in codes if code in russian]
    lines += [(section, line) for section, own in _read("values").items() for line in own]
    index: dict[Phrase, dict[str, list[str]]] = {}
    for section, line in lines:
        for way in line:
            index.setdefault(words(way), {})[section] = line
    return index


def _read(name: str) -> Any:
    # The base loader keeps every word a string: to the others, "on" and "no" are booleans.
    return yaml.load((files("onboarding") / "vocabulary" / f"{name}.yaml").read_bytes(), yaml.CBaseLoader)
