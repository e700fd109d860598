"""Helpers for background tasks that must keep running after an error."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine
from contextlib import AbstractAsyncContextManager, AsyncExitStack, asynccontextmanager, suppress
from typing import Any, TypeVar

import structlog
from redis.exceptions import RedisError

T = TypeVar("T")
RETRY_SECONDS = 1.0
CLEANUP_SECONDS = 3.0

log = structlog.get_logger()


@asynccontextmanager
async def running(*jobs: Coroutine[Any, Any, object]) -> AsyncIterator[None]:
    """Run jobs beside a block, and stop them when it ends."""
    tasks = [asyncio.create_task(job) for job in jobs]
    try:
        yield
    finally:
        await stop(*tasks)


@asynccontextmanager
async def together(*services: AbstractAsyncContextManager[object]) -> AsyncIterator[None]:
    """Start services in turn, and stop them all at once, so that their shutdown times do not add up."""
    stacks = [AsyncExitStack() for _ in services]
    try:
        for stack, service in zip(stacks, services, strict=True):
            await stack.enter_async_context(service)
        yield
    finally:
        await asyncio.gather(*(stack.aclose() for stack in stacks))


async def stop(*tasks: asyncio.Task[Any]) -> None:
    # Cancels repeatedly: in Python 3.11, a cancellation can get lost inside redis-py's `asyncio.wait_for`.
    while unfinished := [task for task in tasks if task.cancel()]:
        await asyncio.wait(unfinished, timeout=CLEANUP_SECONDS)


async def repeat(job: Callable[[], Awaitable[object]], pause: float) -> None:
    """Run a job again and again, even after a run fails."""
    while True:
        try:
            await job()
        except RedisError as error:
            log.warning("redis_unavailable", job=job.__name__, error=str(error))
        except Exception:
            log.exception("job_failed", job=job.__name__)
        await asyncio.sleep(pause)


async def wait_out_redis(call: Callable[[], Awaitable[T]]) -> T:
    """Retry a call to Redis until it works, however long Redis is down."""
    while True:
        with suppress(RedisError):
            return await call()
        await asyncio.sleep(RETRY_SECONDS)


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()
