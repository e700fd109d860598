"""The keys that a fresh draft of a table has and its card lacks. Without one of them, a figure may be wrong."""

import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from knowledge.cards import Card, CardError, Finding
from knowledge.expressions import match
from onboarding.onboard import fresh_drafts
from warehouse.protocol import QueryFailed, QueryTimedOut, Warehouse

# Each key, and what happens without it.
_OF_TABLE = {
    "versions": "every version of a row is counted",
    "grain": "a row is taken for one day",
    "sparse": "a member with no row on the last day is left out in silence",
    "fiscal_year": "a fiscal quarter is taken for the calendar's",
}
_OF_MEASURE = {
    "balance": "it is summed over days",
    "unit_column": "different currencies or units are added together",
    "fraction": "it is not shown or compared as a percentage",
}


async def missing_keys(cards: Mapping[str, Card], tables: Sequence[str], warehouse: Warehouse) -> list[Finding]:
    """`cards` are as they are written, so that a key with its default value, such as `grain: day`, ends a warning."""
    try:
        drafts = await fresh_drafts(warehouse, tables)
    except (CardError, QueryFailed, QueryTimedOut) as error:
        return [Finding("", "", f"missing keys could not be looked for: {error}")]
    has_calendar = any(card.fiscal_year for card in cards.values())
    findings = []
    for name, draft in drafts.items():
        card = cards[match(name, cards) or name]
        for key, value, effect in (*_of_table(card, draft), *_of_columns(card, draft)):
            if not (key == "fiscal_year" and has_calendar):
                written = json.dumps(value, ensure_ascii=False)
                findings.append(Finding(card.file, key, f"seems to need the value {written}; without it, {effect}"))
        findings += _unnamed_roles(card)
    return findings


def _of_table(card: Card, draft: Mapping[str, Any]) -> Iterator[tuple[str, object, str]]:
    has_levels = card.period == "snapshot" or any(column.balance for column in card.visible.values())
    for key, effect in _OF_TABLE.items():
        applies = has_levels if key == "sparse" else bool(card.time) if key == "grain" else True
        if applies and draft.get(key) and key not in card.model_fields_set:
            yield key, draft[key], effect
    if draft.get("period") == "snapshot" and not has_levels and "period" not in card.model_fields_set:
        yield "period", "snapshot", "its balances are summed over days"


def _of_columns(card: Card, draft: Mapping[str, Any]) -> Iterator[tuple[str, object, str]]:
    for drafted, keys in draft["columns"].items():
        name = match(drafted, card.visible)
        if not (card.time or card.dated_by) and drafted == draft.get("time"):
            for key in (key for key in ("format", "parts") if keys.get(key)):
                yield f"columns.{name or drafted}.{key}", keys[key], "no period can filter the table"
        if not name or (column := card.visible[name]).role != "measure" or column.sql:
            continue
        for key, effect in _OF_MEASURE.items():
            is_needless = key == "balance" and card.period == "snapshot"
            if keys.get(key) and key not in column.model_fields_set and not is_needless:
                yield f"columns.{name}.{key}", keys[key], effect


def _unnamed_roles(card: Card) -> Iterator[Finding]:
    for table, count in Counter(join.table.casefold() for join in card.joins if not join.role).items():
        if count > 1:
            yield Finding(card.file, "joins", f"{count} joins lead to {table}; give each a `role`, or none is used")
