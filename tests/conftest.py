"""Fixtures that every room's tests share: real servers, the demo, and an environment of the tests' own."""

import gc
import os
import re
from pathlib import Path
from uuid import uuid4

import psycopg
import pytest
import redis

from askmart import demo
from scripts import services
from warehouse.connect import connect

CHECKOUT = Path(__file__).parents[1]
FOREIGN_SETTINGS = ("OPENAI_", "LANGCHAIN_", "LANGSMITH_", "PG")

# Each needs a large program, so each has a make target of its own, which names the folder.
collect_ignore = ["browser", "engines", "llama"]


def pytest_collection_finish():
    gc.freeze()  # The imported libraries stay to the end, so the garbage collector need not walk them again.


@pytest.fixture(scope="session", autouse=True)
def clean_environment(tmp_path_factory):
    """Tests run in an empty folder, away from the developer's settings, .env file and data."""
    settings = {
        name
        for example in CHECKOUT.glob(".env.example")
        for name in re.findall(r"^#? ?([A-Z_]+)=", example.read_text(encoding="utf-8"), re.MULTILINE)
    }
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.upper() in settings or name.startswith(FOREIGN_SETTINGS):
                patch.delenv(name)
        patch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # Or each subprocess would compile the sources again.
        patch.setenv("DATA_DIR", str(tmp_path_factory.mktemp("data")))
        patch.chdir(tmp_path_factory.mktemp("cwd"))
        yield


@pytest.fixture(scope="session")
def postgres_server():
    with services.postgres_server() as server:
        yield server


@pytest.fixture(scope="session")
def make_database(postgres_server):
    """Gives the URL of a new, empty PostgreSQL database; for fixtures that outlive one test."""

    def make():
        name = f"test_{uuid4().hex}"
        with psycopg.connect(postgres_server.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return postgres_server.url.removesuffix("postgres") + name

    return make


@pytest.fixture
def postgres_url(make_database):
    return make_database()


@pytest.fixture(scope="session")
def redis_server():
    with services.redis_server() as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    with redis.Redis.from_url(redis_server.url) as client:
        client.flushall()
    return redis_server.url


@pytest.fixture(scope="session")
def demo_path():
    """Kept between runs, so never write to it."""
    with services.exclusive("demo"):
        return demo.build(services.CACHE / "demo")


@pytest.fixture
def data_dir(tmp_path, tmp_path_factory, demo_path):
    """A new DATA_DIR in which the demo is already built. Only the first test that gets one reads the demo's values.

    The cache of values is keyed by the warehouse's path, so every test gets the same path.
    """
    folder, earlier = (tmp_path_factory.getbasetemp() / name for name in ("data_dir", "demo_cache"))
    (folder / "cache").mkdir(parents=True)
    demo.location(folder).symlink_to(demo_path)
    for name in ("values", "probes"):
        (earlier / name).mkdir(parents=True, exist_ok=True)
        (folder / "cache" / name).symlink_to(earlier / name)
    yield folder
    folder.rename(tmp_path / "data_dir")


@pytest.fixture(scope="session")
async def demo_warehouse(demo_path):
    warehouse = connect(f"duckdb:///{demo_path}")
    yield warehouse
    await warehouse.close()


@pytest.fixture(scope="session")
def make_knowledge(tmp_path_factory):
    """`await make_knowledge(warehouse, cards_folder, role)`"""
    from knowledge.library import load_library
    from knowledge.rights import Role

    cache = tmp_path_factory.mktemp("knowledge")

    async def make(warehouse, cards_folder, role=Role()):  # noqa: B008 - frozen
        library = await load_library(cards_folder, warehouse, cache)
        return await library.view(role)

    return make


@pytest.fixture(scope="session")
async def demo_knowledge(make_knowledge, demo_warehouse):
    return await make_knowledge(demo_warehouse, demo.CARDS)
