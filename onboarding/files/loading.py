"""From files to tables: read the cells, understand each sheet, combine the months, store."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import duckdb

from onboarding.files import bulk
from onboarding.files.combining import combined_files, combined_sheets, extended, fit
from onboarding.files.crosstab import unpivoted
from onboarding.files.database import Copy, replacing
from onboarding.files.delimited import read_delimited
from onboarding.files.messages import Choice, FileError, Note, Reading
from onboarding.files.periods import has_period, without_period
from onboarding.files.sheet import Sheet
from onboarding.files.sql import plain_names
from onboarding.files.table import Table, from_parquet, from_sheet
from onboarding.files.workbook import read_workbook

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
TEXTS = (".csv", ".tsv", ".txt")
SUFFIXES = (*TEXTS, ".parquet", *WORKBOOKS, ".xlsb")  # The last is known only to be refused by its name.

Progress = Callable[[str, float], None]  # A file's name, and the share of it that is done.


@dataclass(frozen=True)
class Loaded:
    file: str
    table: str
    title: str  # Empty if the table keeps the title that it had.
    titles: Mapping[str, str]  # A column's name in the table, and in the file.
    units: Mapping[str, str]
    rows: int
    notes: tuple[Note, ...]  # What was left out or assumed. The user must see these.


def load_files(
    paths: Sequence[Path],
    database: Path,
    reading: Reading = Reading(),  # noqa: B008
    progress: Progress = lambda file, share: None,
) -> list[Loaded]:
    """Loads every table of the files, or none. Tables from an earlier load of them are replaced."""
    with _changing(database) as copy:
        tables: list[Table] = []
        for path in paths:
            with _at(Note("in_file", name=path.name)):
                tables += _read(path, reading, copy, partial(progress, path.name))
        if absent := set(reading.text) - {each.title for table in tables for each in table.columns.values()}:
            raise FileError(Note("no_column", title=min(absent)))
        tables = combined_files(tables, reading, copy)
        if (target := reading.replace or reading.extend) and len(tables) > 1:
            raise FileError(Note("several_tables", count=len(tables), table=target))
        if not target and len(tables) == 1:
            tables = [_compared_with_loaded(tables[0], reading, copy)]
        loaded: list[Loaded] = []
        for table in tables:
            with _at(Note("in_file", name=table.files[0].name)):
                loaded.append(_store(table, reading, copy, taken=[each.table for each in loaded]))
            progress(table.files[-1].name, 1)
    return loaded


def remove_table(name: str, database: Path) -> tuple[str, bool]:
    """Drops a table that came from a file. Returns its name in the database, and whether that is now empty."""
    if not database.exists():
        raise FileError(Note("no_table", table=name, tables="—"))
    with _changing(database) as copy:
        copy.drop(table := _loaded_table(name, copy))
        return table, copy.is_empty()


@contextmanager
def _changing(database: Path) -> Iterator[Copy]:
    try:
        with replacing(database) as copy:
            yield copy
    except (OSError, duckdb.Error) as error:
        raise FileError(Note("unwritable", database=database, error=error)) from None


@contextmanager
def _at(place: Note | None) -> Iterator[None]:
    """Says where a fault was met."""
    try:
        yield
    except (FileError, OSError, duckdb.Error) as error:
        fault = error if isinstance(error, FileError) else FileError(Note("failed", error=error))
        raise (fault.within(place) if place else fault) from None


def _read(path: Path, reading: Reading, copy: Copy, progress: Callable[[float], None]) -> list[Table]:
    suffix, notes = path.suffix.lower(), list[Note]()
    if suffix not in (*TEXTS, ".parquet", *WORKBOOKS):
        raise FileError(Note("unknown_format"))
    if not path.is_file():
        raise FileError(Note("no_file"))
    progress(0)
    if suffix == ".parquet":
        return [from_parquet(path, copy)]
    large = None
    if suffix in WORKBOOKS:
        sheets = _with_tables(read_workbook(path, reading.sheets, notes), reading, notes)
    elif path.stat().st_size < bulk.MIN_BYTES:
        sheets = [read_delimited(path, reading.encoding, notes)]
    else:
        large = bulk.open_bulk(path, reading, copy, notes, progress)
        sheets = [large.sample]
    wanted = [it for it in sheets if it.rows and (not reading.sheets or it.separator or it.name in reading.sheets)]
    if not wanted:
        raise FileError(Note("no_data"))
    tables, skipped = [], list[Note]()
    for sheet in wanted:
        with _at(Note("in_sheet", name=sheet.name) if len(sheets) > 1 else None):
            if table := from_sheet(path, sheet, reading, copy, notes, large):
                tables.append(unpivoted(table, reading, copy))
        notes = []
        skipped += [] if table else [Note("tableless_sheet", name=sheet.name)]
    if not tables:
        raise FileError(Note("no_rows"))
    tables[0] = replace(tables[0], notes=(*tables[0].notes, *skipped))
    # A sheet that is picked out of several has the name that it would have among them.
    return tables if len(wanted) == 1 < len(sheets) else combined_sheets(tables, reading, copy)


def _with_tables(sheets: Sequence[Sheet], reading: Reading, notes: list[Note]) -> Sequence[Sheet]:
    """Leaves out covers and remarks, unless there is nothing else."""
    tables = [s for s in sheets if s.name in reading.sheets or sum(len(row.filled) > 1 for row in s.rows[:200]) > 1]
    if tables:
        notes += [Note("tableless_sheet", name=sheet.name) for sheet in sheets if sheet not in tables]
    return tables or sheets


def _name(table: Table, copy: Copy) -> str:
    return plain_names([f"{table.stem} {table.sheet}"], "table", copy.reserved)[0]


def _compared_with_loaded(table: Table, reading: Reading, copy: Copy) -> Table:
    """A newer export often comes under a new name, and two tables of the same thing would give two answers."""
    name = _name(table, copy)
    alike = [each for each in copy.loaded() if each == name or fit(copy.types(copy.rows(each)), table.columns)]
    other = name if name in alike else next(iter(alike), None)
    if other and reading.ask:
        choices = [Choice(Note(f"{option}_table"), option, other) for option in ("replace", "extend")]
        apart = [Choice(Note("own_table"), "ask", False)] * (other != name)
        raise FileError(Note("newer_export", name=table.files[0].name, table=other), *choices, *apart)
    return (
        replace(table, notes=(*table.notes, Note("same_columns", table=other))) if other not in (None, name) else table
    )


def _store(table: Table, reading: Reading, copy: Copy, taken: Sequence[str]) -> Loaded:
    target = reading.replace or reading.extend
    name = _loaded_table(target, copy) if target else _name(table, copy)
    if name in taken:
        raise FileError(Note("same_table", table=name))
    if reading.extend:
        table = extended(name, table, reading, copy)
    elif name in copy.loaded():
        table = replace(table, notes=(*table.notes, Note("replaced")))
    files = ", ".join(path.name for path in table.files)
    rows = copy.put(name, table.rows, files)
    titles = {key: each.title for key, each in table.columns.items() if each.title}
    units = {key: each.unit for key, each in table.columns.items() if each.unit}
    # A table that was named after its first month now holds more than that month.
    title = table.title if not target else without_period(table.title) if has_period(name) else ""
    return Loaded(files, name, title, titles, units, rows, table.notes)


def _loaded_table(name: str, copy: Copy) -> str:
    [table] = plain_names([name], "table", copy.reserved)
    if table not in copy.loaded():
        raise FileError(Note("no_table", table=name, tables=", ".join(copy.loaded()) or "—"))
    return table
