"""Makes a briefing or a pace, and remembers it as a topic."""

from dataclasses import replace

from knowledge.period import Period, whole
from knowledge.scan import scalar
from pipeline.briefing.briefing import gather
from pipeline.briefing.briefing_reply import BriefingPage
from pipeline.briefing.choosing import key_metrics
from pipeline.briefing.delivery import deliver
from pipeline.briefing.pace import is_foreseeable, outlook, period_of
from pipeline.briefing.pace_reply import PacePage
from pipeline.briefing.report import Report
from pipeline.briefing.wording import Wording
from pipeline.parse.problems import READING, choose
from pipeline.query import Query, Values, Versus
from pipeline.query.edits import Add
from pipeline.query.normal import normalised
from pipeline.stages.run import LONG_SCAN
from pipeline.stages.work import Work
from pipeline.turn.dialog import Topic
from pipeline.turn.reply import Option, Reply
from pipeline.turn.request import Turn

MOST_CHOICES = 8


async def make_report(work: Work) -> Work:
    if not work.report:
        return work
    report, context, wording = await _with_one_currency(work.report, work), work.context, Wording(work.context)
    if work.request.texts and _is_long_scan(report, work):
        choose(LONG_SCAN, {work.say("go_ahead"): True}, work.picks, sure=False)
    if report.kind == "briefing":
        briefing = await gather(report, work.probes)
        query, page = briefing.scorecard.query, BriefingPage(briefing, wording).page()
        move = briefing.scorecard.baseline
        report = replace(report, told=replace(query, show=(Versus(query.show[0], move),)) if move else None)
    elif is_foreseeable(period_of(report, context), context):
        found = await outlook(report, work.probes)
        query, page = found.to_follow_up, PacePage(found, wording, leads_with_need=report.kind == "need").page()
    else:
        return too_far(work)
    form = work.form or (work.base.form if work.base and not work.request.texts else None)
    reply = replace(await deliver(page, form, context, work.folder), question=wording.request(report))
    topic = Topic(reply.question, query, form=form, report=report)
    return replace(work, turn=Turn(reply, work.request.dialog.with_topic(topic), topic, synonym=work.synonym))


def too_far(work: Work) -> Work:
    wording = Wording(work.context)
    nearest = wording.say("month_estimate")
    return work.ended(Reply("decline", wording.say("too_far"), (Option(nearest, nearest),)))


def _is_long_scan(report: Report, work: Work) -> bool:
    knowledge, asked = work.context.knowledge, report.query
    named = asked.when.span if asked.when.periods else report.grain and whole(report.grain, work.context.today)
    metrics = asked.measures or key_metrics(asked.where, knowledge)
    limits = (knowledge.tables[metric.ref.table].card.max_days for metric in metrics)
    return isinstance(named, Period) and any(limit and named.days > limit for limit in limits)


async def _with_one_currency(report: Report, work: Work) -> Report:
    """Amounts in two currencies, or of two towns with one name, are never added up, so the user is asked which."""
    knowledge, asked = work.context.knowledge, report.query
    metrics = asked.show or tuple(key_metrics(asked.where, knowledge))
    query = Query(metrics, where=asked.where)
    for key in normalised(query, knowledge).by if metrics else ():
        values = await work.probes.values(query.frame(knowledge).home, key, asked.where, asked.when, MOST_CHOICES)
        conditions = [Values(key, (scalar(value),)) for value in sorted(values, key=str)]
        if conditions:
            chosen = choose(f"{READING}{key.name}", {it.phrase(work.words): it for it in conditions}, work.picks)
            asked = Add(chosen).applied(asked, knowledge)
    return replace(report, query=asked)
