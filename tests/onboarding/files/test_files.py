import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path

import duckdb
import pytest
import yaml

from onboarding.files import FileError, Reading, bulk, load_files
from tests.support.files import contents, saved, told, workbook

CASES = yaml.safe_load(Path(__file__).with_name("text_files.yaml").read_bytes())
HOLDER = "import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only=sys.argv[2] == 'r'); print(flush=True); input()"


@pytest.fixture(params=["whole", "sampled"])
def size(request, monkeypatch):
    """A large file is read from a sample, and must give what a small one gives."""
    if request.param == "sampled":
        monkeypatch.setattr(bulk, "MIN_BYTES", 0)
    return request.param


@pytest.mark.parametrize("name", CASES)
def test_text_file(name, size, tmp_path, database):
    case = CASES[name]
    path, reading = saved(tmp_path, "data.csv", case["file"]), Reading(**case.get("options", {}))
    if "error" in case:
        with pytest.raises(FileError) as refusal:
            load_files([path], database, reading)
        assert [words for words in case["error"] if words not in str(refusal.value)] == []
        assert refusal.value.text("ru") and all(choice.label.text("ru") for choice in refusal.value.choices)
        assert not database.exists()
        return
    [loaded] = load_files([path], database, reading)
    columns, rows = contents(database, "data")
    found = {
        "columns": columns,
        "rows": [[str(cell) if isinstance(cell, Decimal | datetime) else cell for cell in row] for row in rows],
        "units": loaded.units,
    }
    assert {key: found[key] for key in found if key in case} == {key: case[key] for key in found if key in case}
    assert case.get("notes", "") in told(loaded)


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [
        ("utf-8", "\r"),
        ("utf-8-sig", "\n"),
        ("utf-16", "\r\n"),
        ("utf-16-le", "\n"),
        ("cp1251", "\r\n"),
        ("cp866", "\n"),
    ],
)
def test_encodings_and_line_ends(encoding, newline, size, tmp_path, database):
    text = newline.join(["Город\tСумма", "Москва\t1", "Нижний Новгород\t2"])
    [loaded] = load_files([saved(tmp_path, "Продажи 2024.CSV", text, encoding)], database)
    assert (loaded.table, loaded.titles) == ("продажи_2024", {"город": "Город", "сумма": "Сумма"})
    assert contents(database, loaded.table)[1] == [("Москва", 1), ("Нижний Новгород", 2)]


def test_workbook_as_people_keep_it(tmp_path, database):
    def dress(book):
        sheet = book["Sales"]
        sheet.merge_cells("A1:E1")
        sheet.merge_cells("A3:A4")
        for line in (3, 4):
            sheet[f"C{line}"].number_format = "0000"
            sheet[f"D{line}"].number_format = "0.0%"
            sheet[f"E{line}"].number_format = "#,##0.00 [$₽-419]"
        book["Old"].sheet_state = "hidden"

    sales = [
        ["Sales in May"],
        ["Region", "Day", "Shop", "Margin", "Sum"],
        ["North", date(2024, 5, 1), 7, 0.255, 0.1 + 0.2],
        [None, datetime(2024, 5, 2), 12, 0.07, 10],
        ["Total", None, None, 0.16, 10.3],
    ]
    small = [["a", "b"], [1, True]]
    path = workbook(tmp_path / "book.xlsx", dress, Cover=[["Read me"]], Sales=sales, Empty=[], Plan=small, Old=small)
    first, second = load_files([path], database)
    assert (first.table, first.title, second.table) == ("book_sales", "Sales", "book_plan")
    assert first.units == {"margin": "%", "sum": "₽"}
    assert contents(database, "book_sales")[1] == [
        ("North", date(2024, 5, 1), "0007", Decimal("25.5"), Decimal("0.3")),
        ("North", date(2024, 5, 2), "0012", Decimal(7), Decimal(10)),
    ]
    assert all(words in told(first) for words in ("'Cover'", "hidden sheet 'Old'", "totals: 5"))
    assert [each.table for each in load_files([path], database, Reading(sheets=("Old",)))] == ["book_old"]


