from dataclasses import replace
from datetime import date

import pytest
import sqlglot

from pipeline.present.answer import Asides, present
from pipeline.present.shape import Shape
from pipeline.query import Query
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from pipeline.turn.plan import Plan
from tests.support.results import CITY, CITY_KEY, COUNTED, MAY, plain
from warehouse.protocol import Result


@pytest.fixture(scope="session")
def shape(demo_knowledge):
    def make(headings, rows, *, language="ru", cut=False, sql="SELECT a FROM t", planner="compiler", top=None, **plan):
        if compared := tuple(it.node for it in headings if it.role == "change" and it.unit == "%"):
            plan = {"query": Query(compared, (CITY_KEY,) * (CITY in headings), MAY, top=top), **plan}
        plan = Plan(sqlglot.parse_one(sql), planner, tuple(headings), **{"counted": COUNTED, **plan})
        return Shape(
            plan, Result(tuple(heading.title for heading in headings), rows, cut), Words(demo_knowledge, language)
        )

    return make


@pytest.fixture(scope="session")
def show(shape, demo_knowledge, tmp_path_factory):
    """The reply to a result, with ordinary spaces in its text."""
    folder = tmp_path_factory.mktemp("answers")

    async def answer(headings, rows, wanted=None, *, restricted=False, more=None, **options):
        made = shape(headings, rows, **options)
        context = Context(replace(demo_knowledge, restricted=restricted), date(2025, 6, 19), made.language)
        reply = await present(made.plan, made.result, context, wanted=wanted, folder=folder, asides=Asides(more))
        return replace(reply, text=plain(reply.text))

    return answer
