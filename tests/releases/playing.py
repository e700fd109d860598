"""What recording a release and replaying it share. It uses only what every release has."""

import json
import shutil
from datetime import datetime
from decimal import Decimal

import duckdb

from askmart.settings import Settings
from bot.conversation.messages import Incoming

ADMIN, USER = "1", "2"


def install(release, folder, redis_url, *scripts):
    """Builds the warehouse from the scripts, copies the cards, and gives the settings that name them."""
    with duckdb.connect(folder / "warehouse.duckdb") as connection:
        for script in scripts:
            connection.execute((release / script).read_text(encoding="utf-8"))
    shutil.copytree(release / "cards", folder / "knowledge")
    return Settings(
        data_dir=folder,
        redis_url=redis_url,
        access_file=release / "access.yaml",
        timezone="Europe/Moscow",
        admin_ids=ADMIN,
        user_ids="2, 4, 5, 6",
        questions_per_minute=10_000,
    )


def dialog_key(step):
    return f"askmart:1:dialog:{step['chat']}|{step['user']}"


async def play(app, step, stored):
    """The outcome of a step in each chat that it reaches. `stored` is what the release left in Redis."""
    if "digests" in step:
        messages = await app.conversation.due(datetime.fromisoformat(step["digests"]))
        return {message.chat: _outcome(message) for message in messages}
    incoming = Incoming(**step | {"texts": tuple(step.get("texts", ()))})
    if (dialog := dialog_key(step)) in stored:
        await app.redis.set(dialog, json.dumps(stored[dialog]))
    messages = await app.conversation.handle(incoming)
    return {incoming.chat: _outcome(messages[-1])}


def _outcome(message):
    result = message.reply.result
    return {"kind": message.reply.kind, "rows": [list(map(_cell, row)) for row in result.rows] if result else []}


def _cell(value):
    if isinstance(value, float | Decimal):
        return round(float(value), 4)
    return value.isoformat()[:10] if hasattr(value, "isoformat") else value
