"""A table that is ready to be stored, and how a sheet becomes one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from sqlglot import exp

from onboarding.files.bulk import END_LINES, Bulk
from onboarding.files.columns import Habits, Raw, type_column
from onboarding.files.database import Copy, pattern
from onboarding.files.dates import orders_allowed
from onboarding.files.header import find_layout
from onboarding.files.messages import FileError, Mark, Note, Reading
from onboarding.files.numbers import as_number, marks_shown
from onboarding.files.outline import filled_down, flattened, starts_as_outline
from onboarding.files.sheet import Cell, Row, Sheet, tidy, written
from onboarding.files.sql import column, plain_names, select, tree
from onboarding.files.totals import without_totals


@dataclass(frozen=True)
class Column:
    title: str
    type: str  # DuckDB's.
    unit: str = ""
    is_blank: bool = False

    @property
    def is_number(self) -> bool:
        return "INT" in self.type or self.type.startswith(("DECIMAL", "DOUBLE", "FLOAT"))

    @property
    def is_date(self) -> bool:
        return self.type.startswith(("DATE", "TIMESTAMP"))


@dataclass(frozen=True)
class Table:
    files: tuple[Path, ...]
    stem: str  # The file's name, or what the names of several have in common.
    sheet: str  # Empty if the file holds no other table.
    columns: Mapping[str, Column]  # By their names in `rows`.
    rows: exp.Query
    notes: tuple[Note, ...] = ()
    heading: str = ""  # The text above the header.

    @property
    def title(self) -> str:
        return self.sheet or self.stem

    @property
    def date_column(self) -> str | None:
        return next((name for name, each in self.columns.items() if each.is_date), None)


def from_parquet(path: Path, database: Copy) -> Table:
    source = exp.Table(this=tree("read_parquet($path, hive_partitioning = false)", path=pattern(path)))
    types = database.types(exp.select("*").from_(source))
    titles = dict(zip(plain_names(list(types), "column", database.reserved), types, strict=True))
    rows = select([(name, column(title)) for name, title in titles.items()], source)
    return Table((path,), tidy(path.stem), "", {name: Column(it, types[it]) for name, it in titles.items()}, rows)


def from_sheet(
    path: Path, sheet: Sheet, reading: Reading, database: Copy, notes: list[Note], bulk: Bulk | None = None
) -> Table | None:
    """None if there are no rows under the header. With `bulk`, the sheet is only a sample of the file."""
    layout = find_layout(sheet, reading.header, notes)
    layout = replace(layout, body=_blanked(layout.body, reading.empty))
    if not bulk:
        layout = flattened(layout, reading, notes)
    elif starts_as_outline(layout.body[:END_LINES], reading):
        raise FileError(Note("large_outline"))
    body = without_totals(layout.body, reading, notes, bulk.sums if bulk else None)
    if not body:
        return None
    raw = _columns(layout.titles, body if bulk else filled_down(body, layout.titles, notes))
    habits = _habits(list(raw.values()), sheet.separator)
    if bulk:
        raw, values, source = bulk.read(raw, lambda each: type_column(each, reading, habits, []))
    typed = {index: type_column(each, reading, habits, notes) for index, each in raw.items()}
    if not bulk:
        texts = zip(*(map(typed[index].values.get, each.cells) for index, each in raw.items()), strict=True)
        source = database.texts([f"c{index}" for index in raw], texts)
        values = {index: exp.cast(column(f"c{index}"), each.type, dialect="duckdb") for index, each in typed.items()}
    names = dict(zip(raw, plain_names([each.title for each in raw.values()], "column", database.reserved), strict=True))
    columns = {
        names[i]: Column(raw[i].title, each.type, each.unit or layout.units[i], each.is_blank)
        for i, each in typed.items()
    }
    rows = select([(name, values[index]) for index, name in names.items()], source)
    heading = " ".join(written(cell) for row in layout.above for cell in row.filled)
    return Table((path,), tidy(path.stem), tidy(sheet.name), columns, rows, tuple(notes), heading)


def _blanked(rows: Sequence[Row], empty: Collection[str]) -> Sequence[Row]:
    """A row of nothing but dashes is an empty one."""
    if empty:
        rows = [row._replace(cells=["" if written(cell) in empty else cell for cell in row.cells]) for row in rows]
    return [row for row in rows if any(not isinstance(cell, str) or cell.strip("-–—") for cell in row.cells)]


def _columns(titles: Sequence[str], body: Sequence[Row]) -> dict[int, Raw]:
    """By their places in a row."""
    lines, columns = [row.line for row in body], dict[int, Raw]()
    for index, title in enumerate(titles):
        cells = [row.at(index) for row in body]
        if title or any(cells):
            title = title or f"Column {len(columns) + 1}"
            repeats = titles[:index].count(title)
            columns[index] = Raw(f"{title} {repeats + 1}" if repeats else title, cells, lines)
    return columns


def _habits(columns: Sequence[Raw], separator: str) -> Habits:
    distinct: list[set[Cell]] = [set(each.cells) - {""} for each in columns]
    marks: set[Mark] = marks_shown(cell for cells in distinct if all(map(as_number, cells)) for cell in cells)
    if (
        not marks
        and separator == ","
        and not any("," in written(cell) for cells in distinct for cell in cells if as_number(cell))
    ):
        marks = {"point"}  # As in any plain CSV file.
    return Habits(marks, orders_allowed(cell for cells in distinct for cell in cells if "/" in written(cell)))
