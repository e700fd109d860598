"""The workers' way to Telegram: replies out, files in."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any

import structlog
from aiogram import Bot
from aiogram.exceptions import AiogramError, TelegramAPIError, TelegramForbiddenError
from aiogram.methods import GetFile, SendDocument, SendMessage, SendPhoto
from aiogram.types import FSInputFile, Message, ReplyParameters
from aiohttp import ClientError
from redis.asyncio import Redis
from redis.exceptions import RedisError

from bot import monitoring
from bot.channel import Notice, Unreadable
from bot.inbox import Attachment, Letter
from bot.messages import Document, Incoming, Outgoing
from bot.tasks import patiently
from bot.telegram import layout
from bot.telegram.client import call
from bot.telegram.updates import address
from pipeline.language import detect
from pipeline.present.prose import CAPTION, length
from pipeline.texts import LANGUAGES, Texts

REPLIES_KEPT = timedelta(days=30)
FILE_TRIES = 8
TYPING_AFTER = 0.2  # Sooner, it could arrive after a quick answer and linger.
TYPING_EVERY = 4.5

texts = Texts("bot.telegram")
log = structlog.get_logger()


class TelegramChannel:
    def __init__(self, bot: Bot, redis: Redis, default_language: str) -> None:
        self._bot = bot
        self._default_language = default_language
        self._redis = redis
        self._prefix = f"askmart:1:telegram:{bot.id}:"

    async def unpack(self, letter: Letter) -> Incoming:
        incoming = letter.incoming
        if letter.attachment:
            incoming = replace(incoming, document=await self._download(letter.attachment))
        elif not incoming.texts and incoming.press is None:
            raise Unreadable("unsupported")
        if incoming.reply_to:
            answer = await patiently(partial(self._redis.get, self._message_key(incoming.chat, incoming.reply_to)))
            incoming = replace(incoming, reply_to=answer.decode() if isinstance(answer, bytes) else None)
        return incoming

    async def send(self, outgoing: Outgoing, asked: Letter | None) -> None:
        if asked and asked.incoming.press is not None:
            text = outgoing.reply.text
            toast = text if outgoing.toast and length(text) <= layout.TOAST_UNITS else None
            if await self.acknowledge(asked, toast) and toast:
                return
        try:
            async for message in self._deliver(outgoing, asked):
                with suppress(RedisError):
                    key = self._message_key(outgoing.chat, str(message.message_id))
                    await self._redis.set(key, outgoing.id, ex=REPLIES_KEPT)
        except (TelegramAPIError, ValueError) as error:  # The latter: the chat is another channel's.
            _drop(outgoing.chat, error)
            if asked and not isinstance(error, TelegramForbiddenError):
                await self.notify(asked, "failed")

    async def notify(self, letter: Letter, notice: Notice) -> None:
        text = texts(notice, self._language(letter), megabytes=layout.DOWNLOAD_BYTES // 2**20)
        try:
            await call(self._bot, SendMessage(text=text, **_target(letter.incoming.chat, letter)))
        except TelegramAPIError as error:
            _drop(letter.incoming.chat, error)

    async def show_typing(self, chat: str) -> None:
        chat_id, topic = address(chat)
        await asyncio.sleep(TYPING_AFTER)
        while True:
            with suppress(AiogramError):
                await self._bot.send_chat_action(chat_id, "typing", message_thread_id=topic)
            await asyncio.sleep(TYPING_EVERY)

    async def acknowledge(self, press: Letter, toast: str | None = None) -> bool:
        """Stop a button's spinner. That can be done once, by any instance: False if it is too late."""
        with suppress(RedisError):
            if not await self._redis.set(f"{self._prefix}press:{press.origin}", 1, nx=True, ex=3600):
                return False
        with suppress(AiogramError):
            return await self._bot.answer_callback_query(press.origin, toast, request_timeout=5)
        return False

    async def _deliver(self, outgoing: Outgoing, asked: Letter | None) -> AsyncIterator[Message]:
        """The file, then the text unless it fits in the caption. The buttons go under the last message."""
        text, file, buttons = outgoing.reply.text, outgoing.reply.file, layout.keyboard(outgoing)
        target = {**_target(outgoing.chat, asked), "parse_mode": "HTML"}
        if file:
            whole = length(text) <= CAPTION
            caption = {"caption": layout.markup(text, outgoing.code), "reply_markup": buttons} if whole else {}
            sent = await self._upload(file, {**target, **caption})
            if isinstance(sent, Message):
                yield sent
                if whole:
                    return
            else:
                language = detect(text) or self._default_language
                text += "\n\n" + texts(sent, language, megabytes=layout.DOCUMENT_BYTES // 10**6)
        pieces = list(layout.split(text))
        for number, piece in enumerate(pieces, 1):
            under = buttons if number == len(pieces) else None
            yield await call(
                self._bot, SendMessage(text=layout.markup(piece, outgoing.code), reply_markup=under, **target)
            )

    async def _upload(self, file: Path, fields: dict[str, Any]) -> Message | str:
        """The message, or the key of a text that says why there is none."""
        try:
            if file.stat().st_size > layout.DOCUMENT_BYTES:
                return "export_too_large"
            if layout.fits_photo(file):
                return await call(self._bot, SendPhoto(photo=FSInputFile(file), **fields), FILE_TRIES)
            return await call(self._bot, SendDocument(document=FSInputFile(file), **fields), FILE_TRIES)
        except (AiogramError, OSError) as error:
            log.warning("upload_failed", error=str(error))
            return "export_failed"

    async def _download(self, attachment: Attachment) -> Document:
        if attachment.size > layout.DOWNLOAD_BYTES:
            raise Unreadable("file_too_large")
        try:
            file = await call(self._bot, GetFile(file_id=attachment.id), FILE_TRIES)
            content = await self._bot.download_file(file.file_path or "", timeout=120)
        except (AiogramError, ClientError, TimeoutError) as error:
            log.warning("download_failed", error=str(error))
            raise Unreadable("file_unavailable") from error
        assert content is not None  # It is None only when a destination is given.
        return Document(attachment.name, content.read())

    def _language(self, letter: Letter) -> str:
        words = " ".join(text for text in letter.incoming.texts if not text.startswith("/"))
        language = detect(words) or letter.incoming.language
        return language if language in LANGUAGES else self._default_language

    def _message_key(self, chat: str, message_id: str) -> str:
        return f"{self._prefix}message:{address(chat)[0]}:{message_id}"


def _target(chat: str, asked: Letter | None) -> dict[str, Any]:
    """In a group an answer quotes its question, to show whose it is."""
    chat_id, topic = address(chat)
    quote = None
    if asked and asked.incoming.group and asked.incoming.press is None:
        quote = ReplyParameters(message_id=int(asked.origin), allow_sending_without_reply=True)
    return {"chat_id": chat_id, "message_thread_id": topic, "reply_parameters": quote}


def _drop(chat: str, error: Exception) -> None:
    log.warning("reply_undelivered", to=chat, error=str(error))
    monitoring.UNDELIVERED.inc()
