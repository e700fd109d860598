import asyncio
from contextlib import aclosing
from dataclasses import replace

import pytest
from fakeredis import FakeAsyncRedis
from redis.asyncio import Redis

from bot.conversation.messages import Incoming
from bot.messaging import bursts
from bot.messaging.inbox import Attachment, Inbox, Letter


def letter(number, text="text", *, chat="1", user="1", at=0.0, sent=0.0, **fields):
    return Letter(str(number), Incoming(chat, user, (text,) if text else (), **fields), str(number), sent, at)


@pytest.fixture(params=["redis", "in-process"])
async def redis(request, redis_url):
    async with Redis.from_url(redis_url) if request.param == "redis" else FakeAsyncRedis() as client:
        yield client


async def test_letters_come_back_whole_in_order_and_once(redis):
    inbox = Inbox(redis, "test")
    letters = [letter(1, 'ёж "😀" \\ \0'), replace(letter(2, None), attachment=Attachment("f", "a.yaml", 3))]
    assert [await inbox.put(each) for each in (*letters, letters[0])] == [True, True, False]
    assert (await inbox.claim(10))[0] == ["1"]
    assert list((await inbox.read("1")).letters) == letters

    for _ in range(2):  # A call that is repeated must not take the next letter with it.
        await inbox.remove("1", letters[:1])
    assert list((await inbox.read("1")).letters) == letters[1:]

    await inbox.remove("1", letters[1:])
    assert not (await inbox.read("1")).letters
    assert not await inbox.put(letters[0])
    assert await inbox.waiting() == 0
    assert {await redis.ttl(key) > 0 for key in await redis.keys()} == {True}  # Nothing stays for good.


async def test_a_held_chat_is_nobody_elses_until_it_is_released(redis):
    one, other = Inbox(redis, "test", lease=60), Inbox(redis, "test", lease=60)
    await one.put(letter(1))
    await one.claim(10)
    await other.put(letter(2))
    await other.release(["1"])
    assert (await other.claim(10))[0] == []
    assert not (await other.read("1")).letters

    await one.release(["1"])
    assert (await other.claim(10))[0] == ["1"]


async def test_a_lease_that_runs_out_passes_on_with_the_count_of_tries(redis):
    killed, heir = Inbox(redis, "test", lease=0.1), Inbox(redis, "test")
    await killed.put(letter(1))
    await killed.claim(10)
    await killed.count_try("1", 1)
    await asyncio.sleep(0.15)
    assert (await heir.claim(10))[0] == ["1"]
    assert (await heir.read("1")).tries == 1
    assert await killed.renew(["1"]) == ["1"]
    assert await heir.renew(["1"]) == []

    await heir.remove("1", [letter(1)])
    assert (await heir.read("1")).tries == 0


async def test_one_instance_leads_at_a_time(redis):
    one, other = Inbox(redis, "test", lease=60), Inbox(redis, "test", lease=60)
    assert [await one.lead(), await other.lead(), await one.lead()] == [True, False, True]
    await other.resign()
    assert not await other.lead()
    await one.resign()
    assert await other.lead()


async def test_every_instance_hears_of_a_letter(redis):
    async with aclosing(Inbox(redis, "test").news()) as news:
        assert await anext(news) is None
        await Inbox(redis, "test").put(letter(1, chat="-7/3"))
        assert await anext(news) == "-7/3"


BURSTS = {
    "fragments": ([letter(1), letter(2, at=0.9), letter(3, at=1.8)], 3),
    "a pause": ([letter(1), letter(2, at=1.1)], 1),
    "a pause in a backlog": ([letter(1), letter(2, sent=60)], 1),
    "another person": ([letter(1), letter(2, user="2"), letter(3)], 1),
    "a command first": ([letter(1, "/help"), letter(2)], 1),
    "a command after": ([letter(1), letter(2, "/help")], 1),
    "a press": ([letter(1), letter(2, None, press="x")], 1),
    "a reply and its fragment": ([letter(1, reply_to="9"), letter(2)], 2),
    "a reply to something else": ([letter(1), letter(2, reply_to="9")], 1),
    "a flood": ([letter(number) for number in range(30)], bursts.LONGEST_BURST),
}


@pytest.mark.parametrize(("letters", "size"), BURSTS.values(), ids=BURSTS)
def test_what_makes_a_burst(letters, size):
    assert bursts.first_burst(letters, quiet=1) == letters[:size]


def test_an_edit_replaces_its_message_in_a_burst():
    edit = replace(letter(3, "sales"), origin="1")
    assert bursts.merge([letter(1, "slaes"), letter(2, "in May"), edit]).incoming.texts == ("sales", "in May")


def test_cancel_stops_only_its_writers_questions():
    waiting = [letter(1), letter(2, user="2"), letter(3, "/reload"), letter(4, "/cancel")]
    assert [bursts.is_cancelled(each, waiting) for each in waiting] == [True, False, False, False]


async def test_a_late_edit_counts_only_if_its_text_is_known_to_have_changed(redis):
    inbox = Inbox(redis, "test")
    edits = [replace(letter(number, text), origin="old", late_edit=True) for number, text in enumerate("aab")]
    assert [await inbox.put(edit) for edit in edits] == [False, False, True]
