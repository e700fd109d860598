"""The figures are worked out by hand from the rules in tests/support/rentals.py."""

from datetime import date
from pathlib import Path

import duckdb
import openpyxl
import pytest
import yaml
from PIL import Image
from pydantic import TypeAdapter

from pipeline.turn.dialog import Dialog, Topic
from tests.support.rentals import CARDS, DOCKS, RIDES, TARGETS, plain


def revenue(reply):
    """Its value, the period before, last year and the plan."""
    return pytest.approx(reply.result.rows[0][2:])


async def press(chat, label):
    option = next(it for it in chat.turn.reply.options if it.label == label)
    return await chat.say(option.says, about=chat.turn.topic, edits=option.edits)


async def test_the_month_so_far_against_the_month_before_last_year_and_the_plan(hire):
    reply = await (await hire()).say("how are we doing?")
    # A dock makes 1,600. Elm loses 90 on 5 March, and Fir makes half less 45. The plan is 12 of March's 31 days.
    assert revenue(reply) == (4 * 1600 + 1510 + 755, 6 * 1600, 6 * 1280, 22940 * 12 / 31)
    assert [row[:3] for row in reply.result.rows[1:]] == [
        ("Rides", "", 72),
        ("Average fare", "$", pytest.approx(8665 / 72)),
    ]
    assert plain(reply).splitlines()[:3] == [
        "Briefing for 1–12 March 2025",
        "Revenue: $8,665, −9.7% on 1–12 February, +12.8% on last year, 97.6% of plan.",
        "Rides: 72, 0.0% on 1–12 February, 0.0% on last year.",
    ]
    with Image.open(reply.file) as picture:
        assert picture.height <= picture.width * 1.1
    assert len(reply.text) < 750


async def test_it_tells_the_unusual_day_the_segment_and_who_is_behind(hire):
    reply = await (await hire()).say("how are we doing?")
    day, segment, behind = (line for line in plain(reply).splitlines() if line.startswith("•"))
    assert "5 March, Wednesday was unusual: revenue $415" in day  # Four docks at 100, and 10 and 5.
    assert "“Fir” (dock) stands out: revenue $755 against $1,600 (−52.8%)" in segment
    assert behind.startswith("• Behind plan: East (79%), North (89%).")  # 2,265 of 2,880, and 3,200 of 3,600.


async def test_a_quiet_period_says_so(hire):
    reply = await (await hire(RIDES, DOCKS)).say("how is North doing")
    assert revenue(reply) == (3200, 3200, 2560, None)
    assert "no unusual day" in reply.text and "plan" not in reply.text


async def test_the_running_month_gets_an_estimate(hire):
    # 3,200 so far, and 13 weekdays of 200 and 6 weekend days of 400 to come, against 6,200.
    assert "Estimate for 31 March: about 132% of plan" in plain(await (await hire()).say("how is South doing"))


@pytest.mark.parametrize(
    ("text", "today", "heading", "figures"),
    [
        ("сводка за неделю, Север", (3, 13), "6–12 марта 2025", (1800, 1800, 1440)),
        ("North summary for yesterday", (3, 13), "12 March 2025", (200, 200, 160)),
        ("North summary for yesterday", (3, 11), "10 March 2025", (200, 200, 320)),  # Monday on Monday, not on Sunday.
        ("how is North doing today", (3, 12), "11 March 2025", (200, 200, 160)),  # Today is not over.
        ("how is North doing", (3, 2), "February 2025", (7200, 7800, 5920)),  # March has only just begun.
        ("North summary for this quarter", (1, 11), "1–10 January 2025", (2400, 1920, 1920)),
        ("North summary for this year", (3, 1), "1 January – 28 February 2025", (15000, None, 12160)),
        ("North summary for February 2024", (3, 13), "February 2024", (5920, 6240, None)),
        ("North summary for January 2024", (3, 13), "January 2024", (6240, None, None)),
    ],
)
async def test_periods(hire, text, today, heading, figures):
    reply = await (await hire(RIDES, DOCKS, today=date(2025, *today))).say(text, form="text")
    assert heading in plain(reply).splitlines()[0]
    assert revenue(reply) == (*figures, None)


async def test_a_card_can_align_last_year_by_weekday(hire):
    chat = await hire(RIDES + "last_year: same_weekdays", DOCKS)
    reply = await chat.say("North summary for 10 March", form="text")
    assert revenue(reply) == (200, 200, 160, None) and "2024-03-11" in reply.sql
    assert (await chat.say("revenue in North on 10 March year over year")).result.rows[0][:2] == (200, 160)


