"""Whether a rollup has kept up with its base table."""

import math
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from itertools import pairwise
from typing import Any

from sqlglot import exp

from pipeline.gate import Approved, Refused, approve
from pipeline.gate.runner import Runner
from pipeline.query.sql import trees
from pipeline.rollups.summaries import Summary
from pipeline.turn.context import Context
from warehouse.protocol import QueryFailed, Result, Row
from warehouse.translate import translate


async def is_fresh(summary: Summary, context: Context, runner: Runner) -> bool:
    """Both must have the same days, and the same totals on the last one.

    The base table is read only at its two ends and on days that the rollup lacks, which an index or partitions on the
    date make cheap.
    """

    async def row(build: Callable[..., exp.Query], *days: date) -> Row:
        if days not in summary.probes:
            summary.probes[days] = _approved(build(summary, *days), summary, context)
        return (await runner.fetch(summary.probes[days], context, fresh=True)).rows[0]

    try:
        ours = await row(_of_rollup)
        if not all(isinstance(day, date) for day in ours[:2]):
            return False
        theirs = await row(_of_base, *ours[:2])
        if not all(map(_is_same, ours, theirs)):
            return False
        # A load that was skipped shows when the next one moves the last day, so once for each span is enough.
        if ours[:2] not in summary.unbroken and await _lacks_a_day(summary, context, runner):
            return False
    except (QueryFailed, Refused):  # Such as a rollup that is being rebuilt, or more gaps than a query can list.
        return False
    summary.unbroken.add(ours[:2])
    return True


async def _lacks_a_day(summary: Summary, context: Context, runner: Runner) -> bool:
    async def fetch(select: exp.Query) -> Result:
        return await runner.fetch(_approved(select, summary, context), context, fresh=True)

    day = exp.column(summary.day, quoted=True)
    listed = await fetch(exp.select(day).distinct().from_(summary.node()))
    days = sorted(one for (one,) in listed.rows if one)
    gaps: list[exp.Expr] = [
        exp.and_(day > trees.day(before), day < trees.day(after))
        for before, after in pairwise(days)
        if (after - before).days > 1
    ]
    if listed.cut or not gaps:
        return listed.cut
    return bool((await fetch(exp.select(day).from_(summary.base.node.copy()).where(_any(gaps)).limit(1))).rows)


def _any(conditions: Sequence[exp.Expr]) -> exp.Expr:
    """In halves, since a chain of a few years' weekends would be too deep for the gate."""
    half = len(conditions) // 2
    return exp.or_(_any(conditions[:half]), _any(conditions[half:]), copy=False) if half else conditions[0]


def _approved(select: exp.Query, summary: Summary, context: Context) -> Approved:
    return approve(translate(select, context.knowledge.dialect, summary.base.kinds), context.knowledge)


def _of_rollup(summary: Summary) -> exp.Query:
    day = exp.column(summary.day, quoted=True)
    first, last = (exp.select(end(this=day.copy())).from_(summary.node()).subquery() for end in (exp.Min, exp.Max))
    return _probe(summary.node(), day, first, last, summary.aggregates.values())


def _of_base(summary: Summary, first: date, last: date) -> exp.Query:
    day, base = exp.column(summary.day, quoted=True), summary.base.node
    start, end = trees.day(first), trees.day(last)
    earliest = exp.select(exp.Min(this=day.copy())).from_(base.copy()).where(day <= start).subquery()
    return _probe(base.copy(), day, earliest, end, summary.aggregates)


def _probe(table: exp.Table, day: exp.Column, first: exp.Expr, last: exp.Expr, totals: Iterable[exp.Expr]) -> exp.Query:
    return (
        exp.select(first, exp.Max(this=day.copy()), *(total.copy() for total in totals)).from_(table).where(day >= last)
    )


def _is_same(ours: Any, theirs: Any) -> bool:
    """Floats that are added in another order differ in their last digits."""
    if ours is not None and theirs is not None and float in (type(ours), type(theirs)):
        return math.isclose(ours, theirs, rel_tol=1e-12)
    return bool(ours == theirs)
