"""Whole answers on a table whose figures can be worked out by hand.

From 1 January 2024 to 18 June 2025 each day has four rows, 100 in all: Омск sells tea for 10 and coffee for 30, and Уфа
tea for 20 and coffee for 40. In May 2025 Уфа's coffee is 70. Тула sells tea for 50 a day, in April 2025 only.
A town has one receipt a day. Each row has a plan of 25 and loses 1, but Уфа's coffee loses 4 in May 2025.
"""

from contextlib import aclosing
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
from PIL import Image

from knowledge.period import Period
from knowledge.tables import Ref
from pipeline.chain import Pipeline
from pipeline.gate import approve
from pipeline.gate.runner import Runner
from pipeline.present import asides
from pipeline.present.charts.build import build
from pipeline.present.charts.table import fitted, table
from pipeline.present.shape import Shape
from pipeline.query import (
    Across,
    All,
    Back,
    Band,
    ColumnKey,
    Detail,
    Measure,
    Moving,
    Query,
    Running,
    Threshold,
    TimeKey,
    Top,
    Values,
    Versus,
    When,
)
from pipeline.query.probes import Probes
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from pipeline.turn.dialog import Topic
from pipeline.turn.request import Request
from tests.support.carded import Carded
from tests.support.results import plain

DATA = """
CREATE TABLE sales AS
WITH days AS (
    SELECT day::date AS day FROM generate_series(DATE '2024-01-01', DATE '2025-06-18', INTERVAL 1 DAY) t(day)
),
sold AS (
    SELECT *, town = 'Уфа' AND good = 'Кофе' AND day BETWEEN '2025-05-01' AND '2025-05-31' AS boom FROM days,
    (VALUES ('Омск', 'Чай', 10), ('Омск', 'Кофе', 30), ('Уфа', 'Чай', 20), ('Уфа', 'Кофе', 40), ('Тула', 'Чай', 50))
    t(town, good, usual) WHERE town <> 'Тула' OR day BETWEEN '2025-04-01' AND '2025-04-30'
)
SELECT day, dayname(day) AS weekday, town, good, town || day AS receipt, usual + 30 * boom::int AS amount,
    25 AS planned, 1 + 3 * boom::int AS lost FROM sold
"""
CARD = """
table: sales
title: Продажи
titles: {en: Sales lines}
time: day
period: required
hierarchies: [[town, good]]
metrics:
  revenue: {title: Выручка, titles: {en: Takings}, sql: SUM(amount), unit: ₽}
  plan: {title: План, titles: {en: Plan}, sql: SUM(planned), unit: ₽, plan_of: revenue}
  completion: {title: Выполнение плана, sql: 100.0 * SUM(amount) / SUM(planned), unit: '%'}
  loss: {title: Потери, titles: {en: Losses}, sql: SUM(lost), unit: ₽, better: lower}
  average: {title: Средний чек, titles: {en: Average receipt}, sql: SUM(amount) / COUNT(DISTINCT receipt), unit: ₽}
columns:
  day: {title: Дата, role: time}
  weekday: {title: День недели, role: dimension, calendar: weekday}
  town: {title: Город, titles: {en: Town}, role: dimension}
  good: {title: Товар, titles: {en: Commodity}, role: dimension}
  receipt: {title: Номер чека, role: id}
  amount: {title: Сумма строки, role: measure}
  planned: {title: Плановая сумма, role: measure}
  lost: {title: Списано, role: measure}
"""
REVENUE, PLAN, COMPLETION, LOSS, AVERAGE = (
    Measure(Ref("sales", name)) for name in ("revenue", "plan", "completion", "loss", "average")
)
TOWN, GOOD, WEEKDAY = (ColumnKey(Ref("sales", name)) for name in ("town", "good", "weekday"))
DAY, MONTH = TimeKey("day"), TimeKey("month")
GROWTH, SHARE = Versus(REVENUE, Back(), "change"), Versus(REVENUE, All((TOWN,)), "share")
UFA, TULA = Values(TOWN, ("Уфа",)), Values(TOWN, ("Тула",))
RED, GREEN = (0xD9, 0x45, 0x3D), (0x12, 0x96, 0x6F)


def days(first, last):
    return When((Period(date.fromisoformat(first), date.fromisoformat(last)),))


