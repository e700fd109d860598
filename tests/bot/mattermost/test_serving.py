"""What is particular to Mattermost, over the real conversation, Redis and PostgreSQL."""

import asyncio
from datetime import UTC, datetime

import pytest
from aiohttp import ClientSession
from pydantic import SecretStr

from bot.mattermost.client import Account
from bot.mattermost.posts import Post, to_letter
from bot.messaging.inbox import Inbox
from bot.store.schema import subscriptions
from scripts import services
from scripts.chaos import answered, question
from scripts.mattermost_api import ME, MattermostApi, Refusal, channel_id, user_id
from tests.support.messengers import GROUP, instance
from tests.support.telegram import ADMIN, OTHER, STRANGER, USER, ask


@pytest.fixture
async def api():
    async with MattermostApi().serving() as api:
        yield api


def figures(api, chat):
    return [answered(sent.text) for sent in api.sent[chat]]


async def test_posts_that_the_socket_missed_are_fetched_and_those_before_the_first_start_are_not(api, settings):
    api.say(USER, question(9))
    async with instance(api, settings):
        await ask(api, ADMIN, f"/grant {api.id_of(GROUP)}")
        edited = api.say(USER, question(1))
        await api.reply(USER)

        api.reachable = False
        api.disconnect()
        api.edit(edited, question(2))
        api.say(OTHER, question(9))["delete_at"] = 1
        api.say(USER, f"@askmart_bot {question(3)}", chat=GROUP)
        for _ in range(450):  # They push the question to the third page.
            api.say(OTHER, "chatter", chat=GROUP)
        api.reachable = True
        await asyncio.gather(api.reply(USER), api.reply(GROUP))

        api.disconnect()
        await ask(api, USER, question(4))
    assert [figures(api, chat) for chat in (USER, GROUP, OTHER)] == [[1, 2, 4], [3], []]


async def test_while_redis_is_down_people_are_told_and_afterwards_all_is_answered(api, settings):
    with services.redis_server() as redis:
        async with instance(api, settings, redis_url=SecretStr(redis.url)):
            redis.stop()
            for user in (USER, OTHER):
                assert "не потеряется" in (await ask(api, user, question(user))).text
            await asyncio.to_thread(redis.start)
            assert [answered((await api.reply(user)).text) for user in (USER, OTHER)] == [USER, OTHER]


async def test_a_letter_that_is_answered_again_after_a_crash_is_posted_once(api, settings):
    async with instance(api, settings) as app:
        post = api.say(USER, question(1))
        await api.reply(USER)
        await app.redis.delete(*await app.redis.keys("*:seen:*"), *await app.redis.keys("*:text:*"))
        letter = to_letter(Post(**post), True, Account(ME["id"], ME["username"]))
        assert await Inbox(app.redis, f"mattermost:{ME['id']}").put(letter)
        api.say(USER, "/tables")
        await api.reply(USER)
    assert figures(api, USER) == [1, None]


async def test_in_a_channel_each_thread_continues_its_own_answer_and_other_talk_is_not_heard(api, settings):
    async with instance(api, settings):
        await ask(api, ADMIN, f"/grant {api.id_of(GROUP)}")
        asked = api.say(USER, f"{question(1)} @AskMart_Bot", chat=GROUP)
        first = await api.reply(GROUP)
        assert first.message["root_id"] == asked["id"]
        await ask(api, USER, "@askmart_bot, выручка по дням за январь 2022", chat=GROUP)
        api.press(USER, first, "SQL")
        assert (await api.reply(GROUP)).message["root_id"] == asked["id"]

        api.say(OTHER, "так мало?", chat=GROUP, reply_to=first)
        api.say(USER, "@anna посмотри", chat=GROUP, reply_to=first)
        api.say(USER, "!help", chat=GROUP)
        api.say(USER, f"@askmart_bot.test {question(1)}", chat=GROUP)
        for fields in ({"props": {"from_webhook": "true"}}, {"props": {"from_bot": "true"}}, {"type": "system_join"}):
            api.say(ADMIN, f"@askmart_bot {question(1)}", chat=GROUP, **fields)
        follow_up = await ask(api, USER, "а за 04.01.2022?", chat=GROUP, reply_to=first)
        assert (answered(follow_up.text), follow_up.message["root_id"]) == (3, asked["id"])
        assert "!tables" in (await ask(api, USER, "@askmart_bot", chat=GROUP)).text
    assert len(api.sent[GROUP]) == 5


async def test_a_press_counts_only_with_the_bots_own_signature(api, settings):
    async with instance(api, settings), ClientSession() as session:
        answer = await ask(api, USER, question(1))
        url, context = answer.buttons["SQL"]["url"], answer.buttons["SQL"]["context"]
        press = {"user_id": user_id(USER), "channel_id": channel_id(USER), "post_id": "p", "context": context}
        for change, status in (
            ({"context": context | {"signature": "подпись"}}, 401),
            ({"context": context | {"data": "other:0"}}, 401),
            ({"user_id": user_id(ADMIN)}, 401),
            ({"user_id": user_id(ADMIN), "context": context | {"chat": api.id_of(ADMIN)}}, 401),
            ({"channel_id": channel_id(GROUP)}, 401),
            ({"context": None}, 400),
            ({}, 200),
        ):
            assert (await session.post(url, json=press | change)).status == status
        await api.reply(USER)
    assert (len(api.sent[USER]), api.sent[ADMIN]) == (2, [])


async def test_throttling_is_waited_out_and_a_file_that_is_refused_is_explained(api, settings):
    api.faults["/posts"] += [Refusal(429), Refusal(502)]
    api.most_file_bytes = 100
    async with instance(api, settings, mattermost_buttons_url=None):
        answer = await ask(api, USER, f"{question(1)} в excel")
    assert "слишком большим" in answer.text and not answer.buttons and len(api.sent[USER]) == 1


async def test_membership_of_a_channel_gives_a_role_for_as_long_as_it_lasts(api, settings, tmp_path):
    access = tmp_path / "access.yaml"
    access.write_text(f"members:\n  {api.id_of(GROUP)}: all\n", encoding="utf-8")
    api.members[GROUP] |= {STRANGER, 98}
    async with instance(api, settings, access_file=access) as app:
        assert "проверить" in (await ask(api, STRANGER, question(1))).text  # The bot is not in the channel yet.
        api.posts[GROUP] = []
        await ask(api, ADMIN, f"/revoke {api.id_of(98)}")
        assert answered((await ask(api, 98, question(1))).text) is None
        assert answered((await ask(api, STRANGER, question(1))).text) == 1
        api.press(STRANGER, await ask(api, STRANGER, "присылай это каждый день в 9:00"), "Подписаться")
        await api.reply(STRANGER)

        async def digests():
            await app.store.change(subscriptions.update().values(next_at=datetime(2020, 1, 1, tzinfo=UTC)))
            return await app.conversation.due(datetime.now(UTC), messenger="mattermost")

        assert len(await digests()) == 1
        api.members[GROUP].clear()
        assert not await digests()
        assert api.id_of(STRANGER) in (await ask(api, STRANGER, question(1))).text
