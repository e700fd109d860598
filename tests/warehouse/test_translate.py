import pytest
import sqlglot

from tests.support import meanings
from warehouse.translate import translate


@pytest.mark.parametrize("sql", meanings.QUERIES)
async def test_means_what_postgres_means(warehouse, urls, make_knowledge, tmp_path, sql):
    knowledge = await make_knowledge(warehouse, meanings.write_cards(tmp_path))
    assert await meanings.answer(warehouse, knowledge, sql) == meanings.expected(urls["postgres"], sql)


def test_translates_a_bare_expression():
    assert translate(sqlglot.parse_one("a / b", read="postgres"), "duckdb").sql("duckdb") == "a / NULLIF(b, 0)"


def test_a_range_of_days_leaves_an_sqlite_column_bare_for_its_index():
    tree = sqlglot.parse_one("d >= DATE '2025-01-01' AND d < DATE '2025-02-01'", read="postgres")
    assert translate(tree, "sqlite").sql("sqlite") == "d >= DATE('2025-01-01') AND d < DATE('2025-02-01')"
