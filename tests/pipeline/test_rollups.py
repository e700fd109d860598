import random
from datetime import date
from decimal import Decimal

import psycopg
import pytest
import sqlglot
import yaml

from knowledge.rights import Role
from pipeline.context import Context
from pipeline.gate import Refused, approve, parse
from pipeline.rollups import reroute
from pipeline.run import Runner
from tests.support.gate_cases import CARDS, fill_postgres
from warehouse.connect import connect
from warehouse.translate import translate

ROLLUP = """
CREATE TABLE daily AS
SELECT sale_date, store_id, city, category, sum(sales) AS sales, sum(sales - cost) AS margin, count(*) AS lines,
       max(quantity) AS most, count(DISTINCT receipt_id) AS receipts
FROM receipts GROUP BY 1, 2, 3, 4
"""
METRICS = {  # Over the table, and over the rollup.
    "revenue": ("SUM(sales)", "SUM(sales)"),
    "margin": ("SUM(sales - cost)", "SUM(margin)"),
    "lines": ("COUNT(*)", "SUM(lines)"),
    "most": ("MAX(quantity)", "MAX(most)"),
    "price": ("AVG(sales)", "SUM(sales) / SUM(lines)"),
    "traffic": ("COUNT(DISTINCT receipt_id)", "SUM(receipts)"),  # Wrong, and must never be believed.
}
TOTAL = "SELECT SUM(sales) FROM receipts"
# Parts of a query: those that the rollup can serve, and those that it cannot.
FIGURES = (
    [
        "SUM(r.sales)", "COUNT(*)", "MAX(quantity)", "AVG(sales)", "100 * SUM(sales - cost) / SUM(sales)",
        "MIN(r.sale_date)", "SUM(CASE WHEN category = 'Хлеб' THEN sales END)",
        "COUNT(*) FILTER (WHERE r.city = 'Омск')", "SUM(SUM(sales)) OVER ()",
    ],
    [
        "COUNT(DISTINCT receipt_id)", "COUNT(DISTINCT r.city)", "SUM(cost)", "MIN(sales)", "SUM(r.store_id)", "SUM(1)",
        "SUM(s.sales_area)", "SUM(sales) FILTER (WHERE sales > 90)", "COUNT(r.city)", "SUM(DISTINCT sales)",
        "SUM(CASE WHEN category = 'Хлеб' THEN sales ELSE 1 END)",
    ],
)  # fmt: skip
GROUPS = (["r.city", "category", "DATE_TRUNC('month', sale_date)", "s.store_name"], ["brand"])
CONDITIONS = (
    ["sale_date >= DATE '2025-03-01'", "r.city <> 'Омск'", "category = 'none'", "s.sales_area > 400"],
    ["sales > 90", "brand = 'Brand 1'", "EXISTS (SELECT 1 FROM stores x WHERE x.store_id = r.quantity)"],
)


@pytest.fixture(scope="module")
def cards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cards")
    card = yaml.safe_load((CARDS / "receipts.yaml").read_bytes())
    card["metrics"] = {name: {"title": name, "sql": sql} for name, (sql, _) in METRICS.items()}
    parts = {name: sql for name, (_, sql) in METRICS.items()}
    card["rollups"] = [{"table": "daily", "by": ["sale_date", "store_id", "city", "category"], "metrics": parts}]
    (folder / "receipts.yaml").write_text(yaml.safe_dump(card))
    (folder / "stores.yaml").write_bytes((CARDS / "stores.yaml").read_bytes())
    return folder


@pytest.fixture
def database(postgres_url):
    with psycopg.connect(fill_postgres(postgres_url), autocommit=True) as connection:
        connection.execute(ROLLUP)
        yield connection


@pytest.fixture
async def asker(database, postgres_url, cards, make_knowledge):
    """Gives a function that runs a query both ways, checks that they agree, and says whether the rollup was read."""
    warehouse = connect(postgres_url)
    runner = Runner(warehouse)

    async def under(role=Role()):  # noqa: B008
        context = Context(await make_knowledge(warehouse, cards, role), date(2026, 1, 1), "en")

        async def uses_rollup(sql):
            tree = translate(sqlglot.parse_one(sql, "postgres"), "postgres")
            rerouted = approve(await reroute(tree, context, runner), context.knowledge)
            results = [await runner.fetch(each, context) for each in (approve(tree, context.knowledge), rerouted)]
            assert rows(results[0]) == rows(results[1]), sql
            return '"daily"' in rerouted.sql

        uses_rollup.knowledge = context.knowledge
        return uses_rollup

    yield under
    await warehouse.close()


