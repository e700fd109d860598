"""Finds the examples that ask the same as a message, but for their values, periods and numbers."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from knowledge.cards import Example
from knowledge.morphology import lemma, words
from pipeline.link import link_stock
from pipeline.link.mentions import Reading
from pipeline.turn.context import Context

SLOTS = ("value", "period", "number")
IDLE = {"filler", "social", "comma", "verb"}


def matching(text: str, reading: Reading, context: Context) -> Iterator[tuple[Example, Reading]]:
    """Newest first, each with its own reading."""
    wanted = _signature(reading, text)
    unknown = {word for mention in reading if mention.kind == "unknown" for word in words(mention.text)}
    for example in reversed(context.knowledge.examples) if wanted else ():
        if not unknown or unknown.issubset(words(example.question)):
            theirs = reading_of(example, context)
            if _kinds(theirs) == _kinds(reading) and _signature(theirs, example.question) == wanted:
                yield example, theirs


def reading_of(example: Example, context: Context) -> Reading:
    return link_stock(example.question, replace(context, today=example.asked_on or context.today))


def _kinds(reading: Reading) -> list[str]:
    return sorted(mention.kind for mention in reading if mention.kind != "form")


def _signature(reading: Reading, text: str) -> list[Hashable]:
    """What two questions must share: all but their slots, politeness and the form of the answer."""
    lone_period = sum(mention.kind == "period" for mention in reading) == 1
    parts: list[Hashable] = []
    for mention in reading:
        links = mention.links_before - IDLE
        # "From A to B" is not "to A from B".
        link_word = tuple(lemma(word) for word in words(text[: mention.start])[-1:]) if links else ()
        if mention.kind == "period" and lone_period and links <= {"preposition", "span", "destination"}:
            parts.insert(0, mention.kind)  # It means the same wherever it stands.
        elif mention.kind in SLOTS or mention.names:
            parts.append((mention.kind, links, link_word, frozenset(mention.names)))
        elif mention.kind != "form":
            parts.append((mention.kind, links, link_word, words(mention.text)))
    return parts
