"""What every adapter promises."""

import asyncio
from contextlib import aclosing
from datetime import date, datetime

import pytest
from sqlglot import exp

from tests.support import meanings
from warehouse.batches import BATCH_BYTES, BATCH_ROWS
from warehouse.fetch import fetch
from warehouse.protocol import Limits, QueryFailed, QueryTimedOut, ResultTooLarge

ENDLESS = "WITH RECURSIVE n(i) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"
SLOW = ENDLESS.format("MAX(i)")


def numbers(count):
    return f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count}) SELECT i FROM n"


async def test_describes_columns_in_order(warehouse):
    assert list((await warehouse.describe(exp.table_("facts"))).items()) == list(meanings.KINDS.items())
    assert await warehouse.describe(exp.table_("Places", quoted=True)) == {"order": "integer", "Name": "text"}


async def test_a_missing_table_is_named(warehouse):
    with pytest.raises(QueryFailed, match="nowhere"):
        await warehouse.describe(exp.table_("nowhere"))


async def test_cells_keep_their_types(warehouse):
    result = await fetch(warehouse, 'SELECT day, moment, "Город", 9223372036854775807 AS big FROM facts WHERE id = 1;')
    assert result.columns == ("day", "moment", "Город", "big")
    assert result.rows == [(date(2024, 1, 31), datetime(2024, 1, 31, 23, 59, 59), "Омск", 2**63 - 1)]


async def test_an_empty_result_names_its_columns(warehouse):
    result = await fetch(warehouse, "SELECT id, day FROM facts WHERE \"Город\" LIKE '%s%x%' -- none")
    assert (result.columns, result.rows, result.cut) == (("id", "day"), [], False)


@pytest.mark.parametrize(("count", "cut"), [(BATCH_ROWS - 1, False), (BATCH_ROWS, False), (BATCH_ROWS + 1, True)])
async def test_a_cut_result_says_so(warehouse, count, cut):
    result = await fetch(warehouse, numbers(count), Limits(rows=BATCH_ROWS))
    assert (result.rows, result.cut) == ([(i,) for i in range(1, min(count, BATCH_ROWS) + 1)], cut)


async def test_an_endless_result_is_cut_and_frees_its_connection(opened, url):
    warehouse = opened(url, connections=1)
    source = "SELECT * FROM range(1000000000000000)" if warehouse.dialect == "duckdb" else ENDLESS.format("i")
    assert (await fetch(warehouse, source, Limits(rows=10))).cut
    assert (await fetch(warehouse, "SELECT 1")).rows == [(1,)]


async def test_wide_rows_come_in_small_batches_and_meet_the_byte_limit(warehouse):
    wide = f"SELECT '{'x' * 100_000}' || i FROM ({numbers(200)}) AS n"
    async with aclosing(warehouse.stream(wide, 60)) as batches:
        sizes = [len(batch.rows) async for batch in batches]
    assert sum(sizes) == 200
    assert max(sizes) <= BATCH_BYTES // 100_000 + 1
    with pytest.raises(ResultTooLarge):
        await fetch(warehouse, wide, Limits(bytes=10**6))


async def test_the_deadline_frees_the_connection(opened, url):
    warehouse = opened(url, connections=1)
    with pytest.raises(QueryTimedOut):
        await fetch(warehouse, SLOW, Limits(seconds=0.2))
    assert (await fetch(warehouse, "SELECT 1")).rows == [(1,)]


async def test_the_deadline_covers_a_slow_reader(warehouse):
    with pytest.raises(QueryTimedOut):
        async with aclosing(warehouse.stream(numbers(3 * BATCH_ROWS), 0.3)) as batches:
            async for _ in batches:
                await asyncio.sleep(0.31)


@pytest.mark.parametrize("after", [0, 0.001, 0.2])
async def test_cancelling_frees_the_connection(opened, url, after):
    warehouse = opened(url, connections=1)
    slow = asyncio.create_task(fetch(warehouse, SLOW, Limits(seconds=600)))
    await asyncio.sleep(after)
    slow.cancel()
    with pytest.raises(asyncio.CancelledError):
        await slow
    assert (await fetch(warehouse, "SELECT 1")).rows == [(1,)]


async def test_a_slow_query_holds_up_no_other(warehouse):
    slow = asyncio.create_task(fetch(warehouse, SLOW))
    await asyncio.sleep(0.1)
    results = await asyncio.gather(*(fetch(warehouse, f"SELECT {i}") for i in range(20)))
    assert [result.rows for result in results] == [[(i,)] for i in range(20)]
    assert not slow.done()
    slow.cancel()
    await asyncio.wait([slow])


@pytest.mark.parametrize(
    "sql",
    [
        "DELETE FROM facts",
        "DROP TABLE facts",
        "CREATE TEMP TABLE mine AS SELECT 1",
        "SELECT 1; COMMIT; DELETE FROM facts",
        "SELECT 1); COMMIT; DELETE FROM facts; (SELECT 1",
        "WITH gone AS (DELETE FROM facts RETURNING id) SELECT * FROM gone",
        "SELECT * INTO mine FROM facts",
        "COPY facts TO '{file}'",
        "VACUUM INTO '{file}'",
        "ATTACH '{file}' AS other",
        "SET enable_external_access = true",
        "PRAGMA journal_mode = wal",
        "SELECT * FROM read_text('{secret}')",
        "SELECT * FROM '{secret}'",
        "SELECT load_extension('{file}')",
    ],
)
async def test_is_locked_down_without_the_gate(warehouse, tmp_path, sql):
    (tmp_path / "secret.csv").write_text("a\n1\n")
    with pytest.raises(QueryFailed):
        await fetch(warehouse, sql.format(file=tmp_path / "written", secret=tmp_path / "secret.csv"))
    assert not (tmp_path / "written").exists()
    assert (await fetch(warehouse, "SELECT COUNT(*) FROM facts")).rows == [(6,)]


@pytest.mark.parametrize("engine", ["duckdb", "postgres"])
async def test_days_begin_in_the_given_time_zone(opened, urls, engine):
    sql = "SELECT CAST(t AS DATE), t FROM (SELECT TIMESTAMPTZ '2025-01-01 22:00:00+00' AS t) AS one"
    [(day, moment)] = (await fetch(opened(urls[engine], timezone="Europe/Moscow"), sql)).rows
    assert (day, moment.isoformat()) == (date(2025, 1, 2), "2025-01-02T01:00:00+03:00")
