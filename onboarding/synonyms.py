"""Gives each word to the entry that it fits best, so that it means one thing wherever a question could use it."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from knowledge.cards import Card
from knowledge.tables import card_sql, paths_from
from onboarding.naming import capital, language_of
from onboarding.sketch import Claim, Fit, Section, Sketch
from onboarding.vocabulary import Phrase, lemmatised


@dataclass(frozen=True)
class _Entry:
    table: str
    section: Section
    name: str
    columns: frozenset[str]  # Those that it may share a name with.


def settle_synonyms(sketches: Mapping[str, Sketch], cards: Mapping[str, Card], drafts: Collection[str]) -> None:
    """`cards` are all the cards. Those that are not `drafts` were written by hand, and share none of their words."""
    ways = [set(paths_from(cards, name)) for name in cards]
    # The tables that one question may read beside each.
    reach = {name: {other for tables in ways if name in tables for other in tables} for name in cards}
    entries = {(it.table, it.section, it.name): (it, names) for card in cards.values() for it, names in _entries(card)}
    fits: defaultdict[Phrase, dict[_Entry, Fit]] = defaultdict(dict)
    for entry, names in entries.values():
        for word in names:
            fits[lemmatised(word)][entry] = Fit.TITLE
    claims = [
        (entries[table, claim.section, claim.name][0], claim)
        for table, sketch in sketches.items()
        for claim in sorted(sketch.claims, key=lambda claim: claim.fit)
        if (table, claim.section, claim.name) in entries
    ]
    fresh = [(it, claim) for it, claim in claims if _is_first(fits[lemmatised(claim.word)], it, claim.fit)]
    granted: defaultdict[_Entry, list[Claim]] = defaultdict(list)
    for entry, claim in fresh:
        holders = fits[lemmatised(claim.word)].items()
        if not any(
            _compete(entry, other, reach) and _wins(other, fit, entry, claim.fit, drafts) for other, fit in holders
        ):
            granted[entry].append(claim)
    for entry, own in granted.items():
        card = sketches[entry.table].card
        _add(card if entry.section == "table" else card[entry.section][entry.name], own)


def _is_first(holders: dict[_Entry, Fit], entry: _Entry, fit: Fit) -> bool:
    is_new = entry not in holders
    holders.setdefault(entry, fit)
    return is_new


def _wins(other: _Entry, its_fit: Fit, entry: _Entry, fit: Fit, drafts: Collection[str]) -> bool:
    """Two tables may each have their revenue: the rest of a question tells them apart, or the user is asked."""
    if other.table == entry.table:
        return its_fit <= fit
    return other.table not in drafts or (max(its_fit, Fit.SAME) if other.section == "metrics" else its_fit) < fit


def _compete(entry: _Entry, other: _Entry, reach: Mapping[str, set[str]]) -> bool:
    sections = {entry.section, other.section}
    if entry == other or (entry.table == other.table and len(sections) > 1 and entry.columns & other.columns):
        return False
    if "table" in sections or sections == {"metrics"}:
        return len(sections) == 1
    if entry.table == other.table:
        return True
    # A thing has the same words in every table that refers to it.
    return other.table in reach[entry.table] and "entities" not in sections and "metrics" not in sections


def _entries(card: Card) -> Iterator[tuple[_Entry, tuple[str, ...]]]:
    def made(section: Section, name: str, *columns: str | None) -> _Entry:
        return _Entry(card.table, section, name, frozenset(filter(None, columns)))

    yield made("table", ""), card.names
    yield from ((made("entities", name, it.key, it.name), it.names) for name, it in card.entities.items())
    yield from ((made("metrics", name, _only_column(it.sql)), it.names) for name, it in card.metrics.items())
    yield from ((made("filters", name, _only_column(it.sql)), it.names) for name, it in card.filters.items())
    yield from ((made("columns", name, name), it.names) for name, it in card.visible.items())


def _only_column(sql: str | None) -> str | None:
    names = {column.name for column in card_sql(sql).find_all(exp.Column)} if sql else set()
    return names.pop() if len(names) == 1 else None


def _add(entry: dict[str, Any], claims: list[Claim]) -> None:
    """The first word in the other language that means just the same is its title there. The rest are synonyms."""
    same = (it for it in claims if it.fit == Fit.SAME and it.section != "table")  # A table's words are singular.
    foreign = (it for it in same if language_of(it.word) != language_of(entry["title"]))
    title = next((it.word for it in foreign), None)
    added = {
        "titles": title and {language_of(title): capital(title)},
        "synonyms": [it.word for it in claims if it.word != title],
    }
    keys = list(entry.items())
    place = max(at for at, (key, _) in enumerate(keys) if key in ("title", "role")) + 1
    entry.clear()
    entry.update([*keys[:place], *((key, value) for key, value in added.items() if value), *keys[place:]])
