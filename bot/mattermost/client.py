"""Calls to Mattermost's REST API, and its socket."""

import json
import ssl
from collections.abc import AsyncGenerator, AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

from aiohttp import ClientError, ClientSession, ClientTimeout, FormData, TCPConnector, WSMsgType

from bot.messaging.channel import ChatClosed, MessengerError, Outage, SetupError, retrying
from bot.runtime.network import trusted

Json = dict[str, Any]
TIMEOUT = ClientTimeout(sock_connect=15, sock_read=60)
HEARTBEAT_SECONDS = 30


class RequestRefused(MessengerError):
    def __init__(self, status: int, cause: str) -> None:
        super().__init__(cause)
        self.status = status


@dataclass(frozen=True)
class Account:
    id: str
    username: str


class MattermostClient:
    def __init__(self, session: ClientSession, url: str, token: str) -> None:
        self.token = token
        self._session = session
        self._api = url.rstrip("/").removesuffix("/api/v4") + "/api/v4"

    async def get(self, path: str, tries: int | None = None, **query: str | int) -> Any:
        return _parse(await retrying(partial(self._request, "GET", path, params=query), tries))

    async def post(self, path: str, body: object, tries: int | None = None) -> Any:
        return _parse(await retrying(partial(self._request, "POST", path, json=body), tries))

    async def upload(self, form: Callable[[], FormData], tries: int) -> Any:
        """A form can be sent only once, so each try builds its own."""
        return _parse(await retrying(lambda: self._request("POST", "/files", data=form()), tries))

    async def download(self, file_id: str, tries: int) -> bytes:
        return await retrying(partial(self._request, "GET", f"/files/{file_id}"), tries)

    async def events(self) -> AsyncGenerator[Json]:
        """The socket's events, starting with `hello`. It ends when the socket closes or has lost an event."""
        expected = 0
        try:
            async with self._session.ws_connect(f"{self._api}/websocket", heartbeat=HEARTBEAT_SECONDS) as socket:
                async for frame in socket:
                    if frame.type != WSMsgType.TEXT or (event := frame.json()).get("seq") != expected:
                        return
                    expected += 1
                    yield event
        except (ClientError, TimeoutError) as error:
            raise Outage(f"the socket: {type(error).__name__}: {error}") from None

    async def _request(self, method: str, path: str, **options: Any) -> bytes:
        try:
            async with self._session.request(method, self._api + path, allow_redirects=False, **options) as response:
                status, content = response.status, await response.read()
        except (ClientError, TimeoutError) as error:
            raise Outage(f"{path}: {type(error).__name__}: {error}") from None
        if status < 300:
            return content
        cause = f"{path}: {status} {content[:200].decode(errors='replace')}"
        if status == 429:
            wait = response.headers.get("Retry-After", "")
            raise Outage(cause, max(int(wait), 1) if wait.isdecimal() else 1)
        # A token that was revoked while we run must not lose the pending replies: they wait for the new token.
        if status == 401 or (status >= 500 and status != 501):  # 501 is a feature that the admin has turned off.
            raise Outage(cause) from RequestRefused(status, cause)
        raise ChatClosed(cause) if status == 403 else RequestRefused(status, cause)


def _parse(content: bytes) -> Any:
    try:
        return json.loads(content)
    except ValueError:
        raise MessengerError("the reply is not JSON") from None


@asynccontextmanager
async def open_client(url: str, token: str, tls: ssl.SSLContext | None = None) -> AsyncIterator[MattermostClient]:
    connector, headers = TCPConnector(ssl=tls or trusted()), {"Authorization": f"Bearer {token}"}
    async with ClientSession(connector=connector, headers=headers, timeout=TIMEOUT) as session:
        yield MattermostClient(session, url, token)


async def identify(client: MattermostClient) -> Account:
    try:
        me = await client.get("/users/me", tries=1)
    except Outage as error:
        if isinstance(error.__cause__, RequestRefused) and error.__cause__.status == 401:
            raise SetupError("MATTERMOST_TOKEN: Mattermost rejected it; it must be a bot account's token") from None
        raise SetupError(f"Mattermost cannot be reached (see MATTERMOST_URL and CA_FILE): {error}") from None
    except MessengerError as error:
        raise SetupError(f"MATTERMOST_URL: is not the address of a Mattermost server: {error}") from None
    return Account(me["id"], me["username"])
