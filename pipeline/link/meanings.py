"""What a word or a phrase means by itself, for whoever wants to give it another meaning."""

from collections.abc import Hashable, Set

from knowledge.morphology import words
from knowledge.phrases import Likeness
from pipeline.link import link
from pipeline.turn.context import Context

SHORT_NAME = 3  # Words. Nearly any word is a part of some longer value.

Meanings = Set[Hashable]  # Names in the cards as a Ref, stored values as they are, and other words as their kind.


def meanings_of(phrase: str, context: Context) -> tuple[Meanings, Meanings]:
    """What it names outright, and the values that it is a part of. A typo or a likeness in sound is neither."""
    reading, tables = link(phrase, context), context.knowledge.tables
    if not reading:
        return {("link",)} if words(phrase) else set(), set()  # A preposition, for one, is no mention.
    if len(reading) > 1 or (words(reading[0].text) != words(phrase) and reading[0].kind != "period"):
        return set(), set()
    (mention,) = reading
    if not (mention.names or mention.hits):
        return set() if mention.kind in ("unknown", "code") else {(mention.kind,)}, set()
    hits = [hit for hit in mention.hits if hit.unlikeness <= Likeness.RELATIVE]
    names = () if "loose" in mention.traits else (it.ref for it in mention.names if not tables[it.ref.table].copy_of)
    parts = {hit.value for hit in hits if hit.fit != "whole" and len(words(str(hit.value))) <= SHORT_NAME}
    return {*names, *(hit.value for hit in hits if hit.fit == "whole")}, parts
