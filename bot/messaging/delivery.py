"""Sends replies and downloads files, in the same way for every messenger."""

import asyncio
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta
from functools import partial
from typing import Literal

import structlog
from redis.asyncio import Redis
from redis.exceptions import RedisError

from bot.conversation.messages import Document, Incoming, Outgoing
from bot.messaging.channel import Channel, ChatClosed, FileNotSent, MessengerError
from bot.messaging.inbox import Attachment, Letter
from bot.runtime import monitoring
from bot.runtime.tasks import wait_out_redis
from bot.speech import transcription
from bot.texts import say
from pipeline.language.detection import detect
from pipeline.language.texts import LANGUAGES
from pipeline.turn.reply import Reply

Notice = Literal["voice_too_long", "file_too_large", "file_unavailable", "delayed", "failed"]

FILE_BYTES = 20 * 2**20  # Telegram serves no more to a bot.
REPLIES_KEPT = timedelta(days=30)
TYPING_AFTER = 0.2  # Any sooner, the typing indicator could arrive after a quick answer and linger.
TYPING_EVERY = 4.5

log = structlog.get_logger()


class Unreadable(Exception):
    """A letter's file cannot be handed to the conversation."""

    def __init__(self, notice: Notice) -> None:
        self.notice: Notice = notice


class Delivery:
    def __init__(self, channel: Channel, redis: Redis, default_language: str) -> None:
        self.channel = channel
        self._redis = redis
        self._default_language = default_language

    async def unpack(self, letter: Letter, fetch: bool) -> Incoming:
        """Fetches a letter's file, and finds which answer it replies to. May raise Unreadable.

        Without `fetch` the file is left empty, as the conversation is going to refuse it anyway.
        """
        incoming = letter.incoming
        if attachment := letter.attachment:
            file = Document(attachment.name, await self._download(attachment) if fetch else b"")
            incoming = replace(incoming, voice=file) if attachment.voice else replace(incoming, document=file)
        if incoming.reply_to:
            answer = await wait_out_redis(partial(self._redis.get, self._reply_key(incoming.chat, incoming.reply_to)))
            incoming = replace(incoming, reply_to=answer.decode() if isinstance(answer, bytes) else None)
        return incoming

    async def send(self, outgoing: Outgoing, asked: Letter | None = None, number: int = 0) -> None:
        """Returns once the message is delivered, or never can be. `number` counts the replies to one letter."""
        toast = outgoing.reply.text if outgoing.toast else None
        if asked and asked.incoming.press is not None and await self.channel.acknowledge(asked, toast):
            return
        key = f"{asked.id}:{number}" if asked else outgoing.id
        try:
            try:
                await self._post(outgoing, asked, key)
            except FileNotSent as error:
                log.warning("upload_failed", error=str(error))
                await self._post(self._without_file(outgoing, error), asked, key)
        except MessengerError as error:
            _drop(outgoing.chat, error)
            if asked and not isinstance(error, ChatClosed):
                await self.notify(asked, "failed")

    async def notify(self, letter: Letter, notice: Notice) -> None:
        """Tells a letter's writer why it got no answer."""
        text = say(notice, self._language(letter), megabytes=FILE_BYTES // 2**20, seconds=transcription.MOST_SECONDS)
        outgoing = Outgoing(letter.incoming.chat, "", Reply("error", text))
        try:
            async for _ in self.channel.post(outgoing, letter, f"{letter.id}:{notice}"):
                pass
        except MessengerError as error:
            _drop(outgoing.chat, error)

    async def show_typing(self, chat: str) -> None:
        """Runs until it is cancelled."""
        await asyncio.sleep(TYPING_AFTER)
        while True:
            with suppress(MessengerError):
                await self.channel.show_typing(chat)
            await asyncio.sleep(TYPING_EVERY)

    async def _post(self, outgoing: Outgoing, asked: Letter | None, key: str) -> None:
        async for message in self.channel.post(outgoing, asked, key):
            with suppress(RedisError):
                await self._redis.set(self._reply_key(outgoing.chat, message), outgoing.id, ex=REPLIES_KEPT)

    def _without_file(self, outgoing: Outgoing, error: FileNotSent) -> Outgoing:
        text = outgoing.reply.text
        note = say("export_too_large" if error.too_large else "export_failed", detect(text) or self._default_language)
        return replace(outgoing, reply=replace(outgoing.reply, text=f"{text}\n\n{note}", file=None))

    async def _download(self, attachment: Attachment) -> bytes:
        if attachment.voice and transcription.is_too_long(attachment.size, attachment.seconds):
            raise Unreadable("voice_too_long")
        if attachment.size > FILE_BYTES:
            raise Unreadable("file_too_large")
        try:
            return await self.channel.download(attachment)
        except MessengerError as error:
            log.warning("download_failed", error=str(error))
            raise Unreadable("file_unavailable") from error

    def _language(self, letter: Letter) -> str:
        words = " ".join(text for text in letter.incoming.texts if not text.startswith("/"))
        language = detect(words) or letter.incoming.language
        return language if language in LANGUAGES else self._default_language

    def _reply_key(self, chat: str, message: str) -> str:
        without_topic = chat.partition("/")[0]
        return f"askmart:1:{self.channel.name}:{self.channel.account}:message:{without_topic}:{message}"


def _drop(chat: str, error: Exception) -> None:
    log.warning("reply_undelivered", to=chat, error=str(error))
    monitoring.UNDELIVERED.inc()