APRIL, MAY = days("2025-04-01", "2025-04-30"), days("2025-05-01", "2025-05-31")
JUNE, YEAR = days("2025-06-01", "2025-06-30"), days("2025-01-01", "2025-06-19")


@pytest.fixture(scope="module")
async def ask(tmp_path_factory):
    """Gives the turn, with ordinary spaces in its text."""
    folder = tmp_path_factory.mktemp("sales")
    carded = Carded.of(DATA, folder)
    knowledge, runner = await carded.load(CARD), Runner(carded.warehouse)

    async def answer(about, language="ru", *, why=False, today=date(2025, 6, 19), texts=(), **request):
        topic = Topic("", about, explains=why) if isinstance(about, Query) else about
        answer.context = Context(knowledge, today, language)
        turn = await Pipeline(runner, folder).answer(Request(texts, about=topic, **request), answer.context)
        return replace(turn, reply=replace(turn.reply, text=plain(turn.reply.text)))

    answer.runner = runner
    answer.shape = lambda turn: Shape(turn.plan, turn.reply.result, Words(knowledge, "ru"))
    yield answer
    await carded.warehouse.close()


def lead(turn):
    return turn.reply.text.partition("\n\n")[0]


def colours(turn):
    with Image.open(turn.reply.file) as image:
        return {colour for count, colour in image.getcolors(2**24) if count > 500}


def sheet(turn, place=0):
    return list(openpyxl.load_workbook(turn.reply.file).worksheets[place].values)


