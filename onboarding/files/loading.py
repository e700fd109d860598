"""From a file to tables: read the cells, find the header, drop the totals, type the columns, store."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb

from onboarding.files.columns import Habits, Raw, Typed, type_column
from onboarding.files.database import Draft, replacing
from onboarding.files.dates import orders_allowed
from onboarding.files.delimited import read_delimited
from onboarding.files.header import find_layout
from onboarding.files.numbers import as_number, marks_shown
from onboarding.files.sheet import Cell, FileError, Mark, Reading, Row, Sheet, tidy, written
from onboarding.files.totals import without_totals

WORKBOOKS = (".xlsx", ".xlsm")
OTHER_WORKBOOKS = (".xls", ".xlsb", ".ods")
SUFFIXES = (".csv", ".tsv", ".txt", ".parquet", *WORKBOOKS, *OTHER_WORKBOOKS)


@dataclass(frozen=True)
class Loaded:
    file: str
    table: str
    title: str
    titles: Mapping[str, str]  # A column's name in the table, and in the file.
    units: Mapping[str, str]
    rows: int
    notes: tuple[str, ...]  # What was left out or assumed. The user must see these.


@dataclass(frozen=True)
class _Found:
    title: str
    titles: Sequence[str]
    units: Sequence[str]
    rows: duckdb.DuckDBPyRelation
    notes: list[str]


def load_files(paths: Sequence[Path], database: Path, reading: Reading = Reading()) -> list[Loaded]:  # noqa: B008
    """Loads every table of the files, or none. Tables from an earlier load of them are replaced."""
    loaded: list[Loaded] = []
    try:
        with replacing(database) as draft:
            for path in paths:
                loaded += _load_beside(loaded, path, draft, reading)
            if absent := set(reading.text).difference(*(each.titles.values() for each in loaded)):
                raise FileError(f"--text names {min(absent)!r}, and there is no such column.")
    except (OSError, duckdb.Error) as error:
        raise FileError(f"{database} cannot be written: {error}") from None
    return loaded


def _load_beside(others: Sequence[Loaded], path: Path, draft: Draft, reading: Reading) -> list[Loaded]:
    try:
        loaded = _load(path, draft, reading)
        if taken := {each.table for each in loaded} & {each.table for each in others}:
            raise FileError(f"another of these files also makes the table {min(taken)}. Rename one.")
    except (FileError, OSError, duckdb.Error) as error:
        raise FileError(f"{path.name}: {error}") from None
    return loaded


def _load(path: Path, draft: Draft, reading: Reading) -> list[Loaded]:
    if path.suffix.lower() in OTHER_WORKBOOKS or path.suffix.lower() not in SUFFIXES:
        raise FileError("this format is not read. Save it as XLSX, CSV or Parquet.")
    if not path.is_file():
        raise FileError("there is no such file.")
    stem, notes = tidy(path.stem), list[str]()
    if path.suffix.lower() == ".parquet":
        rows = draft.parquet(path)
        found = _Found(stem, rows.columns, [""] * len(rows.columns), rows, notes)
        return [_store(found, _names([stem], "table", draft.reserved)[0], path, draft)]
    if path.suffix.lower() in WORKBOOKS:
        from onboarding.files.workbook import read_workbook  # openpyxl is slow to import.

        sheets = _with_tables(read_workbook(path, reading.sheets, notes), reading, notes)
    else:
        sheets = [read_delimited(path, reading.encoding, notes)]
    titles = [tidy(sheet.name) if len(sheets) > 1 else stem for sheet in sheets]
    tables = _names([f"{stem} {title}" for title in titles] if len(sheets) > 1 else titles, "table", draft.reserved)
    loaded = []
    for sheet, title, table in zip(sheets, titles, tables, strict=True):
        if sheet.rows and (not reading.sheets or sheet.separator or sheet.name in reading.sheets):
            try:
                loaded.append(_store(_understand(sheet, title, reading, draft, notes), table, path, draft))
            except FileError as error:
                raise FileError(f"sheet {sheet.name!r}, {error}" if len(sheets) > 1 else error) from None
            notes = []
    if not loaded:
        raise FileError("it holds no data.")
    return loaded


def _with_tables(sheets: Sequence[Sheet], reading: Reading, notes: list[str]) -> Sequence[Sheet]:
    """Leaves out covers and remarks, unless there is nothing else."""
    tables = [s for s in sheets if s.name in reading.sheets or sum(len(row.filled) > 1 for row in s.rows[:200]) > 1]
    if tables:
        skipped = [sheet.name for sheet in sheets if sheet not in tables]
        notes += [f"Skipped the sheet {name!r}, which holds no table. --sheet loads it." for name in skipped]
    return tables or sheets


def _understand(sheet: Sheet, title: str, reading: Reading, draft: Draft, notes: list[str]) -> _Found:
    layout = find_layout(sheet, reading.header, notes)
    body = without_totals(_blanked(layout.body, reading.empty), reading, notes)
    if not body:
        raise FileError("it has column names and no rows under them.")
    lines, columns, units = [row.line for row in body], list[Raw](), []
    for index, name in enumerate(layout.titles):
        cells = [row.at(index) for row in body]
        if name or any(cells):
            name = name or f"Column {len(columns) + 1}"
            repeats = layout.titles[:index].count(name)
            columns.append(Raw(f"{name} {repeats + 1}" if repeats else name, cells, lines))
            units.append(layout.units[index])
    habits = _habits(columns, sheet.separator)
    typed: list[Typed] = [type_column(column, reading, habits, notes) for column in columns]
    values = [list(map(each.values.get, column.cells)) for each, column in zip(typed, columns, strict=True)]
    units = [each.unit or unit for each, unit in zip(typed, units, strict=True)]
    return _Found(title, [c.title for c in columns], units, draft.rows([each.type for each in typed], values), notes)


def _blanked(rows: Sequence[Row], empty: Collection[str]) -> Sequence[Row]:
    """A row of nothing but dashes is an empty one."""
    if empty:
        rows = [Row(row.line, ["" if written(cell) in empty else cell for cell in row.cells]) for row in rows]
    return [row for row in rows if any(not isinstance(cell, str) or cell.strip("-–—") for cell in row.cells)]


def _habits(columns: Sequence[Raw], separator: str) -> Habits:
    distinct: list[set[Cell]] = [set(column.cells) - {""} for column in columns]
    marks: set[Mark] = marks_shown(cell for cells in distinct if all(map(as_number, cells)) for cell in cells)
    if (
        not marks
        and separator == ","
        and not any("," in written(cell) for cells in distinct for cell in cells if as_number(cell))
    ):
        marks = {"point"}  # As in any plain CSV file.
    return Habits(marks, orders_allowed(cell for cells in distinct for cell in cells if "/" in written(cell)))


def _store(found: _Found, table: str, path: Path, draft: Draft) -> Loaded:
    names = _names(found.titles, "column", draft.reserved)
    replaced = ["Replaced the table from an earlier load."] * draft.has(table)
    count = draft.put(table, names, found.rows, path.name)
    units = {name: unit for name, unit in zip(names, found.units, strict=True) if unit}
    titles = dict(zip(names, found.titles, strict=True))
    return Loaded(path.name, table, found.title, titles, units, count, (*found.notes, *replaced))


def _names(titles: Sequence[str], kind: str, reserved: Collection[str]) -> list[str]:
    """Distinct names that SQL takes without quotes."""
    names: list[str] = []
    for title in titles:
        words = re.findall(r"[^\W_]+", re.sub("[№#]", " no ", title.lower().replace("%", " pct ")))
        base = "_".join(words)[:60].rstrip("_") or kind
        base = f"{kind}_{base}" if base[0].isdigit() else f"{base}_" if base in reserved else base
        name, count = base, 1
        while name in names:
            count += 1
            name = f"{base}_{count}"
        names.append(name)
    return names
