import asyncio
from datetime import UTC, datetime, timedelta
from itertools import chain

import pytest

from bot.digests import lease
from tests.support.office import ADMIN, GROUP, NORTHERNER, USER, Person, buttons, figure, killed_while_sending

MONDAY_AT_NINE = datetime(2025, 6, 23, 6, tzinfo=UTC)  # In Moscow.
MINUTES = timedelta(minutes=2)  # More than a lease.
WEEK = timedelta(days=7)


async def subscribe(app, question="выручка за вчера", **content):
    user = Person(app, USER)
    await user.send(texts=(question,), **content)
    offer = await user.send(texts=("Присылай это каждый понедельник в 9:00",), **content)
    assert "часовой пояс — Москва" in offer.reply.text
    assert await app.conversation.due(MONDAY_AT_NINE) == []
    done = await user.send(press=offer.buttons[0][0].data, **content)
    assert "23 июня в 9:00" in done.reply.text
    return user


@pytest.mark.usefixtures("either_store")
async def test_it_fires_once_at_local_time_across_a_restart(office):
    await subscribe(await office.start())
    instances = [await office.restart(), await office.start(), await office.start()]

    async def due(now):
        return [*chain(*await asyncio.gather(*(app.conversation.due(now) for app in instances)))]

    assert await due(MONDAY_AT_NINE - timedelta(seconds=1)) == []
    [digest] = await due(MONDAY_AT_NINE)
    assert (digest.chat, figure(digest)) == (USER, 130) and "2025-06-22" in digest.reply.sql
    assert await due(MONDAY_AT_NINE + WEEK - timedelta(seconds=1)) == []
    assert len(await due(MONDAY_AT_NINE + 3 * WEEK)) == 1
    assert await due(MONDAY_AT_NINE + 3 * WEEK) == []


async def test_a_briefing_is_subscribed_to_by_its_name(app):
    user = Person(app, USER)
    offer = await user.say("Присылай мне сводку за вчера по понедельникам в 9:00")
    await user.send(press=offer.buttons[0][0].data)
    [digest] = await app.conversation.due(MONDAY_AT_NINE)
    assert "Сводка за 22 июня 2025" in digest.reply.text and digest.reply.format == "chart"
    assert digest.reply.result.rows[0][2] == 130


async def test_it_has_the_rights_of_the_day(app):
    await subscribe(app)
    await Person(app, ADMIN).say("/grant 2 north")
    assert [figure(each) for each in await app.conversation.due(MONDAY_AT_NINE)] == [30]
    await Person(app, ADMIN).say("/revoke 2")
    assert await app.conversation.due(MONDAY_AT_NINE + WEEK) == []


@pytest.mark.parametrize("question", ["затраты за вчера", "выручка регион Юг за вчера", "сумма себестоимости за вчера"])
async def test_what_is_no_longer_allowed_is_not_sent(app, question):
    await subscribe(app, question)
    await Person(app, ADMIN).say("/grant 2 north")
    [digest] = await app.conversation.due(MONDAY_AT_NINE)
    assert digest.reply.kind != "error" and "Отписаться" in buttons(digest)
    assert not (digest.reply.result and any(map(any, digest.reply.result.rows)))


@pytest.mark.parametrize("words", ["/subscriptions", "больше не присылай", "Какие у меня рассылки?"])
async def test_it_is_listed_and_removed(app, words):
    user = await subscribe(app)
    listing = await user.say(words)
    assert "по понедельникам в 9:00" in listing.reply.text
    await user.press(listing, "Удалить 1")
    assert await app.conversation.due(MONDAY_AT_NINE) == []


@pytest.mark.parametrize(
    ("replies", "digests"),
    [(["Да!"], 1), (["yes, please"], 1), (["нет, спасибо", "да"], 0), (["выручка за май", "да"], 0)],
)
async def test_only_the_next_message_confirms_it_in_words(app, replies, digests):
    user = Person(app, USER)
    for text in ("выручка за вчера", "присылай каждый понедельник", *replies):
        await user.say(text)
    assert len(await app.conversation.due(MONDAY_AT_NINE)) == digests


async def test_a_local_one_never_goes_to_the_messenger(app):
    await subscribe(app, local=True)
    assert await app.conversation.due(MONDAY_AT_NINE) == []
    assert len(await app.conversation.due(MONDAY_AT_NINE, [USER])) == 1


@pytest.mark.parametrize("earlier", [[], ["выручка"], ["выручка за май", "выручка от лизинга"]])
async def test_it_needs_an_answer(app, earlier):
    user = Person(app, USER)
    for text in earlier:
        await user.say(text)
    assert "Сначала" in (await user.say("присылай каждый день")).reply.text


@pytest.mark.parametrize(
    ("earlier", "title"),
    [
        (["выручка", "вчера"], "«Выручка · вчера»"),
        (["выручка за вчера", "почему?"], "«Почему изменилось: Выручка · вчера"),
        (["выручка за вчера", "сравни с прошлым годом"], "вчера против более раннего периода»"),
    ],
)
async def test_a_period_from_a_follow_up_moves_and_is_not_named_by_its_dates(app, earlier, title):
    user = Person(app, USER)
    for text in earlier:
        await user.say(text)
    assert title in (await user.say("присылай каждый понедельник")).reply.text
    await user.say("да")
    [digest] = await app.conversation.due(MONDAY_AT_NINE)
    assert "22.06.2025" in digest.reply.text and "18.06.2025" not in digest.reply.text


