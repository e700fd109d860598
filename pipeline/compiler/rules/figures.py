"""Metrics, aggregates of measures and counts: «выручка», «средняя площадь», «сколько брендов»."""

from dataclasses import replace
from itertools import pairwise
from typing import cast

from knowledge.tables import Ref
from pipeline.compiler import nature
from pipeline.compiler.layout import is_row_by_row
from pipeline.compiler.problems import NotRoutine, NotUnderstood
from pipeline.compiler.sentence import Sentence, listed, touching
from pipeline.compiler.wording import figure_title
from pipeline.link.mentions import NOUNS, RANKING, SORTING, Mention
from pipeline.query.flat import Aggregate, Figure, Query

COUNTING = ("count", "number_of")
MODIFIERS = (*COUNTING, "sum", "overall", "amount", "avg", "max", "min")


def read_figures(sentence: Sentence, query: Query) -> Query:
    """Only notes what each figure is: thresholds have the first claim on them."""
    for mention in sentence.free("metric", "measure"):
        if not is_unit(sentence, mention, query) and not _is_breakdown(sentence, mention, query):
            sentence.figures[mention] = (
                _metric(sentence, mention) if mention.kind == "metric" else _measure(sentence, mention)
            )
            sentence.claim(mention)
    for word in sorted(sentence.free(*MODIFIERS), key=lambda word: word.kind not in COUNTING):
        following = (m for m in sentence.mentions if m.start > word.start and _may_be_modified(sentence, word, m))
        target = next(following, None) or max(sentence.figures, key=lambda m: m.start, default=None)
        if target and target not in sentence.figures:
            sentence.figures[target] = _distinct(sentence, target)
        elif word.kind == "count" and target and "counted" in target.traits and "preposition" in target.lead:
            continue  # «Сколько ушло на ремонты» is not their number.
        elif target and (figure := _modified(sentence, word, sentence.figures[target])):
            sentence.figures[target] = figure
        elif target:
            continue
        elif word.kind in COUNTING and not (query.figures and sentence.follows) and not sentence.free("unit"):
            sentence.figures[word] = _row_count(sentence, word)
            query = replace(query, groups=())
        elif word.kind in COUNTING and _counts_things(sentence, word, query):
            continue
        elif word.kind not in (*COUNTING, "overall"):
            if len(query.figures) != 1 or not (figure := _modified(sentence, word, query.figures[0], anew=True)):
                continue
            sentence.figures[word] = figure
        sentence.claim(word, target)
    return query


def read_outputs(sentence: Sentence, query: Query) -> Query:
    said = sorted(sentence.figures, key=lambda mention: mention.start)
    for previous, mention in pairwise(said):
        if sentence.figures[previous] != sentence.figures[mention] and not _stands_beside(sentence, previous, mention):
            raise NotUnderstood(previous, mention)
        if "plus" in mention.lead or (sentence.has("total") and any("by" in noun.lead for noun in sentence.mentions)):
            raise NotRoutine(previous, mention)  # They may be meant to be added up.
    for mention in said:  # In "top 3 customers" the customers are rows, not a number.
        if (number := sentence.before(mention, "number")) and touching(mention) and mention not in sentence.subjects:
            raise NotUnderstood(number, mention)
    figures = [sentence.figures[mention] for mention in said]
    if sentence.has("add") or all(mention in sentence.subjects for mention in said):
        figures = [*query.figures, *figures]
    return replace(query, figures=tuple(dict.fromkeys(figures)))


def settle_measures(sentence: Sentence, query: Query) -> Query:
    """A measure named alone is shown as it is for single rows, and totalled for anything more."""
    if is_row_by_row(query, sentence.scope):
        return query
    tables, settled = sentence.scope.tables, {}
    for figure in query.figures:
        if figure.aggregate == "value":
            usual = nature.usual_aggregate(figure.ref, tables)
            choices = [
                Figure(figure.ref, aggregate) for aggregate in ([usual] if usual else ("avg", "sum", "min", "max"))
            ]
            titled = {figure_title(choice, sentence.context): choice for choice in choices}
            settled[figure] = sentence.choose(sentence.title(figure.ref), titled)
    sentence.figures.update({mention: settled.get(figure, figure) for mention, figure in sentence.figures.items()})
    return replace(query, figures=tuple(dict.fromkeys(settled.get(figure, figure) for figure in query.figures)))


def is_unit(sentence: Sentence, mention: Mention, query: Query) -> bool:
    """«В штуках» beside another figure is its unit, although «штуки» alone is a metric."""
    following = sentence.after(mention)
    if following and following.kind == "metric" and listed(following) and "preposition" not in mention.lead:
        return False  # «Выручка, штуки и маржа».
    others = any(other.kind in ("metric", "measure") and not other.detail for other in sentence.mentions)
    return bool(mention.detail) and (others or (bool(query.figures) and "preposition" in mention.lead))


def _is_breakdown(sentence: Sentence, mention: Mention, query: Query) -> bool:
    ranked = sentence.has(*RANKING, *SORTING) or query.ranking
    splits = "by" in mention.lead and "each" not in mention.lead  # "Per screen" divides.
    return mention.kind == "measure" and splits and bool(sentence.figures) and not ranked


