"""Gives the compiler the first try, and asks for a period where the table needs one."""

from dataclasses import replace
from typing import cast

from pipeline.compiler.carry import is_marked
from pipeline.compiler.compile import compile_readings
from pipeline.compiler.planning import refuse_doubtful_absence, without_replaced
from pipeline.compiler.problems import NotUnderstood
from pipeline.compiler.wording import summary
from pipeline.dialog import Pending, Topic
from pipeline.link.scope import scope_of
from pipeline.plan import Form
from pipeline.query import ColumnKey, Values, fits, needs_period
from pipeline.query.flat import Query
from pipeline.query.released import upgraded
from pipeline.reply import Option, Reply
from pipeline.stages.consult import known_values
from pipeline.stages.work import Work


def repeat_question(work: Work) -> Work:
    if work.query:
        return work
    forms = [mention.detail for mention in work.reading if mention.kind == "form"]
    wished = cast(Form | None, max(forms, key=lambda form: form != "chart", default=None))
    work = replace(work, form=work.request.form or work.form or wished)
    is_wish = forms and all(m.kind in ("form", "further", "same", "correction") for m in work.reading)
    return _again(work, work.base) if work.base and (is_wish or not work.request.texts) else work


async def compile_question(work: Work) -> Work:
    if work.is_planned:
        return work
    base = work.base.flat if work.base and work.base.flat and _is_current(work.base.flat, work) else None
    # A follow-up to SQL that the compiler did not write would lose that question's conditions.
    follows_sql = work.base and (work.base.sql or (work.base.query and not work.base.flat)) and is_marked(work.reading)
    if not work.context.switches.compiler or not work.reading or follows_sql:
        return replace(work, passed=NotUnderstood())
    try:
        compiled = compile_readings(iter(work.readings), work.context, base, work.picks)
    except NotUnderstood as problem:
        return replace(work, passed=problem)
    query, reading = compiled.query, compiled.reading
    try:
        await refuse_doubtful_absence(query, work.probes)
    except NotUnderstood as problem:
        return replace(work, passed=problem)
    work = replace(work, flat=query, query=upgraded(query))
    work = replace(work, readings=((0, reading),), form=compiled.form, question=" ".join(work.text.split()))
    # A "why" that waited for its period is still a "why".
    waited = compiled.base and work.base and work.base.explains and not compiled.base.periods
    work = replace(work, explains=work.has("why") or bool(waited))
    if not compiled.base:
        return work
    if not work.has("only", "add"):
        query = await without_replaced(query, compiled.base, work.probes)
    keeps_form = work.base and (query.groups, query.grain) == (compiled.base.groups, compiled.base.grain)
    form = work.form or (work.base.form if work.base and keeps_form else None)
    return replace(work, flat=query, query=upgraded(query), question=summary(query, work.context), form=form)


def require_period(work: Work) -> Work:
    query, knowledge = work.query, work.context.knowledge
    if not query or query.when.periods or known_values(query, work):
        return work
    scope = knowledge.scope(query.frame(knowledge).home)
    named = (it.key for it in query.where if isinstance(it, Values) and not it.negated)
    entities = (scope.entity(key.ref) for key in named if isinstance(key, ColumnKey))
    if any(found and found[1].event for found in entities):
        return work  # One order has its own date.
    if not needs_period(query, knowledge) and not (work.explains and scope.time):
        return work
    # The question stands as a topic, so that any way of naming a period completes it.
    options = tuple(Option(label, label) for label in work.say("usual_periods").split(", "))
    topic = Topic(work.question, query, form=work.form, explains=work.explains, flat=work.flat)
    reply = Reply("clarify", work.say("which_period", question=work.words.summary(query)), options)
    return work.ended(reply, replace(work.request.dialog.with_topic(topic), pending=Pending(work.text, "", options)))


def _again(work: Work, topic: Topic) -> Work:
    """The same question in another form."""
    if topic.query and not fits(topic.query, work.context.knowledge):
        return work.ended(Reply("decline", work.say("outdated")))
    work = replace(work, query=topic.query, sql=topic.sql, flat=topic.flat, planner=topic.planner)
    return replace(work, question=topic.question, form=work.form or topic.form)


def _is_current(query: Query, work: Work) -> bool:
    """Whether the cards and the user's rights still have all that it names."""
    if query.table not in work.context.knowledge.tables:
        return False
    figures = (*query.figures, *(threshold.figure for threshold in query.thresholds))
    named = [
        *((figure.ref, figure.aggregate) for figure in figures),
        *((condition.ref, condition.kind) for condition in query.conditions),
        *((ref, "column") for ref in (*query.groups, *filter(None, [query.time]))),
    ]
    return all(scope_of(work.context.knowledge, query.table).thing(ref, kind) for ref, kind in named)
