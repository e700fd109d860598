from dataclasses import dataclass, field, replace
from pathlib import Path

import pytest

from askmart import demo
from knowledge.embeddings import Lexical
from knowledge.retrieval import Retriever
from pipeline.chain import Pipeline
from pipeline.gate.runner import Runner
from pipeline.model.planner import ModelPlanner
from pipeline.turn.context import Context, Meter
from pipeline.turn.dialog import Dialog
from pipeline.turn.request import Request
from tests.support.model_server import ModelServer
from warehouse.fetch import fetch


@dataclass
class Chat:
    """The whole pipeline on the demo, with the scripted model."""

    runner: Runner
    model: ModelPlanner
    context: Context
    folder: Path
    dialog: Dialog = field(default_factory=Dialog)

    async def say(self, *texts):
        self.context = replace(self.context, meter=Meter())
        turn = await Pipeline(self.runner, self.folder, self.model).answer(Request(texts, self.dialog), self.context)
        self.dialog = turn.dialog
        return turn.reply

    def change(self, **parts):
        self.context = replace(self.context, **parts)


@pytest.fixture
def server():
    with ModelServer() as running:
        yield running


@pytest.fixture(scope="session")
def retriever(tmp_path_factory):
    return Retriever(Lexical(), tmp_path_factory.mktemp("vectors"))


@pytest.fixture
def context(demo_knowledge):
    return Context(demo_knowledge, demo.TODAY, "ru")


@pytest.fixture
def chat(server, retriever, demo_warehouse, context, tmp_path):
    return Chat(Runner(demo_warehouse), ModelPlanner(server.endpoint(), retriever), context, tmp_path)


@pytest.fixture
def rows(demo_warehouse):
    """What a query gives when it goes straight to the warehouse."""

    async def run(sql):
        return list((await fetch(demo_warehouse, sql)).rows)

    return run
