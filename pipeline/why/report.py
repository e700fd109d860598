"""An explanation as a few sentences, a waterfall chart and buttons to drill on."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from knowledge.cards import Scalar
from knowledge.tables import Ref
from pipeline.context import Context
from pipeline.present import formats
from pipeline.present.charts.painter import paint
from pipeline.present.charts.waterfall import cascade
from pipeline.present.files import NotSaved, new_file
from pipeline.present.formats import number
from pipeline.query import ColumnKey, Move, Query, Versus
from pipeline.query.wording import Words
from pipeline.reply import Option, Reply
from pipeline.texts import Texts
from pipeline.why.search import Finding
from pipeline.why.split import Measured
from warehouse.protocol import Result

BARS = 5
DRILLS = 3
MANIFOLD = 10  # Growth by this many times reads better as two figures than as a percentage.

say = Texts("pipeline.why")


@dataclass(frozen=True)
class Explanation:
    query: Query
    whole: Measured
    finding: Finding
    deeper: Finding | None
    notes: tuple[str, ...]


async def report(explanation: Explanation, context: Context, folder: Path) -> Reply:
    query, finding, language = explanation.query, explanation.finding, context.language
    words = Words(context.knowledge, language)
    title, unit = query.measures[0].title(words), query.measures[0].unit(context.knowledge)
    now, before = _period_names(query, words)
    start, end = (value or 0 for value in explanation.whole.value)
    largest = sorted(finding.segments[1:], key=lambda segment: -abs(segment.contribution))
    steps = [
        (_label(s.measured.label, finding.column, context), s.contribution)
        for s in [finding.segments[0], *largest[: BARS - 1]]
    ]
    counted = words.summary(query)
    bars = cascade(title, (before, start), steps, (now, end), unit, language, counted, _change_unit(unit, language))
    chart = None
    with suppress(NotSaved), new_file(folder, title, ".png") as path:  # The sentences can stand alone.
        chart = await asyncio.wrap_future(paint(bars, path))

    marks = [formats.say("restricted", language)] if context.knowledge.restricted else []
    text = "\n\n".join(
        [
            "\n".join(_sentences(explanation, context)).replace("..", "."),  # A unit may end in a stop of its own.
            "\n".join([say("no_cause", language), *explanation.notes, *marks, counted]),
        ]
    )
    column = _title(finding.column, context)
    named = [
        s.measured.label
        for s in finding.segments[:DRILLS]
        if s.measured.label is not None and s.stands_out(explanation.whole)
    ]
    options = [
        Option(
            say("drill", language, value=_label(v, finding.column, context)),
            say("drill_says", language, column=column, value=v),
        )
        for v in named
    ]
    rows = [
        (
            s.measured.label,
            *s.measured.value,
            s.contribution,
            *([s.mix, s.contribution - s.mix] if s.measured.base else []),
        )
        for s in finding.segments
    ]
    columns = (finding.column.name, "before", "now", "contribution", "mix", "rate")[: len(rows[0])]
    return Reply(
        "answer",
        text,
        tuple(options),
        "chart",
        chart,
        sql=finding.sql,
        result=Result(columns, rows),
        planner="compiler",
    )


def _sentences(explanation: Explanation, context: Context) -> Iterator[str]:
    query, finding, language = explanation.query, explanation.finding, context.language
    words = Words(context.knowledge, language)
    unit = query.measures[0].unit(context.knowledge)

    def change(value: float) -> str:
        return number(value, _change_unit(unit, language), language, signed=True)

    def moved(before: float | None, now: float | None) -> str:
        if before and now is not None and unit != "%" and abs(now) < MANIFOLD * abs(before):
            return number(100 * (now - before) / abs(before), "%", language, signed=True)
        return f"{number(before, unit, language)} → {number(now, unit, language)}"

    def named(found: Finding) -> dict[str, str]:
        value = _label(found.segments[0].measured.label, found.column, context)
        return {
            "value": value,
            "column": _title(found.column, context).lower(),
            "own": moved(*found.segments[0].measured.value),
        }

    whole, first = explanation.whole, finding.segments[0]
    before, now = (value or 0 for value in whole.value)
    periods = dict(zip(("now", "before"), _period_names(query, words), strict=True))
    way = "rose" if now > before else "fell" if now < before else "same"
    figures = {"figure": number(now, unit, language), "change": change(now - before), "moved": moved(before, now)}
    yield say(way, language, metric=query.measures[0].title(words), **periods, **figures)
    if not first.stands_out(whole):
        yield say("even", language)
    elif whole.base:
        yield say("ratio", language, **named(finding), change=change(first.contribution))
    else:
        rest = moved(before - first.measured.amount.before, now - first.measured.amount.now)
        yield say("segment", language, **named(finding), change=change(first.contribution), rest=rest)
    if whole.base:
        mix = sum(segment.mix for segment in finding.segments)
        yield say("mix", language, mix=change(mix), rate=change(now - before - mix))
    if deeper := explanation.deeper:
        yield (
            say("deeper", language, **named(deeper))
            if deeper.segments[0].stands_out(first.measured)
            else say("even_inside", language)
        )


def _period_names(query: Query, words: Words) -> tuple[str, str]:
    (compared,) = query.show
    assert isinstance(compared, Versus) and isinstance(compared.other, Move)
    before = compared.other.applied(query.frame(words.knowledge)).when
    return words.period_names(query.when.periods), words.period_names(before.periods)


def _change_unit(unit: str, language: str) -> str:
    return say("points", language) if unit == "%" else unit


def _title(column: Ref, context: Context) -> str:
    return context.knowledge.tables[column.table].columns[column.name].title


def _label(value: Scalar | None, column: Ref, context: Context) -> str:
    if value is None:
        return formats.say("no_label", context.language)
    plain = value if isinstance(value, str) else f"{_title(column, context)} {value}"
    return ColumnKey(column).labels(Words(context.knowledge, context.language)).get(value, plain)
