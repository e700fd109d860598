"""The long-running bot: the messengers and monitoring around one App, until a signal ends it."""

import asyncio
import gc
import signal
from contextlib import AsyncExitStack
from datetime import UTC, datetime
from functools import partial

import structlog

from askmart import logs, messengers
from askmart.app import App, load_knowledge, open_app
from askmart.settings import Settings, SettingsError, load_settings
from askmart.source import demo_notice
from bot.messaging.channel import Options, SetupError
from bot.messaging.workers import CHORE_SECONDS
from bot.runtime import monitoring
from bot.runtime.tasks import repeat, running, stop, together
from bot.state.redis_connection import try_write
from pipeline.present.charts.painter import warm_up
from warehouse.fetch import fetch

SENDING_SECONDS = 15  # At shutdown, on top of a query's deadline.

log = structlog.get_logger()


async def serve() -> None:
    settings = load_settings()
    if not (settings.telegram_token or settings.mattermost_token):
        raise SettingsError(
            "TELEGRAM_TOKEN is not set: @BotFather in Telegram gives one; or set MATTERMOST_URL and MATTERMOST_TOKEN"
        )
    logs.configure(settings.log_level, settings.secrets)
    try:
        await _serve(settings)
    except SetupError as error:
        raise SettingsError(logs.mask(str(error), settings.secrets)) from None


async def _serve(settings: Settings) -> None:
    grace = settings.query_seconds + SENDING_SECONDS
    options = Options(settings.quiet_seconds, grace, settings.default_language, settings.admin_ids)

    async with AsyncExitStack() as stack:
        bots = {name: await stack.enter_async_context(each) for name, each in messengers.configured(settings).items()}
        gc.freeze()  # The libraries stay to the end, and a collection that walks them stalls every chat.
        _warn_of_defaults(settings)
        stopping = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        app = await stack.enter_async_context(open_app(settings, load=False))
        loading = asyncio.create_task(load_knowledge(app))
        stack.push_async_callback(stop, loading)
        if settings.monitoring_port:
            endpoints = monitoring.endpoints(health_checks(app), lambda: not loading.done())
            await stack.enter_async_context(
                monitoring.listening(endpoints, settings.monitoring_host, settings.monitoring_port)
            )
        if not await _finishes(loading, stopping):
            log.info("stopping")
            return
        await stack.enter_async_context(running(_warm_up(app), _keep_up(app)))
        await stack.enter_async_context(
            together(*(bot.serving(app.conversation, app.redis, options) for bot in bots.values()))
        )
        log.info("started", **{name: bot.username for name, bot in bots.items()})
        await stopping.wait()
        log.info("stopping")


async def _finishes(work: asyncio.Task[None], stopping: asyncio.Event) -> bool:
    """False if the signal comes first. Raises what the work raises."""
    signalled = asyncio.create_task(stopping.wait())
    await asyncio.wait([work, signalled], return_when=asyncio.FIRST_COMPLETED)
    signalled.cancel()
    if work.done():
        work.result()
    return not stopping.is_set()


def health_checks(app: App) -> dict[str, monitoring.Check]:
    return {
        "redis": partial(try_write, app.redis),
        "warehouse": partial(fetch, app.warehouse, "SELECT 1"),
        "store": app.store.ping,
    }


def _warn_of_defaults(settings: Settings) -> None:
    if notice := demo_notice(settings):
        log.warning(notice)
    if not settings.redis_url:
        log.warning("REDIS_URL is not set: a crash loses the messages in hand, and only one instance may run")
    if settings.mattermost_url and not settings.mattermost_buttons_url:
        log.warning("MATTERMOST_BUTTONS_URL is not set: answers in Mattermost have no buttons")
    if not settings.admin_ids:
        log.warning("ADMIN_IDS is not set: write to the bot to learn your id")


async def _keep_up(app: App) -> None:
    async def upkeep() -> None:
        await app.conversation.upkeep(datetime.now(UTC))

    await repeat(upkeep, CHORE_SECONDS)


async def _warm_up(app: App) -> None:
    """Prepares the chart process and the model's indexes, so that the first questions are not slower than the rest."""
    warm_up()
    if app.model:
        try:
            await app.model.prepare(await app.context())
        except Exception as error:
            log.warning("warm_up_failed", error=str(error))
