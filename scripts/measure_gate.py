"""How much real SQL the gate refuses, and whether what it accepts still gives the same result.

    python -m scripts.measure_gate DEFOG SPIDER

DEFOG holds questions.jsonl ({"db", "sql"}) and db/NAME.sql, PostgreSQL dumps.
SPIDER holds predictions.jsonl ({"db", "predicted"}) and db/NAME.sqlite.
"""

import asyncio
import json
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

import psycopg
from psycopg.sql import SQL, Identifier
from sqlglot import exp

from knowledge.cards import Card, Column
from knowledge.knowledge import Knowledge
from knowledge.names import Names
from knowledge.tables import Table
from knowledge.values import ValueIndex
from onboarding.declared import declared_in_catalogue
from pipeline.gate import Refused, approve, parse
from scripts.services import postgres_server
from warehouse.connect import connect
from warehouse.fetch import fetch
from warehouse.protocol import Limits, Warehouse, WarehouseError

LIMITS = Limits(seconds=10, rows=10**6)
LIST_TABLES = {
    "postgres": "SELECT tablename, nullif(schemaname, 'public') FROM pg_tables"
    " WHERE schemaname NOT IN ('pg_catalog', 'information_schema')",
    "sqlite": "SELECT name, NULL FROM sqlite_master WHERE type = 'table'",
}


async def everything_in(warehouse: Warehouse) -> Knowledge:
    """A card for each table, with every column visible and the table's declared key.

    A row condition that every row meets makes the gate rewrite each table, as it does for a restricted role.
    """
    tables = {}
    for name, schema in (await fetch(warehouse, LIST_TABLES[warehouse.dialect])).rows:
        node = exp.table_(name, schema, quoted=True)
        kinds = await warehouse.describe(node.copy())
        columns = {column: Column(title=column, role="id") for column in kinds}
        keys = (await declared_in_catalogue(node, warehouse)).keys
        card = Card(table=name, title=name, columns=columns, key=keys[0] if keys else ())
        tables[name] = Table(card, node, kinds, tuple(kinds), condition=exp.true())
    return Knowledge(warehouse.dialect, tables, Names(tables), ValueIndex(tables, {}), (), "")


async def verdict(sql: str, warehouse: Warehouse, knowledge: Knowledge) -> str:
    try:
        direct = await fetch(warehouse, sql, LIMITS)
    except WarehouseError:
        return "not runnable"
    try:
        gated = await fetch(warehouse, approve(parse(sql, warehouse.dialect), knowledge).sql, LIMITS)
    except (Refused, WarehouseError) as error:
        print(f"{error}\n    {sql}", file=sys.stderr)
        return "refused" if isinstance(error, Refused) else "failed after the gate"
    if Counter(map(repr, gated.rows)) != Counter(map(repr, direct.rows)):
        print(f"Other rows\n    {sql}", file=sys.stderr)
        return "other rows"
    if gated.columns != direct.columns:
        print(f"{direct.columns} became {gated.columns}\n    {sql}", file=sys.stderr)
        return "same rows, other column names"
    return "same rows"


async def verdicts(url: str, queries: Iterable[str]) -> Counter[str]:
    warehouse = connect(url)
    try:
        knowledge = await everything_in(warehouse)
        return Counter([await verdict(sql, warehouse, knowledge) for sql in queries])
    finally:
        await warehouse.close()


def by_database(file: Path, key: str) -> dict[str, list[str]]:
    queries = defaultdict(list)
    for line in map(json.loads, file.read_text(encoding="utf-8").splitlines()):
        queries[line["db"]].append(line[key])
    return queries


async def main(defog: Path, spider: Path) -> None:
    total = Counter[str]()
    with postgres_server() as server:
        for name, queries in by_database(defog / "questions.jsonl", "sql").items():
            url = server.url.removesuffix("postgres") + name
            with psycopg.connect(server.url, autocommit=True) as connection:
                connection.execute(SQL("CREATE DATABASE {}").format(Identifier(name)))
            with psycopg.connect(url) as connection:
                connection.execute((defog / "db" / f"{name}.sql").read_bytes())
            total += await verdicts(url, queries)
    print("defog:", dict(total))
    total.clear()
    for name, queries in by_database(spider / "predictions.jsonl", "predicted").items():
        total += await verdicts(f"sqlite:///{spider.absolute() / 'db' / name}.sqlite", queries)
    print("Spider:", dict(total))


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    asyncio.run(main(Path(sys.argv[1]), Path(sys.argv[2])))
