"""«В штуках», "in dollars": a unit confirms a figure, or picks the metric beside it that has this unit."""

from dataclasses import replace

from knowledge.morphology import lemmas
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.compiler import nature
from pipeline.compiler.sentence import Sentence, listed
from pipeline.link.mentions import RANKING, Mention
from pipeline.query.flat import Figure, Query


def read_units(sentence: Sentence, query: Query) -> Query:
    tables = sentence.scope.tables
    for word in sentence.free("grain"):  # «В каком году основан», «срок в днях».
        asked = sentence.before(word, "which") or (
            word.lead - {"destination"} == {"preposition"} and "singular" not in word.traits
        )
        if (
            asked
            and not sentence.has(*RANKING)
            and any(nature.is_in(figure, word.detail, tables) for figure in query.figures)
        ):
            sentence.claim(word)
    named = [mention for mention in sentence.free("unit", "metric", "measure") if mention.detail]
    for index, word in enumerate(named or sentence.free("number_of")):
        if any(nature.may_be_in(figure, _unit(word), tables) for figure in query.figures):
            sentence.claim(word)
            continue
        previous = query.figures[-1] if query.figures else None
        if not (figure := _in_unit(sentence, word, previous)):
            continue
        adds = sentence.has("add") or ("and" in word.lead and bool(sentence.figures)) or (index > 0 and listed(word))
        query = replace(query, figures=(*(query.figures if adds else query.figures[:-1]), figure))
        sentence.figures.update(
            {said: figure for said, own in sentence.figures.items() if own == previous and not adds}
        )
        sentence.claim(word)
    return query


def _unit(word: Mention) -> str:
    return word.detail or "piece"  # "How many did we sell".


def _in_unit(sentence: Sentence, word: Mention, previous: Figure | None) -> Figure | None:
    tables, table = sentence.scope.tables, sentence.scope.table
    named = [Figure(name.ref) for name in word.names if name.kind == "metric" and name.ref.table == table]
    if named and listed(word) and "preposition" not in word.lead:
        return named[0]
    metrics = [Figure(Ref(table, name)) for name in tables[table].card.metrics]
    fitting = [metric for metric in metrics if metric in named or nature.is_in(metric, _unit(word), tables)]
    sums = [metric for metric in fitting if nature.is_additive(metric, tables) and nature.unit_of(metric, tables)]
    if not previous:  # «Сколько тонн» needs no other name where one metric sums tonnes.
        sure = word.detail == "person" or (sums == fitting[:1] and word.detail not in ("money", *nature.CURRENCIES))
        return fitting[0] if fitting and sure and sentence.has("count", "number_of") else None
    if _unit(word) == "piece":
        fitting = fitting or [metric for metric in metrics if nature.counts_rows(metric, tables)]

    def nouns(figure: Figure) -> frozenset[str]:
        own = lemmas(" ".join(nature.thing_of(figure, tables).names))
        return frozenset(noun for noun in own if len(noun) > 3) - {phrase for phrase, _ in vocabulary().words}

    kindred = [metric for metric in fitting if nouns(metric) & nouns(previous)]
    if (
        [previous] == metrics[:1] and word.detail in ("kilogram", "tonne") and len(sums) == 1
    ):  # The table's main figure, by weight.
        kindred = kindred or sums
    return (
        kindred[0]
        if kindred and (word.detail != "percent" or len(kindred) == 1) and not sentence.has("share", "of_total")
        else None
    )
