from datetime import date

import pytest
import sqlglot

from tests.support import meanings
from warehouse.translate import translate


@pytest.mark.parametrize("sql", meanings.QUERIES)
async def test_means_what_postgres_means(warehouse, urls, make_knowledge, tmp_path, sql):
    knowledge = await make_knowledge(warehouse, meanings.write_cards(tmp_path))
    assert await meanings.answer(warehouse, knowledge, sql) == meanings.expected(urls["postgres"], sql)


async def test_a_column_may_be_null_in_the_first_two_branches_of_a_union(warehouse, make_knowledge, tmp_path):
    """PostgreSQL itself refuses this query."""
    sql = """SELECT MAX(a), MAX(b), COUNT(c) FROM (
        SELECT NULL AS a, NULL AS b, NULL AS c UNION ALL SELECT NULL, NULL, NULL
        UNION ALL SELECT SUM(weight), MAX(day), MAX(id) > 1 FROM facts WHERE id = 2) AS parts"""
    knowledge = await make_knowledge(warehouse, meanings.write_cards(tmp_path))
    assert await meanings.answer(warehouse, knowledge, sql) == [(2.5, date(2024, 2, 29), 1)]


def test_translates_a_bare_expression():
    assert translate(sqlglot.parse_one("a / b", read="postgres"), "duckdb").sql("duckdb") == "a / NULLIF(b, 0)"


def test_a_range_of_days_leaves_an_sqlite_column_bare_for_its_index():
    tree = sqlglot.parse_one("d >= DATE '2025-01-01' AND d < DATE '2025-02-01'", read="postgres")
    assert translate(tree, "sqlite").sql("sqlite") == "d >= DATE('2025-01-01') AND d < DATE('2025-02-01')"
