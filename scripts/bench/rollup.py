"""Whole answers on 100 million rows in PostgreSQL, with a rollup and without."""

from collections.abc import Sequence
from statistics import median

from scripts.bench.figure import Figure
from scripts.bench.speaker import askmart
from scripts.bench.stand import Stand

# 500 days of 200,000 rows, in the order of their dates and with an index on them: the best case for a scan.
RECIPE = """
CREATE TABLE stores AS SELECT n AS store_id, (ARRAY['Тула', 'Омск', 'Казань', 'Самара', 'Пермь'])[1 + n % 5] AS city
FROM generate_series(0, 99) AS n;
ALTER TABLE stores ADD PRIMARY KEY (store_id);
CREATE TABLE sales AS
SELECT DATE '2024-02-05' + n / 200000 AS day, n % 100 AS store_id, n % 997 AS product_id, 50 + n % 1009 AS amount
FROM (SELECT generate_series(0, 99999999) AS n) AS numbers;
CREATE INDEX ON sales (day);
CREATE TABLE sales_daily AS SELECT day, store_id, sum(amount) AS amount FROM sales GROUP BY 1, 2 ORDER BY 1, 2;
CREATE INDEX ON sales_daily (day);
"""
STORE = {"title": "Номер магазина", "role": "id"}
STORES: dict[str, object] = {
    "table": "stores",
    "title": "Магазины",
    "key": ["store_id"],
    "columns": {"store_id": STORE, "city": {"title": "Город", "role": "dimension"}},
}
SALES: dict[str, object] = {
    "table": "sales",
    "title": "Чеки",
    "time": "day",
    "period": "required",
    "joins": [{"table": "stores", "using": ["store_id"]}],
    "metrics": {"revenue": {"title": "Выручка", "sql": "SUM(amount)"}},
    "columns": {
        "day": {"title": "Дата продажи", "role": "time"},
        "store_id": STORE,
        "product_id": {"title": "Код товара", "role": "id"},
        "amount": {"title": "Сумма строки", "role": "measure"},
    },
}
ROLLUP = {"table": "sales_daily", "by": ["day", "store_id"], "metrics": {"revenue": "SUM(amount)"}}
QUESTIONS = {"month": "выручка в Туле за май", "quarter": "выручка в Омске за 1 квартал", "year": "выручка за 2024 год"}
ROUNDS = 3


async def measure(stand: Stand) -> Sequence[Figure]:
    url = stand.database("mart", RECIPE)
    times: dict[str, tuple[float, float]] = {}
    async with (
        askmart(stand, stand.settings(url, stand.cards(STORES, SALES))) as plain,
        askmart(stand, stand.settings(url, stand.cards(STORES, SALES | {"rollups": [ROLLUP]}))) as rolled,
    ):
        for span, question in QUESTIONS.items():
            rounds = [[await bot.answer(question, "text") for bot in (plain, rolled)] for _ in range(1 + ROUNDS)]
            if any(slow.reply["rows"] != quick.reply["rows"] for slow, quick in rounds):
                raise RuntimeError(f"«{question}» has other rows with the rollup")
            times[span] = median(slow.ms for slow, _ in rounds[1:]), median(quick.ms for _, quick in rounds[1:])
    detail = "; ".join(f"a {span} {quick:.0f} ms against {slow:.0f} ms" for span, (slow, quick) in times.items())
    gain = median(slow / quick for slow, quick in times.values())
    return [Figure("100 million rows, faster with a rollup", gain, "≥", 20, "×", detail)]
