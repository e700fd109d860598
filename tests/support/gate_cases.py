"""A small warehouse with a hidden column and a table that has no card, and SQL to accept or refuse on it."""

import json
from collections import Counter
from pathlib import Path

import duckdb
import psycopg
import yaml

from pipeline.gate import approve, parse
from warehouse.fetch import fetch

DATA = Path(__file__).with_name("gate_data")
CARDS = DATA / "knowledge"
POSTGRES_CASES = [json.loads(line) for line in (DATA / "cases.jsonl").read_text(encoding="utf-8").splitlines()]
BY_DIALECT = yaml.safe_load((DATA / "dialects.yaml").read_bytes())
TYPES = {23: "INTEGER", 20: "BIGINT", 25: "VARCHAR", 1082: "DATE", 1700: "DECIMAL(12, 2)"}  # By PostgreSQL's oid.


def cases(verdict, *dialects):
    return [(dialect, sql) for dialect in dialects for group in ("all", dialect) for sql in BY_DIALECT[group][verdict]]


def fill_postgres(url):
    with psycopg.connect(url) as connection:
        connection.execute((DATA / "schema.sql").read_bytes())
    return url


def to_duckdb(postgres_url, path):
    with psycopg.connect(postgres_url) as source, duckdb.connect(path) as target:
        for table in ("stores", "receipts", "payroll"):
            rows = source.execute(f"SELECT * FROM {table}")
            columns = ", ".join(f"{column.name} {TYPES[column.type_code]}" for column in rows.description)
            target.execute(f"CREATE TABLE {table} ({columns})")
            file = path.with_name(f"{table}.csv")
            with source.cursor().copy(f"COPY {table} TO STDOUT (FORMAT csv)") as copy:
                file.write_bytes(b"".join(copy))
            target.execute(f"COPY {table} FROM '{file}' (HEADER false)")
    return path


async def gated(sql, warehouse, knowledge):
    return await fetch(warehouse, approve(parse(sql, warehouse.dialect), knowledge).sql)


def bag(result):
    return Counter(map(repr, result.rows))


async def assert_unchanged(sql, warehouse, knowledge):
    direct, through = await fetch(warehouse, sql), await gated(sql, warehouse, knowledge)
    assert bag(through) == bag(direct)
    assert through.columns == direct.columns
