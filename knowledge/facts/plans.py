"""Which metric is the plan for which."""

import re
from collections.abc import Iterator, Mapping

from knowledge.cards import Card, Metric
from knowledge.facts.words import are_alike, is_sign
from knowledge.morphology import words
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary

Phrase = tuple[str, ...]


def with_plans(cards: Mapping[str, Card]) -> dict[str, Card]:
    metrics = {Ref(table, name): metric for table, card in cards.items() for name, metric in card.metrics.items()}
    return {
        table: card.with_entries(
            metrics={name: {"plan_of": it.plan_of or _planned(card, it, metrics)} for name, it in card.metrics.items()}
        )
        for table, card in cards.items()
    }


def _planned(card: Card, plan: Metric, metrics: Mapping[Ref, Metric]) -> str | None:
    """ "Planned revenue" is the plan for its own table's "Actual revenue", or else for the one metric "Revenue".

    "Plan completion" is the plan for nothing, as no metric is called "Completion".
    """
    if not list(_subjects("plan", [plan.title])):
        return None
    others = {ref: it for ref, it in metrics.items() if it is not plan and (it.unit == "%") == (plan.unit == "%")}
    # A bare "Quota" is explained by a description that opens with "Net sales quota".
    told = [re.split("[,.;:]", text)[0] for text in (plan.description, card.title, card.description)]
    for subject in _subjects("plan", [*plan.names, *(told if len(words(plan.title)) == 1 else ())]):
        facts = [ref for ref, it in others.items() if any(are_alike(subject, s) for s in _subjects("fact", it.names))]
        named = [ref for ref, it in others.items() if any(are_alike(subject, words(name)) for name in it.names)]
        own_facts, own_named = ([ref for ref in refs if ref.table == card.table] for refs in (facts, named))
        if len(found := own_facts or own_named or named or facts) == 1:
            return ".".join(found[0])
    return None


def _subjects(sign: str, names: tuple[str, ...] | list[str]) -> Iterator[Phrase]:
    """What is left of each name that begins or ends with the sign: "revenue" of "plan for revenue"."""
    links = vocabulary().of_class("preposition", "by")
    for name in filter(None, map(words, names)):
        if is_sign(sign, name[0]):
            yield name[2:] if name[2:] and name[1] in links else name[1:]
        elif is_sign(sign, name[-1]):
            yield name[:-1]
