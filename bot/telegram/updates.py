"""From Telegram's updates to letters."""

import re
import time
from dataclasses import replace

from aiogram.types import CallbackQuery, InaccessibleMessage, Message, Update, User, VideoNote

from bot.conversation.messages import Incoming
from bot.messaging.inbox import Attachment, Letter

KINDS = ["message", "edited_message", "callback_query"]
# What a person may send in place of words. Other messages without text only record joins, pins and the like.
_MEDIA = frozenset(
    ("animation", "audio", "contact", "dice", "document", "location", "photo", "poll", "sticker", "story", "venue")
) | {"video", "video_note", "voice"}
_EXTENSIONS = {"audio/mpeg": "mp3", "audio/mp4": "m4a", "audio/x-m4a": "m4a", "audio/x-wav": "wav", "video/mp4": "mp4"}
# A reaction can arrive as an edit. So after this long, an edit counts only if its text is known to have changed.
FRESH_EDIT_SECONDS = 300
_COMMAND_FOR = re.compile(r"/\w+@(\w+)")


def to_letter(update: Update, me: User) -> Letter | None:
    """None for whatever is not addressed to the bot."""
    if update.callback_query:
        return _press(str(update.update_id), update.callback_query)
    if (message := update.message) and (message.migrate_from_chat_id or message.migrate_to_chat_id):
        return move(message.migrate_from_chat_id or message.chat.id, message.migrate_to_chat_id or message.chat.id)
    if update.message:
        return _message(str(update.update_id), update.message, me)
    if update.edited_message and update.edited_message.text:  # A corrected question is asked again.
        return _message(str(update.update_id), update.edited_message, me)
    return None


def move(old_id: int, new_id: int) -> Letter:
    """A group has become a supergroup. The letter goes to the new chat, ahead of the questions that are asked there."""
    group, name, now = str(new_id), f"moved:{old_id}", time.time()
    return Letter(name, Incoming(group, group, group=group), name, now, now, moved_from=str(old_id))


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
    writer = _writer(message)
    if writer is None or not (text or message.content_type in _MEDIA):
        return None
    if (command := _COMMAND_FOR.match(text)) and command[1].lower() != (me.username or "").lower():
        return None
    text, mentions = re.subn(rf"(?:^(/\w+)|(?<!\w))@{me.username}\b[,:]?", r"\1", text, flags=re.IGNORECASE)
    reply_to = _replied_to(message, me)
    sender = _sender(message, writer)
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
        late_edit=(message.edit_date or 0) - message.date.timestamp() > FRESH_EDIT_SECONDS,
    )


def _writer(message: Message) -> User | None:
    """None for a bot. An anonymous admin writes as the group itself, and so asks under the group's id."""
    if message.sender_chat and message.sender_chat.id == message.chat.id:
        return User(id=message.chat.id, is_bot=False, first_name=message.author_signature or message.chat.title or "")
    return message.from_user if message.from_user and not message.from_user.is_bot else None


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
    if sound := message.voice or message.audio or message.video_note:
        kind = "video/mp4" if isinstance(sound, VideoNote) else sound.mime_type
        name = f"voice.{_EXTENSIONS.get(kind or '', 'ogg')}"
        return Attachment(sound.file_id, name, sound.file_size or 0, voice=True, seconds=sound.duration)
    if message.document is None or message.animation:  # A GIF comes as a document too.
        return None
    return Attachment(message.document.file_id, message.document.file_name or "file", message.document.file_size or 0)
