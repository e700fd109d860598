"""The connection to the Bot API. Its errors are turned into those that all messengers share."""

import ssl
from typing import Any, TypeVar
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from aiogram import Bot
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import PRODUCTION, TelegramAPIServer
from aiogram.exceptions import (
    AiogramError,
    ClientDecodeError,
    TelegramEntityTooLarge,
    TelegramForbiddenError,
    TelegramMigrateToChat,
    TelegramNetworkError,
    TelegramNotFound,
    TelegramRetryAfter,
    TelegramServerError,
    TelegramUnauthorizedError,
)
from aiogram.methods import Response, TelegramMethod
from aiogram.types import User
from aiogram.utils.token import TokenValidationError
from aiohttp import ClientConnectionError
from aiohttp.connector import Connection
from aiohttp_socks import ProxyConnectionError, ProxyConnector, ProxyError, ProxyTimeoutError

from bot.messaging.channel import ChatClosed, MessengerError, Outage, SetupError, retrying
from bot.runtime.network import trusted

T = TypeVar("T")
TRANSIENT = (TelegramNetworkError, TelegramServerError, ClientDecodeError)  # The last is a proxy's error page.


class GroupMoved(MessengerError):
    """The group has become a supergroup, which has another id."""

    def __init__(self, new_id: int) -> None:
        super().__init__(f"the group is now {new_id}")
        self.new_id = new_id


class _Proxy(ProxyConnector):
    """Turns a proxy's errors into aiohttp's, the only ones that aiogram treats as network errors."""

    async def connect(self, *args: Any, **kwargs: Any) -> Connection:
        try:
            return await super().connect(*args, **kwargs)
        except (ProxyError, ProxyConnectionError, ProxyTimeoutError, OSError, EOFError) as error:
            raise ClientConnectionError(f"through the proxy: {error}") from error


class _Session(AiohttpSession):
    def __init__(self, api: TelegramAPIServer, proxy: str | None, tls: ssl.SSLContext) -> None:
        super().__init__(proxy, api=api)
        self._connector_init["ssl"] = tls
        if proxy:
            self._connector_type = _Proxy
        self._types: set[object] = set()

    def check_response(self, bot: Bot, method: TelegramMethod[Any], status_code: int, content: str) -> Response[Any]:
        """Keeps the types of replies. pydantic holds them weakly, and building one anew stalls every chat."""
        response = super().check_response(bot, method, status_code, content)
        self._types.add(type(response))
        return response


def create_bot(token: str, api_url: str | None, proxy: str | None = None, tls: ssl.SSLContext | None = None) -> Bot:
    api = TelegramAPIServer.from_base(api_url) if api_url else PRODUCTION
    proxy = proxy or _proxy_of_environment(api.base)
    try:
        # The "h" asks the proxy to resolve names, which it does here anyway.
        session = _Session(api, proxy and proxy.replace("socks5h://", "socks5://", 1), tls or trusted())
    except ValueError:
        raise SetupError("TELEGRAM_PROXY or HTTPS_PROXY: must be http://host:port or socks5://host:port") from None
    try:
        return Bot(token, session)
    except TokenValidationError:
        raise SetupError("TELEGRAM_TOKEN: is not a bot token; @BotFather gives one like 123456:ABC-DEF") from None


def _proxy_of_environment(api_url: str) -> str | None:
    """A Bot API server on plain HTTP is inside the network, so it is reached directly."""
    address, proxies = urlsplit(api_url), getproxies()
    if address.scheme != "https" or proxy_bypass(address.netloc):
        return None
    proxy = proxies.get("https") or proxies.get("all")
    return f"http://{proxy}" if proxy and "://" not in proxy else proxy


async def identify(bot: Bot) -> User:
    try:
        return await bot.get_me(request_timeout=15)
    except (TelegramUnauthorizedError, TelegramNotFound):
        raise SetupError("TELEGRAM_TOKEN: Telegram rejected it; check it with @BotFather") from None
    except (*TRANSIENT, TelegramRetryAfter) as error:
        settings = "TELEGRAM_API_URL, TELEGRAM_PROXY and CA_FILE"
        raise SetupError(f"Telegram cannot be reached (see {settings}): {error.message}") from None


async def call(bot: Bot, method: TelegramMethod[T], tries: int | None = None) -> T:
    """Raises MessengerError."""
    return await retrying(lambda: call_once(bot, method), tries)


async def call_once(bot: Bot, method: TelegramMethod[T]) -> T:
    try:
        return await bot(method)
    except TelegramRetryAfter as error:
        raise Outage("Telegram's flood control", error.retry_after) from error
    except TelegramMigrateToChat as error:
        raise GroupMoved(error.migrate_to_chat_id) from error
    except TelegramForbiddenError as error:
        raise ChatClosed(str(error)) from error
    except AiogramError as error:
        # A token that was revoked while we run must not lose the pending replies: they wait for the new token.
        passing = isinstance(error, (*TRANSIENT, TelegramUnauthorizedError))
        kind = Outage if passing and not isinstance(error, TelegramEntityTooLarge) else MessengerError
        raise kind(f"{method.__api_method__}: {getattr(error, 'message', error)}") from error
