"""How many planted drops the test for an unusual day finds, and how many false alarms it raises, by noise."""

import random
from datetime import date, timedelta
from statistics import fmean

from pipeline.briefing.unusual import HISTORY, deviation

FIRST = date(2025, 1, 6)
JUDGED_DAYS = 180
DROPS = 6  # In each series. They stay in it, so they are part of the later days' history.


def noisy_series(seed: int, noise: float, growth: float = 0) -> dict[date, float]:
    """Each seed has a weekly pattern of its own. `growth` is per day."""
    chance = random.Random(seed)
    week = [chance.uniform(600, 1400) for _ in range(7)]
    days = range(HISTORY.days + JUDGED_DAYS)
    return {FIRST + timedelta(day): week[day % 7] * (1 + growth) ** day * chance.gauss(1, noise) for day in days}


def measure(seeds: range, noise: float, growth: float = 0) -> tuple[float, float]:
    """The share of 30% drops that are found, and the false alarms in 30 days."""
    found: list[bool] = []
    false_alarms: list[bool] = []
    for seed in seeds:
        series = noisy_series(seed, noise, growth)
        judged = list(series)[HISTORY.days :]
        planted = random.Random(seed).sample(judged, DROPS)
        series |= {day: series[day] * 0.7 for day in planted}
        for day in judged:
            seen = deviation(series, day)
            (found if day in planted else false_alarms).append(bool(seen and seen.is_unusual()))
    return fmean(found), 30 * fmean(false_alarms)


if __name__ == "__main__":
    for level in (0.03, 0.05, 0.07, 0.08, 0.1):
        share, alarms = measure(range(1000, 1050), level)
        print(f"noise {level:.0%}: {share:.0%} found, {alarms:.1f} false alarms a month")
