"""A briefing's figures: the scorecard, the lead metric over time, and the few things most worth knowing."""

from dataclasses import dataclass, replace
from datetime import date

from knowledge.period import DAY, Grain, Period, step, whole
from pipeline.briefing.choosing import adds_up_by_day, breakdowns, earliest_day, is_dated, key_metrics
from pipeline.briefing.pace import Pace, is_foreseeable, pace_of, plan_amounts, why_no_plan
from pipeline.briefing.reading import Series, as_number, during, fetch, read_series
from pipeline.briefing.report import Report
from pipeline.briefing.scorecard import Score, Scorecard, Window, read_scorecard, window_of
from pipeline.briefing.unusual import HISTORY, Deviation, deviation
from pipeline.query import ColumnKey, Measure, Query, Reason, Top, Unfit, Versus
from pipeline.query.probes import Probes
from pipeline.query.wording import Words
from pipeline.why.search import in_sides, measure, search
from pipeline.why.split import Measured

LONGEST_BY_DAY = 92
DAYS_JUDGED = 31
FEWEST_POINTS = 12  # Of a series by week or month.
MOST_SEARCHED = 3
LARGEST_SHOWN = 8
BEHIND = 0.01  # A smaller gap to the plan is not worth a line.


@dataclass(frozen=True)
class Trend:
    grain: Grain
    series: Series  # It begins before the period, to show what is usual.


@dataclass(frozen=True)
class Mover:
    """The segment that moved unlike the rest, by more than its noise."""

    key: ColumnKey
    segment: Measured


@dataclass(frozen=True)
class Ranking:
    key: ColumnKey
    members: tuple[tuple[object, float], ...]


@dataclass(frozen=True)
class Briefing:
    scorecard: Scorecard
    trend: Trend | None = None
    pace: Pace | None = None
    unusual: Deviation | None = None
    mover: Mover | None = None
    behind: Ranking | None = None  # Those who miss their plan, the worst first, each with its per cent of it.
    largest: Ranking | None = None  # Where there is no earlier period to tell a change from.

    @property
    def is_judged(self) -> bool:
        """Whether there is enough history to have found anything unusual."""
        return bool(self.trend and self.trend.series and deviation(self.trend.series, max(self.trend.series)))

    @property
    def planned(self) -> Score | None:
        return next((score for score in self.scorecard.scores if score.planned), None)


async def gather(report: Report, probes: Probes) -> Briefing:
    """The queries run one at a time, so that one question never takes all the connections."""
    knowledge, where = probes.context.knowledge, report.query.where
    if not (metrics := key_metrics(where, knowledge)):
        raise Unfit(Reason.NOTHING_ASKED)
    table = metrics[0].ref.table
    if not is_dated(table, knowledge):
        if report.query.when.periods or report.grain:
            raise Unfit(Reason.NO_DATES, knowledge.tables[table].card.title_in(probes.context.language))
        scorecard = await read_scorecard([it for it in metrics if it.ref.table == table], where, None, probes)
        return Briefing(scorecard, largest=await _largest(scorecard.query, probes))
    window = await window_of(report, table, probes)
    scorecard = await read_scorecard(metrics, where, window, probes)
    trend = await _trend(scorecard, window, probes)
    briefing = Briefing(scorecard, trend, unusual=_unusual(trend, window), mover=await _mover(scorecard, probes))
    if not scorecard.baseline:
        briefing = replace(briefing, largest=await _largest(scorecard.query, probes))
    if not (score := briefing.planned):
        return briefing
    return replace(
        briefing,
        pace=await _pace(score, scorecard, window, trend, probes),
        behind=await _behind(score, scorecard, probes),
    )


async def _trend(scorecard: Scorecard, window: Window, probes: Probes) -> Trend:
    knowledge, lead, period = probes.context.knowledge, scorecard.scores[0].metric, window.period
    rows = knowledge.tables[lead.ref.table].card.grain
    grain: Grain = "month" if period.days > LONGEST_BY_DAY and rows in ("day", "week") else rows
    if grain == "day":
        first = _days_judged(period).first - HISTORY
    else:
        first = whole(grain, period.last, knowledge.calendar).first - step(grain, FEWEST_POINTS - 1)
    first = min(max(first, earliest_day(lead, period.last, knowledge)), period.first)
    first = max(whole(grain, first, knowledge.calendar).first, window.loaded.first)
    return Trend(grain, await read_series(lead, scorecard.where, Period(first, period.last), probes, grain))


