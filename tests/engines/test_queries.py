"""Seeded random queries give what they mean on Trino and ClickHouse too."""

import pytest

from tests.support.demo_copy import to_postgres
from tests.support.shop import data
from tests.support.shop.compare import differences, fitting_queries
from warehouse.connect import connect

pytestmark = pytest.mark.timeout(1200)


@pytest.fixture(params=["clickhouse", "trino"])
def url(request, tmp_path):
    path = data.build(tmp_path)
    if request.param == "clickhouse":
        return request.getfixturevalue("to_clickhouse")(path)
    to_postgres(path, request.getfixturevalue("postgres"))
    return request.getfixturevalue("trino")


async def test_a_query_gives_what_it_means(url, make_knowledge):
    warehouse = connect(url)
    knowledge = await make_knowledge(warehouse, data.CARDS)
    found = await differences(warehouse, knowledge, fitting_queries(knowledge, 4, 100))
    await warehouse.close()
    assert not found, "\n".join(found)
