"""What people can count on in any messenger, over the real conversation, Redis and PostgreSQL."""

import asyncio
from datetime import UTC, datetime, timedelta

import psycopg
import pytest
from sqlalchemy import select

from bot.store.schema import journal, subscriptions
from scripts.chaos import CARD, FIRST_DAY, MESSENGERS, answered, question
from tests.support.messengers import GROUP, instance
from tests.support.speech_server import SpeechServer, silence
from tests.support.telegram import ADMIN, OTHER, STRANGER, USER, ask, locked, until_waiting

MARKUP = "**a** _b_ ~~c~~ `d` [e](http://f.example) <b>g</b> &amp; @all @channel #h :smile: \\ $1 $2 | www.i.example"


@pytest.fixture(params=MESSENGERS)
async def api(request):
    async with MESSENGERS[request.param]().serving() as api:
        yield api


async def subscribe(api, text):
    await ask(api, USER, text)
    api.press(USER, await ask(api, USER, "присылай это каждый день в 9:00"), "Подписаться")
    await api.reply(USER)


async def test_a_burst_starts_early_and_a_later_fragment_leaves_no_trace_of_that_start(api, settings, postgres_url):
    async with instance(api, settings, quiet=3600, questions_per_minute=1) as app:
        async with locked(postgres_url, "orders"):
            first = api.say(USER, question(1))
            await until_waiting(postgres_url, 1)  # The query runs, though the window is still open.
            api.edit(first, "Выручка")
            await until_waiting(postgres_url, 0)
        api.say(USER, "за 03.01.2022")
        async with asyncio.timeout(30):
            while not await app.redis.keys("askmart:result:*"):  # This start has run to its end.
                await asyncio.sleep(0.02)
        assert not api.sent[USER]
        assert not [key for kind in ("dialog", "sent", "rate") for key in await app.redis.keys(f"askmart:1:{kind}:*")]

        api.say(USER, "/tables")  # A command closes the burst, and does not wait itself.
        assert answered((await api.reply(USER)).text) == 2
        assert "Заказы" in (await api.reply(USER)).text
        await app.services.journal.close()
        assert await app.store.rows(select(journal.c.said)) == [("Выручка\nза 03.01.2022",)]


async def test_words_that_stand_for_a_button_do_nothing_until_the_burst_is_complete(api, settings):
    async with instance(api, settings):
        await ask(api, USER, question(1))
        await ask(api, USER, "присылай это каждый день в 9:00")
    async with instance(api, settings, quiet=3600) as app:
        api.actions.clear()
        api.say(USER, "да")
        await api.until(lambda: api.actions)
        assert "Остановлено" in (await ask(api, USER, "/cancel")).text
        assert not await app.store.rows(select(subscriptions))


async def test_an_edit_is_answered_only_if_it_changes_the_text(api, settings):
    async with instance(api, settings):
        revoke = f"/revoke {api.id_of(USER)}"
        asked, command = api.say(ADMIN, question(1)), api.say(ADMIN, revoke)
        api.say(ADMIN, f"/grant {api.id_of(USER)}")
        await api.until(lambda: len(api.sent[ADMIN]) == 3)
        api.edit(asked, question(1))
        api.edit(command, revoke)
        api.edit(asked, question(2))
        await api.until(lambda: len(api.sent[ADMIN]) >= 4)
        api.edit(asked, question(1))
        await api.until(lambda: len(api.sent[ADMIN]) >= 5)
        assert answered((await ask(api, USER, question(3))).text) == 3
    assert [answered(sent.text) for sent in api.sent[ADMIN]] == [1, None, None, 2, 1]


async def test_buttons_toasts_charts_files_and_replies(api, settings):
    async with instance(api, settings):
        answer = await ask(api, USER, question(1))
        api.press(USER, answer, "SQL")
        assert (await api.reply(USER)).text.startswith("SELECT")

        chart = await ask(api, USER, "Выручка по дням за январь 2022 графиком")
        assert chart.content.startswith(b"\x89PNG")
        api.press(USER, chart, "В Excel")
        workbook = await api.reply(USER)
        assert workbook.file_name.endswith(".xlsx") and workbook.content.startswith(b"PK")

        follow_up = await ask(api, USER, "а за 04.01.2022?", reply_to=answer)
        assert (answered(follow_up.text), follow_up.file_name) == (3, "")
        press = api.press(USER, answer, "👍")
        await api.until(lambda: press in api.toasts)
    assert "Спасибо" in api.toasts[press] + api.sent[USER][-1].text  # A toast that is late goes as a message.


async def test_a_value_stays_text(api, settings, postgres_url):
    with psycopg.connect(postgres_url) as connection:
        connection.execute("ALTER TABLE orders ADD shop text")
        connection.execute("UPDATE orders SET shop = %s", [MARKUP])
    card = CARD + "  shop: {title: Магазин, role: dimension}\n"
    (settings.knowledge_dir / "orders.yaml").write_text(card, encoding="utf-8")
    async with instance(api, settings):
        assert MARKUP[:60] in (await ask(api, USER, f"{question(1)} по магазинам")).text


