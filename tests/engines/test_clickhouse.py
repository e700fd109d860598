"""The company's own tables and views give askmart what they give the company."""

import re
from datetime import date

import pytest
import sqlglot

from tests.support import meanings
from warehouse.connect import connect
from warehouse.engines import clickhouse_sources
from warehouse.fetch import fetch
from warehouse.translate import translate

SCRIPT = """
CREATE DATABASE shop;
CREATE TABLE shop.orders (id Int32, total Int32, version Int32, at DateTime, twice Int32 MATERIALIZED 2 * total)
    ENGINE = ReplacingMergeTree(version) ORDER BY id;
SYSTEM STOP MERGES shop.orders;
INSERT INTO shop.orders VALUES (1, 100, 1, 1735768800), (2, 200, 1, 1735768800);
INSERT INTO shop.orders VALUES (1, 150, 2, 1735768800);
CREATE TABLE shop.paid ENGINE = MergeTree ORDER BY id AS SELECT toInt32(1) AS id;
CREATE TABLE shop.sums ENGINE = AggregatingMergeTree ORDER BY id
    AS SELECT id, sumState(total) AS state FROM shop.orders FINAL GROUP BY id;
CREATE TABLE shop.spread AS shop.paid ENGINE = Distributed(twice, shop, paid);
CREATE VIEW shop.net AS SELECT id, total - 30 AS total, total * 2 AS doubled FROM shop.orders FINAL;
CREATE VIEW shop.unpaid AS SELECT o.total AS total FROM shop.orders AS o LEFT JOIN shop.paid AS p ON o.id = p.id
    WHERE p.id = 0;
CREATE VIEW shop.merged AS SELECT id, sumMerge(state) AS total FROM shop.sums GROUP BY id;
CREATE VIEW shop.history AS SELECT id, total, at FROM shop.orders
"""


@pytest.fixture(scope="module")
def shop(clickhouse_engine):
    url, admin = clickhouse_engine
    for statement in SCRIPT.split(";"):
        admin.query(statement)
    return url


@pytest.mark.parametrize(
    ("sql", "figure"),
    [
        ("SELECT SUM(total) FROM shop.orders", 350),
        ("SELECT SUM(o.total) FROM shop.paid AS p JOIN shop.orders AS o ON o.id = p.id", 150),
        ("SELECT SUM(doubled) FROM shop.net", 580),
        ("SELECT SUM(unpaid.total) FROM shop.unpaid", 200),
        ("WITH m AS (SELECT * FROM shop.merged) SELECT SUM(total) FROM m", 350),
        ("SELECT COUNT(*) FROM shop.history", 3),
        ("SELECT SUM(total) FROM shop.net WHERE id < 0", None),
        ("SELECT COUNT(n.total) FROM shop.paid AS p LEFT JOIN shop.net AS n ON n.id = p.id + 5", 0),
        ("SELECT COUNT(*) FROM shop.spread AS a JOIN shop.spread AS b ON a.id = b.id", 4),
    ],
)
async def test_figures(shop, sql, figure):
    assert (await fetch(connect(shop), sql)).rows == [(figure,)]


@pytest.mark.parametrize("source", ["orders", "history"])
async def test_a_stored_time_is_filtered_and_grouped_in_one_zone(shop, source):
    sql = f"SELECT DISTINCT CAST(at AS Date32), toHour(at) FROM shop.{source} WHERE at >= CAST('2025-01-02' AS Date32)"
    assert (await fetch(connect(shop, timezone="Europe/Moscow"), sql)).rows == [(date(2025, 1, 2), 1)]


async def test_a_materialized_column_is_still_there_in_another_zone(shop):
    result = await fetch(connect(shop, timezone="Europe/Moscow"), "SELECT SUM(twice) FROM shop.orders")
    assert result.rows == [(700,)]


@pytest.mark.parametrize("sql", meanings.QUERIES)
def test_the_adapter_keeps_each_function_of_a_query(sql):
    written = translate(sqlglot.parse_one(sql, read="postgres"), "clickhouse", meanings.KINDS).sql("clickhouse")
    again = clickhouse_sources.parse(written).sql("clickhouse")
    assert re.findall(r"\w+\(", again.lower()) == re.findall(r"\w+\(", written.lower())
