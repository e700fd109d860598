import pytest

from tests.support import meanings


@pytest.mark.parametrize("sql", meanings.QUERIES)
async def test_means_what_postgres_means(warehouse, postgres, sql):
    assert await meanings.answer(warehouse, sql) == meanings.expected(postgres, sql)
