"""A tiny company for conversation tests: one table, its card, an access file, a clock, and people who write."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import dataclass
from datetime import UTC, datetime

import duckdb

from askmart.app import open_app
from askmart.settings import Settings
from bot.conversation.messages import Incoming

ADMIN, USER, NORTHERNER, STRANGER, GROUP = "1", "2", "3", "9", "-100"

# From 1 May to 30 June 2025, each day: 10 and 20 in the north, 100 in the south.
DATA = """
CREATE TABLE orders AS
SELECT day::date AS day, region, product, amount, amount / 2 AS cost
FROM generate_series(DATE '2025-05-01', DATE '2025-06-30', INTERVAL 1 DAY) AS days(day),
    (VALUES ('Север', 'Чайник', 10), ('Север', 'Утюг', 20), ('Юг', 'Пылесос', 100)) AS sold(region, product, amount)
"""
CARD = """
table: orders
title: Заказы
time: day
period: required
metrics:
  revenue: {title: Выручка, synonyms: [revenue], sql: SUM(amount)}
  spent: {title: Затраты, sql: SUM(cost)}
columns:
  day: {title: Дата, role: time}
  region: {title: Регион, synonyms: [region], role: dimension}
  product: {title: Товар, role: dimension}
  amount: {title: Цена, role: measure}
  cost: {title: Себестоимость, role: measure}
"""
ACCESS = """
version: 1
roles:
  north:
    hidden: [cost]
    rows: {region: [Север]}
users:
  3: north
groups:
  -100: north
"""


def furnish(folder):
    """Writes the company's files, and gives the settings that name them."""
    with duckdb.connect(folder / "orders.duckdb") as connection:
        connection.execute(DATA)
    (folder / "cards").mkdir()
    (folder / "cards" / "orders.yaml").write_text(CARD, encoding="utf-8")
    (folder / "access.yaml").write_text(ACCESS, encoding="utf-8")
    return {
        "warehouse_url": f"duckdb:///{folder / 'orders.duckdb'}",
        "knowledge_dir": folder / "cards",
        "access_file": folder / "access.yaml",
        "data_dir": folder / "data",
        "timezone": "Europe/Moscow",
        "admin_ids": ADMIN,
        "user_ids": USER,
    }


class Office:
    """Starts instances that share one Redis and one store."""

    def __init__(self, folder, **settings):
        self.folder = folder
        self.settings = furnish(folder) | settings
        self.now = datetime(2025, 6, 19, 9, tzinfo=UTC)  # A Thursday.
        self._running = AsyncExitStack()

    async def start(self, **settings):
        opening = open_app(Settings(**self.settings | settings), lambda: self.now)
        return await self._running.enter_async_context(opening)

    async def stop(self):
        await self._running.aclose()

    async def restart(self, **settings):
        await self.stop()
        return await self.start(**settings)

    def edit(self, name, old, new):
        path = self.folder / name
        text = path.read_text(encoding="utf-8")
        assert old in text
        path.write_text(text.replace(old, new), encoding="utf-8")


@dataclass
class Person:
    app: object
    user: str
    group: str | None = None

    async def send(self, **content):
        """The last message for this chat. `self.received` has all of them."""
        chat = self.group or self.user
        self.received = await self.app.conversation.handle(Incoming(chat, self.user, group=self.group, **content))
        return [message for message in self.received if message.chat == chat][-1]

    async def say(self, *texts, reply_to=None):
        return await self.send(texts=texts, reply_to=reply_to and reply_to.id)

    async def press(self, message, label):
        return await self.send(press=buttons(message)[label])


def buttons(message):
    return {button.label: button.data for row in message.buttons for button in row}


def figure(message):
    assert message.reply.kind == "answer", message.reply.text
    [row] = message.reply.result.rows
    return row[-1]


async def killed_while_sending(app, now):
    """The messenger never confirms, and the instance is gone before it does."""
    reached = asyncio.Event()

    async def send(message):
        reached.set()
        await asyncio.Future()

    sending = asyncio.create_task(app.conversation.send_due(now, send))
    await asyncio.wait_for(reached.wait(), 60)
    sending.cancel()
    await asyncio.wait([sending])
