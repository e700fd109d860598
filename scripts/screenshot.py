"""Asks the demo for a briefing in Chromium and saves docs/briefing.png.

Run it as `python -m scripts.screenshot`, with no WAREHOUSE_URL set.
"""

import asyncio
import shutil
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import Browser, async_playwright

from askmart.app import open_app
from askmart.settings import load_settings
from bot.web.server import serving

PICTURE = Path(__file__).parents[1] / "docs" / "briefing.png"
QUESTION = "как у нас дела?"
NO_NETWORK = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@asynccontextmanager
async def chromium(*flags: str) -> AsyncIterator[Browser]:
    """The one on the PATH, or else Playwright's own (`playwright install chromium`)."""
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    async with (
        async_playwright() as playwright,
        await playwright.chromium.launch(executable_path=path, args=[*NO_NETWORK, *flags]) as browser,
    ):
        yield browser


async def main(history: Path) -> None:
    async with (
        open_app(load_settings()) as app,
        serving(app.conversation, app.services, history, 0) as address,
        chromium() as browser,
    ):
        page = await browser.new_page(locale="ru-RU", viewport={"width": 820, "height": 600}, device_scale_factor=1.5)
        await page.goto(address)
        await page.get_by_role("textbox").fill(QUESTION)
        await page.keyboard.press("Enter")
        await page.locator(".chart img").evaluate("picture => picture.decode()")
        hidden = await page.locator("main").evaluate("main => main.scrollHeight - main.clientHeight")
        await page.set_viewport_size({"width": 820, "height": 600 + hidden})
        await page.mouse.move(0, 0)
        await page.screenshot(path=PICTURE)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        asyncio.run(main(Path(folder)))
