"""Runs random queries on a warehouse, and compares their rows with their meaning."""

import math
import random
from datetime import date, datetime
from itertools import islice

from pipeline import query as q
from pipeline.gate import approve
from pipeline.gate.runner import Runner
from pipeline.query.planning import plan_query
from pipeline.query.probes import Probes
from pipeline.query.stored import notation
from pipeline.turn.context import Context
from tests.support.shop import meaning
from tests.support.shop.data import TODAY
from tests.support.shop.queries import some_query


def fitting_queries(knowledge, seed, count):
    rng = random.Random(seed)
    return list(islice((query for query in iter(lambda: some_query(rng), None) if q.fits(query, knowledge)), count))


async def rows_of(query, runner, knowledge, today=TODAY):
    """The plan, and its rows cut down to the keys and the figures in `show`."""
    probes = Probes(Context(knowledge, today, "en"), runner)
    plan = await plan_query(query, probes)
    result = await runner.fetch(approve(plan.tree, knowledge), probes.context)
    assert len(plan.headings) == len(result.columns) == len(set(result.columns))
    nodes = [heading.node for heading in plan.headings]
    places = [nodes.index(node) for node in (*plan.query.by, *plan.query.show)]
    return plan, [[plain(row[at], plan.headings[at].role) for at in places] for row in result.rows]


async def differences(warehouse, knowledge, queries):
    runner, found = Runner(warehouse), []
    for query in queries:
        _, rows = await rows_of(query, runner, knowledge)
        if problem := difference(query, rows, meaning.answer(query)):
            found.append(f"{notation(query)}\n  {problem}")
    return found


def plain(cell, role=""):
    if role == "time" and cell is not None:
        return date.fromisoformat(str(cell)[:10])
    return cell if cell is None or isinstance(cell, str | date | datetime) else float(cell)


def difference(query, rows, wanted):
    if wanted is None:
        return None if not any(map(any, rows)) else f"no data was expected, not {rows}"
    wanted = [list(map(plain, row)) for row in wanted]
    if not query.top:
        rows, wanted = (sorted(side, key=_order) for side in (rows, wanted))
    if len(rows) != len(wanted):
        odd = [row for row in rows + wanted if not all(any(is_same(row, it) for it in side) for side in (rows, wanted))]
        return f"{len(rows)} rows for {len(wanted)}: {odd[:3]}"
    return next(
        (f"{row} for {other}" for row, other in zip(rows, wanted, strict=True) if not is_same(row, other)), None
    )


def is_same(row, other):
    pairs = zip(row, other, strict=True)
    return all(
        a == b or (type(a) is type(b) is float and math.isclose(a, b, rel_tol=1e-7, abs_tol=1e-7)) for a, b in pairs
    )


def _order(row):
    return [f"{cell + 0.0:020.4f}" if isinstance(cell, float) else str(cell) for cell in row]
