"""A result as an Excel file, written in constant memory."""

import asyncio
import pickle
import time
from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from pipeline.language.formats import moment, number, say, zone
from pipeline.present.cells import cell, finite, is_figure, is_number, typed, verbatim
from pipeline.present.pivot import Pivot
from pipeline.present.shape import Shape
from pipeline.turn.plan import Heading
from warehouse.protocol import Result, Row

MAX_ROWS = 1_048_575  # Below the header.
MAX_TEXT = 32_767
MAX_DIGITS = 15
SMALLEST, LARGEST = 0.01, 10 ** (MAX_DIGITS - 2)  # Of the numbers that two fixed decimals show well.
FIRST_DAY = date(1900, 3, 1)  # Excel's calendar is wrong before it.
ROWS_AT_A_TIME = 50  # About a millisecond of writing.
SAMPLE = 200  # Rows that decide the columns' widths and decimals.
HEADER = {"bold": True, "bg_color": "#E8EEF9", "bottom": 1}

More = Callable[[], AsyncGenerator[Result]]


@dataclass(frozen=True)
class Written:
    rows: int
    notes: tuple[str, ...]  # What did not fit.


async def export(shape: Shape, footer: Sequence[str], path: Path, more: More | None, pivot: Pivot | None) -> Written:
    """Writes the whole result, fetching it again through `more` if it was cut."""
    if not (shape.result.cut and more):
        return await asyncio.to_thread(_write, shape, shape.rows, shape.result.cut, footer, path, pivot)
    # The warehouse is far quicker than the writer. Spooling frees it early and keeps the query within its deadline.
    with TemporaryFile(dir=path.parent) as spool:
        count, cut = 0, False
        async with aclosing(more()) as batches:
            async for batch in batches:
                await asyncio.to_thread(pickle.dump, batch.rows, spool)
                count, cut = count + len(batch.rows), batch.cut
                if count > MAX_ROWS:
                    break
        return await asyncio.to_thread(_write, shape, _unspool(spool), cut, footer, path)


def _unspool(spool: IO[bytes]) -> Iterator[Row]:
    spool.seek(0)
    with suppress(EOFError):
        while True:
            yield from pickle.load(spool)


@contextmanager
def _workbook(path: Path) -> Iterator[Any]:
    try:
        with Workbook(path, {"constant_memory": True, "use_zip64": True}) as book:
            yield book
    except FileCreateError as error:
        raise error.args[0] from None  # The OSError that it wraps.


def _write(
    shape: Shape, rows: Iterable[Row], cut: bool, footer: Sequence[str], path: Path, pivot: Pivot | None = None
) -> Written:
    language, rows, count = shape.language, iter(rows), 0
    with _workbook(path) as book:
        if pivot:
            _write_pivot(book, pivot)
        sheet = _Sheet(book, shape)
        for count, row in enumerate(islice(rows, MAX_ROWS), 1):
            sheet.write(count, row)
            if count % ROWS_AT_A_TIME == 0:
                time.sleep(0)  # Hands the GIL over, so that other chats' answers do not queue behind a long file.
        sheet.cells.autofilter(0, 0, count, len(shape.headings) - 1)
        notes = []
        if next(rows, None) is not None:
            notes.append(say("excel_rows", language, number=number(MAX_ROWS, "", language)))
        elif cut:
            notes.append(say("cut", language, number=number(count, "", language)))
        if sheet.clipped:
            notes.append(say("excel_text", language, number=number(MAX_TEXT, "", language)))
        about = book.add_worksheet(say("about_sheet", language))
        about.set_column(0, 0, 110, book.add_format({"text_wrap": True, "valign": "top"}))
        for place, line in enumerate((*notes, *footer)):
            _write_text(about, place, 0, line)
    return Written(count, tuple(notes))


def _titles(headings: Sequence[Heading]) -> list[str]:
    """With their units, and no two alike: Excel's tables and filters need that."""
    titles: dict[str, str] = {}
    for heading in headings:
        own = f"{heading.title}, {heading.unit}" if heading.unit not in heading.title else heading.title
        numbered = (f"{own} ({place})" for place in range(2, len(headings) + 2))
        title = next(it for it in chain([own], numbered) if it.casefold() not in titles)
        titles[title.casefold()] = title
    return list(titles.values())


def _write_pivot(book: Any, pivot: Pivot) -> None:
    """A table for each figure, one under another."""
    shape, sheet = pivot.shape, book.add_worksheet(say("pivot_sheet", pivot.shape.language))
    header, names, lines = book.add_format(HEADER), pivot.names(pivot.down), list(pivot.lines())
    sheet.set_column(0, 0, min(60, max(24, *map(len, names)) + 4))
    sheet.set_column(1, len(lines[0]), 18)
    sheet.freeze_panes(1, 1)
    for block, column in enumerate(column for metric in shape.metrics for column in metric.columns):
        top, pattern = (
            block * (len(lines) + 2),
            _number_pattern(shape.headings[column], [it[column] for it in shape.rows]),
        )
        plain, bold = (book.add_format({"num_format": pattern, "bold": is_total}) for is_total in (False, True))
        for at, text in enumerate((_titles(shape.headings)[column], *pivot.names(pivot.across))):
            _write_text(sheet, top, at, text, header)
        for place, (name, cells) in enumerate(zip(names, lines, strict=True), 1):
            is_last = bool(pivot.totals) and place == len(lines)
            _write_text(sheet, top + place, 0, name, bold if is_last else None)
            for at, row in enumerate(cells, 1):
                if row and (value := finite(row[column])) is not None:
                    is_total = is_last or (pivot.totals and at == len(cells))
                    sheet.write_number(top + place, at, value, bold if is_total else plain)


