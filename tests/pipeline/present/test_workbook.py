import tracemalloc
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal

import openpyxl
import pytest

from pipeline.present import workbook
from pipeline.turn.plan import Heading
from tests.support.results import CITY, COUNTED, DAY, SALES, cities, plain
from warehouse.protocol import Result

MOSCOW = timezone(timedelta(hours=3))


def sheets(reply):
    return [list(sheet.values) for sheet in openpyxl.load_workbook(reply.file)]


def stream(batches, size=1000):
    async def more():
        for batch in range(batches):
            yield Result(("a", "b"), [(f"{batch} {place}", place) for place in range(size)])

    return more


@pytest.mark.parametrize(
    ("heading", "value", "read", "kind"),
    [
        (CITY, "=1+1", "=1+1", "s"),
        (CITY, "{=SUM(A1)}", "{=SUM(A1)}", "s"),
        (CITY, "<r><t>a&b</t></r>", "<r><t>a&b</t></r>", "s"),
        (CITY, "007", "007", "s"),
        (CITY, " a\nb ", " a\nb ", "s"),
        (CITY, None, "(не указано)", "s"),
        (CITY, True, "да", "s"),
        (CITY, 2024, 2024, "n"),
        (CITY, 1234567890123456789, "1234567890123456789", "s"),
        (CITY, Decimal("1234567890123456789"), "1234567890123456789", "s"),
        (Heading("Статус", "label", labels={1: "в работе"}), 1, "в работе", "s"),
        (SALES, Decimal("1200.50"), 1200.5, "n"),
        (SALES, Decimal("12345678901234567.89"), "12345678901234567.89", "s"),
        (SALES, 1.23e20, 1.23e20, "n"),
        (SALES, None, None, "n"),
        (Heading("order", "figure"), float("inf"), "∞", "s"),
        (DAY, date(2025, 5, 1), datetime(2025, 5, 1), "d"),
        (DAY, "2025-05-01", datetime(2025, 5, 1), "d"),
        (DAY, date(1812, 9, 7), "07.09.1812", "s"),
        (Heading("OrderDate", "time"), datetime(2025, 5, 1, 0, 30, tzinfo=MOSCOW), datetime(2025, 5, 1, 0, 30), "d"),
    ],
)
async def test_cells_are_typed(show, heading, value, read, kind):
    reply = await show([heading, SALES], [(value, 1)], "table")
    cell = openpyxl.load_workbook(reply.file).active["A2"]
    assert (cell.value, cell.data_type) == (read, kind)


async def test_formats_hide_neither_a_zone_nor_a_small_figure(show):
    reply = await show([Heading("Время", "time"), SALES], [(datetime(2025, 5, 1, 9, tzinfo=MOSCOW), 0.0004)], "table")
    instant, figure = openpyxl.load_workbook(reply.file).active[2]
    assert "UTC+03:00" in instant.number_format
    assert figure.number_format == "General"


async def test_a_file_has_its_header_and_what_was_counted(show):
    reply = await show([CITY, SALES], cities(41), restricted=True)
    data, about = sheets(reply)
    assert data == [("Город", "Выручка, ₽"), *cities(41)]
    assert about == [("Учтены только данные, к которым у вас есть доступ.",), (COUNTED,)]
    assert "В файле 41 строка." in reply.text.splitlines()


async def test_a_cut_result_is_fetched_whole(show):
    reply = await show([CITY, SALES], cities(200), cut=True, more=stream(3))
    assert len(sheets(reply)[0]) == 3001
    assert reply.text == f"Столбцы: Город; Выручка.\n\nВ файле 3 000 строк.\n{COUNTED}"


async def test_a_file_that_stays_cut_says_so(show):
    reply = await show([CITY, SALES], cities(200), cut=True)
    assert "обрезан" in reply.text and "обрезан" in sheets(reply)[1][0][0]


async def test_excels_limits_are_stated(show, monkeypatch):
    monkeypatch.setattr(workbook, "MAX_ROWS", 1500)
    reply = await show([CITY, SALES], cities(200), cut=True, more=stream(10**9))
    data, about = sheets(reply)
    assert len(data) == 1501
    assert "не больше 1 500 строк" in reply.text and plain(about[0][0]) in reply.text
    reply = await show([CITY, SALES], [("я" * 40_000, 1)], "table")
    assert "32 767 знаков" in reply.text and len(sheets(reply)[0][1][0]) == 32_767


async def test_memory_does_not_grow_with_the_rows(show):
    peaks = []
    for batches in (2, 20):
        tracemalloc.start()
        await show([CITY, SALES], cities(200), cut=True, more=stream(batches))
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[1] < peaks[0] + 500_000


@pytest.mark.parametrize(
    ("grain", "pattern"),
    [("week", "dd.mm.yyyy"), ("month", '"апрель "yyyy'), ("quarter", '"2 кв. "yyyy'), ("year", "yyyy")],
)
async def test_a_month_is_a_date_that_reads_as_a_month(show, grain, pattern):
    reply = await show([Heading("Период", "time", grain=grain), SALES], [(date(2025, 4, 1), 5)], "table")
    cell = openpyxl.load_workbook(reply.file).active["A2"]
    assert (cell.value, cell.number_format) == (datetime(2025, 4, 1), pattern)
