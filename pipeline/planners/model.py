"""Gives the model what no other planner could answer."""

from dataclasses import replace

from pipeline.language.texts import Texts
from pipeline.stages.run import execute
from pipeline.stages.work import Work
from pipeline.turn.dialog import Pending, Topic
from pipeline.turn.reply import Option, Reply

CONFIRMATION = "?!"  # What a clarification is about when it asks to confirm the model's reading.

say = Texts("pipeline.model")


async def ask_model(work: Work) -> Work:
    if work.is_planned or not work.model:
        return work
    pending = work.request.dialog.pending
    if pending and pending.proposed and CONFIRMATION in work.picks and pending.text == work.text:
        return _taken(work, pending.proposed)
    topics = [topic for topic in work.request.dialog.topics if topic != work.base] + ([work.base] if work.base else [])
    outcome = await work.model.solve(work.text, work.readings, topics, work.context, lambda *ran: execute(work, *ran))
    if isinstance(outcome, Reply):
        return _stopped(work, outcome)
    if outcome.differences:
        return _confirming(work, outcome.topic, outcome.reading)
    return replace(_taken(work, outcome.topic), plan=outcome.plan, approved=outcome.approved, result=outcome.result)


def _taken(work: Work, topic: Topic) -> Work:
    work = replace(work, query=topic.query, sql=topic.sql, question=topic.question)
    return replace(work, explains=topic.explains, planner="model")


def _confirming(work: Work, topic: Topic, reading: str) -> Work:
    """No figure is worked out until the user has agreed."""
    label = say("confirmed", work.context.language)
    options = (Option(label, label),)
    pending = Pending(work.text, CONFIRMATION, options, tuple(work.picks.items()), work.base, topic)
    reply = Reply("clarify", say("confirm", work.context.language, reading=reading), options, forwardable=True)
    return work.ended(reply, replace(work.request.dialog, pending=pending))


def _stopped(work: Work, reply: Reply) -> Work:
    if reply.kind == "error":
        return work.ended(replace(reply, unknown=tuple(it.text for it in work.reading if it.kind == "unknown")))
    if reply.kind != "clarify":
        return work.ended(reply)
    dialog = work.request.dialog.with_topic(Topic(work.text))
    return work.ended(reply, replace(dialog, pending=Pending(work.text, "", reply.options)))