class _Sheet:
    """The rows under their header, each cell of its own type."""

    def __init__(self, book: Any, shape: Shape) -> None:
        self.cells = book.add_worksheet(say("data_sheet", shape.language))
        self.clipped = False
        self._shape = shape
        self._day = say("excel_day", shape.language)
        self._style = cache(lambda pattern: book.add_format({"num_format": pattern}))
        self._numbers = []
        self._exact_types = [_exact_types(heading) for heading in shape.headings]
        bold = book.add_format(HEADER)
        for column, (heading, title) in enumerate(zip(shape.headings, _titles(shape.headings), strict=True)):
            sample = [row[column] for row in shape.rows[:SAMPLE]]
            widest = max(len(title), *(len(cell(value, heading, shape.language)) for value in sample))
            self.cells.set_column(column, column, min(60, max(10, widest + 4)))
            self._numbers.append(self._style(_number_pattern(heading, sample)))
            _write_text(self.cells, 0, column, title, bold)
        self.cells.freeze_panes(1, 0)

    def write(self, place: int, row: Row) -> None:
        for column, value in enumerate(row):
            if type(value) in self._exact_types[column] and SMALLEST <= abs(usual := float(value)) < LARGEST:
                self.cells.write_number(place, column, usual, self._numbers[column])  # Most cells need no more checks.
            else:
                self._write_cell(place, column, value)

    def _write_cell(self, place: int, column: int, value: Any) -> None:
        heading = self._shape.headings[column]
        value = typed(value, heading)
        if value is None and (is_figure(heading) or not self._shape.metrics):
            return
        if is_number(value) and _holds(value, heading):
            # Fixed decimals would show a tiny figure as zero, and a huge one as a row of hashes.
            plain = value and not SMALLEST <= abs(float(value)) < 10**MAX_DIGITS
            self.cells.write_number(place, column, value, None if plain else self._numbers[column])
        elif isinstance(value, date) and value.toordinal() >= FIRST_DAY.toordinal():
            self._write_moment(place, column, value, heading)
        else:
            text = str(value) if type(value) in (int, Decimal) and finite(value) else None
            text = text or verbatim(value, heading, self._shape.language)
            self.clipped |= len(text) > MAX_TEXT
            _write_text(self.cells, place, column, text)

    def _write_moment(self, place: int, column: int, value: date, heading: Heading) -> None:
        pattern = self._day
        if heading.grain not in (None, "day", "week"):  # Still a date, but it reads "May 2025" in any Excel.
            name = moment(value, heading.grain, self._shape.language)
            pattern = "yyyy".join(f'"{words}"' if words else "" for words in name.split(str(value.year)))
        if isinstance(value, datetime):
            if heading.grain is None:  # Excel knows no zones: the cell keeps the local time, and its format the zone.
                pattern += f' hh:mm:ss "{zone(value)}"' if value.tzinfo else " hh:mm:ss"
            value = value.replace(tzinfo=None)
        self.cells.write_datetime(place, column, value, self._style(pattern))


def _exact_types(heading: Heading) -> tuple[type, ...]:
    """The types of number that this column writes as they are, when they are of a usual size."""
    if heading.labels:
        return ()
    return (int, float, Decimal) if is_figure(heading) else (int, float)


def _holds(value: float | Decimal, heading: Heading) -> bool:
    """Whether Excel's 15 digits keep all that matters of a number. One that they do not is written as text."""
    if finite(value) is None:
        return False
    if isinstance(value, float) or (is_figure(heading) and abs(value) < LARGEST):
        return True
    return abs(value) < 10**MAX_DIGITS and Decimal(f"{value:.{MAX_DIGITS}g}") == value


def _number_pattern(heading: Heading, sample: Sequence[Any]) -> str:
    whole = all(type(value) is int for value in sample if value is not None)
    if not is_figure(heading):
        return "0" if whole else "General"
    pattern = "#,##0" if whole else "#,##0.00"
    return f"+{pattern};-{pattern};{pattern}" if heading.role == "change" else pattern


def _write_text(sheet: Any, place: int, column: int, text: str, *style: object) -> None:
    """Never a formula or a link."""
    text = text[:MAX_TEXT]
    if text.startswith("<r>"):  # XlsxWriter would take it for its own markup, unless it comes in pieces.
        sheet.write_rich_string(place, column, text[0], text[1], text[2:], *style)
    else:
        sheet.write_string(place, column, text, *style)
