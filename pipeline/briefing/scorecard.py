"""The key metrics of one period, each beside the period before, last year and its plan."""

from dataclasses import dataclass, replace

from knowledge.calendar import Calendar
from knowledge.period import DAY, DAYS, Grain, Period, previous_distance, step, whole
from pipeline.briefing.choosing import Planned, is_dated, plans
from pipeline.briefing.reading import (
    Fetched,
    Where,
    during,
    fetch,
    finished_days,
    in_full,
    is_same_amount,
    planned_days,
)
from pipeline.briefing.report import Report
from pipeline.briefing.wording import Wording
from pipeline.parse.problems import Unanswerable
from pipeline.present.asides import usual_baseline
from pipeline.query import At, Back, Figure, Measure, Query, fits
from pipeline.query.coverage import coverage_notes
from pipeline.query.probes import Probes

FEWEST_DAYS = 3  # Until a month has so many, the briefing is about the month before.
LAST_YEAR = Back(1, "year")


@dataclass(frozen=True)
class Score:
    metric: Measure
    value: float | None
    previous: float | None = None
    last_year: float | None = None
    plan: float | None = None  # For the same days.
    planned: Planned | None = None


@dataclass(frozen=True)
class Window:
    """The days that a briefing is about."""

    asked: Period
    loaded: Period
    is_substitute: bool = False  # The period that was named has no finished day yet.
    is_late: bool = False  # Days that are over, and that the reader would expect here, are not loaded.

    @property
    def period(self) -> Period:
        return Period(max(self.asked.first, self.loaded.first), min(self.asked.last, self.loaded.last))

    @property
    def back(self) -> Back:
        """A few days are set against the same weekdays, as Monday is always down on Saturday."""
        if self.asked.days < DAYS["week"] and (self.asked.first.day > 1 or self.asked.days == 1):
            return Back(1, "week")
        months, days = previous_distance(self.asked)
        return Back(months, "month") if months else Back(days, "day")


@dataclass(frozen=True)
class Scorecard:
    scores: tuple[Score, ...]  # The first one leads.
    where: Where
    window: Window | None  # None where the table has no dates.
    previous: Period | None
    last_year: Period | None
    notes: tuple[str, ...]
    sql: str

    @property
    def query(self) -> Query:
        """The lead metric, which follow-ups and buttons start from."""
        return Query((self.scores[0].metric,), (), during(self.window.period if self.window else None), self.where)

    @property
    def baseline(self) -> Back | None:
        """What the lead metric's change is explained against."""
        lead = self.scores[0]
        return self.window.back if self.window and lead.previous else LAST_YEAR if lead.last_year else None


async def window_of(report: Report, table: str, probes: Probes) -> Window:
    """Raises Unanswerable."""
    context, wording = probes.context, Wording(probes.context)
    calendar, asked = context.knowledge.calendar, next((in_full(it, context) for it in report.query.when.periods), None)
    loaded = await finished_days(table, probes)
    if not loaded or (asked and (asked.last < loaded.first or asked.first > context.today)):
        raise Unanswerable(wording.no_data(asked, loaded))
    grain = context.knowledge.tables[table].card.grain
    rows = whole(grain, loaded.last, calendar)
    is_late = whole(grain, rows.last + DAY, calendar).last < context.today and not (asked and asked.last <= loaded.last)
    if asked and asked.first <= loaded.last:
        closed = Period(max(asked.first, loaded.first), min(asked.last, loaded.last))
        return Window(closed if asked.is_open else asked, loaded, is_late=is_late)
    latest = whole(asked.grain or "day", loaded.last, calendar) if asked else _latest(report.grain, loaded, calendar)
    return Window(max(latest, rows, key=lambda it: it.days), loaded, bool(asked), is_late)


def _latest(grain: Grain | None, loaded: Period, calendar: Calendar) -> Period:
    """A week is the last seven days. A month or a longer unit is the running one, once it has a few days to show."""
    if grain in DAYS:
        return Period(loaded.last + DAY - step(grain), loaded.last)
    running = whole(grain or "month", loaded.last, calendar)
    has_just_begun = Period(running.first, loaded.last).days < FEWEST_DAYS and loaded.first < running.first
    return whole(grain or "month", running.first - DAY, calendar) if has_just_begun else running


