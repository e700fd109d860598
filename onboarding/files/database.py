"""Changing a DuckDB file that a running bot has open."""

import glob
import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

import duckdb
from filelock import FileLock
from sqlglot import exp

from onboarding.files.messages import FileError, Note
from onboarding.files.sql import call, column, select, tree

ORIGIN = "Loaded from "  # Starts the comment of a table that a later load may change.
MEMORY_LIMIT = "500MB"  # What does not fit goes to disk, beside the copy.


class Copy:
    """A private copy of the database, with a folder for scratch files."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, scratch: Path) -> None:
        self._connection, self._numbers = connection, count()
        self.scratch = scratch
        keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
        self.reserved: set[str] = {word for (word,) in connection.sql(keywords).fetchall()}

    def fetch(self, statement: exp.Expr) -> list[Any]:
        return self._connection.execute(statement.sql("duckdb")).fetchall()

    def rows(self, table: str) -> exp.Select:
        return exp.select("*").from_(exp.table_(table, quoted=True))

    def count(self, rows: exp.Query) -> int:
        return int(self.fetch(select([("rows", exp.Count(this=exp.Star()))], rows))[0][0])

    def types(self, rows: exp.Query) -> dict[str, str]:
        relation = self._connection.sql(rows.sql("duckdb"))
        return dict(zip(relation.columns, map(str, relation.types), strict=True))

    def keep(self, rows: exp.Query) -> exp.Select:
        """Runs a query once, and gives one that reads its result."""
        table = exp.table_(f"kept {next(self._numbers)}", quoted=True)
        temporary = exp.Properties(expressions=[exp.TemporaryProperty()])
        self.fetch(exp.Create(this=table, kind="TABLE", expression=rows.copy(), properties=temporary))
        return self.rows(table.name)

    def texts(self, names: Sequence[str], rows: Iterable[Sequence[str | None]]) -> exp.Select:
        # Through a file, as DuckDB inserts Python values a hundred times slower than it reads them.
        path = self.scratch / "rows.jsonl"
        with path.open("w", encoding="utf-8") as file:
            file.writelines(json.dumps(row) + "\n" for row in rows)
        options = "format = 'newline_delimited', records = false, columns = {'cells': 'VARCHAR[]'}"
        source = exp.Table(this=tree(f"read_json($path, {options}, hive_partitioning = false)", path=pattern(path)))
        cells = [(name, call("list_extract", column("cells"), number)) for number, name in enumerate(names, 1)]
        return self.keep(select(cells, source))

    def put(self, table: str, rows: exp.Query, origin: str) -> int:
        """Creates or replaces a table, and returns its row count."""
        if table in _comments(self._connection) and table not in self.loaded():
            raise FileError(Note("foreign_table", table=table))
        target = exp.table_(table, quoted=True)
        [(stored,)] = self.fetch(exp.Create(this=target, kind="TABLE", replace=True, expression=rows.copy()))
        self.fetch(exp.Comment(this=target.copy(), kind="TABLE", expression=exp.Literal.string(ORIGIN + origin)))
        return int(stored)

    def drop(self, table: str) -> None:
        self.fetch(tree("DROP TABLE $table", table=exp.to_identifier(table, quoted=True)))

    def loaded(self) -> list[str]:
        return list(_origins(self._connection))

    def is_empty(self) -> bool:
        return not self._connection.sql("FROM information_schema.tables").fetchall()


def loaded_tables(database: Path) -> Mapping[str, str]:
    """The tables that came from files, each with the names of the files last loaded into it."""
    if not database.exists():
        return {}
    with _reading(database) as connection:
        return _origins(connection)


def _origins(connection: duckdb.DuckDBPyConnection) -> dict[str, str]:
    return {name: text.removeprefix(ORIGIN) for name, text in _comments(connection).items() if text.startswith(ORIGIN)}


def _comments(connection: duckdb.DuckDBPyConnection) -> dict[str, str]:
    query = "SELECT lower(table_name), table_comment FROM information_schema.tables WHERE table_schema = 'main'"
    return {name: comment or "" for name, comment in sorted(connection.sql(query).fetchall())}


def pattern(path: Path) -> str:
    """DuckDB takes a file's name as a glob."""
    return glob.escape(str(path.resolve()))


@contextmanager
def replacing(database: Path) -> Iterator[Copy]:
    """A copy that takes the database's place in one step, and only if the block ends well."""
    database = database.resolve()
    database.parent.mkdir(parents=True, exist_ok=True)
    log = Path(f"{database}.wal")
    with FileLock(f"{database}.lock"), tempfile.TemporaryDirectory(dir=database.parent, prefix=".load-") as scratch:
        copy = Path(scratch) / "copy.duckdb"
        if database.exists():
            _reading(database).close()  # This fails beside a writer, whose later changes would be lost.
            shutil.copy(database, copy)
            if log.exists():  # Left by a writer that crashed, with changes that it had committed.
                shutil.copy(log, f"{copy}.wal")
        with duckdb.connect(copy, config={"memory_limit": MEMORY_LIMIT}) as connection:
            connection.execute("SET enable_progress_bar = false")
            yield Copy(connection, Path(scratch))
        copy.replace(database)
        log.unlink(missing_ok=True)


def _reading(database: Path) -> duckdb.DuckDBPyConnection:
    connection = duckdb.connect()
    try:
        path = exp.Literal.string(str(database)).sql("duckdb")
        return connection.execute(f"ATTACH {path} AS opened (TYPE DUCKDB, READ_ONLY)")
    except duckdb.Error as error:
        connection.close()
        raise FileError(Note("in_use", database=database, error=error)) from None
