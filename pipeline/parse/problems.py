"""Why the parser gives no query."""

from collections.abc import Mapping
from typing import TypeVar

from pipeline.link.mentions import Mention
from pipeline.query import Unfit

T = TypeVar("T")
MOST_CHOICES = 8
READING = "?"  # A clarification that is about the whole question, and not about some of its words, begins with this.


class NotUnderstood(Exception):
    """The question is passed on. The mentions are those that could not be placed, where that is known."""

    def __init__(self, *mentions: Mention, unfit: Unfit | None = None) -> None:
        self.mentions = mentions
        self.unfit = unfit  # Set where every word was placed, and the cards cannot answer the query.


class Unanswerable(Exception):
    """Understood, and no planner could do better. The text is for the user."""


class Ambiguous(Exception):
    def __init__(self, about: str, labels: tuple[str, ...]) -> None:
        self.about, self.labels = about, labels


def choose(about: str, choices: Mapping[str, T], picks: Mapping[str, str], *, sure: bool = True) -> T:
    """The only choice, or the one that the user has picked. Otherwise the user is asked."""
    if picks.get(about) in choices:
        return choices[picks[about]]
    if not choices:
        raise NotUnderstood
    if sure and len(choices) == 1:
        return next(iter(choices.values()))
    raise Ambiguous(about, tuple(choices)[:MOST_CHOICES])


def require(condition: object, *mentions: Mention) -> None:
    if not condition:
        raise NotUnderstood(*mentions)
