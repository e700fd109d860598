"""Calls to the Bot API that outlast its passing faults."""

import asyncio
import itertools
from typing import Any, TypeVar

import structlog
from aiogram import Bot
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import PRODUCTION, TelegramAPIServer
from aiogram.exceptions import (
    ClientDecodeError,
    TelegramEntityTooLarge,
    TelegramNetworkError,
    TelegramNotFound,
    TelegramRetryAfter,
    TelegramServerError,
    TelegramUnauthorizedError,
)
from aiogram.methods import Response, TelegramMethod
from aiogram.types import User
from aiogram.utils.token import TokenValidationError

from bot import monitoring

T = TypeVar("T")
TRANSIENT = (TelegramNetworkError, TelegramServerError, ClientDecodeError)  # The last is a proxy's error page.
FIRST_PAUSE = 0.25
LONGEST_PAUSE = 15

log = structlog.get_logger()


class SetupError(Exception):
    """The channel cannot start as it is configured. The text is for the operator."""


class _Session(AiohttpSession):
    """Keeps the types of replies. pydantic holds them weakly, and building one anew stalls every chat."""

    def __init__(self, api: TelegramAPIServer) -> None:
        super().__init__(api=api)
        self._types: set[object] = set()

    def check_response(self, bot: Bot, method: TelegramMethod[Any], status_code: int, content: str) -> Response[Any]:
        response = super().check_response(bot, method, status_code, content)
        self._types.add(type(response))
        return response


def create_bot(token: str, api_url: str | None) -> Bot:
    try:
        return Bot(token, _Session(TelegramAPIServer.from_base(api_url) if api_url else PRODUCTION))
    except TokenValidationError:
        raise SetupError("TELEGRAM_TOKEN: is not a bot token; @BotFather gives one like 123456:ABC-DEF") from None


async def identify(bot: Bot) -> User:
    try:
        return await bot.get_me(request_timeout=15)
    except (TelegramUnauthorizedError, TelegramNotFound):
        raise SetupError("TELEGRAM_TOKEN: Telegram rejected it; check it with @BotFather") from None
    except (*TRANSIENT, TelegramRetryAfter) as error:
        raise SetupError(f"Telegram cannot be reached (see TELEGRAM_API_URL): {error.message}") from None


async def call(bot: Bot, method: TelegramMethod[T], tries: int | None = None) -> T:
    """Wait out a 429 for as long as it asks, and other passing faults for `tries` calls or without end."""
    faults = itertools.count(1)
    while True:
        try:
            return await bot(method)
        except TelegramRetryAfter as error:
            pause, cause = float(error.retry_after), "flood control"
        except TelegramEntityTooLarge:
            raise
        # A token that was revoked while we run must not cost the messages in hand: they wait for the new one.
        except (*TRANSIENT, TelegramUnauthorizedError) as error:
            if (fault := next(faults)) == tries:
                raise
            pause, cause = min(FIRST_PAUSE * fault**2, LONGEST_PAUSE), error.message
        log.warning("telegram_retry", method=method.__api_method__, cause=cause, seconds=pause)
        monitoring.SEND_RETRIES.inc()
        await asyncio.sleep(pause)
