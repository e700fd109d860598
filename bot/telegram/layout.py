"""Formats a reply as Telegram messages, within Telegram's limits."""

import html
import struct
from pathlib import Path

from aiogram.types import InlineKeyboardButton, InlineKeyboardMarkup

from bot.conversation.messages import Outgoing

TOAST_UNITS = 200
PHOTO_BYTES = 10 * 10**6
PHOTO_SIDES = 10_000
PHOTO_RATIO = 20
DOCUMENT_BYTES = 50 * 10**6


def markup(text: str, code: bool = False) -> str:
    escaped = html.escape(text, quote=False)
    return f"<pre>{escaped}</pre>" if code else escaped


def keyboard(outgoing: Outgoing) -> InlineKeyboardMarkup | None:
    rows = [[InlineKeyboardButton(text=b.label, callback_data=b.data) for b in row] for row in outgoing.buttons if row]
    return InlineKeyboardMarkup(inline_keyboard=rows) if rows else None


def fits_photo(file: Path) -> bool:
    if file.suffix != ".png" or file.stat().st_size > PHOTO_BYTES:
        return False
    with file.open("rb") as png:
        short, long = sorted(struct.unpack(">16xII", png.read(24)))
    return bool(short + long <= PHOTO_SIDES and long <= short * PHOTO_RATIO)
