"""Why the compiler gives no query."""

from collections.abc import Mapping
from typing import TypeVar

from pipeline.link.mentions import Mention

T = TypeVar("T")
MOST_CHOICES = 8


class NotUnderstood(Exception):
    """The question is passed on. The mentions are those that could not be accounted for, where that is known."""

    def __init__(self, *mentions: Mention) -> None:
        self.mentions = mentions


class Unknown(NotUnderstood):
    """Words that mean nothing on these cards."""


class NotRoutine(NotUnderstood):
    """Recognised as a question for the model, so no less likely reading or table may stand in for it."""


class Unanswerable(Exception):
    """Understood, and no planner could do better. The text is for the user."""


class Ambiguous(Exception):
    def __init__(self, about: str, labels: tuple[str, ...]) -> None:
        self.about, self.labels = about, labels


def choose(about: str, choices: Mapping[str, T], picks: Mapping[str, str], *, sure: bool = True) -> T:
    """The only choice, or the one that the user has picked. Otherwise the user is asked."""
    if picks.get(about) in choices:
        return choices[picks[about]]
    if sure and len(choices) == 1:
        return next(iter(choices.values()))
    raise Ambiguous(about, tuple(choices)[:MOST_CHOICES])
