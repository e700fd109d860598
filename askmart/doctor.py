"""Tries each part that the settings name, on its own, so that one fault hides no other."""

from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from contextlib import asynccontextmanager, suppress
from typing import Literal

from pydantic import BaseModel
from redis.exceptions import ResponseError

from askmart.app import build_model, connect_redis, open_store, read_policy
from askmart.logs import mask
from askmart.settings import Settings, load_settings, reveal
from askmart.source import open_source
from bot.access import check_roles
from knowledge.knowledge import Knowledge
from knowledge.library import Library, load_library
from knowledge.rights import Role, columns_named, narrow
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
        print(f"{status:5}{part:10}{mask(' '.join(detail.split()), settings.secrets)}", flush=True)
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
        return "ok", ", ".join(library.tables)


async def _access(settings: Settings) -> Verdict:
    file = read_policy(settings).file
    if file.roles:
        async with _library(settings) as library:
            check_roles(file, library.tables)
            everything = await library.view()
        if doubts := [f"{name}: {doubt}" for name, role in file.roles.items() for doubt in _doubts(role, everything)]:
            return "warn", "; ".join(doubts)
    if not settings.admin_ids:
        return "warn" if settings.telegram_token else "off", "ADMIN_IDS is not set"
    return "ok", f"admins: {len(settings.admin_ids)}, roles: {len(file.roles)}"


def _doubts(role: Role, everything: Knowledge) -> Iterator[str]:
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
        await redis.eval("return 1", 0)  # The inbox needs scripts.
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


async def _telegram(settings: Settings) -> Verdict:
    if (token := reveal(settings.telegram_token)) is None:
        return "off", "TELEGRAM_TOKEN is not set"
    from bot.telegram.client import create_bot, identify

    async with create_bot(token, settings.telegram_api_url) as bot:
        me = await identify(bot)
    return "ok", f"@{me.username}"


CHECKS: dict[str, Check] = {
    "warehouse": _warehouse,
    "cards": _cards,
    "access": _access,
    "redis": _redis,
    "store": _store,
    "model": _model,
    "search": _search,
    "telegram": _telegram,
}
