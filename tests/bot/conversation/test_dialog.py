import pytest
from sqlalchemy import select

from bot.conversation.messages import Incoming
from bot.store.schema import journal
from tests.support.office import ADMIN, CARD, USER, Person, buttons, figure


async def test_a_dialog_and_its_buttons_survive_a_restart(office, app):
    answer = await Person(app, USER).say("выручка", "за вчера")
    assert figure(answer) == 130
    user = Person(await office.restart(), USER)
    assert figure(await user.say("а за май")) == 31 * 130
    sql = await user.press(answer, "SQL")
    assert sql.code and "2025-06-18" in sql.reply.text


async def test_a_clarification_is_answered_as_it_was_asked(app):
    user = Person(app, USER)
    asking = await user.say("затраты")
    assert asking.reply.kind == "clarify"
    await user.say("выручка за май")
    answer = await user.press(asking, asking.reply.options[0].label)
    assert answer.reply.kind == "answer" and "cost" in answer.reply.sql


async def test_a_reply_returns_to_its_question(app):
    user = Person(app, USER)
    first = await user.say("выручка за вчера")
    await user.say("затраты за вчера")
    assert figure(await user.say("а за май", reply_to=first)) == 31 * 130


async def test_what_has_expired_is_not_mistaken_for_the_last_question(app):
    user = Person(app, USER)
    first = await user.say("выручка за вчера")
    await user.say("затраты за вчера")
    assert all([await app.redis.ttl(key) > 0 async for key in app.redis.scan_iter()])
    await app.redis.delete(f"askmart:1:sent:{first.id}")
    assert "устарела" in (await user.press(first, "SQL")).reply.text
    assert (await user.say("а за май", reply_to=first)).reply.kind != "answer"


async def test_another_form_needs_no_query(office):
    user = Person(await office.start(cache_seconds=0), USER)
    answer = await user.say("выручка по товарам за май")
    for redrawn in (await user.press(answer, "В Excel"), await user.say("в excel")):
        assert redrawn.reply.file.suffix == ".xlsx"
        assert redrawn.reply.result.rows == answer.reply.result.rows
        assert redrawn.meter.warehouse_ms == 0


@pytest.mark.parametrize(("first", "command"), [("выручка за вчера", "/reset"), ("выручка", "/cancel@askmart_bot")])
async def test_reset_and_cancel_forget(app, first, command):
    user = Person(app, USER)
    await user.say(first)
    await user.say(command)
    assert (await user.say("за май")).reply.kind != "answer"


async def test_it_speaks_as_the_user_wrote(app):
    user = Person(app, USER)
    assert "Hello" in (await user.send(texts=("/start",), language="en-GB")).reply.text
    answer = await user.say("revenue by region for yesterday")
    assert "Thank" in (await user.press(answer, "👍")).reply.text
    await user.say("выручка за вчера")
    assert "заново" in (await user.send(texts=("/reset",), language="en")).reply.text


async def test_the_questions_in_the_help_work(app):
    user = Person(app, USER)
    message = await user.say("/help")
    assert "/tables" in message.reply.text and "/grant" not in message.reply.text
    assert tuple(buttons(message)) == await app.conversation.examples(Incoming(USER, USER)) != ()
    for label in buttons(message):
        assert (await user.press(message, label)).reply.kind == "answer"


@pytest.mark.parametrize(
    ("text", "command"),
    [
        ("Что ты умеешь?", "/help"),
        ("help", "/help"),
        ("о чём можно спросить?", "/tables"),
        ("/tables заказам", "/tables"),
        ("Let's start over", "/reset"),
    ],
)
async def test_a_command_may_be_put_in_words(app, text, command):
    user = Person(app, USER)
    assert (await user.say(text)).reply == (await user.say(command)).reply


