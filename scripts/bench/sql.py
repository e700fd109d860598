"""The compiler's SQL against the gold SQL of the demo's routine cases, on PostgreSQL and with no rollup."""

import time
from collections.abc import Iterator, Sequence
from typing import Any

import psycopg

from scripts.bench import retail
from scripts.bench.figure import Figure
from scripts.bench.speaker import askmart
from scripts.bench.stand import Stand


async def measure(stand: Stand) -> Sequence[Figure]:
    url, cases = retail.warehouse(stand), retail.cases("routine")
    cards = stand.cards(*(card | {"rollups": []} for card in retail.cards()))
    async with askmart(stand, stand.settings(url, cards)) as bot:
        written = [((await bot.ask(case.question)).reply["sql"], case.sql) for case in cases]
    pairs = [(ours, gold) for ours, gold in written if ours]  # A list of values needs no query.

    with psycopg.connect(url, autocommit=True, prepare_threshold=None) as connection:
        ours, gold = map(sum, zip(*(_best_times(connection, pair) for pair in pairs), strict=True))
        connection.execute("SET enable_seqscan = off")
        indexed = [_ranged(connection, sql) >= wanted for sql, other in pairs if (wanted := _ranged(connection, other))]
    return [
        Figure(
            "the compiler's SQL", ours / gold, "≤", 1.1, "×", f"{ours:.2f} s against {gold:.2f} s, {len(pairs)} queries"
        ),
        Figure(
            "date filters that can use an index",
            100 * sum(indexed) / len(indexed),
            "≥",
            100,
            "%",
            f"of the {len(indexed)} queries whose gold SQL can",
        ),
    ]


def _best_times(connection: psycopg.Connection, pair: Sequence[str]) -> list[float]:
    """Each goes first as often as the other."""
    times: list[list[float]] = [[], []]
    for side in (0, 1, 1, 0):
        started = time.perf_counter()
        connection.execute(pair[side].encode()).fetchall()
        times[side].append(time.perf_counter() - started)
    return [min(each) for each in times]


def _ranged(connection: psycopg.Connection, sql: str) -> set[str]:
    """The indexes that a query reads only a part of. There are none but those on dates."""
    [([explained],)] = connection.execute(f"EXPLAIN (FORMAT json) {sql}".encode())
    return {node["Index Name"] for node in _nodes(explained["Plan"]) if "Index Cond" in node}


def _nodes(plan: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield plan
    for child in plan.get("Plans", ()):
        yield from _nodes(child)
