"""PostgreSQL and Greenplum. No state outlives a transaction, so PgBouncer's transaction pooling is safe."""

import asyncio
import math
import re
from collections.abc import AsyncGenerator, Mapping
from contextlib import aclosing, suppress
from typing import Any, cast

import psycopg
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus
from psycopg.sql import SQL, Composed
from sqlglot import exp

from warehouse.batches import Batch
from warehouse.deadline import CONNECT_SECONDS, STOP_SECONDS, Deadline
from warehouse.fetch import fetch
from warehouse.kinds import kind_of
from warehouse.protocol import Kind, QueryFailed, QueryTimedOut, Result, Row, WarehouseDown

Connection = psycopg.AsyncConnection[Row]

# The URL may override these.
DEFAULTS = {
    "application_name": "askmart",
    "connect_timeout": CONNECT_SECONDS,
    "keepalives_idle": 30,
    "keepalives_interval": 5,
    "keepalives_count": 3,
}
CHUNK_ROWS = 50

# The server's own timeout ends the query if this process dies. The gate's quoting needs conforming strings.
BEGIN = SQL("""BEGIN READ ONLY; {} SET LOCAL statement_timeout = {}; SET LOCAL TimeZone = {};
    SET LOCAL standard_conforming_strings = on; SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres""")
SET_LOCAL = SQL("SELECT set_config({}, {}, true);")
OPTION = re.compile(r"\s*(?:-c\s*|--)([\w.-]+)=((?:\\.|[^\s\\])*)")  # As libpq writes a setting in `options`.
END = "ROLLBACK; SELECT pg_advisory_unlock_all()"  # Advisory locks outlive a rollback.

COLUMNS = SQL("""
    SELECT attname, CASE WHEN typcategory IN ('S', 'E') THEN 'text'
                         ELSE format_type(COALESCE(NULLIF(typbasetype, 0), atttypid), NULL) END
    FROM pg_attribute JOIN pg_type ON pg_type.oid = atttypid
    WHERE attrelid = CAST({} AS regclass) AND attnum > 0 AND NOT attisdropped
    ORDER BY attnum""")
CAN_WRITE = """
    SELECT rolsuper OR rolcreaterole OR EXISTS (
        SELECT 1 FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
        WHERE relkind IN ('r', 'p', 'v', 'f') AND nspname NOT IN ('pg_catalog', 'information_schema')
          AND (has_table_privilege(c.oid, 'DELETE, TRUNCATE') OR has_any_column_privilege(c.oid, 'INSERT, UPDATE')))
    FROM pg_roles WHERE rolname = current_user"""


class Adapter:
    dialect = "postgres"

    def __init__(self, address: str, timezone: str, connections: int) -> None:
        self._parameters = _parse(address)
        self._options = str(self._parameters.get("options", ""))
        self._settings = _take_settings(self._parameters)
        self._timezone = timezone
        self._slots = asyncio.Semaphore(connections)
        # psycopg_pool is not used: it connects in the background, so an outage shows as a slow timeout with no cause.
        self._idle: list[Connection] = []

    def stamp(self) -> str:
        parts = (str(self._parameters.get(key, "")) for key in ("service", "user", "host", "port", "dbname"))
        return ":".join(("postgres", *parts, self._options, self._timezone))

    async def describe(self, table: exp.Table) -> Mapping[str, Kind]:
        result = await fetch(self, COLUMNS.format(table.sql(self.dialect)).as_string())
        return {name: kind_of(type_name, self.dialect) for name, type_name in result.rows}

    async def can_write(self) -> bool:
        return bool((await fetch(self, CAN_WRITE)).rows[0][0])

    async def close(self) -> None:
        while self._idle:
            await self._idle.pop().close()

    async def stream(self, sql: str, seconds: float) -> AsyncGenerator[Result]:
        deadline = Deadline(seconds)
        async with deadline.enforced():
            await self._slots.acquire()
        connection = batches = None
        try:
            async with deadline.enforced():
                milliseconds = math.ceil((seconds + STOP_SECONDS) * 1000)
                connection = await self._begin(BEGIN.format(self._settings, milliseconds, self._timezone))
            batches = _batches(connection, sql)
            while True:
                async with deadline.enforced():
                    batch = await anext(batches, None)
                if batch is None:
                    return
                yield batch
        except psycopg.Error as error:
            if connection is None or connection.closed:
                raise WarehouseDown(_explain(error)) from error
            if isinstance(error, psycopg.errors.QueryCanceled):
                raise deadline.error() from error
            raise QueryFailed(_explain(error)) from error
        finally:
            try:
                if connection and batches:
                    await self._end(connection, batches)
            finally:
                self._slots.release()

    async def _begin(self, begin: Composed) -> Connection:
        """Beginning the transaction is also the check that an idle connection is still alive."""
        if self._idle:
            idle = self._idle.pop()
            with suppress(psycopg.Error, QueryTimedOut):
                async with Deadline(CONNECT_SECONDS).enforced():
                    return await _begun(idle, begin)
            await self.close()  # If one idle connection is dead, the others most likely are too.
        connection = await Connection.connect(autocommit=True, prepare_threshold=None, **self._parameters)
        return await _begun(connection, begin)

    async def _end(self, connection: Connection, batches: AsyncGenerator[Result]) -> None:
        clean = False
        try:
            with suppress(psycopg.Error, TimeoutError):
                async with asyncio.timeout(STOP_SECONDS):
                    await batches.aclose()  # Cancels the query on the server if it is still running.
                    await connection.execute(END)
                    clean = connection.info.transaction_status == TransactionStatus.IDLE
        finally:
            if clean:
                self._idle.append(connection)
            else:
                await connection.close()


