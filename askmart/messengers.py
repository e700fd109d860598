"""Connects to the messengers that the settings name. Each is imported only if it is used, as aiogram takes seconds."""

from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from dataclasses import dataclass
from functools import partial

from redis.asyncio import Redis

from askmart.settings import Settings, reveal
from bot.conversation.conversation import Conversation
from bot.messaging.channel import Options
from bot.runtime.network import trusted


@dataclass(frozen=True)
class Messenger:
    """A bot account whose token the messenger has accepted."""

    username: str
    serving: Callable[[Conversation, Redis, Options], AbstractAsyncContextManager[None]]


def configured(settings: Settings) -> dict[str, AbstractAsyncContextManager[Messenger]]:
    """A connection to each, by name. Entering one raises SetupError if its settings do not work."""
    known = {"telegram": (_telegram, settings.telegram_token), "mattermost": (_mattermost, settings.mattermost_token)}
    return {name: connect(settings, secret) for name, (connect, token) in known.items() if (secret := reveal(token))}


@asynccontextmanager
async def _telegram(settings: Settings, token: str) -> AsyncIterator[Messenger]:
    from bot.telegram.client import create_bot, identify
    from bot.telegram.service import Webhook, serving

    hook = None
    if settings.webhook_url and (secret := reveal(settings.webhook_secret)):
        hook = Webhook(settings.webhook_url, secret, settings.webhook_host, settings.webhook_port)
    proxy, tls = reveal(settings.telegram_proxy), trusted(settings.ca_file)
    async with create_bot(token, settings.telegram_api_url, proxy, tls) as bot:
        me = await identify(bot)
        yield Messenger(me.username or "", partial(serving, bot, me, hook))


@asynccontextmanager
async def _mattermost(settings: Settings, token: str) -> AsyncIterator[Messenger]:
    from bot.mattermost.buttons import Callback
    from bot.mattermost.client import identify, open_client
    from bot.mattermost.service import serving

    callback = None
    if url := settings.mattermost_buttons_url:
        callback = Callback(url, settings.mattermost_buttons_host, settings.mattermost_buttons_port)
    async with open_client(settings.mattermost_url or "", token, trusted(settings.ca_file)) as client:
        me = await identify(client)
        yield Messenger(me.username, partial(serving, client, me, callback))
