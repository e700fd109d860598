import json
import sqlite3
from contextlib import closing

import psycopg
import pytest
from typer.testing import CliRunner

from askmart.cli import app
from tests.support.model_server import Failure, ModelServer, typed, written

SCHEMA = """
CREATE TABLE orders (id INTEGER PRIMARY KEY, city TEXT, email TEXT, amount INTEGER);
INSERT INTO orders VALUES (1, 'Oslo', 'a@example.org', 10), (2, 'Oslo', 'b@example.org', 20), (3, 'Rome', NULL, 47);
"""
BY_CITY = "SELECT city, SUM(amount) FROM orders GROUP BY city ORDER BY 2 DESC"
HARD = "Which spread lies between the extremes?"
SPREAD = "SELECT MAX(amount) - MIN(amount) AS spread FROM orders"


class Bench:
    def __init__(self, folder):
        self.folder, self.out, self.file = folder, folder / "out", folder / "dbs" / "shop" / "shop.sqlite"
        self.file.parent.mkdir(parents=True)
        self.change(SCHEMA)

    def change(self, script):
        with closing(sqlite3.connect(self.file)) as connection:
            connection.executescript(script)

    def run(self, cases, *options, status=0, databases=None):
        path = self.folder / "cases.jsonl"
        path.write_text("\n".join(json.dumps({"db": "shop", **case}) for case in cases))
        return self.command(path, "--databases", databases or self.folder / "dbs", *options, status=status)

    def command(self, *words, status=0):
        done = CliRunner().invoke(app, ["eval", "--out", *map(str, (self.out, *words))], catch_exceptions=False)
        self.output = done.output
        assert done.exit_code == status, done.output
        return json.loads((self.out / "result.json").read_bytes()) if status != 1 else None


@pytest.fixture
def bench(tmp_path, data_dir, monkeypatch):
    monkeypatch.setenv("DATA_DIR", str(data_dir))
    return Bench(tmp_path)


@pytest.fixture
def model(monkeypatch):
    with ModelServer() as server:
        monkeypatch.setenv("LLM_BASE_URL", server.url)
        monkeypatch.setenv("LLM_MODEL", "scripted")
        yield server


def predicted(*queries, gold=BY_CITY):
    return [{"question": "Amount by city", "sql": gold, "predicted": sql} for sql in queries]


def verdicts(run):
    return [(case["outcome"], case["turns"][-1]["cause"]) for case in run["cases"]]


def test_predictions(bench):
    cases = {
        BY_CITY: ("right", None),
        "SELECT SUM(amount), COUNT(*), city FROM orders GROUP BY city ORDER BY 1 DESC": ("right", None),
        BY_CITY.removesuffix(" DESC"): ("wrong", "ordering"),
        BY_CITY.replace("SUM", "MAX"): ("wrong", "aggregation"),
        "SELECT town FROM orders": ("declined", "table or column"),
        "SELEC <script>alert(1)</script>": ("declined", "syntax"),
        "DELETE FROM orders": ("declined", "syntax"),
        "": ("declined", "not understood"),
    }
    before = bench.file.read_bytes()
    run = bench.run(predicted(*cases))
    assert verdicts(run) == list(cases.values())
    assert (run["version"], run["summary"]["total"]["exact"], run["summary"]["total"]["subset"]) == (1, 1, 2)
    assert bench.file.read_bytes() == before
    page = (bench.out / "report.html").read_text("utf-8")
    assert "<script" not in page
    assert "&lt;script&gt;" in page


def test_conventions_and_variants(bench):
    cases = predicted("SELECT city FROM orders", gold="SELECT DISTINCT city FROM orders ORDER BY 1 DESC")
    options = ((), ("--ignore-distinct",), ("--ignore-distinct", "--ignore-order"))
    assert [bench.run(cases, *each)["cases"][0]["outcome"] for each in options] == ["wrong", "wrong", "right"]
    assert verdicts(bench.run([cases[0] | {"sql_variants": ["SELECT oops", "SELECT city FROM orders"]}])) == [
        ("right", None)
    ]


def test_exit_status(bench):
    cases = predicted(BY_CITY, "SELECT 1")
    bench.run(cases, "--min-right", 50, "--max-wrong", 50)
    bench.run(cases, "--min-right", 51, status=3)
    bench.run(cases, "--max-wrong", 49, status=3)
    run = bench.run([*cases, *predicted(BY_CITY, gold="SELECT oops")], status=4)
    assert (run["cases"][2]["outcome"], run["summary"]["total"]["cases"]) == ("invalid", 2)
    bench.run(cases, databases=bench.folder, status=1)
    assert "shop/shop.sqlite" in bench.output
    bench.run(cases, "--judge", status=1)


def test_comparison(bench):
    bench.run(predicted(BY_CITY, "SELECT 1", "SELECT 1"))
    earlier = bench.out.rename(bench.folder / "earlier")
    bench.run(predicted("SELECT 1", BY_CITY, BY_CITY, BY_CITY))
    bench.command(bench.out, "--compare", earlier)
    assert "3 shared cases: right 33.3% -> 66.7%" in bench.output
    assert "2 became right and 1 stopped being so (p = 1.00)" in bench.output
    assert "1: right -> wrong" in bench.output


