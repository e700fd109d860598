"""How long a person waits for a slow answer, from their last message at the Telegram stand-in to the reply."""

import asyncio
import time
from collections.abc import Sequence
from statistics import median

import yaml

from askmart.settings import Settings
from scripts import chaos
from scripts.bench.figure import Figure
from scripts.bench.stand import Stand
from scripts.bot_api import BotApi

CHAT = 1
TRIES = 7
WINDOW: float = Settings.model_fields["quiet_seconds"].default
SLOW_ORDERS = f"""
CREATE TABLE days AS
SELECT DATE '{chaos.FIRST_DAY}' + n AS day, {chaos.FIRST_FIGURE} + n AS amount FROM generate_series(0, 99) AS n;
CREATE FUNCTION slowly(amount integer) RETURNS integer STABLE LANGUAGE plpgsql
AS 'BEGIN PERFORM pg_sleep(1); RETURN amount; END';
CREATE VIEW orders AS SELECT day, slowly(amount) AS amount FROM days;
"""


async def measure(stand: Stand) -> Sequence[Figure]:
    url, cards = stand.database("burst", SLOW_ORDERS), stand.cards(yaml.safe_load(chaos.CARD))
    async with BotApi().serving() as api:
        settings = stand.settings(url, cards) | api.settings() | {"USER_IDS": str(CHAT)}
        bot = chaos.Instance(stand.folder() / "bot", settings)
        try:
            await bot.start()
            await _wait(api, 0)  # The first answer also builds the indexes.
            seconds = median([await _wait(api, 2 * number) for number in range(1, TRIES + 1)])
        finally:
            await bot.stop()
    detail = f"{seconds:.2f} s against a window of {WINDOW} s, median of {TRIES}"
    return [Figure("a burst's answer to a 1 s query", seconds / WINDOW, "≤", 1.15, "×", detail)]


async def _wait(api: BotApi, number: int) -> float:
    """The first message starts a query, which its edit must then cancel."""
    first = api.say(CHAT, chaos.question(number + 1))
    await asyncio.sleep(WINDOW / 3)
    started = time.monotonic()
    api.edit(first, chaos.question(number))
    sent = await api.reply(CHAT)
    if chaos.answered(sent.text) != number:
        raise RuntimeError(f"«{chaos.question(number)}» got another answer: {sent.text}")
    return sent.at - started
