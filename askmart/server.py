"""The long-running bot: Telegram and monitoring around one App, until a signal ends it."""

import asyncio
import gc
import signal
from contextlib import AsyncExitStack
from functools import partial

import structlog

from askmart import logs
from askmart.app import App, open_app
from askmart.settings import Settings, SettingsError, load_settings, reveal
from askmart.source import demo_notice
from bot import monitoring
from bot.tasks import running
from pipeline.present.charts.painter import warm_up
from warehouse.fetch import fetch

SENDING_SECONDS = 15  # At shutdown, on top of a query's deadline.

log = structlog.get_logger()


async def serve() -> None:
    settings = load_settings()
    token = reveal(settings.telegram_token)
    if token is None:
        raise SettingsError("TELEGRAM_TOKEN is not set: @BotFather in Telegram gives one")
    logs.configure(settings.log_level, settings.secrets)
    from bot.telegram.client import SetupError  # aiogram takes seconds to import: a wrong setting need not wait.

    try:
        await _serve(settings, token)
    except SetupError as error:
        raise SettingsError(logs.mask(str(error), settings.secrets)) from None


async def _serve(settings: Settings, token: str) -> None:
    from bot.telegram.client import create_bot, identify
    from bot.telegram.service import Options, Webhook, serving

    gc.freeze()  # The libraries stay to the end, and a collection that walks them stalls every chat.
    hook = None
    if settings.webhook_url and (secret := reveal(settings.webhook_secret)):
        hook = Webhook(settings.webhook_url, secret, settings.webhook_host, settings.webhook_port)
    grace = settings.query_seconds + SENDING_SECONDS
    options = Options(settings.quiet_seconds, grace, settings.default_language, settings.admin_ids, hook)

    async with AsyncExitStack() as stack:
        bot = await stack.enter_async_context(create_bot(token, settings.telegram_api_url))
        me = await identify(bot)
        _warn_of_defaults(settings)
        app = await stack.enter_async_context(open_app(settings))
        stopping = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        if settings.monitoring_port:
            endpoints = monitoring.endpoints(health_checks(app))
            await stack.enter_async_context(
                monitoring.listening(endpoints, settings.monitoring_host, settings.monitoring_port)
            )
        await stack.enter_async_context(running(_warm_up(app)))
        await stack.enter_async_context(serving(bot, me, app.conversation, app.redis, options))
        log.info("started", bot=me.username, mode="webhook" if hook else "polling")
        await stopping.wait()
        log.info("stopping")


def health_checks(app: App) -> dict[str, monitoring.Check]:
    return {"redis": app.redis.ping, "warehouse": partial(fetch, app.warehouse, "SELECT 1"), "store": app.store.ping}


def _warn_of_defaults(settings: Settings) -> None:
    if notice := demo_notice(settings):
        log.warning(notice)
    if not settings.redis_url:
        log.warning("REDIS_URL is not set: a crash loses the messages in hand, and only one instance may run")
    if not settings.admin_ids:
        log.warning("ADMIN_IDS is not set: write to the bot to learn your id")


async def _warm_up(app: App) -> None:
    """So that the first chart and the first question for the model are as quick as the rest."""
    warm_up()
    if app.model:
        try:
            await app.model.prepare(await app.context())
        except Exception as error:
            log.warning("warm_up_failed", error=str(error))
