"""The figures are worked out by hand from the rules in tests/support/rentals.py."""

from datetime import date

import duckdb
import pytest

from tests.support.rentals import DOCKS, RIDES, TARGETS, plain

# The North has made 3,200, and has 13 weekdays of 200 and 6 weekend days of 400 to come.
NORTH = (3200, 9300, 8200, 8200, 8200, (9300 - 3200) / 19)
BY_DAY = TARGETS.replace("grain: month", "").replace("table: targets", "table: daily_targets")


def figures(reply):
    """So far, the plan, the estimate with its two ends, and what a day must bring."""
    (row,) = reply.result.rows
    return pytest.approx(row)


async def test_the_whole_months_plan_against_an_estimate_by_weekday(hire):
    reply = await (await hire()).say("will North hit the plan in March?")
    assert figures(reply) == NORTH and reply.format == "chart"
    assert reply.text.count("most likely be missed") == 1 and "This is an estimate" in reply.text


async def test_what_a_day_must_bring_comes_first_when_it_is_asked(hire):
    chat = await hire()
    await chat.say("выполнит ли Север план?", form="text")
    reply = await chat.say("а сколько нужно в день?", form="text")
    assert figures(reply) == NORTH
    assert (
        "Нужно 321,05 $ в день: до плана 6 100 $, а впереди 19 дней. Обычно в такие дни выходит 263 $."
        in plain(reply).splitlines()[:2]
    )


async def test_an_uneven_history_gives_a_range(hire):
    [(so_far, _, estimate, low, high, _)] = (
        await (await hire()).say("will East hit the plan", form="text")
    ).result.rows
    # In 4 weeks Fir halved 1 Thursday, 1 Friday and 2 of each other weekday. 5 March lost 135 more.
    monday, wednesday, thursday, saturday = 200 - 100 / 4, 200 - 235 / 4, 200 - 50 / 4, 400 - 200 / 4
    assert estimate == pytest.approx(2265 + (3 + 2) * monday + 2 * wednesday + 6 * thursday + 6 * saturday)
    assert so_far < low < estimate < high


async def test_the_quarter(hire):
    reply = await (await hire()).say("will North meet the plan this quarter?", form="text")
    assert figures(reply) == (18200, 27900, 23200, 23200, 23200, 9700 / 19)


async def test_on_the_first_day_of_a_month(hire):
    reply = await (await hire(today=date(2025, 3, 1))).say("will North hit the plan")
    assert figures(reply) == (0, 9300, 8200, 8200, 8200, 300)


async def test_each_member_with_the_furthest_from_its_plan_first(hire):
    reply = await (await hire()).say("who will miss the plan?")
    assert [row[0] for row in reply.result.rows] == ["North", "East", "South"]
    assert reply.result.rows[0][1:] == pytest.approx(NORTH)


async def test_a_month_that_is_over_needs_no_estimate(hire):
    reply = await (await hire()).say("выполнит ли Юг план за февраль", form="text")
    assert figures(reply) == (7200, 6200, None, None, None, None) and "выполнен." in reply.text


async def test_a_plan_for_what_should_be_low_is_a_limit(hire):
    chat = await hire(RIDES.replace("SUM(fare), unit", "SUM(fare), better: lower, unit"), DOCKS, TARGETS)
    assert "most likely stay within" in (await chat.say("will North meet the plan", form="text")).text
    assert "most likely be exceeded" in (await chat.say("will South meet the plan", form="text")).text


@pytest.mark.parametrize(
    ("targets", "text", "why"),
    [
        (None, "will North hit the plan", "no plan for “Revenue”"),
        (
            BY_DAY,
            "will North hit the plan",
            "only up to 20 March",
        ),
        (TARGETS, "will North hit the plan this week", "kept by longer periods"),
        (TARGETS, "will we hit the plan for Member", "not kept at this level"),
        (TARGETS, "forecast of rides for this month", "no plan for “Rides”"),
    ],
)
async def test_without_a_whole_plan_there_is_an_estimate_and_no_verdict(hire, targets, text, why):
    reply = await (await hire(RIDES, DOCKS, *filter(None, [targets]))).say(text, form="text")
    [(_, plan, estimate, _, _, needed)] = reply.result.rows
    assert estimate and (plan, needed) == (None, None) and why in plain(reply) and "likely" not in reply.text


async def test_a_short_history_gives_no_estimate(hire):
    reply = await (await hire(RIDES, DOCKS, today=date(2024, 1, 15))).say("revenue forecast for this month")
    assert figures(reply) == (8640, None, None, None, None, None) and "three weeks" in reply.text


@pytest.mark.parametrize(
    "text",
    [
        "выполним ли план в апреле 2025",
        "выполним ли годовой план",
        "revenue forecast for this year",
        "прогноз выручки до конца года",
        "forecast revenue for next month",
        "revenue forecast for tomorrow",
        "average fare forecast for this month",
    ],
)
async def test_what_cannot_be_foreseen_is_declined(hire, text):
    assert (await (await hire()).say(text)).kind == "decline"


async def test_old_data_gives_no_estimate(hire):
    assert (await (await hire(today=date(2025, 3, 30))).say("will we hit the plan")).kind == "decline"


async def test_it_keeps_to_the_askers_rows(hire):
    assert figures(await (await hire(rows={"zone": "North"})).say("will we hit the plan", form="text")) == NORTH


async def test_the_demos_plan_runs_to_the_end_of_june(shop, demo_path):
    with duckdb.connect(demo_path, read_only=True) as database:
        june = "SELECT sum(fact_rto)::DOUBLE, sum(plan_rto)::DOUBLE, max(plan_date) FROM sales_plan"
        fact, plan, last = database.execute(f"{june} WHERE plan_date > '2025-05-31'").fetchone()
    for text in ("Выполним ли план в июне?", "выполним ли план по выручке"):
        row = (await shop.say(text, form="text")).result.rows[0]
        assert (*row[:2], row[-1]) == pytest.approx((fact, plan, (plan - fact) / 12)) and last == date(2025, 6, 30)
    assert len((await shop.say("факт по дням за июнь", form="text")).result.rows) == 18
