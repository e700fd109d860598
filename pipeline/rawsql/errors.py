"""A database's error, made safe to show to the model."""

import re
from functools import cache
from importlib.resources import files

WORD = re.compile(r"\w+")
LONGEST = 400


def without_values(message: str, sql: str) -> str:
    """Errors quote cells, in every style. So only the query's own words, and common words of errors, are kept."""
    known = _vocabulary() | set(WORD.findall(sql.lower()))
    first_line = message.strip().partition("\n")[0][:LONGEST]
    kept = WORD.sub(lambda word: word[0] if word[0].lower() in known else "…", first_line)
    return re.sub(r"…(\W*…)+", "…", kept)


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset((files("pipeline.rawsql") / "error_words.txt").read_text("utf-8").split())