def _metric(sentence: Sentence, mention: Mention) -> Figure:
    refs = [name.ref for name in mention.names]
    refs = [ref for ref in refs if ref.table == sentence.scope.table] or (refs if sentence.figures else [])
    if not refs:
        raise NotUnderstood(mention)
    tables = sentence.scope.tables
    if sentence.has("number_of"):
        refs = [ref for ref in refs if not nature.is_in(Figure(ref), "money", tables)] or refs
    titled = {f"{sentence.title(ref, 'metric')} ({tables[ref.table].card.title})": Figure(ref) for ref in refs}
    return sentence.choose(mention.text, titled)


def _measure(sentence: Sentence, mention: Mention) -> Figure:
    return Figure(sentence.ref(mention), "value")


def _may_be_modified(sentence: Sentence, word: Mention, mention: Mention) -> bool:
    countable = mention.kind in NOUNS and mention not in sentence.claimed and not mention.lead & {"by", "preposition"}
    return mention in sentence.figures or (word.kind in COUNTING and countable)


def _counts_things(sentence: Sentence, word: Mention, query: Query) -> bool:
    """After a question about money, «а сколько в Казани?» is money too, and «а сколько педиатров?» is not."""
    named = sentence.after(word)
    things = named and named in sentence.conditions and touching(named) and "plural" in named.traits
    counted = all(nature.may_be_in(figure, "piece", sentence.scope.tables) for figure in query.figures)
    return not counted and (word.kind == "number_of" or bool(things)) and not sentence.free("unit")


def _modified(sentence: Sentence, word: Mention, figure: Figure, anew: bool = False) -> Figure | None:
    """None where the word is not the figure's: «максимальная выручка» ranks, and «средняя выручка» is for the model."""
    tables, kind = sentence.scope.tables, word.kind
    if kind in ("max", "min") and sentence.has("which", "top", "when"):
        return None
    if kind == "number_of" and not any(unit.detail == "piece" for unit in sentence.mentions):
        return None if nature.is_in(figure, "money", tables) or nature.unit_of(figure, tables) == "%" else figure
    if figure.aggregate == "value" or (anew and figure.aggregate in ("sum", "avg", "min", "max")):
        aggregate = "sum" if kind == "overall" else kind
        return Figure(figure.ref, cast(Aggregate, aggregate)) if aggregate in ("sum", "avg", "min", "max") else figure
    plain, card = nature.plain_aggregate(figure, tables), tables[figure.ref.table].card
    match kind:
        case "avg" if plain and plain.aggregate == "avg":
            return figure
        case "avg" if plain and card.key and card.period == "optional":
            return replace(plain, aggregate="avg")
        case "sum" | "amount" if not nature.is_count(figure, tables):
            return figure if kind == "amount" or nature.is_additive(figure, tables) else None
        case "count" | "number_of" | "overall":
            return figure
    return None


def _distinct(sentence: Sentence, noun: Mention) -> Figure:
    """A noun that a card's metric counts is left to the reading in which it is that metric."""
    card = sentence.scope.card
    if any(name.kind == "counted" for name in noun.names):
        raise NotUnderstood(noun)
    if noun.kind != "table":
        return Figure(sentence.ref(noun), "distinct")
    if len(card.key) != 1 or all(name.ref.table != card.table for name in noun.names):
        raise NotUnderstood(noun)
    return Figure(Ref(card.table, card.key[0]), "distinct")


def _row_count(sentence: Sentence, word: Mention) -> Figure:
    """«Сколько миллионников»: the table's own count of its rows."""
    scope = sentence.scope
    counts = (Figure(Ref(scope.table, name)) for name in scope.card.metrics)
    found = next((count for count in counts if nature.counts_rows(count, scope.tables)), None)
    named = next((said for said in sentence.mentions if said.start > word.start and said.kind != "not"), None)
    own = named in sentence.conditions and named and sentence.conditions[named].table == scope.table
    if not found or not (sentence.follows or (named and "singular" not in named.traits and own)):
        raise NotUnderstood(word)
    return found


def _stands_beside(sentence: Sentence, previous: Mention, mention: Mention) -> bool:
    """Two figures are a list. In «выручка на сотрудника» or «чеки с возвратами» one qualifies the other."""
    between = [other for other in sentence.mentions if previous.end <= other.start and other.end <= mention.start]
    opening = next((other for other in between if other.kind in MODIFIERS), mention)
    if {previous, mention} & sentence.subjects or any(other.kind in (*RANKING, *SORTING) for other in between):
        return True
    if any(other in sentence.conditions for other in between) and "by" not in mention.lead:
        return False
    if listed(opening) or any(other.kind in ("compare", "add") for other in between):
        return not (opening.lead & {"with", "verb"} and "and" not in opening.lead and not sentence.has(*RANKING))
    if sentence.has(*RANKING) and mention.lead & {"with", "by"} and "each" not in mention.lead:
        return True
    return (
        not between
        and not mention.lead
        and not (previous.traits | mention.traits) & {"verb"}
        and "oblique" not in mention.traits
    )
