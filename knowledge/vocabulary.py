"""The closed-class words of every language, merged: people mix languages in one message."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import yaml


@dataclass(frozen=True, eq=False)
class Vocabulary:
    alphabets: Mapping[str, frozenset[str]]
    spellings: Mapping[str, str]
    generic: frozenset[str]
    negations: tuple[str, ...]
    small: frozenset[str]
    adjectives: frozenset[str]
    verbs: frozenset[str]
    quantities: Mapping[str, frozenset[str]]
    words: tuple[tuple[str, str], ...]  # A phrase and its class.
    reports: tuple[tuple[str, list[list[str]]], ...]  # A kind of report, and the groups of phrases that ask for it.
    numbers: Mapping[str, float]
    multipliers: Mapping[str, int]
    ordinals: Mapping[str, int]
    calendar: Mapping[str, str]  # A word and its class.

    @cache  # noqa: B019  There is one vocabulary, and it lasts as long as the process.
    def of_class(self, *classes: str) -> frozenset[str]:
        """A class holds its subclasses: "unit" holds "unit hour"."""
        return frozenset(phrase for phrase, kind in self.words if kind in classes or kind.split()[0] in classes)


@cache
def vocabulary() -> Vocabulary:
    paths = sorted((files("knowledge") / "languages").iterdir(), key=lambda path: path.name)
    # The base loader keeps every word a string: to the others, "on" and "no" are booleans.
    languages = {path.name.removesuffix(".yaml"): yaml.load(path.read_bytes(), yaml.CBaseLoader) for path in paths}

    def listed(key: str) -> list[Any]:
        return [item for language in languages.values() for item in language[key]]

    def paired(key: str) -> list[tuple[str, Any]]:
        return [pair for language in languages.values() for pair in language[key].items()]

    return Vocabulary(
        alphabets={name: frozenset(language["alphabet"]) for name, language in languages.items()},
        spellings={other: first for first, *others in listed("spellings") for other in others},
        generic=frozenset(listed("generic")),
        negations=tuple(listed("negations")),
        small=frozenset(listed("small")),
        adjectives=frozenset(listed("adjectives")),
        verbs=frozenset(listed("verbs")),
        quantities={
            quantity: frozenset(noun for own, nouns in paired("quantities") if own == quantity for noun in nouns)
            for quantity, _ in paired("quantities")
        },
        words=tuple((phrase, kind) for kind, phrases in paired("words") for phrase in phrases),
        reports=tuple((kind, groups) for kind, patterns in paired("reports") for groups in patterns),
        numbers={word: float(value) for word, value in paired("numbers")},
        multipliers={word: int(value) for word, value in paired("multipliers")},
        ordinals={word: int(value) for word, value in paired("ordinals")},
        calendar={word: kind for kind, words in paired("calendar") for word in words},
    )