LEADS = {
    "a figure": (
        Query((REVENUE,), when=MAY, where=(UFA,)),
        "Выручка за май 2025 (Уфа) — 2 790 ₽. Это на 55,0 % больше, чем за апрель 2025 (1 800 ₽). "
        "В среднем за день — на 50,0 % больше (31 дн. против 30).",
        "Takings for May 2025 (Уфа) came to ₽2,790. That is 55.0% above April 2025 (₽1,800). "
        "Per day it is 50.0% higher (31 days against 30).",
    ),
    "a month that is not over": (
        Query((REVENUE,), when=JUNE),
        "Выручка за 1–18 июня 2025 — 1 800 ₽. Это на 23,1 % меньше, чем за 1–18 мая 2025 (2 340 ₽).",
        "Takings for 1–18 June 2025 came to ₽1,800. That is 23.1% below 1–18 May 2025 (₽2,340).",
    ),
    "a year so far": (
        Query((REVENUE,), when=YEAR),
        "Выручка за 1 января – 18 июня 2025 — 19 330 ₽. "
        "Это на 13,7 % больше, чем за 1 января – 18 июня 2024 (17 000 ₽).",
        "Takings for 1 January – 18 June 2025 came to ₽19,330. That is 13.7% above 1 January – 18 June 2024 (₽17,000).",
    ),
    "nothing before": (
        Query((REVENUE,), when=days("2024-01-01", "2024-01-31")),
        "Выручка за январь 2024 — 3 100 ₽.",
        "Takings for January 2024 came to ₽3,100.",
    ),
    "a change": (
        Query((Versus(AVERAGE, Back()),), when=MAY),
        "Средний чек за май 2025 — 65 ₽. Это на 15 ₽, или 30,0 %, больше, чем за апрель 2025 (50 ₽).",
        "Average receipt for May 2025 came to ₽65. That is ₽15, or 30.0%, above April 2025 (₽50).",
    ),
    "a plan and its fact": (
        Query((PLAN, REVENUE), when=MAY),
        "Выручка за май 2025 — 4 030 ₽.\nПлан — 3 100 ₽.\nПлан выполнен на 130 %.",
        "Takings for May 2025 came to ₽4,030.\nPlan: ₽3,100.\nThat is 130% of the plan.",
    ),
    "a share": (
        Query((SHARE,), when=APRIL, where=(UFA,)),
        "Доля «Уфа» в выручке за апрель 2025 — 40 % (1 800 ₽).",
        "The share of “Уфа” in takings for April 2025 came to 40% (₽1,800).",
    ),
    "shares": (
        Query((SHARE,), (TOWN,), APRIL),
        "Наибольшая доля в выручке за апрель 2025 — Уфа (40,00 %), наименьшая — Омск (26,67 %).",
        "Уфа (40.00%) had the highest share of takings for April 2025, and Омск (26.67%) the lowest.",
    ),
    "per day": (
        Query((Across("avg", (DAY,), REVENUE),), when=MAY),
        "Выручка в среднем за день за май 2025 — 130 ₽. Это на 13,3 % меньше, чем за апрель 2025 (150 ₽).",
        "Average takings per day for May 2025 came to ₽130. That is 13.3% below April 2025 (₽150).",
    ),
    "how many": (
        Query((Across("count", (TOWN,), REVENUE, (Threshold(REVENUE, ">", 1300),)),), when=APRIL),
        "Количество городов, где выручка больше 1 300 ₽, за апрель 2025 — 2. Это на 100,0 % больше, "
        "чем за март 2025 (1).",
        "Number of towns with takings above ₽1,300 for April 2025 came to 2. That is 100.0% above March 2025 (1).",
    ),
    "a series": (
        Query((REVENUE,), (MONTH,), YEAR),
        "Выручка за 1 января – 18 июня 2025 — всего 19 330 ₽.\n"
        "Больше всего — апрель 2025 (4 500 ₽), меньше всего — февраль 2025 (2 800 ₽).",
        "Takings for 1 January – 18 June 2025 came to ₽19,330 in all.\n"
        "The largest is April 2025 (₽4,500), and the smallest February 2025 (₽2,800).",
    ),
    "two towns": (
        Query((REVENUE,), (TOWN,), MAY),
        "Выручка за май 2025 — всего 4 030 ₽.\nУфа — на 125,0 % больше, чем Омск.",
        "Takings for May 2025 came to ₽4,030 in all.\nУфа is 125.0% above Омск.",
    ),
    "plans by town": (
        Query((PLAN, REVENUE), (TOWN,), MAY),
        "Выручка за май 2025 — всего 4 030 ₽. План — 3 100 ₽. План выполнен на 130 %.\n"
        "Выше всего выполнение плана — Уфа (180 %), ниже всего — Омск (80 %).",
        "Takings for May 2025 came to ₽4,030 in all. Plan: ₽3,100. That is 130% of the plan.\n"
        "Уфа (180%) is furthest along its plan, and Омск (80%) the least.",
    ),
    "a fact in per cent of its plan": (
        Query((Versus(REVENUE, PLAN, "share"),), (TOWN,), APRIL),
        "Наибольшее выполнение плана за апрель 2025 — Тула (200 %), наименьшее — Омск (80 %).",
        "Тула (200%) had the highest plan completion for April 2025, and Омск (80%) the lowest.",
    ),
    "a comparison by month": (
        Query((Versus(REVENUE, Back(1, "year"), "change"),), (MONTH,), days("2025-04-01", "2025-05-31")),
        "Выручка за 1 апреля – 31 мая 2025 больше, чем годом раньше, в 2 случаях из 2.\n"
        "Разница — от +30,0 % (май 2025) до +50,0 % (апрель 2025).",
        "Takings for 1 April – 31 May 2025 came in above a year earlier in 2 of 2 cases.\n"
        "The difference ranges from +30.0% (May 2025) to +50.0% (April 2025).",
    ),
    "running": (
        Query((Running(REVENUE),), (DAY,), MAY),
        "Выручка нарастающим итогом за май 2025 — 4 030 ₽.",
        "Running total of takings for May 2025 came to ₽4,030.",
    ),
    "moving": (
        Query((REVENUE, Moving(REVENUE, 2)), (DAY,), days("2025-05-01", "2025-05-02")),
        "Скользящее среднее выручки (окно 2) за 1–2 мая 2025: в начале — 1 мая 2025 (140 ₽), в "
        "конце — 2 мая 2025 (130 ₽).",
        "2-point moving average of takings for 1–2 May 2025 went from 1 May 2025 (₽140) to 2 May 2025 (₽130).",
    ),
    "classes": (
        Query((Band(REVENUE, (1300,), ("B", "A")),), (TOWN,), APRIL),
        "Города по классам за апрель 2025: B — 1, A — 2.",
        "Towns by class for April 2025: 1 in B, 2 in A.",
    ),
    "the worst month": (
        Query((REVENUE,), (MONTH,), YEAR, top=Top(REVENUE, 1, descending=False)),
        "Месяц с наименьшей выручкой за 1 января – 31 мая 2025 — февраль 2025: 2 800 ₽.",
        "The month with the lowest takings for 1 January – 31 May 2025 is February 2025: ₽2,800.",
    ),
    "the largest fall": (
        Query((), (TOWN,), MAY, top=Top(GROWTH, 1, descending=False)),
        "Город с наибольшим снижением выручки за май 2025 к апрелю 2025 — Тула: 0 ₽ против 1 500 ₽, "
        "−1 500 ₽ (−100,0 %).",
        "The town with the largest fall in takings for May 2025 against April 2025 is Тула: "
        "₽0 against ₽1,500, −₽1,500 (−100.0%).",
    ),
    "the best of those that fell": (
        Query(
            (), (TOWN,), days("2025-02-01", "2025-02-28"), (Values(TOWN, ("Омск",), negated=True),), top=Top(GROWTH, 1)
        ),
        "Город с наименьшим снижением выручки за февраль 2025 (кроме: Омск) к январю 2025 — Уфа: "
        "1 680 ₽ против 1 860 ₽, −180 ₽ (−9,7 %).",
        "The town with the smallest fall in takings for February 2025 (except Омск) against January 2025 is Уфа: "
        "₽1,680 against ₽1,860, −₽180 (−9.7%).",
    ),
    "top per group": (
        Query((LOSS,), (GOOD, TOWN), MAY, top=Top(REVENUE, 1, per=(GOOD,))),
        "Город с наибольшей выручкой за май 2025 по каждому товару:\nКофе · Уфа\n• Выручка: 2 170 ₽\n• Потери: 124 ₽",
        "The town with the highest takings for May 2025, in each commodity:\nКофе · Уфа\n• Takings: "
        "₽2,170\n• Losses: ₽124",
    ),
    "kept": (
        Query((REVENUE,), (TOWN,), MAY, keep=(Threshold(GROWTH, ">", 10),)),
        "Городов, где выручка выросла больше чем на 10 % к предыдущему месяцу, за май 2025 — 1.",
        "There is one town with takings up by more than 10% on a month earlier for May 2025.",
    ),
    "none kept": (
        Query((REVENUE,), (TOWN,), MAY, keep=(Threshold(REVENUE, ">", 9000),)),
        "Городов, где выручка больше 9 000 ₽, за май 2025 нет.",
        "There are no towns with takings above ₽9,000 for May 2025.",
    ),
    "the first day": (
        Query((), (DAY,), MAY, keep=(Threshold(Running(REVENUE), ">", 300),), top=Top(DAY, 1, descending=False)),
        "Первый день, где выручка нарастающим итогом больше 300 ₽, за май 2025 — 3 мая 2025.\n"
        "Выручка нарастающим итогом: 390 ₽",
        "The first day with running total of takings above ₽300 for May 2025 is 3 May 2025.\n"
        "Running total of takings: ₽390",
    ),
    "rows of detail": (
        Query((Detail(TOWN.ref),), (DAY,), APRIL, (TULA,), top=Top(DAY, 2)),
        "Последние дни за апрель 2025 (Тула):\nДень · Город:\n1. 30 апреля 2025 · Тула\n2. 29 апреля 2025 · Тула",
        "The last days for April 2025 (Тула):\nDay · Town:\n1. 30 April 2025 · Тула\n2. 29 April 2025 · Тула",
    ),
}


