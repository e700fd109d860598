from datetime import date
from pathlib import Path

import duckdb
import pytest

from pipeline.language.detection import detect
from pipeline.turn.context import Context
from warehouse.connect import connect

WHOLESALE = Path(__file__).parent / "wholesale"


@pytest.fixture(scope="session")
async def context_for(tmp_path_factory, make_knowledge):
    path = tmp_path_factory.mktemp("wholesale") / "wholesale.duckdb"
    with duckdb.connect(path) as database:
        database.execute((WHOLESALE / "warehouse.sql").read_text(encoding="utf-8"))
    warehouse = connect(f"duckdb:///{path}")
    knowledge = await make_knowledge(warehouse, WHOLESALE / "cards")
    await warehouse.close()
    return lambda text: Context(knowledge, date(2025, 6, 19), detect(text) or "ru")
