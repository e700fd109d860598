"""Which warehouse and cards the settings mean: the company's, the loaded files, or the demo."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import date
from pathlib import Path

from askmart import demo, logs
from askmart.settings import Settings, SettingsError, reveal
from bot.state.live_config import DataSource
from warehouse.connect import connect
from warehouse.engines.files import file_path
from warehouse.protocol import Limits

SPARE_CONNECTIONS = 2  # Reading values and health checks do not wait for users' queries.


@asynccontextmanager
async def open_sources(settings: Settings) -> AsyncIterator[Callable[[], DataSource]]:
    """Gives a function that finds the source as of now: loading a first file ends the demo. It may block."""
    logs.configure_plain()  # Every command and the Python API begin here.
    try:
        settings.data_dir.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise SettingsError(f"DATA_DIR: {settings.data_dir}: {error.strerror}") from None
    opened: dict[bool, DataSource] = {}

    def find() -> DataSource:
        if (is_demo := settings.demo) not in opened:
            opened[is_demo] = _connect(settings, is_demo)
        return opened[is_demo]

    try:
        await asyncio.to_thread(find)
        yield find
    finally:
        for source in opened.values():
            await source.warehouse.close()


@asynccontextmanager
async def open_source(settings: Settings) -> AsyncIterator[DataSource]:
    async with open_sources(settings) as find:
        yield find()


def _connect(settings: Settings, is_demo: bool) -> DataSource:
    if is_demo:
        file, cards = demo.build(settings.data_dir), settings.knowledge_dir or demo.CARDS
    else:
        file, cards = settings.files_database.absolute(), settings.cards_dir
    url = reveal(settings.warehouse_url) or f"duckdb:///{file}"
    try:
        connections = settings.concurrent_queries + SPARE_CONNECTIONS
        warehouse = connect(url, timezone=settings.timezone.key, connections=connections)
    except ValueError as error:
        raise SettingsError(f"WAREHOUSE_URL: {error}") from None
    return DataSource(warehouse, cards, settings.data_dir / "cache", is_demo, fixed_today(settings))


def upload_database(settings: Settings) -> Path | None:
    """The DuckDB file that files load into, or None if the warehouse is of another kind."""
    scheme, _, address = (reveal(settings.warehouse_url) or "").partition("://")
    if scheme.lower() != "duckdb":
        return None if settings.warehouse_url else settings.files_database
    try:
        return file_path(address, "duckdb")
    except ValueError as error:
        raise SettingsError(f"WAREHOUSE_URL: {error}") from None


def fixed_today(settings: Settings) -> date | None:
    return settings.today or (demo.TODAY if settings.demo else None)


def limits(settings: Settings) -> Limits:
    return Limits(settings.query_seconds, settings.max_rows, settings.max_megabytes * 2**20)


def demo_notice(settings: Settings) -> str | None:
    """What an operator should be told before a command runs on the demo."""
    if not settings.demo:
        return None
    notice = f"This is the demo, a made-up grocery chain. Today is fixed at {fixed_today(settings)}."
    return notice if demo.location(settings.data_dir).exists() else f"{notice} Building it, which is done once…"
