"""Trino, through the lower level of its client: the DB-API one cannot start a read-only transaction."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from sqlglot import exp
from trino.auth import BasicAuthentication
from trino.client import ClientSession, TrinoQuery, TrinoRequest
from trino.constants import HEADER_STARTED_TRANSACTION
from trino.exceptions import Error, HttpError, TrinoQueryError

from warehouse.deadline import CONNECT_SECONDS, STOP_SECONDS
from warehouse.engines import servers
from warehouse.engines.blocking import BlockingAdapter, Query, Rows
from warehouse.fetch import fetch
from warehouse.kinds import kind_of
from warehouse.protocol import Kind, QueryFailed, WarehouseDown

POLL_SECONDS = 30  # A coordinator answers each poll within a second or so, however long the query takes.
OUTAGES = {"SERVER_STARTING_UP", "SERVER_SHUTTING_DOWN", "NO_NODES_AVAILABLE", "TOO_MANY_REQUESTS_FAILED"}
FAULTS = (Error, HttpError, OSError)  # The errors of `requests` are OSErrors.


class Adapter(BlockingAdapter):
    dialect = "trino"

    def __init__(self, address: str, timezone: str, connections: int) -> None:
        super().__init__(connections)
        self._address = servers.parse(address, "trino://user:password@host:8443/catalog/schema", 8080)
        self._timezone = timezone
        if self._address.password and not self._address.secure:
            raise ValueError("Trino takes a password only over HTTPS: add ?secure=true to the warehouse URL")

    def stamp(self) -> str:
        return f"trino:{self._address}:{self._timezone}"

    async def describe(self, table: exp.Table) -> Mapping[str, Kind]:
        result = await fetch(self, exp.Describe(this=table.copy()).sql(self.dialect))
        return {name: kind_of(type_name, self.dialect) for name, type_name, *_ in result.rows}

    async def can_write(self) -> bool:
        """Trino does not show its access rules, so this cannot be ruled out."""
        return True

    async def close(self) -> None:
        """Nothing stays open between queries."""

    @contextmanager
    def _execute(self, query: Query) -> Iterator[Rows]:
        try:
            with self._transaction(query.seconds) as request:
                running = TrinoQuery(request, query.sql)
                query.interrupt = lambda: _cancel(running)
                try:
                    rows = running.execute()
                    yield tuple(column["name"] for column in running.columns or ()), map(tuple, rows)
                finally:
                    _cancel(running)
        except TrinoQueryError as error:
            raise (WarehouseDown if error.error_name in OUTAGES else QueryFailed)(error.message) from error
        except FAULTS as error:
            raise WarehouseDown(f"Trino at {self._address}: {error}") from error

    @contextmanager
    def _transaction(self, seconds: float) -> Iterator[TrinoRequest]:
        address = self._address
        catalog, schema, *_ = (*address.path, None, None)
        user = address.user or "askmart"
        session = ClientSession(
            user,
            catalog=catalog,
            schema=schema,
            source="askmart",
            properties={"query_max_run_time": f"{math.ceil(seconds + STOP_SECONDS)}s"},
            transaction_id="NONE",
            timezone=self._timezone,
        )
        with TrinoRequest.http.Session() as http:
            http.verify = address.ca or True
            request = TrinoRequest(
                address.host,
                address.port,
                session,
                http_session=http,
                http_scheme="https" if address.secure else "http",
                auth=BasicAuthentication(user, address.password) if address.password else None,
                max_attempts=2,
                request_timeout=(CONNECT_SECONDS / 2, POLL_SECONDS),
            )
            request.transaction_id = _start_read_only(request)
            try:
                yield request
            finally:
                with suppress(*FAULTS):  # A failed query has already ended its transaction.
                    list(TrinoQuery(request, "ROLLBACK").execute())


def _start_read_only(request: TrinoRequest) -> str:
    response = request.post("START TRANSACTION READ ONLY")
    started = response.headers.get(HEADER_STARTED_TRANSACTION)
    while next_uri := request.process(response).next_uri:
        response = request.get(next_uri)
        started = started or response.headers.get(HEADER_STARTED_TRANSACTION)
    if not started:
        raise WarehouseDown("Trino did not start a read-only transaction")
    return str(started)


def _cancel(running: TrinoQuery) -> None:
    if not running.cancelled:
        with suppress(*FAULTS):  # The server's own time limit ends what cannot be reached.
            running.cancel()