def rows(result):
    return sorted(
        repr([f"{cell:.8f}" if isinstance(cell, Decimal | int) else cell for cell in row]) for row in result.rows
    )


@pytest.mark.parametrize(
    "role", [Role(), Role(rows={"city": "Омск"}), Role(rows={"store_name": ["Store 2", "Store 4"]})]
)
async def test_rows_are_equal_both_ways_and_the_rollup_is_read_whenever_it_can_be(asker, role):
    uses_rollup, dice = await asker(role), random.Random(7)
    for _ in range(80):
        fits = True

        def pick(parts, least, most):
            nonlocal fits
            spoilt = dice.random() < 0.2
            fits &= not spoilt
            return dice.sample(parts[0], dice.randint(least, most)) + dice.sample(parts[1], spoilt)

        figures, groups, conditions = pick(FIGURES, 1, 3), pick(GROUPS, 0, 2), pick(CONDITIONS, 0, 2)
        sql = f"SELECT {', '.join(groups + figures)} FROM receipts r LEFT JOIN stores s ON s.store_id = r.store_id"
        sql += f" WHERE {' AND '.join(conditions)}" * bool(conditions) + f" GROUP BY {', '.join(groups)}" * bool(groups)
        assert await uses_rollup(sql) == fits, sql


@pytest.mark.parametrize(
    ("sql", "fits"),
    [
        ("SELECT city FROM receipts", False),
        ("SELECT city, COUNT(*) OVER () FROM receipts", False),
        ("SELECT COUNT(*) FROM (SELECT * FROM receipts) t", False),
        ("SELECT COUNT(*) FROM receipts r RIGHT JOIN stores s USING (store_id)", False),
        ("SELECT COUNT(*) FROM receipts r JOIN stores s USING (retail_chain)", False),
        ("SELECT city, SUM(sales - cost) AS margin FROM receipts GROUP BY city ORDER BY margin LIMIT 1", True),
        ("SELECT upper(city) AS lines, COUNT(*) FROM receipts GROUP BY lines", False),
        (f"{TOTAL} UNION ALL SELECT COUNT(DISTINCT receipt_id) FROM receipts", True),
    ],
)
async def test_shapes_of_queries(asker, sql, fits):
    assert await (await asker())(sql) == fits


@pytest.mark.parametrize(
    "change",
    [
        "INSERT INTO receipts (sale_date, sales) VALUES ('2026-02-01', 5)",
        "INSERT INTO receipts (sale_date, sales) SELECT max(sale_date), 5 FROM receipts",
        "DELETE FROM daily WHERE sale_date < '2024-03-01'",
        "DELETE FROM receipts WHERE sale_date < '2024-03-01'",
        "TRUNCATE daily",
        "DROP TABLE daily",
    ],
)
async def test_a_rollup_that_is_out_of_step_is_passed_over(asker, database, change):
    uses_rollup = await asker()
    assert await uses_rollup(TOTAL)
    database.execute(change)
    assert not await uses_rollup(TOTAL)


async def test_a_rollup_whose_load_skipped_a_day_is_passed_over_until_it_is_mended(asker, database):
    uses_rollup = await asker()
    assert await uses_rollup(TOTAL)
    database.execute("INSERT INTO receipts (sale_date, sales) VALUES ('2026-02-01', 5), ('2026-02-02', 7)")
    load = f"DROP TABLE daily; {ROLLUP}"
    database.execute(f"{load}; DELETE FROM daily WHERE sale_date = '2026-02-01'")
    assert not await uses_rollup(TOTAL)
    database.execute(load)
    assert await uses_rollup(TOTAL)


async def test_days_that_neither_table_has_are_no_fault(asker, database):
    for table in ("receipts", "daily"):
        database.execute(f"DELETE FROM {table} WHERE extract(day FROM sale_date) % 2 = 0")
    assert await (await asker())(TOTAL)


async def test_a_warehouse_without_the_rollup_just_has_none(asker, database):
    database.execute("DROP TABLE daily")
    assert not await (await asker())(TOTAL)


async def test_a_rollup_that_lacks_the_column_of_a_row_condition_is_passed_over(asker):
    assert not await (await asker(Role(rows={"division": "Division 1"})))(TOTAL)


async def test_a_rollup_cannot_be_named(asker):
    with pytest.raises(Refused, match="no table daily"):
        approve(parse("SELECT sum(sales) FROM daily", "postgres"), (await asker()).knowledge)
