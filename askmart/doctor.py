"""Tries each configured service separately, so that one failure does not hide another."""

import asyncio
import io
import wave
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import aclosing, asynccontextmanager, suppress
from importlib.util import find_spec
from typing import Literal

from pydantic import BaseModel
from redis.exceptions import ResponseError

from askmart import messengers
from askmart.app import build_model, build_speech, connect_redis, open_store, read_policy
from askmart.logs import mask
from askmart.settings import Settings, load_settings, reveal
from askmart.source import open_source
from bot.access.policy import check_roles
from bot.conversation.messages import Document
from bot.mattermost.client import MattermostClient, identify, open_client
from bot.mattermost.posts import PREFIX
from bot.messaging.channel import MessengerError
from bot.runtime.network import trusted
from bot.state.redis_connection import try_write
from knowledge.knowledge import Knowledge
from knowledge.library import Library, load_library
from knowledge.rights import Role, columns_named, narrow
from knowledge.tables import without_copies
from warehouse.fetch import fetch

Verdict = tuple[Literal["ok", "warn", "fail", "off"], str]
Check = Callable[[Settings], Awaitable[Verdict]]
SAFE_REDIS = {"appendonly": "yes", "maxmemory-policy": "noeviction"}


async def report() -> bool:
    """Prints a line for each part. True if none fails."""
    settings, healthy = load_settings(), True
    for part, check in CHECKS.items():
        try:
            status, detail = await check(settings)
        except Exception as error:
            status, detail = "fail", str(error) or type(error).__name__
        print(f"{status:5}{part:11}{mask(' '.join(detail.split()), settings.secrets)}", flush=True)
        healthy &= status != "fail"
    return healthy


@asynccontextmanager
async def _library(settings: Settings) -> AsyncIterator[Library]:
    async with open_source(settings) as source:
        yield await load_library(source.cards, source.warehouse, source.cache_dir)


async def _warehouse(settings: Settings) -> Verdict:
    async with open_source(settings) as source:
        await fetch(source.warehouse, "SELECT 1")
        if await source.warehouse.can_write():
            return "warn", "the account in WAREHOUSE_URL may be able to write; give the bot one that can only read"
        return "ok", "the demo" if settings.demo else f"{source.warehouse.dialect}, read-only"


async def _cards(settings: Settings) -> Verdict:
    async with _library(settings) as library:
        return "ok", ", ".join(without_copies(library.tables))


async def _access(settings: Settings) -> Verdict:
    file = read_policy(settings).file
    if file.roles:
        async with _library(settings) as library:
            check_roles(file, library.tables)
            everything = await library.view()
        if doubts := [
            f"{name}: {doubt}" for name, role in file.roles.items() for doubt in _role_warnings(role, everything)
        ]:
            return "warn", "; ".join(doubts)
    if not settings.admin_ids:
        return "warn" if messengers.configured(settings) else "off", "ADMIN_IDS is not set"
    return "ok", f"admins: {len(settings.admin_ids)}, roles: {len(file.roles)}"


def _role_warnings(role: Role, everything: Knowledge) -> Iterator[str]:
    """What makes a role see less than its author is likely to have meant."""
    for column, allowed in role.rows.items():
        refs = columns_named(everything.tables, column, "rows")
        stored = {str(value) for ref in refs for value in everything.values.of(ref)}
        yield from (f"no row has {column} = {value!r}" for value in allowed if stored and str(value) not in stored)
    seen = narrow(everything.tables, role)
    if closed := [name for name in role.tables or everything.tables if name not in seen]:
        yield f"its limits cannot be applied to {', '.join(closed)}, which it will not see"


async def _redis(settings: Settings) -> Verdict:
    if not settings.redis_url:
        return "off", "REDIS_URL is not set: state stays in the process, and a crash loses it"
    async with connect_redis(settings) as redis:
        await try_write(redis)
        for name, safe in SAFE_REDIS.items():
            with suppress(ResponseError):  # Hosted services often forbid CONFIG.
                if (await redis.config_get(name))[name] != safe:
                    return "warn", f"unanswered messages can be lost; set `{name} {safe}`"
    return "ok", "reachable"


