"""What a query can reach from one table through its joins."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from knowledge.cards import Card, Column, Entity, Filter
from knowledge.tables import Path, Ref, Tables, reachable


@dataclass(frozen=True)
class Scope:
    """Of several columns or filters that are the same thing, the nearest table's stands for the others."""

    tables: Tables
    table: str

    @property
    def card(self) -> Card:
        return self.tables[self.table].card

    @cached_property
    def paths(self) -> dict[str, Path]:
        return reachable(self.tables, self.table)

    @cached_property
    def time(self) -> Ref | None:
        """The date column that a period filters: the table's own, or that of the table which dates its rows."""
        dated = self.card.dated_by if self.card.dated_by in self.paths else self.table
        time = self.tables[dated].card.time
        return Ref(dated, time) if time else None

    def column(self, ref: Ref) -> Ref | None:
        """The column here that stands for one of any table."""
        return self._nearest(ref, find_column(self.tables, ref), self._columns)

    def filter(self, ref: Ref) -> Ref | None:
        """The filter here that stands for one of any table."""
        return self._nearest(ref, find_filter(self.tables, ref), self._filters)

    def entity(self, column: Ref) -> tuple[str, Entity] | None:
        """The entity that a column is the key or the name of, with the table that declares it."""
        own = self.column(column)
        for table in self.paths if own else ():
            for entity in self.tables[table].card.entities.values():
                if any(name and self.column(Ref(table, name)) == own for name in (entity.key, entity.name)):
                    return table, entity
        return None

    @cached_property
    def prefer(self) -> list[Ref]:
        """The columns that the cards prefer, first the table's own."""
        # A joined card's `country` is the one nearest to that card, even if another is nearer to this one.
        scopes = (Scope(self.tables, table) for table in self.paths)
        refs = (scope.by_name(name) for scope in scopes for name in scope.card.prefer)
        return list(dict.fromkeys(filter(None, (self.column(ref) for ref in refs if ref))))

    @cached_property
    def hierarchies(self) -> list[list[Ref]]:
        chains = (chain for table in self.paths for chain in self.tables[table].card.hierarchies)
        return [list(filter(None, map(self.by_name, chain))) for chain in chains]

    def by_name(self, name: str) -> Ref | None:
        return next((self.column(Ref(table, name)) for table in self.paths if name in self.tables[table].columns), None)

    def _nearest(self, ref: Ref, found: Column | Filter | None, same: Mapping[str | None, list[Ref]]) -> Ref | None:
        refs = same.get(found.same_as, []) if found else []
        nearest = [other for other in refs if len(self.paths[other.table]) == len(self.paths[refs[0].table])]
        return ref if ref in nearest else nearest[0] if len(nearest) == 1 else None

    @cached_property
    def _columns(self) -> dict[str | None, list[Ref]]:
        return _by_thing({table: self.tables[table].columns for table in self.paths})

    @cached_property
    def _filters(self) -> dict[str | None, list[Ref]]:
        return _by_thing({table: self.tables[table].card.filters for table in self.paths})


def find_column(tables: Tables, ref: Ref) -> Column | None:
    """None where a reload or a role has taken it away."""
    return tables[ref.table].columns.get(ref.name) if ref.table in tables else None


def find_filter(tables: Tables, ref: Ref) -> Filter | None:
    return tables[ref.table].card.filters.get(ref.name) if ref.table in tables else None


def _by_thing(entries: Mapping[str, Mapping[str, Column | Filter]]) -> dict[str | None, list[Ref]]:
    """After loading, the columns that are one thing all have the same `same_as`."""
    same: dict[str | None, list[Ref]] = {}
    for table, own in entries.items():
        for name, entry in own.items():
            same.setdefault(entry.same_as, []).append(Ref(table, name))
    return same
