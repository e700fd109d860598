"""The arithmetic: a change divided among segments so that the contributions add up to it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from knowledge.cards import Scalar

NOTABLE = 0.15  # The part of the change that a segment must explain by its own movement to be named.


class Pair(NamedTuple):
    before: float
    now: float


class Measured(NamedTuple):
    """A figure in the two periods. A ratio also has its denominator."""

    label: Scalar | None
    amount: Pair
    base: Pair | None = None

    @property
    def value(self) -> tuple[float | None, float | None]:
        if not self.base:
            return self.amount
        before, now = (amount / base if base else None for amount, base in zip(self.amount, self.base, strict=True))
        return before, now


@dataclass(frozen=True)
class Segment:
    measured: Measured
    contribution: float
    mix: float  # Of a ratio: the part that comes from the segment's changed weight. The rest is its own rate.
    surprise: float  # How much further than the rest it moved the way that is asked about. Negative if less far.
    share: float  # Of the whole, over both periods.

    @property
    def strength(self) -> float:
        """Chance moves a segment by about the root of its size, so that is what its surprise is measured in."""
        return self.surprise / math.sqrt(self.share * (1 - self.share)) if 0 < self.share < 1 else 0

    def stands_out(self, whole: Measured) -> bool:
        before, now = (value or 0 for value in whole.value)
        return self.share < 1 and self.surprise / (1 - self.share) > NOTABLE * abs(now - before)


def split(whole: Measured, parts: Sequence[Measured], way: int) -> list[Segment] | None:
    """Strongest first, where `way` is 1 for a rise and -1 for a fall.

    None where the parts do not add up to the whole, as receipts by category do not.
    """
    pairs = [(whole.amount, [part.amount for part in parts])]
    pairs += [(whole.base, [part.base for part in parts if part.base])] if whole.base else []
    if not all(
        math.isclose(total[at], sum(pair[at] for pair in own), rel_tol=1e-9, abs_tol=1e-6)
        for total, own in pairs
        for at in (0, 1)
    ):
        return None
    segments = [(_of_ratio if whole.base else _of_sum)(whole, part, way) for part in parts]
    return sorted(segments, key=lambda segment: (-segment.strength, -way * segment.contribution))


def _of_sum(whole: Measured, part: Measured, way: int) -> Segment:
    (before, now), (all_before, all_now) = part.amount, whole.amount
    expected = before * all_now / all_before if all_before > 0 and all_now >= 0 else before
    share = (abs(before) + abs(now)) / (abs(all_before) + abs(all_now) or 1)
    return Segment(part, now - before, 0, way * (now - expected), share)


def _of_ratio(whole: Measured, part: Measured, way: int) -> Segment:
    assert whole.base and part.base
    weights = [own / total for own, total in zip(part.base, whole.base, strict=True)]
    overall = [value or 0 for value in whole.value]
    # Measured from the overall level, so that a segment which only grew, at the usual rate, contributes nothing.
    level = sum(overall) / 2
    contribution = (
        part.amount.now / whole.base.now - part.amount.before / whole.base.before - level * (weights[1] - weights[0])
    )
    before, now = part.value
    share = sum(weights) / 2
    rate = share * (now - before) if before is not None and now is not None else 0
    return Segment(
        part, contribution, contribution - rate, way * (contribution - share * (overall[1] - overall[0])), share
    )
