"""The channel over the real conversation, Redis and PostgreSQL."""

import asyncio
from datetime import UTC, datetime

import pytest
from aiohttp import ClientSession

from bot import workers
from bot.inbox import Inbox, Letter
from bot.messages import Incoming
from bot.store.schema import subscriptions
from bot.telegram.intake import SECRET_HEADER
from bot.telegram.service import Webhook
from scripts.bot_api import ME
from scripts.chaos import CARD, answered, question
from scripts.services import free_port
from tests.support.telegram import ADMIN, OTHER, STRANGER, USER, ask, instance, locked, until_waiting

VOICE = {"file_id": "v", "file_unique_id": "v", "duration": 1}


async def test_a_redelivered_update_is_answered_once_and_an_unreadable_one_blocks_nothing(api, settings):
    api.offer(api.say(USER, question(1)))
    del api.say(USER, question(2))["message"]["chat"]
    async with instance(api, settings):
        assert answered((await api.reply(USER)).text) == 1
        assert answered((await ask(api, USER, question(3))).text) == 3
    assert (len(api.sent[USER]), api.pending) == (2, [])


async def test_an_edit_corrects_an_open_burst_or_is_asked_anew(api, settings):
    async with instance(api, settings, quiet=0.5):
        update = api.say(USER, question(1))
        api.edit(update, question(2))
        assert answered((await api.reply(USER)).text) == 2
        assert api.actions[0] == {"chat_id": str(USER), "action": "typing"}
        api.edit(update, question(3))
        assert answered((await api.reply(USER)).text) == 3


async def test_a_command_does_not_wait_for_the_quiet_window(api, settings):
    async with instance(api, settings, quiet=3600):
        assert "Заказы" in (await ask(api, USER, "/tables")).text
        await api.until(lambda: len(api.menus) == 6)
    assert "reload" in api.menus[ADMIN, "en"] and "reload" not in api.menus[None, "en"]


async def test_voice_gets_a_hint_and_a_stranger_gets_nothing_but_their_id(api, settings):
    async with instance(api, settings):
        assert "только текст" in (await ask(api, USER, None, voice=VOICE)).text
        assert str(STRANGER) in (await ask(api, STRANGER, None, voice=VOICE)).text
        api.upload(STRANGER, "orders.yaml", CARD.encode())
        assert str(STRANGER) in (await api.reply(STRANGER)).text
    assert api.downloads == 0


async def test_an_admin_sends_a_card(api, settings):
    async with instance(api, settings):
        api.upload(ADMIN, "orders.yaml", CARD.replace("Выручка", "Касса").encode())
        assert "Добавлено" in (await api.reply(ADMIN)).text
        assert answered((await ask(api, USER, question(4).replace("Выручка", "Касса"))).text) == 4


async def test_a_blocked_chat_is_dropped(api, settings):
    api.blocked.add(USER)
    async with instance(api, settings) as app:
        api.say(USER, question(1))
        await ask(api, OTHER, question(2))
    assert not await app.redis.keys("*:inbox:*:chat:*")


async def test_a_group_is_answered_once_allowed_and_only_the_asker_may_press(api, settings):
    topic = {"chat": -100, "message_thread_id": 5, "is_topic_message": True}
    async with instance(api, settings):
        assert "-100" in (await ask(api, USER, f"@askmart_bot {question(1)}", **topic)).text
        await ask(api, ADMIN, "/grant -100 all")
        api.say(USER, question(1), **topic)
        answer = await ask(api, USER, f"@askmart_bot {question(2)}", **topic)
        assert (answered(answer.text), answer.fields["message_thread_id"]) == (2, "5")
        assert answered((await ask(api, USER, "а за 04.01.2022?", reply_to_message=answer.message, **topic)).text) == 3

        clarification = await ask(api, USER, "@askmart_bot выручка", **topic)
        press = api.press(OTHER, clarification, next(iter(clarification.buttons)))
        await api.until(lambda: press in api.toasts)
    assert "кто задал вопрос" in api.toasts[press] + api.sent[-100][-1].text


async def test_a_slow_chat_holds_up_no_other_and_keeps_its_order(api, settings, postgres_url):
    async with instance(api, settings):
        async with locked(postgres_url, "orders"):
            api.say(USER, question(1))
            await until_waiting(postgres_url, 1)
            api.say(USER, "/tables")
            assert "Заказы" in (await ask(api, OTHER, "/tables")).text
            assert not api.sent[USER]
        assert [answered((await api.reply(USER)).text) for _ in range(2)] == [1, None]


@pytest.mark.parametrize("shared", [True, False], ids=["redis", "in-process"])
async def test_200_chats_at_once_are_answered_and_leave_no_task_behind(api, settings, shared):
    chats = range(100, 300)
    changes = {"user_ids": frozenset(map(str, chats)), "redis_url": settings.redis_url if shared else None}
    async with instance(api, settings.model_copy(update=changes)):
        for chat in chats:
            api.say(chat, question(chat))
        assert [answered((await api.reply(chat)).text) for chat in chats] == list(chats)
    assert not [task for task in asyncio.all_tasks() if "Workers" in repr(task) or "show_typing" in repr(task)]


async def test_a_message_that_keeps_killing_its_worker_is_given_up(api, settings, redis_url):
    async with instance(api, settings, lease=0.5) as app:
        killed = Inbox(app.redis, f"telegram:{ME['id']}")
        for user, tries in ((USER, workers.MOST_TRIES), (OTHER, workers.MOST_TRIES - 1)):
            await killed.count_try(str(user), tries)
            await killed.put(Letter(f"old{user}", Incoming(str(user), str(user), (question(1),)), "1", 0, 0))
        assert "Не получилось ответить" in (await api.reply(USER)).text
        assert answered((await api.reply(OTHER)).text) == 1
        assert answered((await ask(api, USER, question(2))).text) == 2


async def test_a_digest_is_sent_when_it_falls_due(api, settings):
    async with instance(api, settings):
        await ask(api, USER, question(1))
        api.press(USER, await ask(api, USER, "присылай это каждый день в 9:00"), "Подписаться")
        await api.reply(USER)
    async with instance(api, settings) as app:
        await app.store.change(subscriptions.update().values(next_at=datetime(2020, 1, 1, tzinfo=UTC)))
    async with instance(api, settings):
        digest = (await api.reply(USER)).text
    assert "Рассылка" in digest and answered(digest) == 1


async def test_a_webhook_takes_only_what_comes_with_its_secret(api, settings):
    port = free_port()
    hook = Webhook(f"http://127.0.0.1:{port}/telegram", "s3cret", "127.0.0.1", port)
    forged = api.say(OTHER, question(1))
    api.pending.clear()
    async with instance(api, settings, hook=hook), ClientSession() as session:
        for headers in ({}, {SECRET_HEADER: "other"}, {SECRET_HEADER: "секрет"}):
            assert (await session.post(hook.url, json=forged, headers=headers)).status == 401
        assert (await session.post(hook.url, data=b"\xff{", headers={SECRET_HEADER: hook.secret})).status == 400
        assert answered((await ask(api, USER, question(2))).text) == 2
    assert not api.sent[OTHER]
