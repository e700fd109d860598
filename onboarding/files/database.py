"""Changing a DuckDB file that a running bot has open."""

import glob
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
from filelock import FileLock
from sqlglot import exp

from onboarding.files.sheet import FileError

ORIGIN = "Loaded from "  # Starts the comment of a table that a later load may replace.


class Draft:
    """A private copy of the database."""

    def __init__(self, connection: duckdb.DuckDBPyConnection, scratch: Path) -> None:
        self._connection = connection
        self._scratch = scratch
        keywords = "SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'type_function')"
        self.reserved: set[str] = {word for (word,) in connection.sql(keywords).fetchall()}

    def parquet(self, path: Path) -> duckdb.DuckDBPyRelation:
        return self._connection.read_parquet(glob.escape(str(path.resolve())), hive_partitioning=False)

    def rows(self, types: Sequence[str], columns: Sequence[Sequence[str | None]]) -> duckdb.DuckDBPyRelation:
        # Through a file, as DuckDB inserts Python values a hundred times slower than it reads them.
        path, names = self._scratch / "rows.jsonl", [f"c{index}" for index in range(len(types))]
        with path.open("w", encoding="utf-8") as file:
            for row in zip(*columns, strict=True):
                print(json.dumps(dict(zip(names, row, strict=True))), file=file)
        texts = self._connection.read_json(
            glob.escape(str(path)), columns=dict.fromkeys(names, "VARCHAR"), hive_partitioning=False
        )
        casts = [exp.cast(name, kind, dialect="duckdb").as_(name) for name, kind in zip(names, types, strict=True)]
        return texts.project(*(duckdb.SQLExpression(cast.this.sql("duckdb")).alias(cast.alias) for cast in casts))

    def put(self, table: str, names: Sequence[str], source: duckdb.DuckDBPyRelation, file: str) -> int:
        """Creates or replaces a table, and returns its row count."""
        if table in (comments := self._comments()) and not (comments[table] or "").startswith(ORIGIN):
            raise FileError(
                f"the database already has a table {table!r} that no file was loaded into. Rename the file."
            )
        target = exp.table_(table, quoted=True)
        renamed = (
            exp.column(old, quoted=True).as_(new, quoted=True) for old, new in zip(source.columns, names, strict=True)
        )
        self._connection.register("loaded rows", source)
        rows = exp.select(*renamed).from_(exp.table_("loaded rows", quoted=True))
        create = exp.Create(this=target, kind="TABLE", replace=True, expression=rows)
        [(count,)] = self._connection.execute(create.sql("duckdb")).fetchall()
        comment = exp.Comment(this=target.copy(), kind="TABLE", expression=exp.Literal.string(ORIGIN + file))
        self._connection.execute(comment.sql("duckdb"))
        return int(count)

    def has(self, table: str) -> bool:
        return table in self._comments()

    def _comments(self) -> Mapping[str, str | None]:
        query = "SELECT lower(table_name), table_comment FROM information_schema.tables WHERE table_schema = 'main'"
        return dict(self._connection.sql(query).fetchall())


@contextmanager
def replacing(database: Path) -> Iterator[Draft]:
    """A copy that takes the database's place in one step, and only if the block ends well."""
    database = database.resolve()
    database.parent.mkdir(parents=True, exist_ok=True)
    log = Path(f"{database}.wal")
    with FileLock(f"{database}.lock"), tempfile.TemporaryDirectory(dir=database.parent, prefix=".load-") as scratch:
        copy = Path(scratch) / "copy.duckdb"
        if database.exists():
            _refuse_if_in_use(database)
            shutil.copy(database, copy)
            if log.exists():  # Left by a writer that crashed, with changes that it had committed.
                shutil.copy(log, f"{copy}.wal")
        with duckdb.connect(copy) as connection:
            yield Draft(connection, Path(scratch))
        copy.replace(database)
        log.unlink(missing_ok=True)


def _refuse_if_in_use(database: Path) -> None:
    """Readers do no harm, but a writer's later changes would be lost."""
    try:
        with duckdb.connect() as probe:
            probe.execute(
                f"ATTACH {exp.Literal.string(str(database)).sql('duckdb')} AS probed (TYPE DUCKDB, READ_ONLY)"
            )
    except duckdb.Error as error:
        raise FileError(f"{database} is open for writing, or is not a DuckDB file: {error}") from None
