from types import SimpleNamespace

import pytest

from tests.support import demo_copy, gate_cases
from warehouse.connect import connect


@pytest.fixture(scope="session")
async def engines(make_database, make_knowledge, tmp_path_factory):
    """The same tables in each engine that needs no download, by dialect."""
    folder = tmp_path_factory.mktemp("gate")
    postgres = gate_cases.fill_postgres(make_database())
    file = gate_cases.to_duckdb(postgres, folder / "gate.duckdb")
    opened = {}
    for url in (postgres, demo_copy.to_sqlite(file, folder / "gate.sqlite"), f"duckdb:///{file}"):
        warehouse = connect(url)
        knowledge = await make_knowledge(warehouse, gate_cases.CARDS)
        opened[warehouse.dialect] = SimpleNamespace(url=url, warehouse=warehouse, knowledge=knowledge)
    yield opened
    for engine in opened.values():
        await engine.warehouse.close()
