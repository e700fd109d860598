import asyncio
import io
import os
import re
import shutil
import signal
import sys
from contextlib import asynccontextmanager
from datetime import timedelta
from pathlib import Path

import aiohttp
import openpyxl
import pytest

from bot.web import history, server
from tests.support.model_server import ModelServer, Stall
from tests.support.web import demo_site


@pytest.fixture
async def site(data_dir, redis_url, monkeypatch):
    monkeypatch.setattr(server, "TICK_SECONDS", 0.05)
    async with demo_site(data_dir, redis_url=redis_url) as site:
        yield site


@pytest.fixture
async def http(site):
    async with aiohttp.ClientSession(site.url) as session:
        yield session


async def next_of(socket, kind):
    while (event := await socket.receive_json(timeout=60))["type"] != kind:
        pass
    return event


async def say(socket, **message):
    await socket.send_json(message)
    return await next_of(socket, "message")


def button(message, words):
    return next(each["data"] for each in message["buttons"] if words in each["label"])


async def test_the_page_is_self_contained_and_in_the_browsers_language(http):
    for asked, words in (("de, en-GB;q=0.8", "Your question"), ("ru", "Ваш вопрос"), ("ja", "Ваш вопрос")):
        response = await http.get("/", headers={"Accept-Language": asked})
        html = await response.text()
        assert words in html
    assert "default-src 'none'" in response.headers["Content-Security-Policy"]
    links = set(re.findall(r'(?:src|href)="([^"]+)"', html))
    assert len(links) == 3
    assert [(await http.get(link)).status for link in links] == [200] * 3


