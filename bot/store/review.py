"""The review queue, and the examples that come out of it."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Literal

from pydantic import TypeAdapter
from sqlalchemy import Connection, delete, func, insert, select, update

from bot.store.database import Store
from bot.store.schema import examples, feedback
from knowledge.cards import Example
from pipeline.turn.dialog import Topic

Verdict = Literal["up", "down", "forwarded", "synonym", "alias"]  # The last two have "word = meaning" as the question.
TOPIC: TypeAdapter[Topic] = TypeAdapter(Topic)
WAITING = feedback.c.status == "waiting"


@dataclass(frozen=True)
class Feedback:
    message_id: str
    user_id: str
    verdict: Verdict
    question: str
    asked_on: date
    topic: Topic | None = None  # Of an answer; a forwarded question has none.


async def submit(store: Store, item: Feedback, at: datetime) -> bool:
    """Whether it is the first on its message. A changed mind replaces the earlier verdict."""
    topic = TOPIC.dump_json(item.topic).decode() if item.topic else None
    row = vars(item) | {"topic": topic, "at": at, "status": "waiting"}
    same = feedback.c.message_id == item.message_id

    def write(connection: Connection) -> bool:
        earlier = connection.scalar(select(feedback.c.verdict).where(same))
        if earlier != item.verdict:
            connection.execute(store.upsert(feedback, row))
        return earlier is None

    return await store.run(write)


async def next_waiting(store: Store) -> tuple[Feedback, int] | None:
    """The next to review, complaints first, and how many wait in all."""
    query = select(feedback, func.count().over().label("waiting")).where(WAITING)
    for row in await store.rows(query.order_by(feedback.c.verdict == "up", feedback.c.at).limit(1)):
        topic = TOPIC.validate_json(row.topic) if row.topic else None
        return Feedback(row.message_id, row.user_id, row.verdict, row.question, row.asked_on, topic), row.waiting
    return None


async def settle(store: Store, message_id: str, example: Example | None, admin: str, at: datetime) -> bool:
    """Approves with an example, or rejects with none. False if it had been settled already."""

    def write(connection: Connection) -> bool:
        waiting = update(feedback).where(feedback.c.message_id == message_id, WAITING)
        if not connection.execute(waiting.values(status="approved" if example else "rejected")).rowcount:
            return False
        if example:
            connection.execute(delete(examples).where(examples.c.question == example.question))
            connection.execute(insert(examples).values(at=at, admin_id=admin, **example.model_dump()))
        return True

    return await store.run(write)


async def mark_approved(store: Store, message_id: str) -> None:
    """For an item that makes no example."""
    approved = update(feedback).where(feedback.c.message_id == message_id).values(status="approved")
    await store.run(lambda connection: connection.execute(approved))