@pytest.mark.parametrize("case", LEADS)
async def test_the_lead_tells_the_figure_that_was_asked_for(ask, case):
    query, *leads = LEADS[case]
    assert [lead(await ask(query, language)) for language in ("ru", "en")] == leads


async def test_a_question_may_use_the_english_titles(ask):
    turn = await ask(None, "en", texts=("takings by commodity in May",))
    assert turn.reply.result.rows == [("Кофе", 3100), ("Чай", 930)]
    assert turn.reply.text.splitlines()[-1] == "Takings · by commodity · 1 May 2025 – 31 May 2025"


async def test_a_day_that_is_still_going_on_is_not_compared(ask):
    turn = await ask(Query((REVENUE,), when=days("2025-06-18", "2025-06-18")), today=date(2025, 6, 18))
    assert lead(turn) == "Выручка за 18 июня 2025 — 100 ₽."


async def test_the_period_before_is_dropped_if_it_is_slow_and_never_changes_the_rows(ask):
    turn = await ask(Query((REVENUE,), when=MAY))
    assert (turn.reply.result.rows, "2025-04" in turn.reply.sql) == ([(4030,)], False)
    assert await asides.optional(asides.figures_before(turn.plan, Probes(ask.context, ask.runner)), 0) is None


async def test_the_period_before_is_not_read_from_a_busy_warehouse(ask):
    turn, runner = await ask(Query((REVENUE,), when=MAY)), Runner(ask.runner.warehouse, concurrency=2)
    assert (await asides.figures_before(turn.plan, Probes(ask.context, runner))).row == (4500,)
    async with aclosing(runner.stream(approve(turn.plan.tree, ask.context.knowledge), ask.context)) as export:
        await anext(export)
        assert await asides.figures_before(turn.plan, Probes(ask.context, runner)) is None


