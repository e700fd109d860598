"""Which days can be checked, and on which of them an alert fires."""

import asyncio
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date

from knowledge.knowledge import Knowledge
from knowledge.period import DAY, Extent, Grain, Period, step, whole
from knowledge.tables import Ref
from pipeline.alerts.alert import Alert
from pipeline.briefing.unusual import FEWEST_WEEKS, HISTORY, deviation
from pipeline.gate import approve
from pipeline.language.formats import day_of
from pipeline.present.cells import cell, finite, typed
from pipeline.query import Back, ColumnKey, Figure, Query, Reason, Threshold, Unfit, Versus, check
from pipeline.query.check import own_reads
from pipeline.query.figures.figure import Read
from pipeline.query.planning import plan_query
from pipeline.query.probes import Probes
from pipeline.query.targets import is_plan
from pipeline.turn.context import Context
from pipeline.turn.plan import Plan
from warehouse.protocol import Row

LATELY: dict[Grain, int] = {"day": 30, "week": 12, "month": 6}
SO_FAR_DAYS = 14  # Each day takes a query of its own.
WAYS = {"up": 1, "down": -1, "either": 0}


@dataclass(frozen=True)
class Observed:
    figure: Figure
    value: float
    baseline: float | None = None  # What it was held against, unless that is a plain number.


@dataclass(frozen=True)
class Event:
    period: Period
    member: str  # Empty where the alert has no breakdown.
    observed: tuple[Observed, ...]


@dataclass(frozen=True)
class AlertProbes(Probes):
    """A day that the card calls complete is loaded even with no rows, so a day without sales is a zero and fires."""

    async def extent(self, table: str, until: date, *, of_plan: bool = False) -> Extent:
        found = await super().extent(table, until, of_plan=of_plan)
        if not (found.last and found.complete):
            return found
        return replace(found, last=max(found.last, min(found.complete, self.context.today - DAY)))


def facts_read(query: Query, knowledge: Knowledge) -> list[Read]:
    """The reads that change from day to day: neither plans nor directories."""
    return [
        read
        for read in own_reads(query, knowledge)
        if read.is_dated
        and knowledge.scope(read.table).time
        and knowledge.tables[read.table].card.kind == "events"
        and not is_plan(read.figure, knowledge)
    ]


async def loaded_days(alert: Alert, probes: AlertProbes, settled: date) -> Period | None:
    """The days that are over and loaded in all the alert's tables. Raises Unfit.

    Where a card has no `complete_until`, a day with rows counts as loaded once it is no later than `settled`.
    """
    knowledge, yesterday = probes.context.knowledge, probes.context.today - DAY
    query = alert.during(Period(yesterday, yesterday))
    check(query, knowledge)
    firsts, lasts = [], []
    for table in dict.fromkeys(read.table for read in facts_read(query, knowledge)):
        extent, time = await probes.extent(table, yesterday), knowledge.scope(table).time
        is_told = any(knowledge.tables[name].card.complete_until for name in (table, time.table if time else table))
        complete = extent.complete if is_told else settled
        if not (extent.first and extent.last and complete):
            return None
        firsts.append(extent.first)
        lasts.append(min(extent.last, complete, yesterday))
    return Period(max(firsts), min(lasts)) if firsts and max(firsts) <= min(lasts) else None


def lately(alert: Alert, loaded: Period, context: Context) -> tuple[Period, int]:
    """The days to try a new alert on, and how many checks they would have had."""
    grain = "day" if alert.so_far else alert.grain
    length = step(grain, SO_FAR_DAYS if alert.so_far else LATELY.get(grain, 4))
    # A day cannot be unusual before it has a history.
    first = loaded.first + step("week", FEWEST_WEEKS) if alert.unusual else loaded.first
    days = Period(max(first, loaded.last + DAY - length), loaded.last)
    points = [it for it in _points_ending_in(days, grain, context) if it.first >= first]
    return Period(points[0].first, points[-1].last) if points else days, len(points)


def behind(alert: Alert, event: Event) -> Query:
    """What a follow-up to an alert's message starts from: the members that fired, or else the figure's change."""
    query = alert.during(event.period)
    if query.by or not event.observed:
        return query
    moves = (move for test in query.keep for move in test.find_all(Back))
    back = next(moves, Back(1, "week" if alert.grain == "day" else alert.grain))
    return replace(query, show=(Versus(event.observed[0].figure, back),), keep=())


async def events(alert: Alert, days: Period, probes: AlertProbes, *, is_new: bool) -> list[Event]:
    """Those of the days, or of the weeks or months that end on them, oldest first. Raises Unfit.

    `is_new` says that no earlier day has been checked.
    """
    if alert.so_far:
        return await _crossings(alert, days, probes, is_new)
    if alert.unusual:
        return await _unusual(alert, days, probes)
    if not (points := _points_ending_in(days, alert.grain, probes.context)):
        return []
    plan, rows = await _fetch(alert.series(Period(points[0].first, points[-1].last)), probes)
    starts = {point.first: point for point in points}
    return [_event(starts[_day(row, plan)], row, plan, probes.context, skipped=1) for row in rows]


