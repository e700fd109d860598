"""Reads a part of a query from a pre-aggregated table, but only if that gives exactly the same rows."""

from sqlglot import exp

from pipeline.context import Context
from pipeline.query.loaded import Loaded
from pipeline.query.query import Query
from pipeline.rollups.freshness import is_fresh
from pipeline.rollups.lowering import RollupLowering
from pipeline.rollups.summaries import Summary, summaries
from pipeline.run import Runner


async def lower_with_rollups(query: Query, loaded: Loaded, context: Context, runner: Runner) -> exp.Select:
    """As `lower`. Only the rollups that the query would read are checked for being up to date."""
    offered = context.knowledge.derived(summaries) if context.switches.rollups else []
    fresh: dict[Summary, bool] = {}
    while True:
        lowering = RollupLowering(context.knowledge, loaded, query, [it for it in offered if fresh.get(it, True)])
        select = lowering.statement(query)
        fresh |= {it: await is_fresh(it, context, runner) for it in lowering.used if it not in fresh}
        if all(fresh[it] for it in lowering.used):
            return select