@pytest.mark.parametrize(
    ("when", "where", "nearest", "figure"),
    [(JUNE, (TULA,), "Апрель 2025", 1500), (days("2023-03-05", "2023-03-07"), (), "1–3 января 2024", 300)],
)
async def test_an_empty_period_offers_the_nearest_with_data(ask, when, where, nearest, figure):
    turn = await ask(Query((REVENUE,), when=when, where=where))
    (option,) = turn.reply.options
    assert (option.label, nearest.lower() in lead(turn)) == (nearest, True)
    assert (await ask(turn.topic, edits=option.edits)).reply.result.rows == [(figure,)]


async def test_weekdays_go_in_their_order_and_the_rows_stay(ask):
    turn = await ask(Query((REVENUE,), (WEEKDAY,), MAY), form="text")
    listed = [line for line in turn.reply.text.splitlines() if line.startswith("•")]
    assert (listed[0], listed[3], listed[6]) == ("• Monday: 520 ₽", "• Thursday: 650 ₽", "• Sunday: 520 ₽")
    assert turn.reply.result.rows[0] == ("Friday", 650)


async def test_a_plan_and_its_fact_share_an_axis_and_the_last_month_is_marked(ask):
    chart, _ = build(ask.shape(await ask(Query((PLAN, REVENUE), (MONTH,), YEAR), form="text")), "line")
    ((fact, plan),) = (panel.series for panel in chart.panels)
    assert (fact.values[3:], plan.values[3:], plan.muted) == ((4500, 4030, 1800), (3750, 3100, 1800), True)
    assert (chart.unfinished, chart.labels[-1], chart.footer) == ((5,), "июнь*", "")


async def test_a_chart_of_shares_draws_the_shares(ask):
    chart, _ = build(ask.shape(await ask(Query((SHARE,), (MONTH,), APRIL, (UFA,)), form="text")), "bar")
    assert (chart.panels[0].series[0].values, chart.panels[0].unit) == ((40,), "%")


@pytest.mark.parametrize(("figure", "colour", "other"), [(LOSS, RED, GREEN), (REVENUE, GREEN, RED)])
async def test_a_rise_is_coloured_by_whether_it_is_good(ask, figure, colour, other):
    turn = await ask(Query((Versus(figure, Back()),), (GOOD,), MAY, (UFA,)), form="waterfall")
    assert colours(turn) & {colour, other} == {colour}


async def test_a_pivots_totals_are_worked_out_at_their_own_level(ask):
    """A receipt holds both goods, so the average receipt of a town is no mean of its two cells."""
    query = Query((AVERAGE,), (TOWN, GOOD), MAY)
    turn = await ask(query, form="table")
    assert sheet(turn) == [
        ("Средний чек, ₽", "Кофе", "Чай", "Итого"),
        ("Уфа", 70, 20, 90),
        ("Омск", 30, 10, 40),
        ("Итого", 50, 15, 65),
    ]
    assert sheet(turn, 1)[1:] == turn.reply.result.rows and len(turn.reply.result.rows) == 4
    assert lead(await ask(query)).startswith("Средний чек за май 2025 в целом — 65 ₽.")


async def test_a_small_pivot_is_a_picture(ask):
    turn = await ask(Query((REVENUE,), (TOWN, GOOD), APRIL))
    chart = table(await fitted(ask.shape(turn)).with_totals(None))
    assert (turn.reply.format, chart.labels) == ("chart", ("Уфа", "Тула", "Омск", "Итого"))
    assert [(series.name, series.values) for series in chart.panels[0].series] == [
        ("Чай", (600, 1500, 300, 2400)),
        ("Кофе", (1200, None, 900, 2100)),
        ("Итого", (1800, 1500, 1200, 4500)),
    ]


