"""One instance's hold on a subscription, from before its messages are made until they have been delivered.

A held subscription is only put off, so it comes due again by itself if the instance is killed.
"""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from bot.runtime.errors import StoreDown
from bot.runtime.tasks import RETRY_SECONDS
from bot.state.sessions import new_id
from bot.store import subscriptions
from bot.store.database import Store
from bot.store.subscriptions import Progress, Subscription

LEASE = timedelta(minutes=1)


def running_from(now: datetime) -> Callable[[], datetime]:
    """A clock that shows `now` at this moment, and goes on."""
    started = time.monotonic()
    return lambda: now + timedelta(seconds=time.monotonic() - started)


@dataclass(frozen=True)
class Lease:
    store: Store
    subscription: Subscription
    clock: Callable[[], datetime]
    holder: str = field(default_factory=new_id)

    async def claim(self) -> bool:
        return await subscriptions.claim(self.store, self.subscription, self.holder, self.clock() + LEASE)

    async def renew(self) -> bool:
        return await subscriptions.renew(self.store, self.subscription.id, self.holder, self.clock() + LEASE)

    async def keep(self) -> None:
        """Runs until it is cancelled: a slow query or a messenger's outage may outlast a lease."""
        while True:
            await asyncio.sleep(LEASE.total_seconds() / 4)
            with suppress(StoreDown):
                await self.renew()

    async def finish(self, progress: Progress) -> None:
        """Waits for the store, or the messages that have gone out would go out again."""
        while True:
            with suppress(StoreDown):
                return await subscriptions.finish(self.store, self.subscription.id, self.holder, progress)
            await asyncio.sleep(RETRY_SECONDS)
