"""The demo on PostgreSQL, with its cards and its cases."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import duckdb
import psycopg
import sqlglot
import yaml
from psycopg.sql import SQL, Identifier

from askmart import demo
from scripts import services
from scripts.bench.stand import Stand

CASES = (demo.CASES, Path(__file__).with_name("analyst.jsonl"))  # All are model-written.


@dataclass(frozen=True)
class Case:
    question: str
    sql: str  # The gold, in PostgreSQL's dialect.


def cases(level: str, form: str | None = None) -> list[Case]:
    """Those of one turn that expect an answer."""
    found = [json.loads(line) for path in CASES for line in path.read_text(encoding="utf-8").splitlines()]
    return [
        Case(turn["say"], sqlglot.transpile(turn["sql"], "duckdb", "postgres")[0])
        for case in found
        for turn in case["turns"]
        if case["level"] == level and turn["expect"] == "answer" and form in (None, turn.get("format"))
    ]


def cards() -> list[dict[str, Any]]:
    return [yaml.safe_load(path.read_bytes()) for path in sorted(demo.CARDS.glob("*.yaml"))]


def warehouse(stand: Stand) -> str:
    """With an index on each table's date."""
    return stand.database("retail", demo.SCRIPT.read_text(encoding="utf-8"), partial(fill, receipts=None))


def fill(target: psycopg.Connection, receipts: int | None) -> None:
    """`receipts` makes the demo smaller."""
    with duckdb.connect() as source, TemporaryDirectory(dir=services.CACHE) as folder:
        source.execute("SET VARIABLE receipts = ?", [receipts])
        source.execute(demo.SCRIPT.read_text(encoding="utf-8"))
        for name, ddl in source.sql("SELECT table_name, sql FROM duckdb_tables() WHERE NOT temporary").fetchall():
            file = Path(folder, "rows.csv")
            source.table(name).write_csv(str(file), header=False)
            target.execute(sqlglot.transpile(ddl, "duckdb", "postgres")[0].encode())
            load = SQL("COPY {} FROM STDIN (FORMAT csv)").format(Identifier(name))
            with file.open("rb") as rows, target.cursor().copy(load) as copy:
                while block := rows.read(2**20):
                    copy.write(block)
    for card in cards():
        for table in (card["table"], *(rollup["table"] for rollup in card.get("rollups", ()))):
            target.execute(SQL("CREATE INDEX ON {} ({})").format(Identifier(table), Identifier(card["time"])))
