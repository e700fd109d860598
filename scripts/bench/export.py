"""The peak memory of a process that exports 500,000 rows, against one that exports 100,000."""

from collections.abc import Sequence

from openpyxl import load_workbook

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
    detail = f"{large:.0f} MB against {small:.0f} MB for 100,000; written in {seconds:.0f} s"
    return [Figure("peak memory of a 500,000-row export", large / small, "≤", 1.1, "×", detail)]


async def _export(stand: Stand, question: str, rows: int) -> tuple[float, float]:
    """Megabytes and seconds."""
    async with askmart(stand, stand.settings(stand.database("orders", RECIPE), stand.cards(CARD))) as bot:
        await bot.answer("выручка за май", "text")
        timed = await bot.answer(question, "table")
        peak = peak_bytes(bot.process.pid)
    if (written := load_workbook(timed.reply["file"], read_only=True).worksheets[0].max_row) != 1 + rows:
        raise RuntimeError(f"the file has {written} rows with its header, and should have {1 + rows}")
    return peak / 10**6, timed.ms / 1000
