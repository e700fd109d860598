"""A restricted user's result equals the same query on a copy that holds only their rows."""

import random
from pathlib import Path

import duckdb
import psycopg
import pytest
import yaml

from knowledge.rights import Role
from pipeline.gate import Refused, approve, parse
from pipeline.gate.runner import Runner
from pipeline.turn.context import Context
from tests.support import demo_copy
from tests.support.gate_cases import CARDS, bag, fill_postgres, gated, to_duckdb
from warehouse.connect import connect
from warehouse.fetch import fetch
from warehouse.protocol import QueryFailed

QUERIES = 150
# A role, and what is deleted from the copy.
ROLES = {
    "own column": (
        Role(rows={"city": ("Москва", "Омск")}),
        ["DELETE FROM stores WHERE city = 'Казань'", "DELETE FROM receipts WHERE city = 'Казань'"],
    ),
    "through a join, by a hidden column": (
        Role(rows={"store_name": ("Store 2", "Store 3", "Store 12")}, hidden=("store_name",)),
        ["DELETE FROM stores WHERE store_id NOT IN (2, 3, 12)", "DELETE FROM receipts WHERE store_id NOT IN (2, 3)"],
    ),
}
COLUMNS = "store_id, city, retail_chain"


def relation(dice, depth, names):
    """A random query that gives COLUMNS. Its CTEs often take the names of real tables."""

    def inner(names=names):
        return relation(dice, depth - 1, names)

    def table():
        return dice.choice(names)

    def source():
        return f"({inner()})" if depth > 0 and dice.random() < 0.5 else table()

    condition = dice.choice(["store_id > 2", "city = 'Казань' OR 1 = 1", "NOT city = 'Омск'", "retail_chain = 'Beta'"])
    if depth <= 0:
        return f"SELECT DISTINCT {COLUMNS} FROM {table()} WHERE {condition}"
    match dice.randrange(7):
        case 0:
            side = dice.choice(["", "LEFT", "RIGHT", "FULL"])
            left, right = (f"(SELECT DISTINCT {COLUMNS} FROM {source()} t)", dice.choice(["stores", f"({inner()})"]))
            return (
                f"SELECT DISTINCT a.store_id, b.city, a.retail_chain FROM {left} a {side} JOIN {right} b"
                f" ON a.store_id = b.store_id + {dice.randrange(2)}"
            )
        case 1:
            operator = dice.choice(["UNION", "UNION ALL", "EXCEPT", "INTERSECT"])
            return f"SELECT {COLUMNS} FROM {source()} a {operator} SELECT {COLUMNS} FROM {source()} b"
        case 2:
            test = dice.choice(["IN", "NOT IN"])
            return f"SELECT {COLUMNS} FROM {source()} a WHERE store_id + 1 {test} (SELECT store_id FROM {source()} b)"
        case 3:
            return (
                f"SELECT {COLUMNS} FROM (SELECT DISTINCT {COLUMNS} FROM {source()} t) a WHERE"
                f" {dice.choice(['', 'NOT'])} EXISTS (SELECT 1 FROM {table()} b WHERE b.store_id = a.store_id - 1)"
            )
        case 4:
            return f"SELECT (SELECT max(store_id) FROM {source()} b) AS store_id, city, retail_chain FROM {source()} a"
        case 5:
            return f"SELECT count(*) AS store_id, city, retail_chain FROM {source()} a GROUP BY city, retail_chain"
    name = dice.choice(["stores", "payroll", f"step{depth}"])
    # A CTE's own name means the real table inside it, but SQLite reads it as recursion.
    body = f"SELECT DISTINCT store_id + 1 AS store_id, city, retail_chain FROM receipts WHERE {condition}"
    return f"WITH {name} AS ({body}) SELECT {COLUMNS} FROM ({inner([*names, name])}) t"


