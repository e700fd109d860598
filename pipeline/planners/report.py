"""Recognises a request for a briefing or a pace, and keeps its follow-ups within it."""

from dataclasses import replace
from datetime import date
from typing import cast

from knowledge.morphology import words
from knowledge.period import GRAINS, Grain, step, whole
from knowledge.vocabulary import vocabulary
from pipeline.briefing.choosing import adds_up_by_day, breakdowns, key_metrics, metrics_by_table, plans, reads_plan
from pipeline.briefing.cues import Cue, blanked, find_cue
from pipeline.briefing.reading import in_full
from pipeline.briefing.report import Report
from pipeline.link import link
from pipeline.link.mentions import Kind, Mention
from pipeline.link.readings import readings
from pipeline.parse import parse
from pipeline.parse.problems import Ambiguous, NotUnderstood, Unanswerable, require
from pipeline.parse.topic import is_marked
from pipeline.query import ColumnKey, Measure, Query, Values, Versus, When, fits, needs_period
from pipeline.query.targets import is_plan
from pipeline.stages.repeat import as_of_today
from pipeline.stages.report import too_far
from pipeline.stages.work import Work

FIGURES = (Kind.METRIC, Kind.MEASURE)
CHATTER = (Kind.FURTHER, Kind.YES, Kind.CORRECTION, Kind.ANEW, Kind.EVERYWHERE, Kind.FORM)
MOST_TABLES = 4


def recognise_report(work: Work) -> Work:
    """The cue is taken out, and the grammar must account for every word that is left."""
    if not work.text or not work.context.switches.compiler or not work.context.knowledge.tables:
        return work
    cue = find_cue(work.text, work.reading, work.context.knowledge)
    if not cue:
        return _for_another_length(work)
    if "weak" in cue.traits and (work.has(Kind.NUMBER_OF) or _is_whole_question(cue, work)):
        return work
    try:
        return _read(cue, work)
    except NotUnderstood as problem:
        is_unknown = any(word.kind == Kind.UNKNOWN for word in problem.mentions)
        if "sure" in cue.traits or (is_unknown and "weak" not in cue.traits and not work.model):
            raise
        return work


def follow_report(work: Work) -> Work:
    """A follow-up or a button that changes only whose figures, or for when, gives the same kind of report."""
    topic, query, knowledge = work.base, work.query, work.context.knowledge
    if work.report or not (topic and topic.report and topic.query and query):
        return work
    report, asked = topic.report, topic.report.query
    if work.explains:
        return replace(work, query=_as_told(query, report.told)) if report.told else work
    if not work.request.texts:
        return replace(
            work, report=report if work.request.form else replace(report, query=as_of_today(asked, work.context))
        )
    if work.has(*FIGURES):
        is_amount = (
            len(query.show) == 1 and isinstance(query.show[0], Measure) and adds_up_by_day(query.show[0], knowledge)
        )
        if report.kind == "briefing" or not (is_marked(work.reading) and is_amount and query.when == topic.query.when):
            return work
        asked = replace(asked, show=query.show)
    elif query.show != topic.query.show:
        return work
    if query.when != topic.query.when:
        report, asked = replace(report, grain=None), replace(asked, when=query.when)
    asked = replace(asked, by=query.by, where=query.where, keep=query.keep, top=query.top)
    return replace(work, report=replace(report, query=asked)) if _suits(report.kind, asked) else work


def _as_told(query: Query, told: Query) -> Query:
    """A briefing sets a day against the same weekday, and "why?" must not turn to the day before."""
    (versus,) = told.find_all(Versus)
    if query.when != told.when or not all(isinstance(it, Measure) for it in query.show):
        return query
    return replace(query, show=tuple(replace(versus, figure=it) for it in query.show))


def _for_another_length(work: Work) -> Work:
    """The grammar would take "and for the week?" for a breakdown."""
    earlier, said = work.base and work.base.report, [word for word in work.reading if word.kind not in CHATTER]
    if isinstance(earlier, Report) and len(said) == 1 and (grain := _length(said[0])):
        return replace(work, report=Report(earlier.kind, replace(earlier.query, when=When()), grain))
    return work


def _read(cue: Cue, work: Work) -> Work:
    """The work stays as it is where the message is about something else. Raises NotUnderstood."""
    context, reading = work.context, link(cue.rest, work.context)
    lengths = [word for word in reading if _length(word)][:1]
    dropped = [*lengths, *(word for word in reading if word.kind in CHATTER)]
    said = [word for word in reading if word not in dropped]
    if _is_ordinary(cue, said, work):
        return work
    if "beyond" in cue.traits:
        return too_far(work)
    asked = _parsed(blanked(cue.rest, [(word.start, word.end) for word in dropped]), said, work)
    grain = _length(lengths[0]) if lengths else next((it for it in GRAINS if it in cue.traits), None)
    if grain and asked.when.periods:  # "A weekly summary of May" is not May's.
        require(all(in_full(period, context).grain == grain for period in asked.when.periods), *lengths)
        grain = None
    if cue.kind == "briefing":
        named = {it.key for it in asked.where if isinstance(it, Values) and not it.negated}
        asked = replace(asked, by=tuple(key for key in asked.by if key not in named))
        if asked.by and not (asked.show or asked.keep or asked.top or grain or cue.traits or _follows_answer(work)):
            return _as_table(asked, work)
    elif "weak" not in cue.traits and (day := _meant_ahead(said, context.today)):
        if day != whole("month", context.today).last:
            return too_far(work)
        asked = replace(asked, when=When())
    if not _suits(cue.kind, asked):
        raise NotUnderstood(*said)
    report = _with_inherited(Report(cue.kind, asked, grain), work)
    if "ahead" in cue.traits and report.query.when.span.last < context.today:
        return work
    return replace(work, report=_by_first_level(report, work) if "who" in cue.traits and not asked.by else report)


