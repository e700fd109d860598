"""SQL from the first planner that can: the compiler, a template, the model."""

from dataclasses import replace

from knowledge.morphology import lemmas, words
from pipeline.dialog import Pending, Topic
from pipeline.gate import parse
from pipeline.link import link
from pipeline.link.mentions import Reading
from pipeline.query.planning import plan_query
from pipeline.reply import Reply
from pipeline.stages.compile import compile_question, require_period
from pipeline.stages.decline import decline
from pipeline.stages.run import execute
from pipeline.stages.understand import link_words
from pipeline.stages.work import Work

WEIGHTY = ("unknown", "value", "filter", "flag", "number", "code")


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
    mentions = _linked(question, work)
    if _loses_words(question, work):
        question = f"{question} ({work.text})"
    elif question != work.text:
        # The question now stands alone, so the compiler or a template may serve it.
        anew = require_period(await compile_question(link_words(replace(work, text=question, base=None, query=None))))
        anew = anew if anew.turn else await _without_model(replace(anew, form=work.form or anew.form))
        if anew.plan or anew.turn:
            return anew
    work = replace(work, question=question, query=None)
    solved = await model.solve(question, mentions, work.context, lambda *ran: execute(work, *ran))
    if isinstance(solved, Reply):
        return _stopped(work, solved)
    return replace(work, plan=solved.plan, approved=solved.approved, result=solved.result)


async def _without_model(work: Work) -> Work:
    if work.query:
        return replace(work, plan=await plan_query(work.query, work.probes))
    from pipeline import templates  # Loaded late, as a routine answer does not need it.

    wanted = work.context.switches.templates
    found = templates.match(_linked(work.text, work), work.context, work.text) if wanted else None
    return replace(work, plan=found, question=" ".join(work.text.split()))


def _linked(text: str, work: Work) -> Reading:
    """With no regard to the dialog. A dialog's first message has been linked so already."""
    is_first = text == work.text and not (work.base or work.request.dialog.topics)
    return work.reading if is_first else link(text, work.context)


def _loses_words(question: str, work: Work) -> bool:
    """A rewording that leaves out what could not be answered must not pass for the user's question."""
    kept = lemmas(question)
    said = (word for mention in work.reading if mention.kind in WEIGHTY for word in words(mention.text))
    return any(not lemmas(word) & kept for word in said)


def _stopped(work: Work, reply: Reply) -> Work:
    if reply.kind == "error" and work.has("unknown"):
        return work.ended(replace(reply, unknown=tuple(m.text for m in work.reading if m.kind == "unknown")))
    if reply.kind != "clarify":
        return work.ended(reply)
    question = reply.question or work.text
    dialog = work.request.dialog.with_topic(Topic(question))
    return work.ended(reply, replace(dialog, pending=Pending(question, "", reply.options)))
