"""Whole answers with the demo's 5 cards, and with 495 more that share its date's title, cities and categories."""

import itertools
from collections.abc import Sequence
from statistics import median

import psycopg
from psycopg.sql import SQL, Identifier

from askmart import demo
from scripts.bench import retail
from scripts.bench.figure import Figure
from scripts.bench.speaker import askmart
from scripts.bench.stand import Stand

SUBJECTS = (
    "Заявки Проверки Отгрузки Претензии Инвентаризации Ремонты Звонки Перемещения Аудиты Замеры Опросы Рейсы Смены"
)
OWNERS = """логистики маркетинга бухгалтерии охраны склада пекарни кулинарии эксплуатации аренды рекламы персонала
    юристов казначейства автопарка лаборатории"""
SHARED = ("store_name", "retail_chain", "macroregion", "region", "city", "department", "category")
BRANCHES = ("", "филиала", "холдинга")
NAMES = itertools.islice(itertools.product(BRANCHES, SUBJECTS.split(), OWNERS.split()), 495)
TITLES = {f"mart_{at}": f"{subject} {owner} {branch}".strip() for at, (branch, subject, owner) in enumerate(NAMES)}
ROUNDS = 2


async def measure(stand: Stand) -> Sequence[Figure]:
    url = stand.database("marts", repr((demo.SCRIPT.read_bytes(), SHARED, TITLES)), _fill)
    own = retail.cards()
    losses = next(card for card in own if card["table"] == "losses")
    receipts = next(card for card in own if card["table"] == "receipts")
    shared = {"day": receipts["columns"][receipts["time"]], **{name: losses["columns"][name] for name in SHARED}}
    more = [_card(table, title, shared) for table, title in TITLES.items()]
    settings = [
        stand.settings(url, stand.cards(*cards)) | {"DATA_DIR": str(stand.folder())} for cards in (own, own + more)
    ]

    questions = [case.question for case in retail.cases("routine", "text")]
    async with askmart(stand, settings[0]) as few, askmart(stand, settings[1]) as many:
        pairs = [(await few.ask(text), await many.ask(text)) for _ in range(1 + ROUNDS) for text in questions]
    answered = [pair for pair in pairs[len(questions) :] if all(timed.reply["kind"] == "answer" for timed in pair)]
    quick, slow = (median(timed.ms for timed in side) for side in zip(*answered, strict=True))
    what = f"a whole answer, {len(own + more)} cards against {len(own)}"
    detail = f"{slow:.1f} ms against {quick:.1f} ms, medians over {len(answered) // ROUNDS} questions"
    return [Figure(what, slow / quick, "≤", 2, "×", detail)]


def _fill(connection: psycopg.Connection) -> None:
    retail.fill(connection, receipts=20_000)
    columns = "loss_date AS day, loss_amount AS amount, {} || store_id AS kind, {}"
    mart = SQL("CREATE TABLE {} AS SELECT " + columns + " FROM losses LIMIT 2000")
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
            "amount": {"title": "Сумма документа", "role": "measure"},
            "kind": {"title": f"{title}, вид", "role": "dimension"},
            **shared,
        },
    }
