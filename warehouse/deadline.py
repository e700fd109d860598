"""One deadline for the whole of a query: waiting for a connection, running, and reading every row."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from warehouse.protocol import QueryTimedOut

CONNECT_SECONDS = 5  # A server that does not answer in this time is down.
STOP_SECONDS = 2  # How long a caller waits for a server to confirm that it has stopped a query.


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._at = asyncio.get_running_loop().time() + seconds

    @asynccontextmanager
    async def enforced(self) -> AsyncIterator[None]:
        """Wraps each wait of a stream, never its `yield`, or it would cancel the reader's own code."""
        try:
            # The first cancellation asks the driver to stop the query; the second stops waiting for a frozen server.
            async with asyncio.timeout_at(self._at + STOP_SECONDS), asyncio.timeout_at(self._at):
                yield
        except TimeoutError:
            raise self.error() from None

    def error(self) -> QueryTimedOut:
        return QueryTimedOut(f"the query was stopped after {self._seconds:g} s")
