"""Groups whose id has changed, as a Telegram group's does when it becomes a supergroup."""

from dataclasses import replace

from sqlalchemy import Connection, select, update

from bot.store.database import Store
from bot.store.schema import moved_groups, subscriptions
from bot.store.subscriptions import BODY


async def move(store: Store, old_id: str, new_id: str) -> None:
    """Hands over the digests, and records the old id, by which the access file and the grants may know the group."""

    def work(connection: Connection) -> None:
        connection.execute(store.upsert(moved_groups, {"new_id": new_id, "old_id": old_id}))
        for row in connection.execute(select(subscriptions).where(subscriptions.c.chat_id == old_id)).all():
            body = BODY.dump_json(replace(BODY.validate_json(row.body), group=new_id)).decode()
            connection.execute(
                update(subscriptions).where(subscriptions.c.id == row.id).values(chat_id=new_id, body=body)
            )

    await store.run(work)
