from pathlib import Path

import duckdb
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.loading import Loader, parse_card
from onboarding import profile
from onboarding.card_file import as_text, new_card
from onboarding.declared import Declared
from onboarding.onboard import Onboarding
from warehouse.connect import connect

COLUMNS = yaml.safe_load((Path(__file__).parent / "columns.yaml").read_bytes())
TABLES = """
CREATE TABLE shops AS SELECT i AS id, 'Shop ' || i AS name FROM range(50) t(i);
CREATE TABLE couriers AS SELECT i + 1000 AS id FROM range(50) t(i);
CREATE TABLE brands AS SELECT i % 25 AS brand_id FROM range(50) t(i);
CREATE TABLE orders AS SELECT i // 3 AS order_id, i % 50 AS shop_id, i % 50 AS courier_id, i % 25 AS brand_id,
  TIMESTAMP '2025-01-01' AS loaded_at, DATE '2025-01-01' + (i % 9)::int AS day, 2 AS quantity, 1.5 AS price
  FROM range(300) t(i);
CREATE TABLE stock AS SELECT DATE '2025-01-01' + (i % 9)::int AS updated_on, i AS stock_quantity FROM range(99) t(i);
CREATE TABLE tickets AS SELECT least(i, 59998) AS ticket_id FROM range(60000) t(i);
CREATE TABLE visits AS SELECT i AS visit_id, CASE WHEN i < 200000 THEN 'early' ELSE 'late' END AS part,
  DATE '2025-01-01' AS day FROM range(5000001) t(i);
CREATE TABLE export AS SELECT DATE '2025-01-01' + (i % 9)::int AS day, i AS balance FROM range(99) t(i);
CREATE TABLE stock_movements AS SELECT DATE '2025-01-01' + (i % 9)::int AS day, i AS quantity FROM range(99) t(i);
CREATE TABLE campaigns AS SELECT 'Brand ' || i % 2 AS campaign, i AS clicks FROM range(99) t(i);
CREATE TABLE purchases AS SELECT i // 2 AS invoice_no, i * 9 AS tax, i AS net_amount FROM range(99) t(i);
CREATE TABLE empty (id integer, name text, amount double);
"""


@pytest.fixture(scope="module")
async def cards(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drafts")
    with duckdb.connect(folder / "data.duckdb") as connection:
        connection.execute(TABLES)
        for table in dict.fromkeys(case[0] for case in COLUMNS):
            cells = ", ".join(f'{sql} AS "{name}"' for owner, name, sql, _ in COLUMNS if owner == table)
            connection.execute(f"CREATE TABLE {table} AS SELECT {cells} FROM range(300) t(i)")
        names = [name for (name,) in connection.execute("SHOW TABLES").fetchall()]
    warehouse = connect(f"duckdb:///{folder / 'data.duckdb'}")
    changes = await Onboarding(warehouse, folder / "cards").changes(dict.fromkeys(names, Declared()))
    await warehouse.close()
    return {change.path.stem: yaml.load(change.after, Loader) for change in changes}


@pytest.mark.parametrize(("table", "column", "sql", "expected"), COLUMNS, ids=[case[1] for case in COLUMNS])
def test_a_column(cards, table, column, sql, expected):
    assert {key: cards[table]["columns"][column].get(key) for key in expected} == expected


def test_only_sums_that_mean_something_become_metrics(cards):
    written = [metric.get("sql", "") for metric in cards["deals"]["metrics"].values()]
    sums = ["SUM(amount)", "SUM(balance)", "SUM(Количество)", "SUM(cost_price * Количество)"]
    assert [sql for sql in written if sql.startswith("SUM")] == sums


def test_lines_of_orders_are_not_counted_as_orders(cards):
    metrics = {metric["title"]: metric.get("sql") for metric in cards["orders"]["metrics"].values()}
    assert next(iter(metrics.values())) == "SUM(price * quantity)"
    assert metrics["Number of orders"] == "COUNT(DISTINCT order_id)"
    assert "key" not in cards["orders"]


def test_rows_are_counted_as_things_only_where_each_is_one(cards):
    def counts(table):
        return {it["title"]: it["sql"] for it in cards[table]["metrics"].values() if "COUNT" in it.get("sql", "")}

    assert counts("shops") == {"Number of shops": "COUNT(*)"}
    assert counts("campaigns")["Number of campaigns"] == "COUNT(DISTINCT campaign)"
    assert counts("purchases") == {
        "Number of rows in Purchases": "COUNT(*)",
        "Number of invoices": "COUNT(DISTINCT invoice_no)",
    }


def test_a_ranking_does_not_fall_back_on_a_tax(cards):
    assert next(iter(cards["purchases"]["metrics"].values()))["sql"] == "SUM(net_amount)"


def test_a_join_needs_a_unique_key_and_values_that_meet_it(cards):
    assert cards["orders"]["joins"] == [{"table": "shops", "using": {"shop_id": "id"}}]


def test_a_repeat_outside_the_sample_still_rules_a_key_out(cards):
    assert "key" not in cards["tickets"]


def test_the_time_column_and_the_period(cards):
    assert (cards["orders"]["time"], cards["orders"].get("period")) == ("day", None)
    assert (cards["stock"]["time"], cards["stock"]["period"]) == ("updated_on", "snapshot")
    assert (cards["export"].get("period"), cards["stock_movements"].get("period")) == ("snapshot", None)


def test_a_large_table_is_sampled_all_over_and_never_read_whole(cards):
    assert profile.COUNTED_ROWS == 5_000_000
    assert cards["visits"]["columns"]["part"]["samples"][0] == "late"
    assert cards["visits"]["period"] == "required"
    assert "key" not in cards["visits"]


def test_an_empty_table_gets_a_card(cards):
    assert [column["role"] for column in cards["empty"]["columns"].values()] == ["id", "dimension", "measure"]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.text("aя01.:,?#'\"{}[]-&*!|>%@`~ \\=<", min_size=1, max_size=5) | st.sampled_from(["no", "null", "true", "<<"])
)
def test_any_text_survives_being_written_into_a_card(text):
    column = {"title": text, "role": "dimension", "samples": [text]}
    card = parse_card(as_text(new_card({"table": "t", "title": text, "columns": {text: column}})), "t.yaml")
    assert (card.title, card.visible[text].title, card.visible[text].samples) == (text, text, (text,))