async def _store(settings: Settings) -> Verdict:
    store = open_store(settings)
    try:
        await store.ping()
    finally:
        await store.close()
    return "ok", "reachable" if settings.store_url else f"SQLite in {settings.data_dir}"


class _Pong(BaseModel):
    ok: bool


async def _model(settings: Settings) -> Verdict:
    if (model := build_model(settings)) is None:
        return "off", "LLM_BASE_URL is not set: only routine questions are answered"
    await model.client.ask(_Pong, [("user", 'Reply with the JSON object {"ok": true}.')])
    return "ok", f"{settings.llm_model} replies in JSON"


async def _search(settings: Settings) -> Verdict:
    if (model := build_model(settings)) is None:
        return "off", "embeddings and Chroma serve only the model"
    async with _library(settings) as library:
        await model.retriever.columns(await library.view(), ["total"])
    chroma = "a Chroma server" if settings.chroma_url else "Chroma in the process"
    return "ok", f"{settings.embeddings_model or 'lexical vectors'}, {chroma}"


async def _speech(settings: Settings) -> Verdict:
    if (speech := build_speech(settings)) is None:
        return "off", "SPEECH_BASE_URL is not set: voice messages are not heard"
    silence = io.BytesIO()
    with wave.open(silence, "wb") as sound:
        sound.setparams((1, 2, 16_000, 0, "NONE", ""))
        sound.writeframes(bytes(32_000))
    await speech.transcribe(Document("voice.wav", silence.getvalue()))
    return "ok", f"{settings.speech_model} transcribes"


async def _telegram(settings: Settings) -> Verdict:
    if (connection := messengers.configured(settings).get("telegram")) is None:
        return "off", "TELEGRAM_TOKEN is not set"
    async with connection as bot:
        return "ok", f"@{bot.username}"


async def _mattermost(settings: Settings) -> Verdict:
    if not (settings.mattermost_url and (token := reveal(settings.mattermost_token))):
        return "off", "MATTERMOST_URL is not set"
    async with open_client(settings.mattermost_url, token, trusted(settings.ca_file)) as client:
        me = await identify(client)
        async with asyncio.timeout(15), aclosing(client.events()) as events:
            if await anext(events, None) is None:
                return "fail", "the socket closes at once; a proxy in front of Mattermost must pass WebSocket requests"
        doubts = [doubt for group in read_policy(settings).file.members if (doubt := await _who_joins(client, group))]
    if not settings.mattermost_buttons_url:
        doubts.append("MATTERMOST_BUTTONS_URL is not set, so answers have no buttons")
    return ("warn", "; ".join(doubts)) if doubts else ("ok", f"@{me.username}")


async def _who_joins(client: MattermostClient, group: str) -> str | None:
    """What is wrong with a channel whose members get a role."""
    try:
        channel = await client.get(f"/channels/{group.removeprefix(PREFIX)}", tries=1)
    except MessengerError:
        return f"members: {group} cannot be read; add the bot to it"
    return f"members: {group} is public, so anyone can join it and get the role" if channel["type"] == "O" else None


async def _mcp(settings: Settings) -> Verdict:
    if not find_spec("mcp"):
        return "off", "the extra mcp is not installed"
    from bot.mcp import server  # noqa: F401 - with version 1 of the SDK, this fails

    return "ok", f"askmart mcp --role takes {', '.join(read_policy(settings).roles)}"


CHECKS: dict[str, Check] = {
    "warehouse": _warehouse,
    "cards": _cards,
    "access": _access,
    "redis": _redis,
    "store": _store,
    "model": _model,
    "search": _search,
    "speech": _speech,
    "telegram": _telegram,
    "mattermost": _mattermost,
    "mcp": _mcp,
}
