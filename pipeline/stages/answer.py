"""Presents the result, offers next steps and remembers the question."""

from dataclasses import replace
from functools import partial

from pipeline.coverage import coverage_notes
from pipeline.dialog import Topic
from pipeline.present import present
from pipeline.request import Turn
from pipeline.stages.work import Work
from pipeline.suggest import next_steps
from pipeline.why import explain

WAYS = {"up": 1, "down": -1}


async def answer(work: Work) -> Work:
    assert work.plan and work.result
    context, approved = work.context, work.approved
    plan = replace(work.plan, notes=(*work.plan.notes, *await coverage_notes(work.plan, work.probes)))
    more = partial(work.runner.stream, approved, context) if approved else None
    reply = await present(plan, work.result, context, wanted=work.form, folder=work.folder, more=more)
    steps = (
        await next_steps(work.query, work.probes)
        if work.query and any(any(row) for row in work.result.rows[:2])
        else ()
    )
    reply = replace(reply, question=work.question, sql=approved.sql if approved else None, options=steps)
    sql = None if work.query else plan.tree.sql(context.knowledge.dialect)
    topic = Topic(work.question, work.query, sql, work.form, planner=plan.planner)
    return replace(work, turn=Turn(reply, work.request.dialog.with_topic(topic), topic, plan))


async def explain_change(work: Work) -> Work:
    if not (work.explains and work.query):
        return work
    # A breakdown that the earlier question happened to have does not limit the search.
    query = work.query if work.has("dimension") and not work.has("value") else replace(work.query, groups=())
    way = next((WAYS[mention.detail] for mention in work.reading if mention.kind == "change" and mention.detail), None)
    query, reply = await explain(query, way, work.probes, work.folder)
    topic = Topic(work.question, query, explains=True)
    turn = Turn(
        replace(reply, question=work.question),
        work.request.dialog.with_topic(topic),
        topic if reply.kind == "answer" else None,
    )
    return replace(work, turn=turn)
