"""What one release has stored, every later one must read. Add to formats.json, and never change what is in it."""

import json
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from pydantic import TypeAdapter
from sqlalchemy import select

from askmart.app import open_store
from askmart.settings import Settings
from bot.access.policy import Rights
from bot.conversation.routing import ACTIONS, ADMIN_ACTIONS
from bot.state.sessions import SENT, SESSION
from bot.store.database import VERSION
from bot.store.review import TOPIC
from bot.store.schema import REVISION, metadata
from bot.store.shared import Batch
from bot.store.subscriptions import BODY
from knowledge.rights import Role

FORMATS = json.loads(Path(__file__).with_name("formats.json").read_bytes())
READERS = {"session": SESSION, "sent": SENT, "topic": TOPIC, "digest": BODY, "batch": TypeAdapter(Batch)}


def keeps(new, old):
    if isinstance(old, dict) and "figures" in old:  # A flat query is migrated, and tests/releases checks its figures.
        return new["node"] == "Query"
    if isinstance(old, dict):
        return all(key in new and keeps(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return len(new) == len(old) and all(map(keeps, new, old))
    return new == old and type(new) is type(old)


@pytest.mark.parametrize("name", READERS)
def test_it_is_read_with_nothing_lost(name):
    value = READERS[name].validate_json(json.dumps(FORMATS[name]))
    assert keeps(json.loads(READERS[name].dump_json(value)), FORMATS[name])


def test_old_buttons_still_work():
    assert set(FORMATS["actions"]) <= (ACTIONS | ADMIN_ACTIONS).keys()
    assert Rights(Role(rows={"region": ["Север"]})).fingerprint == FORMATS["sent"]["rights"]


@pytest.mark.usefixtures("either_store")
async def test_the_migrations_build_the_schema(office):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection, opts={"version_table": VERSION.name}), metadata)

    store = open_store(Settings(**office.settings))
    assert await store.run(differences) == []
    assert await store.rows(select(VERSION)) == [(REVISION,)]
    await store.close()
