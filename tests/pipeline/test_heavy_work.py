"""What is slow stays off the event loop, or off the big table."""

import threading

import pytest

from askmart import demo
from knowledge.embeddings import Lexical
from knowledge.retrieval import Retriever
from knowledge.values import ValueIndex
from pipeline.chain import Pipeline
from pipeline.gate.runner import Runner
from pipeline.present import workbook
from pipeline.present.charts import painter
from pipeline.turn.context import Context
from pipeline.turn.dialog import Dialog
from pipeline.turn.request import Request


@pytest.fixture
def ask(demo_warehouse, demo_knowledge, tmp_path):
    async def reply_to(question):
        context = Context(demo_knowledge, demo.TODAY, "ru")
        return (await Pipeline(Runner(demo_warehouse), tmp_path).answer(Request((question,), Dialog()), context)).reply

    return reply_to


@pytest.fixture
def on_the_loop(monkeypatch):
    """Watches a function, and gives the set of answers to "did this call run on the event loop's thread?"."""

    def watch(owner, name):
        original, seen = getattr(owner, name), set()

        def watched(*arguments):
            seen.add(threading.current_thread() is threading.main_thread())
            return original(*arguments)

        monkeypatch.setattr(owner, name, watched)
        return seen

    return watch


@pytest.mark.parametrize(
    ("question", "owner", "name"),
    [("РТО по дням за май", painter, "_paint"), ("РТО по городам за май в excel", workbook, "_write")],
    ids=["chart", "file"],
)
async def test_an_attachment_is_made_off_the_loop(ask, on_the_loop, question, owner, name):
    seen = on_the_loop(owner, name)
    assert (await ask(question)).file.exists() and seen == {False}


async def test_the_value_index_is_built_off_the_loop(on_the_loop, make_knowledge, demo_warehouse):
    seen = on_the_loop(ValueIndex, "__init__")
    await make_knowledge(demo_warehouse, demo.CARDS)
    assert seen == {False}


async def test_texts_are_embedded_and_indexed_off_the_loop(on_the_loop, demo_knowledge, tmp_path):
    embedded, indexed = on_the_loop(Lexical, "embed"), on_the_loop(Retriever, "_fill")
    assert await Retriever(Lexical(), tmp_path).columns(demo_knowledge, ["выручка"])
    assert embedded == indexed == {False}


@pytest.mark.parametrize(
    ("question", "rolled"),
    [("РТО в Казани за май", True), ("РТО жвачки за май", False), ("количество чеков за май", False)],
)
async def test_a_question_on_the_demo_reads_its_rollup_if_it_can(ask, question, rolled):
    assert ("receipts_daily" in (await ask(question)).sql) == rolled
