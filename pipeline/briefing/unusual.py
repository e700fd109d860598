"""Whether a day stands out in a daily series that has a weekly rhythm."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from math import log, sqrt
from statistics import NormalDist, fmean, median

HISTORY = timedelta(weeks=8)  # How much of the series before the day is looked at.
FEWEST_WEEKS = 3  # With fewer of the same weekday, a day cannot be judged.
LEVEL_DAYS = 14
FALSE_ALARMS = 1 / 33  # The share of ordinary days that stand out by chance, if their noise is normal.
SMALLEST_CHANGE = 0.1  # However steady a series is, a smaller change is no news.


@dataclass(frozen=True)
class Deviation:
    """A day's value beside what the weeks before it suggest."""

    day: date
    value: float
    expected: float  # Never zero.
    noise: float  # The standard deviation of an ordinary day, in the value's unit.
    days: int  # Of history.

    @property
    def change(self) -> float:
        """A drop of 30% is -0.3."""
        return (self.value - self.expected) / abs(self.expected)

    def is_unusual(self, among: int = 1) -> bool:
        """`among` is how many series are watched together. The bar rises with it, so false alarms do not add up."""
        normal = -NormalDist().inv_cdf(FALSE_ALARMS / 2 / among)
        # The noise is only an estimate, so this is Student's quantile, with a degree of freedom for every third day.
        bar = normal * (1 + (normal**2 + 1) / (4 * self.days / 3))
        # A small shop's takings often treble, and cannot fall as far, so a rise is measured on a logarithmic scale.
        ratio = self.value / self.expected
        distance = (log(ratio) if ratio > 1 else 1 - ratio) * abs(self.expected)
        return abs(self.change) >= SMALLEST_CHANGE and distance > bar * self.noise


def deviation(series: Mapping[date, float], day: date) -> Deviation | None:
    """None if the day cannot be judged: it is unknown, its history is short, or its weekday is usually zero.

    A day that the series lacks is unknown, so give a zero where no rows mean zero. Later days are not looked at.
    """
    past = {each: series[each] for each in sorted(series) if day - HISTORY <= each < day}
    weekdays: dict[int, list[float]] = {}
    for each, value in past.items():
        weekdays.setdefault(each.weekday(), []).append(value)
    usual = {weekday: _middle(values) for weekday, values in weekdays.items() if len(values) >= FEWEST_WEEKS}
    if day not in series or not usual.get(day.weekday()):
        return None
    # With the weekday divided out, what is left of a day is the level of its time and its noise.
    levels = [value / usual[each.weekday()] for each, value in past.items() if usual.get(each.weekday())]
    level, weeks = _middle(levels[-LEVEL_DAYS:]), len(weekdays[day.weekday()])
    if level <= 0:
        return None
    # The past days have shaped their own weekday's mean and this one has not, so it strays further than they do.
    noise = _spread(levels) * sqrt((weeks + 1) / (weeks - 1))
    expected = usual[day.weekday()] * level
    return Deviation(day, series[day], expected, noise * abs(usual[day.weekday()]) * max(level, 1), len(levels))


def _middle(values: Sequence[float]) -> float:
    """The mean without the extremes, so that a holiday does not move it."""
    cut = (len(values) + 2) // 5
    return fmean(sorted(values)[cut : len(values) - cut])


def _spread(levels: Sequence[float]) -> float:
    """The standard deviation around the level of the time, so that growth is not taken for noise."""
    stretches = [levels[max(0, end - LEVEL_DAYS) : end] for end in range(len(levels), 0, -LEVEL_DAYS)]
    centres = map(median, stretches)
    distances = sorted(abs(it - centre) for stretch, centre in zip(stretches, centres, strict=True) for it in stretch)
    furthest = 2 * distances[len(distances) * 8 // 10]  # A holiday counts as no more than a very noisy day.
    return sqrt(fmean(min(distance, furthest) ** 2 for distance in distances))
