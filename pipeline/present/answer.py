"""From a plan's result to the reply."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from knowledge.period import Period
from pipeline.language.formats import number, period_name, say
from pipeline.present import prose
from pipeline.present.charts.build import build
from pipeline.present.charts.chart import Chart
from pipeline.present.charts.painter import paint
from pipeline.present.charts.table import fitted, table
from pipeline.present.choice import Choice, choose, other_forms
from pipeline.present.files import NotSaved, new_file
from pipeline.present.lead import Earlier, lead, tells_all
from pipeline.present.pivot import Pivot, Totals
from pipeline.present.shape import Shape
from pipeline.present.subject import Subject
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from pipeline.turn.plan import Form, Plan
from pipeline.turn.reply import Reply
from warehouse.protocol import Result

if TYPE_CHECKING:
    from pipeline.present.workbook import More

T = TypeVar("T")

SMALL = 100  # Rows that are quicker to look over than to hand to a thread.


@dataclass(frozen=True)
class Asides:
    """What other queries can tell about a result. The answer does without any of it."""

    more: "More | None" = None  # Streams the whole of a result that was cut.
    totals: Totals | None = None  # Reads the totals of two breakdowns.
    earlier: Earlier | None = None
    nearest: Period | None = None  # Has data, where the period that was asked for has none.
    none_kept: bool = False  # There is data, and no row passes the query's tests.


async def present(
    plan: Plan, result: Result, context: Context, *, wanted: Form | None, folder: Path, asides: Asides | None = None
) -> Reply:
    """A chart or a file is saved in `folder`."""
    shape, asides = Shape(plan, result, Words(context.knowledge, context.language)), asides or Asides()
    reply = Reply("answer", "", result=result, planner=plan.planner)
    if shape.is_empty:
        return replace(reply, text=paragraphs(_no_rows(shape, asides), footer(plan, context)))

    def study() -> tuple[Choice, tuple[Form, ...], Pivot | None]:
        choice = choose(shape, wanted)
        return choice, other_forms(shape, choice.form), fitted(shape) if choice.form == "pivot" else Pivot.of(shape)

    choice, others, pivot = await _worked(shape, study)
    reply, is_text = replace(reply, other_forms=others), choice.form == "text"
    if pivot:  # Lines show no totals, so none are read for them.
        pivot = await pivot.with_totals(asides.totals if choice.form in ("text", "table", "pivot") else None)
    lines = await _worked(shape, lambda: lead(shape, listed=is_text, earlier=asides.earlier, pivot=pivot))
    excuse = [say(choice.excuse, shape.language)] if choice.excuse else []
    notes = [*_unfinished(shape, starred=is_text), *footer(plan, context)]
    if is_text:
        return replace(reply, text=_as_text(shape, lines, pivot, [*excuse, *notes]))
    try:
        if choice.form == "table":
            title = prose.title(shape, shape.metrics[0]) if shape.metrics else shape.headings[0].title
            path, written = await save_table(shape, title, notes, folder, asides.more, pivot)
            return replace(reply, text=caption(lines, [*excuse, *written, *notes]), format="table", file=path)
        if choice.form == "pivot":
            assert pivot
            chart, left_out = table(pivot), list[str]()
        else:
            chart, left_out = await asyncio.to_thread(build, shape, choice.form)
        if shape.unfinished:
            chart = replace(chart, footer=f"{chart.footer} {say('star', shape.language)}".strip())
        path = await save_chart(chart, folder)
        return replace(reply, text=caption(lines, [*excuse, *left_out, *notes]), format="chart", file=path)
    except NotSaved:
        return replace(reply, text=await asyncio.to_thread(_in_place_of_file, shape, lines, notes), other_forms=())


async def _worked(shape: Shape, job: Callable[[], T]) -> T:
    return job() if len(shape.result.rows) <= SMALL else await asyncio.to_thread(job)


async def save_chart(chart: Chart, folder: Path) -> Path:
    """Raises NotSaved."""
    with new_file(folder, chart.panels[0].title, ".png") as path:
        return await asyncio.wrap_future(paint(chart, path))


async def save_table(
    shape: Shape, title: str, notes: Sequence[str], folder: Path, more: "More | None" = None, pivot: Pivot | None = None
) -> tuple[Path, list[str]]:
    """The file, and what to say of it. Raises NotSaved."""
    from pipeline.present.workbook import export

    with new_file(folder, title, ".xlsx") as path:
        written = await export(shape, notes, path, more, pivot)
    size = say("rows", shape.language, count=written.rows, number=number(written.rows, "", shape.language))
    return path, [say("with_pivot", shape.language) if pivot else size, *written.notes]


def footer(plan: Plan, context: Context) -> list[str]:
    """What the reader must know, ending with what was counted."""
    marks = [say("restricted", context.language)] if context.knowledge.restricted else []
    if plan.planner != "compiler":
        marks.append(say(f"by_{plan.planner}", context.language))
    return [*plan.notes, *marks, plan.counted]


def paragraphs(*blocks: Sequence[str]) -> str:
    return "\n\n".join(filter(None, map("\n".join, blocks)))


def caption(lines: Sequence[str], notes: Sequence[str]) -> str:
    """The lead gives way to the notes where both would not fit under a picture."""
    while lines and prose.length(paragraphs(lines, notes)) > prose.CAPTION:
        lines = lines[:-1]
    return paragraphs(lines, notes)


def _as_text(shape: Shape, lines: Sequence[str], pivot: Pivot | None, notes: Sequence[str]) -> str:
    rows = [] if tells_all(shape) else prose.listing(shape, pivot)
    cut = [say("cut", shape.language, number=number(len(shape.rows), "", shape.language))] if shape.result.cut else []
    is_heading = bool(lines) and lines[-1].endswith(":")
    return paragraphs(*([[*lines, *rows]] if is_heading else [lines, rows]), [*cut, *notes])


def _in_place_of_file(shape: Shape, lines: Sequence[str], notes: Sequence[str]) -> str:
    if choose(shape, "text").form == "text" and not shape.result.cut:
        return _as_text(shape, lead(shape, listed=True), None, [say("not_saved", shape.language), *notes])
    return paragraphs(lines, [say("not_saved_too_long", shape.language), *notes])


def _no_rows(shape: Shape, asides: Asides) -> list[str]:
    subject, query = Subject(shape.plan, shape.words), shape.query
    if asides.none_kept:
        tests = shape.words.tests(query.keep)
        return [subject.opening("none_kept", units=subject.units(query.by), tests=tests, scope=subject.scope())]
    if not asides.nearest:
        return [subject.say("empty")]
    nearest = subject.say("nearest", period=period_name(asides.nearest, shape.language))
    return [f"{subject.say('empty_in_scope', scope=subject.scope())} {nearest}"]


def _unfinished(shape: Shape, *, starred: bool) -> list[str]:
    """In a list, their names have a star."""
    if not shape.unfinished:
        return []
    periods = "; ".join(period_name(days, shape.language) for days in shape.unfinished.values())
    key = "partial_day" if all(period.days == 1 for period in shape.unfinished) else "partial"
    return ["* " * starred + say(key, shape.language, periods=periods)]
