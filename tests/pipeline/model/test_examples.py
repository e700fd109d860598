"""An example answers the same question with other values or periods, and no other question."""

from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
import yaml

from askmart import demo
from knowledge.cards import Example
from knowledge.library import load_library
from knowledge.rights import Role
from pipeline.turn.context import Switches

CASES = yaml.safe_load(Path(__file__).with_name("examples.yaml").read_text(encoding="utf-8"))
EXAMPLES = [Example(question=case["question"], sql=case["sql"], asked_on=demo.TODAY) for case in CASES]
SAME = [(question, case["sql"], changes) for case in CASES for question, changes in case["same"].items()]


def figures(rows):
    return [float(cell) for row in rows for cell in row]


@pytest.fixture(scope="module")
async def library(demo_warehouse, tmp_path_factory):
    return await load_library(demo.CARDS, demo_warehouse, tmp_path_factory.mktemp("cache"), examples=EXAMPLES)


@pytest.fixture
async def taught(chat, library):
    chat.change(knowledge=await library.view())
    return chat


@pytest.mark.parametrize(("question", "sql", "changes"), SAME, ids=[question for question, *_ in SAME])
async def test_the_same_question_takes_no_call(taught, server, rows, question, sql, changes):
    for old, new in changes.items():
        sql = sql.replace(old, new)
    reply = await taught.say(question)
    assert (reply.planner, server.requests) == ("template", [])
    assert figures(reply.result.rows) == pytest.approx(figures(await rows(sql)), abs=0.01)
    assert "по образцу" in reply.text


@pytest.mark.parametrize("question", [question for case in CASES for question in case["other"]])
async def test_another_question_is_not_served(taught, question):
    assert (await taught.say(question)).planner != "template"


async def test_a_card_s_example_is_a_template_even_with_no_model(chat, rows):
    chat.model = None
    reply = await chat.say("Что чаще всего покупают вместе с пивом в марте 2025")
    assert reply.planner == "template"
    assert all(part in reply.sql for part in ("'Пиво'", "2025-03-01", "2025-03-31"))
    assert "Вино" not in reply.sql


async def test_yesterday_is_counted_from_the_day_of_asking(taught):
    taught.change(today=date(2025, 3, 11))
    reply = await taught.say("сколько чеков дороже 3000 за вчера")
    assert (reply.planner, "2025-03-10" in reply.sql, "2025-06" in reply.sql) == ("template", True, False)


async def test_a_relative_period_with_no_day_of_asking_is_not_trusted(chat):
    undated = EXAMPLES[1].model_copy(update={"asked_on": None})
    chat.change(knowledge=replace(chat.context.knowledge, examples=(undated,)), today=date(2025, 3, 11))
    assert (await chat.say(undated.question)).planner != "template"


async def test_templates_can_be_turned_off(taught):
    taught.change(switches=Switches(templates=False))
    assert (await taught.say(EXAMPLES[0].question)).planner != "template"


async def test_a_template_counts_only_the_asker_s_rows(chat, library, rows):
    chat.change(knowledge=await library.view(Role(rows={"retail_chain": "Чижик"})))
    reply = await chat.say("сколько чеков дороже 500 за вчера")
    own = EXAMPLES[1].sql.replace("3000", "500").replace("WHERE", "WHERE retail_chain = 'Чижик' AND")
    assert (reply.planner, list(reply.result.rows)) == ("template", await rows(own))


@pytest.mark.parametrize("role", [Role(hidden=("receipt_id",)), Role(tables=("losses", "stores"))])
async def test_an_example_beyond_the_asker_s_rights_serves_nothing(chat, library, role):
    chat.change(knowledge=await library.view(role))
    assert (await chat.say(EXAMPLES[1].question)).kind != "answer"