@pytest.mark.parametrize(
    ("cell", "words"), [("#DIV/0!", "(?s)line 3.*--empty '#DIV/0!'"), ("=B2*2", "B3 was saved without its result")]
)
def test_a_cell_without_a_value_is_not_taken_for_an_empty_one(cell, words, tmp_path, database):
    with pytest.raises(FileError, match=words):
        load_files([workbook(tmp_path / "book.xlsx", One=[["k", "n"], ["x", 1], ["y", cell]])], database)


def test_parquet_keeps_its_types(tmp_path, database):
    path = tmp_path / "part [1].parquet"
    duckdb.sql("""SELECT '007' AS "Shop ""code\"\"", 1.50::DECIMAL(9,2) AS price""").write_parquet(str(path))
    [loaded] = load_files([path], database)
    assert contents(database, loaded.table) == (
        {"shop_code": "VARCHAR", "price": "DECIMAL(9,2)"},
        [("007", Decimal("1.50"))],
    )


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.xls"])
def test_a_file_that_is_not_what_its_name_says(name, tmp_path, database):
    with pytest.raises(FileError, match=name):
        load_files([saved(tmp_path, name, "k,n\nx,1\n")], database)


def test_loads_beside_a_reader_and_keeps_the_other_tables(tmp_path, database):
    load_files([saved(tmp_path, "one.csv", "k,n\nx,1\n")], database)
    load_files([saved(tmp_path, "two.csv", "k,n\nx,2\n")], database)
    with subprocess.Popen([sys.executable, "-c", HOLDER, database, "r"], stdin=-1, stdout=-1) as reader:
        reader.stdout.readline()
        [loaded] = load_files([saved(tmp_path, "two.csv", "k,n\nx,3\n")], database)
        reader.communicate(b"\n")
    assert "Replaced" in told(loaded)
    assert [contents(database, table)[1] for table in ("one", "two")] == [[("x", 1)], [("x", 3)]]


def test_does_not_load_beside_a_writer(tmp_path, database):
    load_files([path := saved(tmp_path, "one.csv", "k,n\nx,1\n")], database)
    with subprocess.Popen([sys.executable, "-c", HOLDER, database, "w"], stdin=-1, stdout=-1) as writer:
        writer.stdout.readline()
        with pytest.raises(FileError, match="open for writing"):
            load_files([path], database)
        writer.communicate(b"\n")


def test_loads_at_the_same_time_lose_nothing(tmp_path, database):
    paths = [saved(tmp_path, f"t{n}.csv", f"k,n\nx,{n}\n") for n in range(3)]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda path: load_files([path], database), paths))
    assert [contents(database, f"t{n}")[1] for n in range(3)] == [[("x", n)] for n in range(3)]


def test_a_failure_changes_nothing(tmp_path, database):
    database.parent.mkdir()
    with duckdb.connect(database) as connection:
        connection.execute("CREATE TABLE Book_Two AS SELECT 1 AS n")
    before, rows = database.read_bytes(), [["k", "n"], ["x", 1]]
    with pytest.raises(FileError, match="has a table 'book_two'"):
        load_files([workbook(tmp_path / "book.xlsx", One=rows, Two=rows)], database)
    assert database.read_bytes() == before
    assert not list(database.parent.glob(".load-*"))


@pytest.mark.parametrize(("rows", "cause"), [("k,n\n", "no rows"), ("k,n\ny,2\n", "also makes the table one")])
def test_several_files_load_together_or_not_at_all(tmp_path, database, rows, cause):
    (later := tmp_path / "later").mkdir()
    with pytest.raises(FileError, match=cause):
        load_files([saved(tmp_path, "one.csv", "k,n\nx,1\n"), saved(later, "one.csv", rows)], database)
    assert not database.exists()