async def test_a_stranger_is_told_their_id_and_only_an_admins_file_is_fetched(api, settings):
    card = CARD.replace("Выручка", "Касса").encode()
    async with instance(api, settings):
        api.upload(STRANGER, "orders.yaml", card)
        assert api.id_of(STRANGER) in (await api.reply(STRANGER)).text
        api.upload(USER, "orders.yaml", card)
        await api.reply(USER)
        api.upload(USER, "voice.ogg", b"OggS")
        assert "только текст" in (await api.reply(USER)).text  # There is no speech endpoint.
        assert api.downloads == 0

        api.upload(ADMIN, "orders.yaml", card)
        assert "Добавлено" in (await api.reply(ADMIN)).text
        await ask(api, ADMIN, f"/grant {api.id_of(STRANGER)}")
        assert answered((await ask(api, STRANGER, question(4).replace("Выручка", "Касса"))).text) == 4


async def test_a_voice_message_is_answered_with_what_was_heard(api, settings):
    async with SpeechServer(question(1)).serving() as speech, instance(api, settings, **speech.settings):
        api.upload(STRANGER, "voice.wav", silence())
        await api.reply(STRANGER)
        api.upload(USER, "voice.wav", bytes(7 * 2**20))
        assert "слишком длинная" in (await api.reply(USER)).text
        assert api.downloads == 0

        api.upload(USER, "voice.wav", silence())
        answer = await api.reply(USER)
    assert answer.text.startswith(f"🎤 «{question(1)}»") and answered(answer.text) == 1
    assert [(request["name"], request["content"]) for request in speech.requests] == [("voice.wav", silence())]


async def test_a_group_is_answered_once_allowed_and_only_the_asker_may_press(api, settings):
    async with instance(api, settings):
        assert api.id_of(GROUP) in (await ask(api, USER, f"@askmart_bot {question(1)}", chat=GROUP)).text
        await ask(api, ADMIN, f"/grant {api.id_of(GROUP)} all")
        api.say(USER, question(1), chat=GROUP)
        answer = await ask(api, USER, f"@askmart_bot {question(2)}", chat=GROUP)
        assert answered(answer.text) == 2

        clarification = await ask(api, STRANGER, "@askmart_bot выручка", chat=GROUP)
        assert answered((await ask(api, USER, "а за 04.01.2022?", reply_to=answer, chat=GROUP)).text) == 3
        press = api.press(OTHER, clarification, next(iter(clarification.buttons)))
        await api.until(lambda: press in api.toasts)
    assert "кто задал вопрос" in api.toasts[press] + api.sent[GROUP][-1].text


async def test_a_slow_chat_holds_up_no_other_keeps_its_order_and_can_be_cancelled(api, settings, postgres_url):
    async with instance(api, settings):
        await ask(api, ADMIN, question(3))  # Or both chats would share one query, which finds where the data ends.
        async with locked(postgres_url, "orders"):
            api.say(USER, question(0))  # Neither has a period before it, so each is one query.
            api.say(OTHER, "Выручка за январь 2022")
            await until_waiting(postgres_url, 2)
            api.say(USER, "/tables")
            assert "Остановлено" in (await ask(api, OTHER, "/cancel")).text
            await until_waiting(postgres_url, 1)
            assert not api.sent[USER]
        assert [answered((await api.reply(USER)).text) for _ in range(2)] == [0, None]


async def test_what_is_written_while_the_bot_is_stopped_is_answered_once_by_two_instances(api, settings):
    async with instance(api, settings):
        await ask(api, USER, question(1))
    api.say(USER, question(2))
    async with instance(api, settings, lease=1), instance(api, settings, lease=1):
        await api.reply(USER)
        await ask(api, USER, question(3))
    assert [answered(sent.text) for sent in api.sent[USER]] == [1, 2, 3]


async def test_a_blocked_chat_is_dropped(api, settings):
    api.blocked.add(USER)
    async with instance(api, settings) as app:
        api.say(USER, question(1))
        await ask(api, OTHER, question(2))
    assert not await app.redis.keys("*:inbox:*:chat:*")


async def test_an_alert_arrives_and_its_unsubscribe_outlives_redis(api, settings):
    async with instance(api, settings, today=FIRST_DAY + timedelta(10)):
        api.press(USER, await ask(api, USER, "Напиши, если выручка за день выше 100"), "Подписаться")
        await api.reply(USER)
    async with instance([], settings) as app:
        await app.store.change(subscriptions.update().values(next_at=datetime(2020, 1, 1, tzinfo=UTC)))
    async with instance(api, settings, today=FIRST_DAY + timedelta(11)) as app:
        alert = await api.reply(USER, seconds=20)
        assert "🔔" in alert.text and answered(alert.text) == 10
        await app.redis.delete(*await app.redis.keys("askmart:1:sent:*"))
        api.press(USER, alert, "Отписаться")
        assert "Больше не присылаю" in (await api.reply(USER)).text
        assert not await app.store.rows(select(subscriptions))


async def test_together_each_messenger_keeps_its_own_digests_and_forwarded_questions(settings):
    async with MESSENGERS["telegram"]().serving() as one, MESSENGERS["mattermost"]().serving() as other:
        async with instance([one, other], settings):
            await asyncio.gather(subscribe(one, question(1)), subscribe(other, question(2)))
            other.press(USER, await ask(other, USER, "Выручка по складам за вчера"), "Спросить администратора")
            await ask(other, ADMIN, "Скоро добавим", reply_to=await other.reply(ADMIN))
            assert "Скоро добавим" in [await other.reply(USER), await other.reply(USER)][-1].text
            assert not one.sent[ADMIN]
        async with instance([], settings) as app:
            await app.store.change(subscriptions.update().values(next_at=datetime(2020, 1, 1, tzinfo=UTC)))
        for number, api in ((1, one), (2, other)):
            async with instance(api, settings):
                digest = (await api.reply(USER, seconds=20)).text
            assert "Рассылка" in digest and answered(digest) == number
