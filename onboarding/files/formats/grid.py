"""What the readers of all workbook formats fill in."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from decimal import Decimal
from typing import NamedTuple

from onboarding.files.messages import FileError, Note
from onboarding.files.sheet import Cell, Figure, Row, tidy

MAX_CELLS = 20_000_000


class Style(NamedTuple):
    indent: int = 0
    digits: int = 0  # The format pads a code with zeros to this length.
    scale: int = 1  # A percentage is shown a hundred times larger than it is stored.
    unit: str = ""

    @classmethod
    def of(cls, number_format: str, indent: int) -> "Style":
        if "%" in number_format:
            return cls(indent, scale=100 if "%" in re.sub(r'"[^"]*"|\\.', "", number_format) else 1, unit="%")
        sign = re.search("[₽$€£¥₸₴]", number_format.replace("[$", ""))
        return cls(indent, len(number_format) if re.fullmatch("00+", number_format) else 0, 1, sign[0] if sign else "")


class Value(NamedTuple):
    column: int  # From 0.
    stored: object
    style: Style


@dataclass
class Grid:
    _rows: dict[int, Row] = field(default_factory=dict)  # By line.
    _merged: list[tuple[int, int, int]] = field(default_factory=list)
    _width: int = 0

    def add(self, line: int, values: Sequence[Value], level: int) -> None:
        filled = [(value, cell) for value in values if (cell := _cell(value.stored, value.style))]
        if not filled:
            return
        width = max(value.column for value, _ in filled) + 1
        self._width = max(self._width, width)
        if line * self._width > MAX_CELLS:
            raise FileError(Note("too_many_cells", limit=MAX_CELLS))
        cells: list[Cell] = [""] * width
        for value, cell in filled:
            cells[value.column] = cell
        first = filled[0][0]
        spaces = len(first.stored) - len(first.stored.lstrip()) if isinstance(first.stored, str) else 0
        self._rows[line] = Row(line, cells, level, first.style.indent + spaces)

    def merge(self, top: int, bottom: int, column: int) -> None:
        self._merged.append((top, bottom, column))

    def rows(self) -> list[Row]:
        """A label merged down several rows belongs to each of them. A merged number still counts once."""
        rows = dict(self._rows)
        for top, bottom, column in self._merged:
            label = rows[top].at(column) if top in rows else ""
            if label and not isinstance(label, Figure):
                for row in [rows[line] for line in range(top + 1, bottom + 1) if line in rows]:
                    rows[row.line] = row._replace(cells=[*map(row.at, range(column)), label, *row.cells[column + 1 :]])
        return list(rows.values())


class Tab(NamedTuple):
    """A sheet that has not been read yet."""

    name: str
    hidden: bool
    fill: Callable[[Grid], None]


def uncalculated(line: int, cell: str) -> FileError:
    return FileError(Note("uncalculated", cell=cell)).within(Note("in_line", line=line))


def _cell(value: object, style: Style) -> Cell:
    if value is None:
        return ""
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return tidy(str(value))
    # Excel shows 15 digits, and what lies beyond them is the noise of binary fractions.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    if style.digits and number == int(number):
        return f"{int(number):0{style.digits}}"
    return Figure(number if style.scale == 1 else (number * style.scale).normalize(), style.unit)
