"""SQL from the first planner that can: the compiler, a template, the model."""

from dataclasses import replace

from pipeline.compiler.planning import plan_query
from pipeline.compiler.problems import NotUnderstood
from pipeline.dialog import Pending, Topic
from pipeline.gate import parse
from pipeline.link import link
from pipeline.reply import Reply
from pipeline.stages.compile import compile_question, require_period
from pipeline.stages.decline import decline
from pipeline.stages.run import execute
from pipeline.stages.understand import link_words
from pipeline.stages.work import Work


async def plan(work: Work) -> Work:
    if work.redraws and work.base and work.base.sql:
        from pipeline.model.describe import plan_for

        tree = parse(work.base.sql, work.context.knowledge.dialect)
        return replace(work, plan=plan_for(tree, work.base.planner, work.context))
    work = await _without_model(work)
    model = work.model
    if work.plan or not model:
        return work if work.plan else decline(work)

    topics = [topic for topic in work.request.dialog.topics if topic != work.base] + ([work.base] if work.base else [])
    question = await model.understand(work.text, [topic for topic in topics if topic.question], work.context)
    if isinstance(question, Reply):
        return _stopped(work, question)
    if question != work.text:
        # The question now stands alone, so a template may serve it, and the compiler if it only lacked the context.
        anew = link_words(replace(work, text=question, base=None, query=None))
        anew = require_period(await compile_question(anew)) if _only_lacked_context(work) else anew
        anew = anew if anew.turn else await _without_model(replace(anew, form=work.form or anew.form))
        if anew.plan or anew.turn:
            return anew
    work = replace(work, question=question, query=None)
    solved = await model.solve(question, link(question, work.context), work.context, lambda *ran: execute(work, *ran))
    if isinstance(solved, Reply):
        return _stopped(work, solved)
    return replace(work, plan=solved.plan, approved=solved.approved, result=solved.result)


async def _without_model(work: Work) -> Work:
    if work.query:
        try:
            return replace(work, plan=await plan_query(work.query, work.probes))
        except NotUnderstood as problem:
            work = replace(work, query=None, passed=problem)
    from pipeline import templates  # Loaded late, as a routine answer does not need it.

    found = (
        templates.match(link(work.text, work.context), work.context, work.text)
        if work.context.switches.templates
        else None
    )
    return replace(work, plan=found, question=" ".join(work.text.split()))


def _only_lacked_context(work: Work) -> bool:
    """A reading that the compiler refused on its merits must not get through in other words."""
    return bool(work.base) or work.has("unknown")


def _stopped(work: Work, reply: Reply) -> Work:
    if reply.kind == "error" and work.has("unknown"):
        return work.ended(replace(reply, unknown=tuple(m.text for m in work.reading if m.kind == "unknown")))
    if reply.kind != "clarify":
        return work.ended(reply)
    question = reply.question or work.text
    dialog = work.request.dialog.with_topic(Topic(question))
    return work.ended(reply, replace(dialog, pending=Pending(question, "", reply.options)))
