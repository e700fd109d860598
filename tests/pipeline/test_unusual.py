import random
from datetime import date, timedelta

import pytest

from pipeline.briefing.unusual import deviation
from scripts.measure_unusual import measure, noisy_series

MONDAY = date(2025, 1, 6)
WEEK = (100, 90, 95, 105, 140, 170, 120)


def day(number):
    return MONDAY + timedelta(days=number)


def steady(days, week=WEEK):
    return {day(number): week[number % 7] for number in range(days)}


@pytest.mark.parametrize(("noise", "growth"), [(0.03, 0), (0.05, 0.002), (0.05, -0.002), (0.06, 0)])
def test_nine_in_ten_planted_drops_are_found_with_at_most_one_false_alarm_a_month(noise, growth):
    found, false_alarms = measure(range(8), noise, growth)
    assert found >= 0.9 and false_alarms <= 1


def test_watching_many_series_together_adds_no_false_alarms():
    shops = [noisy_series(seed, 0.08) for seed in range(20)]
    alarms = [any(deviation(shop, day(n)).is_unusual(among=20) for shop in shops) for n in range(56, 116)]
    assert sum(alarms) <= 2


def test_a_spiky_series_raises_no_more_false_alarms():
    chance = random.Random(0)
    series = {day(number): chance.lognormvariate(8, 0.7) for number in range(356)}
    assert sum(deviation(series, day(number)).is_unusual() for number in range(56, 356)) <= 10


def test_a_day_is_set_against_its_own_weekday():
    saturday = deviation(steady(33) | {day(33): 119}, day(33))
    assert (saturday.expected, saturday.change, saturday.is_unusual()) == (170, pytest.approx(-0.3), True)
    assert not deviation(steady(30), day(29)).is_unusual()


def test_a_rise_is_unusual_too_and_a_small_change_never_is():
    assert deviation(steady(28) | {day(28): 130}, day(28)).is_unusual()
    assert not deviation(steady(28) | {day(28): 95}, day(28)).is_unusual()


def test_a_holiday_in_the_past_and_later_days_change_nothing():
    assert deviation(steady(60) | {day(49): 900, day(57): 0}, day(56)).expected == 100


def test_a_deeper_loss_is_a_drop():
    losses = steady(28, [-value for value in WEEK]) | {day(28): -150}
    assert deviation(losses, day(28)).change == -0.5


@pytest.mark.parametrize(
    ("series", "number"),
    [(steady(21), 20), (steady(28), 28), (steady(35, (*WEEK[:6], 0)), 34), ({}, 0)],
    ids=["two weeks of history", "the day is unknown", "closed on Sundays", "empty"],
)
def test_what_cannot_be_judged(series, number):
    assert deviation(series, day(number)) is None
