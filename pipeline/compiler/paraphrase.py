"""Puts a reading in the plain words that the rules know: drops what is said twice, and adds what is left unsaid."""

from dataclasses import replace
from itertools import pairwise, takewhile

from knowledge.knowledge import Knowledge
from knowledge.morphology import forms, lemmas, verbal_nouns, words
from knowledge.names import Name
from knowledge.vocabulary import vocabulary
from pipeline.compiler import nature
from pipeline.compiler.problems import NotUnderstood, Unknown
from pipeline.compiler.sentence import listed, touching
from pipeline.link.mentions import Mention, Reading
from pipeline.link.scope import scope_of
from pipeline.query.flat import Figure, Query


def paraphrased(reading: Reading, knowledge: Knowledge, base: Query | None) -> Reading:
    reading = _without_echoes(reading, knowledge)
    if unknown := [mention for mention in reading if mention.kind == "unknown"]:
        raise Unknown(*unknown)
    return _with_quantity(_with_how_many(reading), knowledge, base)


def _without_echoes(reading: Reading, knowledge: Knowledge) -> Reading:
    """«Выдали» adds nothing to a metric of the table «Выдачи», nor "sell" to "copies" that are also "Units sold"."""
    for before, word in zip((None, *reading), reading, strict=False):
        acts = "verb" in word.traits or bool(word.lead & {"subject", "verb"})
        qualifies = word.lead & {"by", "with", "and"} or (before and before.kind in ("not", "without"))
        if qualifies or not (word.kind == "unknown" or (word.kind == "metric" and acts)):
            continue
        said = {noun for own in words(word.text) for noun in forms(own) | verbal_nouns(own)}
        for metric in (other for other in reading if other.kind == "metric" and other is not word):
            names = tuple(name for name in metric.names if said & _wording(name, knowledge))
            opens = metric.start == word.end + 1
            # An adjective elsewhere describes something else, and a metric in a list is wanted too.
            apart = (word.kind == "metric" and (listed(word) or listed(metric))) or "adjective" in word.traits
            if names and (not apart or (opens and word.kind == "unknown")):
                lead = metric.lead | word.lead if opens else metric.lead
                kept = (replace(m, names=names, lead=lead) if m is metric else m for m in reading if m is not word)
                return _without_echoes(tuple(kept), knowledge)
    return reading


def _wording(metric: Name, knowledge: Knowledge) -> frozenset[str]:
    """The words that hold for all of a metric: not «возвратов» of «Продажи без возвратов» or «Продажи и возвраты»."""
    card = knowledge.tables[metric.ref.table].card
    links = vocabulary().of_class("preposition", "with", "without", "not", "by", "and")
    own = [takewhile(lambda word: word not in links, words(name)) for name in card.metrics[metric.ref.name].names]
    shared = [phrase for phrase in map(words, (*card.names, card.table)) if links.isdisjoint(phrase)]
    return frozenset(form for phrase in (*own, *shared) for word in phrase for form in forms(word))


def _with_how_many(reading: Reading) -> Reading:
    """«Сколько студий продали» is their number, though «продали» is money."""
    if any(mention.kind == "unit" or (mention.kind == "metric" and mention.detail) for mention in reading):
        return reading
    for word, things in pairwise(reading):
        countable = things.kind in ("value", "filter") and {"plural", "oblique"} <= things.traits and touching(things)
        if word.kind == "count" and countable:
            return tuple(replace(word, kind="number_of") if mention is word else mention for mention in reading)
    return reading


def _with_quantity(reading: Reading, knowledge: Knowledge, base: Query | None) -> Reading:
    """«Самый дорогой» and «сколько стоит» are about the price of the rows that are named."""
    word = next((m for m in reading if m.kind in ("highest", "lowest", "count") and m.detail), None)
    if not word:
        return reading
    nouns = vocabulary().quantities[word.detail]
    figures = [mention for mention in reading if mention.kind in ("metric", "measure")]
    follows = [figure for figure in figures if figure.start == word.end + 1 and "counted" not in figure.traits]
    fitting = [figure for figure in figures if lemmas(figure.text) & nouns]
    # «Сколько стоят остатки по ценам каталога» multiplies one figure by the other.
    if (follows and word.detail == "length") or (fitting and (word.kind != "count" or fitting == figures)):
        return reading
    named = {name.ref for mention in reading for name in mention.names}
    named |= {hit.column for mention in reading for hit in mention.hits}
    tables = sorted({ref.table for ref in named if not ref.name or ref == scope_of(knowledge, ref.table).label})
    counts = [Figure(name.ref) for mention in reading for name in mention.names if name.kind == "counted"]
    several_rows = {count.ref.table for count in counts if nature.is_distinct(count, knowledge.tables)}
    measures = nature.measures_of(word.detail, (own for own in tables if own not in several_rows), knowledge.tables)
    ranked = base and base.ranking and nature.thing_of(base.ranking.by, knowledge.tables).title
    if ranked and lemmas(ranked) & nouns and not (figures or tables):  # «А самые дешёвые?»
        return reading
    if figures or not measures:
        raise NotUnderstood(word)
    names = tuple(Name("measure", ref) for ref in measures)
    end, lead = reading[-1].end, frozenset({"by"} if word.kind != "count" else ())
    return (*reading, Mention("measure", word.text, end, end, names, lead=lead))
