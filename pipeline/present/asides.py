"""Small queries beside an answer's own: the period before, a pivot's totals, the nearest days with data.

The answer stands without them, so one that is slow or fails is dropped.
"""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from datetime import date
from typing import TypeVar

import structlog
from sqlglot import exp

from knowledge.period import DAY, Distance, Period, moved_back, whole
from pipeline.gate.runner import Busy
from pipeline.present.lead import Earlier
from pipeline.present.pivot import ALL, Cells
from pipeline.query import Back, Condition, Figure, Key, Move, Query, Unfit, Versus, When
from pipeline.query.align import exactly
from pipeline.query.loaded import Loaded
from pipeline.query.outcome import fetch_plan, run_query
from pipeline.query.planning import lowered
from pipeline.query.probes import Probes
from pipeline.turn.plan import Plan
from warehouse.protocol import WarehouseError

T = TypeVar("T")

QUICK = 2  # Seconds. A query that takes longer is not cheap enough to run unasked.
LONGEST_COMPARED = 366  # Days.

log = structlog.get_logger()


async def optional(aside: Awaitable[T], seconds: float | None = QUICK) -> T | None:
    try:
        async with asyncio.timeout(seconds):
            return await aside
    except (TimeoutError, Unfit, Busy, WarehouseError) as error:
        log.info("aside_dropped", fault=type(error).__name__)
        return None


def usual_baseline(period: Period, probes: Probes) -> Back:
    """A year so far is set against the same days of last year, and not against last autumn."""
    if period.days <= 31:
        return Back()
    calendar = probes.context.knowledge.calendar
    starts = {whole("year", period.first, calendar, fiscal=fiscal) for fiscal in (False, True)}
    opens_year = any(year.first == period.first and period.last <= year.last for year in starts)
    return Back(1, "year") if opens_year and period.grain != "quarter" else Back()


async def figures_before(plan: Plan, probes: Probes) -> Earlier | None:
    """Of an answer that is one row of plain figures. It is the same query on other days, so it needs no new checks."""
    query, loaded = plan.query, plan.loaded
    if not (query and loaded) or query.by or query.keep or len(query.when.periods) > 1 or query.when.column:
        return None
    if any(query.find_all(Versus, skipping=Condition)) or any(query.find_all(Move, skipping=Condition)):
        return None
    if not (probes.runner.has_slots_to_spare and (period := _period_before(plan, query, loaded, probes))):
        return None
    tree, loaded = await lowered(replace(query, when=When((period,))), loaded, probes)
    periods = tuple((table, period) for table, _ in plan.periods)
    _, result = await fetch_plan(replace(plan, tree=tree, periods=periods), probes)
    if plan.days:
        days = {found[-1] for found in loaded.balance_days.values() if found}
        period = Period(max(days), max(days)) if len(days) == 1 else None
    return Earlier(period, result.rows[0]) if period else None


def _period_before(plan: Plan, query: Query, loaded: Loaded, probes: Probes) -> Period | None:
    """None unless like days can be compared, and cheaply."""
    knowledge, span = probes.context.knowledge, query.when.span
    if not query.when.periods:
        return moved_back(plan.days[0], Distance(days=1)) if len(plan.days) == 1 else None
    cards = [knowledge.tables[table].card for table, _ in plan.periods]
    longest = min((min(card.max_days or LONGEST_COMPARED, LONGEST_COMPARED) for card in cards), default=0)
    if not (loaded.days and loaded.complete_until and span.days <= longest):
        return None
    # The figure must not hold a day that is still going on, or one that is loaded in part.
    read = Period(span.first, min(span.last, loaded.days.last))
    if not read.first <= read.last <= min(loaded.complete_until, loaded.today - DAY):
        return None
    frame = query.frame(knowledge)
    before = moved_back(read, exactly(usual_baseline(span, probes), frame, knowledge).distance(frame))
    return before if loaded.days.first <= (before.last if plan.days else before.first) else None


async def totals(plan: Plan, probes: Probes) -> Cells:
    """Of a query with two keys: by each alone, and by neither. An average is not the sum of its rows' averages."""
    query = plan.query
    assert query

    async def level(keys: tuple[Key, ...]) -> Cells:
        own, result = await run_query(replace(query, by=keys, top=None), probes)
        if not own.query or own.query.by != keys or result.cut:
            return {}  # It is split by currency whatever is asked, so it has no total.
        rows = (dict(zip((heading.node for heading in own.headings), row, strict=True)) for row in result.rows)
        first, second = query.by
        return {
            (row.get(first, ALL), row.get(second, ALL)): tuple(row.get(heading.node) for heading in plan.headings)
            for row in rows
        }

    levels = await asyncio.gather(*(optional(level(keys), None) for keys in (query.by[:1], query.by[1:], ())))
    return {place: row for cells in levels if cells for place, row in cells.items()}


async def nearest_period(query: Query, probes: Probes) -> Period | None:
    """The closest one of the same length that has rows under the query's conditions."""
    span = query.when.span
    if span.is_open:
        return None
    before, after = await nearest_days(query, probes)
    is_before = before and (not after or span.first - before <= after - span.last)
    if not (day := before if is_before else after):
        return None
    if span.grain:
        return whole(span.grain, day, probes.context.knowledge.calendar)
    length = span.last - span.first
    return Period(day - length, day) if is_before else Period(day, day + length)


async def nearest_days(query: Query, probes: Probes) -> tuple[date | None, date | None]:
    """The last day with rows before the query's period, and the first one after it."""
    frame, span = query.frame(probes.context.knowledge), query.when.span

    async def end(pick: type[exp.Min | exp.Max], days: Period) -> date | None:
        source = probes.source(frame.home, frame.with_keys(()).during([days]))
        select = source.select([pick(this=source.time())], [*source.in_period(), *source.conditions()])
        [(cell,)] = await probes.rows(select)
        return date.fromisoformat(str(cell)[:10]) if cell else None

    if frame.home not in frame.dated or any(it.inner(frame) for it in query.where):
        return None, None
    before, after = Period(date.min, span.first - DAY), Period(span.last + DAY, date.max)
    return await end(exp.Max, before), await end(exp.Min, after)


async def has_rows(query: Query, probes: Probes) -> bool:
    """Whether the period has data, whatever the query's tests."""
    knowledge = probes.context.knowledge
    frame = query.frame(knowledge)
    source = probes.source(frame.home, frame.with_keys(()).for_table(frame.home))
    if any(it.inner(frame) for it in query.where):
        return True
    select = source.select([exp.Literal.number(1)], [*source.in_period(), *source.conditions()])
    return bool(await probes.rows(select.limit(1, copy=False)))


def without_unfinished(plan: Plan, unfinished: Period, probes: Probes) -> Query | None:
    """A ranking from the bottom, up to the month that is not over: its sum is low for that reason alone."""
    query, knowledge = plan.query, probes.context.knowledge
    top = query and query.top
    if not (query and top and top.size and not top.descending and isinstance(top.by, Figure)):
        return None
    span, end = query.when.span, plan.loaded and plan.loaded.complete_until
    is_running = end and span.first < unfinished.first and end <= min(unfinished.last, span.last)
    is_amount = top.by.is_zero_when_empty(knowledge) and not isinstance(top.by, Versus) and not plan.days
    if not (is_running and is_amount) or len(query.when.periods) > 1 or query.frame(knowledge).time_key in top.per:
        return None
    return replace(query, when=When((Period(span.first, unfinished.first - DAY),), query.when.column))
