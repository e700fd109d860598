"""The rows that a query's answer has: its own breakdowns, and those that lists and namesakes imply."""

from dataclasses import replace

from knowledge.knowledge import Knowledge
from knowledge.tables import Ref
from pipeline.compiler import nature
from pipeline.link.scope import Scope, scope_of
from pipeline.query.flat import Query


def laid_out(query: Query, knowledge: Knowledge) -> Query:
    scope = scope_of(knowledge, query.table)
    named = [condition for condition in query.conditions if condition.kind == "values" and not condition.negated]
    each = [condition.ref for condition in named if len(condition.values) > 1 and not query.combined]
    if any(figure.aggregate == "value" for figure in query.figures) and scope.label:
        each.append(scope.label)
    counting = bool(query.figures) and all(nature.is_count(figure, scope.tables) for figure in query.figures)
    for condition in [] if counting else named:
        # Two towns with one name are two rows, never one sum.
        counts = knowledge.values.of(condition.ref)
        if condition.ref == scope.label and any(
            counts.get(value, 0) > 1 for value in condition.values if value is not None
        ):
            telling = [ref for ref in scope.prefer if ref != scope.label][:1]
            each += [] if any(other.ref in telling for other in named) else [condition.ref, *telling]
    query = replace(
        query, groups=tuple(dict.fromkeys([*(ref for ref in each if ref not in query.groups), *query.groups]))
    )
    if len(query.periods) < 2 or query.compared or query.combined or query.grain or query.ranking or query.thresholds:
        return query
    grains = {period.grain for period in query.periods}
    if len(grains) == 1 and not grains & {None, "half"}:
        return replace(query, grain=grains.pop())
    return replace(
        query, periods=tuple(sorted(query.periods, key=lambda period: period.first, reverse=True)), compared=True
    )


def is_pinned(query: Query, scope: Scope) -> bool:
    """Whether it names particular rows of a table with a key."""
    naming = {scope.label, *row_key(scope)}
    return any(c.kind == "values" and not c.negated and c.ref in naming for c in query.conditions)


def is_row_by_row(query: Query, scope: Scope) -> bool:
    return bool(scope.label) and (scope.label in query.groups or (is_pinned(query, scope) and not query.combined))


def row_key(scope: Scope) -> list[Ref]:
    return [Ref(scope.table, name) for name in scope.card.key if name in scope.tables[scope.table].columns]
