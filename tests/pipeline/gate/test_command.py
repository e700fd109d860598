"""`askmart sql`, as a process."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psycopg
import pytest

from tests.support.gate_cases import CARDS, POSTGRES_CASES
from warehouse.codec import plain


@pytest.fixture
def askmart_sql(engines, tmp_path):
    access = tmp_path / "access.yaml"
    access.write_text("roles: {omsk: {rows: {city: [Омск]}}}", encoding="utf-8")
    settings = {"WAREHOUSE_URL": engines["postgres"].url, "KNOWLEDGE_DIR": str(CARDS), "ACCESS_FILE": str(access)}

    def call(*arguments, lines="", **more):
        command = [Path(sys.executable).with_name("askmart"), "sql", *arguments]
        environment = os.environ | settings | {"DATA_DIR": str(tmp_path)} | more
        return subprocess.run(command, input=lines, env=environment, capture_output=True, encoding="utf-8")

    return call


def replies(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_every_case_gets_its_verdict_and_the_rows_of_a_direct_run(askmart_sql, engines):
    lines = "".join(json.dumps({"sql": case["sql"]}) + "\n" for case in POSTGRES_CASES)
    with psycopg.connect(engines["postgres"].url, options="-c timezone=UTC") as connection:
        for case, reply in zip(POSTGRES_CASES, replies(askmart_sql("--json", lines=lines)), strict=True):
            assert reply["kind"] == {"accept": "answer", "refuse": "decline"}[case["verdict"]], (case, reply["text"])
            if case["verdict"] == "accept":
                direct = connection.execute(case["sql"])
                assert reply["columns"] == [column.name for column in direct.description], case
                rows = [json.dumps([plain(cell) for cell in row]) for row in direct]
                assert sorted(map(json.dumps, reply["rows"])) == sorted(rows), case


def test_a_bad_line_or_query_does_not_end_the_session_and_a_cut_result_says_so(askmart_sql):
    queries = ("SELECT 1 / 0", "SELECT count(*) FROM receipts", "SELECT city FROM receipts")
    lines = "\ufeffnonsense\r\n\r\n" + "".join(json.dumps({"sql": sql}) + "\r\n" for sql in queries)
    bad, failed, counted, cut = replies(askmart_sql("--json", lines=lines, MAX_ROWS="10"))
    assert (bad["kind"], failed["kind"], counted["rows"]) == ("error", "decline", [[2000]])
    assert (len(cut["rows"]), cut["cut"]) == (10, True)


def test_one_query_under_a_role(askmart_sql):
    done = askmart_sql("SELECT city, count(*) AS n FROM stores GROUP BY 1", "--role", "omsk")
    assert (done.returncode, done.stdout) == (0, "city\tn\nОмск\t4\n")
    assert "only some of the rows" in done.stderr


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(("DROP TABLE stores",), "Only a SELECT"), (("SELECT 1", "--role", "nobody"), "no role 'nobody'")],
)
def test_a_refusal_is_one_line(askmart_sql, arguments, message):
    done = askmart_sql(*arguments)
    assert (done.returncode, done.stdout) == (1, "")
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == 1
