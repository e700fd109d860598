"""Servers that go down and come back, and several instances."""

import asyncio
from contextlib import AsyncExitStack

import pytest
from aiohttp.test_utils import TestClient, TestServer
from pydantic import SecretStr

from askmart.server import health_checks
from bot.conversation.messages import Incoming
from bot.runtime import monitoring
from bot.telegram.service import Webhook
from scripts import services
from scripts.chaos import CARD, answered, fill_warehouse, question
from tests.support.telegram import ADMIN, OTHER, USER, ask, instance, locked, until_waiting


@pytest.fixture
def own_redis():
    with services.redis_server() as server:
        yield server


@pytest.fixture(scope="module")
def own_postgres(tmp_path_factory):
    with services.postgres_server() as server:
        fill_warehouse(server.url, tmp_path_factory.mktemp("cards"))
        yield server


def using(settings, **urls):
    return settings.model_copy(update={name: SecretStr(url) for name, url in urls.items()})


async def get(app, route):
    async with TestClient(TestServer(monitoring.endpoints(health_checks(app)))) as client:
        response = await client.get(route)
        return response.status, await response.text()


@pytest.mark.parametrize("by_webhook", [False, True], ids=["polling", "webhook"])
async def test_while_redis_is_down_nothing_is_confirmed_and_afterwards_all_is_answered(
    api, settings, own_redis, by_webhook
):
    port = services.free_port()
    hook = Webhook(f"http://127.0.0.1:{port}/", "secret", "127.0.0.1", port) if by_webhook else None
    async with instance(api, using(settings, redis_url=own_redis.url), hook=hook, quiet=2) as app:
        api.say(OTHER, question(1))
        await api.until(lambda: api.actions and not api.pending)  # Confirmed, in hand, and still in its quiet window.
        own_redis.stop()
        assert "не потеряется" in (await ask(api, USER, question(2))).text
        assert "не потеряется" in (await api.reply(OTHER)).text
        assert len(api.pending) == 1
        assert await get(app, "/health") == (503, '{"redis": "down", "warehouse": "ok", "store": "ok"}')

        await asyncio.to_thread(own_redis.start)
        assert [answered((await api.reply(user)).text) for user in (OTHER, USER)] == [1, 2]
    assert [len(api.sent[user]) for user in (OTHER, USER)] == [2, 2]


async def test_the_warehouse_restarts(api, settings, own_postgres):
    async with instance(api, using(settings, warehouse_url=own_postgres.url)) as app:
        assert answered((await ask(api, USER, question(1))).text) == 1
        own_postgres.stop()
        try:
            assert "ранилище" in (await ask(api, USER, question(2))).text
        finally:
            await asyncio.to_thread(own_postgres.start)
        assert answered((await ask(api, USER, question(2))).text) == 2
        assert (await get(app, "/health"))[0] == 200
        assert 'askmart_replies_total{kind="answer",planner="compiler"}' in (await get(app, "/metrics"))[1]


async def test_the_store_restarts(api, settings, own_postgres):
    async with instance(api, using(settings, store_url=own_postgres.url)):
        await ask(api, ADMIN, "/stats")
        own_postgres.stop()
        try:
            assert answered((await ask(api, USER, question(1))).text) == 1
            assert "служебная база" in (await ask(api, ADMIN, "/stats")).text
        finally:
            await asyncio.to_thread(own_postgres.start)
        assert "Вопросов: 1" in (await ask(api, ADMIN, "/stats")).text


async def test_cancel_stops_the_query_on_the_server_whichever_instance_receives_it(api, settings, postgres_url):
    ports = [services.free_port(), services.free_port()]
    first, second = (Webhook(f"http://127.0.0.1:{port}/", "secret", "127.0.0.1", port) for port in ports)
    async with instance(api, settings, hook=first), AsyncExitStack() as later, locked(postgres_url, "orders"):
        api.say(USER, question(1))
        await until_waiting(postgres_url, 1)
        await later.enter_async_context(instance(api, settings, hook=second))
        assert "Остановлено" in (await ask(api, USER, "/cancel")).text
        await until_waiting(postgres_url, 0)
    assert len(api.sent[USER]) == 1


async def test_the_deadline_stops_the_query_on_the_server(api, settings, postgres_url):
    async with instance(api, settings.model_copy(update={"query_seconds": 0.5})), locked(postgres_url, "orders"):
        assert answered((await ask(api, USER, question(1))).text) is None
        await until_waiting(postgres_url, 0)


async def test_two_instances_share_one_poller_and_one_reload(api, settings):
    renamed = question(1).replace("Выручка", "Касса")
    async with instance(api, settings) as one, instance(api, settings) as other:
        assert answered((await ask(api, USER, renamed)).text) is None
        (settings.knowledge_dir / "orders.yaml").write_text(CARD.replace("Выручка", "Касса"), encoding="utf-8")
        assert "перечитаны" in (await ask(api, ADMIN, "/reload")).text
        for app in (one, other):
            (outgoing,) = await app.conversation.handle(Incoming(str(USER), str(USER), (renamed,)))
            assert answered(outgoing.reply.text) == 1
        assert api.conflicts == 0


async def test_work_that_outlasts_the_grace_passes_to_the_next_instance_at_once(api, settings, postgres_url):
    async with AsyncExitStack() as slow, instance(api, settings, grace=0.1, lease=3600):
        await slow.enter_async_context(locked(postgres_url, "orders"))
        api.say(USER, question(1))
        await until_waiting(postgres_url, 1)
    assert not api.sent[USER]
    async with instance(api, settings):
        assert answered((await api.reply(USER)).text) == 1
