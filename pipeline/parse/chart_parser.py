"""A chart parser for grammar.txt: finds every phrase in a reading, and the cheapest ways to cover it with parts."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import product
from typing import Any, NamedTuple

from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import Mention, Reading
from pipeline.parse.problems import Ambiguous, NotUnderstood
from pipeline.query import Unfit

PART = 10  # What one more part costs, so that the longest phrases win.
MOST_COVERS = 24
BOUNDARIES = frozenset({"comma", "and", "preposition", "by", "with"})
_SYMBOL = re.compile(r"(?P<passed>\$?)(?P<categories>[\w|]+)(?:\[(?P<tags>.*)\])?(?P<optional>\??)(?:>(?P<slot>\w+))?")


class Symbol(NamedTuple):
    categories: frozenset[str]
    needs: tuple[frozenset[str], ...]  # One tag of each set.
    bans: frozenset[str]
    crosses: tuple[tuple[str, str], ...]  # The links that may stand before it, each with the boundary that it is.
    slot: str


class Rule(NamedTuple):
    category: str
    symbols: tuple[Symbol, ...]
    action: str
    cost: int


class Phrase(NamedTuple):
    category: str
    end: int
    value: Any
    links_before: frozenset[str]  # The links before its first word.
    traits: frozenset[str]  # The kinds, subclasses and grammar of all its words.
    cost: int = 0
    doubts: tuple[Ambiguous, ...] = ()  # Worth asking about only if the whole message is understood.


Act = Callable[[str, Mapping[str, Any]], tuple[Any, tuple[Ambiguous, ...]]]


class OutOfBudget(Exception):
    pass


@dataclass
class Budget:
    """Steps of work that reading one message may still take. A phrase takes a step for each of its mentions."""

    steps: int = 4_000

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise OutOfBudget


class ParseChart:
    def __init__(self, reading: Reading, act: Act, budget: Budget) -> None:
        self._reading, self._act, self._budget = reading, act, budget
        self._starting: list[list[Phrase]] = [[] for _ in range(len(reading) + 1)]
        for start in reversed(range(len(reading))):  # From the end, so that all that a rule may go on with is known.
            self._fill(start)

    def covers(self) -> list[tuple[int, tuple[Phrase, ...]]]:
        """Those with the fewest parts, cheapest first. Raises NotUnderstood where there is none."""
        parts = [[it for it in phrases if it.category == "part"] for phrases in self._starting]
        best: dict[int, list[tuple[int, tuple[Phrase, ...]]]] = {len(self._reading): [(0, ())]}
        for start in reversed(range(len(self._reading))):
            found = [(PART + it.cost + cost, (it, *rest)) for it in parts[start] for cost, rest in best[it.end]]
            found.sort(key=lambda cover: cover[0])
            best[start] = [cover for cover in found[:MOST_COVERS] if cover[0] < found[0][0] + PART - 1]
        if not best[0]:
            placed = {at for start, own in enumerate(parts) for it in own for at in range(start, it.end)}
            raise NotUnderstood(*(word for at, word in enumerate(self._reading) if at not in placed))
        return best[0]

    def _fill(self, start: int) -> None:
        found, seen = self._starting[start], set()
        found.append(_word(self._reading[start], start))
        for first in found:  # The list grows as it is read.
            for rule in rules().get(first.category, ()):
                for children in self._matches(rule.symbols[1:], (first,)) if _has_tags(first, rule.symbols[0]) else ():
                    self._budget.spend(children[-1].end - start)
                    with suppress(NotUnderstood, Unfit):  # The types do not fit, so it is no phrase.
                        if (phrase := self._built(rule, children))[:6] not in seen:
                            seen.add(phrase[:6])
                            found.append(phrase)

    def _matches(self, symbols: Sequence[Symbol], before: tuple[Phrase, ...]) -> Iterator[tuple[Phrase, ...]]:
        if not symbols:
            yield before
            return
        symbol = symbols[0]
        for it in self._starting[before[-1].end]:
            if it.category in symbol.categories and _is_joined(it, symbol) and _has_tags(it, symbol):
                yield from self._matches(symbols[1:], (*before, it))

    def _built(self, rule: Rule, children: Sequence[Phrase]) -> Phrase:
        slots = {symbol.slot: it.value for symbol, it in zip(rule.symbols, children, strict=True) if symbol.slot}
        value, doubts = self._act(rule.action, slots) if rule.action else (next(iter(slots.values())), ())
        traits = frozenset().union(*(it.traits for it in children))
        doubts = (*(doubt for it in children for doubt in it.doubts), *doubts)
        cost = rule.cost + sum(it.cost for it in children)
        return Phrase(rule.category, children[-1].end, value, children[0].links_before, traits, cost, doubts)


def _word(mention: Mention, at: int) -> Phrase:
    category = mention.kind.name.lower()
    links_before = frozenset("after_verb" if link == "verb" else link for link in mention.links_before)
    return Phrase(category, at + 1, mention, links_before, mention.traits | {category, mention.detail})


def _is_joined(phrase: Phrase, symbol: Symbol) -> bool:
    return phrase.links_before & BOUNDARIES <= {
        boundary for link, boundary in symbol.crosses if link in phrase.links_before
    }


def _has_tags(phrase: Phrase, symbol: Symbol) -> bool:
    if not (symbol.needs or symbol.bans):
        return True
    tags = phrase.links_before | phrase.traits
    return tags.isdisjoint(symbol.bans) and not any(tags.isdisjoint(choices) for choices in symbol.needs)


@cache
def rules() -> Mapping[str, Sequence[Rule]]:
    """By the category of their first symbol. The head of grammar.txt explains the notation."""
    found: dict[str, list[Rule]] = defaultdict(list)
    links = {
        name: link.split()[0]
        for _, link in vocabulary().words
        for name in link.split()
        if link.split()[0] in BOUNDARIES
    }
    for line in (files("pipeline.parse") / "grammar.txt").read_text(encoding="utf-8").splitlines():
        if not (match := re.match(r"(\w+) += (.*?)(?: +=> (\w+))?(?: +\+(\d))? *(?:#.*)?$", line)):
            continue
        category, pattern, action, cost = match.groups("")
        for chosen in product(*(_symbol(text, links) for text in pattern.split())):
            rule = Rule(category, tuple(filter(None, chosen)), action, int(cost or 0))
            for first in sorted(rule.symbols[0].categories):
                found[first].append(rule)
    return found


def _symbol(text: str, links: Mapping[str, str]) -> list[Symbol | None]:
    """Itself, and None too where it is optional."""
    match = _SYMBOL.fullmatch(text)
    assert match, text
    tags = (match["tags"] or "").split(",")
    needs = tuple(frozenset(tag.split("|")) for tag in tags if tag[:1].isalpha())
    named = {name for tag in tags if not tag.startswith("!") for name in tag.lstrip("~").split("|")}
    symbol = Symbol(
        categories=frozenset(match["categories"].split("|")),
        needs=needs,
        bans=frozenset(tag[1:] for tag in tags if tag.startswith("!")),
        crosses=tuple((name, links.get(name, name)) for name in (BOUNDARIES if "~" in tags else named)),
        slot=match["slot"] or (match["categories"] if match["passed"] else ""),
    )
    return [symbol, None] if match["optional"] else [symbol]
