"""ClickHouse, over HTTP."""

import asyncio
import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from uuid import uuid4

import clickhouse_connect
from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError, OperationalError, StreamFailureError
from sqlglot import exp

from warehouse.deadline import CONNECT_SECONDS, STOP_SECONDS
from warehouse.engines import clickhouse_sources, servers
from warehouse.engines.blocking import BlockingAdapter, RowStream, RunningQuery
from warehouse.fetch import fetch
from warehouse.kinds import kind_of
from warehouse.protocol import Kind, QueryFailed, WarehouseDown

# ClickHouse's defaults give other figures than standard SQL does.
STANDARD_SQL = {
    "join_use_nulls": 1,
    "group_by_use_nulls": 1,
    "aggregate_functions_null_for_empty": 1,
    "prefer_column_name_to_alias": 1,
    "enable_positional_arguments": 1,
    "enable_extended_results_for_datetime_functions": 1,
    "final": 1,  # A ReplacingMergeTree keeps a row's old versions until a merge. Plain tables are not affected.
}
# A server's profile may return a partial result when a limit is hit. These settings make that an error.
WHOLE_OR_NOTHING = {f"{limit}_overflow_mode": "throw" for limit in ("timeout", "result", "read", "group_by", "sort")}
SOURCES = """
    SELECT database, table, name, type,
           (database, table) IN (SELECT database, name FROM system.tables WHERE engine = 'View' AND name IN %(names)s)
    FROM system.columns WHERE table IN %(names)s AND database IN %(databases)s ORDER BY position"""


class Adapter(BlockingAdapter):
    dialect = "clickhouse"

    def __init__(self, address: str, timezone: str, connections: int) -> None:
        super().__init__(connections)
        self._address = servers.parse(address, "clickhouse://user:password@host:8123/database", 8123)
        self._timezone = timezone
        self._client: Client | None = None

    def stamp(self) -> str:
        return f"clickhouse:{self._address}:{self._timezone}"

    async def describe(self, table: exp.Table) -> Mapping[str, Kind]:
        result = await fetch(self, f"DESCRIBE TABLE {table.sql(self.dialect)}")
        return {name: kind_of(type_name, self.dialect) for name, type_name, *_ in result.rows}

    async def can_write(self) -> bool:
        return _writable(await asyncio.to_thread(self._connected))

    async def close(self) -> None:
        if self._client:
            self._client.close()
            self._client = None

    @contextmanager
    def _execute(self, query: RunningQuery) -> Iterator[RowStream]:
        client = self._connected()
        query_id = uuid4().hex
        query.interrupt = lambda: _kill(client, query_id)
        settings = {
            **STANDARD_SQL,
            **WHOLE_OR_NOTHING,
            "session_timezone": self._timezone,
            "max_execution_time": math.ceil(query.seconds + STOP_SECONDS),
            "cancel_http_readonly_queries_on_client_close": 1,
            "query_id": query_id,
            **_distributed_joins(client),
        }
        try:
            sql = self._isolated(client, query.sql)
            if _writable(client):  # An account that is read-only may not set it.
                settings["readonly"] = 1 if sql == query.sql else 2  # Under 1, a subquery's settings are ignored.
            with client.query_rows_stream(sql, settings=settings, query_tz=self._timezone) as rows:
                # An empty result may come without the names of its columns.
                names = rows.source.column_names or (
                    column[0] for column in client.query(f"DESCRIBE ({sql}\n)", settings=settings).result_rows
                )
                try:
                    yield tuple(names), map(tuple, rows)
                except GeneratorExit:
                    _kill(client, query_id)  # Closing the response would read it to its end.
                    raise
        except StreamFailureError as error:
            raise QueryFailed(str(error)) from error
        except OperationalError as error:
            raise WarehouseDown(f"ClickHouse at {self._address}: {error}") from error
        except ClickHouseError as error:
            raise QueryFailed(str(error)) from error

    def _isolated(self, client: Client, sql: str) -> str:
        tree = clickhouse_sources.parse(sql)
        tables = clickhouse_sources.named_tables(tree)
        if not tables:
            return sql
        database, server_zone = client.query("SELECT currentDatabase(), serverTimezone()").result_rows[0]
        keys = [(table.db or database, table.name) for table in tables]
        sources = _sources(client, keys)
        account_settings = {name: client.server_settings[name].value for name in (*STANDARD_SQL, "session_timezone")}
        zone = None if server_zone == self._timezone else self._timezone
        changed = [
            clickhouse_sources.isolate(table, sources[key], account_settings, zone)
            for table, key in zip(tables, keys, strict=True)
            if key in sources
        ]
        return tree.sql(self.dialect) if any(changed) else sql

    def _connected(self) -> Client:
        address = self._address
        if self._client is None:
            try:
                self._client = clickhouse_connect.get_client(
                    host=address.host,
                    port=address.port,
                    username=address.user or "default",
                    password=address.password,
                    database=next(iter(address.path), None),
                    interface="https" if address.secure else "http",
                    ca_cert=address.ca,
                    client_name="askmart",
                    connect_timeout=CONNECT_SECONDS,
                    autogenerate_session_id=False,  # A session runs one query at a time.
                )
            except ClickHouseError as error:
                raise WarehouseDown(f"ClickHouse at {address}: {error}") from error
        return self._client


def _sources(client: Client, keys: list[tuple[str, str]]) -> dict[tuple[str, str], clickhouse_sources.TableInfo]:
    """Asked anew for each query, since a table may be replaced by a view at any time."""
    databases, names = zip(*keys, strict=True)
    types: dict[tuple[str, str, bool], dict[str, str]] = {}
    for database, table, column, type_name, is_view in client.query(
        SOURCES, {"databases": databases, "names": names}
    ).result_rows:
        types.setdefault((database, table, bool(is_view)), {})[column] = type_name
    return {key[:2]: clickhouse_sources.TableInfo(key[2], columns) for key, columns in types.items()}


def _distributed_joins(client: Client) -> dict[str, str]:
    """By default a join of two Distributed tables is refused. A company that has chosen a mode keeps it."""
    is_denied = client.server_settings["distributed_product_mode"].value == "deny"
    return {"distributed_product_mode": "global"} if is_denied else {}


def _writable(client: Client) -> bool:
    return bool(client.server_settings["readonly"].value == "0")


def _kill(client: Client, query_id: str) -> None:
    with suppress(ClickHouseError):  # If the server cannot be reached, its time limit ends the query.
        client.command("KILL QUERY WHERE query_id = %(id)s ASYNC", {"id": query_id})
