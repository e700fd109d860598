import pytest

from tests.support import meanings


@pytest.mark.parametrize("sql", meanings.QUERIES)
async def test_means_what_postgres_means(warehouse, postgres, make_knowledge, tmp_path, sql):
    knowledge = await make_knowledge(warehouse, meanings.write_cards(tmp_path))
    assert await meanings.answer(warehouse, knowledge, sql) == meanings.expected(postgres, sql)
