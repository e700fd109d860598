import pytest


@pytest.fixture
def database(tmp_path):
    return tmp_path / "new" / "warehouse.duckdb"
