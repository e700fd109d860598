"""askmart's SQL against the gold SQL of the demo's cases, on PostgreSQL and with no rollup."""

import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

import psycopg

from scripts.bench import retail
from scripts.bench.figure import Figure
from scripts.bench.speaker import askmart
from scripts.bench.stand import Stand


async def routine(stand: Stand) -> Sequence[Figure]:
    pairs = await _pairs(stand, "routine")
    with psycopg.connect(retail.warehouse(stand), autocommit=True, prepare_threshold=None) as connection:
        speed = _compared(connection, pairs, "routine questions' SQL", target=1.1)
        connection.execute("SET enable_seqscan = off")
        indexed = [_ranged(connection, sql) >= wanted for sql, other in pairs if (wanted := _ranged(connection, other))]
    return [
        speed,
        Figure(
            "date filters that can use an index",
            100 * sum(indexed) / len(indexed),
            "≥",
            100,
            "%",
            f"of the {len(indexed)} queries whose gold SQL can",
        ),
    ]


async def analyst(stand: Stand) -> Sequence[Figure]:
    pairs = await _pairs(stand, "analyst")
    with psycopg.connect(retail.warehouse(stand), autocommit=True, prepare_threshold=None) as connection:
        runnable = [(ours, gold) for ours, gold in pairs if _runs(connection, gold)]
        return [_compared(connection, runnable, "analyst's questions' SQL", target=1.2)]


async def _pairs(stand: Stand, level: str) -> list[tuple[str, str]]:
    """Our SQL and the gold, for each case that is answered by a query."""
    cards = stand.cards(*(card | {"rollups": []} for card in retail.cards()))
    async with askmart(stand, stand.settings(retail.warehouse(stand), cards)) as bot:
        written = [((await bot.ask(case.question)).reply["sql"], case.sql) for case in retail.cases(level)]
    return [(ours, gold) for ours, gold in written if ours]


def _runs(connection: psycopg.Connection, sql: str) -> bool:
    """The gold SQL was written for DuckDB, and some of it has no translation."""
    with suppress(psycopg.ProgrammingError, psycopg.NotSupportedError):
        return bool(connection.execute(f"EXPLAIN {sql}".encode()))
    return False


def _compared(connection: psycopg.Connection, pairs: Sequence[tuple[str, str]], what: str, target: float) -> Figure:
    ours, gold = map(sum, zip(*(_best_times(connection, pair) for pair in pairs), strict=True))
    return Figure(what, ours / gold, "≤", target, "×", f"{ours:.2f} s against {gold:.2f} s, {len(pairs)} queries")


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
