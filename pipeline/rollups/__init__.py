"""Reads a part of a query from a pre-aggregated table, but only if that gives exactly the same rows."""

from datetime import date

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.gate.runner import Runner
from pipeline.query.loaded import Loaded
from pipeline.query.query import Query
from pipeline.rollups.freshness import is_fresh
from pipeline.rollups.lowering import RollupLowering
from pipeline.rollups.summaries import Summary, summaries
from pipeline.turn.context import Context


async def lower_with_rollups(query: Query, loaded: Loaded, context: Context, runner: Runner) -> exp.Select:
    """The query's SELECT. Only the rollups that the query would read are checked for being up to date."""
    offered = context.knowledge.derived(summaries) if context.switches.rollups else []
    fresh: dict[Summary, bool] = {}
    while True:
        lowering = RollupLowering(context.knowledge, loaded, query, [it for it in offered if fresh.get(it, True)])
        select = lowering.statement(query)
        fresh |= {it: await is_fresh(it, context, runner) for it in lowering.used if it not in fresh}
        if all(fresh[it] for it in lowering.used):
            return select


def is_rolled_up(query: Query, knowledge: Knowledge) -> bool:
    """Whether rollups have all that a plain query reads, if they are up to date."""
    if not (offered := knowledge.derived(summaries)):
        return False
    lowering = RollupLowering(knowledge, Loaded(date.min), query, offered)
    tables = lowering.statement(query).find_all(exp.Table)
    bases = {summary.base.node.name for summary in lowering.used}
    return bool(bases) and not any(table.name in bases for table in tables)
