import json
import struct

import pytest
from aiogram.exceptions import TelegramBadRequest
from aiogram.types import InlineKeyboardButton, InlineKeyboardMarkup, Update, User
from hypothesis import given, settings
from hypothesis import strategies as st
from redis.asyncio import Redis

from bot.conversation.messages import Button, Document, Outgoing
from bot.messaging.channel import split
from bot.messaging.delivery import FILE_BYTES, Delivery, Unreadable
from bot.messaging.inbox import Inbox
from bot.telegram.channel import TelegramChannel
from bot.telegram.updates import to_letter
from pipeline.present.prose import length
from pipeline.turn.reply import Reply
from scripts.bot_api import ME, Refusal

BUTTONS = ((Button("SQL", "sql"),),)


@pytest.fixture
async def channel(bot, redis_url):
    async with Redis.from_url(redis_url) as redis:
        yield Delivery(TelegramChannel(bot, redis, Inbox(redis, "test")), redis, "ru")


def answer(text, file=None, chat="7", **fields):
    return Outgoing(chat, "answer-1", Reply("answer", text, file=file), BUTTONS, **fields)


def last_letter(api):
    return to_letter(Update.model_validate(api.pending[-1]), User(**ME))


def png(folder, width=800, height=600, size=100):
    file = folder / "chart.png"
    file.write_bytes((b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + struct.pack(">II", width, height)).ljust(size, b"\0"))
    return file


@settings(derandomize=True, deadline=None, database=None)
@given(st.text("a😀 \n", max_size=80), st.integers(2, 20))
def test_splitting_keeps_every_character_within_the_limit(text, limit):
    pieces = list(split(text, limit))
    assert all(piece.strip() and length(piece) <= limit for piece in pieces)
    assert "".join("".join(pieces).split()) == "".join(text.split())


@pytest.mark.parametrize("code", [False, True])
async def test_text_stays_text(api, channel, code):
    text = 'M&M\'s <b>bold</b> &amp; a < b > "c" </pre>'
    await channel.send(answer(text, code=code), None)
    sent = await api.reply(7)
    assert (sent.text, sent.fields["text"].startswith("<pre>")) == (text, code)


async def test_a_long_text_is_split_between_lines_and_any_piece_can_be_replied_to(api, channel):
    text = "\n".join(f"😀😀😀😀 <магазин {number}>: 1 234 ₽" for number in range(300))
    await channel.send(answer(text), None)
    assert "\n".join(sent.text for sent in api.sent[7]) == text
    assert [bool(sent.buttons) for sent in api.sent[7]] == [False, False, True]
    for sent in api.sent[7]:
        api.say(7, "а за апрель?", reply_to_message=sent.message)
        assert (await channel.unpack(last_letter(api), fetch=True)).reply_to == "answer-1"


@pytest.mark.parametrize(
    ("image", "text", "methods"),
    [
        ({}, "😀" * 512, ["sendPhoto"]),
        ({}, "😀" * 513, ["sendPhoto", "sendMessage"]),
        ({"height": 9500}, "tall", ["sendDocument"]),
        ({"width": 2100, "height": 100}, "thin", ["sendDocument"]),
        ({"size": 11 * 10**6}, "heavy", ["sendDocument"]),
    ],
    ids=["caption", "long caption", "tall", "thin", "heavy"],
)
async def test_a_chart_is_sent_in_a_way_that_telegram_takes(api, channel, tmp_path, image, text, methods):
    await channel.send(answer(text, png(tmp_path, **image)), None)
    assert [sent.method for sent in api.sent[7]] == methods
    assert (api.sent[7][-1].text, api.sent[7][-1].buttons) == (text, {"SQL": "sql"})


async def test_a_file_that_cannot_be_sent_is_explained(api, channel, tmp_path):
    file = tmp_path / "list.xlsx"
    await channel.send(answer("Список", file), None)
    assert "Файл отправить не получилось" in (await api.reply(7)).text
    with file.open("wb") as huge:
        huge.truncate(51 * 10**6)
    await channel.send(answer("Список", file), None)
    assert "слишком большим" in (await api.reply(7)).text


async def test_flood_control_and_passing_faults_are_waited_out(api, channel):
    api.faults["sendMessage"] += [Refusal(429, "Too Many Requests", retry_after=1), Refusal(502, "Bad Gateway")]
    await channel.send(answer("42"), None)
    assert [sent.text for sent in api.sent[7]] == ["42"]


async def test_a_reply_that_telegram_refuses_is_not_met_with_silence(api, channel):
    api.say(7, "sales in May")
    api.faults["sendMessage"].append(Refusal(400, "Bad Request"))
    await channel.send(answer("42"), last_letter(api))
    assert "could not answer" in (await api.reply(7)).text


async def test_a_toast_that_comes_too_late_is_sent_as_a_message(api, channel):
    await channel.send(answer("42"), None)
    sent = await api.reply(7)
    timely = api.press(7, sent, "SQL")
    await channel.send(answer("Спасибо", toast=True), last_letter(api))
    assert (api.toasts[timely], len(api.sent[7])) == ("Спасибо", 1)

    api.press(7, sent, "SQL")
    await channel.channel.acknowledge(last_letter(api), None)
    await channel.send(answer("Спасибо", toast=True), last_letter(api))
    assert (await api.reply(7)).text == "Спасибо"


async def test_in_a_forum_the_answer_quotes_its_question_in_its_topic(api, channel):
    update = api.say(7, "/help", chat=-100, message_thread_id=3, is_topic_message=True)
    await channel.send(answer("42", chat="-100/3"), last_letter(api))
    fields = (await api.reply(-100)).fields
    assert fields["message_thread_id"] == "3"
    assert json.loads(fields["reply_parameters"])["message_id"] == update["message"]["message_id"]


async def test_a_document_is_fetched_unless_it_is_too_large(api, channel):
    api.upload(7, "card.yaml", b"table: t")
    assert (await channel.unpack(last_letter(api), fetch=True)).document == Document("card.yaml", b"table: t")
    api.upload(7, "huge.yaml", bytes(FILE_BYTES + 1))
    with pytest.raises(Unreadable) as refused:
        await channel.unpack(last_letter(api), fetch=True)
    assert (refused.value.notice, api.downloads) == ("file_too_large", 1)


@pytest.mark.parametrize(
    ("text", "data", "cause"),
    [("a < b", "x", "entities"), ("<b>a", "x", "entities"), ("😀" * 2049, "x", "too long"), ("a", "я" * 33, "BUTTON")],
    ids=["bare <", "open tag", "length", "button"],
)
async def test_the_stand_in_refuses_what_telegram_refuses(bot, text, data, cause):
    keyboard = InlineKeyboardMarkup(inline_keyboard=[[InlineKeyboardButton(text="a", callback_data=data)]])
    with pytest.raises(TelegramBadRequest, match=cause):
        await bot.send_message(7, text, parse_mode="HTML", reply_markup=keyboard)
