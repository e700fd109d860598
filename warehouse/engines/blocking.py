"""What the engines with a blocking driver share: a thread for the query, a deadline, and a way to stop it."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass

from warehouse.batches import Batch
from warehouse.deadline import STOP_SECONDS, Deadline
from warehouse.protocol import Result, Row, WarehouseError

RowStream = tuple[tuple[str, ...], Iterable[Row]]  # Column names, and rows that are read as they are asked for.
BatchStep = tuple[Result, bool]  # A batch, and whether it is the last.


@dataclass
class RunningQuery:
    sql: str
    seconds: float
    interrupt: Callable[[], object] = lambda: None  # Set by the adapter; called from another thread, perhaps twice.


class BlockingAdapter(ABC):
    def __init__(self, connections: int) -> None:
        self._slots = asyncio.Semaphore(connections)
        # Slow queries would fill the event loop's executor. Here, half of the threads are for stopping queries.
        self._threads = ThreadPoolExecutor(2 * connections, thread_name_prefix="warehouse")

    @abstractmethod
    def _execute(self, query: RunningQuery) -> AbstractContextManager[RowStream]:
        """Starts the query and turns the driver's errors into ours. Leaving the block frees the server."""

    async def stream(self, sql: str, seconds: float) -> AsyncGenerator[Result]:
        deadline = Deadline(seconds)
        async with deadline.enforced():
            await self._slots.acquire()
        query = RunningQuery(sql, seconds)
        steps = self._steps(query)
        last = False
        try:
            while not last:
                step = self._threads.submit(next, steps)
                async with deadline.enforced():
                    batch, last = await asyncio.wrap_future(step)
                yield batch
        finally:
            if last:
                self._slots.release()
            else:
                stopping = asyncio.wrap_future(self._threads.submit(_stop, query, step, steps))
                stopping.add_done_callback(lambda _: self._slots.release())
                await asyncio.wait([stopping], timeout=STOP_SECONDS)

    def _steps(self, query: RunningQuery) -> Generator[BatchStep]:
        batch = Batch()
        with self._execute(query) as (columns, rows):
            for row in rows:
                if batch.full:
                    yield Result(columns, batch.rows), False
                    batch = Batch()
                batch.add(row)
        yield Result(columns, batch.rows), True


def _stop(query: RunningQuery, step: Future[BatchStep], steps: Generator[BatchStep]) -> None:
    # An interrupt that comes before the engine has begun is lost, so it is repeated.
    while not step.done():
        query.interrupt()
        wait([step], timeout=0.1)
    with suppress(WarehouseError):
        steps.close()
