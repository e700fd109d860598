import pytest

from askmart.settings import Settings
from scripts.chaos import fill_warehouse
from tests.support.telegram import PEOPLE


@pytest.fixture
def settings(tmp_path, postgres_url, redis_url):
    """A one-table warehouse in which `chaos.question(n)` has a figure of its own."""
    fill_warehouse(postgres_url, tmp_path / "cards")
    return Settings(
        warehouse_url=postgres_url,
        store_url=postgres_url,
        redis_url=redis_url,
        knowledge_dir=tmp_path / "cards",
        data_dir=tmp_path / "data",
        questions_per_minute=1000,
        **PEOPLE,
    )