async def read_scorecard(metrics: list[Measure], where: Where, window: Window | None, probes: Probes) -> Scorecard:
    """One query for the metrics and both comparisons, and one for the plans. Raises Unanswerable."""
    knowledge, when = probes.context.knowledge, during(window.period if window else None)
    loaded = {it: await finished_days(it.ref.table, probes) for it in metrics if is_dated(it.ref.table, knowledge)}
    if window:  # A table that was abandoned, or not yet begun, has not fallen to zero.
        metrics = [it for it in metrics if it not in loaded or _reaches(loaded[it], window.period)]

    def can_compare(metric: Measure, move: Back) -> bool:
        days = loaded.get(metric)
        if not (window and days and window.period.first == window.asked.first):
            return False
        return move.applied(Query((metric,), when=when).frame(knowledge)).when.span.first >= days.first

    # The period before a year, or before its first months, is last year.
    back = window.back if window and usual_baseline(window.asked, probes) != LAST_YEAR else None
    moves = filter(None, (back, LAST_YEAR))
    earlier = [At(metric, move) for move in moves for metric in metrics if can_compare(metric, move)]
    shown: tuple[Figure, ...] = (*metrics, *earlier)
    fetched = await fetch(Query(shown, (), when, where), probes)
    values = dict(zip(shown, fetched.figures, strict=True))
    if not any(values.values()):
        raise Unanswerable(Wording(probes.context).say("no_rows"))
    periods = _periods_read(shown, fetched, probes)
    scores = [
        Score(metric, values[metric], values.get(At(metric, back)) if back else None, values.get(At(metric, LAST_YEAR)))
        for metric in metrics
    ]
    by_move = {it.move: period for it, period in periods.items()}
    notes = (*fetched.plan.notes, *await coverage_notes(fetched.plan, probes))
    if window:
        scores = await _with_plans(scores, where, window.period, probes)
    return Scorecard(
        tuple(scores), where, window, by_move.get(back or Back()), by_move.get(LAST_YEAR), notes, fetched.sql
    )


async def _with_plans(scores: list[Score], where: Where, period: Period, probes: Probes) -> list[Score]:
    """A plan for something that is no key metric gets a line of its own, if no key metric has a plan."""
    knowledge = probes.context.knowledge
    usable = []
    for planned in plans(knowledge):
        if planned.plan.is_zero_when_empty(knowledge) and fits(
            Query(planned.figures, (), during(period), where), knowledge
        ):
            spans = (
                await planned_days(planned, period.last, probes),
                await finished_days(planned.fact.ref.table, probes),
            )
            usable += (
                [planned] if all(it and it.first <= period.first and period.last <= it.last for it in spans) else []
            )
    if not (shown := tuple(dict.fromkeys(figure for planned in usable for figure in planned.figures))):
        return scores
    values = dict(zip(shown, (await fetch(Query(shown, (), during(period), where), probes)).figures, strict=True))
    usable = [it for it in usable if (values[it.plan] or 0) > 0]

    def with_plan(score: Score) -> Score:
        own = (it for it in usable if it.fact == score.metric)
        same = (it for it in usable if is_same_amount(values[it.fact], score.value))
        planned = next(own, None) or next(same, None)
        return replace(score, plan=values[planned.plan], planned=planned) if planned else score

    scores = [with_plan(score) for score in scores]
    if usable and not any(score.planned for score in scores):
        scores.append(with_plan(Score(usable[0].fact, values[usable[0].fact])))
    return scores


def _periods_read(shown: tuple[Figure, ...], fetched: Fetched, probes: Probes) -> dict[At, Period]:
    """As the query language has aligned them."""
    assert fetched.plan.query
    frame, pairs = fetched.plan.query.frame(probes.context.knowledge), zip(shown, fetched.plan.query.show, strict=True)
    return {
        asked: read.move.applied(frame).when.span
        for asked, read in pairs
        if isinstance(asked, At) and isinstance(read, At)
    }


def _reaches(loaded: Period | None, period: Period) -> bool:
    return bool(loaded and loaded.first <= period.last and period.first <= loaded.last)
