"""The way to Telegram through a company's proxy, to a server whose certificate only the company trusts."""

import asyncio
import base64
import ssl
import subprocess
from contextlib import suppress

import pytest
from aiogram.methods import GetMe
from aiohttp.test_utils import TestServer

from askmart import messengers
from askmart.settings import Settings
from bot.messaging.channel import Outage, SetupError
from bot.telegram.client import call, create_bot
from scripts.bot_api import TOKEN, BotApi
from scripts.services import free_port


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    key = "-newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -keyout key.pem"
    command = f"openssl req -x509 {key} -out ca.pem -subj /CN=localhost -addext subjectAltName=DNS:localhost"
    subprocess.run(command.split(), cwd=folder, check=True, capture_output=True)
    return folder / "ca.pem"


class Proxy:
    """Speaks HTTP CONNECT and SOCKS5, asks for the password "se@cret", and leads only to the given port."""

    def __init__(self, port):
        self.port, self.asked_for = port, []

    async def serve(self, reader, writer):
        with suppress(OSError, EOFError):
            greet = self._socks if await reader.readexactly(1) == b"\x05" else self._http
            if await greet(reader, writer):
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self.port)
                await asyncio.gather(self._pipe(reader, far_writer), self._pipe(far_reader, writer))
        writer.close()

    async def _http(self, reader, writer):
        head = await reader.readuntil(b"\r\n\r\n")
        self.asked_for.append(head.split()[1].partition(b":")[0])
        allowed = base64.b64encode(b"bot:se@cret") in head
        writer.write(b"HTTP/1.1 200 OK\r\n\r\n" if allowed else b"HTTP/1.1 407 Proxy Authentication Required\r\n\r\n")
        return allowed

    async def _socks(self, reader, writer):
        await reader.read(255)
        writer.write(b"\x05\x02")
        allowed = await reader.read(255) == b"\x01\x03bot\x07se@cret"
        writer.write(b"\x01\x00" if allowed else b"\x01\x01")
        self.asked_for.append((await reader.read(255))[5:-2])
        writer.write(b"\x05\x00\x00\x01" + bytes(6))
        return allowed

    async def _pipe(self, reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()


@pytest.fixture
async def proxy(certificate, monkeypatch):
    for name in ("https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, certificate.with_name("key.pem"))
    server = TestServer(BotApi().application())
    await server.start_server(ssl=tls)
    proxy = Proxy(server.port)
    async with server, await asyncio.start_server(proxy.serve, "127.0.0.1", 0) as listener:
        proxy.address = f"127.0.0.1:{listener.sockets[0].getsockname()[1]}"
        yield proxy


async def username(proxy, **values):
    settings = Settings(telegram_token=TOKEN, telegram_api_url=f"https://localhost:{proxy.port}", **values)
    async with messengers.configured(settings)["telegram"] as bot:
        return bot.username


@pytest.mark.parametrize("scheme", ["http", "socks5", "socks5h"])
async def test_a_proxy_with_a_password_is_used_and_resolves_the_name(proxy, certificate, scheme):
    address = f"{scheme}://bot:se%40cret@{proxy.address}"
    assert await username(proxy, telegram_proxy=address, ca_file=certificate) == "askmart_bot"
    assert proxy.asked_for == [b"localhost"]


async def test_the_usual_variables_are_followed(proxy, certificate, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("HTTPS_PROXY", f"http://bot:se%40cret@{proxy.address}")
    await username(proxy)
    monkeypatch.setenv("NO_PROXY", "localhost")
    await username(proxy)
    assert len(proxy.asked_for) == 1


@pytest.mark.parametrize(("password", "cause"), [("wrong", "407"), ("se%40cret", "CERTIFICATE_VERIFY_FAILED")])
async def test_a_refusal_and_an_unknown_certificate_are_named(proxy, password, cause):
    with pytest.raises(SetupError, match=cause):
        await username(proxy, telegram_proxy=f"http://bot:{password}@{proxy.address}")


async def test_a_proxy_that_is_down_is_an_outage_to_wait_out(api):
    async with create_bot(TOKEN, api.url, f"socks5://127.0.0.1:{free_port()}") as bot:
        with pytest.raises(Outage, match="proxy"):
            await call(bot, GetMe(), tries=1)
