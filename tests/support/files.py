"""Files to load, and what came of them."""

import duckdb
import openpyxl


def contents(database, table):
    with duckdb.connect(database, read_only=True) as connection:
        found = connection.table(table)
        return dict(zip(found.columns, map(str, found.types), strict=True)), found.fetchall()


def saved(folder, name, text, encoding="utf-8"):
    (folder / name).write_bytes(text.encode(encoding))
    return folder / name


def workbook(path, change=lambda book: None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    change(book)
    book.save(path)
    return path


def told(loaded):
    """The notes in English. Each must have its Russian sentence too."""
    assert all(note.text("ru") for note in loaded.notes)
    return " ".join(note.text("en") for note in loaded.notes)
