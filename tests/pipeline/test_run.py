import asyncio
from dataclasses import replace
from datetime import date

import psycopg
import pytest
import sqlglot
from redis.asyncio import Redis

from bot.state.cache import RedisCache
from knowledge.rights import Role
from pipeline.gate import Approved
from pipeline.gate.runner import WAITING_PER_SLOT, Busy, Runner
from pipeline.turn.context import Context
from scripts.services import free_port
from tests.support.gate_cases import CARDS, fill_postgres
from warehouse.connect import connect
from warehouse.protocol import Limits


def query(sql):
    return Approved(sqlglot.parse_one(sql, "postgres"), sql)


RANDOM = query("SELECT random()")
BLOCKED = query("SELECT random() FROM payroll LIMIT 1")  # It waits for as long as a test holds the table.


@pytest.fixture(scope="module")
def url(make_database):
    return fill_postgres(make_database())


@pytest.fixture(scope="module")
async def warehouse(url):
    opened = connect(url)
    yield opened
    await opened.close()


@pytest.fixture
async def context(warehouse, make_knowledge):
    return Context(await make_knowledge(warehouse, CARDS), date(2025, 1, 1), "en")


@pytest.fixture
async def cache(redis_url):
    async with Redis.from_url(redis_url) as redis:
        yield RedisCache(redis, 60)


@pytest.fixture
def lock(url):
    with psycopg.connect(url) as connection:
        connection.execute("LOCK TABLE payroll")
        yield connection


async def until_waiting(lock, count):
    async with asyncio.timeout(20):
        while lock.execute("SELECT count(*) FROM pg_locks WHERE NOT granted").fetchone() != (count,):
            await asyncio.sleep(0.01)


async def test_the_cache_serves_only_the_same_query_under_the_same_rights(warehouse, context, cache, make_knowledge):
    runner = Runner(warehouse, cache=cache)
    first = await runner.fetch(RANDOM, context)
    spent = context.meter.warehouse_ms
    assert await runner.fetch(RANDOM, context) == first
    assert context.meter.warehouse_ms == spent > 0
    other = replace(context, knowledge=await make_knowledge(warehouse, CARDS, Role(hidden=("cost",))))
    assert await runner.fetch(RANDOM, other) != first
    assert (second := await runner.fetch(RANDOM, context, fresh=True)) != first
    await cache.clear()
    assert await runner.fetch(RANDOM, context) not in (first, second)


async def test_a_result_expires_and_a_big_one_is_not_kept(warehouse, context, cache, redis_url):
    runner = Runner(warehouse, cache=cache)
    for sql in ("SELECT generate_series(1, 10001)", "SELECT repeat('x', 600000)", "SELECT 1"):
        await runner.fetch(query(sql), context)
    async with Redis.from_url(redis_url) as redis:
        (key,) = await redis.keys()
        assert 0 < await redis.ttl(key) <= 60


async def test_a_damaged_entry_or_a_cache_that_is_down_is_a_miss(warehouse, context, cache, redis_url):
    runner = Runner(warehouse, cache=cache)
    await runner.fetch(query("SELECT 1"), context)
    async with Redis.from_url(redis_url) as redis:
        await redis.set((await redis.keys())[0], b"\xff rubbish")
    assert (await runner.fetch(query("SELECT 1"), context)).rows == [(1,)]
    async with Redis(host="127.0.0.1", port=free_port()) as absent:
        assert (await Runner(warehouse, cache=RedisCache(absent, 60)).fetch(query("SELECT 1"), context)).rows == [(1,)]


async def test_identical_queries_share_one_and_outlive_a_waiter_that_leaves(warehouse, context, lock):
    runner = Runner(warehouse)
    leaving, *staying = (asyncio.create_task(runner.fetch(BLOCKED, context)) for _ in range(3))
    await until_waiting(lock, 1)
    leaving.cancel()
    await asyncio.wait([leaving])
    lock.rollback()
    one, other = await asyncio.gather(*staying)
    assert one == other
    assert await runner.fetch(BLOCKED, context) != one


async def test_the_last_waiter_to_leave_stops_the_query(warehouse, context, lock):
    runner = Runner(warehouse, concurrency=1)
    waiters = [asyncio.create_task(runner.fetch(BLOCKED, context)) for _ in range(2)]
    await until_waiting(lock, 1)
    for waiter in waiters:
        waiter.cancel()
    await until_waiting(lock, 0)
    assert (await runner.fetch(query("SELECT 1"), context)).rows == [(1,)]


async def test_past_the_queue_it_is_busy_at_once_and_later_is_not(warehouse, context, lock):
    runner = Runner(warehouse, concurrency=1)
    queries = [query(f"SELECT {number} FROM payroll LIMIT 1") for number in range(1 + WAITING_PER_SLOT)]
    admitted = [asyncio.create_task(runner.fetch(each, context)) for each in queries]
    await until_waiting(lock, 1)
    with pytest.raises(Busy):
        await runner.fetch(RANDOM, context)
    lock.rollback()
    assert [result.rows[0][0] for result in await asyncio.gather(*admitted)] == list(range(len(queries)))
    assert (await runner.fetch(RANDOM, context)).rows


async def test_a_stream_goes_past_the_row_limit(warehouse, context):
    runner, everything = Runner(warehouse, Limits(rows=5)), query("SELECT city FROM receipts")
    assert (await runner.fetch(everything, context)).cut
    assert sum([len(batch.rows) async for batch in runner.stream(everything, context)]) == 2000
