from datetime import date
from pathlib import Path

import pytest
import yaml

from pipeline.alerts.phrases import condition_in
from pipeline.alerts.reading import read_alert
from pipeline.parse import parse_text
from pipeline.parse.problems import Unanswerable
from pipeline.query import Back, Versus
from pipeline.turn.context import Context

CASES = yaml.safe_load(Path(__file__).with_name("readings.yaml").read_bytes())


@pytest.fixture
def read(demo_knowledge):
    def read(text, after=None):
        condition = condition_in(text)
        context = Context(demo_knowledge, date(2025, 6, 19), condition.language if condition else "ru")
        return condition and read_alert(condition, context, after and parse_text(after, context).query, {})

    return read


def named(it):
    if isinstance(it, Versus):
        return f"{it.how} of {named(it.figure)} on {named(it.other)}"
    return f"{it.count} {it.unit}" if isinstance(it, Back) else f"{it:.0f}" if isinstance(it, int | float) else it.name


def in_short(alert):
    query = alert.query
    parts = [alert.grain + " so far" * alert.so_far, *map(named, query.by), *(it.values[0] for it in query.where)]
    parts += [f"{named(test.figure)} {test.operator} {named(test.limit)}" for test in query.keep]
    return ", ".join(parts + ([f"unusual {alert.unusual}", *map(named, query.show)] if alert.unusual else []))


@pytest.mark.parametrize(("text", "meaning"), [(text, key) for key, texts in CASES["alerts"].items() for text in texts])
def test_an_alert_is_read(read, text, meaning):
    assert in_short(read(text)) == meaning


@pytest.mark.parametrize(("text", "reason"), CASES["declined"].items())
def test_what_cannot_be_an_alert_is_declined_with_the_reason(read, text, reason):
    with pytest.raises(Unanswerable, match=reason):
        read(text)


@pytest.mark.parametrize("text", CASES["questions"])
def test_a_question_is_no_alert(read, text):
    assert read(text) is None


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("сообщи, если они превысят 5 тысяч", "day, Казань, loss > 5000"),
        ("сообщи, если выручка превысит 5 тысяч", "day, rto > 5000"),
        ("если какой-то магазин упадёт на 30%, сообщи", "day, store_name, change of rto on 1 week <= -30"),
    ],
)
def test_only_a_condition_with_no_subject_is_about_the_last_answer(read, text, meaning):
    assert in_short(read(text, after="потери в Казани по дням за май")) == meaning
