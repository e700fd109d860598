"""A local stand-in for a Mattermost server, written from its API reference and source.

It keeps to the server's limits and errors. Its socket delivers an event once, to whoever is connected at that moment.
"""

import asyncio
import itertools
import json
import mimetypes
import re
import time
from collections import defaultdict, deque
from collections.abc import AsyncIterator, Iterator
from contextlib import suppress
from typing import Any

from aiohttp import ClientError, ClientSession, web
from aiohttp.typedefs import Handler
from markdown_it import MarkdownIt

from scripts.services import free_port
from scripts.stand_in import Json, Sent, StandIn

TOKEN = "standintokenforabotnotreal"
ME = {"id": "b" * 26, "username": "askmart_bot", "is_bot": True}
POST_CHARS, FILES_A_POST, PAGE, REPEAT_SECONDS = 16_383, 5, 200, 30
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])


class Refusal(Exception):
    def __init__(self, status: int, error_id: str = "api.context.invalid_param.app_error") -> None:
        self.status, self.error_id = status, error_id

    def response(self) -> web.Response:
        if self.status == 429:  # The rate limiter stands in front of the API, and does not answer in JSON.
            return web.Response(status=429, text="limit exceeded\n", headers={"Retry-After": "1"})
        return web.json_response({"id": self.error_id, "status_code": self.status}, status=self.status)


def user_id(user: int) -> str:
    return f"u{user:025}"


def channel_id(chat: int) -> str:
    return f"{'d' if chat >= 0 else 'c'}{abs(chat):025}"


