import time

import pytest
from aiogram.types import Update, User

from bot.telegram.updates import to_letter
from scripts.bot_api import ME, BotApi

GROUP = -100
FILE = {"file_id": "f", "file_unique_id": "f"}
PERSON = {"id": 8, "is_bot": False, "first_name": "A"}


def earlier(sender, **fields):
    return {"message_id": 5, "date": 1, "chat": {"id": GROUP, "type": "supergroup"}, "from": sender, **fields}


def read(text=None, **fields):
    return to_letter(Update.model_validate(BotApi().say(7, text, **fields)), User(**ME))


@pytest.mark.parametrize(
    ("text", "fields", "heard"),
    [
        ("продажи за май", {}, None),
        ("@askmart_bot продажи за май", {}, "продажи за май"),
        ("😀 продажи @AskMart_Bot", {}, "😀 продажи"),
        ("@askmart_bot, продажи", {}, "продажи"),
        ("@askmart_bot", {}, "/help"),
        ("@askmart_bot2 продажи", {}, None),
        ("пишите на help@askmart_bot", {}, None),
        ("/tables", {}, "/tables"),
        ("/grant@askmart_bot 12", {}, "/grant 12"),
        ("/tables@other_bot", {}, None),
        ("а за апрель?", {"reply_to_message": earlier(ME)}, "а за апрель?"),
        ("а за апрель?", {"reply_to_message": earlier(PERSON)}, None),
        ("привет", {"reply_to_message": earlier(ME, forum_topic_created={"name": "t", "icon_color": 1})}, None),
        (None, {"voice": {**FILE, "duration": 1}}, None),
        ("@askmart_bot продажи", {"from": {**PERSON, "is_bot": True}}, None),
    ],
)
def test_a_group_is_heard_only_when_it_addresses_the_bot(text, fields, heard):
    letter = read(text, chat=GROUP, **fields)
    assert (letter and letter.incoming.texts) == (heard and (heard,))


def test_a_forum_topic_is_a_chat_of_its_own_and_a_thread_of_replies_is_not():
    topic = read("/help", chat=GROUP, message_thread_id=3, is_topic_message=True).incoming
    assert (topic.chat, topic.group, topic.user) == ("-100/3", "-100", "7")
    assert read("/help", chat=GROUP, message_thread_id=3).incoming.chat == "-100"


def test_service_messages_are_ignored():
    assert read(pinned_message=earlier(ME)) is None


def test_a_gif_is_not_a_document():
    assert read(document=FILE, animation={**FILE, "width": 1, "height": 1, "duration": 1}).attachment is None


@pytest.mark.parametrize(("age", "late"), [(10, False), (3 * 86400, True)])
def test_an_edit_of_an_old_message_is_marked(age, late):
    api = BotApi()
    edit = api.edit(api.say(7, "/reload", date=int(time.time()) - age), "/reload")
    assert to_letter(Update.model_validate(edit), User(**ME)).late_edit == late
