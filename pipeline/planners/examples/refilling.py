"""Puts a new question's values, periods and numbers into an example's query, where that is certain to be right."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from knowledge.cards import Example
from knowledge.knowledge import Knowledge
from knowledge.period import Period
from knowledge.tables import card_sql
from pipeline.gate import Refused
from pipeline.link.mentions import Mention, Reading
from pipeline.planners.examples import sql_slots
from pipeline.planners.examples.lifting import lifted
from pipeline.planners.examples.slots import Uncertain, compared_periods, may_follow_from, new_value, paired, require
from pipeline.query import Bound, ColumnKey, During, In, Node, Query, Threshold, Top, Values, When, fits
from pipeline.query.keys import thing_of
from pipeline.query.stored import from_json
from pipeline.rawsql.formulas import for_engine
from pipeline.turn.context import Context

NUMBER_FIELDS: dict[type, str] = {Top: "size", Threshold: "limit", Bound: "number"}


def query_of(example: Example, context: Context) -> Query | None:
    """None where only its SQL can say it."""
    known = context.knowledge.derived(_queries)
    if example not in known:
        known[example] = _read(example, context)
    return known[example]


def _queries(knowledge: Knowledge) -> dict[Example, Query | None]:
    return {}


def _read(example: Example, context: Context) -> Query | None:
    with suppress(ValueError):
        stored = from_json(json.loads(example.query or "null"))
        if isinstance(stored, Query) and fits(stored, context.knowledge):
            return stored
    return lifted(card_sql(example.sql), context)


def refilled(example: Example, old: Reading, new: Reading, context: Context) -> Query | str | None:
    """A query, or else SQL in the warehouse's dialect."""
    knowledge, is_dated = context.knowledge, bool(example.asked_on)
    if query := query_of(example, context):
        with suppress(Uncertain):
            query = _with_numbers(_with_values(query, old, new, context), paired(old, new, "number"))
            query = _with_periods(query, paired(old, new, "period"), is_dated=is_dated)
            return query if fits(query, knowledge) else None
    with suppress(Refused):
        if tree := sql_slots.refilled(card_sql(example.sql), old, new, context, dated=is_dated):
            return for_engine(tree, knowledge).sql(knowledge.dialect)
    return None


def _with_values(query: Query, old: Reading, new: Reading, context: Context) -> Query:
    knowledge = context.knowledge
    held = [(it.key, value) for it in query.find_all(Values) if isinstance(it.key, ColumnKey) for value in it.values]
    swaps: dict[tuple[ColumnKey, Any], Any] = {}
    for was, now in paired(old, new, "value"):
        stored = {(thing_of(ColumnKey(hit.column), knowledge), hit.value) for hit in was.hits}
        places = [(key, value) for key, value in held if (thing_of(key, knowledge), value) in stored]
        if {hit[:2] for hit in was.hits} == {hit[:2] for hit in now.hits}:
            swaps |= {place: place[1] for place in places}
        else:
            require(len({value for _, value in places}) == 1)
            swaps |= {place: new_value(now, place[0].ref, new, context) for place in places}
    require(len(set(swaps.values())) == len({value for _, value in swaps}))  # "Both A and A" is another question.
    for was, now in paired(old, new, "number"):
        if was.number != now.number:  # It may be a code, such as a store's number.
            places = [(key, value) for key, value in held if str(value) in (was.text, f"{was.number:.0f}")]
            require(not places or now.text.isdecimal())
            swaps |= {place: now.text if isinstance(place[1], str) else int(now.text) for place in places}
    changed = [key.ref for (key, value), swapped in swaps.items() if swapped != value]
    for condition in query.find_all(Values):
        if isinstance(condition.key, ColumnKey) and not condition.negated:
            is_extra = any((condition.key, value) not in swaps for value in condition.values)
            require(not (is_extra and any(may_follow_from(condition.key.ref, it, knowledge) for it in changed)))

    def swapped_values(node: Node) -> Node:
        if not (isinstance(node, Values) and isinstance(key := node.key, ColumnKey)):
            return node
        return replace(node, values=tuple(swaps.get((key, value), value) for value in node.values))

    result = query.rewritten(swapped_values)
    for was, now in paired(old, new, "number"):
        is_code = any(str(value) == now.text != str(place[1]) for place, value in swaps.items())
        require(was.number == now.number or is_code or len(set(_holding(query, was.number))) == 1)
    return result


def _holding(query: Query, number: float | None) -> Iterator[Node]:
    nodes = (node for node in query.find_all(Node) if type(node) in NUMBER_FIELDS)
    return (node for node in nodes if vars(node)[NUMBER_FIELDS[type(node)]] == number)


def _with_numbers(query: Query, pairs: Sequence[tuple[Mention, Mention]]) -> Query:
    swaps = {was.number: now.number for was, now in pairs}
    require(all(swaps[was.number] == now.number for was, now in pairs))

    def swapped(node: Node) -> Node:
        field = NUMBER_FIELDS.get(type(node))
        change: dict[str, Any] = {field: swaps.get(vars(node)[field], vars(node)[field])} if field else {}
        return replace(node, **change)

    return query.rewritten(swapped)


def _with_periods(query: Query, pairs: Sequence[tuple[Mention, Mention]], *, is_dated: bool) -> Query:
    """A period that the example is compared with moves too. With no day of asking, "yesterday" must be in the query."""
    periods = [(was.period, now.period) for was, now in pairs if was.period and now.period]
    is_changed = any(_days(was) != _days(now) for was, now in periods)
    swaps = {_days(before): moved for was, now in periods for before, moved in compared_periods(was, now)}
    swaps |= {_days(was): now for was, now in periods}
    dated = When | In | During
    held = {_days(period) for node in query.find_all(Node) if isinstance(node, dated) for period in node.periods}
    require((is_dated and not is_changed) or {_days(was) for was, _ in periods} <= held)
    require(not is_changed or (held <= swaps.keys() and all(was.is_open == now.is_open for was, now in periods)))

    def swapped(node: Node) -> Node:
        if not isinstance(node, dated):
            return node
        return replace(node, periods=tuple(swaps.get(_days(period), period) for period in node.periods))

    return query.rewritten(swapped)


def _days(period: Period) -> Period:
    return Period(period.first, period.last)
