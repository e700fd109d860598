"""Runs approved queries: a few at a time, each only once."""

import asyncio
import hashlib
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Coroutine, Iterator
from contextlib import aclosing, asynccontextmanager, contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Protocol
from weakref import WeakKeyDictionary

from knowledge.knowledge import Knowledge
from knowledge.period import Extent
from pipeline.gate import Approved
from pipeline.turn.context import Context
from warehouse.fetch import fetch
from warehouse.protocol import Limits, QueryFailed, Result, Warehouse

WAITING_PER_SLOT = 8


class Busy(Exception):
    """Too many queries are running and waiting already."""


class Cache(Protocol):
    """Never raises: a cache that is down is only a miss."""

    async def get(self, key: str) -> Result | None: ...

    async def put(self, key: str, result: Result) -> None: ...


@dataclass
class _Flight:
    task: asyncio.Task[Result]
    waiters: int = 0


class Runner:
    def __init__(
        self,
        warehouse: Warehouse,
        limits: Limits = Limits(),  # noqa: B008
        concurrency: int = 8,
        cache: Cache | None = None,
    ) -> None:
        self.warehouse = warehouse
        self.limits = limits
        self._cache = cache
        self._slots = asyncio.Semaphore(concurrency)
        self._room = concurrency * (1 + WAITING_PER_SLOT)
        self._half_idle = self._room - concurrency / 2
        # For each role's knowledge, the days that each table is known to have.
        self.extents: WeakKeyDictionary[Knowledge, dict[object, Extent]] = WeakKeyDictionary()
        self._flights: dict[str, _Flight] = {}

    @property
    def has_slots_to_spare(self) -> bool:
        """Whether a query that nobody asked for can run without holding up one that somebody did."""
        return self._room > self._half_idle

    async def fetch(self, approved: Approved, context: Context, *, fresh: bool = False, moment: object = ()) -> Result:
        """The result, up to the row limit.

        A `fresh` one never comes from the cache. Any other comes from it only if it was read at the same `moment`,
        which says how far the data was loaded.
        """
        # The version covers the cards and the asker's rights.
        identity = (context.knowledge.version, self.warehouse.stamp(), self.limits, approved.sql, moment)
        key = hashlib.sha256(repr(identity).encode()).hexdigest()
        if self._cache and not fresh and (cached := await self._cache.get(key)) is not None:
            return cached
        with _metered(context):
            return await self._share(key, partial(self._run, key, approved, context.knowledge.restricted))

    async def stream(self, approved: Approved, context: Context) -> AsyncGenerator[Result]:
        """The whole result in batches, past the cache and the row limit but within the deadline."""
        async with self._slot(), aclosing(self.warehouse.stream(approved.sql, self.limits.seconds)) as batches:
            while True:
                with _metered(context):
                    batch = await anext(batches, None)
                if batch is None:
                    return
                yield batch

    async def _share(self, key: str, run: Callable[[], Coroutine[None, None, Result]]) -> Result:
        """Joins the same query if it is in flight. It is stopped when the last one waiting for it leaves."""
        flight = self._flights.get(key)
        if flight is None or flight.task.done():
            flight = self._flights[key] = _Flight(asyncio.create_task(run()))
        flight.waiters += 1
        try:
            return await asyncio.shield(flight.task)
        finally:
            flight.waiters -= 1
            if not flight.waiters:
                if self._flights.get(key) is flight:
                    del self._flights[key]
                if flight.task.cancel():
                    await asyncio.wait([flight.task])

    async def _run(self, key: str, approved: Approved, restricted: bool) -> Result:
        async with self._slot():
            try:
                result = await fetch(self.warehouse, approved.sql, self.limits)
            except QueryFailed:
                if not restricted:
                    raise
                # An engine may try an expression on a row before the role's condition, and quote the row in its
                # error. So only an error that comes with no rows read is passed on.
                await fetch(
                    self.warehouse, approved.tree.limit(0).sql(self.warehouse.dialect, comments=False), self.limits
                )
                raise QueryFailed("A value in the data broke the query: check its casts and divisions.") from None
        if self._cache:
            await self._cache.put(key, result)
        return result

    @asynccontextmanager
    async def _slot(self) -> AsyncIterator[None]:
        if not self._room:
            raise Busy("Too many queries are waiting for the warehouse.")
        self._room -= 1
        try:
            async with self._slots:
                yield
        finally:
            self._room += 1


@contextmanager
def _metered(context: Context) -> Iterator[None]:
    """Of queries that start together, only the longest counts."""
    meter, started, before = context.meter, time.perf_counter(), context.meter.warehouse_ms
    try:
        yield
    finally:
        meter.warehouse_ms = max(meter.warehouse_ms, before + (time.perf_counter() - started) * 1000)
