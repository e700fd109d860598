"""From Telegram's updates to letters."""

import re
import time
from dataclasses import replace

from aiogram.types import CallbackQuery, InaccessibleMessage, Message, Update, User

from bot.inbox import Attachment, Letter
from bot.messages import Incoming

KINDS = ["message", "edited_message", "callback_query"]
# What a person may send in place of words. Other messages without text only record joins, pins and the like.
_MEDIA = frozenset(
    ("animation", "audio", "contact", "dice", "document", "location", "photo", "poll", "sticker", "story", "venue")
) | {"video", "video_note", "voice"}
_COMMAND_FOR = re.compile(r"/\w+@(\w+)")


def to_letter(update: Update, me: User) -> Letter | None:
    """None for whatever is not addressed to the bot."""
    if update.callback_query:
        return _press(str(update.update_id), update.callback_query)
    if update.message:
        return _message(str(update.update_id), update.message, me)
    if update.edited_message and update.edited_message.text:  # A corrected question is asked again.
        return _message(str(update.update_id), update.edited_message, me)
    return None


def address(chat: str) -> tuple[int, int | None]:
    """Telegram's chat id and forum topic."""
    chat_id, _, topic = chat.partition("/")
    return int(chat_id), int(topic) if topic else None


def _press(update_id: str, query: CallbackQuery) -> Letter | None:
    if query.message is None or query.data is None:
        return None
    now = time.time()
    return Letter(update_id, replace(_sender(query.message, query.from_user), press=query.data), query.id, now, now)


def _message(update_id: str, message: Message, me: User) -> Letter | None:
    text = (message.text or message.caption or "").strip()
    if message.from_user is None or message.from_user.is_bot or not (text or message.content_type in _MEDIA):
        return None
    if (command := _COMMAND_FOR.match(text)) and command[1].lower() != (me.username or "").lower():
        return None
    text, mentions = re.subn(rf"(?:^(/\w+)|(?<!\w))@{me.username}\b[,:]?", r"\1", text, flags=re.IGNORECASE)
    reply_to = _replied_to(message, me)
    sender = _sender(message, message.from_user)
    if sender.group and not (mentions or reply_to or text.startswith("/")):
        return None
    text = text.strip() or ("/help" if message.text else "")
    return Letter(
        update_id,
        replace(sender, texts=(text,) if text else (), reply_to=reply_to),
        origin=str(message.message_id),
        sent=message.edit_date or message.date.timestamp(),
        received=time.time(),
        attachment=_attachment(message),
    )


def _sender(message: Message | InaccessibleMessage, user: User) -> Incoming:
    chat = str(message.chat.id)
    topic = message.message_thread_id if isinstance(message, Message) and message.is_topic_message else None
    return Incoming(
        chat=f"{chat}/{topic}" if topic else chat,
        user=str(user.id),
        group=None if message.chat.type == "private" else chat,
        name=user.full_name,
        language=user.language_code and user.language_code.partition("-")[0],
    )


def _replied_to(message: Message, me: User) -> str | None:
    earlier = message.reply_to_message
    # In a forum, every message is nominally a reply to the one that opened its topic.
    if earlier and earlier.from_user and earlier.from_user.id == me.id and not earlier.forum_topic_created:
        return str(earlier.message_id)
    return None


def _attachment(message: Message) -> Attachment | None:
    if message.document is None or message.animation:  # A GIF comes as a document too.
        return None
    return Attachment(message.document.file_id, message.document.file_name or "file", message.document.file_size or 0)
