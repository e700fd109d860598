"""Verbs that only say that the rows exist: «сколько заявок поступило». Of other figures, the same verb says more."""

from knowledge.morphology import forms, lemmas
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.compiler import nature
from pipeline.compiler.sentence import Sentence
from pipeline.link.mentions import Mention
from pipeline.query.flat import Figure, Query


def read_takings(sentence: Sentence, query: Query) -> Query:
    """«Сколько принёс кофе» names no metric, and means the revenue."""
    verb = next((verb for verb in sentence.free("happen") if verb.detail == "earn"), None)
    if verb and not query.figures and not sentence.has("metric", "measure") and (takings := _takings(sentence)):
        sentence.figures[verb] = takings
        sentence.claim(verb)
    return query


def read_light_verbs(sentence: Sentence, query: Query) -> Query:
    card = sentence.scope.card
    if card.time and card.period != "snapshot" and query.figures:
        sentence.claim(*(verb for verb in sentence.free("happen") if _is_light(sentence, verb, query.figures)))
    return query


def _takings(sentence: Sentence) -> Figure | None:
    scope, nouns = sentence.scope, vocabulary().quantities["takings"]
    titled = (name for name, metric in scope.card.metrics.items() if forms(metric.title.casefold()) & nouns)
    figures = (Figure(Ref(scope.table, name)) for name in titled)
    return next((figure for figure in figures if nature.may_be_in(figure, "money", scope.tables)), None)


def _is_light(sentence: Sentence, verb: Mention, figures: tuple[Figure, ...]) -> bool:
    card, tables = sentence.scope.card, sentence.scope.tables
    if verb.detail == "buy":
        return bool(_takings(sentence)) and all(nature.is_distinct(figure, tables) for figure in figures)
    if verb.detail:  # Where points are both earned and spent, the verb says which.
        said = lemmas(" ".join(mention.text for mention in sentence.figures))
        rivals = [metric for metric in card.metrics.values() if lemmas(metric.title) & said and metric.unit != "%"]
        in_money = all(nature.is_in(figure, "money", tables) for figure in figures)
        return bool(said) and in_money and len(rivals) <= len(figures)
    counted = {name.ref for mention in sentence.figures for name in mention.names}
    own = nature.row_words(card)
    return all(
        nature.is_count(figure, tables) and figure.ref in counted and lemmas(sentence.title(figure.ref, "metric")) & own
        for figure in figures
    )
