"""The checks of a query's logic: each fault, and the right queries that lie nearest to it."""

import sqlite3
from contextlib import closing
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
import yaml

from pipeline.gate import parse
from pipeline.link import link
from pipeline.link.readings import readings
from pipeline.model.crosscheck import differences, facts_of_sql, read_message
from pipeline.model.prompt import prompt
from pipeline.model.selection import select
from pipeline.rawsql.checks import faults
from pipeline.rawsql.lineage import Lineage
from pipeline.turn.context import Context
from scripts.retrieval import demo_questions
from warehouse.connect import connect

CASES = yaml.safe_load(Path(__file__).with_name("checks.yaml").read_text(encoding="utf-8"))
MAY = "sale_date BETWEEN '2025-05-01' AND '2025-05-31'"


def found(case, context, dialect="postgres", **fields):
    """With no question, only the faults of the SQL itself."""
    question, sql = ("", case) if isinstance(case, str) else case
    context = replace(context, knowledge=replace(context.knowledge, dialect=dialect))
    lineage = Lineage(parse(sql.replace("$MAY", MAY), dialect), context)
    if not question:
        return faults(lineage, **fields)
    message = read_message(question, tuple(readings(question, context)), context)
    return faults(lineage, all_time="все время" in question) + differences(message, facts_of_sql(lineage))


@pytest.mark.parametrize(("told", "case"), [(told, case) for told, cases in CASES["faulty"].items() for case in cases])
def test_a_fault_is_found(context, told, case):
    assert told in "\n".join(found(case, context))


@pytest.mark.parametrize("case", CASES["sound"])
def test_a_right_query_passes(context, case):
    assert found(case, context) == []


def test_the_demo_s_gold_queries_are_refused_rarely(context):
    told = [found((case.question, case.sql), context, "duckdb") for case in demo_questions()]
    assert sum(map(bool, told)) <= 0.02 * len(told), list(filter(None, told))


def test_the_whole_history_may_be_read_on_purpose(context):
    assert found("SELECT SUM(sales) FROM receipts", context, all_time=True) == []


def test_an_engine_that_keeps_the_fraction_may_divide_integers(context):
    assert found("SELECT SUM(staff_count) / COUNT(*) FROM stores", context, "duckdb") == []


@pytest.fixture
def dated_stores(context):
    """As if the lookup table needed a period too, like the orders that complaints are joined to."""
    tables = context.knowledge.tables
    stores = replace(tables["stores"], card=tables["stores"].card.model_copy(update={"period": "required"}))
    return replace(context, knowledge=replace(context.knowledge, tables={**tables, "stores": stores}))


@pytest.mark.parametrize(
    ("source", "faulty"),
    [
        ("receipts r JOIN stores s ON s.store_id = r.store_id WHERE $MAY", False),
        ("receipts r LEFT JOIN stores s USING (store_id) WHERE $MAY", False),
        ("receipts r JOIN stores s ON s.city = r.city WHERE $MAY", True),
        ("stores s LEFT JOIN receipts r ON s.store_id = r.store_id AND $MAY", True),
        ("receipts r RIGHT JOIN stores s ON s.store_id = r.store_id AND $MAY", True),
        ("receipts r JOIN stores s ON s.store_id = r.store_id WHERE s.open_date > '2025-01-01'", True),
    ],
)
def test_a_lookup_needs_no_period_of_its_own(dated_stores, source, faulty):
    assert bool(found(f"SELECT COUNT(DISTINCT s.address) FROM {source}", dated_stores)) == faulty


async def test_the_model_is_told_that_a_lookup_needs_no_period(dated_stores, retriever):
    question = "продажи на метр площади за май"
    mentions = link(question, dated_stores)
    selection = await select(question, mentions, dated_stores, retriever)
    assert "stores needs no period" in prompt(question, mentions, (), selection, dated_stores)[1][1]


@pytest.fixture(scope="module")
async def museum(make_knowledge, tmp_path_factory):
    """SQLite, with a year that is a number, a value that is a table's name, and a long text."""
    folder = tmp_path_factory.mktemp("museum")
    with closing(sqlite3.connect(folder / "museum.sqlite")) as database, database:
        database.execute("CREATE TABLE exhibits (kind TEXT, about TEXT, made INT)")
        rows = [("exhibit", "Carved from one walrus tusk near Bergen", 1910), ("replica", "Cast in bronze", 1990)]
        database.executemany("INSERT INTO exhibits VALUES (?, ?, ?)", rows)
    roles = {"kind": "dimension", "about": "dimension", "made": "measure"}
    columns = {name: {"title": name, "role": role} for name, role in roles.items()}
    (folder / "exhibits.yaml").write_text(yaml.safe_dump({"table": "exhibits", "title": "Items", "columns": columns}))
    warehouse = connect(f"sqlite:///{folder / 'museum.sqlite'}")
    yield Context(await make_knowledge(warehouse, folder), date(2025, 6, 19), "en")
    await warehouse.close()


@pytest.mark.parametrize(
    ("question", "condition", "faulty"),
    [
        ("replicas", 'kind = "replica"', False),
        ("", 'kind = "copy"', True),
        ("", '"kind" = "about"', False),
        ("replicas", "TRUE", True),
        ("each exhibit", "TRUE", False),
        ("those near the door", "TRUE", False),
        ("made after 2013", "made > 2013", False),
        ("made in 2013", "made = 2012", True),
    ],
)
def test_on_drafted_cards(museum, question, condition, faulty):
    assert bool(found((question, f"SELECT COUNT(*) FROM exhibits WHERE {condition}"), museum, "sqlite")) == faulty
