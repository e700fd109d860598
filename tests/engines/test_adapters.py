import asyncio
from datetime import date, datetime
from decimal import Decimal

import pytest
from sqlglot import exp

from tests.support import meanings
from warehouse.connect import connect
from warehouse.fetch import fetch
from warehouse.protocol import Limits, QueryFailed, QueryTimedOut

SLOW = {
    "trino": """SELECT MAX(a * b + c) AS slow FROM UNNEST(SEQUENCE(1, 10000)) AS x(a),
                UNNEST(SEQUENCE(1, 10000)) AS y(b), UNNEST(SEQUENCE(1, 10000)) AS z(c)""",
    "clickhouse": "SELECT MAX(sipHash64(number)) AS slow FROM system.numbers",
}
RUNNING = {
    "trino": "SELECT COUNT(*) FROM system.runtime.queries WHERE state = 'RUNNING' AND query LIKE 'SELECT MAX%AS slow%'",
    "clickhouse": "SELECT COUNT(*) FROM system.processes WHERE query LIKE 'SELECT MAX%AS slow%'",
}
MANY = {
    "trino": "SELECT a * b FROM UNNEST(SEQUENCE(1, 10000)) AS x(a), UNNEST(SEQUENCE(1, 10000)) AS y(b)",
    "clickhouse": "SELECT number FROM numbers(100000)",
}
WRITE = {
    "trino": "CREATE TABLE memory.default.mine AS SELECT 1 AS a",
    "clickhouse": "INSERT INTO facts (id) SELECT 7",
}


async def until_running(warehouse, count):
    async with asyncio.timeout(60):
        while (await fetch(warehouse, RUNNING[warehouse.dialect])).rows != [(count,)]:
            await asyncio.sleep(0.1)


async def test_describes_columns_in_order(warehouse):
    kinds = await warehouse.describe(exp.table_("facts"))
    assert [(name.lower(), kind) for name, kind in kinds.items()] == [(n.lower(), k) for n, k in meanings.KINDS.items()]
    with pytest.raises(QueryFailed, match="nowhere"):
        await warehouse.describe(exp.table_("nowhere"))


async def test_cells_keep_their_types(warehouse):
    result = await fetch(warehouse, "SELECT day, moment, amount, flag FROM facts WHERE id = 1")
    assert result.rows == [(date(2024, 1, 31), datetime(2024, 1, 31, 23, 59, 59), Decimal("10.10"), True)]


async def test_cannot_write(warehouse):
    with pytest.raises(QueryFailed, match=r"(?i)read-?only"):
        await fetch(warehouse, WRITE[warehouse.dialect])
    assert await warehouse.can_write()


async def test_a_long_result_is_cut(warehouse):
    result = await fetch(warehouse, MANY[warehouse.dialect], Limits(rows=5000))
    assert (len(result.rows), result.cut) == (5000, True)


async def test_cancelling_stops_the_query_on_the_server(warehouse):
    slow = asyncio.create_task(fetch(warehouse, SLOW[warehouse.dialect], Limits(seconds=200)))
    await until_running(warehouse, 1)
    slow.cancel()
    await asyncio.wait([slow])
    await until_running(warehouse, 0)


async def test_the_deadline_stops_the_query_on_the_server(warehouse):
    with pytest.raises(QueryTimedOut):
        await fetch(warehouse, SLOW[warehouse.dialect], Limits(seconds=2))
    await until_running(warehouse, 0)


async def test_days_begin_in_the_given_time_zone(url):
    warehouse = connect(url, timezone="Europe/Moscow")
    moment = {"trino": "FROM_UNIXTIME(1735768800)", "clickhouse": "toDateTime(1735768800)"}[warehouse.dialect]
    [(day, shown)] = (await fetch(warehouse, f"SELECT CAST({moment} AS DATE), {moment}")).rows
    assert (day, shown.replace(tzinfo=None)) == (date(2025, 1, 2), datetime(2025, 1, 2, 1))
    await warehouse.close()
