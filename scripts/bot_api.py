"""A local stand-in for Telegram's Bot API, for tests and load scripts.

It refuses what Telegram's documentation says Telegram refuses, and offers an update again until it is confirmed.
"""

import asyncio
import html
import itertools
import json
import mimetypes
import re
import struct
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import Any

from aiohttp import ClientError, ClientSession, web

from scripts.stand_in import Json, Sent, StandIn

TOKEN = "4242:stand-in-token-for-a-bot-that-is-not-real"
ME = {"id": 4242, "is_bot": True, "first_name": "askmart", "username": "askmart_bot"}
_TAG = re.compile(r"<(/?)(b|i|u|s|code|pre|blockquote)>")
_BARE = re.compile(r"[<>]|&(?!(lt|gt|amp|quot|#\d+);)")


class Refusal(Exception):
    def __init__(self, status: int, description: str, **parameters: int) -> None:
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description, "parameters": parameters}


class BotApi(StandIn):
    def __init__(self) -> None:
        super().__init__()
        self.pending: list[Json] = []  # Updates that are not confirmed yet.
        self.menus: dict[tuple[int | None, str], list[str]] = {}  # By chat and language.
        self.webhook: Json = {}
        self.moved: dict[int, int] = {}  # Groups that have become supergroups.
        self.faults: dict[str, deque[Refusal]] = defaultdict(deque)  # What a method's next calls are answered with.
        self.conflicts = 0
        self._files: dict[str, bytes] = {}
        self._ids = itertools.count(1)
        self._poll = 0

    def application(self) -> web.Application:
        application = web.Application(client_max_size=60 * 10**6)
        application.router.add_route("*", "/bot{token}/{method}", self._serve)
        application.router.add_get(f"/file/bot{TOKEN}/{{id}}", self._download)
        application.cleanup_ctx.append(self._pushing)
        return application

    def settings(self) -> dict[str, str]:
        return {"TELEGRAM_TOKEN": TOKEN, "TELEGRAM_API_URL": self.url}

    def id_of(self, number: int) -> str:
        return str(number)

    # People.

    def say(
        self,
        user: int,
        text: str | None = None,
        *,
        chat: int | None = None,
        reply_to: Sent | None = None,
        **fields: Any,
    ) -> Json:
        """`fields` are those of the Bot API's Message."""
        if reply_to:
            fields["reply_to_message"] = reply_to.message
        message = {**self._message(chat or user, _person(user)), **({"text": text} if text else {}), **fields}
        return self.offer({"update_id": next(self._ids), "message": message})

    def edit(self, message: Json, text: str) -> Json:
        edited = {**message["message"], "text": text, "edit_date": int(time.time())}
        return self.offer({"update_id": next(self._ids), "edited_message": edited})

    def upload(self, user: int, name: str, content: bytes) -> Json:
        file_id = f"file{next(self._ids)}"
        self._files[file_id] = content
        file = {"file_id": file_id, "file_unique_id": file_id, "file_size": len(content)}
        if name.endswith((".ogg", ".wav")):
            return self.say(user, voice={**file, "duration": 1, "mime_type": mimetypes.guess_type(name)[0]})
        return self.say(user, document={**file, "file_name": name})

    def make_supergroup(self, admin: int, old: int, new: int) -> None:
        self.moved[old] = new
        self.say(admin, chat=old, migrate_to_chat_id=new)
        self.say(admin, chat=new, migrate_from_chat_id=old)

    def press(self, user: int, sent: Sent, label: str) -> str:
        query = {"id": f"press{next(self._ids)}", "from": _person(user), "chat_instance": "1", "message": sent.message}
        self.offer({"update_id": next(self._ids), "callback_query": {**query, "data": sent.buttons[label]}})
        return str(query["id"])

    def offer(self, update: Json) -> Json:
        self.pending.append(update)
        self._changed()
        return update

    # The server.

    async def _serve(self, request: web.Request) -> web.Response:
        method, fields = request.match_info["method"], dict(await request.post())
        try:
            if request.match_info["token"] != TOKEN:
                raise Refusal(401, "Unauthorized")
            if self.faults[method]:
                raise self.faults[method].popleft()
            result = await self._updates(fields) if method == "getUpdates" else self._call(method, fields)
        except Refusal as refusal:
            return web.json_response(refusal.body, status=refusal.status)
        finally:
            self._changed()
        return web.json_response({"ok": True, "result": result})

    def _call(self, method: str, fields: Json) -> object:
        match method:
            case "getMe":
                return ME
            case "sendMessage" | "sendPhoto" | "sendDocument":
                return self._send(method, fields)
            case "getFile":
                _require(len(self._files[fields["file_id"]]) <= 20 * 2**20, "file is too big")
                return dict.fromkeys(("file_id", "file_unique_id", "file_path"), fields["file_id"])
            case "sendChatAction":
                self.actions.append(fields)
            case "answerCallbackQuery":
                _require(fields["callback_query_id"] not in self.toasts, "query is too old")
                _require(_units(fields.get("text", "")) <= 200, "MESSAGE_TOO_LONG")
                self.toasts[fields["callback_query_id"]] = fields.get("text", "")
            case "setMyCommands":
                commands = [entry["command"] for entry in json.loads(fields["commands"])]
                _require(all(re.fullmatch(r"[a-z0-9_]{1,32}", name) for name in commands), "BOT_COMMAND_INVALID")
                chat = json.loads(fields.get("scope", "{}")).get("chat_id")
                self.menus[chat, fields.get("language_code", "")] = commands
            case "setWebhook" | "deleteWebhook":
                self.webhook = fields if method == "setWebhook" else {}
            case _:
                raise Refusal(404, "Not Found")
        return True

    async def _updates(self, fields: Json) -> list[Json]:
        if self.webhook:
            raise Refusal(409, "Conflict: can't use getUpdates method while webhook is active")
        self.pending = [update for update in self.pending if update["update_id"] >= int(fields.get("offset", 0))]
        poll = self._poll = self._poll + 1
        self._changed()
        with suppress(TimeoutError):
            await self.until(lambda: self.pending or self._poll != poll, int(fields.get("timeout", 0)))
        if self._poll != poll:
            self.conflicts += 1
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        return self.pending[:100]

    async def _pushing(self, _: web.Application) -> AsyncIterator[None]:
        pusher = asyncio.create_task(self._push())
        yield
        pusher.cancel()

    async def _push(self) -> None:
        async with ClientSession() as session:
            while True:
                await self.until(lambda: self.webhook and self.pending, None)
                headers = {"X-Telegram-Bot-Api-Secret-Token": self.webhook.get("secret_token", "")}
                try:
                    async with session.post(self.webhook["url"], json=self.pending[0], headers=headers) as response:
                        response.raise_for_status()
                    del self.pending[0]
                    self._changed()
                except ClientError:
                    await asyncio.sleep(0.2)

    def _send(self, method: str, fields: Json) -> Json:
        chat = int(fields["chat_id"])
        if chat in self.blocked:
            raise Refusal(403, "Forbidden: bot was blocked by the user")
        if new := self.moved.get(chat):
            raise Refusal(400, "Bad Request: group chat was upgraded to a supergroup chat", migrate_to_chat_id=new)
        text = str(fields.get("text", fields.get("caption", "")))
        text = _parse_html(text) if fields.get("parse_mode") == "HTML" else text
        name, content = "", b""
        if method == "sendMessage":
            _require(text.strip(), "message text is empty")
            _require(_units(text) <= 4096, "message is too long")
        else:
            _require(_units(text) <= 1024, "message caption is too long")
            upload = fields[fields[method.removeprefix("send").lower()].removeprefix("attach://")]
            name, content = upload.filename, upload.file.read()
            _check_file(method, content)
        rows = json.loads(fields.get("reply_markup", "{}")).get("inline_keyboard", [])
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        _require(all(1 <= len(data.encode()) <= 64 for data in buttons.values()), "BUTTON_DATA_INVALID")
        message = {**self._message(chat, ME), "text": text}
        if topic := fields.get("message_thread_id"):
            message |= {"message_thread_id": int(topic), "is_topic_message": True}
        self.sent[chat].append(Sent(method, message, fields, text, buttons, name, content))
        return message

    async def _download(self, request: web.Request) -> web.Response:
        self.downloads += 1
        return web.Response(body=self._files[request.match_info["id"]])

    def _message(self, chat: int, sender: Json) -> Json:
        place = {"id": chat, "type": "private" if chat > 0 else "supergroup"}
        return {"message_id": next(self._ids), "date": int(time.time()), "chat": place, "from": sender}


