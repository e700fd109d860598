"""Seeded properties of the parser."""

import json
import random

import pytest

from askmart import demo
from knowledge.vocabulary import vocabulary
from pipeline.context import Context
from pipeline.parse import parse_text
from pipeline.parse.problems import Ambiguous, NotUnderstood, Unanswerable

STRANGERS = [
    "арбуз",
    "конкурентов",
    "бюджет",
    "украли",
    "заморозить",
    "прогноз",
    "giraffe",
    "forecast",
    "stolen",
    "вернули",
]


def test_an_unknown_word_never_leaves_the_answer_standing(demo_knowledge):
    rng, context, tried = random.Random(5), Context(demo_knowledge, demo.TODAY, "ru"), 0

    def compiled(text):
        try:
            return parse_text(text, context).query
        except (NotUnderstood, Ambiguous, Unanswerable):
            return None

    for case in map(json.loads, demo.CASES.read_bytes().splitlines()):
        if case["level"] == "routine" and (query := compiled(question := case["turns"][0]["say"])):
            for stranger in rng.sample(STRANGERS, 3):
                words = question.split()
                words.insert(rng.randint(0, len(words)), stranger)
                assert compiled(" ".join(words)) != query, words
                tried += 1
    assert tried > 300


@pytest.mark.parametrize("seed", range(2))
async def test_any_jumble_of_known_words_gets_a_reply(desk, seed):
    rng = random.Random(seed)
    own = [
        "выручка",
        "заявки",
        "клиенты",
        "очередь",
        "оклад",
        "оценка",
        "операторы",
        "городам",
        "канал",
        "чат",
        "Тверь",
        "срочные",
        "февраль",
        "2024",
        "5",
        "вчера",
        "T-00042",
        "закрыли",
    ]
    closed = [phrase for phrase, _ in vocabulary().words if not phrase.isascii()] + list(vocabulary().calendar)
    for _ in range(250):
        text = " ".join(rng.choice(own if rng.random() < 0.6 else closed) for _ in range(rng.randint(1, 6)))
        reply = await desk.say(text, form="text")
        assert reply.kind != "error" and reply.text, text
