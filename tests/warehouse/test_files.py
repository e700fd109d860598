import shutil
import sqlite3
from contextlib import aclosing, closing
from datetime import date

import duckdb
import pytest
from sqlglot import exp

from warehouse.fetch import fetch
from warehouse.protocol import WarehouseDown

DRIVERS = {"duckdb": duckdb, "sqlite": sqlite3}


def write(engine, path, script):
    draft = path.with_name("draft.db")
    with closing(DRIVERS[engine].connect(str(draft))) as connection:
        (connection.executescript if engine == "sqlite" else connection.execute)(script)
    draft.replace(path)
    return f"{engine}:///{path}"


@pytest.mark.parametrize("engine", DRIVERS)
async def test_a_missing_file_is_named_not_created_and_found_later(opened, tmp_path, engine):
    path = tmp_path / "absent.db"
    warehouse = opened(f"{engine}:///{path}")
    with pytest.raises(WarehouseDown, match=r"absent\.db does not exist"):
        await fetch(warehouse, "SELECT 1")
    assert not path.exists()
    write(engine, path, "CREATE TABLE t AS SELECT 1 AS a")
    assert (await fetch(warehouse, "SELECT a FROM t")).rows == [(1,)]


@pytest.mark.parametrize("engine", DRIVERS)
async def test_a_file_of_another_kind_is_named(opened, tmp_path, engine):
    path = tmp_path / "notes.db"
    path.write_text("not a database\n" * 1000)
    with pytest.raises(WarehouseDown, match=r"notes\.db"):
        await fetch(opened(f"{engine}:///{path}"), "SELECT * FROM t")


@pytest.mark.parametrize("engine", DRIVERS)
@pytest.mark.parametrize("name", ["мои 'данные' #1?%20.db", "memory.db", "main.db", "temp.db", "t.db"])
async def test_any_file_name_will_do(opened, tmp_path, engine, name):
    write(engine, tmp_path / "plain.db", "CREATE TABLE t AS SELECT 1 AS a")
    shutil.move(tmp_path / "plain.db", tmp_path / name)
    assert (await fetch(opened(f"{engine}:///{tmp_path / name}"), "SELECT t.a FROM main.t")).rows == [(1,)]


@pytest.mark.parametrize("engine", DRIVERS)
async def test_a_replaced_file_is_seen_while_a_query_finishes_on_the_old_one(opened, tmp_path, engine):
    script = """CREATE TABLE t AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 80)
                SELECT '{}' AS a FROM n, n AS m"""
    path = tmp_path / "live.db"
    warehouse = opened(write(engine, path, script.format("old")))
    before = warehouse.stamp()
    async with aclosing(warehouse.stream("SELECT a FROM t", 60)) as batches:
        rows = list((await anext(batches)).rows)
        write(engine, path, script.format("new"))
        assert (await fetch(warehouse, "SELECT DISTINCT a FROM t")).rows == [("new",)]
        rows += [row async for batch in batches for row in batch.rows]
    assert rows == [("old",)] * 6400
    assert warehouse.stamp() != before


async def test_sqlite_text_need_not_be_utf8_and_may_be_a_date(opened, tmp_path):
    script = """CREATE TABLE t (name TEXT, day TEXT, code TEXT, loose, price NUMERIC, empty DATETIME);
                INSERT INTO t VALUES (CAST(x'41ff42' AS TEXT), '2025-01-02', '2025-13-45', 1.5, 3, NULL)"""
    warehouse = opened(write("sqlite", tmp_path / "loose.db", script))
    assert (await fetch(warehouse, "SELECT * FROM t")).rows == [
        ("A\ufffdB", date(2025, 1, 2), "2025-13-45", 1.5, 3, None)
    ]
    kinds = await warehouse.describe(exp.table_("t"))
    assert list(kinds.values()) == ["text", "date", "text", "number", "number", "timestamp"]
