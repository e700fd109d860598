"""The columns and filters that only restate the table's date, such as a weekday or a holiday flag."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from datetime import date
from typing import Any

from sqlglot import exp

from knowledge.cards import Column, DatePart
from knowledge.conditions import column_sql
from knowledge.facts.probes import Probe, day_of
from knowledge.facts.words import holds_any, signs
from knowledge.morphology import forms, words
from knowledge.scan import Counts
from knowledge.tables import Table, shared_sql
from knowledge.vocabulary import vocabulary

_PARTS: dict[DatePart, Callable[[date], object]] = {
    "weekend": lambda day: day.weekday() > 4,
    "weekday": date.weekday,
    "day_of_month": lambda day: day.day,
    "month": lambda day: day.month,
    "date": lambda day: day,
}
_FIELDS: dict[str, DatePart] = {
    "ISODOW": "weekday", "DOW": "weekday", "DAY": "day_of_month", "MONTH": "month", "HOUR": "hour",
}  # fmt: skip


async def with_calendar_parts(table: Table, values: Mapping[str, Counts], probe: Probe) -> Table:
    if not (time := table.card.time):
        return table
    parts = {name: column.calendar for name, column in table.columns.items()}
    for name, column in table.columns.items():
        if not column.calendar and column.role in ("dimension", "flag", "id"):
            computed = column.sql and _part_of(column.sql, {}, table)
            parts[name] = computed or await _confirmed(
                name, _suggested(name, column, values.get(name, {})), table, probe
            )
    filters = {name: it.calendar or _part_of(it.sql, parts, table) for name, it in table.card.filters.items()}
    card = table.card.with_entries(
        columns={name: {"calendar": part} for name, part in parts.items() if part and name != time},
        filters={name: {"calendar": part} for name, part in filters.items() if part},
    )
    return replace(table, card=card)


def _suggested(name: str, column: Column, values: Collection[Any]) -> DatePart | None:
    """By its values if they name weekdays or months, and else by its names."""
    if 1 < len(values) <= 12 and len(kinds := {_calendar_class(str(value)) for value in values}) == 1:
        if "weekday" in kinds:
            return "weekday"
        if "month" in kinds:
            return "month"
    phrases: dict[DatePart, list[str]] = signs()["calendar"]
    names = (name, column.title)
    part = next((part for part, own in phrases.items() if any(holds_any(own, it) for it in names)), None)
    if part != "hour":
        return part
    # Opening hours and hours worked are in the plural, and "open 24 hours" is a flag.
    is_clock = bool(values) and all(isinstance(value, int) and 0 <= value < 24 for value in values)
    return "hour" if is_clock and any(word in phrases["hour"] for it in names for word in words(it)) else None


def _calendar_class(value: str) -> str | None:
    classes = vocabulary().calendar
    return next((classes[form].split()[0] for form in sorted(forms(" ".join(words(value)))) if form in classes), None)


async def _confirmed(name: str, part: DatePart | None, table: Table, probe: Probe) -> DatePart | None:
    """The weekday of a delivery is not that of the order, and a weekend flag that takes in holidays needs the date."""
    if part in (None, "hour") or not table.card.time:
        return part
    pairs = exp.select(day_of(table, table.card.time), column_sql(table, name)).distinct().from_(table.node.copy())
    if (rows := await probe.rows(table, pairs)) is None:
        return part if part in ("weekday", "weekend") else None
    days = [(date.fromisoformat(day[:10]), value) for day, value in rows if day]

    def decides(candidate: DatePart) -> bool:
        seen = {(_PARTS[candidate](day), value) for day, value in days}
        return len(seen) == len(dict(seen))

    finer: list[DatePart] = ["weekday", "date"] if part == "weekend" else ["date"]
    return next(filter(decides, [part or "date", *finer]), None)


def _part_of(sql: str, parts: Mapping[str, DatePart | None], table: Table) -> DatePart | None:
    """The part of the date that decides an expression, if every column in it is the date or restates it."""
    tree = shared_sql(sql)

    def part(node: exp.Column) -> DatePart | None:
        if node.table or node.name != table.card.time:
            return None if node.table else parts.get(node.name)
        if isinstance(node.parent, exp.Extract) and (field := _FIELDS.get(node.parent.name.upper())):
            return field
        return "date" if table.kinds[node.name] == "date" else None

    found = {part(node) for node in tree.find_all(exp.Column)}
    if tree.find(exp.Query) or not found or None in found:
        return None
    return found.pop() if len(found) == 1 else None if "hour" in found else "date"
