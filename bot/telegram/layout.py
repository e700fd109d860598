"""A reply as Telegram messages, within Telegram's limits."""

import html
import struct
from collections.abc import Iterator
from pathlib import Path

from aiogram.types import InlineKeyboardButton, InlineKeyboardMarkup

from bot.messages import Outgoing
from pipeline.present.prose import MESSAGE, length

TOAST_UNITS = 200
PHOTO_BYTES = 10 * 10**6
PHOTO_SIDES = 10_000
PHOTO_RATIO = 20
DOCUMENT_BYTES = 50 * 10**6
DOWNLOAD_BYTES = 2**20  # Ours: only cards are taken.


def split(text: str, limit: int = MESSAGE) -> Iterator[str]:
    """Pieces that fit, cut at a line's end or else a word's, so that no figure is torn in two."""
    while text:
        piece = text[:limit]
        while (excess := length(piece) - limit) > 0:
            piece = piece[: -((excess + 1) // 2)]
        if len(piece) < len(text):
            piece = piece[: piece.rfind("\n") + 1 or piece.rfind(" ") + 1 or None]
        text = text[len(piece) :]
        if piece.strip():
            yield piece.rstrip()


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
