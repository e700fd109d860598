import random
from datetime import date, timedelta
from statistics import fmean

import pytest

from knowledge.period import Period
from pipeline.briefing.projection import days_of, project
from scripts.backtest import trials

MONDAY = date(2025, 3, 3)


def weeks_before(*weeks):
    values = [value for week in weeks for value in week]
    return {MONDAY - timedelta(days=len(values) - at): value for at, value in enumerate(values)}


def days_ahead(count, skip=0):
    return Period(MONDAY + timedelta(days=skip), MONDAY + timedelta(days=skip + count - 1))


def test_each_day_gets_its_own_weekday():
    projection = project(weeks_before(*[[10, 10, 10, 10, 20, 50, 0]] * 4), days_ahead(13))
    assert list(projection.days.values()) == [10, 10, 10, 10, 20, 50, 0, 10, 10, 10, 10, 20, 50]
    assert (projection.total, projection.margin, projection.weeks) == (220, 0, 4)


def test_only_the_last_four_weeks_count():
    assert project(weeks_before([900] * 7, *[[10] * 7] * 4), days_ahead(7)).total == 70


def test_the_range_is_students_for_one_day():
    # Mondays of 8, 12, 8, 12…: the variance is 32/7, and the table gives 1.895 for 90% at 7 degrees of freedom.
    projection = project(weeks_before(*[[8, 5, 5, 5, 5, 5, 5], [12, 5, 5, 5, 5, 5, 5]] * 4), days_ahead(1))
    assert projection.margin == pytest.approx(1.895 * (32 / 7 * (1 + 1 / 4)) ** 0.5, rel=0.002)


def test_good_and_bad_weeks_widen_the_range():
    # Weeks of 56 and 84 have a variance of 224, which is 7 times what the same days would give apart.
    projection = project(weeks_before(*[[8] * 7, [12] * 7] * 4), days_ahead(7))
    assert projection.margin == pytest.approx(1.895 * (224 * (1 + 1 / 4)) ** 0.5, rel=0.002)


def test_the_weeks_before_an_opening_are_no_history():
    assert project(weeks_before(*[[0] * 7] * 5, *[[10] * 7] * 3), days_ahead(7)).total == 70
    assert project(weeks_before(*[[0] * 7] * 6, *[[10] * 7] * 2), days_ahead(7)) is None


def test_on_seeded_years_the_range_holds_and_weekdays_beat_plain_scaling():
    dice, rhythm = random.Random(1), [1, 1, 1, 1, 1.3, 2.5, 0.2]
    days = days_of(Period(date(2015, 1, 1), date(2024, 12, 31)))
    found = list(trials({day: 100 * rhythm[day.weekday()] * dice.gauss(1, 0.1) for day in days}, "month", 10))
    assert len(found) == 119
    assert 0.85 <= fmean(trial.is_inside for trial in found) <= 0.99
    assert fmean(abs(trial.error) for trial in found) < fmean(abs(trial.plain_error) for trial in found) / 2
