from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

import duckdb
import pytest

from askmart import demo
from pipeline.chain import Pipeline
from pipeline.gate.runner import Runner
from pipeline.language.detection import detect
from pipeline.turn.context import Context
from pipeline.turn.dialog import Dialog
from pipeline.turn.request import Request
from tests.support.rentals import Rentals
from warehouse.connect import connect

DESK = Path(__file__).parent / "desk"


@dataclass
class Chat:
    warehouse: object
    knowledge: object
    today: date
    folder: Path
    dialog: Dialog = field(default_factory=Dialog)
    own: dict = field(default_factory=dict)

    def __post_init__(self):
        self.runner = Runner(self.warehouse)

    async def say(self, *texts, **request):
        self.context = Context(self.knowledge, self.today, detect(" ".join(texts)) or "ru")
        pipeline = Pipeline(self.runner, self.folder)
        self.turn = await pipeline.answer(Request(texts, self.dialog, own=self.own, **request), self.context)
        self.dialog, self.own = self.turn.dialog, self.own | self.turn.own
        return self.turn.reply


@pytest.fixture(scope="session")
def desk_path(tmp_path_factory):
    path = tmp_path_factory.mktemp("desk") / "desk.duckdb"
    with duckdb.connect(path) as database:
        database.execute((DESK / "warehouse.sql").read_text(encoding="utf-8"))
    return path


@pytest.fixture(scope="session")
async def desk_source(desk_path, make_knowledge):
    warehouse = connect(f"duckdb:///{desk_path}")
    yield warehouse, await make_knowledge(warehouse, DESK / "cards")
    await warehouse.close()


@pytest.fixture
def chat_with(tmp_path):
    return lambda warehouse, knowledge, today=date(2025, 3, 13): Chat(warehouse, knowledge, today, tmp_path)


@pytest.fixture
def desk(desk_source, chat_with):
    return chat_with(*desk_source)


@pytest.fixture
def shop(demo_warehouse, demo_knowledge, chat_with):
    return chat_with(demo_warehouse, demo_knowledge, demo.TODAY)


@pytest.fixture(scope="session")
async def rentals(tmp_path_factory):
    rentals = Rentals(tmp_path_factory.mktemp("rentals"))
    yield rentals
    await rentals.carded.warehouse.close()


@pytest.fixture
def hire(rentals, chat_with):
    """`await hire(*cards, today=…, **role)` is a chat about the bicycle hire."""

    async def chat(*cards, today=date(2025, 3, 13), **role):
        return chat_with(*await rentals.source(*cards, **role), today)

    return chat
