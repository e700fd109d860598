from pathlib import Path

import duckdb
import pytest

from warehouse.connect import connect


@pytest.fixture(scope="package")
def shapes_url(tmp_path_factory):
    path = tmp_path_factory.mktemp("shapes") / "data.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute((Path(__file__).parent / "tables.sql").read_text(encoding="utf-8"))
    return f"duckdb:///{path}"


@pytest.fixture
async def shapes(shapes_url):
    warehouse = connect(shapes_url)
    yield warehouse
    await warehouse.close()
