"""The fixture files: each line is a message, and the query that it is."""

from pathlib import Path

import pytest
import yaml

from pipeline.link.readings import readings
from pipeline.parse import parse
from pipeline.parse.problems import Ambiguous, NotUnderstood
from tests.support.notation import written

CASES = {
    turns: expected
    for path in sorted(Path(__file__).parent.glob("*.yaml"))
    for turns, expected in yaml.safe_load(path.read_bytes()).items()
}


def outcome(turns, context_for):
    """Turns are split by " | ". One that opens with ">" picks that answer to the question before it."""
    base = query = None
    for turn in turns.split(" | "):
        if turn.startswith(">"):
            assert isinstance(query, Ambiguous) and turn[1:] in query.labels
            picks = {query.about: turn[1:]}
        else:
            text, picks, base = turn, {}, query
        context = context_for(text)
        try:
            query = parse(readings(text, context, ["sales"] if base else []), context, base, picks).query
        except Ambiguous as doubt:
            query = doubt
        except NotUnderstood:
            return "decline"
    return f"ask {' / '.join(query.labels)}" if isinstance(query, Ambiguous) else written(query)


@pytest.mark.parametrize("turns", CASES, ids=range(len(CASES)))
def test_message(turns, context_for):
    assert outcome(turns, context_for) == CASES[turns], turns
