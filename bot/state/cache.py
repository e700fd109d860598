"""Query results in Redis, shared by all instances."""

import asyncio
from contextlib import suppress

from redis.asyncio import Redis
from redis.exceptions import RedisError

from warehouse import codec
from warehouse.protocol import Result

PREFIX = "askmart:result:1:"  # The number is the version of the stored format.
MAX_CELLS = 10_000
MAX_BYTES = 512 * 2**10
PATIENCE_SECONDS = 0.5
OUTAGES = (RedisError, OSError)  # A timeout is an OSError.


class RedisCache:
    """If Redis is down or slow, that counts as a cache miss. With `seconds` at 0, nothing is cached."""

    def __init__(self, redis: Redis, seconds: int) -> None:
        self._redis = redis
        self._seconds = seconds

    async def get(self, key: str) -> Result | None:
        if self._seconds:
            with suppress(*OUTAGES, ValueError):  # The last is an entry that cannot be read.
                async with asyncio.timeout(PATIENCE_SECONDS):
                    stored = await self._redis.get(PREFIX + key)
                if stored:
                    return codec.load(stored.encode() if isinstance(stored, str) else stored)
        return None

    async def put(self, key: str, result: Result) -> None:
        if not self._seconds or len(result.rows) * len(result.columns) > MAX_CELLS:
            return
        stored = codec.dump(result)
        if len(stored) <= MAX_BYTES:
            with suppress(*OUTAGES):
                async with asyncio.timeout(PATIENCE_SECONDS):
                    await self._redis.set(PREFIX + key, stored, ex=self._seconds)

    async def clear(self) -> None:
        """Raises if Redis is down: whoever reloads must know that old results may still be served."""
        keys = [key async for key in self._redis.scan_iter(match=PREFIX + "*", count=1000)]
        if keys:
            await self._redis.unlink(*keys)
