"""Sends a query to a pre-aggregated table, but only if that gives exactly the same rows."""

from sqlglot import exp

from pipeline.context import Context
from pipeline.gate import Refused
from pipeline.gate.binding import bind_names
from pipeline.gate.scopes import READING
from pipeline.rollups.freshness import is_fresh
from pipeline.rollups.matching import replacements
from pipeline.rollups.summaries import summaries
from pipeline.run import Runner


async def reroute(tree: exp.Query, context: Context, runner: Runner) -> exp.Query:
    """Takes a compiled tree in the warehouse's dialect, and leaves it unchanged. The result still goes to the gate.

    It is not for free-form SQL: a sum of sums may have another type, which changes what integer division gives.
    """
    known = summaries(context.knowledge)
    bases = {summary.base.node.name.lower() for usable in known.values() for summary in usable}
    if bases.isdisjoint(table.name.lower() for table in tree.find_all(exp.Table)):
        return tree
    # Binding changes a tree, so names are looked up in one copy and replaced in another.
    bound, rerouted = tree.copy(), tree.copy()
    twins = {id(node): twin for node, twin in zip(bound.walk(), rerouted.walk(), strict=True)}
    try:
        bind_names(bound, context.knowledge)
    except Refused:
        return tree
    fresh = {}
    for node in bound.find_all(exp.Table):
        reading = node.meta.get(READING)
        for summary in known.get(reading.source.table.card.table, ()) if reading else ():
            if changes := replacements(node, summary, lambda old: twins[id(old)]):
                if summary not in fresh:
                    fresh[summary] = await is_fresh(summary, context, runner)
                if fresh[summary]:
                    for old, new in changes:
                        old.replace(new)
                    break
    return rerouted if any(fresh.values()) else tree
