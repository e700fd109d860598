"""Tries the likeliest breakdowns, with one query each, and tests their strongest segments against noise."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice, pairwise

from knowledge.knowledge import Knowledge
from knowledge.period import Period, step, whole
from knowledge.tables import Ref
from pipeline.query import ColumnKey, Measure, Move, Query, TimeKey, Values, Versus, fits
from pipeline.query.edits import Add, Put, edited
from pipeline.query.outcome import fetch_plan, run_query
from pipeline.query.planning import plan_query
from pipeline.query.probes import Probes
from pipeline.turn.plan import Plan
from pipeline.why.split import Measured, Pair, Point, Segment, divided, exceeds_noise, split

MOST_BREAKDOWNS = 14
MOST_DEEPER = 4
FEWEST_CHOSEN = 4
MOST_VALUES = 500
MOST_TESTED = 4
HISTORY = {"day": 56, "week": 26}  # How many points show a segment's noise; 12 of any longer kind.


@dataclass(frozen=True)
class Measurement:
    plan: Plan
    sql: str
    rows: Sequence[Measured]
    is_known: bool  # Neither side lies outside the data.

    @property
    def periods(self) -> tuple[Period, Period]:
        """As they were read: the earlier side's, and the query's own."""
        assert self.plan.query
        own = self.plan.query.when.span
        return next((period for _, period in self.plan.periods if period.first < own.first), own), own


@dataclass(frozen=True)
class Finding:
    key: ColumnKey
    sql: str
    segments: Sequence[Segment]  # The one that stands out is first, or else the largest contribution.
    stands_out: bool = False


def in_sides(versus: Versus, knowledge: Knowledge) -> tuple[Versus, ...]:
    """What must add up for a figure to be split: itself, or both sides of a ratio. Empty for a median and the like."""
    assert isinstance(versus.figure, Measure)
    parts = (isinstance(versus.other, Move) and versus.figure.sides(knowledge)) or (versus.figure,)
    adds_up = all(part.is_zero_when_empty(knowledge) for part in parts)
    return tuple(replace(versus, figure=part) for part in parts) if adds_up else ()


async def measure(query: Query, probes: Probes) -> Measurement:
    """`query` shows one comparison, or one for each side of a ratio."""
    plan = await plan_query(query, probes)
    approved, result = await fetch_plan(plan, probes)
    assert plan.query
    nodes = [heading.node for heading in plan.headings]
    pairs = [(nodes.index(it.baseline), nodes.index(it.figure)) for it in plan.query.show if isinstance(it, Versus)]
    rows = [
        Measured(
            row[len(plan.query.by) - 1] if query.by else None,
            *(Pair(float(row[old] or 0), float(row[new] or 0)) for old, new in pairs),
        )
        for row in result.rows
    ]
    is_known = bool(rows) and all(result.rows[0][column] is not None for column in pairs[0])
    return Measurement(plan, approved.sql, rows, is_known)


async def search(query: Query, total: Measurement, keys: Sequence[ColumnKey], probes: Probes) -> Finding | None:
    """By the first of the keys, if no segment of any stands out."""
    (all_,), findings = total.rows, []
    for key in keys:  # One at a time, so that one question never takes all the connections.
        measurement = await measure(replace(query, by=(key,)), probes)
        if len(segments := split(all_, measurement.rows)) > 1:
            findings.append(Finding(key, measurement.sql, segments))
    # A town that is also a region and a cluster ties with them, and the first is kept.
    ranked = sorted(findings, key=lambda finding: -finding.segments[0].strength(all_))
    candidates = {it.segments[0].measured.amount: it for it in reversed(ranked) if it.segments[0].matters(all_)}
    for finding in [it for it in ranked if it in candidates.values()][: MOST_TESTED if all(all_.amount) else 0]:
        if await _stands_out(finding, query, total, len(findings), probes):
            return replace(finding, stands_out=True)
    by_size = (replace(it, segments=sorted(it.segments, key=lambda own: -abs(own.contribution))) for it in findings)
    return next(by_size, None)


async def search_inside(query: Query, all_: Measured, finding: Finding, probes: Probes) -> Finding | None:
    """Where only a ratio's numerator was split, only that is split further. The segment's own ratio may be level."""
    knowledge, segment = probes.context.knowledge, finding.segments[0].measured
    base = None if segment.base else all_.base
    inside = edited(query, [Add(Values(finding.key, (segment.label,)))], knowledge)
    inside = replace(inside, show=inside.show[:1]) if base else inside
    part = await measure(inside, probes)
    if not (part.is_known and len(part.rows) == 1 and all(part.rows[0].base or part.rows[0].amount)):
        return None
    found = await search(inside, part, breakdowns(inside, knowledge, finding.key), probes)
    return replace(found, segments=[divided(it, base) for it in found.segments]) if found and base else found


async def _stands_out(finding: Finding, query: Query, total: Measurement, breakdowns: int, probes: Probes) -> bool:
    """Its noise is read from the weeks up to the earlier side's end, so that the change itself is not in it."""
    knowledge, segment = probes.context.knowledge, finding.segments[0]
    grain, (before, now) = knowledge.tables[query.frame(knowledge).home].card.grain, total.periods
    last = whole(grain, before.last, knowledge.calendar)
    window = Period(last.first - step(grain, HISTORY.get(grain, 12) - 1), last.last)
    shown = tuple(versus.figure for versus in query.show if isinstance(versus, Versus))
    daily = Query(shown, (TimeKey(grain),), replace(query.when, periods=(window,)), query.where)
    if not fits(daily, knowledge):
        return True
    inside = edited(daily, [Add(Values(finding.key, (segment.measured.label,)))], knowledge)
    own, all_ = await _series(inside, probes), await _series(daily, probes)
    if not own:  # It is new, so only its later days can tell how much it varies.
        later = Put("when", replace(query.when, periods=(Period(window.first, now.last),)))
        own, all_ = [await _series(edited(it, [later], knowledge), probes) for it in (inside, daily)]
    if not all_:
        return True
    density = len(all_) / ((max(all_) - min(all_)).days + last.days)
    lengths = Pair(max(1, before.days * density), max(1, now.days * density))
    days = [(own.get(day, Point()), point) for day, point in sorted(all_.items())]
    return exceeds_noise(segment, total.rows[0], days, lengths, breakdowns * len(finding.segments))


