from datetime import date, datetime
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from evaluation.marks import differing_cells
from evaluation.matching import holds_columns, holds_numbers
from evaluation.results import Shown
from evaluation.summary import interval
from evaluation.trees import parse, rounding
from warehouse.protocol import Result


def result(rows, cut=False):
    return Result(tuple(f"c{at}" for at in range(len(rows[0]) if rows else 1)), rows, cut)


@pytest.mark.parametrize(
    ("gold", "answer", "same"),
    [
        ([("a", 1)], [(1.0, "x", "a")], True),
        ([("a", 1), ("b", 2)], [("a", 2), ("b", 1)], False),
        ([(1, 1)], [(1, 2)], False),
        ([(1,), (1,), (2,)], [(1,), (2,), (2,)], False),
        ([(1,)], [(1,), (1,)], False),
        ([], [], True),
        ([(None,)], [(0,)], False),
        ([("1",)], [(1,)], False),
        ([(True,)], [(1,)], True),
        ([(date(2025, 1, 1),)], [(datetime(2025, 1, 1),)], True),
        ([(date(2025, 1, 1),)], [(datetime(2025, 1, 1, 1),)], False),
        ([(Decimal("0.3"),)], [(0.1 + 0.2,)], True),
        ([(33.3333333,)], [(33.33,)], True),
        ([(33.3333333,)], [(33.3,)], False),
        ([(0.004,)], [(0,)], False),
        ([(0.0041,)], [(0.0012,)], False),
        ([(1517514900,)], [(1517514901,)], False),
        ([(float("nan"),)], [(float("nan"),)], True),
        ([(1.001, 9), (1.002, 3)], [(1.0, 3), (1.0, 9)], True),
        ([("2025-05", 7)], [(date(2025, 5, 1), 7)], True),
        ([("May 2025", 7)], [(date(2024, 5, 1), 7)], False),
        ([("май", 7), ("июнь", 8)], [(date(2025, 5, 1), 7), (date(2025, 6, 1), 8)], True),
        ([(5, 7), (6, 8)], [(date(2025, 5, 1), 8), (date(2025, 6, 1), 7)], False),
        ([(date(2025, 5, 1), 7), (date(2025, 6, 1), 8)], [("05", 7), ("06", 8)], True),
        ([(date(2024, 5, 1),)], [(date(2025, 5, 1),)], False),
        ([(5,)], [(date(2025, 5, 1), 6)], False),
        ([(0,) * 14 + (1,)], [(0,) * 15], False),
    ],
)
def test_rows(gold, answer, same):
    assert holds_columns(result(gold), result(answer), ordered=False) is same


@pytest.mark.parametrize(
    ("sql", "figure", "same"),
    [
        ("SELECT ROUND(AVG(x)) FROM t", 33.4, True),
        ("SELECT ROUND(AVG(x)) FROM t", 33.6, False),
        ("SELECT a FROM (SELECT ROUND(AVG(x), 1) AS a FROM t)", 33.04, True),
        ("SELECT a FROM (SELECT ROUND(AVG(x), 1) AS a FROM t)", 33.4, False),
        ("SELECT SUM(ROUND(x)) FROM t", 33.4, False),
    ],
)
def test_a_figure_may_differ_by_the_gold_query_s_own_rounding(sql, figure, same):
    places = rounding(parse(sql, "duckdb"))
    assert holds_columns(result([(33,)]), result([(figure,)]), ordered=False, places=places) is same


def test_the_cells_that_differ_are_marked_and_shown_however_long_the_result():
    gold = result([(f"shop {at}", at) for at in range(50)])
    answer = result([(0.5 if at == 40 else at, "x", f"shop {at}") for at in reversed(range(50))])
    in_gold, in_answer = differing_cells(gold, answer)
    assert (in_gold, in_answer) == ({40: [1]}, {9: [0]})
    shown = Shown.of("", gold, in_gold)
    assert (len(shown.rows), shown.rows[-1], shown.marked[-1]) == (20, ["shop 40", 40], [1])


def test_order_counts_only_when_asked():
    gold, answer = result([(1,), (2,)]), result([(2,), (1,)])
    assert [holds_columns(gold, answer, ordered=ordered) for ordered in (False, True)] == [True, False]


def test_an_answer_that_was_cut_has_more_rows_than_it_shows():
    assert not holds_columns(result([(1,)]), result([(1,)], cut=True), ordered=False)


def test_numbers_in_any_shape_but_not_among_many():
    gold = result([("May", 1), ("June", 2)])
    answers = ([(2, 1, 100)], [(1,), (3,)], [(1,), (2,), (3,)])
    assert [holds_numbers(gold, result(rows)) for rows in answers] == [True, False, False]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(*[st.sampled_from([None, 0, 1, 2.5, "a"])] * 3), min_size=1, max_size=6), st.randoms())
def test_shuffling_rows_and_columns_changes_nothing_and_changing_a_cell_does(rows, random):
    columns = random.sample(range(3), 3)
    shuffled = [tuple(row[at] for at in columns) for row in random.sample(rows, len(rows))]
    assert holds_columns(result(rows), result(shuffled), ordered=False)
    shuffled[0] = (7, *shuffled[0][1:])
    assert not holds_columns(result(rows), result(shuffled), ordered=False)


def test_interval():
    assert interval(30, 60) == pytest.approx((37.7, 62.3), abs=0.05)
