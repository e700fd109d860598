"""Turns what a planner gave into a plan. With nothing from any of them, it declines."""

from dataclasses import replace

from pipeline.gate import parse
from pipeline.query.planning import plan_query
from pipeline.stages.decline import decline
from pipeline.stages.work import Work


async def plan(work: Work) -> Work:
    if work.plan:
        return work
    if work.query:
        return replace(work, plan=await plan_query(work.query, work.probes, work.planner))
    if work.sql:
        from pipeline.rawsql.describe import plan_for  # Loaded late, as a routine answer does not need it.

        tree = parse(work.sql, work.context.knowledge.dialect)
        return replace(work, plan=plan_for(tree, work.planner, work.context))
    return decline(work)