async def _series(query: Query, probes: Probes) -> dict[date, Point]:
    """A name that two stores share gives a row for each, and those are added up."""
    plan, result = await run_query(query, probes)
    first_figure, series = len(plan.headings) - len(query.show), dict[date, Point]()
    for row in result.rows:
        day = date.fromisoformat(str(row[first_figure - 1])[:10])
        cells = zip(row[first_figure:], series.get(day, Point()), strict=False)
        series[day] = Point(*(float(cell or 0) + so_far for cell, so_far in cells))
    return series


def breakdowns(query: Query, knowledge: Knowledge, under: ColumnKey | None = None) -> list[ColumnKey]:
    """The cards' hierarchies and preferred columns come first. Going deeper, the levels below `under` do."""
    scope = knowledge.scope(query.frame(knowledge).home)
    named = (it.key for it in query.where if isinstance(it, Values) and len(it.values) == 1 and not it.negated)
    fixed = {scope.column(key.ref) for key in named if isinstance(key, ColumnKey)}
    above = {ref for chain in scope.hierarchies for at, own in enumerate(chain) if own in fixed for ref in chain[:at]}
    below = [ref for chain in scope.hierarchies for own, ref in pairwise(chain) if under and own == under.ref]
    columns = (scope.column(Ref(table, name)) for table in scope.paths for name in scope.tables[table].columns)
    others = [ref for ref in dict.fromkeys(columns) if ref and knowledge.values.of(ref)]
    chosen = dict.fromkeys([*below, *(ref for chain in scope.hierarchies for ref in chain), *scope.prefer])
    # Among dozens of columns, some will always go with the change by accident, as the make of a till does.
    is_wide = len(chosen) >= FEWEST_CHOSEN and len(others) > len(chosen) + MOST_BREAKDOWNS
    ranked = chosen if is_wide else dict.fromkeys([*chosen, *others])
    fitting = (
        ColumnKey(ref)
        for ref in ranked
        if ref not in fixed | above
        and 1 < len(knowledge.values.of(ref)) <= MOST_VALUES
        and not ColumnKey(ref).column(knowledge).calendar  # That one month had five Mondays is no finding.
        and fits(replace(query, by=(ColumnKey(ref),)), knowledge)
    )
    return list(islice(fitting, MOST_DEEPER if under else MOST_BREAKDOWNS))
