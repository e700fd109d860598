import pytest

from bot.telegram.client import create_bot
from scripts.bot_api import TOKEN, BotApi


@pytest.fixture
async def api():
    async with BotApi().serving() as api:
        yield api


@pytest.fixture
async def bot(api):
    async with create_bot(TOKEN, api.url) as bot:
        yield bot