def _is_ordinary(cue: Cue, said: list[Mention], work: Work) -> bool:
    """Whether the cue is only a manner of asking for one figure, or of following up the last answer."""
    if cue.kind != "briefing":
        return False
    if not said:
        return "named" in cue.traits or ("weak" in cue.traits and _follows_answer(work)) or _is_greeting(work.text)
    is_follow_up = "passing" in cue.traits and _follows_answer(work) and is_marked(work.reading)
    return is_follow_up or any(word.kind in FIGURES for word in said)


def _is_greeting(text: str) -> bool:
    """ "Hi, how are things?" is politeness, which gets a button for the briefing."""
    said, social = " ".join(words(text)), vocabulary().of_class("social")
    return any(said.removeprefix(f"{it} ") in social - {said} for it in vocabulary().of_class("social greeting"))


def _follows_answer(work: Work) -> bool:
    return bool(work.base and (work.base.query or work.base.sql) and not work.base.report)


def _meant_ahead(said: list[Mention], today: date) -> date | None:
    """A date with no year is read as the last such date, but of the future it is the next one. Gives its first day."""
    dates = (word.period.first for word in said if word.period and "yearless" in word.traits)
    return next((day + step("year") for day in dates if day.year < today.year), None)


def _as_table(asked: Query, work: Work) -> Work:
    """A summary by division is an ordinary query of the key metrics."""
    knowledge = work.context.knowledge
    shown = tuple(it for it in key_metrics(asked.where, knowledge) if fits(replace(asked, show=(it,)), knowledge))
    return replace(work, query=replace(asked, show=shown), question=" ".join(work.text.split())) if shown else work


def _parsed(text: str, said: list[Mention], work: Work) -> Query:
    """Read as a follow-up to a bare metric, which gives the words a table. That metric is then left out."""
    if len(said) < 2 and all(word.period for word in said):
        return Query(when=When(tuple(word.period for word in said if word.period)))
    context, problems = work.context, list[NotUnderstood]()
    for metric, *_ in metrics_by_table(context.knowledge)[:MOST_TABLES]:
        ranked = (it for it in readings(text, context, [metric.ref.table]) if it[1])
        try:
            parsed = parse(ranked, context, Query((metric,)), work.picks)
        except NotUnderstood as problem:
            problems.append(problem)
            continue
        if why := [word for word in parsed.reading if word.kind == Kind.WHY]:
            raise NotUnderstood(*why)
        is_named = any(word.kind in FIGURES for word in parsed.reading) or parsed.query.show != (metric,)
        return parsed.query if is_named else replace(parsed.query, show=())
    raise problems[0]


def _suits(kind: str, asked: Query) -> bool:
    """A briefing has only a period and conditions. A pace may also have one metric and one breakdown."""
    most = 0 if kind == "briefing" else 1
    is_plain = all(isinstance(it, Measure) for it in asked.show) and all(isinstance(it, ColumnKey) for it in asked.by)
    has_one_period = len(asked.when.periods) <= 1 and not asked.when.column
    return is_plain and has_one_period and max(len(asked.show), len(asked.by)) <= most and not (asked.keep or asked.top)


def _with_inherited(report: Report, work: Work) -> Report:
    """A follow-up is about what was being discussed. So is a bare "will we make it?" after a report or a plan."""
    topic, asked, knowledge = work.base, report.query, work.context.knowledge
    if not (topic and topic.query) or work.has(Kind.ANEW):
        return report
    is_of_plan = topic.report or any(reads_plan(it, knowledge) for it in topic.query.measures)
    is_bare = report.kind != "briefing" and not (asked.where or asked.when.periods or report.grain)
    if not (is_marked(work.reading) or (is_bare and is_of_plan)):
        return report
    asked = asked if asked.where or work.has(Kind.EVERYWHERE) else replace(asked, where=topic.query.where)
    earlier = topic.report
    if not earlier or (earlier.kind == "briefing") != (report.kind == "briefing"):
        return replace(report, query=asked)
    asked = replace(asked, show=asked.show or earlier.query.show, by=asked.by or (earlier.query.by if is_bare else ()))
    if asked.when.periods or report.grain:
        return replace(report, query=asked)
    return Report(report.kind, replace(asked, when=earlier.query.when), earlier.grain)


def _by_first_level(report: Report, work: Work) -> Report:
    knowledge, asked = work.context.knowledge, report.query
    figures = [*(it.plan for it in plans(knowledge)), *key_metrics(asked.where, knowledge)]
    for figure in figures[:1]:
        for levels in breakdowns(Query((figure,), where=asked.where), knowledge)[:1]:
            return replace(report, query=replace(asked, by=levels[:1]))
    return report


def _is_whole_question(cue: Cue, work: Work) -> bool:
    """Whether the grammar makes the message as it is a question about some figure."""
    knowledge, base = work.context.knowledge, work.base.query if work.base and _follows_answer(work) else None
    try:
        query = parse(work.readings, work.context, base, work.picks).query
    except (Ambiguous, NotUnderstood, Unanswerable):
        return cue.kind == "briefing" and _follows_answer(work)
    if cue.kind == "briefing":
        return bool(query.show or base) and not needs_period(query, knowledge)
    # "How are we doing against the plan?" does not ask what the plan is.
    return not all(is_plan(figure, knowledge) for figure in query.show)


def _length(word: Mention) -> Grain | None:
    """ "For the week" and "weekly" name a length, and "by week" a breakdown."""
    is_length = word.kind in (Kind.GRAIN, Kind.EVERY) and "by" not in word.links_before and "plural" not in word.traits
    return cast(Grain, word.detail) if is_length else None
