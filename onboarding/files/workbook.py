"""The cells of an Excel workbook."""

import re
import warnings
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import closing
from datetime import date, datetime, time
from decimal import Decimal
from functools import lru_cache
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.cell.read_only import EMPTY_CELL
from python_calamine import CalamineError, CalamineWorkbook

from onboarding.files.sheet import Cell, Figure, FileError, Row, Sheet, tidy

MAX_UNPACKED_BYTES = 400 * 2**20
MAX_CELLS = 20_000_000
_DAMAGE = (zipfile.BadZipFile, CalamineError, KeyError, IndexError, SyntaxError, TypeError, ValueError, EOFError)

Grid = dict[int, list[Cell]]  # By line.


def read_workbook(path: Path, wanted: Sequence[str], notes: list[str]) -> list[Sheet]:
    """The visible and the wanted sheets that hold anything."""
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise FileError(f"it unpacks to more than {MAX_UNPACKED_BYTES // 2**20} MB. Save it as Parquet.")
        # openpyxl warns of styles and extensions that it skips, and only values matter here.
        with warnings.catch_warnings(action="ignore"):
            return [sheet for sheet in _sheets(path, wanted, notes) if sheet.rows]
    except _DAMAGE as error:
        raise FileError(
            f"it is empty, damaged, protected by a password or not an XLSX workbook ({error}). Save it again as XLSX."
        ) from None


def _sheets(path: Path, wanted: Sequence[str], notes: list[str]) -> Iterator[Sheet]:
    with closing(openpyxl.load_workbook(path, read_only=True, data_only=True)) as book:
        if absent := [name for name in wanted if name not in book.sheetnames]:
            raise FileError(f"it has no sheet {absent[0]!r}. Its sheets are {', '.join(map(repr, book.sheetnames))}.")
        for sheet in book.worksheets:
            if sheet.sheet_state != "visible" and sheet.title not in wanted:
                notes.append(f"Skipped the hidden sheet {sheet.title!r}. Name it with --sheet to load it.")
                continue
            grid = _grid(path, sheet)
            _spread_merged_labels(grid, path, sheet.title)
            yield Sheet(sheet.title, [Row(line, cells) for line, cells in grid.items()])


def _rows(sheet: Any) -> Any:
    sheet.reset_dimensions()  # Some exporters state a wrong size, which would cut the table short.
    return sheet.iter_rows()


def _grid(path: Path, sheet: Any) -> Grid:
    grid: Grid = {}
    valueless: set[tuple[int, int]] = set()
    width = 0
    for line, row in enumerate(_rows(sheet), 1):
        cells = [_cell(cell) for cell in row]
        valueless.update((line, c.column) for c in row if c is not EMPTY_CELL and (c.value, c.data_type) == (None, "n"))
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            grid[line], width = cells, max(width, len(cells))
            if line * width > MAX_CELLS:
                raise FileError(f"sheet {sheet.title!r} spans more than {MAX_CELLS:,} cells. Save it as Parquet.")
    if valueless:
        _refuse_uncalculated(path, sheet.title, valueless)
    return grid


def _refuse_uncalculated(path: Path, name: str, valueless: set[tuple[int, int]]) -> None:
    with closing(openpyxl.load_workbook(path, read_only=True)) as book:
        for cell in (cell for row in _rows(book[name]) for cell in row):
            if cell.data_type == "f" and (cell.row, cell.column) in valueless:
                raise FileError(
                    f"sheet {name!r}, line {cell.row}: the formula in {cell.coordinate} was saved without its result. "
                    "Open the file in a spreadsheet program and save it again."
                )


def _spread_merged_labels(grid: Grid, path: Path, name: str) -> None:
    """A label merged down several rows belongs to each of them. A merged number still counts once."""
    # openpyxl knows of merged cells only if it holds the whole workbook in memory.
    with CalamineWorkbook.from_path(path) as book:
        ranges = book.get_sheet_by_name(name).merged_cell_ranges or ()
    for (top, left), (bottom, _) in ranges:
        label = Row(top + 1, grid.get(top + 1, [])).at(left)
        if label and not isinstance(label, Figure):
            for cells in (grid[line] for line in range(top + 2, bottom + 2) if line in grid):
                cells += [""] * (left + 1 - len(cells))
                cells[left] = label


def _cell(cell: Any) -> Cell:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, date):
        return value if isinstance(value, datetime) else datetime.combine(value, time())
    if isinstance(value, bool) or not isinstance(value, int | float):
        return tidy(str(value))
    # Excel shows 15 digits, and what lies beyond them is the noise of binary fractions.
    number = Decimal(value if isinstance(value, int) else f"{value:.15g}")
    shown = cell.number_format or ""
    if re.fullmatch("00+", shown) and number == int(number):
        return f"{int(number):0{len(shown)}}"
    scale, unit = _unit(shown)
    return Figure(number if scale == 1 else (number * scale).normalize(), unit)


@lru_cache(maxsize=256)
def _unit(number_format: str) -> tuple[int, str]:
    """What a number format multiplies by, and the sign that it shows."""
    if "%" in number_format:
        return 100 if "%" in re.sub(r'"[^"]*"|\\.', "", number_format) else 1, "%"
    sign = re.search("[₽$€£¥₸₴]", number_format.replace("[$", ""))
    return 1, sign[0] if sign else ""
