"""All the loaded knowledge, and each role's view of it."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from knowledge.additions import Addition, lay_over
from knowledge.cards import Card, Example
from knowledge.catalog import build_tables
from knowledge.examples import within_rights
from knowledge.facts import with_found_facts
from knowledge.facts.narrowed import with_visible_facts
from knowledge.facts.probes import Probe
from knowledge.knowledge import Knowledge
from knowledge.loading import read_cards
from knowledge.names import Names
from knowledge.rights import Role, clear_examples, narrow
from knowledge.scan import Counts, Scan, digest, scan
from knowledge.secrecy import OthersValues, without_others_values
from knowledge.spellings import with_one_spelling
from knowledge.tables import Ref, Table, Tables
from knowledge.values import ValueIndex
from warehouse.protocol import Warehouse

_EVERYONE = Role()


async def load_library(
    cards: Path | Mapping[str, Card],
    warehouse: Warehouse,
    cache_dir: Path,
    *,
    refresh: bool = False,
    examples: Iterable[Example] = (),
    additions: Iterable[Addition] = (),
) -> "Library":
    """From a folder of cards, or from cards already read. Raises CardError, or WarehouseDown.

    `refresh` reads the values again even if they are cached.
    """
    read = await asyncio.to_thread(read_cards, cards) if isinstance(cards, Path) else cards
    tables = await build_tables(await asyncio.to_thread(lay_over, read, additions), warehouse)
    stamp, since = warehouse.stamp(), time.time() if refresh else 0
    scans = {name: await scan(table, warehouse, cache_dir, since=since) for name, table in tables.items()}
    tables = await with_found_facts(tables, scans, Probe(warehouse, cache_dir, scans))
    return Library(tables, tuple(examples), _Indexes(warehouse, cache_dir, stamp, scans))


@dataclass(frozen=True, eq=False)
class Library:
    tables: Tables
    examples: tuple[Example, ...]  # The approved ones, beside the cards' own.
    _indexes: "_Indexes"
    _views: dict[Role, Knowledge] = field(default_factory=dict)

    async def view(self, role: Role = _EVERYONE) -> Knowledge:
        if role not in self._views:
            indexed = await self._indexes.of(role, self.tables)
            self._views.setdefault(role, await asyncio.to_thread(self._with_own_examples, *indexed))
        return self._views[role]

    def with_examples(self, examples: Iterable[Example]) -> "Library":
        """The same library with these approved examples in place of the present ones."""
        return Library(self.tables, tuple(examples), self._indexes)

    def _with_own_examples(self, knowledge: Knowledge, others: OthersValues | None) -> Knowledge:
        approved = within_rights(self.examples, knowledge.tables, knowledge.values)
        if others:
            approved = clear_examples(approved, others.absent_from)
        return replace(
            knowledge,
            examples=tuple(dict.fromkeys((*knowledge.examples, *approved))),
            version=digest(knowledge.version, sorted(example.model_dump_json() for example in approved)),
        )


class _Indexes:
    """The costly part of each role's view, which approving an example does not change."""

    def __init__(self, warehouse: Warehouse, cache_dir: Path, stamp: str, scans: Mapping[str, Scan]) -> None:
        self._warehouse, self._cache_dir, self._stamp, self._scans = warehouse, cache_dir, stamp, scans
        self._built: dict[Role, tuple[Knowledge, OthersValues | None]] = {}
        self._locks: defaultdict[Role, asyncio.Lock] = defaultdict(asyncio.Lock)

    async def of(self, role: Role, whole: Tables) -> tuple[Knowledge, OthersValues | None]:
        async with self._locks[role]:
            if role not in self._built:
                tables = await asyncio.to_thread(narrow, whole, role)
                values: dict[Ref, Counts] = {}
                for name, table in tables.items():
                    found = (await self._scan(whole[name], table)).values
                    values |= {Ref(name, column): found[column] for column in table.columns if column in found}
                tables, respelled = await asyncio.to_thread(with_one_spelling, tables, values)
                values |= await self._read_again(tables, respelled)
                index, others = await asyncio.to_thread(ValueIndex, tables, values), None
                if role != _EVERYONE:
                    everyones, _ = await self.of(_EVERYONE, whole)
                    others = OthersValues(whole, everyones.values, index)
                    tables = await asyncio.to_thread(without_others_values, tables, role, others)
                    tables = await asyncio.to_thread(with_visible_facts, tables, whole)
                self._built[role] = await asyncio.to_thread(self._build, tables, index), others
        return self._built[role]

    async def _scan(self, whole: Table, seen: Table) -> Scan:
        everything = self._scans[whole.card.table]
        if seen.condition is None:
            return everything
        rows = replace(whole, condition=seen.condition)
        return await scan(rows, self._warehouse, self._cache_dir, since=everything.read_at)

    async def _read_again(self, tables: Tables, columns: Sequence[Ref]) -> dict[Ref, Counts]:
        """Only the engine can tell what its own UPPER makes of a value."""
        values: dict[Ref, Counts] = {}
        for name in dict.fromkeys(ref.table for ref in columns):
            only, since = [ref.name for ref in columns if ref.table == name], self._scans[name].read_at
            found = await scan(tables[name], self._warehouse, self._cache_dir, since=since, only=only)
            values |= {Ref(name, column): counts for column, counts in found.values.items()}
        return values

    def _build(self, tables: Tables, index: ValueIndex) -> Knowledge:
        shown = {name: within_rights(table.card.examples, tables, index) for name, table in tables.items()}
        tables = {n: replace(t, card=t.card.model_copy(update={"examples": shown[n]})) for n, t in tables.items()}
        rights = [(t.card.model_dump_json(), t.kinds, t.condition and t.condition.sql()) for t in tables.values()]
        return Knowledge(
            dialect=self._warehouse.dialect,
            tables=tables,
            names=Names(tables),
            values=index,
            examples=tuple(example for examples in shown.values() for example in examples),
            version=digest(self._stamp, rights),
            restricted=any(table.condition is not None for table in tables.values()),
        )
