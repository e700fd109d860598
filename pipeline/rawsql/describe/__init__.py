"""What a query counts, in the cards' words. It is read off the tree that runs, whatever its writer claims."""

from collections.abc import Sequence

from sqlglot import exp

from knowledge.period import Period
from pipeline.rawsql.days import ALWAYS, days_read, finds_an_end
from pipeline.rawsql.describe.conditions import Narrator
from pipeline.rawsql.describe.headings import Titled, headings
from pipeline.rawsql.lineage import Lineage, Scan, branches, row_conditions
from pipeline.turn.context import Context
from pipeline.turn.plan import Plan, Planner


def plan_for(tree: exp.Query, planner: Planner, context: Context) -> Plan:
    """Raises Refused if the query's names cannot be traced."""
    return describe(tree, Lineage(tree, context), planner)


def describe(tree: exp.Query, lineage: Lineage, planner: Planner, proposed: Sequence[Titled] = ()) -> Plan:
    narrator = Narrator(lineage)
    columns = headings(narrator, proposed)
    selects = branches(lineage.tree)
    figures = [
        narrator.value(select.selects[place])
        for place, heading in enumerate(columns)
        for select in selects
        if heading.role == "figure"
    ]
    subject = figures or [scan.card.title_in(narrator.language) for scan in lineage.scans]
    parts = ["; ".join(dict.fromkeys(subject)), *narrator.conditions(lineage.scopes[-1])]
    return Plan(tree, planner, columns, " · ".join(filter(None, parts)), _periods(lineage))


def _periods(lineage: Lineage) -> tuple[tuple[str, Period], ...]:
    found = [
        (scan.card.table, span)
        for scan in lineage.scans
        if scan.card.time and not finds_an_end(scan.scope, lineage)
        for span in days_read(scan, lineage)
        if (span,) != ALWAYS or not _limited_otherwise(scan, lineage)
    ]
    return tuple(dict.fromkeys(found))


def _limited_otherwise(scan: Scan, lineage: Lineage) -> bool:
    tests = row_conditions(scan.scope.expression)
    return any(other is scan and ref.name == scan.card.time for test in tests for other, ref in lineage.roots(test))
