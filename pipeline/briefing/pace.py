"""Where a running period is likely to end, and what its plan needs from the days that are left."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from knowledge.knowledge import Knowledge
from knowledge.period import DAY, Period, whole
from pipeline.briefing.choosing import Planned, adds_up_by_day, earliest_day, key_metrics, plans, reads_plan
from pipeline.briefing.projection import HISTORY, Projection, days_of, project
from pipeline.briefing.reading import (
    Series,
    Where,
    as_number,
    during,
    fetch,
    finished_days,
    in_full,
    is_same_amount,
    planned_days,
    read_series_by,
)
from pipeline.briefing.report import Report
from pipeline.briefing.wording import Wording
from pipeline.parse.problems import Unanswerable
from pipeline.query import Key, Measure, Query, Reason, Unfit, fits
from pipeline.query.probes import Probes
from pipeline.turn.context import Context

STALEST = 14  # Days with no data after which the weeks before them say too little about today.


@dataclass(frozen=True)
class Pace:
    """Of the whole, or of one member of a breakdown."""

    days: Series  # The period's finished days.
    days_left: int
    projection: Projection | None  # None once the period is over, or while the history is too short.
    plan: float | None = None  # For the whole period.

    @property
    def so_far(self) -> float:
        return sum(self.days.values())

    @property
    def estimate(self) -> tuple[float, float, float] | None:
        """The low end of the range, the estimate itself and the high end."""
        if not self.projection:
            return None
        rest, margin = self.projection.total, self.projection.margin
        lowest = max(rest - margin, 0) if rest > 0 else rest - margin  # What is sold stays sold.
        return self.so_far + lowest, self.so_far + rest, self.so_far + rest + margin

    @property
    def needed_per_day(self) -> float | None:
        return max(self.plan - self.so_far, 0) / self.days_left if self.plan and self.days_left else None


@dataclass(frozen=True)
class Outlook:
    query: Query  # The metric over the whole period.
    last: date  # The last finished day of the period.
    whole: Pace
    members: dict[object, Pace]
    sql: str
    no_plan: str = ""  # Why there is none, as a sentence.
    planned: Planned | None = None

    @property
    def to_follow_up(self) -> Query:
        """With the plan beside the fact, "why?" looks for where they part."""
        return replace(self.query, show=self.planned.figures) if self.planned else self.query


def pace_of(series: Series, period: Period, last: date, plan: float | None) -> Pace:
    ahead = Period(last + DAY, period.last)
    projection = project(series, ahead) if ahead.days else None
    if projection:  # The data may end before the period begins.
        projection = replace(projection, days={day: it for day, it in projection.days.items() if day >= period.first})
    days = {day: value for day, value in series.items() if period.first <= day <= last}
    return Pace(days, min(ahead.days, period.days), projection, plan if plan and plan > 0 else None)


def is_foreseeable(period: Period, context: Context) -> bool:
    """It has begun, and ends with the running week or quarter at the latest."""
    today, calendar = context.today, context.knowledge.calendar
    ends = (whole(grain, today, calendar, fiscal=own).last for grain in ("week", "quarter") for own in (False, True))
    return date.min < period.first <= today and period.last <= max(ends)


async def outlook(report: Report, probes: Probes) -> Outlook:
    """Raises Unanswerable."""
    context, asked, wording = probes.context, report.query, Wording(probes.context)
    knowledge, period = context.knowledge, period_of(report, context)
    metric, candidates = _metric_and_plans(asked, knowledge)
    if not adds_up_by_day(metric, knowledge) or knowledge.tables[metric.ref.table].card.grain != "day":
        raise Unanswerable(wording.say("cannot_project", metric=wording.title(metric)))
    loaded = await finished_days(metric.ref.table, probes)
    if not loaded or loaded.first > period.first or (min(context.today, period.last) - loaded.last).days > STALEST:
        raise Unanswerable(wording.no_data(period, loaded))

    last = min(loaded.last, period.last)
    history = max(last + DAY - HISTORY, earliest_day(metric, last, knowledge))
    span = Period(max(loaded.first, min(period.first, history)), last)
    series, fetched = await read_series_by(metric, asked.by, asked.where, span, probes)
    if not series:
        raise Unanswerable(wording.say("no_rows"))
    total = (await read_series_by(metric, (), asked.where, span, probes))[0][()] if asked.by else series[()]
    query = Query((metric,), asked.by, during(period), asked.where)
    own = pace_of(total, period, last, None)

    planned = await _plan_of(query, own, candidates, probes)
    no_plan = await why_no_plan(planned, query, own, probes) if planned else wording.no_plan(metric, asked)
    amounts = {} if no_plan or not planned else await plan_amounts(planned, query.by, query.where, period, probes)
    own = pace_of(total, period, last, sum(amounts.values()))
    members = {
        labels[0]: pace_of(series.get(labels, dict.fromkeys(total, 0.0)), period, last, amounts.get(labels))
        for labels in (dict.fromkeys((*series, *amounts)) if asked.by else ())
    }
    no_plan = "" if own.plan else no_plan or wording.say("plan_is_empty", period=wording.period(period))
    return Outlook(query, last, own, members, fetched.sql, no_plan, planned if own.plan else None)


def period_of(report: Report, context: Context) -> Period:
    """The running month, unless another period is named."""
    periods, calendar = report.query.when.periods, context.knowledge.calendar
    return in_full(periods[0], context) if periods else whole(report.grain or "month", context.today, calendar)


async def why_no_plan(planned: Planned, query: Query, pace: Pace, probes: Probes) -> str:
    """A plan for only a part of the period must not pass for the whole plan. Empty where it is whole."""
    knowledge, period, wording = probes.context.knowledge, query.when.span, Wording(probes.context)
    grain, days = knowledge.tables[planned.plan.ref.table].card.grain, await planned_days(planned, period.last, probes)
    rows = Period(
        whole(grain, period.first, knowledge.calendar).first, whole(grain, period.last, knowledge.calendar).last
    )
    if rows.days != period.days:
        return wording.say("plan_is_coarser", period=wording.period(period))
    # A plan needs no rows for days on which nothing happens, such as a last weekend.
    expected = {**pace.days, **(pace.projection.days if pace.projection else {})}
    if days and all(days.first <= day <= days.last or expected.get(day) == 0 for day in days_of(period)):
        return ""
    if days and days.first <= period.first <= days.last:
        return wording.say("plan_ends", day=wording.day(days.last))
    return wording.say("plan_is_empty", period=wording.period(period))


async def plan_amounts(
    planned: Planned, by: tuple[Key, ...], where: Where, period: Period, probes: Probes
) -> dict[tuple[object, ...], float]:
    amounts: dict[tuple[object, ...], float] = {}
    for *labels, cell in (await fetch(Query((planned.plan,), by, during(period), where), probes)).rows:
        amounts[tuple(labels)] = amounts.get(tuple(labels), 0) + (as_number(cell) or 0)
    return amounts


def _metric_and_plans(asked: Query, knowledge: Knowledge) -> tuple[Measure, list[Planned]]:
    """The metric that is named, or else the one that has a plan, or else the first key metric."""
    keyed = key_metrics(asked.where, knowledge)
    fitting = [it for it in plans(knowledge) if fits(replace(asked, show=it.figures), knowledge)]
    fitting.sort(key=lambda it: (not adds_up_by_day(it.fact, knowledge), it.fact not in keyed))
    named = next(iter(asked.measures), None)
    if named and not reads_plan(named, knowledge):
        return named, fitting
    fitting = [it for it in fitting if not named or it.plan.columns(knowledge) & named.columns(knowledge)]
    if fitting:
        return fitting[0].fact, fitting[:1]
    if not keyed:
        raise Unfit(Reason.NOTHING_ASKED)
    return next((it for it in keyed if adds_up_by_day(it, knowledge)), keyed[0]), []


async def _plan_of(query: Query, pace: Pace, candidates: Sequence[Planned], probes: Probes) -> Planned | None:
    (metric,), knowledge = query.measures, probes.context.knowledge
    own = next((it for it in candidates if it.fact == metric), None)
    alike = [it for it in candidates if it.fact.unit(knowledge) == metric.unit(knowledge)]
    if own or not (alike and pace.days):
        return own
    facts = tuple(dict.fromkeys(it.fact for it in alike))
    days = during(Period(min(pace.days), max(pace.days)))
    amounts = dict(zip(facts, (await fetch(Query(facts, (), days, query.where), probes)).figures, strict=True))
    return next((it for it in alike if is_same_amount(amounts[it.fact], pace.so_far)), None)
