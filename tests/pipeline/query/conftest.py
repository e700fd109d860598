import pytest

from tests.support.shop import data
from warehouse.connect import connect


@pytest.fixture(scope="session")
def shop_path(tmp_path_factory):
    return data.build(tmp_path_factory.mktemp("shop"))


@pytest.fixture(scope="session")
async def shop(shop_path, make_knowledge):
    warehouse = connect(f"duckdb:///{shop_path}")
    yield warehouse, await make_knowledge(warehouse, data.CARDS)
    await warehouse.close()
