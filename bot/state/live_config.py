"""The access rules and the knowledge that are in use now, kept the same on every instance."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

import structlog

from bot.access.policy import Policy, Rights, check_roles
from bot.runtime.errors import AccessError
from bot.state.cache import RedisCache
from bot.state.sessions import Stamps, State
from bot.store import shared
from bot.store.database import Store
from bot.store.shared import Stored
from knowledge.additions import Addition
from knowledge.cards import Card, CardError
from knowledge.knowledge import Knowledge
from knowledge.library import Library, load_library
from knowledge.loading import read_cards
from knowledge.rights import Role
from warehouse.protocol import Warehouse, WarehouseError

log = structlog.get_logger()


@dataclass(frozen=True)
class DataSource:
    """A warehouse, and the folder of cards that describe it."""

    warehouse: Warehouse
    cards: Path
    cache_dir: Path
    is_demo: bool = False
    today: date | None = None  # None unless today's date is fixed.


@dataclass(frozen=True)
class ConfigFiles:
    """The cards and the access file, read at one time.

    A role may hide what a card shows, so neither is ever read again without the other.
    """

    source: DataSource  # Loading a first file, or removing the last, changes it.
    cards: Mapping[str, Card]
    policy: Policy


@dataclass(frozen=True)
class LoadedLibrary:
    library: Library
    additions: Sequence[Addition]
    stored: Stored | None = None  # The contents of the store that the library reflects.


class LiveConfig:
    """Holds the cards, the access policy and the admins' changes, and follows other instances when they change these.

    It raises if the grants are known to be out of date and cannot be read again. If new files cannot be used, it
    keeps the earlier ones.
    """

    def __init__(
        self,
        find_source: Callable[[], DataSource],
        read_policy: Callable[[], Policy],
        store: Store,
        state: State,
        cache: RedisCache,
        on_source: Callable[[DataSource], None],
    ) -> None:
        self.stored = Stored()
        self.values_stale = False  # Another instance has reloaded, and this one has not read the values since.
        self._find_source, self._read_policy = find_source, read_policy
        self._on_source = on_source
        self._store, self._state, self._cache = store, state, cache
        self._files = self._read_files()
        self._loaded: LoadedLibrary | None = None  # Always built from `_files`.
        self._seen: Stamps | None = None
        self._store_stale = True
        self._files_stale = False
        self._following, self._loading = asyncio.Lock(), asyncio.Lock()

    @property
    def source(self) -> DataSource:
        return self._files.source

    @property
    def policy(self) -> Policy:
        return self._files.policy

    def rights(self, user: str, group: str | None, member_of: str | None = None) -> Rights | None:
        """A group whose id has changed keeps the role of its old id, until the new one is given a role or revoked."""
        if group and group not in self.stored.grants and not self.policy.role_of(group):
            group = self.stored.old_ids.get(group, group)
        return self.policy.rights(user, group, self.stored.grants, member_of)

    async def view(self, role: Role) -> Knowledge:
        return await (await self.library()).view(role)

    async def library(self) -> Library:
        """The library of cards and values that matches `policy` at the moment of returning."""
        if self._loaded and self._loaded.stored is self.stored:
            return self._loaded.library
        async with self._loading:
            while not (self._loaded and self._loaded.stored is self.stored):
                stored, files, loaded = self.stored, self._files, self._loaded
                if loaded is None or loaded.additions != stored.additions():
                    loaded = await self.load(stored.additions())
                examples, library = tuple(stored.examples.values()), loaded.library
                if library.examples != examples:
                    library = library.with_examples(examples)
                if files is self._files:  # Otherwise they were reloaded meanwhile.
                    self._loaded = replace(loaded, library=library, stored=stored)
            return self._loaded.library

    async def load(
        self, additions: Sequence[Addition], files: ConfigFiles | None = None, refresh: bool = False
    ) -> LoadedLibrary:
        """Builds and checks a library, by default from the files in use. The library in use is not replaced."""
        files, examples = files or self._files, self.stored.examples.values()
        source = files.source
        library = await load_library(
            files.cards, source.warehouse, source.cache_dir, refresh=refresh, examples=examples, additions=additions
        )
        await asyncio.to_thread(check_roles, files.policy.file, library.tables)
        return LoadedLibrary(library, additions)

    async def reload(self) -> None:
        """Swaps in the cards, values and access file as a whole, or raises and keeps the old ones."""
        files = await asyncio.to_thread(self._read_files)
        loaded = await self.load(self.stored.additions(), files, refresh=True)
        await loaded.library.view()
        await self._cache.clear()
        async with self._following:
            stamp = await self._state.announce("files")
            self._seen = (self._seen or Stamps())._replace(files=stamp)
            self._swap_in(files, loaded)

    async def refresh_values(self) -> None:
        """Reads the warehouse again, but not the files."""
        files = self._files
        loaded = await self.load(self.stored.additions(), refresh=True)
        await loaded.library.view()
        if files is self._files:
            self._loaded, self.values_stale = loaded, False

    async def follow(self, stamps: Stamps) -> None:
        """Catches up with what other instances have announced. It costs nothing when they have not."""
        if stamps == self._seen and not self._store_stale:
            return
        async with self._following:
            stamps = await self._state.stamps()  # They may have moved on during the wait.
            seen = self._seen or Stamps()
            if self._store_stale or stamps.store != seen.store:
                await self._read_store()
            if stamps.files and stamps.files != seen.files:
                await self._follow_reload()
            self._seen = stamps

    async def catch_up(self) -> None:
        """Also retries a reload that could not be followed, and finds writes to the store that were never announced
        here: those of a process with another Redis, or with none."""
        must_retry = self._files_stale
        await self.follow(await self._state.stamps())
        async with self._following:
            await self._read_store()
            if must_retry and self._files_stale:
                await self._follow_reload()

    async def store_changed(self) -> None:
        async with self._following:
            self._store_stale = True
        await self._state.announce("store")
        await self.follow(Stamps())

    async def _follow_reload(self) -> None:
        try:
            files = await asyncio.to_thread(self._read_files)
            loaded = await self.load(self.stored.additions(), files) if self._loaded else None
        except (AccessError, CardError, WarehouseError) as error:
            log.error("reload_not_followed", cause=str(error), in_force="the earlier cards and rights")
            self._files_stale = True
        else:
            self._swap_in(files, loaded)
            self.values_stale = loaded is not None

    def _swap_in(self, files: ConfigFiles, loaded: LoadedLibrary | None) -> None:
        self._files, self._loaded, self._files_stale = files, loaded, False
        self._on_source(files.source)

    def _read_files(self) -> ConfigFiles:
        source = self._find_source()
        return ConfigFiles(source, read_cards(source.cards), self._read_policy())

    async def _read_store(self) -> None:
        stored = await shared.read(self._store)
        self._store_stale = False
        if stored != self.stored:
            self.stored = stored
