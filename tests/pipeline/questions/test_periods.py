from datetime import date
from pathlib import Path

import pytest
import yaml

from knowledge.calendar import Calendar
from knowledge.morphology import tokens
from knowledge.period import Period, distance_of, moved_back, previous_distance
from pipeline.link.numbers import find_numbers, find_times
from pipeline.link.periods import find_periods, read_period

TODAY = date(2025, 6, 19)
PHRASES = yaml.load((Path(__file__).parent / "periods.yaml").read_bytes(), yaml.BaseLoader)


def days(text):
    found = [date.fromisoformat(day) for day in text.split()]
    return Period(found[0], found[-1])


@pytest.mark.parametrize(("phrase", "expected"), PHRASES.items())
def test_phrase(phrase, expected):
    split = tokens(phrase)
    whole = [found.period for found in find_periods(split, TODAY, "ru") if (found.start, found.end) == (0, len(split))]
    special = {"unread": set(), "impossible": {None}}
    assert set(whole) == (special[expected] if expected in special else {days(expected)})


def test_an_english_date_that_reads_two_ways_is_not_read():
    assert read_period("04/03/2025", TODAY, "en") is None
    assert read_period("03/14/2025", TODAY, "en").first == date(2025, 3, 14)


@pytest.mark.parametrize(
    ("period", "shift", "expected"),
    [
        ("2025-03-01 2025-03-31", "previous", "2025-02-01 2025-02-28"),
        ("2025-06-01 2025-06-18", "previous", "2025-05-01 2025-05-18"),
        ("2025-04-01 2025-06-30", "previous", "2025-01-01 2025-03-31"),
        ("2025-09-01 2025-09-07", "previous", "2025-08-25 2025-08-31"),
        ("2025-06-16 2025-06-18", "previous", "2025-06-09 2025-06-11"),
        ("2025-06-24 2025-06-30", "previous", "2025-06-17 2025-06-23"),
        ("2025-06-01", "previous", "2025-05-31"),
        ("2025-02-01 2025-02-28", "year", "2024-02-01 2024-02-29"),
    ],
)
def test_period_to_compare_with(period, shift, expected):
    distance = previous_distance(days(period)) if shift == "previous" else distance_of("year")
    assert moved_back(days(period), distance) == days(expected)


@pytest.mark.parametrize(
    ("calendar", "phrase", "expected"),
    [
        (Calendar(fiscal_month=4), "Q1 of fiscal year 2025", "2024-04-01 2024-06-30"),
        (Calendar(fiscal_month=4), "Q4 FY25", "2025-01-01 2025-03-31"),
        (Calendar(fiscal_month=4), "this fiscal year", "2025-04-01 2025-06-19"),
        (Calendar(fiscal_month=4), "прошлый финансовый год", "2024-04-01 2025-03-31"),
        (Calendar(fiscal_month=4), "Q1 2025", "2025-01-01 2025-03-31"),
        (Calendar(fiscal_month=2), "last fiscal quarter", "2025-02-01 2025-04-30"),
        (Calendar(fiscal_month=10, fiscal_named_by="start"), "FY2024", "2024-10-01 2025-09-30"),
        (Calendar(first_weekday=6), "last week", "2025-06-08 2025-06-14"),
        (Calendar(first_weekday=6), "эта неделя", "2025-06-15 2025-06-19"),
        (Calendar(first_weekday=6), "sunday last week", "2025-06-08"),
    ],
)
def test_the_companys_own_calendar(calendar, phrase, expected):
    found = read_period(phrase, TODAY, "en", calendar)
    assert Period(found.first, found.last) == days(expected)


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [
        ("twenty five", [25]),
        ("one hundred fifty thousand", [150_000]),
        ("сто тридцать пять тысяч", [135_000]),
        ("полтора миллиона", [1_500_000]),
        ("пять шесть", [5, 6]),
        ("550k", [550_000]),
        ("<-5", [-5]),
        ("ниже -2,5", [-2.5]),
        ("5-10", [5, 10]),
    ],
)
def test_numbers(phrase, expected):
    assert [value for _, _, value in find_numbers(tokens(phrase), "ru")] == expected


@pytest.mark.parametrize(
    ("phrase", "expected"),
    [("с 18:00 до 21:30", [1080, 1290]), ("after 6pm", [1080]), ("12 am", [0]), ("9 утра", [540]), ("25:00, 18", [])],
)
def test_times_of_day(phrase, expected):
    assert [minutes for _, _, minutes in find_times(tokens(phrase))] == expected
