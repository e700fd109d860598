"""Values that are loaded after the index was built."""

import time

import psycopg
import pytest

from pipeline.stages import arrivals
from tests.support.carded import Carded

CARD = """
table: sales
title: Sales
time: day
period: required
metrics:
  revenue: {title: Revenue, synonyms: [выручка], sql: SUM(amount)}
columns:
  day: {title: Date, role: time}
  region: {title: Region, role: dimension}
  city: {title: City, role: dimension}
  amount: {title: Amount, role: measure}
"""
DATA = """
CREATE TABLE sold (day date, region text, city text, amount int);
CREATE VIEW sales AS SELECT * FROM sold;
INSERT INTO sold VALUES ('2025-03-12', 'North', 'Kirov', 1), ('2025-03-12', 'North', 'Bath Spa', 2),
    ('2025-03-12', 'North', 'Пушкин', 3), ('2025-03-12', 'North', 'Ростов-на-Дону', 4),
    ('2025-03-12', 'North', 'Иванов', 5);
"""


@pytest.fixture
async def shop(tmp_path, postgres_url, chat_with, monkeypatch):
    monkeypatch.setattr(arrivals, "SECONDS", 30)  # A busy test machine must not decide the outcome.
    carded = Carded.of(DATA, tmp_path, "postgresql", lambda: postgres_url)

    async def open_chat(**role):
        return chat_with(carded.warehouse, await carded.load(CARD, **role))

    with psycopg.connect(postgres_url, autocommit=True) as database:
        yield open_chat, database
    await carded.warehouse.close()


@pytest.mark.parametrize(
    ("city", "question"),
    [
        ("Kirovo", "revenue in Kirovo yesterday"),
        ("Bath", "revenue in bath yesterday"),
        ("Zelenograd", "revenue in zelenograd yesterday"),
        ("Пушкино", "выручка в Пушкино за вчера"),
        ("Ростов", "выручка в Ростове за вчера"),
        ("Нижний Тагил", "выручка в нижнем тагиле за вчера"),
    ],
)
async def test_a_new_value_is_found_and_not_taken_for_an_old_one(shop, city, question):
    open_chat, database = shop
    chat = await open_chat()
    await chat.say(question)
    database.execute("INSERT INTO sold VALUES ('2025-03-12', 'North', %s, 100)", [city])
    assert (await chat.say(question)).result.rows == [(100,)]
    assert (await chat.say("revenue in Kirov yesterday")).result.rows == [(1,)]


async def test_a_new_name_that_may_be_a_form_of_an_old_one_is_asked_about(shop):
    open_chat, database = shop
    chat = await open_chat()
    database.execute("INSERT INTO sold VALUES ('2025-03-12', 'North', 'Иваново', 100)")
    assert {option.label for option in (await chat.say("выручка в Иваново за вчера")).options} == {"Иванов", "Иваново"}


async def test_a_role_learns_only_its_own_values(shop):
    open_chat, database = shop
    chat = await open_chat(rows={"region": ["North"]})
    database.execute("INSERT INTO sold VALUES ('2025-03-12', 'South', 'Zelenograd', 100)")
    assert (await chat.say("revenue in zelenograd yesterday")).unknown == ("zelenograd",)


async def test_a_slow_warehouse_does_not_hold_up_the_reply(shop, monkeypatch):
    open_chat, database = shop
    chat = await open_chat()
    monkeypatch.setattr(arrivals, "SECONDS", 0.2)
    database.execute("CREATE OR REPLACE VIEW sales AS SELECT sold.* FROM sold, pg_sleep(25)")
    started = time.monotonic()
    assert (await chat.say("revenue in Zelenograd yesterday")).kind == "decline"
    assert time.monotonic() - started < 20
