"""Reads the words of a spec: stored values, numbers, periods and distances in time."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, time
from typing import Any

from knowledge.cards import Scalar
from knowledge.knowledge import Knowledge
from knowledge.morphology import tokens
from knowledge.period import GRAINS, Period
from knowledge.scope import find_column
from knowledge.tables import Ref
from pipeline.link import link
from pipeline.query import Back, CalendarKey, ColumnKey, Key
from pipeline.query.wording import Words
from pipeline.spec.shapes import BadSpec
from pipeline.turn.context import Context

TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
LONGEST_WORDS = 200
LISTED = 8


def read_number(text: str) -> float:
    """A time of day such as 18:30 is its minutes after midnight."""
    with suppress(ValueError):
        if ":" in text:
            clock = time.fromisoformat(text.strip().zfill(5))
            return clock.hour * 60 + clock.minute
        if math.isfinite(number := float(text)):
            return int(number) if number == int(number) else number
    raise BadSpec(f'"{text}" is neither a plain number nor the name of a figure.')


def read_periods(texts: Sequence[str], context: Context) -> tuple[Period, ...]:
    return tuple(dict.fromkeys(_period(text.strip(), context) for text in texts if text.strip()))


def _period(text: str, context: Context) -> Period:
    with suppress(ValueError):
        first, dots, last = (part.strip() for part in text.partition(".."))
        last = last if dots else first
        period = Period(date.fromisoformat(first or str(date.min)), date.fromisoformat(last or str(date.max)))
        if period.first <= period.last:
            return period
    match link(text[:LONGEST_WORDS], context):
        case [mention] if mention.period:
            return mention.period
    raise BadSpec(f'The period "{text}" cannot be read. Write it as first..last, with dates such as 2025-03-01.')


def period_text(period: Period) -> str:
    first, last = ("" if day in (date.min, date.max) else str(day) for day in (period.first, period.last))
    return first if period.days == 1 else f"{first}..{last}" if first or last else "all time"


def read_back(text: str) -> Back:
    found = re.fullmatch(r"(\d{1,5}) ?([a-z]+?)s?", text.strip().lower())
    unit: Any = found and found[2]
    if not found or unit not in (*GRAINS, "period"):
        raise BadSpec('"back" must be a number and one of day, week, month, quarter, half, year and period.')
    return Back(int(found[1]), unit)


def read_value(text: str, key: Key, context: Context) -> Scalar:
    knowledge, kind = context.knowledge, key.kind(context.knowledge)
    labels = {label.casefold(): value for value, label in key.labels(Words(knowledge, context.language)).items()}
    if kind == "boolean" and text.casefold() in TRUTHS:
        return TRUTHS[text.casefold()]
    if kind in ("integer", "number"):
        with suppress(BadSpec):
            return int(text) if text.isdecimal() else read_number(text)  # A long id does not survive a float.
    if text.casefold() in labels:
        return labels[text.casefold()]
    if isinstance(key, ColumnKey) and knowledge.values.of(key.ref):
        return _stored_value(text, key.ref, knowledge)
    if kind in ("boolean", "integer", "number") or isinstance(key, CalendarKey):
        raise BadSpec(f'{key.name} holds {kind} values, and "{text}" is not one.')
    return text


def _stored_value(text: str, column: Ref, knowledge: Knowledge) -> Scalar:
    """A value of any column that is the same thing will do: a city with no losses is still a city."""
    if text in knowledge.values.of(column):
        return text
    thing, split = ColumnKey(column).column(knowledge).same_as, tokens(text[:LONGEST_WORDS])
    found = knowledge.values.find(split, knowledge.tables).get((0, len(split)), [])
    hits = [hit for hit in found if (own := find_column(knowledge.tables, hit.column)) and own.same_as == thing]
    closest = min(((hit.fit != "whole", hit.unlikeness) for hit in hits), default=None)
    best = {hit.value: hit.fit for hit in hits if (hit.fit != "whole", hit.unlikeness) == closest}
    if len(best) == 1 and "part" not in best.values():
        return next(iter(best))
    near = list(best) or [hit.value for hit in knowledge.values.nearest(text, column)]
    elsewhere = sorted({".".join(hit.column) for hit in found if hit.fit == "whole" and hit not in hits})
    raise BadSpec(
        f'{".".join(column)} has no value "{text}". The nearest: {", ".join(map(repr, near[:LISTED])) or "none"}. '
        + (f"It is a value of {', '.join(elsewhere[:LISTED])}. " if elsewhere else "")
        + "Use another only if it is what the user named; otherwise ask or decline."
    )
