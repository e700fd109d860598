"""Asks for a period where the table needs one."""

from dataclasses import replace

from pipeline.query import ColumnKey, Values, needs_period
from pipeline.stages.consult import known_values
from pipeline.stages.work import Work
from pipeline.turn.dialog import Pending, Topic
from pipeline.turn.reply import Option, Reply


def require_period(work: Work) -> Work:
    query, knowledge = work.query, work.context.knowledge
    if not query or query.when.periods or known_values(query, work):
        return work
    frame = query.frame(knowledge)
    scope = knowledge.scope(frame.home)
    named = (it.key for it in query.where if isinstance(it, Values) and not it.negated)
    entities = (scope.entity(key.ref) for key in named if isinstance(key, ColumnKey))
    if any(found and found[1].event for found in entities):
        return work  # One order has its own date.
    has_latest_day = scope.card.period == "snapshot"
    if not needs_period(query, knowledge) and not (work.explains and scope.time and not has_latest_day):
        return work
    periods = work.say(f"periods_by_{frame.time_key.grain}" if frame.time_key else "usual_periods")
    options = tuple(Option(label, label) for label in periods.split(", "))
    # The question stands as a topic, so that any way of naming a period completes it.
    topic = Topic(work.question, query, form=work.form, explains=work.explains)
    reply = Reply("clarify", work.say("which_period", question=work.words.summary(query)), options)
    return work.ended(reply, replace(work.request.dialog.with_topic(topic), pending=Pending(work.text, "", options)))
