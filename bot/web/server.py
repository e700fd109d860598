"""The page, its socket and its files."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from urllib.parse import quote

from aiohttp import WSCloseCode, web
from jinja2 import Template
from pydantic import BaseModel, ValidationError

from bot.conversation import Conversation
from bot.tasks import repeat, running
from bot.web.chat import Chat, Event, from_operator
from bot.web.guard import ADDRESS, add_headers, own_page_only
from pipeline.present.formats import moment
from pipeline.texts import LANGUAGES, Texts

HERE = Path(__file__).parent
PAGE = Template((HERE / "page.html").read_text(encoding="utf-8"), autoescape=True)
MAX_BYTES = 2**20
TICK_SECONDS = 30.0

say = Texts("bot.web")


class Sent(BaseModel):
    """What a page sends: a text, or a button's data with the label to show for it."""

    text: str = ""
    press: str | None = None
    reply_to: str | None = None


@dataclass(frozen=True)
class Site:
    chat: Chat
    clock: Callable[[], datetime]
    language: str  # For a browser that asks for none of ours.
    demo_day: date | None
    sockets: set[web.WebSocketResponse] = field(default_factory=set)

    async def page(self, request: web.Request) -> web.Response:
        language = self._language(request)
        html = PAGE.render(
            say=lambda key, **fields: say(key, language, **fields),
            language=language,
            demo_day=self.demo_day and moment(self.demo_day, "day", language),
            examples=await self.chat.conversation.examples(from_operator(language)),
        )
        return web.Response(text=html, content_type="text/html")

    async def socket(self, request: web.Request) -> web.WebSocketResponse:
        socket, language = web.WebSocketResponse(max_msg_size=MAX_BYTES, heartbeat=60), self._language(request)
        await socket.prepare(request)
        self.sockets.add(socket)
        with self.chat.page() as events:
            try:
                async with running(_relay(events, socket)):
                    async for frame in socket:
                        self._receive(Sent.model_validate_json(frame.data), language, events)
            except ValidationError:
                await socket.close(code=WSCloseCode.INVALID_TEXT)
            finally:
                self.sockets.remove(socket)
        return socket

    def _receive(self, sent: Sent, language: str, events: asyncio.Queue[Event]) -> None:
        text = sent.text.strip()
        if not (text or sent.press):
            return
        try:
            self.chat.receive(from_operator(language, () if sent.press else (text,), sent.press, sent.reply_to), text)
        except asyncio.QueueFull:
            events.put_nowait({"type": "toast", "text": say("busy", language)})

    async def file(self, request: web.Request) -> web.FileResponse:
        path = self.chat.file(request.match_info["message"])
        if not (path and path.exists()):
            raise web.HTTPNotFound(text=say("gone", self._language(request)))
        disposition = "inline" if path.suffix == ".png" else "attachment"
        return web.FileResponse(
            path, headers={"Content-Disposition": f"{disposition}; filename*=UTF-8''{quote(path.name)}"}
        )

    async def tick(self) -> None:
        await self.chat.tick(self.clock())

    async def hang_up(self, _: web.Application) -> None:
        await asyncio.gather(*(socket.close(code=WSCloseCode.GOING_AWAY) for socket in self.sockets))

    def _language(self, request: web.Request) -> str:
        wanted = (tag.strip()[:2].lower() for tag in request.headers.get("Accept-Language", "").split(","))
        return next((language for language in wanted if language in LANGUAGES), self.language)


async def _relay(events: asyncio.Queue[Event], socket: web.WebSocketResponse) -> None:
    with suppress(ConnectionError):
        while True:
            await socket.send_json(await events.get())


@asynccontextmanager
async def serving(
    conversation: Conversation, clock: Callable[[], datetime], port: int, language: str, demo_day: date | None = None
) -> AsyncIterator[str]:
    """Serves the chat and gives its address. Port 0 takes any that is free."""
    site = Site(Chat(conversation), clock, language, demo_day)
    app = web.Application(middlewares=[own_page_only])
    app.add_routes(
        [
            web.get("/", site.page),
            web.get("/socket", site.socket),
            web.get("/files/{message}", site.file),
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
