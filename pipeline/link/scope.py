"""What can be reached from one table, and which of several columns or values a mention means there."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

from knowledge.cards import Card, Column, Named
from knowledge.knowledge import Knowledge
from knowledge.morphology import forms, lemmas, words
from knowledge.tables import Path, Ref, Tables, reachable
from knowledge.values import Hit, ValueIndex
from pipeline.link.mentions import Mention

NAMESAKES = 2  # How many rows may have one name, on average.


@dataclass(frozen=True)
class Scope:
    """Columns or filters with the same title are the same thing, and the nearest table's stands for the others."""

    tables: Tables
    values: ValueIndex
    table: str

    @property
    def card(self) -> Card:
        return self.tables[self.table].card

    @cached_property
    def paths(self) -> dict[str, Path]:
        return reachable(self.tables, self.table)

    @cached_property
    def label(self) -> Ref | None:
        return self.label_of(self.table)

    def label_of(self, table: str) -> Ref | None:
        """The column that names a row of a table with a key: one called as the table is or "name", else the key."""
        card, columns = self.tables[table].card, self.tables[table].columns
        if not card.key:
            return None
        nouns = lemmas(" ".join(card.names))
        called = [
            Ref(table, name)
            for name, column in columns.items()
            if column.role in ("dimension", "id") and all(forms(word) & nouns for word in words(column.title))
        ]
        keyed = [Ref(table, name) for name in card.key if name in columns and len(card.key) == 1]
        names = [Ref(table, name) for name in columns if name.casefold().endswith("name")][:1]
        return next(filter(self._tells_rows_apart, [*called, *names]), None) or next(iter(keyed), None)

    def _tells_rows_apart(self, column: Ref) -> bool:
        """«Услуга» in a table of services rendered names a kind of row, and not one row."""
        counts = self.values.of(column)
        return self.tables[column.table].card.period == "optional" and sum(counts.values()) <= NAMESAKES * len(counts)

    def column(self, ref: Ref) -> Column:
        return self.tables[ref.table].columns[ref.name]

    def thing(self, ref: Ref, kind: str) -> Named | None:
        """A metric, filter or column, unless a reload or a role has taken it away."""
        table = self.tables.get(ref.table)
        if not table:
            return None
        things: dict[str, Mapping[str, Named]] = {"metric": table.card.metrics, "filter": table.card.filters}
        return things.get(kind, table.columns).get(ref.name)

    def own(self, ref: Ref, kind: str = "column") -> Ref | None:
        """The column or filter that stands here for one of any table."""
        if not (thing := self.thing(ref, kind)):
            return None
        same = self._titled.get((kind == "filter", thing.title.casefold()), [])
        nearest = [other for other in same if len(self.paths[other.table]) == len(self.paths[same[0].table])]
        return ref if ref in nearest else nearest[0] if len(nearest) == 1 else None

    def named(self, mention: Mention) -> list[Ref]:
        """The columns or filters here that a mention names."""
        owned = (self.own(name.ref, name.kind) for name in mention.names if name.kind == mention.kind)
        return list(dict.fromkeys(filter(None, owned)))

    def hits(self, mention: Mention, column: Ref | None = None) -> list[Hit]:
        """A mention's values here, or in one column. A value that is named whole rules out those named in part."""
        owned = [
            hit._replace(column=own)
            for hit in mention.hits
            if hit.column.table in self.paths and (own := self.own(hit.column))
        ]
        hits = [hit for hit in owned if column in (None, hit.column)]
        hits = _wholes(hits) or hits
        closest = {hit.column: min(other.unlikeness for other in hits if other.column == hit.column) for hit in hits}
        return list({(hit.column, hit.value): hit for hit in hits if hit.unlikeness == closest[hit.column]}.values())

    def preferred(self, columns: Iterable[Ref]) -> list[Ref]:
        """The first of these columns in the cards' `prefer`, or else all of them."""
        choices = list(dict.fromkeys(columns))
        return next(([ref] for ref in self.prefer if ref in choices), choices)

    def meant(self, mention: Mention) -> Sequence[Hit]:
        hits = self.hits(mention)
        columns = self.preferred(hit.column for hit in hits)
        return [hit for hit in hits if hit.column in columns]

    @cached_property
    def prefer(self) -> list[Ref]:
        names = (name for table in self.paths for name in self.tables[table].card.prefer)
        return list(dict.fromkeys(filter(None, map(self.by_name, names))))

    @cached_property
    def hierarchies(self) -> list[list[Ref]]:
        chains = (chain for table in self.paths for chain in self.tables[table].card.hierarchies)
        return [list(filter(None, map(self.by_name, chain))) for chain in chains]

    def by_name(self, name: str) -> Ref | None:
        return next((self.own(Ref(table, name)) for table in self.paths if name in self.tables[table].columns), None)

    @cached_property
    def _titled(self) -> dict[tuple[bool, str], list[Ref]]:
        titled: dict[tuple[bool, str], list[Ref]] = {}
        for name in self.paths:
            for is_filter, things in enumerate((self.tables[name].columns, self.tables[name].card.filters)):
                for own, thing in things.items():
                    titled.setdefault((bool(is_filter), thing.title.casefold()), []).append(Ref(name, own))
        return titled


def _wholes(hits: Sequence[Hit]) -> list[Hit]:
    """«Солнечный» is all of «Солнечный город» but its generic word, and as good a start of «Солнечный берег»."""
    wholes, starts = ([hit for hit in hits if hit.fit == fit] for fit in ("whole", "start"))
    shortened = {hit.column for hit in wholes if any(hit[:2] == start[:2] for start in starts)}
    rivals = {hit.column for hit in starts if hit.column in shortened and all(hit[:2] != own[:2] for own in wholes)}
    return [hit for hit in wholes if hit.column not in rivals] + [hit for hit in starts if hit.column in rivals]


_scopes: WeakKeyDictionary[Knowledge, dict[str, Scope]] = WeakKeyDictionary()


def scope_of(knowledge: Knowledge, table: str) -> Scope:
    return _scopes.setdefault(knowledge, {}).setdefault(table, Scope(knowledge.tables, knowledge.values, table))
