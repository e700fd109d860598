"""The channel over the real conversation, Redis and PostgreSQL."""

import asyncio
from datetime import UTC, datetime

import pytest
from aiohttp import ClientSession

from bot.conversation.messages import Incoming
from bot.messaging import workers
from bot.messaging.inbox import Inbox, Letter
from bot.store.schema import subscriptions
from bot.telegram.intake import SECRET_HEADER
from bot.telegram.service import Webhook
from scripts.bot_api import ME
from scripts.chaos import answered, question
from scripts.services import free_port
from tests.support.telegram import ADMIN, OTHER, STRANGER, USER, ask, instance


async def test_a_redelivered_update_is_answered_once_and_an_unreadable_one_blocks_nothing(api, settings):
    api.offer(api.say(USER, question(1)))
    del api.say(USER, question(2))["message"]["chat"]
    async with instance(api, settings):
        assert answered((await api.reply(USER)).text) == 1
        assert answered((await ask(api, USER, question(3))).text) == 3
    assert (len(api.sent[USER]), api.pending) == (2, [])


async def test_each_person_gets_their_menu_of_commands(api, settings):
    async with instance(api, settings):
        await api.until(lambda: len(api.menus) == 6)
    assert "reload" in api.menus[ADMIN, "en"] and "reload" not in api.menus[None, "en"]


async def test_an_anonymous_admin_is_answered_and_can_press(api, settings):
    anonymous = {
        "chat": -100,
        "sender_chat": {"id": -100, "type": "supergroup", "title": "Отдел продаж"},
        "from": {"id": 1087968824, "is_bot": True, "first_name": "Group", "username": "GroupAnonymousBot"},
    }
    async with instance(api, settings):
        assert "-100" in (await ask(api, USER, f"@askmart_bot {question(1)}", **anonymous)).text
        await ask(api, ADMIN, "/grant -100 all")
        answer = await ask(api, USER, f"@askmart_bot {question(1)}", **anonymous)
        assert answered(answer.text) == 1
        api.press(USER, answer, "SQL")
        assert (await api.reply(-100)).text.startswith("SELECT")


@pytest.mark.parametrize("announced", [True, False], ids=["by an update", "by a refused digest"])
async def test_a_group_that_becomes_a_supergroup_keeps_its_role_and_digests(api, settings, announced):
    old, new = -100, -1000100
    async with instance(api, settings) as app:
        await ask(api, ADMIN, f"/grant {old} all")
        answer = await ask(api, USER, f"@askmart_bot {question(1)}", chat=old)
        offer = await ask(api, USER, "присылай это каждый день в 9:00", chat=old, reply_to=answer)
        api.press(USER, offer, "Подписаться")
        await api.reply(old)
        if announced:
            api.make_supergroup(ADMIN, old, new)
            assert answered((await ask(api, STRANGER, f"@askmart_bot {question(2)}", chat=new)).text) == 2
        api.moved[old] = new
        await app.store.change(subscriptions.update().values(next_at=datetime(2020, 1, 1, tzinfo=UTC)))
    async with instance(api, settings):
        assert answered((await api.reply(new)).text) == 1
        assert "Выручка" in (await ask(api, USER, "/subscriptions", chat=new)).text
        await ask(api, ADMIN, f"/revoke {old if announced else new}")
        assert str(new) in (await ask(api, USER, f"@askmart_bot {question(2)}", chat=new)).text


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
