"""A file's cells before they are understood."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from onboarding.files.messages import say


class Figure(NamedTuple):
    value: Decimal
    unit: str = ""


Cell = str | Figure | datetime  # An empty cell is "". Only a workbook has the other two types.


class Row(NamedTuple):
    line: int
    cells: Sequence[Cell]
    level: int = 0  # Its depth among the groups that a spreadsheet can fold.
    indent: int = 0  # Of its first cell.

    def at(self, index: int) -> Cell:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell]

    @property
    def start(self) -> str:
        """Its first cells, for a message."""
        return ", ".join(map(written, self.filled[:4]))


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Sequence[Row]  # Without the empty ones.
    separator: str = ""  # Of a text file.


INVISIBLE, ODD_SPACES = "\0\x1a\u200b\ufeff\u00ad", "\u00a0\u202f\u2009"
_PLAIN = dict.fromkeys(map(ord, INVISIBLE)) | dict.fromkeys(map(ord, ODD_SPACES), " ")
_SPACES = re.compile("  +")


def tidy(text: str) -> str:
    """Text without the differences that nobody can see."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text).translate(_PLAIN).replace("\r\n", "\n")
    return _SPACES.sub(" ", text.strip())


def written(cell: Cell) -> str:
    """A cell as its author saw it."""
    if isinstance(cell, Figure):
        return f"{cell.value:f}{'%' * (cell.unit == '%')}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return cell


def added_title(key: str, titles: Iterable[str]) -> str:
    """The title of a column that loading adds, in the language of the others and unlike any of them."""
    titles = [title.lower() for title in titles]
    word = say(key, "ru" if re.search("[а-я]", "".join(titles)) else "en")
    numbered = (f"{word} {number}" if number > 1 else word for number in range(1, len(titles) + 2))
    return next(title for title in numbered if title.lower() not in titles)
