import asyncio
import sys
from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

import psutil
import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from PIL import Image

from pipeline.present.charts.build import build
from pipeline.present.charts.drawing.axis import spaced
from pipeline.present.charts.painter import paint
from pipeline.present.charts.waterfall import cascade
from pipeline.present.choice import choose
from pipeline.present.prose import CAPTION, MESSAGE, length
from pipeline.query import Top
from pipeline.turn.plan import Heading
from tests.support.results import (
    CITY,
    COMPARISON,
    COUNT,
    COUNTED,
    DAY,
    MONTH,
    RATE,
    REVENUE,
    SALES,
    cities,
    days,
    plain,
)

BLUE, RED = (0x2F, 0x6B, 0xED), (0xD9, 0x45, 0x3D)


def area(path, colour):
    with Image.open(path) as image:
        return {shade: count for count, shade in image.getcolors(2**24)}.get(colour, 0)


def test_a_missing_point_is_a_gap(shape):
    chart, notes = build(shape([DAY, SALES], [row for row in days(5) if row[0].day != 3][::-1]), "line")
    assert chart.labels == ("1 мая", "2 мая", "3 мая", "4 мая", "5 мая")
    assert chart.panels[0].series[0].values == (100, 101, None, 103, 104)
    assert "не ноль" in notes[0]


def test_each_label_is_a_line_and_each_metric_a_panel(shape):
    rows = [("2025-04-01", "Омск", 1, 5), ("2025-05-01", "Омск", 2, 6), ("2025-05-01", None, 9, 7)]
    chart, _ = build(shape([MONTH, CITY, SALES, COUNT], rows), "line")
    assert [[(one.name, one.values) for one in panel.series] for panel in chart.panels] == [
        [("(не указано)", (None, 9)), ("Омск", (1, 2))],
        [("(не указано)", (None, 7)), ("Омск", (5, 6))],
    ]


def test_what_is_left_out_is_named(shape):
    rows = [(day, name, value, 1, 2, 3) for day, _ in days(2) for name, value in cities(10)]
    rows += [(None, "Город 9", float("inf"), 1, 2, 3)]
    chart, notes = build(shape([DAY, CITY, SALES, COUNT, COUNT, COUNT], rows, language="en"), "line")
    assert [series.name for series in chart.panels[0].series] == [f"Город {place}" for place in range(9, 1, -1)]
    for note, words in zip(notes, ("8 largest series of 10", "no date", "some figures", "Infinite"), strict=True):
        assert words in note


def test_a_comparison_is_paired_bars(shape):
    chart, _ = build(shape([CITY, *COMPARISON], [("Омск", 80, 100, -20, -20.0)]), "bar")
    now, before = chart.panels[0].series
    assert (now.values, plain(now.texts[0]), before.values, before.muted) == ((80,), "80 ₽ (−20,0 %)", (100,), True)


def test_a_pie_keeps_its_total_and_says_what_its_shares_are_of(shape):
    chart, notes = build(shape([CITY, SALES], cities(20), sql="SELECT a FROM t LIMIT 20"), "pie")
    assert sum(chart.panels[0].series[0].values) == sum(value for _, value in cities(20))
    assert (len(chart.labels), chart.labels[-1]) == (8, "Остальное")
    assert notes == ["Доли посчитаны от суммы показанных строк."]


@pytest.mark.parametrize(("end", "values"), [(70, (100, -20, -10, 70)), (80, (100, -20, 80))])
def test_a_waterfall_reaches_its_end(end, values):
    chart = cascade("Sales", ("April", 100), [("Meat", Decimal(-20))], ("May", end), "$", "en")
    assert chart.panels[0].series[0].values == values


def test_the_steps_of_a_percentage_have_a_unit_of_their_own():
    chart = cascade("Margin", ("April", 23.5), [("Meat", -0.25)], ("May", 23.25), "%", "en", "Volga", "pp")
    assert ([*map(plain, chart.panels[0].series[0].texts)], chart.subtitle) == (
        ["23.50%", "−0.25 pp", "23.25%"],
        "Volga",
    )


def test_dates_are_labelled_at_even_steps():
    assert spaced([40 + 66 * month for month in range(12)], 128) == [0, 3, 6, 9]


def test_one_day_is_a_bar_with_its_figure(shape):
    one = shape([DAY, SALES], days(1))
    chart, _ = build(one, choose(one, "chart").form)
    assert (chart.kind, chart.labels, plain(chart.panels[0].series[0].texts[0])) == ("bars", ("01.05.2025",), "100 ₽")


def test_a_waterfall_is_drawn(tmp_path):
    chart = cascade("$a/b$", ("April", 100), [("Meat", -20)], ("May", 80), "$", "en")
    assert area(paint(chart, tmp_path / "chart.png").result(), RED) > 5000


async def test_bars_are_as_long_as_their_values(show):
    reply = await show([CITY, SALES], [("$x^$", 300), (r"$\frac$", -100), (None, None)], "bar")
    assert area(reply.file, BLUE) / area(reply.file, RED) == pytest.approx(3, rel=0.03)