async def test_no_two_columns_of_a_file_have_one_name(ask):
    header, *_ = sheet(await ask(Query((GROWTH, Versus(LOSS, Back())), (TOWN,), MAY), form="table"))
    assert len(set(header)) == len(header) == 9
    assert "Изменение потерь к предыдущему месяцу, %" in header


async def test_why_compares_a_year_so_far_with_last_year(ask):
    turn = await ask(Query((REVENUE,), when=YEAR), why=True, form="text")
    assert turn.reply.text.endswith("01.01.2025 – 18.06.2025 против 01.01.2024 – 18.06.2024")
    assert sum(row[3] for row in turn.reply.result.rows) == 19_330 - 17_000


async def test_why_keeps_its_contributions_in_every_form(ask):
    turn = await ask(Query((REVENUE,), when=MAY), why=True)
    text, file = [await ask(turn.topic, form=form) for form in turn.reply.other_forms]
    assert "• Тула: −1 500 ₽ (−100,0 %)\n• Уфа: +990 ₽ (+55,0 %)\n• Омск: +40 ₽ (+3,3 %)" in text.reply.text
    assert sheet(file)[:2] == [("Город", "Апрель 2025, ₽", "Май 2025, ₽", "Вклад, ₽"), ("Тула", 1500, 0, -1500)]
    assert file.reply.file.name.startswith("Выручка-вклад-городов-")


async def test_a_comparisons_file_is_named_after_its_figure(ask):
    turn = await ask(Query((GROWTH,), (TOWN,), MAY), form="table")
    assert turn.reply.file.name.rpartition("-")[0] == "Выручка"


@pytest.mark.parametrize(
    ("when", "told"),
    [(MAY, "Последний день с данными — 30 апреля 2025."), (APRIL, "Это на 1 500 ₽ больше, чем за март 2025 (0 ₽).")],
)
async def test_why_drills_into_a_segment_that_went_to_or_from_zero(ask, when, told):
    turn = await ask(Query((REVENUE,), when=when), why=True, form="text")
    drill = turn.reply.options[0]
    inside = await ask(turn.topic, edits=drill.edits)
    assert (drill.label, inside.reply.kind, told in lead(inside)) == ("Подробнее: Тула", "answer", True)


async def test_why_says_when_nothing_stands_out(ask):
    turn = await ask(Query((REVENUE,), when=days("2025-03-01", "2025-03-31")), why=True, form="text")
    assert "Ни одна группа не выделяется" in lead(turn)


async def test_why_splits_an_average_by_what_its_receipts_hold(ask):
    turn = await ask(Query((AVERAGE,), when=MAY, where=(UFA,)), why=True, form="text")
    assert turn.reply.result.rows == [("Кофе", 40, 70, 30), ("Чай", 20, 20, 0)]
    assert [option.label for option in turn.reply.options] == ["По дням"]


async def test_why_drills_into_an_average_where_each_segment_has_its_own_receipts(ask):
    turn = await ask(Query((AVERAGE,), (TOWN,), MAY), why=True, form="text")
    assert turn.reply.options[0].label == "Подробнее: Уфа"


async def test_why_explains_plan_completion_by_the_gap(ask):
    turn = await ask(Query((COMPLETION,), when=MAY), why=True, form="text")
    assert lead(turn).startswith("Выручка за май 2025 — 4 030 ₽. Это на 930 ₽, или 30,0 %, больше, чем план (3 100 ₽).")
    assert sum(row[3] for row in turn.reply.result.rows) == 930


async def test_why_after_a_ranking_is_about_its_row(ask):
    best = await ask(Query((REVENUE,), (TOWN,), MAY, top=Top(REVENUE, 1)))
    assert lead(await ask(best.topic, texts=("почему?",))).startswith("Выручка за май 2025 (Уфа) — 2 790 ₽.")


@pytest.mark.parametrize("case", [case for case in LEADS if case != "nothing before"])
async def test_why_works_after_any_answer(ask, case):
    turn = await ask(Topic("", LEADS[case][0]), texts=("почему?",), form="text")
    assert turn.topic and turn.topic.explains and " Это " in lead(turn), turn.reply.text
