"""A file's cells before they are understood, and the options that settle how to read them."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import Decimal
from typing import Literal, NamedTuple

Mark = Literal["point", "comma"]
Order = Literal["dmy", "mdy", "ymd"]


class FileError(Exception):
    """The file cannot be loaded as it is. The message says where, why and what settles it."""


@dataclass(frozen=True)
class Reading:
    """What the user says about a file that can be read in more than one way."""

    encoding: str | None = None
    decimal: Mark | None = None
    dates: Order | None = None
    header: int | None = None  # The line with the column names; 0 if there is none.
    sheets: tuple[str, ...] = ()
    empty: tuple[str, ...] = ()  # Cells to read as empty.
    text: tuple[str, ...] = ()  # Columns to keep as they are written.
    totals: Literal["drop", "keep"] | None = None


class Figure(NamedTuple):
    value: Decimal
    unit: str = ""


Cell = str | Figure | datetime  # An empty cell is "". Only a workbook has the other two types.


class Row(NamedTuple):
    line: int
    cells: Sequence[Cell]

    def at(self, index: int) -> Cell:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> list[Cell]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: Sequence[Row]  # Without the empty ones.
    separator: str = ""  # Of a text file.


_INVISIBLE = dict.fromkeys(map(ord, "\0\x1a\u200b\ufeff\u00ad")) | dict.fromkeys(map(ord, "\u00a0\u202f\u2009"), " ")
_SPACES = re.compile("  +")


def tidy(text: str) -> str:
    """Text without the differences that nobody can see."""
    if not (text.isascii() and text.isprintable()):
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE).replace("\r\n", "\n")
    return _SPACES.sub(" ", text.strip())


def written(cell: Cell) -> str:
    """A cell as its author saw it."""
    if isinstance(cell, Figure):
        return f"{cell.value:f}{'%' * (cell.unit == '%')}"
    if isinstance(cell, datetime):
        return cell.isoformat(" ").removesuffix(" 00:00:00")
    return cell


def listed(lines: Sequence[int]) -> str:
    """Line numbers for a note."""
    more = f" and {len(lines) - 5} more" if len(lines) > 5 else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:5]))}{more}"
