"""Runs the bot in this process against the Bot API stand-in, and looks at what PostgreSQL is doing."""

import asyncio
from contextlib import asynccontextmanager

import psycopg

from askmart.app import open_app
from bot.messaging.channel import Options
from bot.telegram.client import create_bot, identify
from bot.telegram.service import serving
from scripts.bot_api import TOKEN

ADMIN, USER, OTHER, STRANGER = 1, 2, 3, 99
PEOPLE = {"admin_ids": str(ADMIN), "user_ids": f"{USER},{OTHER}"}


@asynccontextmanager
async def instance(api, settings, *, quiet=0.0, grace=30, hook=None, **options):
    async with open_app(settings) as app, create_bot(TOKEN, api.url) as bot:
        chosen = Options(quiet, grace, settings.default_language, settings.admin_ids, **options)
        async with serving(bot, await identify(bot), hook, app.conversation, app.redis, chosen):
            yield app


async def ask(api, user, text, **fields):
    api.say(user, text, **fields)
    return await api.reply(fields.get("chat", user))


@asynccontextmanager
async def locked(url, table):
    """Queries of the table are slow for exactly as long as the block runs."""
    async with await psycopg.AsyncConnection.connect(url) as connection:
        await connection.execute(f"LOCK TABLE {table}")
        yield


async def until_waiting(url, queries):
    """Returns when that many queries are held up by a lock on the server."""
    count = "SELECT count(*) FROM pg_stat_activity WHERE wait_event_type = 'Lock' AND datname = current_database()"
    async with asyncio.timeout(40), await psycopg.AsyncConnection.connect(url, autocommit=True) as connection:
        while await (await connection.execute(count)).fetchone() != (queries,):
            await asyncio.sleep(0.02)
