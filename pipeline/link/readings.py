"""The likeliest ways to cover a message with mentions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from heapq import heappop, heappush
from itertools import count

from knowledge.morphology import Token
from pipeline.link.lattice import candidates
from pipeline.link.mentions import LINKS, Candidate, Mention, Reading
from pipeline.turn.context import Context

MOST_READINGS = 60
SLACK = 9  # How much dearer than the best a reading may be: less than one more mention.


def readings(text: str, context: Context, tables: Collection[str] = ()) -> Iterator[tuple[int, Reading]]:
    """Cheapest first, each with its cost. There is always at least one."""
    split, found = candidates(text, context, tables)
    starting: dict[int, list[Candidate]] = defaultdict(list)
    for candidate in found:
        starting[candidate.places[0]].append(candidate)
    for cost, cover in _covers(starting, len(split)):
        yield cost, _folded(cover, split)


def _covers(starting: dict[int, list[Candidate]], length: int) -> Iterator[tuple[int, tuple[Candidate, ...]]]:
    """A* over sets of covered tokens, kept as bits. The estimate is exact, so covers come out in order and lazily."""
    full = (1 << length) - 1
    remaining = {full: 0}

    def moves(covered: int) -> Iterator[tuple[Candidate, int]]:
        for candidate in starting[(~covered & (covered + 1)).bit_length() - 1]:
            bits = sum(1 << place for place in candidate.places)
            # One scattered name at a time keeps the number of states small.
            scattered = len(candidate.places) <= candidate.places[-1] - candidate.places[0]
            if not bits & covered and not (scattered and covered >> candidate.places[0]):
                yield candidate, covered | bits

    def rest(covered: int) -> int:
        if covered not in remaining:
            remaining[covered] = min([candidate.cost + rest(after) for candidate, after in moves(covered)])
        return remaining[covered]

    for place in range(length, -1, -1):  # From the end, so that the recursion stays shallow.
        rest((1 << place) - 1)
    order, given = count(), 0
    heap: list[tuple[int, int, int, int, tuple[Candidate, ...]]] = [(rest(0), 0, 0, 0, ())]
    while heap and given < MOST_READINGS and heap[0][0] <= rest(0) + SLACK:
        total, _, spent, covered, cover = heappop(heap)
        if covered == full:
            given += 1
            yield total, cover
            continue
        for candidate, after in reversed(list(moves(covered))):
            cost = spent + candidate.cost
            heappush(heap, (cost + rest(after), -next(order), cost, after, (*cover, candidate)))


def _folded(cover: Sequence[Candidate], split: Sequence[Token]) -> Reading:
    mentions: list[Mention] = []
    links_before: set[str] = set()
    for candidate in cover:
        if any(mark in split[candidate.places[0]].gap for mark in ",;\n"):
            links_before.add("comma")
        if split[candidate.places[0]].gap.strip() in ("×", "*", "/"):
            links_before.update(("and", "times"))
        if candidate.mention.detail == "pronoun":
            # In «сколько у нас машин» ("how many cars we have"), the preposition belongs to the pronoun.
            links_before -= {"preposition", "origin", "destination", "span", "of", "onto"}
        elif candidate.mention.kind in LINKS:
            links_before.update(filter(None, (candidate.mention.kind, candidate.mention.detail)))
        else:
            mentions.append(replace(candidate.mention, links_before=frozenset(links_before)))
            links_before = set()
    return tuple(mentions)
