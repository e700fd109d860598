"""Every question with its SQL, outcome and timings. It is written behind the reply, in batches."""

import asyncio
from collections import Counter, deque
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import structlog
from sqlalchemy import Connection, delete, func, insert, select

from bot.conversation.messages import Incoming, Outgoing
from bot.runtime.errors import StoreDown
from bot.store.database import Store
from bot.store.schema import feedback, journal

log = structlog.get_logger()

BATCH_SECONDS = 1
HELD_ENTRIES = 10_000  # While the store is down. Past this, the oldest are dropped.


@dataclass(frozen=True)
class Stats:
    people: int
    outcomes: Counter[str]
    planners: Counter[str]
    verdicts: Counter[str]
    unknown: Counter[str]


class Journal:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._held: deque[dict[str, Any]] = deque(maxlen=HELD_ENTRIES)
        self._closing = asyncio.Event()
        self._writing = asyncio.Lock()
        self._writer: asyncio.Task[None] | None = None

    def add(self, at: datetime, incoming: Incoming, said: str, outgoing: Outgoing) -> None:
        reply, meter = outgoing.reply, outgoing.meter
        self._held.append(
            {
                "at": at,
                "message_id": outgoing.id,
                "chat_id": incoming.chat,
                "user_id": incoming.user,
                "said": said,
                "question": reply.question,
                "outcome": reply.kind,
                "planner": reply.planner,
                "sql": reply.sql,
                "unknown": reply.unknown or None,
                "ms": outgoing.ms,
                "warehouse_ms": meter.warehouse_ms,
                "model_ms": meter.model_ms,
                "model_calls": meter.model_calls,
            }
        )
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_behind())

    async def flush(self) -> None:
        async with self._writing:
            batch = list(self._held)
            if not batch:
                return
            self._held.clear()
            try:
                await self._store.run(lambda connection: connection.execute(insert(journal), batch))
            except StoreDown:
                self._held = deque([*batch, *self._held], maxlen=HELD_ENTRIES)
                raise

    async def close(self) -> None:
        self._closing.set()
        if self._writer:
            await self._writer

    async def forget(self, before: datetime) -> None:
        for table in (journal, feedback):
            await self._store.change(delete(table).where(table.c.at < before))

    async def stats(self, since: datetime) -> Stats:
        recent = journal.c.at >= since

        def read(connection: Connection) -> Stats:
            def tally(column: Any) -> Counter[str]:
                query = select(column, func.count()).where(column.table.c.at >= since, column.is_not(None))
                return Counter(dict(iter(connection.execute(query.group_by(column)))))

            lists = connection.scalars(select(journal.c.unknown).where(recent, journal.c.unknown.is_not(None)))
            unknown = Counter(word.lower() for words in lists for word in words)
            people = connection.scalar(select(func.count(journal.c.user_id.distinct())).where(recent))
            return Stats(
                people or 0, tally(journal.c.outcome), tally(journal.c.planner), tally(feedback.c.verdict), unknown
            )

        await self.flush()
        return await self._store.run(read)

    async def _write_behind(self) -> None:
        pause = BATCH_SECONDS
        while self._held:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._closing.wait(), pause)
            try:
                await self.flush()
            except StoreDown as error:
                log.warning("journal_not_written", entries=len(self._held), cause=str(error))
                pause = 15 * BATCH_SECONDS
                if self._closing.is_set():
                    return
