"""Whether a rollup has kept up with its base table."""

import math
from collections.abc import Callable, Iterable
from datetime import date
from typing import Any

from sqlglot import exp

from pipeline.context import Context
from pipeline.gate import approve
from pipeline.rollups.summaries import Summary
from pipeline.run import Runner
from warehouse.protocol import QueryFailed, Row
from warehouse.translate import translate


async def is_fresh(summary: Summary, context: Context, runner: Runner) -> bool:
    """Both must start on the same day, end on the same day, and have the same totals on that last day.

    The base table is read only at those two ends, which an index or partitions on the date make cheap.
    """

    async def row(build: Callable[..., exp.Query], *days: date) -> Row:
        if days not in summary.probes:
            summary.probes[days] = approve(build(summary, context.knowledge.dialect, *days), context.knowledge)
        return (await runner.fetch(summary.probes[days], context, fresh=True)).rows[0]

    try:
        ours = await row(_of_rollup)
        if not all(isinstance(day, date) for day in ours[:2]):
            return False
        theirs = await row(_of_base, *ours[:2])
    except QueryFailed:  # Such as a rollup that is being rebuilt.
        return False
    return all(map(_is_same, ours, theirs))


def _of_rollup(summary: Summary, dialect: str) -> exp.Query:
    day = exp.column(summary.day, quoted=True)
    first, last = (exp.select(end(this=day.copy())).from_(summary.node()).subquery() for end in (exp.Min, exp.Max))
    return _probe(summary.node(), day, first, last, (parts for _, parts in summary.aggregates))


def _of_base(summary: Summary, dialect: str, first: date, last: date) -> exp.Query:
    day, base = exp.column(summary.day, quoted=True), summary.base.node
    start, end = (translate(exp.cast(exp.Literal.string(str(one)), "date"), dialect) for one in (first, last))
    earliest = exp.select(exp.Min(this=day.copy())).from_(base.copy()).where(day <= start).subquery()
    return _probe(base.copy(), day, earliest, end, (whole for whole, _ in summary.aggregates))


def _probe(table: exp.Table, day: exp.Column, first: exp.Expr, last: exp.Expr, totals: Iterable[exp.Expr]) -> exp.Query:
    return (
        exp.select(first, exp.Max(this=day.copy()), *(total.copy() for total in totals)).from_(table).where(day >= last)
    )


def _is_same(ours: Any, theirs: Any) -> bool:
    """Floats that are added in another order differ in their last digits."""
    if ours is not None and theirs is not None and float in (type(ours), type(theirs)):
        return math.isclose(ours, theirs, rel_tol=1e-12)
    return bool(ours == theirs)