def test_changed_data_on_a_server_is_scored_again(bench, postgres_url):
    server, name = postgres_url.rsplit("/", 1)
    cases = [case | {"db": name} for case in predicted("SELECT 3", gold="SELECT COUNT(*) FROM orders")]
    outcomes = []
    for script in (SCHEMA, "DELETE FROM orders WHERE id = 1"):
        with psycopg.connect(postgres_url) as connection:
            connection.execute(script)
        outcomes.append(bench.run(cases, databases=server + "/{db}")["cases"][0]["outcome"])
    assert outcomes == ["right", "wrong"]


def test_a_service_error_is_run_again_and_a_result_is_kept_until_an_input_changes(bench, model):
    cases = [{"question": HARD, "sql": SPREAD}]
    model.script(Failure(400))
    assert verdicts(bench.run(cases, status=4)) == [("declined", "service error")]
    model.script(written(SPREAD))
    first = bench.run(cases)
    assert first["summary"]["planners"]["model"]["right"] == 1
    assert first["summary"]["cost"]["calls_per_turn"] == 1
    assert first["summary"]["cost"]["prompt_chars_per_call"] > 100
    with (bench.out / "progress.jsonl").open("a") as file:
        file.write('{"id": "cut short by a cra')
    assert bench.run(cases)["cases"] == first["cases"]
    assert len(model.requests) == 2
    bench.run(cases, "--without", "examples", status=4)
    bench.run(cases, "--fresh", status=4)


def test_the_model_s_queries_and_its_raw_sql_are_counted_apart(bench, model):
    model.script(written(SPREAD), typed(show=["orders.*"]))
    run = bench.run([{"question": HARD, "sql": SPREAD}] * 2, "--concurrency", 1)
    outcomes = {name: (tally["right"], tally["wrong"]) for name, tally in run["summary"]["model_answers"].items()}
    assert outcomes == {"raw SQL": (1, 0), "query": (0, 1)}
    assert "<mark>37</mark>" in (bench.out / "report.html").read_text("utf-8")


def test_the_judge_sees_rows_only_when_asked_and_changes_no_outcome(bench, model):
    cases = predicted(BY_CITY, BY_CITY.replace("SUM", "MAX"))
    bench.run(cases)
    assert not model.requests
    model.script({"reason": "Another fair reading.", "right": True})
    summary = bench.run(cases, "--judge")["summary"]
    assert (summary["judged"], summary["judged_right"], summary["total"]["wrong"]) == (1, 1, 1)
    [prompt] = model.prompts
    assert all(part in prompt for part in (BY_CITY, "MAX(amount)", '["Oslo",30]', '["Oslo",20]'))


def test_drafted_cards_hide_personal_data_unless_told_otherwise(bench, model):
    sql = "SELECT email FROM orders WHERE id = 1"
    for options, outcome in (((), "declined"), (("--unhide",), "right")):
        model.otherwise = written(sql)
        assert bench.run([{"question": HARD, "sql": sql}], *options)["cases"][0]["outcome"] == outcome


def test_conversations_on_the_demo(bench, data_dir):
    sales = "SELECT SUM(sales) FROM receipts WHERE sale_date = DATE '{}' AND city = '{}'"

    def answer(day, city, **message):
        return {**message, "expect": "answer", "sql": sales.format(day, city)}

    dialog = [
        {"say": ["продажи в Новгороде", "за вчера"], "expect": "clarify", "option": "Великий"},
        answer("2025-06-18", "Великий Новгород", press="Великий"),
        answer("2025-06-18", "Казань", say="а в Казани?"),
    ]
    cases = [
        {"turns": dialog},
        {"today": "2025-05-02", "turns": [answer("2025-05-01", "Казань", say="продажи в Казани за вчера")]},
        {"turns": [answer("2025-06-17", "Казань", say="продажи в Казани за вчера"), *dialog]},
        {"turns": [{"say": "расскажи анекдот", "expect": "decline"}]},
        {"turns": [{"say": "продажи за вчера", "expect": "decline"}]},
    ]
    (path := bench.folder / "dialogs.json").write_text(json.dumps(cases))
    run = bench.command(path)
    assert verdicts(run) == [
        ("right", None),
        ("right", None),
        ("wrong", "period"),
        ("right", None),
        ("wrong", "no answer was due"),
    ]
    assert [len(case["turns"]) for case in run["cases"]] == [3, 1, 1, 1, 1]
    assert not list(data_dir.glob("store*"))
    assert (
        "compiler" not in bench.command(path, "--without", "compiler", "--without", "templates")["summary"]["planners"]
    )


def test_the_demo_s_own_cases_are_the_default(bench):
    assert bench.command("--level", "guard", "--sample", 3)["summary"]["levels"]["guard"]["cases"] == 3
