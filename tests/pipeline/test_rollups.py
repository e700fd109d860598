import random
from dataclasses import replace
from datetime import date
from decimal import Decimal

import psycopg
import pytest
import yaml
from sqlglot import exp

from knowledge.period import Period
from knowledge.rights import Role, changed
from knowledge.tables import Ref
from pipeline.gate import Refused, approve, parse
from pipeline.gate.runner import Runner
from pipeline.query import (
    Across,
    All,
    Back,
    Bound,
    CalendarKey,
    ColumnKey,
    FilterKey,
    Holds,
    Measure,
    Query,
    TimeKey,
    Top,
    Values,
    Versus,
    When,
)
from pipeline.query.planning import plan_query
from pipeline.query.probes import Probes
from pipeline.turn.context import Context
from tests.support.gate_cases import CARDS, fill_postgres
from warehouse.connect import connect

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
# Made of aggregates that the rollup has, and of some that it has not.
COMPOSED = {
    "rate": "100 * SUM(sales - cost) / SUM(sales)",
    "bread": "SUM(CASE WHEN category = 'Хлеб' THEN sales END)",
    "in_omsk": "COUNT(1) FILTER (WHERE city = 'Омск')",
}
UNFIT = {
    "dear": "SUM(sales) FILTER (WHERE sales > 90)",
    "padded": "SUM(CASE WHEN category = 'Хлеб' THEN sales ELSE 1 END)",
    "ones": "SUM(1)",
    "area": "SUM(sales_area)",
    "named": "COUNT(city)",
}
FILTERS = {"stocked": "EXISTS (SELECT 1 FROM stores x WHERE x.store_id = quantity)"}


def measure(name, how="metric"):
    return Measure(Ref("receipts", name), how)


def column(name, table="receipts"):
    return ColumnKey(Ref(table, name))


REVENUE = measure("revenue")
TOTAL = Query((REVENUE,))
MARCH = When((Period(date(2025, 3, 1), date(2025, 3, 31)),))
# Parts of a query: those that the rollup can serve, and those that it cannot.
FIGURES = (
    [
        *map(measure, ["revenue", "lines", "most", "price", *COMPOSED]),
        *(measure("sales", "sum"), measure("sale_date", "min"), measure("city", "distinct")),
    ],
    [
        *map(measure, ["traffic", *UNFIT]),
        measure("cost", "sum"),
        measure("sales", "min"),
        measure("sales", "percentile"),
    ],
)
KEYS = ([column("city"), column("category"), TimeKey("month"), column("store_name", "stores")], [column("brand")])
CONDITIONS = (
    [
        Values(column("city"), ("Омск",), negated=True),
        Values(column("category"), ("none",)),
        Bound(column("sales_area", "stores"), ">", 400),
        Holds(CalendarKey("weekend")),
    ],
    [
        Bound(column("sales"), ">", 90),
        Values(column("brand"), ("Brand 1",)),
        Holds(FilterKey(Ref("receipts", "stocked"))),
    ],
)


@pytest.fixture(scope="module")
def cards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("cards")
    card = yaml.safe_load((CARDS / "receipts.yaml").read_bytes())
    card["metrics"] = {name: {"title": name, "sql": sql} for name, (sql, _) in METRICS.items()}
    card["metrics"] |= {name: {"sql": sql} for name, sql in (COMPOSED | UNFIT).items()}
    card["filters"] = {name: {"sql": sql} for name, sql in FILTERS.items()}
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

        tables = {name: changed(it, rollups=()) for name, it in context.knowledge.tables.items()}
        plain = replace(context, knowledge=replace(context.knowledge, tables=tables))

        async def read(query, context):
            approved = approve((await plan_query(query, Probes(context, runner))).tree, context.knowledge)
            return approved, rows(await runner.fetch(approved, context))

        async def uses_rollup(query):
            (rolled, found), (_, expected) = await read(query, context), await read(query, plain)
            assert found == expected, query
            uses_rollup.tables = {table.name for table in rolled.tree.find_all(exp.Table)}
            return "daily" in uses_rollup.tables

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
    for _ in range(40):
        fits = True

        def pick(parts, least, most):
            nonlocal fits
            spoilt = dice.random() < 0.2
            fits &= not spoilt
            return dice.sample(parts[0], dice.randint(least, most)) + dice.sample(parts[1], spoilt)

        figures, keys, conditions = pick(FIGURES, 1, 3), pick(KEYS, 0, 2), pick(CONDITIONS, 0, 2)
        query = Query(tuple(figures), tuple(keys), dice.choice([When(), MARCH]), tuple(conditions))
        assert await uses_rollup(query) == fits, query


async def test_each_part_of_a_query_chooses_its_own_table(asker):
    uses_rollup, store, brand = await asker(), column("store_name", "stores"), column("brand")
    for query, tables in [
        (Query((Versus(REVENUE, Back(1, "month")),), (column("city"),), MARCH), {"daily"}),
        (Query((REVENUE,), (store,), MARCH, top=Top(REVENUE, 1, descending=False)), {"daily", "stores"}),
        (Query((Across("avg", (store,), REVENUE),), when=MARCH), {"daily", "stores"}),
        (
            Query((Versus(REVENUE, All((brand,)), "share"),), where=(Values(brand, ("Brand 1",)),)),
            {"daily", "receipts"},
        ),
    ]:
        assert await uses_rollup(query)
        assert uses_rollup.tables == tables, query


async def test_a_rollup_gives_the_one_spelling_of_a_value_and_no_nan(asker, database):
    database.execute("UPDATE receipts SET category = upper(category) || ' ' WHERE store_id = 2")
    database.execute("UPDATE receipts SET cost = 'NaN' WHERE sale_date = (SELECT min(sale_date) FROM receipts)")
    database.execute(f"DROP TABLE daily; {ROLLUP}")
    uses_rollup = await asker()
    assert await uses_rollup(Query((REVENUE, measure("bread")), (column("category"),)))
    assert not await uses_rollup(Query((measure("margin"),)))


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
