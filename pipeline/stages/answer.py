"""Presents the result, offers next steps and remembers the question."""

from dataclasses import replace
from functools import partial

from pipeline.dialog import Topic
from pipeline.link.mentions import Kind
from pipeline.next_steps import next_steps, only_with_rows
from pipeline.present import present
from pipeline.query import ColumnKey
from pipeline.query.coverage import coverage_notes
from pipeline.query.outcome import count_zeros
from pipeline.request import Turn
from pipeline.stages.work import Work
from pipeline.why import explain

WAYS = {"up": 1, "down": -1}


async def answer(work: Work) -> Work:
    assert work.plan and work.result
    context, approved, query = work.context, work.approved, work.query
    notes = [*work.plan.notes, *await coverage_notes(work.plan, work.probes)]
    steps = await next_steps(query, work.probes) if query and any(map(any, work.result.rows[:2])) else ()
    if query and (zeros := await count_zeros(work.plan, work.result, work.probes)):
        notes.append(work.words.say("zeros", count=zeros))
        steps = (only_with_rows(query, context), *steps)
    plan = replace(work.plan, notes=tuple(notes))
    more = partial(work.runner.stream, approved, context) if approved else None
    reply = await present(plan, work.result, context, wanted=work.form, folder=work.folder, more=more)
    reply = replace(reply, question=work.question, sql=approved.sql if approved else None, options=steps)
    sql = None if query else plan.tree.sql(context.knowledge.dialect)
    topic = Topic(work.question, query, sql, work.form, planner=plan.planner)
    return replace(work, turn=Turn(reply, work.request.dialog.with_topic(topic), topic, plan, synonym=work.synonym))


async def explain_change(work: Work) -> Work:
    if not (work.explains and work.query):
        return work
    # A breakdown that the earlier question happened to have does not limit the search.
    is_named = work.has(Kind.DIMENSION) and not work.has(Kind.VALUE)
    query = replace(work.query, by=tuple(key for key in work.query.by if is_named and isinstance(key, ColumnKey)))
    way = next((WAYS.get(word.detail) for word in work.reading if word.kind == Kind.CHANGE and word.detail), None)
    query, reply = await explain(query, way, work.probes, work.folder)
    topic = Topic(work.question, query, explains=True)
    turn = Turn(
        replace(reply, question=work.question),
        work.request.dialog.with_topic(topic),
        topic if reply.kind == "answer" else None,
    )
    return replace(work, turn=turn)
