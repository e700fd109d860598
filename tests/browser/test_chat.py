"""The page in real Chromium."""

import openpyxl
import pytest
from playwright.async_api import expect

from scripts.screenshot import chromium
from tests.support.speech_server import SpeechServer
from tests.support.web import demo_site

PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
async def browser():
    async with chromium("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream") as browser:
        yield browser


@pytest.fixture
async def visit(browser, data_dir):
    """Opens the page. A script error, a CSP violation or a request to elsewhere fails the test."""
    pages, faults = [], []
    async with demo_site(data_dir) as site:

        async def open_page(**options):
            page = await browser.new_page(**{"locale": "ru-RU", **options})
            pages.append(page)
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda line: line.type == "error" and faults.append(line.text))
            page.on("request", lambda request: request.url.startswith(site.url) or faults.append(request.url))
            await page.goto(site.url)
            return page

        yield open_page
        for page in pages:
            await page.close()
    assert faults == []


async def ask(page, text):
    """Types into whatever has the focus, and returns the reply."""
    count = await page.locator(".message").count()
    await page.keyboard.insert_text(text)
    await page.keyboard.press("Enter")
    await expect(reply := page.locator(".message").nth(count)).to_be_visible()
    return reply


async def tab_back_to(page, target):
    for _ in range(20):
        await page.keyboard.press("Shift+Tab")
        if await target.evaluate("target => target === document.activeElement"):
            return
    pytest.fail(f"{target} cannot be reached from the keyboard")


async def test_a_whole_conversation_from_the_keyboard(visit):
    page = await visit(**DESKTOP)
    question = await ask(page, "выручка по дням за май дивизион Нижнекамск")
    await tab_back_to(page, question.get_by_role("button", name="Казань Нижнекамск"))
    await page.keyboard.press("Enter")
    await expect(page.locator(".chart img")).to_have_js_property("naturalWidth", 900)
    await expect(page.get_by_role("textbox")).to_be_focused()
    chart = page.locator(".message").nth(1)

    await ask(page, "выручка за вчера")
    await tab_back_to(page, chart.get_by_role("button", name="Ответить"))
    await page.keyboard.press("Enter")
    table = await ask(page, "в excel")
    await expect(table.locator(".counted")).to_contain_text("Казань Нижнекамск")
    await tab_back_to(page, table.get_by_role("link"))
    async with page.expect_download() as download:
        await page.keyboard.press("Enter")
    with (await (await download.value).path()).open("rb") as file:
        assert openpyxl.load_workbook(file).active.max_row > 20


@pytest.mark.parametrize(("locale", "label"), [("ru-RU", "Примеры вопросов"), ("en-GB", "Example questions")])
async def test_an_example_is_answered_and_outlives_a_reload(visit, locale, label):
    page = await visit(locale=locale)
    await page.get_by_role("list", name=label).get_by_role("button").first.click()
    await expect(page.locator(".answer")).to_be_visible()
    await expect(page.locator("#typing")).to_be_hidden()
    await page.reload()
    await expect(page.locator(".answer")).to_be_visible()


async def test_a_double_click_asks_once(visit):
    page = await visit()
    await page.locator("#welcome button").first.dblclick()
    await page.get_by_role("button", name="SQL").dblclick(delay=150)
    await ask(page, "/reset")
    await expect(page.locator(".message").last).to_contain_text("заново")
    await expect(page.locator(".question")).to_have_count(2)
    await expect(page.locator(".message")).to_have_count(3)


async def test_a_dropped_spreadsheet_ends_the_demo_and_is_answered_from(visit):
    page = await visit()
    files = await page.evaluate_handle(
        """text => { const held = new DataTransfer(); held.items.add(new File([text], "продажи.csv")); return held }""",
        "Город;Выручка\nТула;1,234\nОмск;2,345\n",
    )
    await page.dispatch_event("main", "dragover", {"dataTransfer": files})
    await expect(page.locator("#drop")).to_be_visible()
    await page.dispatch_event("#drop", "drop", {"dataTransfer": files})
    await page.get_by_role("button", name="1234").click()
    await expect(page.locator("#tagline")).not_to_contain_text("Демо")
    await expect(await ask(page, "выручка")).to_contain_text("579")


async def test_a_notice_offers_no_reply(visit):
    await expect((await ask(await visit(), "/reset")).get_by_role("button")).to_have_count(0)


async def test_text_stays_text_and_can_be_recalled(visit):
    page = await visit()
    await ask(page, text := "<b>выручка</b> <img src=x> &amp;")
    await expect(page.locator(".question")).to_have_text(text)
    await expect(page.locator("#log b, #log img")).to_have_count(0)
    await page.keyboard.press("ArrowUp")
    await expect(page.get_by_role("textbox")).to_have_value(text)


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
async def test_nothing_spills_sideways(visit, device):
    page = await visit(**device)
    await page.get_by_role("textbox").focus()
    await ask(page, "ш" * 300)
    answer = await ask(page, "выручка по макрорегионам за май графиком")
    await answer.get_by_role("button", name="SQL").click()
    await expect(page.locator(".code")).to_contain_text("SELECT")
    for part in ("html", "main"):
        assert await page.locator(part).evaluate("part => part.scrollWidth <= part.clientWidth")
    await expect(page.get_by_role("textbox")).to_be_in_viewport()


async def test_it_follows_the_systems_theme(visit):
    page = await visit(color_scheme="dark")
    await expect(page.locator("body")).to_have_css("background-color", "rgb(16, 20, 28)")
    await page.emulate_media(color_scheme="light")
    await expect(page.locator("body")).to_have_css("background-color", "rgb(244, 246, 250)")


async def test_a_question_is_asked_by_voice(browser, data_dir):
    async with SpeechServer("РТО за вчера.").serving() as speech, demo_site(data_dir, **speech.settings) as site:
        page = await browser.new_page(locale="ru-RU")
        await page.goto(site.url)
        microphone = page.get_by_role("button", name="Спросить голосом")
        for ending in ("Escape", "Enter"):
            await microphone.press("Enter")
            await expect(microphone).to_have_attribute("aria-pressed", "true")
            await page.wait_for_timeout(600)  # The length of the recording.
            await microphone.press(ending)
            await expect(microphone).to_have_attribute("aria-pressed", "false")
            await page.wait_for_timeout(600)  # Sooner, the next press would be taken for a double click.
        await expect(page.locator(".message.answer")).to_contain_text("🎤 «РТО за вчера.»")
        await expect(page.locator(".question")).to_have_count(1)
        await page.close()
    [request] = speech.requests
    assert request["name"] == "voice.webm" and request["content"].startswith(b"\x1aE\xdf\xa3")
