"""From Mattermost's posts to letters.

A direct chat is named by its person's id, and a channel's chat by `~` and the channel's id. A thread is not a chat of
its own: a post in it is a reply to the thread's latest answer.
"""

import re
import time
from pathlib import PurePath

from pydantic import BaseModel, JsonValue

from bot.access import ids
from bot.conversation.messages import Incoming
from bot.mattermost.client import Account
from bot.messaging.inbox import Attachment, Letter

PREFIX = f"{ids.MATTERMOST}:"
_RECORDINGS = (".flac", ".m4a", ".mp3", ".oga", ".ogg", ".opus", ".wav", ".webm")
_MENTION = re.compile(r"(?<![\w@])@[a-z]", re.IGNORECASE)


class File(BaseModel):
    id: str
    name: str = "file"
    size: int = 0
    mime_type: str = ""


class Metadata(BaseModel):
    files: list[File] | None = None


class Post(BaseModel):
    id: str
    user_id: str
    channel_id: str
    root_id: str = ""
    message: str = ""
    type: str = ""
    create_at: int  # In milliseconds, by the server's clock.
    edit_at: int = 0
    delete_at: int = 0
    props: dict[str, JsonValue] | None = None
    metadata: Metadata | None = None

    @property
    def written_at(self) -> int:
        return max(self.create_at, self.edit_at)


def is_from_person(post: Post, me: Account) -> bool:
    """A webhook's post carries the id of whoever made the webhook, and must not get that person's rights."""
    automatic = any(str((post.props or {}).get(flag)).lower() == "true" for flag in ("from_bot", "from_webhook"))
    return not (automatic or post.user_id == me.id or post.type.startswith("system_") or post.delete_at)


def mentions(post: Post, me: Account) -> bool:
    return bool(_own_mention(me).search(post.message))


def mentions_anyone(post: Post) -> bool:
    return bool(_MENTION.search(post.message))


def to_letter(post: Post, direct: bool, me: Account, name: str = "") -> Letter:
    user = PREFIX + post.user_id
    text = _own_mention(me).sub("", post.message).strip()
    # The apps keep a leading slash for commands that are registered on the server, and post nothing.
    text = re.sub(r"^!(?=[a-z_]+(\s|$))", "/", text, flags=re.IGNORECASE)
    attachment = _attachment(post)
    text = text or ("/help" if post.message.strip() and not attachment else "")
    incoming = Incoming(
        chat=user if direct else channel_chat(post.channel_id),
        user=user,
        texts=(text,) if text else (),
        reply_to=post.root_id or None,
        group=None if direct else PREFIX + post.channel_id,
        name=name,
    )
    return Letter(f"{post.id}:{post.edit_at}", incoming, post.id, post.written_at / 1000, time.time(), attachment)


def channel_chat(channel_id: str) -> str:
    return f"{PREFIX}~{channel_id}"


def _own_mention(me: Account) -> re.Pattern[str]:
    """A username may hold dots and hyphens, so `@askmart.test` is somebody else."""
    return re.compile(rf"(?<![\w@])@{re.escape(me.username)}(?![.-]*\w)[,:]?", re.IGNORECASE)


def _attachment(post: Post) -> Attachment | None:
    files = post.metadata and post.metadata.files
    if not files:
        return None
    file = files[0]
    # The type comes from the server's own table of extensions, which may lack these or call them video.
    if file.mime_type.startswith("audio/") or file.name.lower().endswith(_RECORDINGS):
        return Attachment(file.id, f"voice{PurePath(file.name).suffix.lower()}", file.size, voice=True)
    return None if file.mime_type.startswith(("image/", "video/")) else Attachment(file.id, file.name, file.size)
