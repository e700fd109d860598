from datetime import date
from decimal import Decimal

import pytest

from knowledge.period import Period
from pipeline.turn.plan import Heading
from tests.support.results import CITY, COMPARISON, COUNT, COUNTED, DAY, MONTH, RATE, SALES, cities

FLAG = Heading("Акция", "label", labels={True: "по акции", False: "без акции"})


@pytest.mark.parametrize(
    ("headings", "rows", "body"),
    [
        ([SALES], [(Decimal("1200.50"),)], "Выручка: 1 200,50 ₽"),
        ([SALES], [(0.0,)], "Выручка: 0 ₽"),
        ([SALES, RATE], [(0.0, None)], "Выручка: 0 ₽\nДоля: нет данных"),
        ([CITY, SALES], [(None, 5), ("", None)], "Выручка:\n• (не указано): 5 ₽\n• (пусто): нет данных"),
        ([FLAG, SALES], [(1, 5), (0, 7)], "Выручка:\n• по акции: 5 ₽\n• без акции: 7 ₽"),
        ([Heading("Акция", "label"), COUNT], [(True, 5), (False, 7)], "Чеки:\n• Акция — да: 5\n• Акция — нет: 7"),
        ([Heading("Магазин", "label"), COUNT], [(367, 5), (406, 7)], "Чеки:\n• Магазин 367: 5\n• Магазин 406: 7"),
        ([CITY, SALES], [("Омск", 28147.3), ("Уфа", 6460.12)], "Выручка:\n• Омск: 28 147 ₽\n• Уфа: 6 460 ₽"),
        ([CITY], [("Омск",), ("Две\nстроки",)], "Город:\n• Омск\n• Две строки"),
        ([Heading("Год", "label")], [(2024.0,)], "Год: 2024"),
        ([Heading("order", "label")], [(Decimal(1234567890123456789),)], "order: 1234567890123456789"),
        ([Heading("OrderDate", "label")], [("2021-03-08",)], "OrderDate: 08.03.2021"),
        ([Heading("Код", "label")], [("2021-13-45",)], "Код: 2021-13-45"),
        ([Heading("Последняя продажа", "figure")], [(date(2025, 5, 1),)], "Последняя продажа: 01.05.2025"),
        (
            COMPARISON,
            [(1200, 1000, 200, 20.0)],
            "РТО за май 2025 — 1 200 ₽. Это на 200 ₽, или 20,0 %, больше, чем за апрель 2025 (1 000 ₽).",
        ),
        (
            [CITY, *COMPARISON],
            [("Омск", 80, 100, -20, -20.0), ("Уфа", 5, None, None, None)],
            "РТО за май 2025 меньше, чем за апрель 2025, в 1 случае из 1.\n\n"
            "• Омск: 80 ₽ против 100 ₽, −20 ₽ (−20,0 %)\n• Уфа: 5 ₽, сравнить не с чем",
        ),
        (
            [CITY, COUNT],
            [("Омск", 9), ("Уфа", 5), ("Тула", 2), ("Тверь", 2)],
            "Наибольшее число чеков — Омск (9), наименьшее — Тула и ещё 1 (2).\n\n"
            "Чеки:\n• Омск: 9\n• Уфа: 5\n• Тула: 2\n• Тверь: 2",
        ),
        (
            [CITY, SALES, Heading("Маржа", "figure", "%")],
            [("Омск", 30, 20.0), ("Уфа", 10, 25.0)],
            "Омск\n• Выручка: 30 ₽\n• Маржа: 20 %\n\nУфа\n• Выручка: 10 ₽\n• Маржа: 25 %",
        ),
    ],
)
async def test_a_few_values_are_text(show, headings, rows, body):
    reply = await show(headings, rows)
    assert (reply.kind, reply.format, reply.file, reply.text) == ("answer", "text", None, f"{body}\n\n{COUNTED}")
    assert (reply.result.rows, reply.planner) == (rows, "compiler")


@pytest.mark.parametrize("wanted", [None, "chart", "table"])
@pytest.mark.parametrize(
    ("headings", "rows", "sql"),
    [
        ([CITY, SALES], [], "SELECT a, SUM(b) FROM t GROUP BY a"),
        ([SALES], [(None,)], "SELECT SUM(b) FROM t"),
        ([SALES, COUNT], [(None, 0)], "SELECT SUM(b), COUNT(*) FROM t"),
        ([COUNT], [(0,)], "SELECT COUNT(DISTINCT b) AS n FROM t"),
        ([DAY], [(None,)], "SELECT MAX(b) FROM t"),
    ],
)
async def test_an_empty_result_says_so(show, headings, rows, sql, wanted):
    reply = await show(headings, rows, wanted, sql=sql)
    assert (reply.format, reply.text) == ("text", f"По этим условиям данных нет.\n\n{COUNTED}")


@pytest.mark.parametrize("figure", ["SUM(b)", "COUNT(CASE WHEN b THEN 1 END)"])
async def test_a_real_zero_is_shown(show, figure):
    assert (await show([COUNT], [(0,)], sql=f"SELECT {figure} FROM t")).text.startswith("Чеки: 0\n")


@pytest.mark.parametrize(
    ("sentence", "row", "first_line"),
    [
        ("В мае 2025 лидирует {0}: {1}.", ("Омск", 5), "В мае 2025 лидирует Омск: 5 ₽."),
        ("{0}: {1} ₽", ("{1}\\1", 5), "{1}\\1: 5 ₽"),
        ("{0}: {1}, на 12% больше", ("Омск", 5), "Город: Омск"),
        ("Лидирует {0}", ("Омск", 5), "Город: Омск"),
        ("{0}: {1} и {2}", ("Омск", 5), "Город: Омск"),
        ("{0}: {1} {0.__class__}", ("Омск", 5), "Город: Омск"),
        ("{0}: {1}", (None, 5), "Город: (не указано)"),
    ],
)
async def test_a_models_sentence_is_used_only_where_it_fits(show, sentence, row, first_line):
    reply = await show([CITY, SALES], [row], sentence=sentence, planner="model")
    assert reply.text.splitlines()[0] == first_line


async def test_warnings_come_before_the_counted_line(show):
    options = {"planner": "model", "notes": ("A note.",), "restricted": True, "cut": True, "language": "en"}
    *_, cut, note, restricted, model, counted = (await show([CITY, SALES], cities(3), **options)).text.splitlines()
    assert "cut" in cut and "first 3" in cut
    assert "access" in restricted and "AI model" in model
    assert (note, counted) == ("A note.", COUNTED)


async def test_a_templates_answer_is_marked(show):
    assert "по образцу" in (await show([SALES], [(1,)], planner="template")).text


async def test_a_month_counted_in_part_is_named(show):
    periods = (("t", Period(date(2025, 5, 1), date(2025, 6, 19))),)
    reply = await show([MONTH, SALES], [("2025-05-01", 9), ("2025-06-01", 5)], "text", periods=periods)
    assert reply.text.splitlines()[-4:] == [
        "• июнь 2025*: 5 ₽",
        "",
        "* Неполный период: только 1–19 июня 2025.",
        COUNTED,
    ]
