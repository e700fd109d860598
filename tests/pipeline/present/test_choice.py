from datetime import date

import pytest

from pipeline.present.choice import Choice, choose, other_forms
from pipeline.turn.plan import Heading
from tests.support.results import CITY, COMPARISON, COUNT, DAY, SALES, cities, days

HOUR = Heading("Час", "label")


def series(count):
    return [(day, name, value) for day, value in days(5) for name, _ in cities(count)]


RESULTS = {
    "number": ([SALES], [(1,)]),
    "three cities": ([CITY, SALES], cities(3)),
    "twelve cities": ([CITY, SALES], cities(12)),
    "thirty-five cities": ([CITY, SALES], cities(35)),
    "many cities": ([CITY, SALES], cities(300)),
    "averages": ([CITY, COUNT], cities(12)),
    "losses": ([CITY, SALES], [*cities(11), ("Омск", -1)]),
    "names": ([CITY], [row[:1] for row in cities(12)]),
    "many names": ([CITY], [row[:1] for row in cities(200)]),
    "two days": ([DAY, SALES], days(2)),
    "a year of days": ([DAY, SALES], days(365)),
    "days as text": ([DAY, SALES], [(day.isoformat(), value) for day, value in days(30)]),
    "best days": ([DAY, SALES], [(date(2025, 5, day), 40 - place) for place, day in enumerate((8, 1, 30))]),
    "hours": ([HOUR, SALES], [(hour, 5) for hour in range(24)]),
    "three series": ([DAY, CITY, SALES], series(3)),
    "twenty series": ([DAY, CITY, SALES], series(20)),
    "a date for each": ([CITY, DAY, SALES], [(f"Город {value}", day, value) for day, value in days(50)]),
    "long comparison": ([CITY, *COMPARISON], [(name, 2, 1, 1, 100) for name, _ in cities(25)]),
    "comparison": ([CITY, *COMPARISON], [(name, 2, 1, 1, 100) for name, _ in cities(10)]),
}


@pytest.mark.parametrize(
    ("result", "wanted", "proposed", "choice"),
    [
        ("number", None, None, Choice("text")),
        ("three cities", None, None, Choice("text")),
        ("twelve cities", None, None, Choice("bar")),
        ("thirty-five cities", None, None, Choice("table")),
        ("names", None, None, Choice("text")),
        ("many names", None, None, Choice("table")),
        ("two days", None, None, Choice("line")),
        ("a year of days", None, None, Choice("line")),
        ("days as text", None, None, Choice("line")),
        ("best days", None, None, Choice("text")),
        ("three series", None, None, Choice("line")),
        ("twenty series", None, None, Choice("table")),
        ("a date for each", None, None, Choice("table")),
        ("comparison", None, None, Choice("bar")),
        ("long comparison", None, None, Choice("bar")),
        ("three cities", None, "pie", Choice("pie")),
        ("hours", None, "line", Choice("line")),
        ("number", None, "line", Choice("text")),
        ("number", None, "table", Choice("text")),
        ("twelve cities", None, "line", Choice("bar")),
        ("many cities", None, "text", Choice("table")),
        ("number", "table", "text", Choice("table")),
        ("number", "chart", None, Choice("bar")),
        ("thirty-five cities", "chart", "table", Choice("bar")),
        ("thirty-five cities", "text", None, Choice("text")),
        ("twenty series", "chart", None, Choice("line")),
        ("many cities", "pie", None, Choice("pie")),
        ("comparison", "waterfall", None, Choice("waterfall")),
        ("many cities", "text", None, Choice("table", "too_long")),
        ("many cities", "chart", None, Choice("table", "too_many_bars")),
        ("names", "chart", None, Choice("text", "no_figures")),
        ("twelve cities", "line", None, Choice("bar", "no_axis")),
        ("averages", "pie", None, Choice("bar", "no_parts")),
        ("losses", "pie", None, Choice("bar", "no_parts")),
        ("twelve cities", "waterfall", None, Choice("bar", "no_changes")),
    ],
)
def test_choice(shape, result, wanted, proposed, choice):
    assert choose(shape(*RESULTS[result], form=proposed), wanted) == choice


def test_picked_days_are_not_a_series(shape):
    assert choose(shape(*RESULTS["two days"], sql="SELECT a, b FROM t ORDER BY b LIMIT 2"), None) == Choice("text")


def test_a_cut_result_is_not_charted(shape):
    assert choose(shape(*RESULTS["a year of days"], cut=True), "chart") == Choice("table", "incomplete")


@pytest.mark.parametrize(
    ("result", "form", "others"),
    [
        ("number", "text", ()),
        ("three cities", "text", ("chart", "table")),
        ("twelve cities", "bar", ("text", "table")),
        ("a year of days", "line", ("table",)),
        ("names", "text", ("table",)),
        ("many cities", "table", ()),
    ],
)
def test_only_forms_that_work_are_offered(shape, result, form, others):
    assert other_forms(shape(*RESULTS[result]), form) == others
