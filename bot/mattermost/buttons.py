"""Buttons, whose presses the server posts to the bot over HTTP.

Those requests are not signed. A button's context is hidden from the apps, so it carries a signature of our own.
"""

import asyncio
import hmac
import json
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from uuid import uuid4

from aiohttp import web
from pydantic import BaseModel, ValidationError
from redis.asyncio import Redis
from redis.exceptions import RedisError

from bot.conversation.messages import Button, Incoming
from bot.mattermost import layout
from bot.mattermost.client import Json
from bot.mattermost.posts import PREFIX, channel_chat
from bot.messaging.channel import TOAST_SECONDS
from bot.messaging.inbox import Inbox, Letter


@dataclass(frozen=True)
class Callback:
    url: str  # As the Mattermost server reaches it.
    host: str
    port: int


class _Context(BaseModel):
    chat: str
    thread: str
    data: str
    signature: str = ""


class _Press(BaseModel):
    user_id: str
    user_name: str = ""
    channel_id: str
    post_id: str
    context: _Context


class Buttons:
    def __init__(self, url: str, secret: str, redis: Redis, inbox: Inbox) -> None:
        self._url = url
        self._secret = secret.encode()
        self._redis = redis
        self._inbox = inbox

    def props(self, buttons: Sequence[Button], chat: str, channel_id: str, thread: str) -> Json:
        """What a post needs to show the buttons."""
        actions = []
        for number, button in enumerate(buttons):
            context = _Context(chat=chat, thread=thread, data=button.data)
            signed = context.model_dump() | {"signature": self._signature(context, channel_id)}
            integration = {"url": self._url, "context": signed}
            actions.append({"id": f"b{number}", "type": "button", "name": button.label, "integration": integration})
        return {"attachments": [{"actions": actions}]}

    async def offer_toast(self, press: Letter, toast: str) -> bool:
        """Hands a toast to whichever instance holds the press's request. False if that has been answered already."""
        with suppress(RedisError):
            return bool(await self._redis.set(_toast_key(press), toast, nx=True, ex=3600))
        return False

    def application(self) -> web.Application:
        application = web.Application()
        application.router.add_post("/{path:.*}", self._receive)  # A proxy in front may or may not strip the path.
        return application

    async def _receive(self, request: web.Request) -> web.Response:
        try:
            press = _Press.model_validate_json(await request.read())
        except ValidationError:
            return web.Response(status=400)
        if (letter := self._to_letter(press)) is None:
            return web.Response(status=401)
        try:
            await self._inbox.put(letter)
        except RedisError:
            return web.Response(status=503)  # The server does not try again, and shows an error under the button.
        toast = await self._toast(letter)
        return web.json_response({"ephemeral_text": layout.escape(toast), "skip_slack_parsing": True} if toast else {})

    def _to_letter(self, press: _Press) -> Letter | None:
        """None unless the bot has made this button for this channel, and for this person if the chat is direct."""
        context, user = press.context, PREFIX + press.user_id
        signed = hmac.compare_digest(context.signature.encode(), self._signature(context, press.channel_id).encode())
        if not signed or context.chat not in (user, channel_chat(press.channel_id)):
            return None
        group = None if context.chat == user else PREFIX + press.channel_id
        thread = context.thread or (press.post_id if group else None)
        incoming = Incoming(context.chat, user, press=context.data, reply_to=thread, group=group, name=press.user_name)
        press_id, now = uuid4().hex, time.time()
        return Letter(press_id, incoming, press_id, now, now)

    async def _toast(self, press: Letter) -> str:
        await asyncio.sleep(TOAST_SECONDS)
        with suppress(RedisError):
            await self.offer_toast(press, "")  # From now on, a toast is sent as a post.
            toast = await self._redis.get(_toast_key(press))
            return toast.decode() if isinstance(toast, bytes) else ""
        return ""

    def _signature(self, context: _Context, channel_id: str) -> str:
        signed = json.dumps([channel_id, context.chat, context.thread, context.data])
        return hmac.new(self._secret, signed.encode(), "sha256").hexdigest()


def _toast_key(press: Letter) -> str:
    return f"askmart:1:mattermost:toast:{press.origin}"
