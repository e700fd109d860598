"""Starts and stops the parts of the Telegram channel."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from itertools import product

import structlog
from aiogram import Bot
from aiogram.methods import SetMyCommands, SetWebhook
from aiogram.types import BotCommand, BotCommandScopeChat, User
from redis.asyncio import Redis

from bot.access import ids
from bot.commands import menu
from bot.conversation.conversation import Conversation
from bot.messaging.channel import MessengerError, Options, SetupError
from bot.messaging.inbox import Inbox
from bot.messaging.workers import answering
from bot.runtime.monitoring import listening
from bot.runtime.tasks import running
from bot.telegram.channel import TelegramChannel
from bot.telegram.client import call
from bot.telegram.intake import Poller, Receiver, webhook
from bot.telegram.updates import KINDS
from pipeline.language.texts import LANGUAGES

log = structlog.get_logger()


@dataclass(frozen=True)
class Webhook:
    url: str
    secret: str
    host: str
    port: int


@asynccontextmanager
async def serving(
    bot: Bot, me: User, hook: Webhook | None, conversation: Conversation, redis: Redis, options: Options
) -> AsyncIterator[None]:
    """Answer in Telegram while the block runs. At its end the intake stops first, and the workers finish."""
    inbox = Inbox(redis, f"telegram:{me.id}", options.lease)
    channel = TelegramChannel(bot, redis, inbox)
    async with AsyncExitStack() as stack:
        intake = await stack.enter_async_context(answering(channel, inbox, conversation, redis, options))
        receiver = Receiver(intake, channel, me)
        await stack.enter_async_context(running(_set_menus(bot, options)))
        if hook:
            await stack.enter_async_context(listening(webhook(receiver, hook.secret), hook.host, hook.port))
            await _register(bot, hook)
        else:
            await stack.enter_async_context(running(Poller(bot, inbox, receiver).run()))
        yield


async def _register(bot: Bot, hook: Webhook) -> None:
    # Over several connections, Telegram would deliver a chat's messages out of order.
    method = SetWebhook(url=hook.url, secret_token=hook.secret, allowed_updates=KINDS, max_connections=1)
    try:
        await call(bot, method, tries=3)
    except MessengerError as error:
        raise SetupError(f"Telegram did not accept WEBHOOK_URL: {error}") from None


async def _set_menus(bot: Bot, options: Options) -> None:
    here = sorted(admin for admin in options.admins if ids.messenger_of(admin) == ids.TELEGRAM)
    admins = [BotCommandScopeChat(chat_id=int(admin)) for admin in here]
    for scope, language in product((None, *admins), (None, *LANGUAGES)):
        entries = menu(language or options.language, admin=scope is not None)
        commands = [BotCommand(command=command, description=description) for command, description in entries]
        try:
            await call(bot, SetMyCommands(commands=commands, scope=scope, language_code=language))
        except MessengerError as error:  # For example, an admin has not opened the chat yet.
            log.warning("menu_not_set", error=str(error))
