"""A briefing on 100 million rows with a rollup, against one plain answer that reads the rows themselves."""

from collections.abc import Sequence
from statistics import median

import psycopg

from scripts.bench.figure import Figure
from scripts.bench.rollup import RECIPE, ROUNDS, SALES, STORE, STORES
from scripts.bench.speaker import askmart
from scripts.bench.stand import Stand

# Beside the tables of the rollup's line, which take long to build.
ADDITIONS = """
CREATE TABLE IF NOT EXISTS sales_totals AS
SELECT day, store_id, sum(amount) AS amount, count(*) AS lines FROM sales GROUP BY 1, 2 ORDER BY 1, 2;
CREATE INDEX IF NOT EXISTS sales_totals_day ON sales_totals (day);
CREATE TABLE IF NOT EXISTS plan AS
SELECT day::date AS day, store_id, usual * (0.95 + store_id % 5 / 40.0) AS amount
FROM generate_series(DATE '2025-01-01', DATE '2025-06-30', '1 day') AS day,
  (SELECT store_id, avg(amount) AS usual FROM sales_totals GROUP BY 1) AS stores;
ANALYZE sales_totals, plan;
"""
# The rollup cannot give the count of products, so the briefing has to know to leave it out.
METRICS = {
    "revenue": {"title": "Выручка", "sql": "SUM(amount)"},
    "products": {"title": "Ассортимент", "sql": "COUNT(DISTINCT product_id)"},
    "lines": {"title": "Позиции", "sql": "COUNT(*)"},
    "average": {"title": "Средняя позиция", "sql": "SUM(amount) / COUNT(*)"},
}
ROLLUP = {
    "table": "sales_totals",
    "by": ["day", "store_id"],
    "metrics": {"revenue": "SUM(amount)", "lines": "SUM(lines)"},
}
PLAN: dict[str, object] = {
    "table": "plan",
    "title": "Планы",
    "time": "day",
    "period": "required",
    "joins": [{"table": "stores", "using": ["store_id"]}],
    "metrics": {"plan": {"title": "План", "sql": "SUM(amount)", "plan_of": "sales.revenue"}},
    "columns": {
        "day": {"title": "Дата плана", "role": "time"},
        "store_id": STORE,
        "amount": {"title": "Плановая сумма", "role": "measure"},
    },
}
PERIOD = "с 1 по 18 июня"  # The month so far, for which a briefing also estimates the month's end.


async def measure(stand: Stand) -> Sequence[Figure]:
    url = stand.database("mart", RECIPE)
    with psycopg.connect(url, autocommit=True) as connection:
        connection.execute(ADDITIONS)
    sales = SALES | {"metrics": METRICS}
    async with (
        askmart(stand, stand.settings(url, stand.cards(STORES, sales))) as plain,
        askmart(stand, stand.settings(url, stand.cards(STORES, PLAN, sales | {"rollups": [ROLLUP]}))) as rolled,
    ):
        rounds = [
            (await plain.answer(f"выручка {PERIOD}", "text"), await rolled.answer("как дела?", "chart"))
            for _ in range(1 + ROUNDS)
        ][1:]
    answer, briefing = rounds[0]
    [[revenue]], (_, _, value, *compared) = answer.reply["rows"], briefing.reply["rows"][0]
    if value != revenue or None in compared:
        raise RuntimeError(f"the briefing lacks a comparison, or has another revenue: {briefing.reply['text']}")
    one, whole = (median(pair[at].ms for pair in rounds) for at in (0, 1))
    detail = f"{whole:.0f} ms with its picture against {one:.0f} ms"
    return [
        Figure(
            "A briefing on 100 million rows with a rollup, against one plain answer", whole / one, "≤", 3, "×", detail
        )
    ]
