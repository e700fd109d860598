import json

import pytest

from askmart import demo
from evaluation.cases import EvaluationError, read_cases, select, with_predictions

SPIDER = {"db_id": "shop", "question": "Сколько?", "query": "SELECT 1", "sql": {"select": []}}
BIRD = {"question_id": 0, "db_id": "shop", "question": "Q", "evidence": "E", "SQL": "SELECT 1", "difficulty": "simple"}
DEFOG = {"id": "x", "db": "shop", "question": "Q", "instructions": "", "sql": "A", "sql_variants": ["A", "B"]}


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "cases").write_bytes(text.encode(encoding))
        return read_cases(tmp_path / "cases")

    return read


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_lists_under_their_usual_names(read, encoding):
    entries = [SPIDER, BIRD, DEFOG]
    cases = read(json.dumps(entries, ensure_ascii=False, indent=1), encoding)
    assert cases == read("".join(json.dumps(entry) + "\r\n\r\n" for entry in entries), encoding)
    assert [(case.id, case.db, case.level, case.turns[0].text, case.turns[0].sql) for case in cases] == [
        ("1", "shop", "cases", "Сколько?", ("SELECT 1",)),
        ("0", "shop", "simple", "Q\nE", ("SELECT 1",)),
        ("x", "shop", "cases", "Q", ("A", "B")),
    ]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "no cases"),
        (json.dumps(DEFOG) + "\n{oops", "line 2"),
        (json.dumps([DEFOG, DEFOG]), "item 2: the id 'x' is used twice"),
        ('{"turns": [{"say": "a", "expect": "answer"}]}', "line 1: turns.0: .* needs `sql`"),
        ('{"turns": [{"say": "a", "expect": "decline", "orderd": true}]}', "orderd"),
        ("[1]", "JSON object"),
    ],
)
def test_a_bad_file_is_named_with_its_line(read, text, words):
    with pytest.raises(EvaluationError, match=words):
        read(text)


@pytest.mark.parametrize("text", ["SELECT 2\tshop\n", '{"0": "SELECT 2\\t----- bird -----\\tshop"}', '["SELECT 2"]'])
def test_files_of_predictions(read, tmp_path, text):
    (path := tmp_path / "predicted").write_text(text)
    assert with_predictions(read(json.dumps(SPIDER)), path)[0].predicted == "SELECT 2"
    with pytest.raises(EvaluationError, match="1 queries for 2 cases"):
        with_predictions(read(json.dumps([SPIDER, BIRD])), path)


def test_a_sample_follows_its_seed_and_grows_without_changing():
    cases = read_cases(demo.CASES)
    small, again, large, other = (
        {case.id for case in select(cases, ["routine"], size, seed)} for size, seed in ((5, 1), (5, 1), (9, 1), (5, 2))
    )
    assert len(small) == 5
    assert other != small == again < large
    with pytest.raises(EvaluationError, match="routine"):
        select(cases, ["rutine"], None, 0)
