"""The rights and knowledge that are in force, kept the same on every instance."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from bot.access import Policy, Rights, check_roles
from bot.cache import RedisCache
from bot.state import Stamps, State
from bot.store import shared
from bot.store.database import Store
from bot.store.shared import Stored
from knowledge.additions import Addition
from knowledge.knowledge import Knowledge
from knowledge.library import Library, load_library
from knowledge.rights import Role
from warehouse.protocol import Warehouse


@dataclass(frozen=True)
class Source:
    """Where knowledge comes from."""

    warehouse: Warehouse
    cards: Path
    cache_dir: Path


@dataclass(frozen=True)
class Loaded:
    library: Library
    additions: Sequence[Addition]
    stored: Stored | None = None  # What it was last brought up to date with.


class Current:
    """Whatever it knows to be out of date and cannot read again, it raises for: nothing runs on stale rights."""

    def __init__(
        self, source: Source, read_policy: Callable[[], Policy], store: Store, state: State, cache: RedisCache
    ) -> None:
        self.policy = read_policy()
        self.stored = Stored()
        self.values_stale = False  # Another instance has reloaded, and this one has not read the values since.
        self._source, self._read_policy = source, read_policy
        self._store, self._state, self._cache = store, state, cache
        self._seen: Stamps | None = None
        self._store_stale = True
        self._loaded: Loaded | None = None
        self._following, self._loading = asyncio.Lock(), asyncio.Lock()

    def rights(self, user: str, group: str | None) -> Rights | None:
        return self.policy.rights(user, group, self.stored.grants)

    async def view(self, role: Role) -> Knowledge:
        return await (await self.library()).view(role)

    async def library(self) -> Library:
        if self._loaded and self._loaded.stored is self.stored:
            return self._loaded.library
        async with self._loading:
            while not (self._loaded and self._loaded.stored is self.stored):
                stored, policy, loaded = self.stored, self.policy, self._loaded
                if loaded is None or loaded.additions != stored.additions():
                    loaded = await self.load(stored.additions())
                examples, library = tuple(stored.examples.values()), loaded.library
                if library.examples != examples:
                    library = library.with_examples(examples)
                if policy is self.policy:  # Otherwise the files were reloaded meanwhile.
                    self._loaded = replace(loaded, library=library, stored=stored)
            return self._loaded.library

    async def load(self, additions: Sequence[Addition], policy: Policy | None = None, refresh: bool = False) -> Loaded:
        """Reads and checks the cards, and puts nothing in force."""
        source, examples = self._source, self.stored.examples.values()
        library = await load_library(
            source.cards, source.warehouse, source.cache_dir, refresh=refresh, examples=examples, additions=additions
        )
        await asyncio.to_thread(check_roles, (policy or self.policy).file, library.tables)
        return Loaded(library, additions)

    async def reload(self) -> None:
        """Swaps in the cards, values and access file as a whole, or raises and keeps the old ones."""
        policy = await asyncio.to_thread(self._read_policy)
        loaded = await self.load(self.stored.additions(), policy, refresh=True)
        await loaded.library.view()
        await self._cache.clear()
        async with self._following:
            stamp = await self._state.announce("files")
            self.policy, self._loaded, self._seen = policy, loaded, (self._seen or Stamps())._replace(files=stamp)

    async def refresh_values(self) -> None:
        policy = self.policy
        loaded = await self.load(self.stored.additions(), refresh=True)
        await loaded.library.view()
        if policy is self.policy:
            self._loaded, self.values_stale = loaded, False

    async def follow(self, stamps: Stamps) -> None:
        """Catches up with what other instances have announced. It costs nothing when they have not."""
        if stamps == self._seen and not self._store_stale:
            return
        async with self._following:
            stamps = await self._state.stamps()  # They may have moved on during the wait.
            seen = self._seen or Stamps()
            if stamps.files and stamps.files != seen.files:
                self.policy = await asyncio.to_thread(self._read_policy)
                self._loaded, self.values_stale = None, self.values_stale or self._loaded is not None
            self._seen = seen._replace(files=stamps.files)
            if self._store_stale or stamps.store != seen.store:
                await self._read_store()
            self._seen = stamps

    async def reread_store(self) -> None:
        """Finds what was never announced here: the writes of a process with another Redis, or with none."""
        async with self._following:
            await self._read_store()

    async def store_changed(self) -> None:
        async with self._following:
            self._store_stale = True
        await self._state.announce("store")
        await self.follow(Stamps())

    async def _read_store(self) -> None:
        stored = await shared.read(self._store)
        self._store_stale = False
        if stored != self.stored:
            self.stored = stored
