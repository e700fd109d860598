"""A 500,000-row export: its time against XlsxWriter alone, and its peak memory against a 100,000-row one."""

import time
from collections.abc import Sequence

import psycopg
from openpyxl import load_workbook
from xlsxwriter import Workbook

from scripts.bench.figure import Figure
from scripts.bench.memory import peak_bytes
from scripts.bench.speaker import askmart
from scripts.bench.stand import Stand

RECIPE = """
CREATE TABLE orders AS SELECT n AS customer_id, DATE '2025-05-01' + n / 100000 AS day, n % 9973 / 7.0 AS amount
FROM generate_series(0, 499999) AS n
"""
CARD: dict[str, object] = {
    "table": "orders",
    "title": "Заказы",
    "time": "day",
    "metrics": {"revenue": {"title": "Выручка", "sql": "SUM(amount)"}},
    "columns": {
        "customer_id": {"title": "Покупатель", "role": "id"},
        "day": {"title": "Дата заказа", "role": "time"},
        "amount": {"title": "Сумма заказа", "role": "measure"},
    },
}


async def measure(stand: Stand) -> Sequence[Figure]:
    small, _ = await _export(stand, "выручка по покупателям за 1 мая", 100_000)
    large, seconds = await _export(stand, "выручка по покупателям за май", 500_000)
    alone = _xlsxwriter_seconds(stand)
    memory, times = f"{large:.0f} MB against {small:.0f} MB for 100,000", f"{seconds:.1f} s against {alone:.1f} s"
    return [
        Figure("own time of a 500,000-row export, against XlsxWriter alone", seconds / alone, "≤", 1.3, "×", times),
        Figure("peak memory of a 500,000-row export", large / small, "≤", 1.1, "×", memory),
    ]


def _xlsxwriter_seconds(stand: Stand) -> float:
    with psycopg.connect(stand.database("orders", RECIPE)) as connection:
        rows = connection.execute("SELECT customer_id, SUM(amount) FROM orders GROUP BY 1 ORDER BY 2 DESC").fetchall()
    started = time.perf_counter()
    with Workbook(stand.folder() / "alone.xlsx", {"constant_memory": True}) as book:
        sheet = book.add_worksheet()
        for place, row in enumerate(rows):
            sheet.write_row(place, 0, row)
    return time.perf_counter() - started


async def _export(stand: Stand, question: str, rows: int) -> tuple[float, float]:
    """Megabytes, and seconds outside the warehouse."""
    async with askmart(stand, stand.settings(stand.database("orders", RECIPE), stand.cards(CARD))) as bot:
        await bot.answer("выручка за май", "text")
        timed = await bot.answer(question, "table")
        peak = peak_bytes(bot.process.pid)
    if (written := load_workbook(timed.reply["file"], read_only=True).worksheets[0].max_row) != 1 + rows:
        raise RuntimeError(f"the file has {written} rows with its header, and should have {1 + rows}")
    return peak / 10**6, timed.own_ms / 1000
