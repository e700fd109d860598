"""Spells a query one way, and adds what the cards say goes without saying."""

from dataclasses import replace

from knowledge.knowledge import Knowledge
from knowledge.scope import find_column
from knowledge.tables import Ref
from pipeline.query.conditions import Values
from pipeline.query.keys import ColumnKey, Key, thing_of
from pipeline.query.node import Node
from pipeline.query.query import Query
from pipeline.query.sets import Among


def normalised(query: Query, knowledge: Knowledge) -> Query:
    """Raises Unfit where it names what the cards do not have."""
    query = _split_by_currency(query, knowledge)
    first: dict[object, Key] = {}
    for key in (*query.by, *query.find_all(Key, skipping=Query)):
        first.setdefault(thing_of(key, knowledge), key)

    def respelled(node: Node) -> Node:
        if isinstance(node, Among):
            return replace(node, query=normalised(node.query, knowledge))
        return first[thing_of(node, knowledge)] if isinstance(node, Key) else node

    return query.rewritten(respelled, skipping=Query)


def _split_by_currency(query: Query, knowledge: Knowledge) -> Query:
    """Amounts in different currencies or units are never added or ranked together."""
    columns = sorted({ref for measure in query.measures for ref in measure.columns(knowledge)})
    found = ((ref, find_column(knowledge.tables, ref)) for ref in columns)
    units = [ColumnKey(Ref(ref.table, column.unit_column)) for ref, column in found if column and column.unit_column]
    settled = [
        *query.by,
        *(it.key for it in query.where if isinstance(it, Values) and len(it.values) == 1 and not it.negated),
    ]
    missing = {thing_of(key, knowledge): key for key in units}
    for key in settled:
        missing.pop(thing_of(key, knowledge), None)
    if not missing:
        return query
    top = query.top and query.top.within(missing.values())
    return replace(query, by=(*missing.values(), *query.by), top=top)
