"""A small warehouse with awkward values, and queries that must mean the same on every engine."""

import re
from decimal import Decimal
from pathlib import Path

import duckdb
import psycopg
import pytest
import sqlglot
import yaml

from pipeline.gate import approve
from warehouse.fetch import fetch
from warehouse.translate import translate

SCRIPT = r"""
CREATE TABLE facts (id INTEGER, day DATE, paid DATE, moment TIMESTAMP, "Город" VARCHAR, flag BOOLEAN,
                    units INTEGER, amount DECIMAL(14, 2), weight DOUBLE);
INSERT INTO facts VALUES
  (1, '2024-01-31', '2024-03-01', '2024-01-31 23:59:59', 'Омск', true, 3, 10.10, 0.12345),
  (2, '2024-02-29', '2024-02-29', '2024-02-29 08:30:00', 'Омск', false, 0, 100.00, 2.5),
  (3, '2024-12-29', '2025-01-10', '2024-12-29 23:00:00', 'Тверь', NULL, 2, -0.07, 1e-3),
  (4, '2024-12-30', NULL, '2024-12-30 00:00:00', NULL, true, NULL, 33.33, NULL),
  (5, '2025-05-31', '2025-06-01', '2024-12-30 15:45:10', 'O''Hare \ [2]', false, 7, NULL, 7),
  (6, NULL, NULL, NULL, 'Oslo', NULL, 1, 5.00, 1.5);
CREATE TABLE "Places" ("order" INTEGER, "Name" VARCHAR);
INSERT INTO "Places" VALUES (10, 'Омск'), (20, 'Сочи');
CREATE TABLE imports (id INTEGER, code BIGINT, iso VARCHAR, dotted VARCHAR, yr SMALLINT, mon BIGINT, ratio DOUBLE,
                      label VARCHAR);
INSERT INTO imports VALUES
  (1, 20240229, '2024-02-29', '29.02.2024', 2024, 2, 'NaN', ' СКИДКА 5% '),
  (2, 19611201, '2024-12-01 10:30:00', '1.2.2024', 1961, 12, 'Infinity', 'скидка 50'),
  (3, 0, '', '03.04.2025 0:00:00', NULL, 1, '-Infinity', 'Ёж_a!\b*'),
  (4, NULL, NULL, NULL, 2025, NULL, 2.5, chr(160) || 'ЁжXa' || chr(9));
"""
KINDS = {
    "id": "integer", "day": "date", "paid": "date", "moment": "timestamp", "Город": "text", "flag": "boolean",
    "units": "integer", "amount": "number", "weight": "number",
}  # fmt: skip
_TEXT = (Path(__file__).parents[1] / "warehouse" / "meanings.sql").read_text(encoding="utf-8")
QUERIES = [
    pytest.param(sql, id=name) for name, sql in re.findall(r"^-- (.+)\n((?:SELECT|WITH)[^;]+);", _TEXT, re.MULTILINE)
]


def build(folder):
    path = folder / "meanings.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute(SCRIPT)
    return path


def expected(postgres_url, sql):
    """PostgreSQL's own answer, with none of our code. Only `/` differs, so it gets an operator of its own."""
    with psycopg.connect(postgres_url, options="-c TimeZone=UTC") as connection:
        connection.execute("CREATE SCHEMA exact; SET search_path = exact, pg_catalog, public")
        for left in ("int", "bigint", "numeric"):
            for right in ("int", "bigint", "numeric"):
                connection.execute(f"""
                    CREATE FUNCTION divide({left}, {right}) RETURNS numeric LANGUAGE sql
                        AS 'SELECT numeric_div($1, NULLIF($2, 0))';
                    CREATE OPERATOR / (LEFTARG = {left}, RIGHTARG = {right}, FUNCTION = divide)""")
        rows = connection.execute(sql).fetchall()
        connection.rollback()
    return [tuple(close_to(cell) for cell in row) for row in rows]


def write_cards(folder):
    imports = ("id", "code", "iso", "dotted", "yr", "mon", "ratio", "label")
    for table, columns in {"facts": KINDS, "Places": ("order", "Name"), "imports": imports}.items():
        card = {"table": table, "title": table, "columns": {name: {"title": name, "role": "id"} for name in columns}}
        (folder / f"{table}.yaml").write_text(yaml.safe_dump(card), encoding="utf-8")
    return folder


async def answer(warehouse, knowledge, sql):
    """The way that the compiler's trees go: translated, then through the gate."""
    tree = translate(sqlglot.parse_one(sql, read="postgres"), warehouse.dialect, KINDS)
    result = await fetch(warehouse, approve(tree, knowledge).sql)
    assert len(result.columns) == len(tree.selects)
    return [tuple(float(cell) if isinstance(cell, Decimal) else cell for cell in row) for row in result.rows]


def close_to(cell):
    return pytest.approx(float(cell), rel=1e-12, abs=0) if isinstance(cell, Decimal | float) else cell