async def test_only_its_own_page_is_answered(http, site):
    assert site.url.startswith("http://127.0.0.1:")
    foreign = [
        {"Host": "shop.example"},
        {"Host": "localhost.shop.example"},
        {"Origin": "http://shop.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ]
    for headers in foreign:
        assert (await http.get("/static/chat.js", headers=headers)).status == 403
        with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
            await http.ws_connect("/socket", headers=headers)
    for headers in ({"Origin": site.url}, {"Host": "localhost:9000"}, {"Sec-Fetch-Site": "cross-site"}):
        assert (await http.get("/", headers=headers)).status == 200


async def test_a_clarification_leads_to_a_chart_and_a_file(http):
    async with http.ws_connect("/socket") as socket:
        question = await say(socket, text="выручка по дням за май дивизион Нижнекамск")
        answer = await say(socket, press=button(question, "Казань Нижнекамск"))
        assert (question["kind"], answer["kind"]) == ("clarify", "answer")
        assert "Казань Нижнекамск" in answer["footer"]
        assert (await (await http.get(f"/files/{answer['id']}")).read()).startswith(b"\x89PNG")

        table = await say(socket, text="в excel", reply_to=answer["id"])
        download = await http.get(f"/files/{table['id']}")
        assert download.content_disposition.filename == table["file"]["name"]
        assert openpyxl.load_workbook(io.BytesIO(await download.read())).active.max_row > 20
        assert (await http.get(f"/files/{question['id']}")).status == 404


async def test_the_chat_its_files_its_buttons_and_its_dialog_outlive_a_restart(data_dir):
    async with (
        demo_site(data_dir) as site,
        aiohttp.ClientSession(site.url) as http,
        http.ws_connect("/socket") as socket,
    ):
        answer = await say(socket, text="выручка по городам за май в excel")
    shutil.rmtree(data_dir / "answers")
    (data_dir / "web" / "1.json").write_text('{"event": {"ty')
    async with (
        demo_site(data_dir) as site,
        aiohttp.ClientSession(site.url) as http,
        http.ws_connect("/socket") as socket,
    ):
        question, again = (await next_of(socket, "history"))["events"]
        assert (question["text"], again) == ("выручка по городам за май в excel", answer)
        assert (await (await http.get(f"/files/{answer['id']}")).read()).startswith(b"PK")
        assert "SELECT" in (await say(socket, press=button(answer, "SQL")))["text"]
        assert (await say(socket, text="а за апрель"))["kind"] == "answer"


async def test_only_the_latest_messages_are_kept(http, data_dir, monkeypatch):
    monkeypatch.setattr(history, "LENGTH", 3)
    async with http.ws_connect("/socket") as socket:
        for text in ("выручка за май в excel", "/help", "/reset"):
            await say(socket, text=text)
    assert [path.suffix for path in (data_dir / "web").iterdir()] == [".json"] * 3


async def test_a_message_sent_twice_at_once_is_answered_once(http):
    async with http.ws_connect("/socket") as socket:
        for text in ("выручка за вчера", "выручка за вчера"):
            await socket.send_json({"text": text})
        await next_of(socket, "message")
        assert "заново" in (await say(socket, text="/reset"))["text"]


async def test_a_malformed_message_closes_only_its_own_socket(http):
    async with http.ws_connect("/socket") as broken, http.ws_connect("/socket") as socket:
        await broken.send_str('{"text": 5}')
        async for _ in broken:
            pass
        assert broken.close_code == aiohttp.WSCloseCode.INVALID_TEXT
        assert (await say(socket, text="выручка за вчера"))["kind"] == "answer"


async def test_a_digest_that_comes_due_reaches_the_page(http, site):
    async with http.ws_connect("/socket") as socket:
        await say(socket, text="выручка за вчера")
        offer = await say(socket, text="присылай это каждый день в 9:00")
        await say(socket, press=offer["buttons"][0]["data"])
        site.now += timedelta(days=1)
        digest = await next_of(socket, "message")
    assert digest["kind"] == "answer" and "₽" in digest["text"]


async def test_an_alert_that_fired_while_the_chat_was_closed_reaches_the_page(data_dir, monkeypatch):
    monkeypatch.setattr(server, "TICK_SECONDS", 0.05)

    @asynccontextmanager
    async def page(today):
        async with (
            demo_site(data_dir, today=today) as site,
            aiohttp.ClientSession(site.url) as http,
            http.ws_connect("/socket") as socket,
        ):
            yield site, socket

    async with page("2025-06-10") as (site, socket):
        offer = await say(socket, text="напиши, если выручка за день выше 1000")
        await say(socket, press=offer["buttons"][0]["data"])
    async with page("2025-06-11") as (site, socket):
        site.now += timedelta(days=1)
        alert = await next_of(socket, "message")
        assert "10.06.2025" in alert["text"] and "09.06.2025" not in alert["text"]
        assert "Больше не присылаю" in (await say(socket, press=alert["buttons"][-1]["data"]))["text"]


async def test_cancel_stops_the_answer_in_hand(data_dir):
    with ModelServer() as model:
        model.script(Stall())
        async with (
            demo_site(data_dir, llm_base_url=model.url, llm_model="any") as site,
            aiohttp.ClientSession(site.url) as http,
            http.ws_connect("/socket") as socket,
        ):
            await socket.send_json({"text": "медиана выручки между соседними покупками за май"})
            async with asyncio.timeout(120):
                while not model.prompts:
                    await asyncio.sleep(0.05)
            assert "становлен" in (await say(socket, text="/cancel"))["text"]
            assert (await say(socket, text="выручка за вчера"))["kind"] == "answer"


async def test_the_command_serves_until_stopped_and_names_a_busy_port(data_dir):
    async def start(port):
        return await asyncio.create_subprocess_exec(
            *(Path(sys.executable).with_name("askmart"), "web", "--port", port),
            env={**os.environ, "DATA_DIR": str(data_dir)},
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.PIPE,
        )

    first = await start("0")
    try:
        address, port = re.search(r"(http://\S+:(\d+))", (await first.stdout.readline()).decode()).groups()
        async with aiohttp.ClientSession() as http:
            assert (await http.get(address)).status == 200
        _, complaint = await (await start(port)).communicate()
        assert complaint.decode().splitlines()[-1] == f"askmart: port {port} is in use; choose another with --port"
    finally:
        first.send_signal(signal.SIGINT)
        await first.communicate()
    assert first.returncode == 0


async def test_without_a_speech_endpoint_there_is_no_microphone(http):
    assert 'id="microphone"' not in await (await http.get("/")).text()
    for content, kind, status in ((b"a", "text/plain", 415), (bytes(7 * 2**20), "audio/webm", 413)):
        assert (await http.post("/voice", data=io.BytesIO(content), headers={"Content-Type": kind})).status == status
    async with http.ws_connect("/socket") as socket:
        await http.post("/voice", data=b"a", headers={"Content-Type": "audio/webm;codecs=opus"})
        assert "только текст" in (await next_of(socket, "message"))["text"]
