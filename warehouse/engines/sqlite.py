"""An SQLite file. Each query opens it anew, which is cheap, and sees a replaced file at once."""

import re
import sqlite3
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from datetime import date, datetime
from typing import Any

from sqlglot import exp

from warehouse.engines import files
from warehouse.engines.blocking import BlockingAdapter, RowStream, RunningQuery
from warehouse.engines.sqlite_functions import add_functions
from warehouse.fetch import fetch
from warehouse.kinds import kind_of
from warehouse.protocol import Kind, Limits, QueryFailed, WarehouseDown

SAMPLE_ROWS = 200
ISO_MOMENT = re.compile(rb"\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.+Z-]*)?")
READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
UNREADABLE = {sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_BUSY}
KINDS_OF_VALUES: dict[frozenset[type], Kind] = {
    frozenset({date}): "date",
    frozenset({datetime}): "timestamp",
    frozenset({date, datetime}): "timestamp",
    frozenset({str}): "text",
    frozenset({int}): "integer",
    frozenset({float}): "number",
    frozenset({int, float}): "number",
}


class Adapter(BlockingAdapter):
    dialect = "sqlite"

    def __init__(self, address: str, timezone: str, connections: int) -> None:
        super().__init__(connections)
        self._path = files.file_path(address, "sqlite")

    def stamp(self) -> str:
        log = self._path.with_name(f"{self._path.name}-wal")
        return f"sqlite:{self._path}:{files.version(self._path)}:{files.version(log)}"

    async def describe(self, table: exp.Table) -> Mapping[str, Kind]:
        """SQLite does not enforce a declared type, so the first rows are inspected too."""
        sample = await fetch(self, exp.select("*").from_(table).limit(SAMPLE_ROWS).sql(self.dialect))
        info = await fetch(self, f"PRAGMA table_xinfo({exp.convert(table.name).sql(self.dialect)})")
        declared = {name: kind_of(type_name, self.dialect) for _, name, type_name, *_ in info.rows}
        return {
            name: _kind(declared.get(name, "other"), [row[position] for row in sample.rows])
            for position, name in enumerate(sample.columns)
        }

    async def can_write(self) -> bool:
        return False

    async def close(self) -> None:
        """Nothing stays open between queries."""

    @contextmanager
    def _execute(self, query: RunningQuery) -> Iterator[RowStream]:
        files.require(self._path)
        try:
            opened = sqlite3.connect(f"{self._path.as_uri()}?mode=ro", uri=True, check_same_thread=False)
            with closing(opened) as connection:
                query.interrupt = lambda: _interrupt(connection)
                connection.text_factory = _text
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, Limits.bytes)
                connection.set_authorizer(_authorize)
                add_functions(connection)
                cursor = connection.execute(query.sql)
                yield tuple(column[0] for column in cursor.description or ()), cursor
        except sqlite3.Error as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in UNREADABLE:
                raise WarehouseDown(f"cannot read {self._path}: {error}") from error
            raise QueryFailed(str(error)) from error


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    """A read-only file still allows ATTACH, VACUUM INTO and temporary tables."""
    allowed = action in READING or (action, subject) == (sqlite3.SQLITE_PRAGMA, "table_xinfo")
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY


def _text(data: bytes) -> str | date:
    """Reads ISO text as a date, since SQLite has no date type. Stored text may be invalid UTF-8."""
    text = data.decode(errors="replace")
    if moment := ISO_MOMENT.fullmatch(data):
        with suppress(ValueError):
            return (datetime if moment[1] else date).fromisoformat(text)
    return text


def _kind(declared: Kind, values: list[Any]) -> Kind:
    found = KINDS_OF_VALUES.get(frozenset(type(value) for value in values if value is not None))
    if found is None or (found == "integer" and declared in ("boolean", "number")):
        return declared
    return found


def _interrupt(connection: sqlite3.Connection) -> None:
    with suppress(sqlite3.ProgrammingError):  # The query has just ended by itself.
        connection.interrupt()
