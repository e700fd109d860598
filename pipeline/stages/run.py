"""Through the gate and into the warehouse."""

import asyncio
import math
from dataclasses import replace

from sqlglot import exp

from pipeline.gate import Approved, approve
from pipeline.parse.problems import choose
from pipeline.present.asides import figures_before, optional
from pipeline.query.outcome import check_codes
from pipeline.stages.consult import known_values
from pipeline.stages.work import Work
from pipeline.turn.plan import Plan
from warehouse.protocol import Result

LONG_SCAN = "!"  # What a clarification is about when it asks to confirm a long period.


async def run(work: Work) -> Work:
    if work.result or not work.plan:
        return work
    if work.query and (listed := known_values(work.query, work)):
        return replace(work, result=listed)
    approved = approve(work.plan.tree, work.context.knowledge)
    earlier = asyncio.create_task(optional(figures_before(work.plan, work.probes)))
    try:
        await asyncio.sleep(0)  # Lets it be planned first, so that its planning is not metered as the warehouse's time.
        result = await execute(work, work.plan, approved)
        work = replace(work, earlier=await earlier)
    finally:
        earlier.cancel()
    if work.query:
        await check_codes(work.query, result, work.probes)
    return replace(work, approved=approved, result=result)


async def execute(work: Work, plan: Plan, approved: Approved) -> Result:
    shown = work.request.shown
    if work.form and shown and shown.sql == approved.sql:
        return shown.result
    if work.request.texts and _is_long_scan(plan, work):
        # This raises Ambiguous, and so asks the user, until they have confirmed.
        choose(LONG_SCAN, {work.say("go_ahead"): True}, work.picks, sure=False)
    return await work.runner.fetch(approved, work.context, moment=await work.probes.moment(plan.periods))


def _is_long_scan(plan: Plan, work: Work) -> bool:
    read = {table.name for table in plan.tree.find_all(exp.Table)}
    for name, table in work.context.knowledge.tables.items():
        if table.card.max_days and table.node.name in read and table.card.period != "snapshot":
            days = [period.days for dated, period in plan.periods if dated == name]
            days = days or [period.days for period in (work.query.when.periods if work.query else ())]
            if max(days, default=math.inf) > table.card.max_days:
                return True
    return False
