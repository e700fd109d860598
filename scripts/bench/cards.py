"""Linking the demo's questions with its own 5 cards, and with 195 more that share its cities and categories."""

import itertools
import time
from collections.abc import Sequence
from pathlib import Path
from statistics import median

import psycopg
from psycopg.sql import SQL, Identifier

from askmart import demo
from knowledge.library import load_library
from pipeline.context import Context
from pipeline.link import link
from scripts.bench import retail
from scripts.bench.figure import Figure
from scripts.bench.stand import Stand
from warehouse.connect import connect

SUBJECTS = (
    "Заявки Проверки Отгрузки Претензии Инвентаризации Ремонты Звонки Перемещения Аудиты Замеры Опросы Рейсы Смены"
)
OWNERS = """логистики маркетинга бухгалтерии охраны склада пекарни кулинарии эксплуатации аренды рекламы персонала
    юристов казначейства автопарка лаборатории"""
SHARED = ("store_name", "retail_chain", "macroregion", "region", "city", "department", "category")
TITLES = {
    f"mart_{number}": " ".join(pair) for number, pair in enumerate(itertools.product(SUBJECTS.split(), OWNERS.split()))
}
ROUNDS = 5


async def measure(stand: Stand) -> Sequence[Figure]:
    url = stand.database("marts", repr((demo.SCRIPT.read_bytes(), SHARED, TITLES)), _fill)
    own = retail.cards()
    losses = next(card for card in own if card["table"] == "losses")
    shared = {name: losses["columns"][name] for name in SHARED}
    more = [_card(table, title, shared) for table, title in TITLES.items()]
    few, many = [await _context(url, stand.cards(*cards), stand.folder()) for cards in (own, own + more)]

    questions = [case.question for case in retail.cases("routine")]
    pairs = [(_ms(text, few), _ms(text, many)) for _ in range(1 + ROUNDS) for text in questions]
    quick, slow = map(median, zip(*pairs[len(questions) :], strict=True))
    what = f"linking, {len(many.knowledge.tables)} cards against {len(few.knowledge.tables)}"
    return [Figure(what, slow / quick, "≤", 2, "×", f"{slow:.2f} ms against {quick:.2f} ms, medians")]


def _fill(connection: psycopg.Connection) -> None:
    retail.fill(connection, receipts=20_000)
    mart = SQL(
        "CREATE TABLE {} AS SELECT loss_date AS day, loss_amount AS amount, {} || store_id AS kind, {} FROM losses"
    )
    for table, title in TITLES.items():
        connection.execute(mart.format(Identifier(table), f"{title} ", SQL(", ").join(map(Identifier, SHARED))))


def _card(table: str, title: str, shared: dict[str, object]) -> dict[str, object]:
    return {
        "table": table,
        "title": title,
        "time": "day",
        "metrics": {
            "number": {"title": f"{title}, количество", "sql": "COUNT(*)"},
            "cost": {"title": f"{title}, стоимость", "sql": "SUM(amount)"},
        },
        "columns": {
            "day": {"title": "Дата документа", "role": "time"},
            "amount": {"title": "Сумма документа", "role": "measure"},
            "kind": {"title": f"{title}, вид", "role": "dimension"},
            **shared,
        },
    }


async def _context(url: str, cards: Path, cache: Path) -> Context:
    warehouse = connect(url)
    try:
        return Context(await (await load_library(cards, warehouse, cache)).view(), demo.TODAY, "ru")
    finally:
        await warehouse.close()


def _ms(text: str, context: Context) -> float:
    started = time.perf_counter()
    link(text, context)
    return (time.perf_counter() - started) * 1000
