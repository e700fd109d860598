"""The grammar. Each rule claims the mentions that it can account for and changes the query accordingly."""

from itertools import takewhile

from pipeline.compiler.problems import NotUnderstood
from pipeline.compiler.rules.amendments import read_amendment, read_removal, read_widening
from pipeline.compiler.rules.bounds import read_bounds
from pipeline.compiler.rules.conditions import read_conditions
from pipeline.compiler.rules.figures import read_figures, read_outputs, settle_measures
from pipeline.compiler.rules.groups import read_groups
from pipeline.compiler.rules.ranking import read_ranking
from pipeline.compiler.rules.share import read_share
from pipeline.compiler.rules.time import read_grain, read_periods
from pipeline.compiler.rules.units import read_units
from pipeline.compiler.rules.verbs import read_light_verbs, read_takings
from pipeline.compiler.sentence import Sentence
from pipeline.query.flat import Query

RULES = (
    read_removal,
    read_widening,
    read_amendment,
    read_conditions,
    read_takings,
    read_figures,
    read_bounds,
    read_outputs,
    read_units,
    read_light_verbs,
    read_periods,
    read_groups,
    read_grain,
    settle_measures,
    read_ranking,
    read_share,
)
# These change how other words are read, and add nothing themselves.
MARKS = (
    "further",
    "same",
    "add",
    "only",
    "correction",
    "anew",
    "everywhere",
    "first_question",
    "previous_question",
    "form",
    "which",
    "inclusive",
)


def apply_rules(sentence: Sentence, query: Query) -> Query:
    for rule in RULES:
        query = rule(sentence, query)
    sentence.take(*MARKS)
    # «Вернёмся к…» opens a message. In «клиенты вернулись» the same verb is part of the question.
    sentence.claim(*takewhile(lambda word: word.kind in (*MARKS, "back"), sentence.mentions))
    if left := sentence.free():
        raise NotUnderstood(*left)
    return query