class MattermostApi(StandIn):
    def __init__(self) -> None:
        super().__init__()
        self.posts: dict[int, list[Json]] = {}  # For each channel that the bot is in. 0 is its chat with itself.
        self.members: dict[int, set[int]] = defaultdict(set)
        self.public: set[int] = set()
        self.pinged: list[str] = []  # The names that the bot's posts have mentioned.
        self.faults: dict[str, deque[Refusal]] = defaultdict(deque)  # What a route's next calls are answered with.
        self.most_file_bytes = 100 * 2**20
        self.sockets: set[asyncio.Queue[Json | None]] = set()
        self.reachable = True  # Whether a socket can connect.
        self._files: dict[str, tuple[Json, bytes]] = {}
        self._pending: dict[str, Json] = {}
        self._presses: set[asyncio.Task[None]] = set()
        self._ids = itertools.count(1)
        self._clock = 0

    def application(self) -> web.Application:
        application = web.Application(middlewares=[self._guard], client_max_size=2**30)
        for method, path, handler in (
            ("GET", "/users/me", self._me),
            ("GET", "/users/me/channels", self._channels),
            ("POST", "/users/me/typing", self._typing),
            ("POST", "/channels/direct", self._direct),
            ("GET", "/channels/{channel}", self._channel),
            ("GET", "/channels/{channel}/posts", self._history),
            ("GET", "/channels/{channel}/members/{user}", self._member),
            ("POST", "/posts", self._create),
            ("POST", "/files", self._upload),
            ("GET", "/files/{file}", self._download),
            ("GET", "/websocket", self._socket),
        ):
            application.router.add_route(method, f"/api/v4{path}", handler)
        application.cleanup_ctx.append(self._lifetime)
        return application

    def settings(self) -> dict[str, str]:
        port = free_port()
        buttons = {"MATTERMOST_BUTTONS_URL": f"http://127.0.0.1:{port}/press", "MATTERMOST_BUTTONS_PORT": str(port)}
        return {"MATTERMOST_URL": self.url, "MATTERMOST_TOKEN": TOKEN, **buttons}

    def id_of(self, number: int) -> str:
        return f"mattermost:{user_id(number) if number > 0 else channel_id(number)}"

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
        """`fields` are those of a post. The apps keep a leading slash to themselves, so a command is typed with `!`."""
        if reply_to:
            fields["root_id"] = reply_to.message["root_id"] or reply_to.message["id"]
        return self._post(chat or user, user_id(user), message=re.sub("^/", "!", text or ""), **fields)

    def edit(self, message: Json, text: str) -> Json:
        message |= {"message": re.sub("^/", "!", text), "edit_at": self._now()}
        self._announce("post_edited", post=json.dumps(message))
        return message

    def upload(self, user: int, name: str, content: bytes) -> Json:
        file = self._keep(name, content, channel_id(user))
        return self.say(user, file_ids=[file["id"]], metadata={"files": [file]})

    def press(self, user: int, sent: Sent, label: str) -> str:
        trigger, integration = f"trigger{next(self._ids)}", sent.buttons[label]
        body = {"user_id": user_id(user), "channel_id": sent.message["channel_id"], "post_id": sent.message["id"]}

        async def call() -> None:
            request = {**body, "user_name": f"user{user}", "trigger_id": trigger, "context": integration["context"]}
            with suppress(ClientError):  # The presser sees an error, and the server does not try again.
                async with ClientSession(raise_for_status=True) as session:
                    response = await session.post(integration["url"], json=request)
                    self.toasts[trigger] = shown((await response.json()).get("ephemeral_text", ""))
            self._changed()

        self._presses.add(asyncio.create_task(call()))
        return trigger

    def disconnect(self) -> None:
        while self.sockets:
            self.sockets.pop().put_nowait(None)

    # The server.

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if request.headers.get("Authorization") != f"Bearer {TOKEN}":
                raise Refusal(401, "api.context.session_expired.app_error")
            if faults := self.faults[request.path.removeprefix("/api/v4")]:
                raise faults.popleft()
            return await handler(request)
        except Refusal as refusal:
            return refusal.response()
        finally:
            self._changed()

    async def _lifetime(self, _: web.Application) -> AsyncIterator[None]:
        yield
        for press in self._presses:
            press.cancel()

    async def _me(self, _: web.Request) -> web.Response:
        return web.json_response(ME)

    async def _channels(self, _: web.Request) -> web.Response:
        if not self.posts:  # The server has already begun the list when it finds that there is nothing in it.
            return web.Response(text='[{"id": "app.channel.get_channels.not_found.app_error", "status_code": 404}')
        return web.json_response([self._describe(chat) for chat in self.posts])

    async def _typing(self, request: web.Request) -> web.Response:
        self._joined((body := await request.json())["channel_id"])
        self.actions.append(body)
        return web.json_response({"status": "OK"})

    async def _direct(self, request: web.Request) -> web.Response:
        me, other = await request.json()
        _require(me == ME["id"] and re.fullmatch(rf"u\d{{25}}|{me}", other))
        self.posts.setdefault(chat := 0 if other == me else int(other[1:]), [])
        return web.json_response(self._describe(chat), status=201)

    async def _channel(self, request: web.Request) -> web.Response:
        return web.json_response(self._describe(self._joined(request.match_info["channel"])))

    async def _history(self, request: web.Request) -> web.Response:
        newest_first = self.posts[self._joined(request.match_info["channel"])][::-1]
        size, page = min(int(request.query.get("per_page", 60)), PAGE), int(request.query.get("page", 0))
        posts = {post["id"]: post for post in newest_first[page * size : (page + 1) * size]}
        return web.json_response({"order": list(posts), "posts": posts})

    async def _member(self, request: web.Request) -> web.Response:
        channel, user = request.match_info["channel"], request.match_info["user"]
        if user not in map(user_id, self.members[self._joined(channel)]):
            raise Refusal(404, "app.channel.get_member.missing.app_error")
        return web.json_response({"channel_id": channel, "user_id": user})

    async def _create(self, request: web.Request) -> web.Response:
        fields = await request.json()
        chat, message, root = self._joined(fields["channel_id"]), fields["message"], fields.get("root_id", "")
        earlier = self._pending.get(fields.get("pending_post_id") or "none")
        if earlier and earlier["create_at"] > self._now() - REPEAT_SECONDS * 1000:
            return web.json_response(earlier, status=201)
        files = [self._files[name] for name in fields.get("file_ids", ())]
        actions = [action for each in fields.get("props", {}).get("attachments", ()) for action in each["actions"]]
        _require(len(message) <= POST_CHARS and len(files) <= FILES_A_POST)
        _require(all(file["channel_id"] == fields["channel_id"] for file, _ in files))
        _require(not root or any(post["id"] == root and not post["root_id"] for post in self.posts[chat]))
        _require(all(re.fullmatch("[A-Za-z0-9]+", action["id"]) and action["name"] for action in actions))

        post = self._post(chat, str(ME["id"]), message=message, root_id=root, props={"from_bot": "true"})
        self._pending[fields.get("pending_post_id", "")] = post
        self.pinged += mentions(message)
        name, content = next(((file["name"], content) for file, content in files), ("", b""))
        buttons = {action["name"]: action["integration"] for action in actions}
        self.sent[chat].append(Sent("post", post, fields, shown(message), buttons, name, content))
        return web.json_response(post, status=201)

    async def _upload(self, request: web.Request) -> web.Response:
        form = await request.post()
        self._joined(channel := str(form["channel_id"]))
        file = form["files"]
        assert isinstance(file, web.FileField)
        if len(content := file.file.read()) > self.most_file_bytes:
            raise Refusal(413, "api.file.upload_file.too_large_detailed.app_error")
        return web.json_response({"file_infos": [self._keep(file.filename, content, channel)]}, status=201)

    async def _download(self, request: web.Request) -> web.Response:
        self.downloads += 1
        return web.Response(body=self._files[request.match_info["file"]][1])

    async def _socket(self, request: web.Request) -> web.WebSocketResponse:
        if not self.reachable:
            raise Refusal(502)
        socket, events = web.WebSocketResponse(), asyncio.Queue[Json | None]()
        await socket.prepare(request)
        events.put_nowait({"event": "hello", "data": {"connection_id": self._new_id("s")}})
        self.sockets.add(events)
        self._changed()

        async def relay() -> None:
            numbers = itertools.count()
            with suppress(ConnectionError):
                while event := await events.get():
                    await socket.send_json({**event, "seq": next(numbers)})
                await socket.close()

        relaying = asyncio.create_task(relay())
        try:
            await socket.receive()  # It answers pings, and returns when either side closes.
        finally:
            relaying.cancel()
            self.sockets.discard(events)
        return socket

    def _post(self, chat: int, writer: str, **fields: Any) -> Json:
        post = {"id": self._new_id("p"), "user_id": writer, "channel_id": channel_id(chat), "create_at": self._now()}
        post |= {"edit_at": 0, "delete_at": 0, "root_id": "", "type": "", "props": {}, "metadata": {}, **fields}
        self.posts.setdefault(chat, []).append(post)
        kind = self._describe(chat)["type"]
        self._announce("posted", post=json.dumps(post), channel_type=kind, sender_name=f"@user{writer[-3:]}")
        return post

    def _announce(self, event: str, **data: str) -> None:
        for events in self.sockets:
            events.put_nowait({"event": event, "data": data})

    def _describe(self, chat: int) -> Json:
        kind = "D" if chat >= 0 else "O" if chat in self.public else "P"
        last = self.posts[chat][-1]["create_at"] if self.posts[chat] else 0
        return {"id": channel_id(chat), "type": kind, "last_post_at": last}

    def _joined(self, channel: str) -> int:
        _require(re.fullmatch(r"[cd]\d{25}", channel))
        chat = int(channel[1:]) * (1 if channel[0] == "d" else -1)
        if chat not in self.posts or chat in self.blocked:
            raise Refusal(403, "api.context.permissions.app_error")
        return chat

    def _keep(self, name: str, content: bytes, channel: str) -> Json:
        kind = mimetypes.guess_type(name)[0] or ""
        file = {"id": self._new_id("f"), "name": name, "size": len(content), "mime_type": kind, "channel_id": channel}
        self._files[str(file["id"])] = (file, content)
        return file

    def _new_id(self, kind: str) -> str:
        return f"{kind}{next(self._ids):025}"

    def _now(self) -> int:
        self._clock = max(self._clock + 1, round(time.time() * 1000))
        return self._clock


def _require(condition: object) -> None:
    if not condition:
        raise Refusal(400)


def shown(markdown: str) -> str:
    """The text as the apps show it. Whatever has become markup is missing from it."""
    blocks = []
    for block in MARKDOWN.parse(markdown):
        if block.type == "fence":
            blocks.append(block.content.removesuffix("\n"))
        elif block.children:
            breaks = {"softbreak": "\n", "hardbreak": "\n"}
            blocks.append("".join(t.content if t.type == "text" else breaks.get(t.type, "") for t in block.children))
    return "\n\n".join(blocks).replace("\N{ZERO WIDTH SPACE}", "")


def mentions(markdown: str) -> Iterator[str]:
    """The server looks for them in the parsed text, outside code."""
    for block in MARKDOWN.parse(markdown):
        for token in block.children or ():
            if token.type == "text":
                yield from re.findall(r"@[\w.-]+", token.content)
