"""Health and Prometheus endpoints."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager

import structlog
from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, Counter, Gauge, Histogram, generate_latest

from bot.conversation.messages import Outgoing

Check = Callable[[], Awaitable[object]]  # Raises when its part does not work.
CHECK_SECONDS = 3

REPLIES = Counter("askmart_replies", "Replies sent", ["kind", "planner"])
REPLY_SECONDS = Histogram(
    "askmart_reply_seconds",
    "From a message's arrival to the end of its reply",
    buckets=(0.1, 0.25, 0.5, 1, 1.5, 2, 3, 5, 10, 30, 60, 120),
)
WAREHOUSE_SECONDS = Counter("askmart_warehouse_seconds", "Time spent waiting for the warehouse")
MODEL_SECONDS = Counter("askmart_model_seconds", "Time spent waiting for the model")
WAITING_CHATS = Gauge("askmart_waiting_chats", "Chats with unanswered messages, on all instances")
GIVEN_UP = Counter("askmart_given_up", "Messages given up after repeated crashes")
SEND_RETRIES = Counter("askmart_send_retries", "Calls to the messenger that had to be repeated")
UNDELIVERED = Counter("askmart_undelivered", "Replies that the messenger refused for good")

log = structlog.get_logger()


def count(outgoing: Outgoing) -> None:
    REPLIES.labels(outgoing.reply.kind, outgoing.reply.planner or "none").inc()
    WAREHOUSE_SECONDS.inc(outgoing.meter.warehouse_ms / 1000)
    MODEL_SECONDS.inc(outgoing.meter.model_ms / 1000)


def endpoints(checks: Mapping[str, Check], is_loading: Callable[[], bool] = lambda: False) -> web.Application:
    async def health(_: web.Request) -> web.Response:
        passed = await asyncio.gather(*(_passes(name, check) for name, check in checks.items()))
        parts = {name: "ok" if ok else "down" for name, ok in zip(checks, passed, strict=True)}
        if is_loading():  # Not a fault: a probe that restarted the bot for it would never let the loading end.
            parts["knowledge"] = "loading"
        return web.json_response(parts, status=200 if all(passed) else 503)

    async def metrics(_: web.Request) -> web.Response:
        return web.Response(body=generate_latest(), headers={"Content-Type": CONTENT_TYPE_LATEST})

    application = web.Application()
    application.add_routes([web.get("/health", health), web.get("/metrics", metrics)])
    return application


@asynccontextmanager
async def listening(application: web.Application, host: str, port: int) -> AsyncIterator[None]:
    runner = web.AppRunner(application, access_log=None)
    await runner.setup()
    try:
        await web.TCPSite(runner, host, port).start()
        yield
    finally:
        await runner.cleanup()


async def _passes(name: str, check: Check) -> bool:
    try:
        async with asyncio.timeout(CHECK_SECONDS):
            await check()
    except Exception as error:
        log.warning("health_check_failed", part=name, error=repr(error))
        return False
    return True