async def test_old_data_is_said_to_be_old(hire):
    reply = await (await hire(today=date(2025, 6, 1))).say("how are we doing", form="text")
    assert "1–12 March 2025" in plain(reply) and "loaded up to 12 March 2025" in plain(reply)
    assert "Estimate" not in reply.text


async def test_a_day_that_is_not_fully_loaded_is_left_out(hire):
    reply = await (await hire(RIDES + "complete_until: 2025-03-10", DOCKS)).say("how is North doing", form="text")
    assert revenue(reply) == (2800, 2800, 2240, None)


async def test_a_period_with_no_data_is_declined(hire):
    reply = await (await hire()).say("summary for May 2023")
    assert reply.kind == "decline" and "1 January 2024 – 12 March 2025" in plain(reply)


async def test_cards_name_the_key_metrics(hire):
    rides, docks = (it.replace("sql: SUM(r", "key_metric: true, sql: SUM(r") for it in (RIDES, DOCKS))
    reply = await (await hire(rides.replace("sql: COUNT", "key_metric: true, sql: COUNT"), docks)).say(
        "briefing", form="text"
    )
    assert [row[:4] for row in reply.result.rows] == [("Rides", "", 72, 72), ("Capacity", "", 210, None)]


async def test_a_card_with_no_dates(hire):
    chat = await hire(DOCKS)
    reply = await chat.say("how are we doing")
    assert reply.result.rows == [("Capacity", "", 210, None, None, None)] and reply.format == "chart"
    assert "“East” (zone) comes first: capacity 110" in reply.text
    assert (await chat.say("summary for last week")).kind == "decline"


async def test_a_card_with_a_row_for_each_month(hire):
    reply = await (await hire(TARGETS.replace(", plan_of: rides.revenue", ""), DOCKS)).say("how are we doing")
    assert "February 2025" in reply.text and revenue(reply) == (22940, 22940, None, None)


async def test_two_currencies_are_never_added(hire):
    chat = await hire(RIDES.replace("role: measure", "role: measure, unit_column: currency"), DOCKS)
    reply = await chat.say("how are we doing")
    assert (reply.kind, [it.label for it in reply.options]) == ("clarify", ["Currency: EUR", "Currency: USD"])
    assert revenue(await chat.say("Currency: EUR")) == (3200, 3200, 2560, None)


async def test_it_shows_only_what_the_asker_may_see(hire):
    reply = await (await hire(rows={"zone": "North"})).say("how are we doing", form="text")
    assert revenue(reply) == (3200, 3200, 2560, 3600)
    assert not any(name in repr(reply) for name in ("East", "South", "Fir"))
    reply = await (await hire(tables=("rides", "docks"), hidden=("fare",))).say("how are we doing", form="text")
    assert reply.result.rows == [("Rides", "", 72, 72, 72, None)]


async def test_the_number_of_queries_does_not_grow_with_the_cards(shop, monkeypatch):
    ran, fetch = [], shop.runner.fetch
    monkeypatch.setattr(
        shop.runner,
        "fetch",
        lambda approved, *args, **kwargs: ran.append((approved, kwargs)) or fetch(approved, *args, **kwargs),
    )
    await shop.say("как дела?", form="text")
    assert 5 <= sum(not kwargs.get("fresh") for _, kwargs in ran) <= 21  # The demo has 150 columns.


async def test_with_a_rollup_a_table_of_unknown_size_is_not_scanned(hire, monkeypatch):
    rollup = "rollups: [{table: rides_daily, by: [day, dock], metrics: {revenue: SUM(fare)}}]"
    chat = await hire(RIDES.replace("role: dimension", "role: id") + rollup, *CARDS[1:])
    ran, fetch = [], chat.runner.fetch
    monkeypatch.setattr(
        chat.runner,
        "fetch",
        lambda approved, *args, **kwargs: ran.append((approved.sql, kwargs)) or fetch(approved, *args, **kwargs),
    )
    reply = await chat.say("how are we doing", form="text")
    assert [row[2] for row in reply.result.rows] == [8665]
    assert all("rides_daily" in sql for sql, kwargs in ran if "fare" in sql and not kwargs.get("fresh"))


async def test_buttons_drill(hire):
    chat = await hire()
    await chat.say("how are we doing")
    reply = await press(chat, "Plan by zone")
    assert [row[0] for row in reply.result.rows] == ["South", "North", "East"]
    assert [float(row[-1]) for row in reply.result.rows] == pytest.approx([3200 / 24, 3200 / 36, 2265 / 28.8])
    await chat.say("how are we doing", form="text")
    assert revenue(await press(chat, "Fir")) == (755, 1600, 1280, 1440)
    await chat.say("how are we doing", form="text")
    assert revenue(await press(chat, "5 March")) == (415, 600, 480, 740)


