"""The small queries that reports share. Each is an ordinary query, planned and approved like any other."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from math import isclose, isfinite

from knowledge.period import DAY, GRAINS, Grain, Period, whole
from pipeline.briefing.choosing import Planned, is_balance
from pipeline.briefing.projection import days_of
from pipeline.link.periods import renewed
from pipeline.query import Condition, Key, Measure, Query, TimeKey, When
from pipeline.query.outcome import fetch_plan
from pipeline.query.planning import plan_query
from pipeline.query.probes import Probes
from pipeline.turn.context import Context
from pipeline.turn.plan import Plan
from warehouse.protocol import ResultTooLarge, Row

Series = dict[date, float]
Where = tuple[Condition, ...]


@dataclass(frozen=True)
class Fetched:
    plan: Plan
    sql: str
    rows: Sequence[Row]

    @property
    def figures(self) -> list[float | None]:
        """Of a query with no keys."""
        return [as_number(cell) for cell in self.rows[0]]


async def fetch(query: Query, probes: Probes) -> Fetched:
    plan = await plan_query(query, probes)
    approved, result = await fetch_plan(plan, probes)
    if result.cut:
        raise ResultTooLarge("A report needs all the rows.")
    return Fetched(plan, approved.sql, result.rows)


def during(period: Period | None) -> When:
    return When((period,) if period else ())


def in_full(period: Period, context: Context) -> Period:
    """ "This month" is read as its days so far, and this gives all of them.

    In January the month, the quarter and the year so far are the same days. What tells them apart is when the words
    come to mean a new period.
    """
    today, calendar = context.today, context.knowledge.calendar
    units = (whole(grain, today, calendar, fiscal=fiscal) for grain in GRAINS[1:] for fiscal in (False, True))
    for unit in units if period.last >= today - DAY else ():
        later = renewed(period, unit.last + 2 * DAY, context.language, calendar)
        if unit.first == period.first and later.first == unit.last + DAY and period.last <= unit.last:
            return unit
    return period


async def finished_days(table: str, probes: Probes) -> Period | None:
    """From the table's first day to its last one that is both over and loaded. A month's row is over with its month."""
    knowledge, today = probes.context.knowledge, probes.context.today
    extent = await probes.extent(table, today - DAY)
    if not (extent.first and extent.loaded_until):
        return None
    unfinished = min(extent.loaded_until + DAY, today)
    last = whole(knowledge.tables[table].card.grain, unfinished, knowledge.calendar).first - DAY
    return Period(extent.first, last) if extent.first <= last else None


async def read_series(metric: Measure, where: Where, span: Period, probes: Probes, grain: Grain = "day") -> Series:
    """`span` lies within the loaded days, so a sum is zero on a day with no rows."""
    return (await read_series_by(metric, (), where, span, probes, grain))[0].get((), {})


async def read_series_by(
    metric: Measure, by: tuple[Key, ...], where: Where, span: Period, probes: Probes, grain: Grain = "day"
) -> tuple[dict[tuple[object, ...], Series], Fetched]:
    """One series for each member that has any rows."""
    knowledge = probes.context.knowledge
    fetched = await fetch(Query((metric,), (*by, TimeKey(grain)), during(span), where), probes)
    is_amount = metric.is_zero_when_empty(knowledge) and not is_balance(metric, knowledge)
    zeros = {whole(grain, day, knowledge.calendar).first: 0.0 for day in days_of(span)} if is_amount else {}
    members: dict[tuple[object, ...], Series] = {}
    for *labels, day, cell in fetched.rows:
        series = members.setdefault(tuple(labels), dict(zeros))
        if (value := as_number(cell)) is not None:
            point = date.fromisoformat(str(day)[:10])
            series[point] = series.get(point, 0) + value  # Two stores may have one name.
    return members, fetched


async def planned_days(planned: Planned, until: date, probes: Probes) -> Period | None:
    extent = await probes.extent(planned.plan.ref.table, until, of_plan=True)
    return Period(extent.first, extent.last) if extent.first and extent.last else None


def is_same_amount(one: float | None, other: float | None) -> bool:
    """A plan's table often has a fact of its own. Only the data shows that it equals another metric."""
    return bool(one and other and isclose(one, other, rel_tol=1e-7))


def as_number(cell: object) -> float | None:
    return float(str(cell)) if cell is not None and isfinite(float(str(cell))) else None