def _points_ending_in(days: Period, grain: Grain, context: Context) -> list[Period]:
    points = (whole(grain, day, context.knowledge.calendar) for day in _each(days))
    return [point for point in dict.fromkeys(points) if point.last <= days.last]


async def _crossings(alert: Alert, days: Period, probes: AlertProbes, is_new: bool) -> list[Event]:
    """A member that passed the day before is no news, unless a new week or month has begun."""
    found: list[Event] = []
    passing: set[tuple[date, str]] = set()
    for day in _each(days if is_new else Period(days.first - DAY, days.last)):
        period = Period(whole(alert.grain, day, probes.context.knowledge.calendar).first, day)
        plan, rows = await _fetch(alert.during(period), probes)
        passed = [_event(period, row, plan, probes.context) for row in rows]
        found += [it for it in passed if day >= days.first and (period.first, it.member) not in passing]
        passing = {(period.first, it.member) for it in passed}
    return found


async def _unusual(alert: Alert, days: Period, probes: AlertProbes) -> list[Event]:
    query = alert.series(Period(days.first - HISTORY, days.last))
    query = replace(query, by=tuple(dict.fromkeys((*query.by, *_ids(query, probes.context.knowledge)))))
    plan, rows = await _fetch(query, probes)
    return await asyncio.to_thread(_standing_out, alert, days, plan, rows, probes.context)


def _standing_out(alert: Alert, days: Period, plan: Plan, rows: Sequence[Row], context: Context) -> list[Event]:
    assert plan.query
    query, knowledge = plan.query, context.knowledge
    members: dict[Row, dict[date, Row]] = {}
    for row in rows:
        members.setdefault(tuple(row[1 : len(query.by)]), {})[_day(row, plan)] = row
    is_balance = any(it.is_balance(knowledge) for it in own_reads(query, knowledge))
    among, way = len(members) * len(query.show), WAYS[alert.unusual or "either"]
    found: list[Event] = []
    for history in members.values():
        member = _member(next(iter(history.values())), plan, range(1, 1 + len(alert.query.by)), context)
        observed: dict[date, list[Observed]] = {}
        for place, figure in enumerate(query.show, len(query.by)):
            series = {day: value for day, row in history.items() if (value := finite(row[place])) is not None}
            if figure.is_zero_when_empty(knowledge) and not is_balance:
                series = dict.fromkeys(_each(Period(min(history), days.last)), 0.0) | series
            for it in filter(None, (deviation(series, day) for day in _each(days))):
                if it.is_unusual(among) and it.change * way >= 0:
                    observed.setdefault(it.day, []).append(Observed(figure, it.value, it.expected))
        found += [Event(Period(day, day), member, tuple(each)) for day, each in observed.items()]
    return sorted(found, key=lambda event: event.period.last)


def _ids(query: Query, knowledge: Knowledge) -> Iterator[ColumnKey]:
    """Two stores with one name are two series."""
    scope = knowledge.scope(query.frame(knowledge).home)
    for found in (scope.entity(key.ref) for key in query.by if isinstance(key, ColumnKey)):
        if found and (key := ColumnKey(Ref(found[0], found[1].key))).reaches(scope):
            yield key


async def _fetch(query: Query, probes: AlertProbes) -> tuple[Plan, Sequence[Row]]:
    """Never from the cache, which may hold a day that was only half loaded."""
    plan = await plan_query(query, probes)
    result = await probes.runner.fetch(approve(plan.tree, probes.context.knowledge), probes.context, fresh=True)
    if result.cut:
        raise Unfit(Reason.TOO_LARGE)
    return plan, result.rows


def _event(period: Period, row: Row, plan: Plan, context: Context, skipped: int = 0) -> Event:
    assert plan.query
    values = {heading.node: finite(value) for heading, value in zip(plan.headings, row, strict=True)}
    observed = [
        Observed(figure, value, values.get(baseline))
        for figure, baseline in map(sides, plan.query.keep)
        if (value := values.get(figure)) is not None
    ]
    member = _member(row, plan, range(skipped, len(plan.query.by)), context)
    return Event(period, member, tuple(dict.fromkeys(observed)))


def sides(test: Threshold) -> tuple[Figure, Figure | None]:
    """The figure that a test is about, and the one that it is held against."""
    figure, *other = test.figures
    if isinstance(figure, Versus) and figure.how in ("change", "difference"):
        return figure.figure, figure.baseline
    return figure, next(iter(other), None)


def _member(row: Row, plan: Plan, places: range, context: Context) -> str:
    return " · ".join(cell(row[place], plan.headings[place], context.language) for place in places)


def _day(row: Row, plan: Plan) -> date:
    return day_of(typed(row[0], plan.headings[0]))


def _each(days: Period) -> Iterator[date]:
    return (days.first + DAY * number for number in range(days.days))
