import json
import subprocess
import sys

import structlog

from askmart import logs
from scripts.bot_api import TOKEN

PROGRAM = f"""
import logging, structlog
from askmart import logs

logs.configure("DEBUG", ["sk-model-key", ""])
structlog.get_logger().info("ours", url="http://host/bot{TOKEN}/getMe", keys=["sk-model-key"], ms=3)
logging.getLogger("library").warning("cannot reach %s", "postgresql://reader:p@ss@host/db or password=hunter2")
logging.getLogger("aiosqlite").debug("executing with parameters")
rows = [("a" + "-cell",)]
try:
    raise ValueError("http://host/file/bot{TOKEN.replace(":", "%3A")}/card.yaml")
except ValueError:
    structlog.get_logger().exception("failed")
"""


def test_logs_are_json_lines_without_secrets_or_local_variables():
    output = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, check=True).stderr
    ours, library, failure = map(json.loads, output.splitlines())
    assert (ours["url"], ours["keys"], ours["ms"]) == ("http://host/bot4242:***/getMe", "['***']", 3)
    assert library["event"] == "cannot reach postgresql://reader:***@host/db or password=***"
    assert failure["exception"].endswith("ValueError: http://host/file/bot4242:***/card.yaml")
    assert "a-cell" not in output


def test_outside_the_bot_a_warning_goes_to_logging_and_never_among_the_answers(capsys, caplog):
    structlog.reset_defaults()
    logs.configure_plain()
    structlog.get_logger().warning("store_down", cause="postgresql://me:secret@host")
    assert capsys.readouterr().out == ""
    assert caplog.messages == ["store_down; cause: postgresql://me:***@host"]
