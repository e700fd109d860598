"""Which columns, and which filters, of different tables are the same thing."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import combinations

from knowledge.cards import NOT_THE_SAME, Card, CardError, Column, Filter
from knowledge.tables import Ref

Entries = Mapping[Ref, Column | Filter]
Pair = tuple[Ref, Ref]


def with_sameness(cards: Mapping[str, Card]) -> dict[str, Card]:
    """Gives all that are one thing the same `same_as`: the `table.name` of the first of them."""
    columns = {Ref(table, name): it for table, card in cards.items() for name, it in card.visible.items()}
    filters = {Ref(table, name): it for table, card in cards.items() for name, it in card.filters.items()}
    column_ids = _identities("columns", columns, _joined(cards), cards)
    filter_ids = _identities("filters", filters, (), cards)
    return {
        table: card.with_entries(
            columns={name: {"same_as": column_ids[Ref(table, name)]} for name in card.visible},
            filters={name: {"same_as": filter_ids[Ref(table, name)]} for name in card.filters},
        )
        for table, card in cards.items()
    }


def _identities(section: str, entries: Entries, joined: Iterable[Pair], cards: Mapping[str, Card]) -> dict[Ref, str]:
    """What a card states comes first, then what a join pairs, then equal titles."""
    groups = {ref: [ref] for ref in entries}
    for ref, entry in entries.items():
        if entry.same_as not in (None, NOT_THE_SAME) and not _merge(groups, ref, Ref.parse(entry.same_as or "")):
            cause = f"would make two {section} of one table the same thing"
            raise CardError(cards[ref.table].file, f"{section}.{ref.name}.same_as", cause)
    unstated = {ref: entry for ref, entry in entries.items() if entry.same_as is None}
    for one, other in (*joined, *_namesakes(unstated)):
        if one in unstated and entries[other].same_as != NOT_THE_SAME:
            _merge(groups, one, other)
    return {ref: ".".join(min(group)) for ref, group in groups.items()}


def _merge(groups: dict[Ref, list[Ref]], one: Ref, other: Ref) -> bool:
    """False, with nothing changed, if one table would then hold the thing twice."""
    if groups[one] is groups[other]:
        return True
    merged = groups[one] + groups[other]
    if len({ref.table for ref in merged}) < len(merged):
        return False
    groups.update(dict.fromkeys(merged, merged))
    return True


def _joined(cards: Mapping[str, Card]) -> Iterator[Pair]:
    """Of two joins to one table, such as a sender and a receiver, neither is the directory's key itself."""
    for table, card in cards.items():
        ways = Counter(join.table for join in card.joins)
        for join in card.joins:
            if ways[join.table] == 1:
                yield from ((Ref(table, ours), Ref(join.table, theirs)) for ours, theirs in join.pairs.items())


def _namesakes(entries: Entries) -> Iterator[Pair]:
    """Where a table has one title twice, only an equal name can tell which of the two is meant."""
    in_table = Counter((ref.table, entry.title.casefold()) for ref, entry in entries.items())
    by_name: defaultdict[Hashable, list[Ref]] = defaultdict(list)
    by_title: defaultdict[Hashable, list[Ref]] = defaultdict(list)
    for ref, entry in entries.items():
        title = entry.title.casefold()
        by_name[title, ref.name.casefold()].append(ref)
        if in_table[ref.table, title] == 1:
            by_title[title].append(ref)
    for refs in (*by_name.values(), *by_title.values()):
        yield from combinations(refs, 2)