@pytest.fixture(scope="module", params=ROLES)
def restricted(request, make_database, tmp_path_factory):
    role, deletions = ROLES[request.param]
    url, folder = fill_postgres(make_database()), tmp_path_factory.mktemp("copy")
    with psycopg.connect(url) as connection:
        for deletion in deletions:
            connection.execute(deletion)
    file = to_duckdb(url, folder / "copy.duckdb")
    return role, {
        "postgres": url,
        "sqlite": demo_copy.to_sqlite(file, folder / "copy.sqlite"),
        "duckdb": f"duckdb:///{file}",
    }


@pytest.mark.parametrize("dialect", ["postgres", "duckdb", "sqlite"])
async def test_the_result_is_that_of_a_copy_with_only_the_roles_rows(dialect, restricted, engines, make_knowledge):
    role, copies = restricted
    whole, copy = engines[dialect].warehouse, connect(copies[dialect])
    knowledge = await make_knowledge(whole, CARDS, role)
    dice, narrowed = random.Random(5), 0
    try:
        for _ in range(QUERIES):
            sql = relation(dice, dice.randrange(4), ["stores", "receipts"])
            expected = bag(await fetch(copy, sql))
            assert bag(await gated(sql, whole, knowledge)) == expected, sql
            narrowed += bag(await fetch(whole, sql)) != expected
    finally:
        await copy.close()
    assert narrowed > QUERIES / 2


async def test_a_table_that_the_condition_cannot_reach_is_refused(engines, make_knowledge):
    warehouse = engines["postgres"].warehouse
    knowledge = await make_knowledge(warehouse, CARDS, Role(rows={"division": "Division 1"}))
    assert (await gated("SELECT DISTINCT division FROM receipts", warehouse, knowledge)).rows == [("Division 1",)]
    with pytest.raises(Refused, match="no table stores"):
        await gated("SELECT count(*) FROM stores", warehouse, knowledge)


async def test_an_error_quotes_no_row_to_a_restricted_user(engines, make_knowledge):
    warehouse = engines["postgres"].warehouse
    context = Context(await make_knowledge(warehouse, CARDS, Role(rows={"store_name": "Store 3"})), None, "en")

    async def error_of(sql):
        with pytest.raises(QueryFailed) as failure:
            await Runner(warehouse).fetch(approve(parse(sql, "postgres"), context.knowledge), context)
        return str(failure.value)

    assert "A value in the data" in await error_of("SELECT count(*) FROM receipts WHERE city::int = 1")
    assert "GROUP BY" in await error_of("SELECT city, count(*) FROM receipts")


async def test_a_computed_column_is_written_out_and_shows_no_more_than_it_says(tmp_path, make_knowledge):
    with duckdb.connect(tmp_path / "w.duckdb") as connection:
        connection.execute("""CREATE TABLE "Orders" AS FROM (VALUES (7, 2, '555-12', 'a'), (1, 0, '555-34', 'b'))
                              t("Total", "order", phone, zone)""")
    columns = {
        "Total": {"title": "Total", "role": "measure"},
        "share": {"title": "Share", "role": "measure", "sql": 'Total / "order"'},
        "phone": {"title": "Phone", "role": "id", "sql": "right(phone, 2)"},
        "zone": {"title": "Zone", "role": "dimension", "sql": "upper(zone)"},
    }
    cards = Path(tmp_path, "cards")
    cards.mkdir()
    (cards / "orders.yaml").write_text(yaml.safe_dump({"table": "Orders", "title": "Orders", "columns": columns}))
    warehouse = connect(f"duckdb:///{tmp_path / 'w.duckdb'}")
    sql = "SELECT share, phone, zone FROM orders ORDER BY total DESC"
    everything, limited = [await make_knowledge(warehouse, cards, role) for role in (Role(), Role(rows={"zone": "A"}))]
    assert (await gated(sql, warehouse, everything)).rows == [(3.5, "12", "A"), (None, "34", "B")]
    assert (await gated(sql, warehouse, limited)).rows == [(3.5, "12", "A")]
    await warehouse.close()
