"""What a result shows about its query: a code that does not exist, or a ranking that ends in zeros."""

from dataclasses import replace

from knowledge.tables import Ref
from pipeline.gate import Approved, approve
from pipeline.query.conditions import Values
from pipeline.query.figures.across import Across
from pipeline.query.figures.figure import Figure
from pipeline.query.figures.versus import Versus
from pipeline.query.frame import ALL_TIME
from pipeline.query.keys import ColumnKey, is_id
from pipeline.query.planning import plan_query
from pipeline.query.probes import Probes
from pipeline.query.query import Query
from pipeline.query.threshold import Threshold
from pipeline.query.unfit import Reason, Unfit
from pipeline.turn.plan import Plan
from warehouse.protocol import Result


async def run_query(query: Query, probes: Probes) -> tuple[Plan, Result]:
    """For a query that the user did not ask for in so many words. Raises Unfit."""
    plan = await plan_query(query, probes)
    return plan, (await fetch_plan(plan, probes))[1]


async def fetch_plan(plan: Plan, probes: Probes) -> tuple[Approved, Result]:
    approved = approve(plan.tree, probes.context.knowledge)
    return approved, await probes.runner.fetch(approved, probes.context, moment=await probes.moment(plan.periods))


async def check_codes(query: Query, result: Result, probes: Probes) -> None:
    """Ids are not indexed, so one is looked up when the result does not show that it exists. Raises Unfit."""
    knowledge = probes.context.knowledge
    is_plain = len(query.measures) == len(query.outputs(knowledge)) == 1 and not query.by
    for condition in query.where:
        if not (
            isinstance(condition, Values) and isinstance(condition.key, ColumnKey) and is_id(condition.key, knowledge)
        ):
            continue
        if None in condition.values:
            continue  # "Empty" is no code.
        if is_plain and len(condition.values) == 1 and not condition.negated and any(map(any, result.rows)):
            continue
        table, wanted = _home_of(condition.key.ref, query, probes), replace(condition, negated=False)
        found = await probes.values(table, condition.key, [wanted], ALL_TIME, len(condition.values))
        if len(found) < len(set(condition.values)):
            known = set(map(str, found))
            missing = next((code for code in condition.values if str(code) not in known), condition.values[0])
            raise Unfit(Reason.NO_SUCH_CODE, condition.key, str(missing))


async def count_zeros(plan: Plan, result: Result, probes: Probes) -> int:
    """How many members tie at zero, where a ranking from the bottom shows any."""
    query, knowledge = plan.query, probes.context.knowledge
    top = query and query.top
    if not (query and top and top.size and not top.descending and isinstance(top.by, Figure)):
        return 0
    place = [heading.node for heading in plan.headings].index(top.by)
    is_amount = top.by.is_zero_when_empty(knowledge) and not isinstance(top.by, Versus)
    if not is_amount or not any(row[place] == 0 for row in result.rows):
        return 0
    # Two bounds rather than "equals zero", which would bring in members that are no longer active.
    at_zero = (Threshold(top.by, "<=", 0), Threshold(top.by, ">=", 0))
    counting = Query((Across("count", query.by, top.by, (*query.keep, *at_zero)),), (), query.when, query.where)
    _, counted = await run_query(counting, probes)
    return int(counted.rows[0][0] or 0)


def _home_of(code: Ref, query: Query, probes: Probes) -> str:
    """Its directory, where there is one: a code may be real and have no rows in the table of events."""
    knowledge = probes.context.knowledge
    scope = knowledge.scope(query.frame(knowledge).home)
    keyed = (
        table
        for table in scope.paths
        for name in scope.tables[table].card.key
        if knowledge.scope(table).column(code) == Ref(table, name)
    )
    return next(keyed, code.table)
