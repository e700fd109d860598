"""Puts posts into the inbox: from the WebSocket, and from the channels' history after each connection.

The socket has no acknowledgements. So Redis keeps a mark: the server's time up to which every post has been stored.
Anything newer is fetched again. Every instance listens, and the inbox drops duplicates.
"""

import asyncio
import itertools
import time
from collections.abc import Sequence
from contextlib import aclosing, suppress
from datetime import timedelta
from typing import NamedTuple

import structlog
from pydantic import ValidationError
from redis.asyncio import Redis
from redis.exceptions import RedisError

from bot.mattermost.client import Account, Json, MattermostClient
from bot.mattermost.posts import Post, is_from_person, mentions, mentions_anyone, to_letter
from bot.messaging.channel import ChatClosed, MessengerError
from bot.messaging.inbox import Letter
from bot.messaging.intake import Intake

PAGE = 200  # The server silently limits a page to this many posts.
OVERLAP_MS = 10_000  # A post may be saved a little after a newer one.
LOOKBACK_MS = 24 * 3600 * 1000  # The inbox must still remember the posts that are fetched again.
THREADS_KEPT = timedelta(days=30)
DIRECT = "D"

log = structlog.get_logger()


class _ReceivedPost(NamedTuple):
    post: Post
    direct: bool
    writer: str = ""


class Listener:
    def __init__(self, client: MattermostClient, me: Account, intake: Intake, redis: Redis) -> None:
        self.caught_up = asyncio.Event()
        self._client = client
        self._me = me
        self._intake = intake
        self._redis = redis
        self._prefix = f"askmart:1:mattermost:{me.id}:"
        self._mark: int | None = None
        self._direct: dict[str, bool] = {}  # Whether a channel, by its id, is a direct chat.

    async def listen(self) -> None:
        """Listens on one connection. It returns at any error, and the next connection fetches what was missed."""
        try:
            async with aclosing(self._client.events()) as events:
                async for event in events:
                    heard = await self._missed() if event.get("event") == "hello" else await self._posted(event)
                    if not await self._take(heard):
                        return
                    self.caught_up.set()
            log.warning("mattermost_disconnected")
        except MessengerError as error:
            log.warning("mattermost_disconnected", error=str(error))

    async def _posted(self, event: Json) -> list[_ReceivedPost]:
        if event.get("event") not in ("posted", "post_edited"):
            return []
        data = event["data"]
        if not (post := _parse(data["post"])):
            return []
        if "channel_type" in data:
            self._direct[post.channel_id] = data["channel_type"] == DIRECT
        elif post.channel_id not in self._direct:  # An edit does not say where it was made.
            self._direct[post.channel_id] = (await self._client.get(f"/channels/{post.channel_id}"))["type"] == DIRECT
        # Pinning a post, or adding a link's preview, is announced as an edit too.
        if event["event"] == "post_edited" and post.edit_at <= (self._mark or 0):
            return []
        return [_ReceivedPost(post, self._direct[post.channel_id], data.get("sender_name", "").removeprefix("@"))]

    async def _missed(self) -> list[_ReceivedPost]:
        # For an account that is in no channel, the server's list of channels is not valid JSON.
        await self._client.post("/channels/direct", [self._me.id, self._me.id])
        channels = await self._client.get("/users/me/channels")
        newest = max(channel["last_post_at"] for channel in channels)
        since = max(await self._read_mark(newest), round(time.time() * 1000) - LOOKBACK_MS)
        missed: list[_ReceivedPost] = []
        for channel in channels:
            if channel["last_post_at"] > since:
                with suppress(ChatClosed):  # The bot has just been removed from it.
                    posts = await self._history(channel["id"], since)
                    # Later posts wait on the socket. Taken here, they would move the mark past other channels' posts.
                    missed += (
                        _ReceivedPost(post, channel["type"] == DIRECT) for post in posts if post.create_at <= newest
                    )
        return sorted(missed, key=lambda heard: heard.post.written_at)

    async def _history(self, channel_id: str, since: int) -> list[Post]:
        """Reads pages from the newest back, because the server's own `since` stops at 1,000 posts and leaves holes."""
        found: list[Post] = []
        for page in itertools.count():
            listing = await self._client.get(f"/channels/{channel_id}/posts", page=page, per_page=PAGE)
            posts = [post for name in listing["order"] if (post := _parse(listing["posts"][name]))]
            found += (post for post in posts if post.written_at > since)
            if len(listing["order"]) < PAGE or any(post.create_at <= since for post in posts):
                break
        return found[::-1]

    async def _take(self, heard: Sequence[_ReceivedPost]) -> bool:
        """False if Redis is down. The mark then stays where it is."""
        letters: list[Letter] = []
        threads: set[str] = set()
        for post, direct, writer in heard:
            if is_from_person(post, self._me) and (direct or await self._is_addressed(post, threads)):
                letters.append(to_letter(post, direct, self._me, writer))
                if not direct:
                    threads.add(self._thread_key(post))
        if not await self._intake.accept(letters):
            return False
        for key in threads:
            await self._redis.set(key, 1, ex=THREADS_KEPT)
        if heard:
            await self._write_mark(max(each.post.create_at for each in heard) - OVERLAP_MS)
        return True

    async def _is_addressed(self, post: Post, threads: set[str]) -> bool:
        """In a channel: a mention, or more words in a thread from a person who has mentioned the bot there."""
        if mentions(post, self._me):
            return True
        if not post.root_id or mentions_anyone(post):
            return False
        return self._thread_key(post) in threads or bool(await self._redis.exists(self._thread_key(post)))

    def _thread_key(self, post: Post) -> str:
        return f"{self._prefix}thread:{post.root_id or post.id}:{post.user_id}"

    async def _read_mark(self, newest: int) -> int:
        """The very first start takes nothing that was posted before it."""
        try:
            await self._redis.set(f"{self._prefix}mark", newest if self._mark is None else self._mark, nx=True)
            self._mark = int(await self._redis.get(f"{self._prefix}mark") or 0)
        except RedisError:
            if self._mark is None:
                raise
        return self._mark

    async def _write_mark(self, mark: int) -> None:
        if mark > (self._mark or 0):
            await self._redis.set(f"{self._prefix}mark", mark)
            self._mark = mark


def _parse(post: str | Json) -> Post | None:
    try:
        return Post.model_validate_json(post) if isinstance(post, str) else Post.model_validate(post)
    except ValidationError as error:
        log.warning("post_unreadable", fields=[problem["loc"] for problem in error.errors()])
        return None
