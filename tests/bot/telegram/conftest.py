import pytest

from askmart.settings import Settings
from bot.telegram.client import create_bot
from scripts.bot_api import TOKEN, BotApi
from scripts.chaos import fill_warehouse
from tests.support.telegram import PEOPLE


@pytest.fixture
async def api():
    async with BotApi().serving() as api:
        yield api


@pytest.fixture
async def bot(api):
    async with create_bot(TOKEN, api.url) as bot:
        yield bot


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
