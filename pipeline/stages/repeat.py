"""Takes up an earlier question with no need to read words: in another form, with a button's edits, or as of today."""

from dataclasses import replace
from typing import cast

from pipeline.link.periods import renewed
from pipeline.query import During, In, Node, Query, When, fits
from pipeline.query.edits import edited
from pipeline.stages.work import Work
from pipeline.turn.context import Context
from pipeline.turn.dialog import Topic
from pipeline.turn.plan import Form
from pipeline.turn.reply import Reply


def reask_raw_sql(work: Work) -> Work:
    """Raw SQL has its dates written in, so a digest asks its question again."""
    topic = work.base
    if not topic or topic.query or work.text or work.request.form:
        return work
    return replace(work, text=topic.question, base=None, form=topic.form)


def rerun_last_query(work: Work) -> Work:
    topic, request, knowledge = work.base, work.request, work.context.knowledge
    if not (topic and topic.query) or work.text:
        return work
    if not fits(topic.query, knowledge):
        return work.ended(Reply("decline", work.say("outdated")))
    work = replace(work, planner=topic.planner)
    if request.edits:
        query = edited(topic.query, request.edits, knowledge)
        explains = topic.explains and not query.by  # A button under an explanation drills on, or shows the days.
        return replace(work, query=query, question=work.words.summary(query), explains=explains)
    query = topic.query if request.form else as_of_today(topic.query, work.context)
    return replace(work, query=query, question=topic.question, form=request.form or topic.form, explains=topic.explains)


def apply_wished_form(work: Work) -> Work:
    if work.query:
        return work
    forms = [mention.detail for mention in work.reading if mention.kind == "form"]
    wished = cast(Form | None, max(forms, key=lambda form: form != "chart", default=None))
    work = replace(work, form=work.request.form or work.form or wished)
    is_wish = forms and all(m.kind in ("form", "further", "same", "correction") for m in work.reading)
    return _again(work, work.base) if work.base and (is_wish or not work.request.texts) else work


def _again(work: Work, topic: Topic) -> Work:
    """The same question in another form."""
    if topic.query and not fits(topic.query, work.context.knowledge):
        return work.ended(Reply("decline", work.say("outdated")))
    work = replace(work, query=topic.query, sql=topic.sql, planner=topic.planner, explains=topic.explains)
    return replace(work, question=topic.question, form=work.form or topic.form)


def as_of_today(query: Query, context: Context) -> Query:
    """A digest of "yesterday" moves on with the days, and one of a named month stays."""

    def moved_on(node: Node) -> Node:
        if not isinstance(node, When | In | During):
            return node
        return replace(
            node,
            periods=tuple(
                renewed(it, context.today, context.language, context.knowledge.calendar) for it in node.periods
            ),
        )

    return query.rewritten(moved_on)
