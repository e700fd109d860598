"""Trino. No transaction is started, because a gateway could not keep one on a single cluster."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from sqlglot import Dialect, TokenType, exp
from sqlglot.errors import TokenError
from trino.auth import Authentication, BasicAuthentication, JWTAuthentication
from trino.client import ClientSession, TrinoQuery, TrinoRequest
from trino.exceptions import Error, HttpError, TrinoQueryError

from warehouse.deadline import CONNECT_SECONDS, STOP_SECONDS
from warehouse.engines import servers
from warehouse.engines.blocking import BlockingAdapter, RowStream, RunningQuery
from warehouse.fetch import fetch
from warehouse.kinds import kind_of
from warehouse.protocol import Kind, QueryFailed, WarehouseDown

POLL_SECONDS = 30  # A coordinator answers each poll within a second or so, however long the query takes.
OUTAGES = {"SERVER_STARTING_UP", "SERVER_SHUTTING_DOWN", "NO_NODES_AVAILABLE", "TOO_MANY_REQUESTS_FAILED"}
FAULTS = (Error, HttpError, OSError)  # The errors of `requests` are OSErrors.
CREDENTIALS = ("token", "token_file", "cert", "key")
# Trino runs one statement at a time, and none that begins like this can write.
READING = {TokenType.SELECT, TokenType.WITH, TokenType.L_PAREN, TokenType.DESCRIBE}


class Adapter(BlockingAdapter):
    dialect = "trino"

    def __init__(self, address: str, timezone: str, connections: int) -> None:
        super().__init__(connections)
        self._address = servers.parse(address, "trino://user:password@host:8443/catalog/schema", 8080, CREDENTIALS)
        self._timezone = timezone
        options = self._address.options
        self._has_identity = any(name in options for name in CREDENTIALS)
        if (self._address.password or self._has_identity) and not self._address.secure:
            raise ValueError("Trino takes credentials only over HTTPS: add ?secure=true to the warehouse URL")
        if sum(map(bool, (self._address.password, options.get("token"), options.get("token_file")))) > 1:
            raise ValueError("the warehouse URL may have only one of a password, token and token_file")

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
    def _execute(self, query: RunningQuery) -> Iterator[RowStream]:
        _require_reading(query.sql)
        try:
            with self._request(query.seconds) as request:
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
    def _request(self, seconds: float) -> Iterator[TrinoRequest]:
        address = self._address
        catalog, schema, *_ = (*address.path, None, None)
        user = address.user or (None if self._has_identity else "askmart")  # A token or a certificate names its user.
        session = ClientSession(
            user,  # type: ignore[arg-type]
            catalog=catalog,
            schema=schema,
            source="askmart",
            properties={"query_max_run_time": f"{math.ceil(seconds + STOP_SECONDS)}s"},
            timezone=self._timezone,
        )
        with TrinoRequest.http.Session() as http:
            if address.ca:  # Set on the session, it would give way to REQUESTS_CA_BUNDLE.
                http.request = partial(http.request, verify=address.ca)  # type: ignore[method-assign]
            if certificate := address.options.get("cert"):
                http.cert = (certificate, address.options["key"]) if "key" in address.options else certificate
            yield TrinoRequest(
                address.host,
                address.port,
                session,
                http_session=http,
                http_scheme="https" if address.secure else "http",
                auth=_authentication(address),
                max_attempts=2,
                request_timeout=(CONNECT_SECONDS / 2, POLL_SECONDS),
            )


def _authentication(address: servers.Address) -> Authentication | None:
    if file := address.options.get("token_file"):  # Read for each query, so that a renewed token is picked up.
        return JWTAuthentication(Path(file).expanduser().read_text("utf-8-sig").strip())
    if token := address.options.get("token"):
        return JWTAuthentication(token)
    return BasicAuthentication(address.user or "askmart", address.password) if address.password else None


def _require_reading(sql: str) -> None:
    try:
        tokens = Dialect.get_or_raise("trino").tokenize(sql)
    except TokenError as error:
        raise QueryFailed(str(error)) from error
    # sqlglot nests comments and Trino does not, so the two might not agree on the first word after one.
    if not tokens or tokens[0].token_type not in READING or sql[: tokens[0].start].strip():
        raise QueryFailed("the connection is read-only: only a query may run")


def _cancel(running: TrinoQuery) -> None:
    if not running.cancelled:
        with suppress(*FAULTS):  # If the server cannot be reached, its time limit ends the query.
            running.cancel()
