"""Tries the likeliest breakdowns, with one query each, and keeps the one with the clearest segment."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from knowledge.cards import Scalar
from knowledge.knowledge import Knowledge
from knowledge.morphology import lemmas
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.compiler import nature
from pipeline.compiler.planning import plan_query
from pipeline.compiler.probes import Probes
from pipeline.compiler.problems import NotUnderstood
from pipeline.compiler.sense import check_sense
from pipeline.gate import approve
from pipeline.link.scope import scope_of
from pipeline.plan import Plan
from pipeline.query.flat import Figure, Query
from pipeline.rollups import reroute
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


def sides(figure: Figure, knowledge: Knowledge) -> tuple[Figure, ...]:
    """What must add up for a figure to be split: itself, or both sides of a ratio. Empty for a median and the like."""
    tables = knowledge.tables
    is_ratio = not nature.is_additive(figure, tables) and isinstance(
        nature.expression(figure, tables).unnest(), exp.Div | exp.Avg
    )
    parts = (replace(figure, side="numerator"), replace(figure, side="denominator")) if is_ratio else (figure,)
    return parts if all(nature.is_additive(part, tables) or nature.is_count(part, tables) for part in parts) else ()


async def measure(query: Query, probes: Probes) -> Measurement:
    """`query` compares two periods, and its figures are the sides."""
    context = probes.context
    plan = await plan_query(query, probes)
    approved = approve(await reroute(plan.tree, context, probes.runner), context.knowledge)
    result = await probes.runner.fetch(approved, context)
    figures = [at for at, heading in enumerate(plan.headings) if heading.role == "figure"]
    rows = []
    for row in result.rows:
        amount, *base = (
            Pair(float(row[before] or 0), float(row[now] or 0))
            for now, before in zip(figures[::2], figures[1::2], strict=True)
        )
        rows.append(Measured(row[0] if query.groups else None, amount, *base))
    return Measurement(plan, approved.sql, rows)


async def strongest(query: Query, whole: Measured, way: int, columns: Sequence[Ref], probes: Probes) -> Finding | None:
    findings = []
    for column in columns:  # One at a time, so that one question never takes all the connections.
        measurement = await measure(replace(query, groups=(column,)), probes)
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
    scope = scope_of(knowledge, query.table)
    fixed = {condition.ref for condition in query.conditions if len(condition.values) == 1 and not condition.negated}
    above = {ref for chain in scope.hierarchies for at, own in enumerate(chain) if own in fixed for ref in chain[:at]}
    below = (
        [ref for chain in scope.hierarchies if under in chain for ref in chain[chain.index(under) + 1 :][:1]]
        if under
        else []
    )
    others = [scope.own(Ref(table, name)) for table in scope.paths for name in scope.tables[table].columns]
    ranked = dict.fromkeys(
        [*below, *(ref for chain in scope.hierarchies for ref in chain), *scope.prefer, *filter(None, others)]
    )
    fitting = [
        ref
        for ref in ranked
        if ref not in fixed | above
        and 1 < len(knowledge.values.of(ref)) <= MOST_VALUES
        and not _is_of_calendar(knowledge.values.of(ref))
        and _fits(query, ref, knowledge)
    ]
    return fitting[: MOST_DEEPER if under else MOST_BREAKDOWNS]


def _is_of_calendar(values: Iterable[Scalar]) -> bool:
    """That one month had five Mondays and the next four is no finding."""
    return all(lemmas(str(value)) & vocabulary().calendar.keys() for value in values)


def _fits(query: Query, column: Ref, knowledge: Knowledge) -> bool:
    try:
        check_sense(replace(query, groups=(column,)), knowledge)
    except NotUnderstood:
        return False
    return True
