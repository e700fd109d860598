"""Sends replies to Telegram, and downloads files from it."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from aiogram import Bot
from aiogram.exceptions import AiogramError
from aiogram.methods import GetFile, SendChatAction, SendDocument, SendMessage, SendPhoto
from aiogram.types import FSInputFile, Message, ReplyParameters
from aiohttp import ClientError
from redis.asyncio import Redis
from redis.exceptions import RedisError

from bot.access import ids
from bot.conversation.messages import Outgoing
from bot.messaging.channel import FILE_TRIES, FileNotSent, MessengerError, split
from bot.messaging.inbox import Attachment, Inbox, Letter
from bot.telegram import layout
from bot.telegram.client import GroupMoved, call, call_once
from bot.telegram.updates import address, move
from pipeline.present.prose import CAPTION, MESSAGE, length


class TelegramChannel:
    name = ids.TELEGRAM

    def __init__(self, bot: Bot, redis: Redis, inbox: Inbox) -> None:
        self.account = str(bot.id)
        self._bot = bot
        self._redis = redis
        self._inbox = inbox

    async def post(self, outgoing: Outgoing, asked: Letter | None, key: str) -> AsyncIterator[str]:
        try:
            async for message in self._deliver(outgoing, asked):
                yield str(message.message_id)
        except GroupMoved as moved:  # The update that says so may have expired while the bot was stopped.
            with suppress(RedisError):
                await self._inbox.put(move(address(outgoing.chat)[0], moved.new_id))
            async for message in self._deliver(replace(outgoing, chat=str(moved.new_id)), None):
                yield str(message.message_id)

    async def acknowledge(self, press: Letter, toast: str | None) -> bool:
        """Telegram accepts one acknowledgement of a press, so the instances agree in Redis on which one sends it."""
        toast = toast if toast and length(toast) <= layout.TOAST_UNITS else None
        with suppress(RedisError):
            if not await self._redis.set(
                f"askmart:1:telegram:{self.account}:press:{press.origin}", 1, nx=True, ex=3600
            ):
                return False
        with suppress(AiogramError):
            return await self._bot.answer_callback_query(press.origin, toast, request_timeout=5) and bool(toast)
        return False

    async def download(self, attachment: Attachment) -> bytes:
        file = await call(self._bot, GetFile(file_id=attachment.id), FILE_TRIES)
        try:
            content = await self._bot.download_file(file.file_path or "", timeout=120)
        except (ClientError, TimeoutError) as error:
            raise MessengerError(str(error)) from error
        assert content is not None  # It is None only when a destination is given.
        return content.read()

    async def show_typing(self, chat: str) -> None:
        chat_id, topic = address(chat)
        await call_once(self._bot, SendChatAction(chat_id=chat_id, action="typing", message_thread_id=topic))

    async def _deliver(self, outgoing: Outgoing, asked: Letter | None) -> AsyncIterator[Message]:
        """The file, then the text unless it fits in the caption. The buttons go under the last message."""
        text, file, buttons = outgoing.reply.text, outgoing.reply.file, layout.keyboard(outgoing)
        target = {**_target(outgoing.chat, asked), "parse_mode": "HTML"}
        if file and length(text) <= CAPTION:
            yield await self._upload(file, caption=layout.markup(text, outgoing.code), reply_markup=buttons, **target)
            return
        if file:
            yield await self._upload(file, **target)
        pieces = list(split(text, MESSAGE))
        for number, piece in enumerate(pieces, 1):
            under = buttons if number == len(pieces) else None
            yield await call(
                self._bot, SendMessage(text=layout.markup(piece, outgoing.code), reply_markup=under, **target)
            )

    async def _upload(self, file: Path, **fields: Any) -> Message:
        try:
            if file.stat().st_size > layout.DOCUMENT_BYTES:
                raise FileNotSent("the file is over Telegram's limit", too_large=True)
            if layout.fits_photo(file):
                return await call(self._bot, SendPhoto(photo=FSInputFile(file), **fields), FILE_TRIES)
            return await call(self._bot, SendDocument(document=FSInputFile(file), **fields), FILE_TRIES)
        except (FileNotSent, GroupMoved):
            raise
        except (MessengerError, OSError) as error:
            raise FileNotSent(str(error)) from error


def _target(chat: str, asked: Letter | None) -> dict[str, Any]:
    """In a group an answer quotes its question, to show whose it is."""
    chat_id, topic = address(chat)
    quote = None
    if asked and asked.incoming.group and asked.incoming.press is None:
        quote = ReplyParameters(message_id=int(asked.origin), allow_sending_without_reply=True)
    return {"chat_id": chat_id, "message_thread_id": topic, "reply_parameters": quote}
