"""Tries the likeliest breakdowns, with one query each, and keeps the one with the clearest segment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from knowledge.knowledge import Knowledge
from knowledge.tables import Ref
from pipeline.gate import approve
from pipeline.plan import Plan
from pipeline.query import ColumnKey, Measure, Query, Values, fits
from pipeline.query.planning import plan_query
from pipeline.query.probes import Probes
from pipeline.why.split import Measured, Pair, Segment, split

MOST_BREAKDOWNS = 14
MOST_DEEPER = 4
MOST_VALUES = 500


@dataclass(frozen=True)
class Measurement:
    plan: Plan
    sql: str
    rows: Sequence[Measured]


@dataclass(frozen=True)
class Finding:
    column: Ref
    sql: str
    segments: Sequence[Segment]


def sides(figure: Measure, knowledge: Knowledge) -> tuple[Measure, ...]:
    """What must add up for a figure to be split: itself, or both sides of a ratio. Empty for a median and the like."""
    parts = figure.sides(knowledge) or (figure,)
    return parts if all(part.is_zero_when_empty(knowledge) for part in parts) else ()


async def measure(query: Query, probes: Probes) -> Measurement:
    """`query` compares two periods, and its figures are the sides."""
    context = probes.context
    plan = await plan_query(query, probes)
    approved = approve(plan.tree, context.knowledge)
    result = await probes.runner.fetch(approved, context, moment=await probes.moment(plan.periods))
    figures = [at for at, heading in enumerate(plan.headings) if heading.role == "figure"]
    rows = []
    for row in result.rows:
        amount, *base = (
            Pair(float(row[before] or 0), float(row[now] or 0))
            for now, before in zip(figures[::2], figures[1::2], strict=True)
        )
        rows.append(Measured(row[0] if query.by else None, amount, *base))
    return Measurement(plan, approved.sql, rows)


async def strongest(query: Query, whole: Measured, way: int, columns: Sequence[Ref], probes: Probes) -> Finding | None:
    findings = []
    for column in columns:  # One at a time, so that one question never takes all the connections.
        measurement = await measure(replace(query, by=(ColumnKey(column),)), probes)
        segments = split(whole, measurement.rows, way)
        if segments and len(segments) > 1:
            findings.append(Finding(column, measurement.sql, segments))
    # A town that is also a region and a cluster ties with them, and the first is kept.
    notable = [finding for finding in findings if finding.segments[0].stands_out(whole)]
    return (
        max(notable, key=lambda finding: round(finding.segments[0].strength, 9))
        if notable
        else next(iter(findings), None)
    )


def breakdowns(query: Query, knowledge: Knowledge, under: Ref | None = None) -> list[Ref]:
    """The cards' hierarchies and preferred columns come first. Going deeper, the levels below `under` do."""
    scope = knowledge.scope(query.frame(knowledge).home)
    named = (it.key for it in query.where if isinstance(it, Values) and len(it.values) == 1 and not it.negated)
    fixed = {scope.column(key.ref) for key in named if isinstance(key, ColumnKey)}
    above = {ref for chain in scope.hierarchies for at, own in enumerate(chain) if own in fixed for ref in chain[:at]}
    below = (
        [ref for chain in scope.hierarchies if under in chain for ref in chain[chain.index(under) + 1 :][:1]]
        if under
        else []
    )
    others = [scope.column(Ref(table, name)) for table in scope.paths for name in scope.tables[table].columns]
    ranked = dict.fromkeys(
        [*below, *(ref for chain in scope.hierarchies for ref in chain), *scope.prefer, *filter(None, others)]
    )
    fitting = [
        ref
        for ref in ranked
        if ref not in fixed | above
        and 1 < len(knowledge.values.of(ref)) <= MOST_VALUES
        and not ColumnKey(ref).column(knowledge).calendar  # That one month had five Mondays is no finding.
        and fits(replace(query, by=(ColumnKey(ref),)), knowledge)
    ]
    return fitting[: MOST_DEEPER if under else MOST_BREAKDOWNS]