async def test_the_caption_gives_the_gist(show):
    reply = await show([CITY, SALES], cities(12))
    assert reply.text == (
        f"Выручка — всего 1 266 ₽.\nБольше всего — Город 11 (111 ₽), меньше всего — Город 0 (100 ₽).\n\n{COUNTED}"
    )


@pytest.mark.parametrize(
    ("top", "first"),
    [
        (None, "РТО за май 2025 — всего 85 ₽. Это на 22 ₽"),
        (Top(REVENUE, 3), "Города с наибольшим РТО за май 2025: Омск"),
    ],
)
async def test_a_comparison_is_totalled_unless_rows_were_left_out(show, top, first):
    rows = [("Омск", 80, 100, -20, -20.0), ("Уфа", 5, 0, 5, None), ("Тула", 0, 7, -7, -100.0)]
    assert (await show([CITY, *COMPARISON], rows, "bar", top=top)).text.startswith(first)


async def test_the_gist_gives_way_to_a_long_counted_line(show):
    reply = await show([CITY, SALES], cities(12), counted="я" * 1000)
    assert reply.text == "я" * 1000


async def test_the_tallest_chart_fits_telegram(show):
    rows = [("очень длинное название " * 9 + name, *range(1, 8)) for name, _ in cities(40)]
    reply = await show([CITY, *[SALES] * 3, *[COUNT] * 3, RATE], rows, "bar")
    with Image.open(reply.file) as image:
        assert sum(image.size) <= 10_000
    assert "не все показатели" in reply.text


async def test_charts_at_once_each_get_their_own_picture(show):
    replies = await asyncio.gather(*(show([CITY, SALES], [("Омск", sign)], "bar") for sign in (1, -1) * 4))
    assert [area(reply.file, RED) > 0 for reply in replies] == [False, True] * 4


async def test_drawing_survives_the_death_of_its_process(show):
    await show([DAY, SALES], days(3))
    (painter,) = [child for child in psutil.Process().children() if "drawing" in "".join(child.cmdline())]
    painter.kill()
    assert area((await show([DAY, SALES], days(3))).file, BLUE) > 0


async def test_presenting_does_not_import_matplotlib():
    check = "import sys, pipeline.present.answer; sys.exit('matplotlib' in sys.modules)"
    assert await (await asyncio.create_subprocess_exec(sys.executable, "-c", check)).wait() == 0


ODD_LABELS = st.sampled_from([None, "", "$a^$", "=1+1", "<r>x</r>", "😀中\0\n", "W" * 300, 2**63 - 1, 1.5, True])
ODD_VALUES = st.sampled_from([b"\xff", UUID(int=1), time(9, 30), [1, None], {"a": 1}, Decimal("NaN"), None])
ODD_FIGURES = st.sampled_from([None, 0, -1, 1e-12, 1.23e20, 2**100, float("inf"), float("-inf"), float("nan"), 5.5])
DECIMALS = st.sampled_from([None, Decimal(0), Decimal("-0.10"), Decimal("NaN"), Decimal("Infinity"), Decimal("1e40")])
ODD_DAYS = st.sampled_from([None, date.min, date.max, date(2025, 5, 1), date(2025, 6, 1), "2025-07-01", "soon"])
INSTANTS = st.sampled_from([None, datetime(2025, 5, 1, tzinfo=UTC), datetime(2025, 5, 1, 9, 30, tzinfo=UTC)])
TABLES = [
    ([CITY, SALES], (ODD_LABELS, ODD_FIGURES)),
    ([CITY, SALES, RATE], (ODD_VALUES, DECIMALS, ODD_FIGURES)),
    ([MONTH, CITY, SALES], (ODD_DAYS, ODD_LABELS, DECIMALS)),
    ([Heading("Неделя", "time", grain="week"), SALES], (ODD_DAYS, ODD_FIGURES)),
    ([Heading("OrderDate", "time"), SALES], (INSTANTS, ODD_FIGURES)),
    ([CITY, *COMPARISON], (ODD_LABELS, *[ODD_FIGURES] * 4)),
    ([CITY, COUNT], (ODD_LABELS, st.one_of(ODD_FIGURES, ODD_LABELS))),  # SQLite's columns may mix types.
]


@pytest.mark.parametrize(("headings", "cells"), TABLES)
@seed(1)
@settings(max_examples=40, deadline=None, database=None)
@given(data=st.data())
async def test_odd_values_come_out_in_every_form(show, headings, cells, data):
    rows = data.draw(st.lists(st.tuples(*cells), min_size=1, max_size=5))
    wanted = data.draw(st.sampled_from(["text", "chart", "bar", "line", "pie", "waterfall", "table"]))
    reply = await show(headings, rows, wanted)
    assert reply.text.endswith(COUNTED)
    assert length(reply.text) <= (CAPTION if reply.file else MESSAGE)
    if reply.format == "chart":
        with Image.open(reply.file) as image:
            assert sum(image.size) <= 10_000 and image.width / image.height <= 20  # What Telegram takes.
