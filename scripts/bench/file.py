"""Loading a 200 MB CSV file, against DuckDB's own `read_csv`. Each runs in a new process, which reports its peak."""

import asyncio
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import duckdb

from scripts.bench.figure import Figure
from scripts.bench.memory import peak_bytes
from scripts.bench.stand import Stand

ROWS = 1_750_000
# As a Russian program saves it: semicolons, decimal commas, and dates with the day first.
RECIPE = """
COPY (SELECT n + 1 AS "Номер строки", n // 3 + 1 AS "Номер заказа",
    strftime(TIMESTAMP '2023-01-01' + to_seconds(n * 37), '%d.%m.%Y %H:%M:%S') AS "Дата",
    'Магазин ' || hash(n // 3) % 300 AS "Магазин", 'Категория ' || hash(n) % 5000 % 40 AS "Категория",
    'Товар дня ' || hash(n) % 5000 AS "Товар", hash(n, 1) % 9 + 1 AS "Количество",
    replace((hash(n, 2) % 99991 / 100)::DECIMAL(9, 2)::TEXT, '.', ',') AS "Цена",
    replace((hash(n, 3) % 999983 / 100)::DECIMAL(9, 2)::TEXT, '.', ',') AS "Сумма"
FROM range($rows) AS numbers(n)) TO $path (DELIMITER ';')
"""


async def measure(stand: Stand) -> Sequence[Figure]:
    return await asyncio.to_thread(compare, stand.folder())


def compare(folder: Path) -> Sequence[Figure]:
    path = folder / "sales.csv"
    duckdb.execute(RECIPE, {"rows": ROWS, "path": str(path)})
    (own, _), (ours, peak) = (_in_new_process(load, path) for load in (_read_csv, _load_file))
    totals = {_total(path.with_name(name)) for name in ("own.duckdb", "ours.duckdb")}
    if len(totals) > 1:
        raise RuntimeError(f"the two loads differ in their rows and sums: {totals}")
    size = f"{path.stat().st_size / 10**6:.0f} MB"
    return [
        Figure(
            f"loading a {size} CSV file", ours / own, "≤", 10, "×", f"{ours:.1f} s against {own:.1f} s for `read_csv`"
        ),
        Figure("its peak memory", peak / 10**6, "≤", 1000, " MB", f"{ROWS:,} rows of 9 columns"),
    ]


def _in_new_process(load: Callable[[Path], float], path: Path) -> tuple[float, int]:
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(load, path).result(), process.submit(peak_bytes).result()


def _read_csv(path: Path) -> float:
    started = time.perf_counter()
    with duckdb.connect(path.with_name("own.duckdb")) as connection:
        connection.read_csv(str(path), decimal=",").create("sales")
    return time.perf_counter() - started


def _load_file(path: Path) -> float:
    from onboarding.files import load_files

    started = time.perf_counter()
    load_files([path], path.with_name("ours.duckdb"))
    return time.perf_counter() - started


def _total(database: Path) -> object:
    with duckdb.connect(database, read_only=True) as connection:
        return connection.sql("SELECT count(*), sum(#9::DECIMAL(18, 2)) FROM sales").fetchall()[0]