@pytest.mark.parametrize("text", ["Ты ошибся", "это неверно!", "цифра не правильная", "That's wrong"])
async def test_a_doubted_answer_can_still_be_refined(app, text):
    user = Person(app, USER)
    await user.say("выручка за вчера")
    assert "👎" in (await user.say(text)).reply.text
    assert figure(await user.say("за май")) == 31 * 130


async def test_tables_lists_the_preferred_breakdowns_first(office):
    card = office.settings["knowledge_dir"] / "orders.yaml"
    card.write_text(CARD + "prefer: [product]\n", encoding="utf-8")
    assert "Разрезы: Товар, Регион" in (await Person(await office.start(), USER).say("/tables")).reply.text


async def test_a_word_after_a_clarification_is_no_command(app):
    user = Person(app, USER)
    await user.say("выручка")
    assert "/tables" not in (await user.say("помощь")).reply.text


async def test_my_region_outlasts_redis(office, app):
    await Person(app, USER).say("Мой регион — Юг")
    await app.redis.flushall()
    assert figure(await Person(await office.restart(), USER).say("выручка мой регион за вчера")) == 100


async def test_limits(office):
    app = await office.start(questions_per_minute=2, max_message_chars=30)
    user = Person(app, USER)
    assert "30 знаков" in (await user.say("выручка за вчера", "и ещё немного слов")).reply.text
    assert [(await user.say("выручка за вчера")).reply.kind for _ in range(3)] == ["answer", "answer", "decline"]
    assert figure(await user.send(texts=("выручка за вчера",), local=True)) == 130
    office.now = office.now.replace(minute=1)
    assert figure(await user.say("выручка за вчера")) == 130


@pytest.mark.parametrize(
    "content",
    [{}, {"texts": (" ",)}, {"texts": ("/nope",)}, {"texts": ("абв\0\ud83d",)}, {"press": ""}, {"press": "a:b"}],
)
async def test_odd_input_is_declined(app, content):
    assert (await Person(app, USER).send(**content)).reply.kind == "decline"


async def test_a_forwarded_question_is_answered(office, app):
    user, admin = Person(app, USER), Person(app, ADMIN)
    declined = await user.say("выручка от лизинга за вчера")
    await user.press(declined, "Спросить администратора")
    [forwarded] = [message for message in user.received if message.chat == ADMIN]
    assert "лизинга" in forwarded.reply.text
    await user.press(declined, "Спросить администратора")
    assert [message.chat for message in user.received] == [USER]

    await admin.say("Лизинга у нас нет", reply_to=forwarded)
    assert admin.received[0].chat == USER and "Лизинга у нас нет" in admin.received[0].reply.text
    await admin.press(forwarded, "Ответить")
    await admin.say("И не будет")
    assert admin.received[0].chat == USER and "И не будет" in admin.received[0].reply.text
    assert figure(await admin.say("выручка за вчера")) == 130


@pytest.mark.usefixtures("either_store")
async def test_the_journal_is_kept_counted_and_forgotten(office):
    user = Person(await office.start(), USER)
    await user.press(await user.say("выручка за вчера"), "👎")
    await user.say("выручка от лизинга за вчера")
    app = await office.restart()
    await app.conversation.upkeep(office.now)
    answered, declined = await app.store.rows(select(journal).order_by(journal.c.id))
    assert (answered.said, answered.outcome, answered.planner) == ("выручка за вчера", "answer", "compiler")
    assert "amount" in answered.sql and answered.ms > answered.warehouse_ms > 0 and answered.at == office.now
    assert (declined.outcome, declined.unknown) == ("decline", ["лизинга"])
    stats = (await Person(app, ADMIN).say("/stats")).reply.text
    assert all(part in stats for part in ("Вопросов: 2", "отказ — 1 (50%)", "👎 — 1", "лизинга (1)"))

    await app.conversation.upkeep(office.now.replace(month=9, day=1))
    assert len(await app.store.rows(select(journal))) == 2
    await app.conversation.upkeep(office.now.replace(month=10))
    assert await app.store.rows(select(journal)) == []
