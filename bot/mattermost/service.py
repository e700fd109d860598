"""Starts and stops the parts of the Mattermost channel."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

from redis.asyncio import Redis

from bot.conversation.conversation import Conversation
from bot.mattermost.buttons import Buttons, Callback
from bot.mattermost.channel import MattermostChannel
from bot.mattermost.client import Account, MattermostClient
from bot.mattermost.listener import Listener
from bot.messaging.channel import Options
from bot.messaging.inbox import Inbox
from bot.messaging.workers import answering
from bot.runtime.monitoring import listening
from bot.runtime.tasks import RETRY_SECONDS, repeat, running, wait_for

CATCH_UP_SECONDS = 10  # How long the start waits for the first connection. The listener goes on trying after that.


@asynccontextmanager
async def serving(
    client: MattermostClient,
    me: Account,
    callback: Callback | None,
    conversation: Conversation,
    redis: Redis,
    options: Options,
) -> AsyncIterator[None]:
    """Answer in Mattermost while the block runs. At its end the intake stops first, and the workers finish."""
    inbox = Inbox(redis, f"mattermost:{me.id}", options.lease)
    buttons = Buttons(callback.url, client.token, redis, inbox) if callback else None
    channel = MattermostChannel(client, me, buttons)
    async with AsyncExitStack() as stack:
        intake = await stack.enter_async_context(answering(channel, inbox, conversation, redis, options))
        if callback and buttons:
            await stack.enter_async_context(listening(buttons.application(), callback.host, callback.port))
        listener = Listener(client, me, intake, redis)
        await stack.enter_async_context(running(repeat(listener.listen, RETRY_SECONDS)))
        await wait_for(listener.caught_up, CATCH_UP_SECONDS)
        yield
