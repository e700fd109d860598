"""Who is in a channel, for the roles that the access file gives to a channel's members."""

from bot.mattermost.client import MattermostClient, RequestRefused
from bot.mattermost.posts import PREFIX
from bot.messaging.channel import MessengerError
from bot.runtime.errors import Unavailable

TRIES = 2


async def is_member(client: MattermostClient, group: str, user: str) -> bool:
    """The server is asked again for each message, so a person who is removed loses the role at once."""
    try:
        await client.get(f"/channels/{group.removeprefix(PREFIX)}/members/{user.removeprefix(PREFIX)}", TRIES)
    except MessengerError as error:
        if isinstance(error, RequestRefused) and error.status == 404:
            return False
        raise Unavailable(f"the members of {group} cannot be read; the bot must be one of them: {error}") from None
    return True
