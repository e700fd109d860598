"""The browser chat, served over the real conversation on the demo."""

from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from askmart.app import open_app
from askmart.settings import Settings
from bot.web.server import serving


@dataclass
class Site:
    url: str = ""
    now: datetime = datetime(2025, 6, 19, 12, tzinfo=UTC)


@asynccontextmanager
async def demo_site(data_dir, **settings):
    site = Site()
    async with (
        open_app(Settings(data_dir=data_dir, **settings), lambda: site.now) as app,
        serving(app.conversation, app.services, data_dir / "web", 0) as site.url,
    ):
        yield site
