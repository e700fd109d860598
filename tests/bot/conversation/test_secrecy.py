"""Whatever a restricted user is told, or the model is told for them, is the same as if other rows did not exist."""

import duckdb
import pytest

from tests.support.model_server import ModelServer, written
from tests.support.office import ADMIN, NORTHERNER, Office, Person, buttons

# Other rows differ in their values, their dates and their trend, and the hidden column differs in the user's own.
OTHERS = """
INSERT INTO orders VALUES ('2024-04-01', 'Юг', 'Чайник', 7000, 1), ('2024-05-20', 'Запад', 'Утюжок', 900, 1),
    ('2025-06-18', 'Северо-Запад', 'Чайница', 5000, 1), ('2025-07-15', 'Юг', 'Самовар', 1, 1);
UPDATE orders SET cost = cost + 3
"""
ONLY_OWN = "DELETE FROM orders WHERE region <> 'Север'"
EXAMPLES = {
    "медианный заказ за вчера": "SELECT MEDIAN(amount) FROM orders WHERE day = '2025-06-18' AND region = 'Юг'",
    "типичная закупка за вчера": "SELECT MAX(cost) FROM orders WHERE day = '2025-06-18'",
}
QUESTIONS = [
    "/start",
    "/help",
    "/tables",
    "выручка за вчера",
    "выручка по товарам за май",
    "доля регионов в выручке за май",
    "выручка за апрель 2024",
    "выручка за июль 2025",
    "почему изменилась выручка в июне",
    "какие есть товары?",
    "какие есть регионы?",
    "что такое товар?",
    "что такое затраты?",
    "мой регион — Юг",
    "выручка регион Юг за вчера",
    "выручка регион Запад за вчера",
    "выручка пылесосов за вчера",
    "выручка товар пылисос за вчера",
    "выручка товар чайни за вчера",
    "затраты за вчера",
    "себестоимость по товарам за май",
    *EXAMPLES,
]
PROBES = [
    "SELECT region, SUM(amount) FROM orders WHERE day = '2025-06-18' GROUP BY 1",
    "SELECT SUM(amount) FROM orders WHERE day = '2025-06-18' AND product = 'Пылесосы'",
    "SELECT SUM(cost) FROM orders WHERE day = '2025-06-18'",
    "SELECT MAX(CAST(product AS INT)) FROM orders WHERE day = '2025-06-18' AND CAST(product AS INT) > 0",
]


async def seen_by(person, question):
    """The reply, and the reply to each of its buttons."""
    await person.say("/reset")
    first = await person.say(question)
    messages = [first, *[await person.press(first, label) for label in buttons(first)]]
    return [(each.reply.text, list(buttons(each)), each.reply.result) for each in messages]


def company(folder, change):
    folder.mkdir()
    office = Office(folder, questions_per_minute=1000)
    with duckdb.connect(folder / "orders.duckdb") as connection:
        connection.execute(change)
    return office


@pytest.fixture
async def worlds(tmp_path):
    """The whole company, where an admin has asked everything first, and one that has only the user's rows."""
    whole, own = company(tmp_path / "whole", OTHERS), company(tmp_path / "own", ONLY_OWN)
    admin = Person(await whole.start(), ADMIN)
    for question, sql in EXAMPLES.items():
        await admin.press(await admin.say(question), "Спросить администратора")
        await admin.press(await admin.say(sql, reply_to=await admin.say("/review")), "Одобрить")
    assert len((await admin.app.context()).knowledge.examples) == len(EXAMPLES)
    yield whole, own
    await whole.stop()
    await own.stop()


async def test_replies_and_buttons_tell_nothing_of_other_rows(worlds):
    whole, own = [await office.start() for office in worlds]
    different = 0
    for question in QUESTIONS:
        unlimited = await seen_by(Person(whole, ADMIN), question)  # It also fills the caches.
        limited = await seen_by(Person(whole, NORTHERNER), question)
        assert limited == await seen_by(Person(own, NORTHERNER), question), question
        different += limited != unlimited
    assert different > len(QUESTIONS) * 0.8


async def test_prompts_tell_nothing_of_other_rows(worlds):
    async def told(office, user):
        with ModelServer() as model:
            person, replies = Person(await office.start(llm_base_url=model.url, llm_model="scripted"), user), []
            for sql in PROBES:
                model.otherwise = written(sql)
                replies.append((await person.say("типичный медианный заказ по регионам и товарам за вчера")).reply.text)
            return model.prompts, replies

    whole, own = worlds
    assert "Пылесос" in "".join((await told(whole, ADMIN))[0])
    assert await told(whole, NORTHERNER) == await told(own, NORTHERNER)
