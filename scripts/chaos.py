"""Asks two instances of `askmart bot` 1,000 questions from 100 chats while it kills and restarts them.

    python -m scripts.chaos [telegram | mattermost]

Redis and PostgreSQL are real, and each messenger in turn is its stand-in. Every question has a figure of its own, so
each reply can be matched to its question. Exits with 1 if a question is lost, or a reply is wrong or out of order.
"""

import asyncio
import itertools
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import psycopg
from aiohttp import ClientError, ClientSession

from bot.messaging.inbox import LEASE_SECONDS
from scripts import services
from scripts.bot_api import BotApi
from scripts.mattermost_api import MattermostApi
from scripts.stand_in import StandIn

MESSENGERS: dict[str, Callable[[], StandIn]] = {"telegram": BotApi, "mattermost": MattermostApi}
CHATS = range(1, 101)
QUESTIONS_EACH = 10
ROUND_SECONDS = 4  # In each round every chat asks once, and the kill comes while replies are going out.
FIRST_DAY = date(2022, 1, 1)
FIRST_FIGURE = 50_000
CARD = """
table: orders
title: Заказы
time: day
period: required
metrics:
  revenue: {title: Выручка, sql: SUM(amount), unit: ₽}
columns:
  day: {title: Дата заказа, role: time}
  amount: {title: Сумма заказа, role: measure}
"""


def fill_warehouse(url: str, cards: Path) -> None:
    cards.mkdir(exist_ok=True)
    (cards / "orders.yaml").write_text(CARD, encoding="utf-8")
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE orders (day date, amount integer)")
        connection.execute(
            "INSERT INTO orders SELECT %s + n, %s + n FROM generate_series(0, 999) AS n", (FIRST_DAY, FIRST_FIGURE)
        )


def question(number: int) -> str:
    return f"Выручка за {FIRST_DAY + timedelta(number):%d.%m.%Y}"


def answered(text: str) -> int | None:
    """The number of the question whose figure a reply gives."""
    figure = re.search(r"(\d\d)\s(\d{3})\s₽", text)
    return int(figure[1] + figure[2]) - FIRST_FIGURE if figure else None


class Instance:
    """An `askmart bot` process, with a folder of its own for its data and its log."""

    def __init__(self, folder: Path, settings: Mapping[str, str]) -> None:
        folder.mkdir()
        self.log = folder / "bot.log"
        port = services.free_port()
        self.monitoring = f"http://127.0.0.1:{port}"
        self._folder = folder
        self._settings = {"PATH": os.defpath, "DATA_DIR": str(folder), "MONITORING_PORT": str(port), **settings}
        self._process: asyncio.subprocess.Process | None = None

    async def start(self, loaded: bool = True) -> None:
        """Returns when /health answers, and by default only once the values have been read."""
        with self.log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                Path(sys.executable).with_name("askmart"), "bot", env=self._settings, cwd=self._folder, stderr=log
            )
        async with ClientSession() as session:
            while self._process.returncode is None:
                with suppress(ClientError):
                    async with session.get(f"{self.monitoring}/health", raise_for_status=True) as health:
                        if not (loaded and "knowledge" in await health.json()):
                            return
                await asyncio.sleep(0.1)
        raise RuntimeError(f"the bot did not start:\n{self.log.read_text(encoding='utf-8')[-3000:]}")

    async def stop(self, kill: bool = False) -> int | None:
        """Gives the exit code."""
        if self._process is None:
            return None
        if self._process.returncode is None:
            self._process.kill() if kill else self._process.terminate()
        return await self._process.wait()


def numbers_of(chat: int) -> range:
    return range((chat - 1) * QUESTIONS_EACH, chat * QUESTIONS_EACH)


async def disrupt(api: StandIn, instances: list[Instance]) -> Counter[str]:
    """Kills one instance, the other, then both, and so on, once in each round of questions."""
    dice, counts = random.Random(0), Counter[str]()
    victims = itertools.cycle([instances[:1], instances[1:], instances])

    async def ask(chat: int, turn: int) -> None:
        await asyncio.sleep(dice.uniform(0, ROUND_SECONDS))
        api.say(chat, question(numbers_of(chat)[turn]))
        counts["asked"] += 1

    async def restart(instance: Instance) -> None:
        await instance.stop(kill=True)
        await instance.start()
        counts["kills"] += 1

    for turn in range(QUESTIONS_EACH):
        asking = asyncio.gather(*(ask(chat, turn) for chat in CHATS))
        await asyncio.sleep(dice.uniform(ROUND_SECONDS / 2, ROUND_SECONDS))
        counts["unanswered at kills"] += counts["asked"] - tally(api)["answered"]
        await asyncio.gather(asking, *map(restart, next(victims)))
        await asyncio.sleep(ROUND_SECONDS)  # Or a chat's next question could be taken for a part of its last.
    return counts


def tally(api: StandIn) -> Counter[str]:
    counts: Counter[str] = Counter()
    for chat in CHATS:
        replies = Counter(answered(sent.text) for sent in api.sent[chat])
        right = [number for number in replies if number is not None and number in numbers_of(chat)]
        counts["answered"] += len(right)
        counts["lost"] += QUESTIONS_EACH - len(right)
        counts["answered twice"] += sum(replies[number] > 1 for number in right)
        counts["other replies"] += replies.total() - sum(replies[number] for number in right)
        counts["chats out of order"] += right != sorted(right)
    return counts


async def run(messenger: str, folder: Path, postgres_url: str, redis_url: str) -> bool:
    fill_warehouse(postgres_url, folder / "cards")
    async with MESSENGERS[messenger]().serving() as api:
        settings = {
            "USER_IDS": ",".join(map(api.id_of, CHATS)),
            "WAREHOUSE_URL": postgres_url,
            "STORE_URL": postgres_url,
            "REDIS_URL": redis_url,
            "KNOWLEDGE_DIR": str(folder / "cards"),
        }
        instances = [Instance(folder / name, settings | api.settings()) for name in ("one", "two")]
        try:
            await asyncio.gather(*(instance.start() for instance in instances))
            counts = await disrupt(api, instances)
            with suppress(TimeoutError):
                await api.until(lambda: not tally(api)["lost"], seconds=180)
            await asyncio.sleep(LEASE_SECONDS)  # A repeat comes only when a lease has run out.
        finally:
            await asyncio.gather(*(instance.stop() for instance in instances))
    counts.update(tally(api))
    print(messenger)
    for name, count in counts.items():
        print(f"  {name:20}{count:5}")
    return not (counts["lost"] or counts["other replies"] or counts["chats out of order"])


def survives(messenger: str) -> bool:
    with TemporaryDirectory() as scratch, services.postgres_server() as postgres, services.redis_server() as redis:
        return asyncio.run(run(messenger, Path(scratch), postgres.url, redis.url))


if __name__ == "__main__":
    verdicts = [survives(messenger) for messenger in sys.argv[1:] or MESSENGERS]
    sys.exit(not all(verdicts))
