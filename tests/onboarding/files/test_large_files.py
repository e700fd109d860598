"""A file that is read from a sample must give exactly what it gives when it is read whole."""

import pytest

from onboarding.files import FileError, bulk, delimited, load_files
from tests.support.files import contents, saved, told

HEADER = "Day;Moment;Store;Code;Sum;Note"
ODD_LINES = {
    "nothing": "",
    "more decimals": "13.01.2024;2024-01-13 10:00:00;A;1;0,12345;",
    "a code among numbers": "13.01.2024;2024-01-13 10:00:00;A;007;1;",
    "a time among days": "13.01.2024 10:30;2024-01-13T10:00;A;1;(5);",
    "placeholders and padding": " n/a ; - ;  Big\u00a0 store\u200b ;1;−1\u00a0000,5 ₽ ;и\u0306",
    "a number in an empty column": "13.01.2024;;A;1;1;42",
    "quotes": '13.01.2024;;"a;""b""\n\nc";1;1;',
    "a short line": "13.01.2024;;A",
    "a long line": "13.01.2024;;A;1;1;x;y",
    "a word among numbers": "13.01.2024;;A;1;soon;",
    "another currency": "13.01.2024;;A;1;5 €;",
    "another decimal mark": "13.01.2024;;A;1;1.5 ₽;",
    "another order of dates": "01.13.2024;;A;1;1;",
    "an impossible date": "31.02.2024;;A;1;1;",
    "the header again": HEADER,
    "a subtotal": "Итого;;;;{sum};",
    "a subtotal with no name": ";;;;{sum};",
    "a stale subtotal": ";;Subtotal;;5;",
}


def outcome(path, database):
    try:
        [loaded] = load_files([path], database)
    except FileError as error:
        return str(error)
    columns, rows = contents(database, loaded.table)
    return columns, sorted(rows, key=repr), loaded.units, told(loaded)


@pytest.mark.parametrize("name", ODD_LINES)
def test_an_odd_line_outside_the_sample(name, tmp_path, monkeypatch):
    lines = [f"{n % 28 + 1:02}.01.2024;2024-02-01 10:{n:02}:00;S{n % 3};{n + 1};1 0{n:02},5 ₽;" for n in range(60)]
    lines.insert(31, ODD_LINES[name].format(sum=f"{sum(1000.5 + n for n in range(31))}".replace(".", ",")))
    path = saved(tmp_path, "data.csv", "\r\n".join([HEADER, *lines, "Checked by Kim"]))
    whole = outcome(path, tmp_path / "whole.duckdb")
    for setting, value in {"MIN_BYTES": 0, "END_LINES": 6, "SPREAD_LINES": 3}.items():
        monkeypatch.setattr(bulk, setting, value)
    assert outcome(path, tmp_path / "sampled.duckdb") == whole


def test_a_programs_own_notation_is_read_without_python(tmp_path, monkeypatch):
    """Binary noise and UTC moments are on every line of such a file, so they must not count as unusual."""
    lines = [f"2024-02-01T10:{n % 60:02}:{n // 60:02}Z,{(n + 1) / 100 * 3},{n / 7}" for n in range(300)]
    path = saved(tmp_path, "data.csv", "\n".join(["at,sum,share", *lines]))
    whole, examined = outcome(path, tmp_path / "whole.duckdb"), []
    for setting, value in {"MIN_BYTES": 0, "END_LINES": 30, "SPREAD_LINES": 3}.items():
        monkeypatch.setattr(bulk, setting, value)
    monkeypatch.setattr(bulk, "Seen", lambda *seen: examined.append(seen))
    columns, rows, *_ = outcome(path, tmp_path / "sampled.duckdb")
    assert (columns, [row[:2] for row in rows], examined) == (whole[0], [row[:2] for row in whole[1]], [])
    assert [row[2] for row in rows] == pytest.approx([row[2] for row in whole[1]], rel=1e-14)


def test_chunks_keep_records_and_line_numbers_whole(tmp_path, database, monkeypatch):
    monkeypatch.setattr(bulk, "MIN_BYTES", 0)
    monkeypatch.setattr(delimited, "CHUNK_BYTES", 1001)
    text = "note,n\n" + f'"{"x" * 90}\n{"y" * 90}",1\n' * 700 + "яблоки и груши,2\n"
    shares = []
    load_files([saved(tmp_path, "a.csv", text, "cp1251")], database, progress=lambda _, it: shares.append(it))
    assert contents(database, "a")[1] == [(f"{'x' * 90}\n{'y' * 90}", 1)] * 700 + [("яблоки и груши", 2)]
    assert shares == sorted(shares) and len(shares) > 20 and shares[-1] == 1
    with pytest.raises(FileError, match="line 1403"):
        load_files([saved(tmp_path, "a.csv", text + "z,oops\n")], database)


def test_a_last_line_that_sums_the_whole_file_is_noticed(tmp_path, database, monkeypatch):
    for setting, value in {"MIN_BYTES": 0, "END_LINES": 6, "SPREAD_LINES": 3}.items():
        monkeypatch.setattr(bulk, setting, value)
    text = "shop,n\n" + "".join(f"S{n},{n}\n" for n in range(1, 101)) + "All shops,5050\n"
    with pytest.raises(FileError, match=r"line 102.*may be a total"):
        load_files([saved(tmp_path, "a.csv", text)], database)


def test_a_large_outline_is_refused(tmp_path, database, monkeypatch):
    monkeypatch.setattr(bulk, "MIN_BYTES", 0)
    with pytest.raises(FileError, match="groups and their subtotals"):
        load_files([saved(tmp_path, "a.csv", "item,n\n" + "group,300\nx,100\ny,200\n" * 4)], database)
