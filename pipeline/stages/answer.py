"""Presents the result, offers next steps and remembers the question."""

from dataclasses import replace
from functools import partial

from pipeline.language.formats import period_name
from pipeline.present import asides
from pipeline.present.answer import Asides, present
from pipeline.present.asides import optional
from pipeline.present.next_steps import next_steps, only_with_rows, to_period
from pipeline.present.shape import Shape
from pipeline.query import ColumnKey
from pipeline.query.coverage import coverage_notes, with_loaded_days
from pipeline.query.outcome import count_zeros, fetch_plan
from pipeline.query.planning import plan_query
from pipeline.stages.work import Work
from pipeline.turn.dialog import Topic
from pipeline.turn.reply import Option
from pipeline.turn.request import Turn
from pipeline.why import explain


async def answer(work: Work) -> Work:
    work = await _among_finished(work)
    assert work.plan and work.result
    context, approved, query, probes = work.context, work.approved, work.query, work.probes
    plan = await with_loaded_days(work.plan, probes)
    notes = [*plan.notes, *await coverage_notes(plan, probes)]
    steps: tuple[Option, ...] = ()
    beside = Asides(
        more=partial(work.runner.stream, approved, context) if approved else None,
        totals=partial(asides.totals, plan, probes) if query else None,
        earlier=work.earlier,
    )
    if query and Shape(plan, work.result, work.words).is_empty:
        has_rows = await optional(asides.has_rows(query, probes)) if query.keep else False
        if has_rows:
            beside = Asides(none_kept=True)
        elif nearest := await optional(asides.nearest_period(query, probes)):
            beside, steps = Asides(nearest=nearest), (to_period(query, nearest, context),)
    elif query:
        steps = await next_steps(query, probes)
        if zeros := await count_zeros(plan, work.result, probes):
            notes.append(work.words.say("zeros", count=zeros))
            steps = (only_with_rows(query, context), *steps)
    plan = replace(plan, notes=tuple(notes))
    reply = await present(plan, work.result, context, wanted=work.form, folder=work.folder, asides=beside)
    reply = replace(reply, question=work.question, sql=approved.sql if approved else None, options=steps)
    sql = None if query else plan.tree.sql(context.knowledge.dialect)
    topic = Topic(work.question, query, sql, work.form, planner=plan.planner)
    return replace(work, turn=Turn(reply, work.request.dialog.with_topic(topic), topic, plan, synonym=work.synonym))


async def _among_finished(work: Work) -> Work:
    """The worst month is never the one that is not over."""
    assert work.plan and work.result
    unfinished = Shape(work.plan, work.result, work.words).unfinished if work.query and work.query.top else ()
    last = max(unfinished, key=lambda period: period.first, default=None)
    if not (last and (query := asides.without_unfinished(work.plan, last, work.probes))):
        return work
    plan = await plan_query(query, work.probes, work.plan.planner)
    approved, result = await fetch_plan(plan, work.probes)
    note = work.words.say("not_ranked", period=period_name(last, work.context.language))
    return replace(work, plan=replace(plan, notes=(*plan.notes, note)), approved=approved, result=result)


async def explain_change(work: Work) -> Work:
    if not (work.explains and work.query):
        return work
    # A breakdown that the earlier question happened to have does not limit the search.
    earlier = work.base.query.by if work.base and work.base.query and not work.base.explains else ()
    by = next((key for key in work.query.by if isinstance(key, ColumnKey) and key not in earlier), None)
    query, reply = await explain(work.query, by, work.probes, form=work.form, folder=work.folder)
    topic = Topic(work.question, query, explains=True)
    return replace(
        work, turn=Turn(replace(reply, question=work.question), work.request.dialog.with_topic(topic), topic)
    )
