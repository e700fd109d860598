"""Reads the words of a card's names. Only the loader may."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import yaml

from knowledge.morphology import forms, lemmas, words


@cache
def signs() -> dict[str, Any]:
    # The base loader keeps every word a string: to the others, "no" is a boolean.
    return dict(yaml.load((files("knowledge.facts") / "words.yaml").read_bytes(), yaml.CBaseLoader))


def is_sign(sign: str, word: str) -> bool:
    return not forms(word).isdisjoint(signs()[sign])


def holds_any(phrases: Iterable[str], name: str) -> bool:
    """Whether a name has every word of one of the phrases, in any form."""
    own = lemmas(name)
    return any(all(forms(word) & own for word in words(phrase)) for phrase in phrases)


def are_alike(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether two runs of words differ only in their endings."""
    return len(one) == len(other) and all(forms(a) & forms(b) for a, b in zip(one, other, strict=True))
