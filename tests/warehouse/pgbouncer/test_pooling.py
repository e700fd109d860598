"""Through a real PgBouncer that pools by transaction and has one connection to each database."""

import asyncio
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url
from sqlglot import exp

from bot.store.database import Store
from scripts import services
from tests.support import meanings
from tests.warehouse.test_postgres import run, until_sleeping
from warehouse.fetch import fetch
from warehouse.protocol import Limits, QueryFailed, QueryTimedOut


@pytest.fixture(scope="module")
def pooled(postgres_server):
    """From a database's URL to its URL through PgBouncer."""
    with services.pgbouncer_server(postgres_server) as server:
        yield lambda url: url.replace(f":{postgres_server.port}/", f":{server.port}/")


async def test_many_queries_share_the_connection(opened, pooled, urls):
    warehouse = opened(pooled(urls["postgres"]))
    assert await warehouse.describe(exp.table_("facts")) == meanings.KINDS
    queries = [f"SELECT id FROM facts WHERE id = {number % 7}" for number in range(70)]
    results = await asyncio.gather(*(fetch(warehouse, sql) for sql in queries))
    assert [result.rows for result in results] == [[(number % 7,)] if number % 7 else [] for number in range(70)]
    with pytest.raises(QueryFailed):
        await fetch(warehouse, "SELECT 1); COMMIT; DELETE FROM facts; (SELECT 1")


async def test_the_urls_settings_apply_and_leave_no_trace(opened, pooled, postgres_url):
    run(postgres_url, "CREATE SCHEMA mart; CREATE TABLE mart.sales AS SELECT 7 AS a")
    state = """SELECT current_setting('TimeZone'), current_setting('search_path'), current_setting('statement_timeout'),
        pg_backend_pid(), (SELECT COUNT(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())"""
    before = run(pooled(postgres_url), state)
    warehouse = opened(f"{pooled(postgres_url)}?options=-c%20search_path%3Dmart", timezone="Asia/Omsk")
    result = await fetch(warehouse, "SELECT a, current_setting('TimeZone'), pg_try_advisory_lock(1) FROM sales")
    assert result.rows == [(7, "Asia/Omsk", True)]
    assert run(pooled(postgres_url), state) == before


async def test_the_deadline_and_a_cancellation_reach_the_server(opened, pooled, postgres_url):
    warehouse = opened(pooled(postgres_url))
    slow = asyncio.create_task(fetch(warehouse, "SELECT pg_sleep(600)", Limits(seconds=600)))
    await until_sleeping(postgres_url, 1)
    slow.cancel()
    await asyncio.wait([slow])
    await until_sleeping(postgres_url, 0)
    with pytest.raises(QueryTimedOut):
        await fetch(warehouse, "SELECT pg_sleep(600)", Limits(seconds=0.3))
    assert (await fetch(warehouse, "SELECT 1")).rows == [(1,)]


async def test_the_store_prepares_no_statement(pooled, postgres_url):
    store = Store(make_url(pooled(postgres_url)), Path(__file__).parents[3] / "migrations")
    for _ in range(10):
        await store.ping()
    with psycopg.connect(pooled(postgres_url)) as other:
        assert other.execute("SELECT name FROM pg_prepared_statements").fetchall() == []
    await store.close()
