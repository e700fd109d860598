"""The demo, or a part of it, in another engine.

`tables` maps a table to its columns, or to None for all of them; the default is every table whole, which takes a
while. `where` maps a table to a condition in DuckDB's SQL.
"""

import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

import duckdb
import psycopg
from sqlglot import exp


def parts(path, tables=None, where=None):
    """Each table's name and a DuckDB relation with its chosen rows and columns."""
    with duckdb.connect() as source:
        source.execute(f"ATTACH {exp.convert(str(path)).sql()} AS source (READ_ONLY); USE source")
        for name, columns in (tables or {name: None for (name,) in source.sql("SHOW TABLES").fetchall()}).items():
            relation = source.table(name).filter((where or {}).get(name, "true"))
            yield name, relation.select(", ".join(f'"{column}"' for column in columns)) if columns else relation


def create_table(name, relation, dialect):
    columns = [
        exp.ColumnDef(this=exp.to_identifier(column, quoted=True), kind=exp.DataType.build(str(kind), dialect="duckdb"))
        for column, kind in zip(relation.columns, relation.types, strict=True)
    ]
    return exp.Create(kind="TABLE", this=exp.Schema(this=exp.table_(name, quoted=True), expressions=columns)).sql(
        dialect
    )


def to_postgres(path, url, tables=None, where=None):
    with psycopg.connect(url) as target, TemporaryDirectory() as folder:
        for name, relation in parts(path, tables, where):
            file = Path(folder, "rows.csv")
            relation.write_csv(str(file), header=False)
            target.execute(create_table(name, relation, "postgres"))
            with file.open("rb") as rows, target.cursor().copy(f'COPY "{name}" FROM STDIN (FORMAT csv)') as copy:
                while block := rows.read(2**20):
                    copy.write(block)
            target.execute(f'ANALYZE "{name}"')
    return url


def to_sqlite(path, file, tables=None, where=None):
    stored_as = {"date": "VARCHAR", "timestamp": "VARCHAR", "decimal": "DOUBLE"}
    with closing(sqlite3.connect(file)) as target, target:
        for name, relation in parts(path, tables, where):
            columns = list(zip(relation.columns, relation.types, strict=True))
            declared = ", ".join(f'"{column}" {kind}' for column, kind in columns)
            target.execute(f'CREATE TABLE "{name}" ({declared})')
            casts = ", ".join(f'CAST("{column}" AS {stored_as.get(kind.id, kind)})' for column, kind in columns)
            places = ", ".join("?" * len(columns))
            target.executemany(f'INSERT INTO "{name}" VALUES ({places})', relation.select(casts).fetchall())
    return f"sqlite:///{file}"
