import asyncio
from datetime import UTC, datetime, timedelta
from itertools import chain

import pytest

from tests.support.office import ADMIN, USER, Person, buttons, figure

MONDAY_AT_NINE = datetime(2025, 6, 23, 6, tzinfo=UTC)  # In Moscow.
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