@pytest.mark.usefixtures("either_store")
async def test_a_kill_does_not_lose_it(office):
    await subscribe(app := await office.start())
    await killed_while_sending(app, MONDAY_AT_NINE)
    app = await office.restart()
    assert await app.conversation.due(MONDAY_AT_NINE) == []  # For all that it knows, the other is still at work.
    assert [figure(each) for each in await app.conversation.due(MONDAY_AT_NINE + MINUTES)] == [130]
    assert await app.conversation.due(MONDAY_AT_NINE + 2 * MINUTES) == []


async def test_one_that_keeps_killing_the_bot_is_given_up_aloud_until_its_next_turn(app):
    await subscribe(app)
    for number in range(3):
        await killed_while_sending(app, MONDAY_AT_NINE + number * MINUTES)
    [notice] = await app.conversation.due(MONDAY_AT_NINE + 3 * MINUTES)
    assert notice.reply.kind == "error" and "Повторить" in buttons(notice)
    assert [figure(each) for each in await app.conversation.due(MONDAY_AT_NINE + WEEK)] == [130]


async def test_a_slow_messenger_does_not_make_another_instance_repeat_it(app, monkeypatch):
    await subscribe(app)
    monkeypatch.setattr(lease, "LEASE", timedelta(seconds=1))
    repeats = []

    async def send(message):
        await asyncio.sleep(2)
        repeats.append(await app.conversation.due(MONDAY_AT_NINE + timedelta(seconds=2)))

    await app.conversation.send_due(MONDAY_AT_NINE, send)
    assert repeats == [[]]


async def test_unsubscribe_outlives_its_message_and_the_rights_behind_it(app):
    user = await subscribe(app)
    [digest] = await app.conversation.due(MONDAY_AT_NINE)
    await Person(app, ADMIN).say("/grant 2 north")
    await app.redis.flushall()
    assert "Больше не присылаю «выручка за вчера»" in (await user.press(digest, "Отписаться")).reply.text
    assert "уже удалена" in (await user.press(digest, "Отписаться")).reply.text
    assert await app.conversation.due(MONDAY_AT_NINE + WEEK) == []


async def test_only_its_owner_can_unsubscribe(app):
    owner = Person(app, USER, GROUP)
    await owner.press(await owner.say("присылай выручку за вчера каждый понедельник"), "Подписаться")
    [digest] = await app.conversation.due(MONDAY_AT_NINE)
    assert (await Person(app, NORTHERNER, GROUP).press(digest, "Отписаться")).reply.kind == "decline"
    assert len(await app.conversation.due(MONDAY_AT_NINE + WEEK)) == 1


async def test_it_is_removed_in_words_where_there_are_no_buttons(app):
    user = await subscribe(app)
    for text in ("присылай затраты за вчера каждый вторник", "да", "мои рассылки", "удали 2"):
        await user.say(text)
    [digest] = await app.conversation.due(MONDAY_AT_NINE + WEEK)
    assert figure(digest) == 130
    await user.say("больше не присылай", reply_to=digest)
    assert await app.conversation.due(MONDAY_AT_NINE + 2 * WEEK) == []


@pytest.mark.parametrize(
    "texts",
    [
        ["выручка за май", "выручка за вчера", "затраты за прошлую неделю", "присылай оба каждый понедельник"],
        ["присылай выручку за вчера; затраты каждый понедельник"],
        ["выручка за вчера", "присылай каждый понедельник", "да", "затраты за прошлую неделю", "добавь в рассылку"],
    ],
    ids=["the last answers", "named", "added"],
)
async def test_several_questions_come_as_one_pack(app, texts):
    user = Person(app, USER)
    for text in (*texts, "да"):
        await user.say(text)
    first, second = await app.conversation.due(MONDAY_AT_NINE)
    assert (figure(first), figure(second)) == (130, 7 * 65)
    assert "2 из 2" in second.reply.text and "16.06.2025 – 22.06.2025" in second.reply.text
    assert list(buttons(await user.say("/subscriptions"))) == ["Удалить 1"]
    await user.press(first, "Отписаться")
    assert await app.conversation.due(MONDAY_AT_NINE + WEEK) == []


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("присылай каждый день в 9 по Новосибирску", "по Новосибирску"),
        ("присылай выручку за вчера и погоду каждый день", "погоду"),
        ("присылай последние 7 вопросов каждый день", "не больше 6"),
        ("добавь это в рассылку", "некуда"),
    ],
)
async def test_nothing_is_subscribed_to_in_part(app, text, cause):
    user = Person(app, USER)
    await user.say("выручка за вчера")
    reply = (await user.say(text)).reply
    assert reply.kind == "decline" and cause in reply.text


async def test_a_briefing_comes_as_of_its_day_and_keeps_its_place_in_a_pack(app):
    user = Person(app, USER)
    for text in ("присылай сводку и затраты по регионам каждый понедельник", "да"):
        await user.say(text)
    briefing, costs = await app.conversation.due(MONDAY_AT_NINE)
    assert "Сводка за 1–22 июня" in briefing.reply.text
    assert "Выручка — 2 860" in " ".join(briefing.reply.text.split())  # 22 days of 130.
    assert dict(costs.reply.result.rows) == {"Юг": 7 * 50, "Север": 7 * 15}
