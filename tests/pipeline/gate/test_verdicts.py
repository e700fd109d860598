from dataclasses import replace

import pytest

from pipeline.gate import Refused, approve, parse
from tests.support.gate_cases import assert_unchanged, cases, gated

LOCAL = ("postgres", "duckdb", "sqlite")
REMOTE = ("trino", "clickhouse")  # tests/engines runs what is accepted for these.


def check(sql, dialect, engines):
    return approve(parse(sql, dialect), replace(engines["postgres"].knowledge, dialect=dialect))


@pytest.mark.parametrize(("dialect", "sql"), cases("accept", *LOCAL))
async def test_an_accepted_query_keeps_its_rows_and_column_names(dialect, sql, engines):
    await assert_unchanged(sql, engines[dialect].warehouse, engines[dialect].knowledge)


@pytest.mark.parametrize(("dialect", "sql"), cases("accept", *REMOTE))
def test_an_accepted_query_never_names_the_hidden_column_or_keeps_a_comment(dialect, sql, engines):
    written = check(sql, dialect, engines).sql
    assert '"customer_phone"' not in written
    assert "/*" not in written


@pytest.mark.parametrize(("dialect", "sql"), cases("refuse", *LOCAL, *REMOTE))
def test_refused(dialect, sql, engines):
    with pytest.raises(Refused):
        check(sql, dialect, engines)


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        ("SELECT '" + "x" * 20_000 + "'", "longer than 20000"),
        ("SELECT " + "(" * 25 + "1" + ")" * 25, "more than 24 deep"),
        ("SELECT " + " + ".join(["1"] * 300), "200 levels"),
        ("SELECT " + "- " * 2000 + "1", "nested too deeply"),
        ("SELECT 1 FROM " + ", ".join(f"stores s{n}" for n in range(101)), "100 table references"),
        ("SELECT 1 FROM stores " + " ".join(f"LEFT JOIN stores s{n}" for n in range(40)), "too intricate"),
        (
            "WITH t0 AS (SELECT 1 AS a), "
            + ", ".join(f"t{n + 1} AS (SELECT *, * FROM t{n})" for n in range(40))
            + " SELECT 1",
            "2000 columns",
        ),
        (
            "WITH RECURSIVE t AS (SELECT * FROM (" * 11
            + "SELECT 1 AS a"
            + ") x UNION SELECT a FROM t) SELECT a FROM t" * 11,
            "100 CTEs",
        ),
    ],
    ids=lambda value: value[:24],
)
def test_a_limit_is_named(sql, reason, engines):
    with pytest.raises(Refused, match=reason):
        check(sql, "postgres", engines)


def test_a_hidden_column_is_refused_in_the_words_of_an_absent_one(engines):
    reasons = []
    for name in ("customer_phone", "customer_email"):
        with pytest.raises(Refused) as refusal:
            check(f"SELECT {name} FROM receipts", "postgres", engines)
        reasons.append(str(refusal.value).replace(name, "X"))
    assert reasons == ["There is no column X."] * 2


@pytest.mark.parametrize(
    ("dialect", "sql", "rows"),
    [
        ("postgres", "SELECT (SELECT xmin FROM stores LIMIT 1) FROM (SELECT -1 AS xmin) t", [(-1,)]),
        ("postgres", "SELECT DISTINCT count(*), 1 AS ctid FROM stores GROUP BY ctid", [(12, 1)]),
        ("duckdb", "SELECT DISTINCT -1 AS rowid, rowid + 0 FROM stores", [(-1, -1)]),
        ("sqlite", "SELECT -1 AS rowid FROM stores WHERE rowid = 1", []),
    ],
)
async def test_an_alias_does_not_open_a_column_that_the_cards_do_not_know(dialect, sql, rows, engines):
    assert (await gated(sql, engines[dialect].warehouse, engines[dialect].knowledge)).rows == rows


def test_only_a_table_with_something_to_hide_is_read_through_a_subquery(engines):
    sql = "SELECT s.city, SUM(r.sales) FROM receipts AS r JOIN stores AS s USING (store_id) GROUP BY 1"
    tree = parse(sql, "postgres")
    assert approve(tree, engines["postgres"].knowledge).sql == (
        'SELECT s.city, SUM(r.sales) FROM (SELECT "store_id", "sales" FROM "receipts") AS r'
        ' JOIN "stores" AS s USING (store_id) GROUP BY 1'
    )
    assert tree.sql("postgres") == sql
