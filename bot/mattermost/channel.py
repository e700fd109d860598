"""Sends replies to Mattermost, and downloads files from it."""

import asyncio
from collections.abc import AsyncIterator
from pathlib import Path

from aiohttp import FormData

from bot.access import ids
from bot.conversation.messages import Outgoing
from bot.mattermost import layout
from bot.mattermost.buttons import Buttons
from bot.mattermost.client import Account, Json, MattermostClient, RequestRefused
from bot.mattermost.posts import PREFIX
from bot.messaging.channel import FILE_TRIES, FileNotSent, MessengerError
from bot.messaging.inbox import Attachment, Letter


class MattermostChannel:
    name = ids.MATTERMOST

    def __init__(self, client: MattermostClient, me: Account, buttons: Buttons | None) -> None:
        self.account = me.id
        self._client = client
        self._buttons = buttons
        self._direct_channels: dict[str, str] = {}  # From a person's id to the channel's.

    async def post(self, outgoing: Outgoing, asked: Letter | None, key: str) -> AsyncIterator[str]:
        """The file goes with the first post, and the buttons under the last."""
        channel_id, thread = await self._channel_id(outgoing.chat), _thread(asked)
        posts: list[Json] = [
            {"channel_id": channel_id, "root_id": thread, "message": message, "pending_post_id": f"{key}:{number}"}
            for number, message in enumerate(layout.messages(outgoing, self._buttons is not None) or [""])
        ]
        if outgoing.reply.file:
            posts[0]["file_ids"] = [await self._upload(outgoing.reply.file, channel_id)]
        if self._buttons and (buttons := [button for row in outgoing.buttons for button in row]):
            posts[-1]["props"] = self._buttons.props(buttons, outgoing.chat, channel_id, thread)
        for post in posts:
            yield (await self._client.post("/posts", post))["id"]
        # A reply names only the first post of its thread, which therefore stands for the latest answer in it.
        if asked and (outgoing.reply.result or outgoing.reply.kind == "clarify"):
            yield thread or asked.origin

    async def acknowledge(self, press: Letter, toast: str | None) -> bool:
        return bool(toast and self._buttons and await self._buttons.offer_toast(press, toast))

    async def download(self, attachment: Attachment) -> bytes:
        return await self._client.download(attachment.id, FILE_TRIES)

    async def show_typing(self, chat: str) -> None:
        await self._client.post("/users/me/typing", {"channel_id": await self._channel_id(chat)}, tries=1)

    async def _channel_id(self, chat: str) -> str:
        name = chat.removeprefix(PREFIX)
        if name.startswith("~"):
            return name[1:]
        if name not in self._direct_channels:
            self._direct_channels[name] = (await self._client.post("/channels/direct", [self.account, name]))["id"]
        return self._direct_channels[name]

    async def _upload(self, file: Path, channel_id: str) -> str:
        def form() -> FormData:
            fields = FormData({"channel_id": channel_id}, quote_fields=False)
            fields.add_field("files", content, filename=file.name)
            return fields

        try:
            content = await asyncio.to_thread(file.read_bytes)
            return str((await self._client.upload(form, FILE_TRIES))["file_infos"][0]["id"])
        except (MessengerError, OSError) as error:
            raise FileNotSent(
                str(error), too_large=isinstance(error, RequestRefused) and error.status == 413
            ) from error


def _thread(asked: Letter | None) -> str:
    """An answer stays in its question's thread. In a channel it starts one, to show whose it is."""
    if asked is None:
        return ""
    return asked.incoming.reply_to or (asked.origin if asked.incoming.group else "")
