"""ODS. It is read as XML, because the libraries lose percentages, errors or groups of rows, and so change figures."""

from collections.abc import Iterator
from datetime import datetime
from functools import partial
from xml.etree.ElementTree import Element, fromstring
from zipfile import ZipFile

from openpyxl.utils import get_column_letter

from onboarding.files.formats.grid import MAX_CELLS, Grid, Style, Tab, Value, uncalculated
from onboarding.units import UNITS

CONTENT = "content.xml"
OFFICE, TABLE, TEXT, STYLE = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "table", "text", "style")
)
MAX_COLUMNS = 2**14


def tabs(archive: ZipFile) -> Iterator[Tab]:
    content = fromstring(archive.read(CONTENT))
    styles = content.iter(f"{STYLE}style")
    hidden = {each.get(f"{STYLE}name") for each in styles if each.find(f"*[@{TABLE}display='false']") is not None}
    for table in content.iterfind(f"*/{OFFICE}spreadsheet/{TABLE}table"):
        yield Tab(table.attrib[f"{TABLE}name"], table.get(f"{TABLE}style-name") in hidden, partial(_fill, table))


def _fill(table: Element, grid: Grid) -> None:
    line = 1
    for row, level in _rows(table, 0):
        values, column, repeats = list[Value](), 0, _count(row, "number-rows-repeated")
        for cell in row:
            width = _count(cell, "number-columns-repeated")
            stored, style = _value(cell)
            if stored is None and f"{TABLE}formula" in cell.attrib and not len(cell):
                raise uncalculated(line, f"{get_column_letter(column + 1)}{line}")
            # A cell under a merged one may keep a value that nobody sees.
            if stored is not None and cell.tag == f"{TABLE}table-cell":
                values += [Value(column + at, stored, style) for at in range(min(width, MAX_COLUMNS))]
                if (height := _count(cell, "number-rows-spanned")) > 1:
                    grid.merge(line, line + height - 1, column)
            column += width
        for at in range(min(repeats, MAX_CELLS) if values else 0):
            grid.add(line + at, values, level)
        line += repeats


def _rows(parent: Element, level: int) -> Iterator[tuple[Element, int]]:
    for child in parent:
        if child.tag == f"{TABLE}table-row":
            yield child, level
        elif child.tag in (f"{TABLE}table-row-group", f"{TABLE}table-rows", f"{TABLE}table-header-rows"):
            yield from _rows(child, level + child.tag.endswith("group"))


def _count(element: Element, attribute: str) -> int:
    return int(element.get(f"{TABLE}{attribute}", 1))


def _value(cell: Element) -> tuple[object, Style]:
    kind, shown = cell.get(f"{OFFICE}value-type"), "\n".join(map(_text, cell.iterfind(f"{TEXT}p")))
    if kind == "date":
        return datetime.fromisoformat(cell.attrib[f"{OFFICE}date-value"]), Style()
    if kind == "boolean":
        return cell.get(f"{OFFICE}boolean-value") == "true", Style()
    if kind not in ("float", "percentage", "currency") or (shown.startswith("#") and shown.strip("#")):
        return shown or None, Style()
    number = float(cell.attrib[f"{OFFICE}value"])
    if kind == "percentage":
        return number, Style(scale=100, unit="%")
    digits = len(shown) if shown.isdecimal() and shown.startswith("0") and len(shown) > 1 else 0
    return number, Style(digits=digits, unit=UNITS.get(cell.get(f"{OFFICE}currency", "").lower(), ""))


def _text(element: Element) -> str:
    if element.tag == f"{TEXT}s":
        return " " * min(int(element.get(f"{TEXT}c", 1)), 100)
    if element.tag in (f"{TEXT}tab", f"{TEXT}line-break"):
        return "\t" if element.tag == f"{TEXT}tab" else "\n"
    return (element.text or "") + "".join(_text(child) + (child.tail or "") for child in element)