async def _begun(connection: Connection, begin: Composed) -> Connection:
    try:
        await connection.execute(begin)
    except BaseException:
        await connection.close()
        raise
    return connection


async def _batches(connection: Connection, sql: str) -> AsyncGenerator[Result]:
    # Only a query may stand in brackets, and a stream runs one statement, so no COMMIT can end READ ONLY.
    # A server-side cursor would do as much, but it rules out parallel plans.
    query = f"({sql.rstrip().rstrip(';')}\n)".encode()
    cursor = connection.cursor()
    batch = Batch()
    async with aclosing(cast(AsyncGenerator[Row], cursor.stream(query, size=CHUNK_ROWS))) as rows:
        async for row in rows:
            if batch.full:
                yield Result(_names(cursor), batch.rows)
                batch = Batch()
                await asyncio.sleep(0)  # Lets other tasks run, which a fast server would otherwise never do.
            batch.add(row)
    if batch.rows:
        yield Result(_names(cursor), batch.rows)
    else:  # An empty stream does not name its columns. Declaring a cursor does, and runs nothing.
        async with connection.cursor("columns") as declared:
            names = _names(await declared.execute(query))
        yield Result(names, [])


def _names(cursor: psycopg.AsyncCursor[Row]) -> tuple[str, ...]:
    return tuple(column.name for column in cursor.description or ())


def _explain(error: psycopg.Error) -> str:
    message = error.diag.message_primary or str(error)
    return " ".join(f"{message} {error.diag.message_hint or ''}".split())


def _take_settings(parameters: dict[str, Any]) -> Composed:
    """PgBouncer refuses `options` when connecting, so the settings in it are made in each transaction instead."""
    options = parameters.pop("options", "")
    if rest := OPTION.sub("", options).strip():
        parameters["options"] = rest
    settings = ((name.replace("-", "_"), re.sub(r"\\(.)", r"\1", value)) for name, value in OPTION.findall(options))
    return Composed([SET_LOCAL.format(name, value) for name, value in settings])


def _parse(address: str) -> dict[str, Any]:
    """Hides libpq's errors: they quote the URL, and may show part of an unescaped password as a host or a port."""
    with suppress(psycopg.ProgrammingError):
        given = conninfo_to_dict(f"postgresql://{address}")
        ports = str(given.get("port", "")).replace(",", "")
        if "@" not in f"{given.get('host')}{given.get('dbname')}" and (ports.isdigit() or not ports):
            return {**DEFAULTS, **given, "client_encoding": "utf8"}
    raise ValueError(
        "the warehouse URL must look like postgresql://user:password@host:5432/database, "
        "with @ / ? # % in the password percent-encoded"
    )
