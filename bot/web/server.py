"""The HTTP server of the browser chat: its page, its WebSocket, uploads and downloads."""

import asyncio
import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import quote

from aiohttp import WSCloseCode, web
from jinja2 import Template
from pydantic import BaseModel, ValidationError

from bot.conversation.conversation import Conversation
from bot.conversation.messages import Document, Incoming
from bot.conversation.services import Services
from bot.runtime.tasks import repeat, running
from bot.speech import transcription
from bot.web.chat import Chat, file_from_operator, from_operator
from bot.web.guard import ADDRESS, add_headers, own_page_only
from bot.web.history import Event, History
from pipeline.language.formats import moment
from pipeline.language.texts import LANGUAGES, Texts

HERE = Path(__file__).parent
PAGE = Template((HERE / "page.html").read_text(encoding="utf-8"), autoescape=True)
MAX_BYTES = 2**20
MAX_UPLOAD_MEGABYTES = 256
TICK_SECONDS = 30.0

say = Texts("bot.web")


class PageMessage(BaseModel):
    """What a page sends: a text, or a button's data with the label to show for it."""

    text: str = ""
    press: str | None = None
    reply_to: str | None = None


@dataclass(frozen=True)
class Site:
    chat: Chat
    services: Services
    sockets: set[web.WebSocketResponse] = field(default_factory=set)

    async def page(self, request: web.Request) -> web.Response:
        language = self._language(request)
        html = PAGE.render(
            say=lambda key, **fields: say(key, language, **fields),
            language=language,
            tagline=self._tagline(language),
            takes_spreadsheets=self.services.loader is not None,
            upload_bytes=MAX_UPLOAD_MEGABYTES * 2**20,
            upload_megabytes=MAX_UPLOAD_MEGABYTES,
            voice_seconds=self.services.speech and transcription.MOST_SECONDS,
            examples=await self.chat.conversation.examples(from_operator(language)),
        )
        return web.Response(text=html, content_type="text/html")

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        socket, language = web.WebSocketResponse(max_msg_size=MAX_BYTES, heartbeat=60), self._language(request)
        await socket.prepare(request)
        self.sockets.add(socket)
        with self.chat.page() as events:
            try:
                async with running(self._relay(events, socket, language)):
                    async for frame in socket:
                        self._receive(PageMessage.model_validate_json(frame.data), language, events)
            except ValidationError:
                await socket.close(code=WSCloseCode.INVALID_TEXT)
            finally:
                self.sockets.remove(socket)
        return socket

    def _receive(self, sent: PageMessage, language: str, events: asyncio.Queue[Event]) -> None:
        text = sent.text.strip()
        if not (text or sent.press):
            return
        try:
            self.chat.receive(from_operator(language, () if sent.press else (text,), sent.press, sent.reply_to), text)
        except asyncio.QueueFull:
            events.put_nowait({"type": "toast", "text": say("busy", language)})

    async def _relay(self, events: asyncio.Queue[Event], socket: web.WebSocketResponse, language: str) -> None:
        with suppress(ConnectionError):
            while True:
                event = await events.get()
                # An answer may have ended the demo, and the page's heading must not go on naming it.
                await socket.send_json(
                    event | {"tagline": self._tagline(language)} if event["type"] == "typing" else event
                )

    def _tagline(self, language: str) -> str:
        settings = self.services.settings
        day = settings.today if settings.demo else None
        return say("demo", language, day=moment(day, "day", language)) if day else say("tagline", language)

    async def upload(self, request: web.Request) -> web.Response:
        language, name = self._language(request), request.query.get("name", "").strip()
        if not name:
            raise web.HTTPBadRequest(text="The file needs a name.")
        if (request.content_length or 0) > request.client_max_size:
            return web.Response(status=413, text=say("too_large", language, megabytes=MAX_UPLOAD_MEGABYTES))
        return self._queue(file_from_operator(language, Document(name, await request.read())), name, language)

    async def voice(self, request: web.Request) -> web.Response:
        """Browsers record audio/webm, audio/ogg or audio/mp4, and each subtype is its format's extension too."""
        language, (kind, _, extension) = self._language(request), request.content_type.partition("/")
        if kind not in ("audio", "video") or not extension.isalnum():
            raise web.HTTPUnsupportedMediaType(text=say("voice_not_sent", language))
        recording = Document(f"voice.{extension}", await request.clone(client_max_size=transcription.MOST_BYTES).read())
        incoming = replace(from_operator(language, reply_to=request.query.get("reply_to") or None), voice=recording)
        return self._queue(incoming, say("voice_message", language), language)

    def _queue(self, incoming: Incoming, echo: str, language: str) -> web.Response:
        try:
            self.chat.receive(incoming, echo)
        except asyncio.QueueFull:
            raise web.HTTPTooManyRequests(text=say("busy", language)) from None
        return web.Response(status=202)

    async def file(self, request: web.Request) -> web.FileResponse:
        if not (found := self.chat.history.file(request.match_info["message"])):
            raise web.HTTPNotFound(text=say("gone", self._language(request)))
        path, name = found
        disposition = "inline" if name.endswith(".png") else "attachment"
        headers = {
            "Content-Type": mimetypes.guess_type(name)[0] or "application/octet-stream",
            "Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(name)}",
        }
        return web.FileResponse(path, headers=headers)

    async def tick(self) -> None:
        await self.chat.tick(self.services.clock())

    async def hang_up(self, _: web.Application) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in self.sockets))

    def _language(self, request: web.Request) -> str:
        wanted = (tag.strip()[:2].lower() for tag in request.headers.get("Accept-Language", "").split(","))
        return next((language for language in wanted if language in LANGUAGES), self.services.settings.language)


@asynccontextmanager
async def serving(conversation: Conversation, services: Services, folder: Path, port: int) -> AsyncIterator[str]:
    """Serves the chat and gives its address. The folder is for its history. Port 0 takes any that is free."""
    history = History(folder, services.state)
    await history.restore()
    site = Site(Chat(conversation, history), services)
    app = web.Application(middlewares=[own_page_only], client_max_size=MAX_UPLOAD_MEGABYTES * 2**20)
    app.add_routes(
        [
            web.get("/", site.page),
            web.get("/socket", site.socket),
            web.get("/files/{message}", site.file),
            web.post("/files", site.upload),
            web.post("/voice", site.voice),
            web.static("/static", HERE / "static"),
        ]
    )
    app.on_response_prepare.append(add_headers)
    app.on_shutdown.append(site.hang_up)
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=2)
    await runner.setup()
    try:
        await web.TCPSite(runner, ADDRESS, port).start()
        async with running(site.chat.answer_in_turn(), repeat(site.tick, TICK_SECONDS)):
            yield f"http://{ADDRESS}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
