"""Receives updates by polling or by webhook, and confirms them to Telegram only once they are in the inbox."""

import asyncio
import hmac
from contextlib import nullcontext, suppress
from typing import Any

import structlog
from aiogram import Bot
from aiogram.exceptions import AiogramError
from aiogram.methods import DeleteWebhook, TelegramMethod
from aiogram.types import Update, User
from aiohttp import web
from pydantic import ValidationError
from redis.exceptions import RedisError

from bot.messaging.channel import TOAST_SECONDS, Channel, MessengerError
from bot.messaging.inbox import Inbox, Letter
from bot.messaging.intake import Intake
from bot.runtime.tasks import RETRY_SECONDS, repeat, running
from bot.telegram.client import call
from bot.telegram.updates import KINDS, to_letter

POLL_SECONDS = 25
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"

log = structlog.get_logger()


class Receiver:
    def __init__(self, intake: Intake, channel: Channel, me: User) -> None:
        self._intake = intake
        self._channel = channel
        self._me = me

    async def accept(self, updates: list[Any]) -> bool:
        """Whether the updates may be confirmed. If not, Telegram keeps them and offers them again."""
        letters = [letter for update in updates if (letter := self._parse(update))]
        if not await self._intake.accept(letters):
            return False
        for letter in letters:
            if letter.incoming.press is not None:
                self._intake.start(self._acknowledge(letter))
        return True

    def _parse(self, update: Any) -> Letter | None:
        try:
            return to_letter(Update.model_validate(update), self._me)
        except ValidationError as error:
            log.warning("update_unreadable", fields=[problem["loc"] for problem in error.errors()])
            return None

    async def _acknowledge(self, press: Letter) -> None:
        await asyncio.sleep(TOAST_SECONDS)
        await self._channel.acknowledge(press, None)


class _GetRawUpdates(TelegramMethod[list[dict[str, Any]]]):
    """aiogram's own method parses a whole batch, so one update that it cannot read would block all the others."""

    __returning__ = list[dict[str, Any]]
    __api_method__ = "getUpdates"

    offset: int | None
    timeout: int
    allowed_updates: list[str] = KINDS


class Poller:
    """Telegram allows one poller, so the instances take turns by a lease."""

    def __init__(self, bot: Bot, inbox: Inbox, receiver: Receiver) -> None:
        self._bot = bot
        self._inbox = inbox
        self._receiver = receiver
        self._offset: int | None = None

    async def run(self) -> None:
        # While Redis is down, the last poller or a new instance goes on polling, to tell people of the delay.
        leading = await self._leads(otherwise=True)
        try:
            while True:
                self._offset = None
                log.info("polling" if leading else "standing_by")
                async with running(repeat(self._poll, RETRY_SECONDS)) if leading else nullcontext():
                    while await self._leads(otherwise=leading) == leading:
                        await asyncio.sleep(self._inbox.lease / 10)
                leading = not leading
        finally:
            await self._hand_over()

    async def _leads(self, otherwise: bool) -> bool:
        with suppress(RedisError):
            return await self._inbox.lead()
        return otherwise

    async def _poll(self) -> None:
        try:
            await call(self._bot, DeleteWebhook())
            while True:
                request = _GetRawUpdates(offset=self._offset, timeout=POLL_SECONDS)
                updates = await self._bot(request, request_timeout=POLL_SECONDS + 10)
                if not await self._receiver.accept(updates):
                    await asyncio.sleep(RETRY_SECONDS)
                else:
                    # After a week with no updates Telegram restarts their numbering, so an offset is used only once.
                    self._offset = updates[-1]["update_id"] + 1 if updates else None
        except (AiogramError, MessengerError) as error:
            log.warning("polling_failed", error=str(error))
            await asyncio.sleep(getattr(error, "retry_after", 0))

    async def _hand_over(self) -> None:
        with suppress(AiogramError, RedisError):
            if self._offset and await self._inbox.lead():
                await self._bot(_GetRawUpdates(offset=self._offset, timeout=0), request_timeout=5)
        with suppress(RedisError):
            await self._inbox.resign()


def webhook(receiver: Receiver, secret: str) -> web.Application:
    async def receive(request: web.Request) -> web.Response:
        offered = request.headers.get(SECRET_HEADER, "")
        if not (offered.isascii() and hmac.compare_digest(offered, secret)):
            return web.Response(status=401)
        try:
            update = await request.json()
        except ValueError:
            return web.Response(status=400)
        return web.Response(status=200 if await receiver.accept([update]) else 503)

    application = web.Application()
    application.router.add_post("/{path:.*}", receive)  # A proxy in front may or may not strip WEBHOOK_URL's path.
    return application
