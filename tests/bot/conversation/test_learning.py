import json
from datetime import date

import duckdb
import pytest
import yaml

from bot.conversation.messages import Document
from knowledge.cards import Example
from tests.support.office import ADMIN, CARD, NORTHERNER, USER, Person, buttons, figure


async def examples(app):
    return (await app.context()).knowledge.examples


@pytest.mark.usefixtures("either_store")
async def test_only_approval_makes_an_example(office):
    app, other = await office.start(), await office.start()
    asker, admin = Person(app, NORTHERNER), Person(app, ADMIN)
    await asker.press(await asker.say("выручка за вчера"), "👍")
    office.now = office.now.replace(day=25)
    item = await admin.say("/review")
    assert await examples(other) == ()
    await admin.press(item, "Одобрить")
    [example] = await examples(other)
    assert example.asked_on == date(2025, 6, 19)
    assert "2025-06-18" in example.sql and "Север" not in example.sql
    assert (await admin.press(item, "Одобрить")).reply.kind == "decline"

    listing = await admin.say("/examples")
    cards, cases = (message.reply.file.read_text(encoding="utf-8") for message in admin.received[:2])
    assert [Example(**each) for each in yaml.safe_load(cards)["examples"]] == [example]
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{office.folder / 'orders.duckdb'}' AS o (READ_ONLY); USE o")
        assert connection.execute(json.loads(cases)["turns"][0]["sql"]).fetchall() == [(130,)]
    await admin.press(listing, "Удалить 1")
    assert await examples(other) == ()


async def test_a_rejected_answer_teaches_nothing(app):
    admin = Person(app, ADMIN)
    await admin.press(await admin.say("выручка за вчера"), "👎")
    assert "нечего" in (await admin.press(await admin.say("/review"), "Отклонить")).reply.text
    assert await examples(app) == ()


async def test_a_correction_is_gated_and_run_and_then_serves_as_a_template(app):
    user, admin = Person(app, USER), Person(app, ADMIN)
    await user.press(await user.say("медианный заказ за вчера"), "Спросить администратора")
    item = await admin.say("/review")
    for bad in ("DELETE FROM orders", "SELECT secret FROM orders", "SELECT CAST(region AS INT) FROM orders", "что?"):
        refused = await admin.say(bad, reply_to=item)
        assert refused.reply.kind == "decline" and "Одобрить" not in buttons(refused)
    await admin.press(item, "Исправить")
    tried = await admin.say(
        "SELECT PERCENTILE_CONT(0.5) WITHIN GROUP (ORDER BY amount) AS median FROM orders WHERE day = '2025-06-18'"
    )
    assert "20" in tried.reply.text
    await admin.press(tried, "Одобрить")
    answer = await user.say("медианный заказ за 3 июня")
    assert (figure(answer), answer.reply.planner) == (20, "template") and "2025-06-03" in answer.reply.sql


@pytest.mark.usefixtures("either_store")
async def test_words_are_added_last_and_can_be_undone(office):
    admin, user = Person(await office.start(), ADMIN), Person(await office.start(), USER)
    await admin.say("/synonym навар = выручка")
    await admin.say("/alias «тропики» = юг")
    assert figure(await user.say("навар тропики за вчера")) == 100
    admin = Person(await office.restart(), ADMIN)
    assert figure(await admin.say("навар тропики за вчера")) == 100
    await admin.press(await admin.say("/additions"), "Удалить 1")
    assert (await admin.say("навар тропики за вчера")).reply.kind != "answer"


@pytest.mark.parametrize(
    "command",
    [
        "/synonym",
        "/synonym навар = прибыль",
        "/synonym затраты = выручка",
        "/alias тропики = Восток",
        "/alias Север = Юг",
        "/synonym севере = затраты",
        "/synonym вчера = выручка",
        "/synonym кроме = регион",
        "/synonym по = регион",
        "/synonym выручкой = выручка",
        "/synonym ?! = выручка",
        "/alias затраты = Юг",
        "/alias май = Юг",
        "/alias 10 = Юг",
    ],
)
async def test_a_bad_word_is_refused(app, command):
    assert (await Person(app, ADMIN).say(command)).reply.kind == "decline"
    assert not app.services.live.stored.batches


async def test_a_card_is_checked_before_it_takes_effect(app):
    admin, user = Person(app, ADMIN), Person(app, USER)

    def card(sql):
        return Document("orders.yaml", CARD.replace("SUM(amount)", sql).encode("utf-8-sig"))

    assert (await user.send(document=card("SUM(amount) * 2"))).reply.kind == "decline"
    for sql in ("SUM(amunt)", "SUM(region)"):
        refused = (await admin.send(document=card(sql))).reply
        assert refused.kind == "decline" and "revenue" in refused.text
    assert figure(await user.say("выручка за вчера")) == 130
    added = await admin.send(document=card("SUM(amount) * 2"))
    assert figure(await user.say("выручка за вчера")) == 260
    assert "orders" in (await admin.press(added, "Отменить")).reply.text
    assert "уже отменено" in (await admin.press(added, "Отменить")).reply.text
    assert figure(await user.say("выручка за вчера")) == 130


async def test_a_pick_for_an_unknown_word_waits_as_a_synonym(app):
    user, admin = Person(app, USER), Person(app, ADMIN)
    for _ in range(2):
        declined = await user.say("навар за вчера")
        picked = await user.press(declined, next(label for label in buttons(declined) if label.startswith("Выручка")))
    item = await admin.say("/review")
    assert "В очереди: 1." in item.reply.text and "навар = Выручка" in item.reply.text
    assert "нечего" in (await admin.press(item, "Одобрить")).reply.text
    assert figure(await user.say("навар за вчера")) == figure(picked)
