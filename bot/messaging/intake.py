"""Puts letters into the inbox, from any messenger."""

import asyncio
from collections.abc import Coroutine, Sequence
from typing import Any

import structlog
from redis.exceptions import RedisError

from bot.messaging.delivery import Delivery
from bot.messaging.inbox import Inbox, Letter
from bot.runtime.tasks import stop

log = structlog.get_logger()


class Intake:
    def __init__(self, inbox: Inbox, delivery: Delivery) -> None:
        self._inbox = inbox
        self._delivery = delivery
        self._told_of_delay: set[str] = set()
        self._tasks: set[asyncio.Task[None]] = set()

    async def accept(self, letters: Sequence[Letter]) -> bool:
        """Whether all are stored. If not, their writers are told of the delay, and they must be offered again."""
        for stored, letter in enumerate(letters):
            try:
                await self._inbox.put(letter)
            except RedisError as error:
                log.warning("redis_unavailable", job="intake", error=str(error))
                self._tell_of_delay(letters[stored:])
                return False
            self._told_of_delay.clear()
        return True

    def start(self, job: Coroutine[Any, Any, None]) -> None:
        """Runs something that the next letters must not wait for."""
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def close(self) -> None:
        await stop(*self._tasks)

    def _tell_of_delay(self, letters: Sequence[Letter]) -> None:
        for letter in letters:
            if letter.incoming.chat not in self._told_of_delay:
                self._told_of_delay.add(letter.incoming.chat)
                self.start(self._delivery.notify(letter, "delayed"))
