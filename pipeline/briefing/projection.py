"""What the rest of a period is likely to bring, from a daily series with a weekly rhythm."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import dropwhile
from math import sqrt
from statistics import NormalDist, fmean, variance

from knowledge.period import Period

WEEK = 7
# The means are of fewer weeks than the noise is, so that they do not lag far behind a business that grows.
RECENT_WEEKS, MOST_WEEKS, FEWEST_WEEKS = 4, 8, 3
HISTORY = timedelta(weeks=MOST_WEEKS)
CONFIDENCE = 0.9


@dataclass(frozen=True)
class Projection:
    days: Mapping[date, float]  # What each day to come is expected to bring.
    margin: float  # Half the width of the range around their sum.
    weeks: int  # Those that the means are of.

    @property
    def total(self) -> float:
        return sum(self.days.values())


def project(series: Mapping[date, float], ahead: Period) -> Projection | None:
    """Each day ahead gets the mean of its weekday over the last weeks. None if there are too few of them.

    The series has every day up to the one before `ahead`. Zeros at its start are the time before a store opened.
    """
    past = list(dropwhile(lambda day: not series[day], sorted(day for day in series if day < ahead.first)))
    weeks = min(MOST_WEEKS, len(past) // WEEK)
    if weeks < FEWEST_WEEKS:
        return None
    past = past[-weeks * WEEK :]
    weekdays = {past[place].weekday(): [series[day] for day in past[place::WEEK]] for place in range(WEEK)}
    recent = min(RECENT_WEEKS, weeks)
    days = {day: fmean(weekdays[day.weekday()][-recent:]) for day in days_of(ahead)}

    # A sum of n days misses by the noise of each, and n times by the error of the mean that stands for them.
    counts = Counter(day.weekday() for day in days)
    by_days = sum(variance(weekdays[weekday]) * (count + count**2 / recent) for weekday, count in counts.items())
    # Good and bad days come in runs, which shows only in how whole weeks differ.
    totals = [sum(series[day] for day in past[start : start + WEEK]) for start in range(0, len(past), WEEK)]
    weeks_ahead = ahead.days / WEEK
    by_weeks = variance(totals) * (weeks_ahead + weeks_ahead**2 / recent)
    return Projection(days, _student(weeks - 1) * sqrt(max(by_days, by_weeks)), recent)


def days_of(period: Period) -> list[date]:
    return [period.first + timedelta(days=count) for count in range(period.days)]


def _student(freedom: int) -> float:
    """Student's two-sided quantile for CONFIDENCE, by the first terms of Fisher's expansion."""
    normal = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)
    return (
        normal
        + (normal**3 + normal) / (4 * freedom)
        + (5 * normal**5 + 16 * normal**3 + 3 * normal) / (96 * freedom**2)
    )
