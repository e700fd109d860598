"""Sends a report as a picture with its caption, as text alone, or as a spreadsheet."""

from dataclasses import dataclass, replace
from pathlib import Path

from sqlglot import exp

from pipeline.language import formats
from pipeline.present.answer import caption, footer, paragraphs, save_chart, save_table
from pipeline.present.charts.dashboard import Dashboard
from pipeline.present.files import NotSaved
from pipeline.present.shape import Shape
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from pipeline.turn.plan import Form, Heading, Plan
from pipeline.turn.reply import Option, Reply
from warehouse.protocol import Result


@dataclass(frozen=True)
class Page:
    """All that a report has to show."""

    lines: list[str]  # The most important first: a caption that is too long loses its last ones.
    notes: tuple[str, ...]
    counted: str
    picture: Dashboard | None
    headings: tuple[Heading, ...]
    result: Result
    options: tuple[Option, ...]
    sql: str  # Of its main query.


async def deliver(page: Page, form: Form | None, context: Context, folder: Path) -> Reply:
    plan = Plan(exp.Select(), "compiler", page.headings, page.counted, notes=page.notes)
    notes = footer(plan, context)
    forms: tuple[Form, ...] = ("chart", "text", "table") if page.picture else ("text", "table")
    form = form if form in forms else forms[0]
    others = tuple(it for it in forms if it != form)
    reply = Reply("answer", "", page.options, other_forms=others, sql=page.sql, result=page.result, planner="compiler")
    try:
        if form == "chart" and page.picture:
            path = await save_chart(page.picture, folder)
            return replace(reply, text=caption(page.lines, notes), format="chart", file=path)
        if form == "table":
            shape = Shape(plan, page.result, Words(context.knowledge, context.language))
            path, _ = await save_table(shape, page.picture.heading if page.picture else page.lines[0], notes, folder)
            return replace(reply, text=caption(page.lines, notes), format="table", file=path)
    except NotSaved:
        reply, notes = replace(reply, other_forms=()), [formats.say("not_saved", context.language), *notes]
    return replace(reply, text=paragraphs(page.lines, notes))
