"""XLSX, through openpyxl's parsers. Its `load_workbook` fails on 1C's files, and streams without the rows' levels."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from openpyxl.reader.excel import ExcelReader
from openpyxl.styles.numbers import BUILTIN_FORMATS, is_date_format, is_timedelta_format
from openpyxl.utils import get_column_letter
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser

from onboarding.files.formats.grid import Grid, Style, Tab, Value, uncalculated


def tabs(path: Path, archive: ZipFile) -> Iterator[Tab]:
    with path.open("rb") as file:
        book: Any = ExcelReader(file, keep_links=False)
    book.archive = archive
    try:
        book.read_manifest()
        book.read_strings()
        book.read_workbook()
    except OSError as error:  # This is how openpyxl says that the archive holds something else.
        raise ValueError(error) from None
    looks = _looks(archive)
    for sheet, link in book.parser.find_sheets():
        if "worksheet" in link.Type:
            yield Tab(sheet.name, sheet.state != "visible", partial(_fill, book, link.target, looks))


def _looks(archive: ZipFile) -> list[tuple[str, int]]:
    """Each style's number format and indent. The rest is not read, as exporters often write it wrongly."""
    try:
        styles = fromstring(archive.read("xl/styles.xml"))
    except KeyError:
        return []
    own = {int(each.attrib["numFmtId"]): each.get("formatCode", "") for each in styles.iterfind("{*}numFmts/*")}
    formats = {**BUILTIN_FORMATS, **own}
    return [
        (formats.get(int(each.get("numFmtId", 0)), ""), sum(int(part.get("indent", 0)) for part in each))
        for each in styles.iterfind("{*}cellXfs/*")
    ]


def _fill(book: Any, part: str, looks: list[tuple[str, int]], grid: Grid) -> None:
    styles = {number: Style.of(*look) for number, look in enumerate(looks)}
    with book.archive.open(part) as source:
        parser: Any = _Parser(
            source,
            book.shared_strings,
            data_only=True,
            epoch=book.wb.epoch,
            date_formats={number for number, (shown, _) in enumerate(looks) if is_date_format(shown)},
            timedelta_formats={number for number, (shown, _) in enumerate(looks) if is_timedelta_format(shown)},
        )
        for line, cells in parser.parse():
            values = [Value(cell["column"] - 1, cell["value"], styles.get(cell["style_id"], Style())) for cell in cells]
            grid.add(line, values, int(parser.row_dimensions.pop(str(line), {}).get("outlineLevel", 0)))
    for area in parser.merged_cells.mergeCell if parser.merged_cells else ():
        grid.merge(area.min_row, area.max_row, area.min_col - 1)


class _Parser(WorkSheetParser):
    def parse_cell(self, element: Element) -> Any:
        cell: Any = super().parse_cell(element)
        if cell["value"] is None and cell["data_type"] == "n" and element.find(FORMULA_TAG) is not None:
            raise uncalculated(cell["row"], f"{get_column_letter(cell['column'])}{cell['row']}")
        return cell
