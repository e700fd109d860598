from datetime import date
from pathlib import Path

import pytest
import yaml

from knowledge.morphology import tokens
from pipeline.link.periods import find_periods, read_period
from pipeline.period import Period, earlier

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
    found = earlier(days(period), shift)
    assert Period(found.first, found.last) == days(expected)