def _days_judged(period: Period) -> Period:
    return Period(max(period.first, period.last - DAY * (DAYS_JUDGED - 1)), period.last)


def _unusual(trend: Trend, window: Window) -> Deviation | None:
    """The day that strays furthest. The more days are looked at, the further it must stray."""
    judged = _days_judged(window.period)
    days = [day for day in trend.series if trend.grain == "day" and day >= judged.first]
    opened = min((day for day, value in trend.series.items() if value), default=date.max)
    series = {day: value for day, value in trend.series.items() if day >= opened}
    found = (it for day in days if (it := deviation(series, day)) and it.is_unusual(among=len(days)))
    return max(found, key=lambda it: abs(it.value - it.expected), default=None)


async def _mover(scorecard: Scorecard, probes: Probes) -> Mover | None:
    """By the same search and the same test as a question about why, over fewer breakdowns."""
    knowledge, lead = probes.context.knowledge, scorecard.scores[0]
    move = scorecard.baseline
    if not (move and lead.value and (sides := in_sides(Versus(lead.metric, move), knowledge))):
        return None
    hierarchies = breakdowns(scorecard.query, knowledge)
    keys = [*(key for levels in hierarchies[:1] for key in levels[:2]), *(levels[0] for levels in hierarchies[1:])]
    if not keys:
        return None
    query = replace(scorecard.query, show=sides)
    total = await measure(query, probes)
    finding = await search(query, total, keys[:MOST_SEARCHED], probes)
    if not (finding and finding.stands_out):
        return None
    # A category has no average receipt of its own, only a part of the whole's, which one line cannot explain.
    segment = finding.segments[0].measured
    return Mover(finding.key, segment) if bool(segment.base) == bool(total.rows[0].base) else None


async def _pace(score: Score, scorecard: Scorecard, window: Window, trend: Trend, probes: Probes) -> Pace | None:
    """Only for the running month or quarter so far."""
    context, knowledge, last = probes.context, probes.context.knowledge, window.period.last
    units = (whole(grain, context.today, knowledge.calendar) for grain in ("month", "quarter"))
    period = next((it for it in units if it.first == window.period.first and last < it.last), None)
    is_daily = score is scorecard.scores[0] and trend.grain == "day" and adds_up_by_day(score.metric, knowledge)
    if not (score.planned and period and is_daily and last == window.loaded.last and is_foreseeable(period, context)):
        return None
    pace, query = pace_of(trend.series, period, last, None), replace(scorecard.query, when=during(period))
    if not pace.projection or await why_no_plan(score.planned, query, pace, probes):
        return None
    plan = sum((await plan_amounts(score.planned, (), scorecard.where, period, probes)).values())
    return replace(pace, plan=plan) if plan > 0 else None


async def _behind(score: Score, scorecard: Scorecard, probes: Probes) -> Ranking | None:
    """One query reads a whole hierarchy, and the coarsest level where someone is behind is told."""
    assert score.planned
    knowledge = probes.context.knowledge
    query = replace(scorecard.query, show=score.planned.figures)
    if not (levels := next(iter(breakdowns(query, knowledge)), ())):
        return None
    levels = levels if score.planned.fact.is_additive(knowledge) else levels[:1]
    rows = (await fetch(replace(query, by=levels), probes)).rows
    worse = -1 if Words(knowledge, probes.context.language).is_lower_better(score.metric) else 1
    for place, key in enumerate(levels):
        totals: dict[object, tuple[float, float]] = {}
        for row in rows:
            fact, plan = totals.get(row[place], (0, 0))
            totals[row[place]] = fact + (as_number(row[-2]) or 0), plan + (as_number(row[-1]) or 0)
        parts = [(label, fact / plan) for label, (fact, plan) in totals.items() if plan > 0]
        behind = sorted((it for it in parts if worse * (1 - it[1]) >= BEHIND), key=lambda it: worse * it[1])
        if behind and len(parts) > 1:
            return Ranking(key, tuple((label, 100 * part) for label, part in behind))
    return None


async def _largest(query: Query, probes: Probes) -> Ranking | None:
    lead: Measure = query.measures[0]
    for levels in breakdowns(query, probes.context.knowledge):
        ranked = replace(query, by=levels[:1], top=Top(lead, LARGEST_SHOWN))
        if len(rows := (await fetch(ranked, probes)).rows) > 1:
            return Ranking(levels[0], tuple((label, as_number(cell) or 0) for label, cell in rows))
    return None
