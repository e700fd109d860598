"""The test that «почему» puts a segment to, on seeded days whose truth is known."""

import random

import pytest

from pipeline.why.split import Measured, Pair, Point, exceeds_noise, split

SEGMENTS, HISTORY, MONTH = 12, 56, 28
WEEK = (1, 1, 1, 1.1, 1.3, 1.4, 1.1)


def named(dice, drop):
    """The segment that stands out, where the first of twelve lost the part `drop` of its last four weeks."""
    series = [
        [
            size * WEEK[day % 7] * dice.gauss(1, 0.2) * (1 - drop * (not at and day >= HISTORY))
            for day in range(HISTORY + MONTH)
        ]
        for at, size in enumerate(dice.uniform(50, 150) for _ in range(SEGMENTS))
    ]
    totals = [sum(day) for day in zip(*series, strict=True)]
    whole, *parts = (
        Measured(at - 1, Pair(sum(days[HISTORY - MONTH : HISTORY]), sum(days[HISTORY:])))
        for at, days in enumerate((totals, *series))
    )
    first = split(whole, parts)[0]
    days = [(Point(own), Point(total)) for own, total in zip(series[first.measured.label], totals, strict=True)]
    is_real = exceeds_noise(first, whole, days[:HISTORY], Pair(MONTH, MONTH), SEGMENTS)
    return first.measured.label if first.matters(whole) and is_real else None


@pytest.mark.parametrize(("drop", "truth", "at_least"), [(0, None, 85), (0.3, 0, 90)])
def test_chance_is_not_named_and_a_real_drop_is(drop, truth, at_least):
    dice = random.Random(3)
    right = sum(named(dice, drop) == truth for _ in range(100))
    print(f"right in {right} of 100")
    assert right >= at_least