async def test_why_is_about_the_change_that_was_told(hire):
    chat = await hire()
    await chat.say("summary for 10 March", form="text")
    assert "3 March 2025" in plain(await chat.say("why?", form="text"))


async def test_the_demos_longest_caption_loses_no_line(shop):
    pictured, written = [await shop.say("сводка за этот квартал", form=form) for form in ("chart", "text")]
    assert pictured.text == written.text and len(pictured.text) <= 1024


async def test_every_button_of_the_demo_answers(shop):
    for text in ("как дела?", "how is Volga doing", "выполним ли план?"):
        shop.dialog = Dialog()
        options, topic = (await shop.say(text, form="text")).options, shop.turn.topic
        for option in options:
            assert (await shop.say(option.says, about=topic, edits=option.edits)).kind == "answer", option.label


async def test_it_is_stored_and_moves_on_with_the_days(hire):
    chat, stored = await hire(today=date(2025, 3, 4)), TypeAdapter(Topic)
    for text, later in (
        ("how is North doing", 3200),
        ("North summary for yesterday", 200),
        ("North summary for February", 7200),
    ):
        chat.today = date(2025, 3, 10)
        await chat.say(text, form="text")
        chat.today = date(2025, 3, 13)
        reply = await chat.say(about=stored.validate_json(stored.dump_json(chat.turn.topic)))
        assert reply.result.rows[0][2] == later and "2025" not in chat.turn.topic.question


async def test_other_forms(hire):
    chat = await hire()
    await chat.say("how is North doing")
    assert (await chat.say("as text")).file is None
    sheet = openpyxl.load_workbook((await chat.say("in excel")).file).worksheets[0]
    assert [cell.value for cell in sheet[2]] == ["Revenue", "$", 3200, 3200, 2560, pytest.approx(3600)]


async def test_a_greeting_offers_it(hire):
    for greeting in ("привет", "hello"):
        chat = await hire()
        assert revenue(await chat.say((await chat.say(greeting)).options[0].says, form="text")).expected[0] == 8665


async def test_on_the_demo_the_plan_is_found_through_its_own_fact(shop, demo_path):
    with duckdb.connect(demo_path, read_only=True) as database:
        sales = "SELECT sum(sales)::DOUBLE FROM receipts WHERE macroregion = 'Волга 1004' AND sale_date BETWEEN ? AND ?"
        spans = (("2025-06-01", "2025-06-18"), ("2025-05-01", "2025-05-18"), ("2024-06-01", "2024-06-18"))
        plan = sales.replace("sales)", "plan_rto)").replace("receipts", "sales_plan").replace("sale_date", "plan_date")
        figures = [database.execute(*it).fetchone()[0] for it in (*((sales, span) for span in spans), (plan, spans[0]))]
    reply = await shop.say("как дела у Волги?", form="text")
    assert revenue(reply) == tuple(figures)
    assert "Мясо и птица" in reply.text  # It is back after May's shortage.


@pytest.mark.parametrize(
    ("said", "meant"), yaml.safe_load(Path(__file__).with_name("reports.yaml").read_bytes()).items()
)
async def test_what_asks_for_a_report(hire, said, meant):
    chat = await hire()
    for text in said.split(" | "):
        reply = await chat.say(text, form="text")
    assert (reply.question if chat.turn.topic and chat.turn.topic.report else reply.kind) == meant


async def test_a_metric_may_be_called_what_a_report_is(hire):
    chat = await hire(RIDES.replace("title: Revenue", "title: Forecast"), DOCKS)
    assert (await chat.say("forecast for March")).result.rows == [(8665,)]


async def test_a_cards_limit_on_scans_holds(hire):
    chat = await hire(RIDES + "max_days: 31", DOCKS)
    assert (await chat.say("summary for 2024")).kind == "clarify"
    assert (await chat.say("yes", form="text")).result.rows[0][2] == 6 * (262 * 80 + 104 * 160)


@pytest.mark.parametrize("said", ["LFL North in February", "like for like revenue in North | February"])
async def test_like_for_like_is_the_growth_of_comparable_rows(hire, said):
    comparable = "filters: {lfl: {title: LFL, synonyms: [like for like], sql: dock <> 'Ash', like_for_like: true}}"
    chat = await hire(RIDES + comparable, DOCKS)
    for text in said.split(" | "):
        reply = await chat.say(text)
    assert list(map(float, reply.result.rows[0])) == pytest.approx([3600, 2960, 640, 100 * 640 / 2960])


async def test_one_store_is_not_split_by_region(shop):
    labels = [option.label for option in (await shop.say("how is store 1047 doing", form="text")).options]
    assert "By department" in labels and "By territory" not in labels
