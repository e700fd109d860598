"""Spells a query one way, and adds what the cards say goes without saying."""

from dataclasses import replace

from knowledge.cards import Scalar
from knowledge.knowledge import Knowledge
from knowledge.scope import find_column
from knowledge.spellings import folded
from knowledge.tables import Ref
from pipeline.query.conditions import Values
from pipeline.query.figures.measure import Measure
from pipeline.query.keys import ColumnKey, Key, thing_of
from pipeline.query.node import Node
from pipeline.query.query import Query
from pipeline.query.sets import Among


def normalised(query: Query, knowledge: Knowledge) -> Query:
    """Raises Unfit where it names what the cards do not have."""
    query = _split_namesakes(_split_by_currency(query, knowledge), knowledge)
    first: dict[object, Key] = {}
    for key in (*query.by, *query.find_all(Key, skipping=Query)):
        first.setdefault(thing_of(key, knowledge), key)

    def respelled(node: Node) -> Node:
        if isinstance(node, Among):
            return replace(node, query=normalised(node.query, knowledge))
        if isinstance(node, Values) and isinstance(node.key, ColumnKey):
            return replace(node, values=tuple(_as_spelled_now(it, node.key.ref, knowledge) for it in node.values))
        return first[thing_of(node, knowledge)] if isinstance(node, Key) else node

    return query.rewritten(respelled, skipping=Query)


def _as_spelled_now(value: Scalar | None, column: Ref, knowledge: Knowledge) -> Scalar | None:
    """Which spelling of a value is shown depends on the data, so a stored query may hold another."""
    known = knowledge.values.of(column)
    if not isinstance(value, str) or value in known:
        return value
    return next((other for other in known if folded(str(other)) == folded(value)), value)


def _split_namesakes(query: Query, knowledge: Knowledge) -> Query:
    """Two towns with one name are two rows, never one sum. The card's first preferred column tells them apart."""
    if query.top or query.keep or all(isinstance(it, Measure) and it.is_count(knowledge) for it in query.show):
        return query
    named = [it for it in query.where if isinstance(it, Values) and not it.negated]
    settled = {thing_of(it.key, knowledge) for it in named}
    keys: list[Key] = []
    for condition in named:
        if isinstance(condition.key, ColumnKey) and _names_several(condition.key.ref, condition, knowledge):
            table = knowledge.tables[condition.key.ref.table]
            others = (name for name in table.card.prefer if name in table.columns and name != condition.key.name)
            telling = [ColumnKey(Ref(table.card.table, name)) for name in others][:1]
            keys += [] if any(thing_of(key, knowledge) in settled for key in telling) else [condition.key, *telling]
    shown = {thing_of(key, knowledge) for key in query.by}
    return replace(query, by=(*(key for key in keys if thing_of(key, knowledge) not in shown), *query.by))


def _names_several(column: Ref, condition: Values, knowledge: Knowledge) -> bool:
    if not find_column(knowledge.tables, column):
        return False
    card, counts = knowledge.tables[column.table].card, knowledge.values.of(column)
    is_name = not card.versions and any(
        it.name == column.name and (it.key,) == card.key for it in card.entities.values()
    )
    return is_name and any(counts.get(value, 0) > 1 for value in condition.values if value is not None)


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
