"""Outlines, cross-tables and series of months, in each format that can hold them."""

import csv
import zipfile
from datetime import date
from decimal import Decimal
from pathlib import Path

import openpyxl
import pytest
import xlwt
import yaml

from onboarding.files import FileError, Reading, load_files
from tests.support.files import contents, saved, told, workbook

CASES = yaml.safe_load(Path(__file__).with_name("reports.yaml").read_bytes())
NAMESPACES = " ".join(
    f'xmlns:{it}="urn:oasis:names:tc:opendocument:xmlns:{it}:1.0"' for it in ("office", "table", "text")
)


def marked(rows):
    """Each row's cells, level and indent."""
    for row in rows:
        first = row[0] if row and isinstance(row[0], str) else ""
        yield [first.lstrip(">_"), *row[1:]] if first else row, first.count(">"), first.count("_")


def save_xlsx(path, sheets):
    def dress(book):
        for name, rows in sheets.items():
            for line, (_, level, indent) in enumerate(marked(rows), 1):
                book[name].row_dimensions[line].outlineLevel = level
                book[name].cell(line, 1).alignment = openpyxl.styles.Alignment(indent=indent)

    workbook(path, dress, **{name: [cells for cells, _, _ in marked(rows)] for name, rows in sheets.items()})


def save_xls(path, sheets):
    book = xlwt.Workbook()
    for name, rows in sheets.items():
        sheet = book.add_sheet(name)
        for at, (cells, level, indent) in enumerate(marked(rows)):
            sheet.row(at).level = level
            for index, cell in enumerate(cells):
                shown = "DD.MM.YYYY" if isinstance(cell, date) else "General"
                sheet.write(at, index, cell, xlwt.easyxf(f"align: indent {indent}", shown))
    book.save(path)


def ods_cell(cell):
    kind, attribute = ("date", "date-value") if isinstance(cell, date) else ("float", "value")
    value = "" if cell is None or isinstance(cell, str) else f'office:value-type="{kind}" office:{attribute}="{cell}"'
    return f"<table:table-cell {value}><text:p>{'' if cell is None else cell}</text:p></table:table-cell>"


def write_ods(path, tables):
    body = "".join(f'<table:table table:name="{name}">{rows}</table:table>' for name, rows in tables.items())
    with zipfile.ZipFile(path, "w") as archive:
        content = f"<office:body><office:spreadsheet>{body}</office:spreadsheet></office:body>"
        archive.writestr("content.xml", f"<office:document-content {NAMESPACES}>{content}</office:document-content>")
    return path


def save_ods(path, sheets):
    def row(cells, level, _):
        xml = f"<table:table-row>{''.join(map(ods_cell, cells))}</table:table-row>"
        return "<table:table-row-group>" * level + xml + "</table:table-row-group>" * level

    write_ods(path, {name: "".join(row(*each) for each in marked(rows)) for name, rows in sheets.items()})


def save_csv(path, sheets):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(cells for cells, _, _ in marked(*sheets.values()))


SAVE = {"xlsx": save_xlsx, "xls": save_xls, "ods": save_ods, "csv": save_csv}


@pytest.mark.parametrize(
    ("name", "form"), [(name, it) for name in CASES for it in CASES[name].get("formats", ["xlsx"])]
)
def test_report(name, form, tmp_path, database):
    case = CASES[name]
    path, reading = tmp_path / f"{case.get('file', 'book')}.{form}", Reading(**case.get("options", {}))
    SAVE[form](path, case.get("sheets") or {"Sheet": case["sheet"]})
    if "error" in case:
        with pytest.raises(FileError) as refusal:
            load_files([path], database, reading)
        assert [words for words in case["error"] if words not in str(refusal.value)] == []
        return
    loaded = load_files([path], database, reading)
    columns, rows = contents(database, loaded[0].table)
    found = {"tables": [each.table for each in loaded], "columns": list(columns), "rows": [list(row) for row in rows]}
    assert {key: found[key] for key in found if key in case} == {key: case[key] for key in found if key in case}
    assert case.get("notes", "") in told(loaded[0])


def test_a_workbook_saved_by_1c(tmp_path, database):
    """Its strings are under a name in another case, its styles are not all valid, and it may be called XLS."""
    import xlsxwriter

    with xlsxwriter.Workbook(tmp_path / "plain.xlsx") as book:
        book.add_worksheet().write_column(0, 0, ["Товар", "Чай"])
    with zipfile.ZipFile(tmp_path / "plain.xlsx") as plain, zipfile.ZipFile(tmp_path / "1c.xls", "w") as archive:
        for name in plain.namelist():
            content = plain.read(name).replace(b'<fill><patternFill patternType="none"/></fill>', b"<fill/>")
            archive.writestr(name.replace("sharedStrings", "SharedStrings"), content)
    [loaded] = load_files([tmp_path / "1c.xls"], database)
    assert contents(database, loaded.table) == ({"товар": "VARCHAR"}, [("Чай",)])


def test_the_look_of_a_cell_counts_in_every_format(tmp_path, database):
    book = xlwt.Workbook()
    sheet = book.add_sheet("One")
    for index, (title, value, shown) in enumerate([("k", 7, "000"), ("p", 0.255, "0.0%"), ("s", 2, "0 [$₽-419]")]):
        sheet.write(0, index, title)
        for at in (1, 2):
            sheet.write(at, index, value, xlwt.easyxf("", shown))
    book.save(tmp_path / "a.xls")
    cells = (
        '<table:table-cell office:value-type="float" office:value="7"><text:p>007</text:p></table:table-cell>'
        '<table:table-cell office:value-type="percentage" office:value="0.255"/>'
        '<table:table-cell office:value-type="currency" office:currency="RUB" office:value="2"/>'
        '<table:table-cell table:number-columns-repeated="16000"/>'
    )
    rows = (
        f"<table:table-row>{''.join(map(ods_cell, 'kps'))}</table:table-row>"
        f'<table:table-row table:number-rows-repeated="2">{cells}</table:table-row>'
        '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/></table:table-row>'
    )
    for loaded in load_files([tmp_path / "a.xls", write_ods(tmp_path / "b.ods", {"One": rows})], database):
        assert contents(database, loaded.table)[1] == [("007", Decimal("25.5"), 2)] * 2
        assert loaded.units == {"p": "%", "s": "₽"}


def test_a_file_for_each_month(tmp_path, database):
    paths = [saved(tmp_path, f"sales_2024-0{month}.csv", f"item,n\ntea,{month}\n") for month in (2, 1)]
    [loaded] = load_files(paths, database)
    load_files([saved(tmp_path, "March 2024.csv", "item,n\ntea,3\n")], database, Reading(extend="Sales"))
    assert (loaded.table, loaded.title) == ("sales", "sales")
    assert sorted(contents(database, "sales")[1]) == [(date(2024, month, 1), "tea", month) for month in (1, 2, 3)]


def test_months_that_come_one_at_a_time(tmp_path, database):
    load_files([saved(tmp_path, "Rent May 2024.csv", "item,n\nhall,5\n")], database)
    june = saved(tmp_path, "Rent June 2024.csv", "item,n\nhall,5\n")
    [loaded] = load_files([june], database, Reading(extend="rent_may_2024"))
    assert loaded.title == "Rent"
    assert contents(database, loaded.table)[1] == [(date(2024, 5, 1), "hall", 5), (date(2024, 6, 1), "hall", 5)]
