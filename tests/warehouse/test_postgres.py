import asyncio
import re
from contextlib import asynccontextmanager
from pathlib import Path

import psycopg
import pytest
from sqlglot import exp

from knowledge.tables import Ref
from scripts import services
from warehouse.engines import postgres
from warehouse.fetch import fetch
from warehouse.protocol import Limits, QueryFailed, QueryTimedOut, WarehouseDown

OURS = "FROM pg_stat_activity WHERE application_name = 'askmart' AND datname = current_database()"


def run(url, sql):
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else None


async def until_sleeping(url, count):
    async with asyncio.timeout(30):
        while run(url, f"SELECT COUNT(*) {OURS} AND wait_event = 'PgSleep'") != [(count,)]:
            await asyncio.sleep(0.02)


@asynccontextmanager
async def freezable(server):
    """A URL through a relay, and a function that makes the connections open so far go silent."""
    relays, writers = [], []

    async def pump(reader, writer):
        while data := await reader.read(2**16):
            writer.write(data)
        writer.close()

    async def accept(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", server.port)
        writers.extend([writer, far_writer])
        relays.extend([asyncio.create_task(pump(reader, far_writer)), asyncio.create_task(pump(far_reader, writer))])

    def freeze():
        for relay in relays:
            relay.cancel()

    listener = await asyncio.start_server(accept, "127.0.0.1", 0)
    try:
        yield server.url.replace(str(server.port), str(listener.sockets[0].getsockname()[1])), freeze
    finally:
        freeze()
        for closable in (listener, *writers):
            closable.close()


async def test_cancelling_stops_the_query_on_the_server(opened, postgres_url):
    slow = asyncio.create_task(fetch(opened(postgres_url), "SELECT pg_sleep(600)", Limits(seconds=600)))
    await until_sleeping(postgres_url, 1)
    slow.cancel()
    await asyncio.wait([slow])
    await until_sleeping(postgres_url, 0)


async def test_nothing_outlives_the_transaction(opened, postgres_url):
    warehouse = opened(postgres_url, connections=1)
    first = await fetch(
        warehouse, "SELECT pg_backend_pid(), set_config('work_mem', '99MB', false), pg_advisory_lock(1)"
    )
    for _ in range(7):  # psycopg would prepare a statement on its sixth run.
        after = await fetch(
            warehouse,
            """
            SELECT pg_backend_pid(), current_setting('work_mem') = '99MB',
                   (SELECT COUNT(*) FROM pg_prepared_statements),
                   (SELECT COUNT(*) FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid())""",
        )
    assert after.rows == [(first.rows[0][0], False, 0, 0)]


async def test_a_backslash_stays_text_whatever_the_server_prefers(opened, postgres_url):
    warehouse = opened(f"{postgres_url}?options=-c%20standard_conforming_strings%3Doff")
    assert (await fetch(warehouse, r"SELECT 'a\'")).rows == [("a\\",)]


async def test_an_error_carries_the_hint_and_keeps_the_connection(opened, postgres_url):
    warehouse = opened(postgres_url, connections=1)
    before = await fetch(warehouse, "SELECT pg_backend_pid()")
    with pytest.raises(QueryFailed, match=r'"relnam" does not exist.*relname'):
        await fetch(warehouse, "SELECT relnam FROM pg_class")
    assert await fetch(warehouse, "SELECT pg_backend_pid()") == before


async def test_a_dropped_idle_connection_goes_unnoticed(opened, postgres_url):
    warehouse = opened(postgres_url)
    await asyncio.gather(*(fetch(warehouse, "SELECT pg_sleep(0.05)") for _ in range(3)))
    assert run(postgres_url, f"SELECT pg_terminate_backend(pid, 10000) {OURS}") == [(True,)] * 3
    assert (await fetch(warehouse, "SELECT 1")).rows == [(1,)]


async def test_a_silent_idle_connection_is_replaced(opened, postgres_server, monkeypatch):
    monkeypatch.setattr(postgres, "CONNECT_SECONDS", 0.2)
    async with freezable(postgres_server) as (url, freeze):
        warehouse = opened(url)
        await fetch(warehouse, "SELECT 1")
        freeze()
        assert (await fetch(warehouse, "SELECT 2")).rows == [(2,)]


async def test_the_deadline_holds_when_the_server_goes_silent(opened, postgres_server):
    async with freezable(postgres_server) as (url, freeze):
        warehouse = opened(url, connections=1)
        slow = asyncio.create_task(fetch(warehouse, "SELECT pg_sleep(600)", Limits(seconds=1.5)))
        await until_sleeping(postgres_server.url, 1)
        freeze()
        with pytest.raises(QueryTimedOut):
            await slow
        assert (await fetch(warehouse, "SELECT 2")).rows == [(2,)]


async def test_an_outage_is_told_without_the_password_and_ends_by_itself(opened):
    with services.postgres_server() as server:
        warehouse = opened(server.url.replace("postgres@", "postgres:hunter2@"))
        slow = asyncio.create_task(fetch(warehouse, "SELECT pg_sleep(600)"))
        await until_sleeping(server.url, 1)
        server.stop()
        with pytest.raises(WarehouseDown):
            await slow
        with pytest.raises(WarehouseDown, match="refused") as down:
            await fetch(warehouse, "SELECT 1")
        assert "hunter2" not in f"{down.value} {warehouse.stamp()}"
        server.start()
        assert (await fetch(warehouse, "SELECT 1")).rows == [(1,)]


async def test_describes_domains_enums_and_views_in_a_schema(opened, postgres_url):
    run(
        postgres_url,
        """
        CREATE SCHEMA "Витрина"; CREATE DOMAIN price AS numeric(9, 2); CREATE TYPE mood AS ENUM ('good');
        CREATE TABLE t (a price, b mood, c char(2), d timestamptz, e time, f int[], g real, h jsonb, i smallint);
        CREATE MATERIALIZED VIEW "Витрина"."it's" AS SELECT * FROM t""",
    )
    kinds = await opened(postgres_url).describe(exp.table_("it's", db="Витрина", quoted=True))
    assert list(kinds.values()) == [
        "number",
        "text",
        "text",
        "timestamp",
        "other",
        "other",
        "number",
        "other",
        "integer",
    ]


async def test_the_manuals_role_reads_its_tables_and_nothing_else(opened, postgres_url):
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    script = re.search(r"```sql\n(-- PostgreSQL.*?)```", manual, re.DOTALL)[1]
    run(
        postgres_url,
        """
        CREATE SCHEMA mart; CREATE TABLE mart.sales (a int); CREATE TABLE mart.stores (a int);
        CREATE TABLE mart.payroll (a int)""",
    )
    run(postgres_url, script.replace("DATABASE dwh", f"DATABASE {postgres_url.rpartition('/')[2]}"))
    reader = opened(postgres_url.replace("postgres@", "askmart_reader@"))
    assert (await fetch(reader, "SELECT * FROM mart.sales")).rows == []
    for sql in ("SELECT * FROM mart.payroll", "SELECT pg_read_file('PG_VERSION')"):
        with pytest.raises(QueryFailed, match="permission denied"):
            await fetch(reader, sql)
    assert not await reader.can_write()
    run(postgres_url, "GRANT UPDATE (a) ON mart.sales TO askmart_reader")
    assert await reader.can_write()
    assert await opened(postgres_url).can_write()


@pytest.mark.parametrize(("version", "in_one_pass"), [("PostgreSQL 18", True), ("9.4 (Greenplum Database 6)", False)])
async def test_greenplums_values_are_read_a_column_at_a_time(
    opened, postgres_url, make_knowledge, tmp_path, version, in_one_pass
):
    run(
        postgres_url,
        f"""CREATE FUNCTION public.version() RETURNS text LANGUAGE sql AS $$SELECT '{version}'$$;
        CREATE TABLE t AS SELECT 'x' AS a, 'y' AS b""",
    )
    columns = "{a: {title: A, role: dimension}, b: {title: B, role: dimension}}"
    (tmp_path / "t.yaml").write_text(f"{{table: t, title: T, columns: {columns}}}")
    warehouse, sent = opened(f"{postgres_url}?options=-c%20search_path%3Dpublic,pg_catalog"), []
    stream = warehouse.stream
    warehouse.stream = lambda sql, seconds: sent.append(sql) or stream(sql, seconds)
    knowledge = await make_knowledge(warehouse, tmp_path)
    assert [list(knowledge.values.of(Ref("t", name))) for name in "ab"] == [["x"], ["y"]]
    assert any("GROUPING SETS" in sql for sql in sent) == in_one_pass
