"""The small tables that every instance keeps in memory: grants, preferences, examples and additions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from pydantic import BaseModel
from sqlalchemy import Connection, delete, insert, select

from bot.store import schema
from bot.store.database import Store
from knowledge.additions import Addition
from knowledge.cards import Example


class Batch(BaseModel, frozen=True):
    """What one command added. It is stored as JSON: add fields only with defaults."""

    label: str
    items: tuple[Addition, ...]
    version: Literal[1] = 1


@dataclass(frozen=True)
class Stored:
    grants: Mapping[str, str | None] = field(default_factory=dict)  # A role's name; None revokes.
    my_values: Mapping[str, Mapping[str, str]] = field(default_factory=dict)  # What each user calls "my".
    examples: Mapping[int, Example] = field(default_factory=dict)
    batches: Mapping[int, Batch] = field(default_factory=dict)
    old_ids: Mapping[str, str] = field(default_factory=dict)  # Of groups whose id has changed.

    def additions(self, without: int | None = None) -> Sequence[Addition]:
        return [item for key, batch in self.batches.items() if key != without for item in batch.items]


async def read(store: Store) -> Stored:
    def work(connection: Connection) -> Stored:
        my_values: dict[str, dict[str, str]] = {}
        for row in connection.execute(select(schema.preferences)):
            my_values.setdefault(row.user_id, {})[row.title] = row.value
        grants, examples, additions = (
            connection.execute(select(table).order_by(table.c.at, *table.primary_key)).all()
            for table in (schema.grants, schema.examples, schema.additions)
        )
        return Stored(
            {row.subject_id: row.role for row in grants},
            my_values,
            {row.id: Example(**{name: row._mapping[name] for name in Example.model_fields}) for row in examples},
            {row.id: Batch.model_validate_json(row.body) for row in additions},
            {row.new_id: row.old_id for row in connection.execute(select(schema.moved_groups))},
        )

    return await store.run(work)


async def grant(store: Store, subject: str, role: str | None, admin: str, at: datetime) -> None:
    await store.change(store.upsert(schema.grants, {"subject_id": subject, "role": role, "admin_id": admin, "at": at}))


async def drop_grant(store: Store, subject: str) -> None:
    await store.change(delete(schema.grants).where(schema.grants.c.subject_id == subject))


async def remember(store: Store, user: str, my_values: Mapping[str, str]) -> None:
    for title, value in my_values.items():
        await store.change(store.upsert(schema.preferences, {"user_id": user, "title": title, "value": value}))


async def add_batch(store: Store, batch: Batch, admin: str, at: datetime) -> int:
    adding = insert(schema.additions).values(body=batch.model_dump_json(), admin_id=admin, at=at)
    return int((await store.rows(adding.returning(schema.additions.c.id)))[0].id)


async def drop_batch(store: Store, batch_id: int) -> None:
    await store.change(delete(schema.additions).where(schema.additions.c.id == batch_id))


async def drop_example(store: Store, example_id: int) -> None:
    await store.change(delete(schema.examples).where(schema.examples.c.id == example_id))
