"""From a plan's result to the reply."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from pipeline.context import Context
from pipeline.period import Period, whole
from pipeline.plan import Form, Plan
from pipeline.present import prose
from pipeline.present.charts.build import build
from pipeline.present.charts.painter import paint
from pipeline.present.choice import Choice, choose, other_forms
from pipeline.present.files import NotSaved, new_file
from pipeline.present.formats import day_of, moment, number, period, say
from pipeline.present.shape import Shape
from pipeline.reply import Reply
from warehouse.protocol import Result

if TYPE_CHECKING:
    from pipeline.present.workbook import More

SMALL = 100  # Rows that are quicker to look over than to hand to a thread.


async def present(
    plan: Plan, result: Result, context: Context, *, wanted: Form | None, folder: Path, more: "More | None" = None
) -> Reply:
    """`more` streams the whole of a result that was cut. A chart or a file is saved in `folder`."""
    shape, language = Shape(plan, result, context.language), context.language
    reply = Reply("answer", "", result=result, planner=plan.planner)
    if shape.is_empty:
        return replace(reply, text=_text([say("empty", language)], _footer(shape, context)))

    def study() -> tuple[Choice, tuple[Form, ...], list[str], list[str]]:
        choice = choose(shape, wanted)
        lines = [prose.body(shape)] if choice.form == "text" else prose.gist(shape)
        return choice, other_forms(shape, choice.form), lines, [*_partial_periods(shape), *_footer(shape, context)]

    choice, others, lines, footer = study() if len(result.rows) <= SMALL else await asyncio.to_thread(study)
    reply = replace(reply, other_forms=others)
    excuse = [say(choice.excuse, language)] if choice.excuse else []
    if choice.form == "text":
        cut = [say("cut", language, number=number(len(result.rows), "", language))] if result.cut else []
        return replace(reply, text=_text(lines, [*excuse, *cut, *footer]))

    title = plan.headings[shape.measures[0].figure if shape.measures else 0].title
    try:
        if choice.form == "table":
            from pipeline.present.workbook import export

            with new_file(folder, title, ".xlsx") as path:
                written = await export(shape, footer, path, more)
            size = say("rows", language, count=written.rows, number=number(written.rows, "", language))
            text = _caption([size, *lines], [*excuse, *written.notes, *footer])
            return replace(reply, text=text, format="table", file=path)

        chart, notes = await asyncio.to_thread(build, shape, choice.form)
        with new_file(folder, title, ".png") as path:
            await asyncio.wrap_future(paint(chart, path))
        return replace(reply, text=_caption(lines, [*excuse, *notes, *footer]), format="chart", file=path)
    except NotSaved:
        return replace(reply, text=await asyncio.to_thread(_in_place_of_file, shape, lines, footer), other_forms=())


def _in_place_of_file(shape: Shape, gist: Sequence[str], footer: Sequence[str]) -> str:
    if choose(shape, "text").form == "text" and not shape.result.cut:
        return _text([prose.body(shape)], [say("not_saved", shape.language), *footer])
    return _text(gist, [say("not_saved_too_long", shape.language), *footer])


def _footer(shape: Shape, context: Context) -> list[str]:
    """What the reader must know, ending with what was counted."""
    marks = [say("restricted", shape.language)] if context.knowledge.restricted else []
    if shape.plan.planner != "compiler":
        marks.append(say(f"by_{shape.plan.planner}", shape.language))
    return [*shape.plan.notes, *marks, shape.plan.counted]


def _partial_periods(shape: Shape) -> list[str]:
    """A week or a month that the period covers only in part looks like a fall, unless the reader is told."""
    spans = {(span.first, span.last) for _, span in shape.plan.periods}
    column = next((column for column in shape.labels if shape.headings[column].grain), None)
    if len(spans) != 1 or column is None or (grain := shape.headings[column].grain) is None:
        return []
    first, last = spans.pop()
    days = {day_of(day) for row in shape.rows if isinstance(day := shape.value(row, column), date)}
    notes = []
    for bucket in dict.fromkeys(whole(grain, end) for end in (first, last) if date.min < end < date.max):
        covered = Period(max(first, bucket.first), min(last, bucket.last))
        if bucket.first in days and covered != bucket:
            name = moment(bucket.first, grain, shape.language)
            notes.append(say("partial", shape.language, bucket=name, period=period(covered, shape.language)))
    return notes


def _text(lines: Sequence[str], footer: Sequence[str]) -> str:
    return "\n\n".join(filter(None, ("\n".join(lines), "\n".join(footer))))


def _caption(lines: Sequence[str], footer: Sequence[str]) -> str:
    """The gist gives way to the footer where both would not fit under a picture."""
    while lines and prose.length(_text(lines, footer)) > prose.CAPTION:
        lines = lines[:-1]
    return _text(lines, footer)
