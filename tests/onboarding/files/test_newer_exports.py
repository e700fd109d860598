import pytest

from onboarding.files import FileError, Reading, load_files, remove_table
from tests.support.files import contents, saved, told


def export(folder, name, *rows):
    """Each row is a day of January and an amount."""
    return saved(folder, f"{name}.csv", "day,n\n" + "".join(f"2024-01-0{day},{n}\n" for day, n in rows))


def held(database):
    return sorted((day.day, n) for day, n in contents(database, "sales")[1])


@pytest.fixture(autouse=True)
def sales(tmp_path, database):
    load_files([export(tmp_path, "sales", (1, 1), (2, 5), (2, 5))], database)


@pytest.mark.parametrize(
    ("new", "options", "expected"),
    [
        ([(3, 7)], {"replace": "sales"}, [(3, 7)]),
        ([(3, 7)], {"extend": "sales"}, [(1, 1), (2, 5), (2, 5), (3, 7)]),
        ([(2, 5), (2, 5), (2, 6), (3, 7)], {"extend": "sales"}, [(1, 1), (2, 5), (2, 5), (2, 6), (3, 7)]),
        ([(2, 5), (2, 6)], {"extend": "sales", "overlap": "replace"}, [(1, 1), (2, 5), (2, 6)]),
        ([(2, 5), (2, 6)], {"extend": "sales", "overlap": "keep"}, [(1, 1), (2, 5), (2, 5), (2, 6)]),
    ],
)
def test_no_row_is_lost_or_counted_twice(new, options, expected, tmp_path, database):
    for _ in range(2):
        [loaded] = load_files([export(tmp_path, "export (2)", *new)], database, Reading(**options))
        assert (held(database), loaded.table, loaded.rows) == (expected, "sales", len(expected))
    assert told(loaded)


@pytest.mark.parametrize(
    ("text", "options", "words"),
    [
        ("day,n\n2024-01-02,6\n", {"extend": "sales"}, "(?s)2 of them are not in the file.*--overlap replace"),
        ("day,sum\n2024-01-03,6\n", {"extend": "sales"}, "Only in the file: sum. Only in the table: n"),
        ("day,n\n2024-01-03,6\n", {"replace": "sale"}, "The loaded tables are: sales"),
        ("day,n\n2024-01-03,6\n", {"ask": True}, "newer export of the table sales"),
    ],
)
def test_a_doubt_changes_nothing(text, options, words, tmp_path, database):
    with pytest.raises(FileError, match=words) as refusal:
        load_files([saved(tmp_path, "new.csv", text)], database, Reading(**options))
    assert refusal.value.text("ru")
    assert held(database) == [(1, 1), (2, 5), (2, 5)]


def test_a_second_table_of_the_same_thing_is_pointed_out_and_can_be_removed(tmp_path, database):
    [loaded] = load_files([export(tmp_path, "new", (3, 7))], database)
    assert "sales has the same columns" in told(loaded)
    assert [remove_table(name, database) for name in ("New", "sales")] == [("new", False), ("sales", True)]
