"""A small warehouse with its cards, both written in the test."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import duckdb
import psycopg
import sqlglot

from knowledge.library import load_library
from knowledge.rights import Role
from pipeline.gate import approve
from warehouse.connect import connect
from warehouse.fetch import fetch
from warehouse.protocol import Warehouse
from warehouse.translate import translate

ENGINES = ["duckdb", "sqlite", "postgresql"]


@dataclass
class Carded:
    warehouse: Warehouse
    folder: Path

    @classmethod
    def of(cls, sql, folder, engine="duckdb", make_database=None):
        if engine == "postgresql":
            with psycopg.connect(url := make_database()) as connection:
                connection.execute(sql)
            return cls(connect(url), folder)
        with closing({"duckdb": duckdb, "sqlite": sqlite3}[engine].connect(folder / "data.db")) as connection:
            (connection.executescript if engine == "sqlite" else connection.execute)(sql)
        return cls(connect(f"{engine}:///{folder / 'data.db'}"), folder)

    async def load(self, cards, **role):
        """`cards` are YAML documents, with `---` between them."""
        for old in self.folder.glob("*.yaml"):
            old.unlink()
        for number, card in enumerate(cards.split("\n---\n")):
            (self.folder / f"{number}.yaml").write_text(card, encoding="utf-8")
        return await (await load_library(self.folder, self.warehouse, self.folder / "cache")).view(Role(**role))

    async def rows(self, sql, knowledge):
        """Through the gate, as a compiled query goes."""
        kinds = {name: kind for table in knowledge.tables.values() for name, kind in table.kinds.items()}
        tree = translate(sqlglot.parse_one(sql, "postgres"), knowledge.dialect, kinds)
        return sorted((await fetch(self.warehouse, approve(tree, knowledge).sql)).rows, key=repr)