def _person(user: int) -> Json:
    return {"id": user, "is_bot": False, "first_name": f"User {user}", "language_code": "ru"}


def _require(condition: object, otherwise: str) -> None:
    if not condition:
        raise Refusal(400, f"Bad Request: {otherwise}")


def _units(text: str) -> int:
    return sum(2 if ord(character) > 0xFFFF else 1 for character in text)


def _parse_html(markup: str) -> str:
    opened: list[str] = []
    for closes, tag in _TAG.findall(markup):
        if closes:
            _require(opened and opened.pop() == tag, "can't parse entities: unmatched end tag")
        else:
            opened.append(tag)
    text = _TAG.sub("", markup)
    _require(not opened and not _BARE.search(text), "can't parse entities")
    return html.unescape(text)


def _check_file(method: str, content: bytes) -> None:
    _require(content, "file must be non-empty")
    if len(content) > (10 if method == "sendPhoto" else 50) * 2**20:
        raise Refusal(413, "Request Entity Too Large")
    if method == "sendPhoto":
        _require(content.startswith(b"\x89PNG"), "IMAGE_PROCESS_FAILED")
        sides = struct.unpack(">II", content[16:24])
        _require(sum(sides) <= 10_000 and max(sides) <= 20 * min(sides), "PHOTO_INVALID_DIMENSIONS")
