"""Seeded random queries give what they mean, on each engine. tests/engines does the same on Trino and ClickHouse."""

import json

import pytest
from sqlglot import exp

from pipeline import query as q
from pipeline.gate.runner import Runner
from pipeline.query.edits import Add, Flip, Put, Remove, Swap, These
from pipeline.query.stored import from_json, to_json
from pipeline.query.wording import Words
from tests.support.demo_copy import to_postgres, to_sqlite
from tests.support.shop import data
from tests.support.shop.compare import differences, fitting_queries, rows_of
from tests.support.shop.queries import CITY, DECEMBER, REVENUE
from warehouse.connect import connect

NODES = [getattr(q, name) for name in q.__all__ if name[0].isupper()]


@pytest.mark.usefixtures("postgres_server")
@pytest.mark.parametrize(("engine", "seed"), [("duckdb", 1), ("sqlite", 2), ("postgres", 3)])
async def test_a_query_gives_what_it_means(engine, seed, shop_path, make_knowledge, request, tmp_path):
    urls = {
        "duckdb": lambda: f"duckdb:///{shop_path}",
        "sqlite": lambda: to_sqlite(shop_path, tmp_path / "shop.sqlite"),
        "postgres": lambda: to_postgres(shop_path, request.getfixturevalue("postgres_url")),
    }
    warehouse = connect(urls[engine]())
    knowledge = await make_knowledge(warehouse, data.CARDS)
    found = await differences(warehouse, knowledge, fitting_queries(knowledge, seed, 70))
    await warehouse.close()
    assert not found, "\n".join(found)


def test_every_edit_can_be_stored_in_a_button():
    month = q.TimeKey("month")
    edits = (Put("by", (CITY,)), Add(q.Values(CITY, ("Ufa",))), Remove(CITY), Flip(), Swap(CITY, month), These(CITY))
    assert from_json(json.loads(json.dumps(to_json(edits)))) == edits


def test_every_node_is_stored_and_worded(shop):
    _, knowledge = shop
    queries = fitting_queries(knowledge, 1, 300)
    for query in queries:
        assert from_json(json.loads(json.dumps(to_json(query)))) == query
        for words in (Words(knowledge, "ru"), Words(knowledge, "en")):
            assert "{" not in words.summary(query)
            assert all(heading.title for heading in words.headings(query))
    assert all(any(any(query.find_all(kind)) for query in queries) for kind in NODES if issubclass(kind, q.Node))


async def test_a_query_of_one_part_is_one_select_with_a_bare_date_column(shop):
    warehouse, knowledge = shop
    query = q.Query(
        (REVENUE,), (CITY,), q.When((DECEMBER,)), keep=(q.Threshold(REVENUE, ">", 9),), top=q.Top(REVENUE, 2)
    )
    plan, _ = await rows_of(query, Runner(warehouse), knowledge)
    assert len(list(plan.tree.find_all(exp.Select))) == 1
    bounds = plan.tree.args["where"].find_all(exp.GTE, exp.LT)
    assert [(type(bound.this), bound.this.name) for bound in bounds] == [(exp.Column, "day")] * 2
