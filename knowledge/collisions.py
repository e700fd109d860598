"""Words that the cards give to two different things, so that the bot would have to ask which is meant."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

from sqlglot import exp

from knowledge.cards import Card, Finding
from knowledge.morphology import lemma, words
from knowledge.tables import Tables, card_sql


class _Thing(NamedTuple):
    file: str
    key: str
    names: tuple[str, ...]
    stands_for: frozenset[str] = frozenset()  # The keys of the columns, or the value, whose name it may have.


def collisions(tables: Tables) -> list[Finding]:
    cards = [table.card for table in tables.values()]
    rivals = [
        [_Thing(card.file, "title", card.names) for card in cards],
        [metric for card in cards for metric in _metrics(card)],
        *([*_metrics(card), *_filters(card), *_columns(card), *_aliases(card)] for card in cards),
    ]
    return list(dict.fromkeys(finding for things in rivals for finding in _shared_names(things)))


def _shared_names(things: Iterable[_Thing]) -> Iterator[Finding]:
    named: defaultdict[tuple[str, ...], dict[_Thing, str]] = defaultdict(dict)
    for thing in things:
        for name in thing.names:
            named[tuple(map(lemma, words(name)))].setdefault(thing, name)
    for sharers in named.values():
        for first, second in combinations(sharers, 2):
            if not _are_one(first, second):
                other = first.key if first.file == second.file else f"{first.key} in {first.file}"
                yield Finding(second.file, second.key, f"{sharers[second]!r} also names {other}")


def _are_one(first: _Thing, second: _Thing) -> bool:
    return second.key in first.stands_for or (".aliases." in first.key and first.stands_for == second.stands_for)


def _metrics(card: Card) -> list[_Thing]:
    return [_Thing(card.file, f"metrics.{name}", it.names, _made_of(it.sql, card)) for name, it in card.metrics.items()]


def _filters(card: Card) -> list[_Thing]:
    return [_Thing(card.file, f"filters.{name}", it.names, _made_of(it.sql, card)) for name, it in card.filters.items()]


def _columns(card: Card) -> list[_Thing]:
    return [_Thing(card.file, f"columns.{name}", column.names) for name, column in card.visible.items()]


def _aliases(card: Card) -> list[_Thing]:
    """A value that two columns hold may have the same alias in both."""
    return [
        _Thing(card.file, f"columns.{name}.aliases.{value}", said, frozenset([str(value)]))
        for name, column in card.visible.items()
        for value, said in column.aliases.items()
    ]


def _made_of(sql: str | None, card: Card) -> frozenset[str]:
    """A metric or a filter may go by the name of its only column, or of a flag that picks its rows."""
    names = {column.name for column in card_sql(sql).find_all(exp.Column)} if sql else set()
    flags = {name for name, column in card.visible.items() if column.role == "flag"}
    return frozenset(f"columns.{name}" for name in names if len(names) == 1 or name in flags)
