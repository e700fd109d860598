"""XLS, the format of Excel 2003, through xlrd."""

import io
import struct
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, Literal

import xlrd
from xlrd.biffh import XLRDError
from xlrd.compdoc import CompDocError

from onboarding.files.formats.grid import Grid, Style, Tab, Value


def tabs(path: Path) -> Iterator[Tab]:
    try:
        # 1C writes a container that xlrd calls corrupt and Excel opens. xlrd would print its remarks.
        book: Any = xlrd.open_workbook(
            str(path), io.StringIO(), formatting_info=True, ragged_rows=True, ignore_workbook_corruption=True
        )
    except (XLRDError, CompDocError, struct.error, AssertionError) as error:
        raise ValueError(error) from None
    formats = {key: each.format_str or "" for key, each in book.format_map.items()}
    styles = [Style.of(formats.get(each.format_key, ""), each.alignment.indent_level) for each in book.xf_list]
    for sheet in book.sheets():
        yield Tab(sheet.name, bool(sheet.visibility), partial(_fill, sheet, styles))


def _fill(sheet: Any, styles: list[Style], grid: Grid) -> None:
    for at, cells in enumerate(sheet.get_rows()):
        values = [Value(i, _stored(cell, sheet.book.datemode), styles[cell.xf_index]) for i, cell in enumerate(cells)]
        grid.add(at + 1, values, sheet.rowinfo_map[at].outline_level if at in sheet.rowinfo_map else 0)
    for top, past_bottom, left, _ in sheet.merged_cells:
        grid.merge(top + 1, past_bottom, left)


def _stored(cell: Any, datemode: Literal[0, 1]) -> object:
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, datemode)
        return moment.time() if 0 <= cell.value < 1 else moment
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return xlrd.error_text_from_code[cell.value]
    return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value
