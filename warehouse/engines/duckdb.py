"""A DuckDB file."""

import os
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import gettempdir
from uuid import uuid4

import duckdb
from sqlglot import exp

from warehouse.engines import files
from warehouse.engines.blocking import BlockingAdapter, RowStream, RunningQuery
from warehouse.fetch import fetch
from warehouse.kinds import kind_of
from warehouse.protocol import Kind, QueryFailed, WarehouseDown

MEMORY_LIMIT = "4GB"  # Larger sorts and joins spill to a temporary folder.
MAX_THREADS = 8
TAKEN_NAMES = {"", "main", "memory", "system", "temp"}


class Adapter(BlockingAdapter):
    dialect = "duckdb"

    def __init__(self, address: str, timezone: str, connections: int) -> None:
        super().__init__(connections)
        self._path = files.file_path(address, "duckdb")
        self._timezone = timezone
        self._opening = threading.Lock()
        self._database: _Database | None = None

    def stamp(self) -> str:
        return f"duckdb:{self._path}:{files.version(self._path)}:{self._timezone}"

    async def describe(self, table: exp.Table) -> Mapping[str, Kind]:
        result = await fetch(self, exp.Describe(this=exp.select("*").from_(table)).sql(self.dialect))
        return {name: kind_of(type_name, self.dialect) for name, type_name, *_ in result.rows}

    async def can_write(self) -> bool:
        return False

    async def close(self) -> None:
        self._database = None

    @contextmanager
    def _execute(self, query: RunningQuery) -> Iterator[RowStream]:
        database = self._latest_database()
        try:
            with database.connection.cursor() as cursor:
                query.interrupt = lambda: _interrupt(cursor)
                statements = cursor.extract_statements(query.sql)
                if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
                    raise QueryFailed("only a single SELECT may run")
                cursor.execute(database.use).execute(statements[0])
                yield tuple(column[0] for column in cursor.description), iter(cursor.fetchone, None)
        except duckdb.FatalException as error:
            self._database = None  # DuckDB refuses all work until it is opened again.
            raise WarehouseDown(str(error)) from error
        except duckdb.Error as error:
            raise QueryFailed(str(error)) from error

    def _latest_database(self) -> "_Database":
        """Queries under way keep the file that they began with; it closes with the last of them."""
        with self._opening:
            database = self._database
            if database is None or database.version != files.version(self._path):
                files.require(self._path)
                try:
                    database = self._database = _Database(self._path, self._timezone)
                except duckdb.Error as error:
                    raise WarehouseDown(f"cannot open {self._path}: {error}") from error
            return database


class _Database:
    """Attaches the file to a new instance. `duckdb.connect(path)` would reuse one that has the old file open."""

    def __init__(self, path: Path, timezone: str) -> None:
        self.version = files.version(path)
        self.connection = duckdb.connect(
            config={
                "autoinstall_known_extensions": False,
                "autoload_known_extensions": False,
                "python_enable_replacements": False,
                "memory_limit": MEMORY_LIMIT,
                "threads": min(os.cpu_count() or 1, MAX_THREADS),
                "temp_directory": str(Path(gettempdir(), f"askmart-{uuid4().hex}")),
            }
        )
        run = self.connection.execute
        # Under the name that DuckDB itself gives the file, which its views may use.
        stem = path.name.partition(".")[0]
        name = exp.to_identifier(f"{stem}_db" if stem.lower() in TAKEN_NAMES else stem, quoted=True).sql("duckdb")
        self.use = f"USE {name}.main"
        run(f"ATTACH {exp.convert(str(path)).sql('duckdb')} AS {name} (TYPE duckdb, READ_ONLY)")
        run(f"SET GLOBAL TimeZone = {exp.convert(timezone).sql('duckdb')}")
        run("SET enable_external_access = false; SET lock_configuration = true")


def _interrupt(cursor: duckdb.DuckDBPyConnection) -> None:
    with suppress(duckdb.ConnectionException):  # The query has just ended by itself.
        cursor.interrupt()
