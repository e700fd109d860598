"""An example answers the same question with other values, periods or numbers, with no model."""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import replace

from knowledge.morphology import lemma, words
from knowledge.tables import card_sql
from pipeline.context import Context
from pipeline.gate import Refused
from pipeline.link import link_stock
from pipeline.link.mentions import Mention
from pipeline.model.describe import plan_for
from pipeline.model.formulas import for_engine
from pipeline.model.slots import SLOTS, refilled
from pipeline.plan import Plan

IDLE = {"filler", "social", "comma", "verb"}


def match(mentions: Sequence[Mention], context: Context, text: str = "") -> Plan | None:
    """The newest example wins. `text` is what the mentions were found in."""
    wanted = list(_signature(mentions, text))
    unknown = {word for mention in mentions if mention.kind == "unknown" for word in words(mention.text)}
    for example in reversed(context.knowledge.examples):
        if not unknown.issubset(words(example.question)):  # Spares linking nearly all of them.
            continue
        theirs = link_stock(example.question, replace(context, today=example.asked_on or context.today))
        if not wanted or list(_signature(theirs, example.question if text else "")) != wanted:
            continue
        try:
            if tree := refilled(card_sql(example.sql), theirs, mentions, context, dated=bool(example.asked_on)):
                return plan_for(for_engine(tree, context.knowledge), "template", context)
        except Refused:
            continue
    return None


def _signature(mentions: Sequence[Mention], text: str) -> Iterator[Hashable]:
    """What two questions must share: all but their slots, politeness and the form of the answer."""
    lone_period = sum(mention.kind == "period" for mention in mentions) == 1
    for mention in mentions:
        if mention.kind == "form":
            continue
        links = mention.lead - IDLE
        # "From A to B" is not "to A from B".
        link_word = tuple(lemma(word) for word in words(text[: mention.start])[-1:]) if links else ()
        if mention.kind == "period" and lone_period and links <= {"preposition", "span", "destination"}:
            yield mention.kind
        elif mention.kind in SLOTS or mention.names:
            yield mention.kind, links, link_word, frozenset(mention.names)
        else:
            yield mention.kind, links, link_word, words(mention.text)
