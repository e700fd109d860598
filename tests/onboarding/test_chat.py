"""An admin with no terminal: from the demo to answers on their own file, and back."""

import asyncio
from datetime import UTC, date, datetime

import pytest
from typer.testing import CliRunner

from askmart.app import open_app
from askmart.cli import app as command
from askmart.settings import Settings
from bot.conversation.messages import Document
from tests.support.office import ADMIN, USER, Person, buttons, figure

NOW = datetime(2026, 2, 10, 9, tzinfo=UTC)


def sales(month, name="продажи.csv"):
    """Twelve rows that add up to 78 times the month's number. Their day and month could be swapped."""
    cities = ("Тула", "Омск")
    rows = (f"{n:02}/{month:02}/2026;{cities[n % 2]};buyer{n}@example.com;{n * month}\n" for n in range(1, 13))
    return Document(name, ("Дата;Город;Почта;Выручка\n" + "".join(rows)).encode("cp1251"))


@pytest.fixture
async def app(data_dir):
    async with open_app(Settings(data_dir=data_dir, admin_ids=ADMIN, user_ids=USER), lambda: NOW) as app:
        yield app


async def upload(admin, document):
    return await admin.press(await admin.send(document=document), "день 1, месяц 2, год 2026")


async def take_defaults(admin, message):
    while message.reply.kind == "clarify":
        message = await admin.press(message, next(label for label in buttons(message) if "✓" in label))
    return message


async def test_from_the_demo_to_own_data_and_back(app):
    admin, user = Person(app, ADMIN), Person(app, USER)
    assert (await user.send(document=sales(2))).reply.kind == "decline"
    await user.say("выручка за вчера")
    last = await upload(admin, sales(2))
    report = admin.received[0]
    assert "12 строк" in report.reply.text and "«Почта» скрыт" in report.reply.text
    ready = await take_defaults(admin, last)
    assert app.today == date(2026, 2, 10)
    assert figure(await user.say("выручка за февраль")) == 156
    for example in buttons(ready):
        assert (await admin.press(ready, example)).reply.kind == "answer"
    assert len(buttons(ready)) > 1

    assert (await user.say("выручка по почте за февраль")).reply.kind == "decline"
    await admin.press(report, "Показать «Почта»")
    assert len((await user.say("выручка по почте за февраль")).reply.result.rows) == 12

    doubt = await admin.press(await admin.send(document=sales(1, "январь.csv")), "день 2, месяц 1, год 2026")
    await take_defaults(admin, await admin.press(doubt, "Добавить строки в таблицу"))
    assert figure(await user.say("выручка за 2026")) == 234
    assert "загружен" in (await admin.press(doubt, "Заменить таблицу")).reply.text

    listing = await admin.say("/files")
    await admin.press(await admin.press(listing, *buttons(listing)), "Удалить")
    assert app.services.settings.demo and figure(await user.say("рто за вчера")) > 1000


@pytest.mark.parametrize(
    ("document", "words"),
    [
        (Document("photo.png", b"x"), "XLSX"),
        (Document("../a.xlsx", b"x"), "повреждён"),
        (Document("a.csv", b""), "нет данных"),
    ],
)
async def test_a_bad_file_leaves_the_demo_in_force(app, document, words):
    reply = (await Person(app, ADMIN).send(document=document)).reply
    assert (reply.kind, words in reply.text, app.settings.demo) == ("decline", True, True)


async def test_reload_leaves_the_demo_once_a_file_is_loaded_in_a_terminal(app, data_dir):
    admin, path = Person(app, ADMIN), data_dir / "продажи.csv"
    path.write_bytes(sales(2).content)
    arguments = ["onboard", str(path), "--dates", "dmy"]
    done = await asyncio.to_thread(CliRunner().invoke, command, arguments, env={"DATA_DIR": str(data_dir)})
    assert done.exit_code == 0
    assert figure(await admin.say("рто за вчера")) > 1000
    assert "1 таблица" in (await admin.say("/reload")).reply.text
    assert figure(await admin.say("выручка за февраль")) == 156


async def test_an_answer_to_a_question_decides_the_figure(app):
    admin = Person(app, ADMIN)
    rows = "".join(f"2026-01-{n + 10},Tea {n % 3},{n % 2 + 1},{10 + n % 3},{20 + n % 3}\n" for n in range(12))
    content = f"date,product,quantity,price,regular price\n{rows}".encode()
    question = await admin.send(document=Document("sales.csv", content), language="en")
    assert figure(await admin.say("revenue for 2026")) == 198
    await take_defaults(admin, await admin.press(question, next(it for it in buttons(question) if "egular" in it)))
    assert figure(await admin.say("revenue for 2026")) == 378
