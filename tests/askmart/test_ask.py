import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import askmart
from tests.support.office import furnish

COMMAND = Path(sys.executable).with_name("askmart")


@pytest.fixture
def environment(tmp_path):
    return (
        os.environ | {name.upper(): str(value) for name, value in furnish(tmp_path).items()} | {"TODAY": "2025-06-19"}
    )


def start(environment, *arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen([COMMAND, *arguments], env=environment, encoding="utf-8", **pipes)


def test_processes_that_share_a_folder_speak_the_protocol(environment):
    lines = [
        '{"chat": "a", "say": ["выручка", "за вчера"]}',
        "not json",
        '{"chat": "a"}',
        '{"chat": "b", "press": "SQL"}',
        '{"chat": "a", "press": "SQL"}',
        '{"chat": "b", "say": "выручка"}',
    ]
    for process in [start(environment, "ask", "--json") for _ in range(2)]:
        out, errors = process.communicate("\ufeff" + "\r\n".join(lines))
        replies = [json.loads(line) for line in out.splitlines()]
        assert [each["kind"] for each in replies] == ["answer", "error", "error", "error", "answer", "clarify"]
        assert (replies[0]["rows"], replies[0]["options"], replies[0]["planner"]) == ([[130]], [], "compiler")
        assert replies[-1]["options"]
        assert (process.returncode, errors) == (0, "")


def test_a_chat_has_numbered_buttons(environment):
    out, _ = start(environment, "ask").communicate("затраты\n1\n")
    assert "[1]" in out and "Затраты" in out.split("\n> ")[2]


def test_the_demo_answers_and_says_what_it_is(data_dir):
    out, errors = start(os.environ | {"DATA_DIR": str(data_dir)}, "ask", "РТО за вчера").communicate()
    assert "18" in out and "₽" in out and "2025-06-19" in errors


def test_a_wrong_setting_is_one_line(environment):
    process = start(environment | {"WAREHOUSE_URL": "oracle://a:hunter2@localhost"}, "ask", "выручка")
    out, errors = process.communicate()
    assert (process.returncode, out, errors.count("\n")) == (1, "", 1)
    assert "WAREHOUSE_URL" in errors and "hunter2" not in errors


async def test_the_python_api(tmp_path):
    async with askmart.connect(askmart.Settings(**furnish(tmp_path), today="2025-06-19")) as bot:
        asking = await bot.ask("выручка")
        assert (await bot.press(asking.options[0])).kind == "answer"
        assert list((await bot.ask("выручка", "за вчера", chat="other")).rows) == [(130,)]
        with pytest.raises(ValueError, match="not among"):
            await bot.press("SQL", chat="new")
