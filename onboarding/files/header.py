"""Where a sheet's table starts, and what its columns are called."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from onboarding.files.columns import is_missing
from onboarding.files.dates import as_date, as_month
from onboarding.files.messages import Choice, FileError, Note, listed
from onboarding.files.numbers import as_number
from onboarding.files.sheet import Cell, Row, Sheet, written
from onboarding.units import UNITS

LOOKED_AT = 200  # Rows.
_HEADER_HINT = "The column names are on another line: --header LINE"


@dataclass(frozen=True)
class Layout:
    titles: Sequence[str]  # Empty where a column has no name.
    units: Sequence[str]
    body: Sequence[Row]
    above: Sequence[Row] = ()  # The report's heading, and any upper rows of the header.


def find_layout(sheet: Sheet, header_line: int | None, notes: list[Note]) -> Layout:
    rows, width = sheet.rows, max(len(row.cells) for row in sheet.rows)
    if header_line == 0:
        return Layout([""] * width, [""] * width, rows)
    at = _header_index(rows[:LOOKED_AT], width) if header_line is None else _index_of(header_line, rows)
    header, body = rows[at], rows[at + 1 :]
    if at:
        notes.append(Note("header_line", line=header.line))
    units = [""] * width
    if body and _holds_units(body[0], header):
        units, body = [_unit(body[0].at(index)) for index in range(width)], body[1:]
    groups = rows[at - 1] if at and rows[at - 1].line == header.line - 1 else Row(0, [])
    body = _without_remarks([row for row in body if row.cells != header.cells], header, notes)
    if sheet.separator:
        _check_lengths(body, header, sheet.separator, notes)
    return Layout(_titles(header, groups, width), units, body, rows[:at])


def _index_of(line: int, rows: Sequence[Row]) -> int:
    lines = [row.line for row in rows]
    if line not in lines:
        raise FileError(Note("empty_header", line=line))
    return lines.index(line)


def _kind(cell: Cell) -> str:
    return "" if is_missing(cell) else "number" if as_number(cell) else "date" if as_date(cell) else "text"


def _header_index(rows: Sequence[Row], width: int) -> int:
    """The row that names the most columns, among those above the first row of data."""
    usual = Counter(len(row.filled) for row in rows if len(row.filled) > 1).most_common(1) or [(1, 0)]
    wide = [row for row in rows if len(row.filled) > usual[0][0] / 2]
    typed = {}  # The columns of numbers or dates, where a name stands out from the values.
    for index in range(width):
        kinds = Counter(kind for row in wide[len(wide) // 2 :] if (kind := _kind(row.at(index))))
        if kinds and (kind := max(sorted(kinds), key=kinds.__getitem__)) != "text":
            typed[index] = kind

    def names(row: Row) -> int:
        cells = [row.at(index) for index in typed]
        years = [int(text) for text in map(written, cells) if len(text) == 4 and text.isdecimal()]
        run = len(years) > 1 and 1900 < years[0] < 2100 and years == list(range(years[0], years[0] + len(years)))
        months = [cell for cell in cells if as_number(cell) and as_month(cell)]  # Such as 03.2024.
        words = sum(_kind(row.at(index)) not in ("", "number", kind) for index, kind in typed.items())
        return words + run * len(years) + (len(months) > 1) * len(months)

    def is_data(row: Row) -> bool:
        values = sum(_kind(row.at(index)) == kind for index, kind in typed.items())
        return values > names(row) and not _is_caption(row)

    above = [row for row in takewhile(lambda row: not is_data(row), wide) if not _is_caption(row)]
    above = [row for at, row in enumerate(above) if not (at and _holds_units(row, above[at - 1]))]
    if not above or (typed and not any(map(names, above))):
        first = next(filter(is_data, wide), wide[0])
        raise FileError(
            Note("no_header", cells=first.start),
            Choice(Note("without_header"), "header", 0),
            hint=_HEADER_HINT,
            places=[Note("in_line", line=first.line)],
        )
    if not typed:
        # With only text to go by, the header is the first row, unless that one is narrower and stands apart.
        apart = len(above) > 1 and above[1].line > above[0].line + 1 and len(above[0].filled) < len(above[1].filled)
        return rows.index(above[apart])
    lines = {row.line for row in rows}

    def fitness(row: Row) -> tuple[int, int, bool]:
        return names(row), sum(_kind(cell) == "text" for cell in row.filled), row.line + 1 in lines

    return rows.index(max(above, key=fitness))


def _is_caption(row: Row) -> bool:
    """Such as `Exported:, 2024-01-31`."""
    return len(row.filled) <= 2 and written(row.filled[0]).endswith(":")


def _unit(cell: Cell) -> str:
    text = written(cell).strip("[]()-. ")
    return UNITS.get(text.lower(), text)


def _holds_units(row: Row, header: Row) -> bool:
    own = {i: written(cell) for i, cell in enumerate(row.cells) if not is_missing(cell) and cell != header.at(i)}
    return bool(own) and all(
        header.at(index) and _kind(text) == "text" and (_unit(text) in UNITS or text[0] + text[-1] in ("[]", "()"))
        for index, text in own.items()
    )


def _titles(header: Row, groups: Row, width: int) -> list[str]:
    """Names that are missing or repeat are told apart by the row above: `Plan` and `Fact` over `Units, Units`."""
    own = [" ".join(written(header.at(index)).split()) for index in range(width)]
    if len(groups.filled) < 2:
        return own
    titles, group = [], ""
    for index, title in enumerate(own):
        above = " ".join(written(groups.at(index)).split())
        group = above or group
        titles.append(above if not title else f"{group} {title}".strip() if own.count(title) > 1 else title)
    return titles


def _without_remarks(body: Sequence[Row], header: Row, notes: list[Note]) -> Sequence[Row]:
    """Drops signatures and footnotes: lone texts under a table, set apart from it or in a column of other values."""
    end = len(body)
    while end and len(header.filled) > 1 and [_kind(cell) for cell in body[end - 1].filled] == ["text"]:
        end -= 1
    for at in range(end, len(body)) if end else ():
        row, last = body[at], body[end - 1]
        text = written(row.filled[0])
        misplaced = _kind(last.at(row.cells.index(text))) in ("number", "date")
        if row.line > body[at - 1].line + 1 or misplaced or len(row.cells) == 1 < len(header.cells) - 1:
            notes.append(Note("remarks", line=row.line, text=text))
            return body[:at]
    return body


def _check_lengths(body: Sequence[Row], header: Row, separator: str, notes: list[Note]) -> None:
    width = len(header.cells)
    usual = Counter(len(row.cells) for row in body).most_common(1)
    for row in body:
        if len(row.cells) > width and (any(row.cells[width:]) or len(row.cells) > usual[0][0]):
            cause = Note("too_long_row", cells=len(row.cells), header=header.line, width=width, separator=separator)
            raise FileError(cause, hint=_HEADER_HINT, places=[Note("in_line", line=row.line)])
    if short := [row.line for row in body if any(header.cells[len(row.cells) :])]:
        notes.append(Note("short_rows", lines=listed(short)))
