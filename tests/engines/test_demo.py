"""The demo's routine questions, asked of the real command, give the same rows on every engine."""

import json
import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest

from askmart import demo
from tests.support import demo_copy
from tests.support.meanings import close_to

RECEIPTS = 20_000  # A tenth of the demo: enough for its rarer values, and quick to copy.
CASES = [json.loads(line) for line in demo.CASES.read_text(encoding="utf-8").splitlines()]
QUESTIONS = [case["turns"][0] for case in CASES if case["level"] == "routine"]

pytestmark = pytest.mark.timeout(1200)


@pytest.fixture(scope="module")
def small_demo(tmp_path_factory):
    path = tmp_path_factory.mktemp("demo") / "small.duckdb"
    with duckdb.connect(path) as connection:
        connection.execute(f"SET VARIABLE receipts = {RECEIPTS}")
        connection.execute(demo.SCRIPT.read_text(encoding="utf-8"))
    return path


@pytest.fixture(scope="module")
def demo_postgres(small_demo, postgres):
    return demo_copy.to_postgres(small_demo, postgres)


@pytest.fixture(scope="module")
def demo_trino(demo_postgres, trino):
    return trino


@pytest.fixture(scope="module")
def demo_clickhouse(small_demo, to_clickhouse):
    return to_clickhouse(small_demo)


@pytest.fixture(scope="module")
def on_duckdb(small_demo):
    replies = ask(f"duckdb:///{small_demo}")
    with_rows = sum(bool(reply.get("rows")) for reply in replies)
    print(f"{with_rows} of {len(QUESTIONS)} questions have rows to compare")
    assert with_rows > len(QUESTIONS) / 2
    return replies


def ask(url):
    done = subprocess.run(
        [Path(sys.executable).with_name("askmart"), "ask", "--json"],
        input="".join(json.dumps({"chat": str(n), "say": turn["say"]}) + "\n" for n, turn in enumerate(QUESTIONS)),
        env={**os.environ, "WAREHOUSE_URL": url, "KNOWLEDGE_DIR": str(demo.CARDS), "TODAY": demo.TODAY.isoformat()},
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def same(ours, theirs, ordered):
    """Unless the question ranks them, rows may come in the order of another collation."""
    first, second = (
        [cell for row in (rows if ordered else sorted(rows, key=_sort_key)) for cell in row]
        for rows in (ours.get("rows") or [], theirs.get("rows") or [])
    )
    return ours["kind"] == theirs["kind"] and first == [close_to(cell) for cell in second]


def _sort_key(row):
    return [f"{cell:.6e}" if isinstance(cell, int | float) else str(cell) for cell in row]


@pytest.mark.parametrize("engine", ["postgres", "clickhouse", "trino"])
def test_gives_the_rows_that_duckdb_gives(on_duckdb, request, engine):
    replies = ask(request.getfixturevalue(f"demo_{engine}"))
    differing = [
        f"{turn['say']}: {theirs['text']}\n{theirs.get('sql')}"
        for turn, ours, theirs in zip(QUESTIONS, on_duckdb, replies, strict=True)
        if not same(ours, theirs, turn.get("ordered"))
    ]
    assert not differing, "\n\n".join(differing)
