"""The connection to the store, and the upgrade of its schema on first use."""

import asyncio
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Executable, Row, Table, column, create_engine, func, inspect, select, table
from sqlalchemy.exc import DBAPIError

from bot.runtime.errors import StoreDown
from bot.store.schema import REVISION

T = TypeVar("T")

THREADS = 4
SECONDS = 5
VERSION = table("askmart_version", column("version_num"))
UPGRADE_LOCK = int.from_bytes(b"askmart")


class Store:
    """SQLite or PostgreSQL. It connects when it is used, and every fault of the database is a StoreDown."""

    def __init__(self, address: URL, migrations: Path) -> None:
        self._sqlite = address.drivername == "sqlite"
        options: dict[str, Any] = {"timeout": SECONDS}
        if not self._sqlite:
            address = address.set(drivername="postgresql+psycopg")
            options = {"connect_timeout": SECONDS, "tcp_user_timeout": SECONDS * 1000, "prepare_threshold": None}
        self._engine = create_engine(address, connect_args=options, pool_pre_ping=True, hide_parameters=True)
        # Threads of its own, so that it never queues behind charts or a file warehouse.
        self._threads = ThreadPoolExecutor(THREADS, "store")
        self._migrations = migrations
        self._current = False
        self._upgrading = asyncio.Lock()

    async def run(self, work: Callable[[Connection], T]) -> T:
        """Does the work in one transaction."""
        if not self._current:
            async with self._upgrading:
                if not self._current:
                    await self._transaction(self._upgrade, seconds=None)
                    self._current = True
        return await self._transaction(work, seconds=2 * SECONDS)

    async def rows(self, query: Executable) -> Sequence[Row[Any]]:
        return await self.run(lambda connection: connection.execute(query).all())

    async def change(self, statement: Executable) -> int:
        """The number of rows that it changed."""
        return await self.run(lambda connection: connection.execute(statement).rowcount)

    def upsert(self, into: Table, row: Mapping[str, Any]) -> Executable:
        from sqlalchemy.dialects import postgresql, sqlite

        insert = sqlite.insert(into) if self._sqlite else postgresql.insert(into)
        return insert.values(row).on_conflict_do_update(index_elements=into.primary_key, set_=dict(row))

    async def ping(self) -> None:
        await self.rows(select(1))

    async def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._engine.dispose()

    async def _transaction(self, work: Callable[[Connection], T], seconds: float | None) -> T:
        def blocking() -> T:
            with self._engine.begin() as connection:
                if seconds and not self._sqlite:  # Or work that was given up on could still commit, and be repeated.
                    connection.execute(select(func.set_config("statement_timeout", f"{SECONDS}s", True)))
                return work(connection)

        try:
            async with asyncio.timeout(seconds):
                return await asyncio.get_running_loop().run_in_executor(self._threads, blocking)
        except DBAPIError as error:
            raise StoreDown(str(error.orig).strip().partition("\n")[0]) from None
        except TimeoutError:
            raise StoreDown(f"no reply in {seconds} seconds") from None

    def _upgrade(self, connection: Connection) -> None:
        if inspect(connection).has_table(VERSION.name) and connection.scalar(select(VERSION)) == REVISION:
            return
        from alembic import command
        from alembic.config import Config
        from alembic.util import CommandError

        # Processes that start together take turns.
        if self._sqlite:
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        else:
            connection.execute(select(func.pg_advisory_xact_lock(UPGRADE_LOCK)))
        config = Config(attributes={"connection": connection})
        config.set_main_option("script_location", str(self._migrations).replace("%", "%%"))
        try:
            command.upgrade(config, "head")
        except CommandError as error:
            raise StoreDown(f"its schema is from a newer askmart ({error})") from None
