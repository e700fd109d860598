"""A run's figures, and what changed between two runs."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import fmean, median

from evaluation.cases import EvaluationError
from evaluation.results import Cost, Played, Run, Scored, Summary, Tally


def summarise(cases: Sequence[Scored]) -> Summary:
    valid = [case for case in cases if case.outcome != "invalid"]
    turns = [turn for case in valid for turn in case.turns]
    formats = [turn.format_right for turn in turns if turn.format_right is not None]
    opinions = [turn.judge.right for turn in turns if turn.judge]
    by_model = [case for case in valid if case.last.planner == "model" and case.last.typed is not None]
    return Summary(
        total=_tally(valid),
        levels=_tallies(valid, lambda case: case.level),
        planners=_tallies(valid, lambda case: case.last.planner or "none"),
        causes=dict(Counter(case.last.cause for case in valid if case.last.cause).most_common()),
        formats_right=sum(formats),
        formats_checked=len(formats),
        judged=len(opinions),
        judged_right=sum(opinions),
        errors=sum(case.last.error is not None for case in cases),
        cost=_cost(turns),
        model_answers=_tallies(by_model, lambda case: "query" if case.last.typed else "raw SQL"),
    )


def percent(count: int, of: int) -> float:
    return 100 * count / of if of else 0


def interval(count: int, of: int) -> tuple[float, float]:
    """Wilson's 95% interval for a share, in percent."""
    if not of:
        return 0, 100
    z = 1.96
    centre, spread = count + z * z / 2, z * math.sqrt(count * (of - count) / of + z * z / 4)
    return max(0, 100 * (centre - spread) / (of + z * z)), 100 * (centre + spread) / (of + z * z)


def _tallies(cases: Sequence[Scored], key: Callable[[Scored], str]) -> dict[str, Tally]:
    groups = defaultdict(list)
    for case in cases:
        groups[key(case)].append(case)
    return {name: _tally(group) for name, group in groups.items()}


def _tally(cases: Sequence[Scored]) -> Tally:
    outcomes = Counter(case.outcome for case in cases)
    asked = [case for case in cases if case.asked]
    right = [case for case in asked if case.outcome == "right"]
    alike = [turn.similarity for case in cases for turn in case.turns if turn.similarity is not None]
    return Tally(
        cases=len(cases),
        right=outcomes["right"],
        declined=outcomes["declined"],
        wrong=outcomes["wrong"],
        asked=len(asked),
        exact=sum(all(turn.exact for turn in case.turns if turn.gold) for case in right),
        subset=len(right),
        similarity=fmean(alike) if alike else None,
    )


def _cost(turns: Sequence[Played]) -> Cost | None:
    timed = [(turn, turn.ms) for turn in turns if turn.ms is not None]
    if not timed:
        return None
    times, calls = sorted(ms for _, ms in timed), sum(turn.model_calls for turn in turns)
    return Cost(
        calls_per_turn=calls / len(timed),
        calls_per_model_turn=calls / sum(turn.model_calls > 0 for turn in turns) if calls else None,
        prompt_chars_per_call=sum(turn.prompt_chars for turn in turns) / calls if calls else None,
        median_ms=median(times),
        p95_ms=times[math.ceil(0.95 * len(times)) - 1],
        median_own_ms=median(ms - turn.warehouse_ms - turn.model_ms for turn, ms in timed),
    )


@dataclass(frozen=True)
class Comparison:
    """Of the cases that both runs have."""

    before: Summary
    after: Summary
    changed: Sequence[tuple[Scored, Scored]]
    left_out: int
    setup: dict[str, tuple[str, str]]  # What differs.

    @property
    def gained(self) -> int:
        return sum(new.outcome == "right" for _, new in self.changed)

    @property
    def lost(self) -> int:
        return sum(old.outcome == "right" for old, _ in self.changed)

    @property
    def chance(self) -> float:
        """How often luck alone splits gains and losses at least this unevenly: the exact McNemar test."""
        flips = self.gained + self.lost
        tail = sum(math.comb(flips, count) for count in range(min(self.gained, self.lost) + 1))
        return min(1.0, float(2 * tail / 2**flips))


def compare(before: Run, after: Run) -> Comparison:
    earlier = {(case.id, case.content): case for case in before.cases if case.outcome != "invalid"}
    later = {(case.id, case.content): case for case in after.cases if case.outcome != "invalid"}
    pairs = [(earlier[key], case) for key, case in later.items() if key in earlier]
    if not pairs:
        raise EvaluationError("the two runs have no case in common")
    setups = {key: (before.setup.get(key, ""), after.setup.get(key, "")) for key in before.setup | after.setup}
    return Comparison(
        before=summarise([old for old, _ in pairs]),
        after=summarise([new for _, new in pairs]),
        changed=[(old, new) for old, new in pairs if old.outcome != new.outcome],
        left_out=len(earlier) + len(later) - 2 * len(pairs),
        setup={key: both for key, both in setups.items() if both[0] != both[1]},
    )
