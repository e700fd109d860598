"""The arithmetic: a change divided among segments so that the contributions add up to it, and the test for noise."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import NormalDist, fmean
from typing import NamedTuple

from knowledge.cards import Scalar

NOTABLE = 0.15  # The part of the change that a segment must explain by its own movement to be named.
FALSE_FINDINGS = 0.1  # How often some segment, of all those tried, may pass the test by chance.
FEWEST_POINTS = 8


class Pair(NamedTuple):
    before: float
    now: float


class Measured(NamedTuple):
    """A figure on the two sides. A ratio also has its denominator."""

    label: Scalar | None
    amount: Pair
    base: Pair | None = None

    @property
    def value(self) -> tuple[float | None, float | None]:
        if not self.base:
            return self.amount
        before, now = (amount / base if base else None for amount, base in zip(self.amount, self.base, strict=True))
        return before, now

    @property
    def change(self) -> float:
        before, now = self.value
        return (now or 0) - (before or 0)

    @property
    def level(self) -> float:
        return fmean(abs(value or 0) for value in self.value) or 1


class Point(NamedTuple):
    """One day of a segment, or of the whole."""

    amount: float = 0
    base: float = 0


@dataclass(frozen=True)
class Segment:
    measured: Measured
    contribution: float
    surprise: float  # How far it is from having moved like the whole, as a part of the whole's level.
    share: float  # Of the whole, over both sides.
    mix: float = 0  # Of a ratio: the part that comes from the segment's changed weight. The rest is its own rate.

    def strength(self, whole: Measured) -> float:
        """Chance moves a segment by about the root of its size. One that went against the whole counts for half."""
        size = abs(self.surprise) / math.sqrt(self.share * (1 - self.share)) if 0 < self.share < 1 else 0
        return round(size / (2 if self.surprise * whole.change < 0 else 1), 12)

    def matters(self, whole: Measured) -> bool:
        floor = max(NOTABLE * abs(whole.change) / whole.level, 1e-9)
        return self.share < 1 and abs(self.surprise) / (1 - self.share) > floor


def split(whole: Measured, parts: Sequence[Measured]) -> list[Segment]:
    """Strongest first. Empty where the parts do not add up to the whole, as receipts by category do not."""
    if not _add_up(whole.amount, [part.amount for part in parts]):
        return []
    if not whole.base:
        segments = [_of_sum(whole, part) for part in parts]
    elif _add_up(whole.base, [part.base for part in parts if part.base]):
        segments = [_of_ratio(whole, part) for part in parts]
    else:
        segments = [_of_numerator(whole, part) for part in parts]
    return sorted(segments, key=lambda it: (-it.strength(whole), -abs(it.contribution)))


def _add_up(total: Pair, parts: Sequence[Pair]) -> bool:
    return all(math.isclose(total[at], sum(part[at] for part in parts), rel_tol=1e-9, abs_tol=1e-6) for at in (0, 1))


def _of_sum(whole: Measured, part: Measured) -> Segment:
    (before, now), (all_before, all_now) = part.amount, whole.amount
    expected = before * all_now / all_before if all_before > 0 and all_now >= 0 else before
    share = (abs(before) + abs(now)) / (abs(all_before) + abs(all_now) or 1)
    return Segment(part, now - before, (now - expected) / whole.level, share)


def _of_numerator(whole: Measured, part: Measured) -> Segment:
    """One receipt holds many categories, so a category's part of the average is its sales over all the receipts."""
    assert whole.base
    return divided(_of_sum(whole._replace(base=None), part._replace(base=None)), whole.base)


def divided(segment: Segment, base: Pair) -> Segment:
    """A segment of a numerator, as its part of the ratio."""
    label, amount, _ = segment.measured
    own = Measured(label, Pair(amount.before / base.before, amount.now / base.now))
    return replace(segment, measured=own, contribution=own.change)


def _of_ratio(whole: Measured, part: Measured) -> Segment:
    assert whole.base and part.base
    weights = [own / total for own, total in zip(part.base, whole.base, strict=True)]
    # Measured from the overall level, so that a segment which only grew, at the usual rate, contributes nothing.
    level = fmean(value or 0 for value in whole.value)
    contribution = (
        part.amount.now / whole.base.now - part.amount.before / whole.base.before - level * (weights[1] - weights[0])
    )
    share = fmean(weights)
    rate = 0 if None in part.value else share * part.change
    return Segment(part, contribution, (contribution - share * whole.change) / whole.level, share, contribution - rate)


def exceeds_noise(
    segment: Segment, whole: Measured, days: Sequence[tuple[Point, Point]], lengths: Pair, tried: int
) -> bool:
    """Whether a segment's surprise is more than its own ups and downs give, among so many segments `tried`.

    `days` are the segment's and the whole's, in order. `lengths` says how many such days each side has.
    """
    if len(days) < FEWEST_POINTS:
        return True
    if whole.base and segment.measured.base:
        level = fmean(value or 0 for value in whole.value)
        series = [(own.amount - level * own.base, all_.amount - level * all_.base) for own, all_ in days]
        share, spread = segment.share, math.hypot(*(math.sqrt(n) / b for n, b in zip(lengths, whole.base, strict=True)))
    else:
        whole, series = whole._replace(base=None), [(own.amount, all_.amount) for own, all_ in days]
        share = sum(own for own, _ in series) / (sum(all_ for _, all_ in series) or 1)
        # Were it chance, the segment would be as large as on both sides together, and vary as much as that.
        spread = math.sqrt(sum(lengths) * max(1, segment.share / share if share > 0 else 1))
    # From one day to the next, so that a trend or a lasting step is not taken for noise.
    steps = [later - earlier for earlier, later in pairwise(own - share * all_ for own, all_ in series)]
    noise = math.sqrt(fmean(step**2 for step in steps) / 2) * spread / whole.level
    normal = -NormalDist().inv_cdf(FALSE_FINDINGS / 2 / tried)
    # The noise is itself an estimate, and a poor one for a segment that has rows on only a few days.
    freedom = max(1, min(len(steps), sum(own != Point() for own, _ in days)) * 2 / 3)
    student = normal * (1 + (normal**2 + 1) / (4 * freedom))
    return abs(segment.surprise) > student * noise
