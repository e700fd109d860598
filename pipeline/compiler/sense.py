"""Refuses a query whose parts are each understood but do not make one exact question together."""

from knowledge.knowledge import Knowledge
from pipeline.compiler import nature
from pipeline.compiler.layout import laid_out
from pipeline.compiler.problems import NotUnderstood
from pipeline.link.scope import scope_of
from pipeline.query.flat import Query


def check_sense(asked: Query, knowledge: Knowledge) -> None:
    query = laid_out(asked, knowledge)
    if not (
        _has_shape(query, knowledge) and _has_fitting_share(query, knowledge) and _fits_its_tables(query, knowledge)
    ):
        raise NotUnderstood


def _has_shape(query: Query, knowledge: Knowledge) -> bool:
    scope = scope_of(knowledge, query.table)
    # Columns shown beside a row's name do not split it further.
    splits = (1 if scope.label in query.groups else len(query.groups)) + bool(query.grain)
    if not query.figures:
        lacking = any(condition.lacking for condition in query.conditions) and scope.label not in query.groups
        # A list of the very values that were named would tell nothing.
        named = {c.ref for c in query.conditions if c.kind == "values" and not c.negated}
        return bool(set(query.groups) - named) and not (query.compared or query.grain or lacking)
    if query.compared and (len(query.periods) != 2 or query.grain or query.thresholds):
        return False
    if query.ranking and (
        not splits or (query.ranking.limit and splits > 1)
    ):  # A top within each group is for the model.
        return False
    return splits > 0 or not query.thresholds


def _has_fitting_share(query: Query, knowledge: Knowledge) -> bool:
    if not query.share:
        return True
    tables = knowledge.tables
    if (
        len(query.figures) != 1
        or query.compared
        or query.thresholds
        or nature.is_formula(figure := query.figures[0], tables)
    ):
        return False
    if not (nature.is_additive(figure, tables) or nature.is_count(figure, tables)):
        return False
    alone = len(query.groups) == 1 and not query.grain
    return query.share not in query.groups or alone or can_sum_rows(query, knowledge)


def can_sum_rows(query: Query, knowledge: Knowledge) -> bool:
    """Whether the whole that shares are of is the sum of the result's own rows."""
    narrowed = any(c.ref == query.share and not c.negated for c in query.conditions)
    return nature.is_additive(query.figures[0], knowledge.tables) and not narrowed


def _fits_its_tables(query: Query, knowledge: Knowledge) -> bool:
    """Every table that a figure is read from has each of the question's columns, and dates if it needs them."""
    tables = knowledge.tables
    figures = (*query.figures, *(threshold.figure for threshold in query.thresholds))
    dated = bool(query.periods or query.grain)
    for table in {query.table} | {leaf.ref.table for figure in figures for leaf in nature.leaves(figure, tables)}:
        scope = scope_of(knowledge, table)
        parts = [(ref, "column") for ref in (*query.groups, *filter(None, [query.time]))]
        if not all(scope.own(ref, kind) for ref, kind in [*parts, *((c.ref, c.kind) for c in query.conditions)]):
            return False
        # The date of a directory, such as a store's opening, is no period for events.
        of_events = query.time and table == query.table and tables[query.time.table].card.period == "required"
        if query.time and scope.card.period != "optional" and not (of_events and scope.card.period == "required"):
            return False
        timeless = is_timeless(table, query, knowledge)
        direct = table == query.table or any(figure.ref.table == table for figure in figures)
        if dated and timeless and (direct or query.grain):
            return False
    return True


def is_timeless(table: str, query: Query, knowledge: Knowledge) -> bool:
    """A period does not apply to a table with no dates, nor to a directory that is read beside a table of events."""
    card, main = knowledge.tables[table].card, knowledge.tables[query.table].card
    if table == query.table:
        return not (card.time or query.time)
    beside_events = main.period != "optional" or nature.is_directory(table, knowledge.tables)
    return not card.time or (card.period == "optional" and beside_events)
