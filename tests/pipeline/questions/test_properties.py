"""Seeded properties of the parser."""

import cProfile
import json
import pstats
import random
from contextlib import suppress

import pytest

from askmart import demo
from knowledge.morphology import words
from knowledge.vocabulary import vocabulary
from pipeline.link.lattice import MOST_WORDS
from pipeline.parse import parse_text
from pipeline.parse.problems import Ambiguous, NotUnderstood, Unanswerable
from pipeline.turn.context import Context

FLOODING = [
    "Москва", "Самара", "Новгород", "чай", "маржа", "продажи", "в штуках", "чеки", "по городам", "магазин", "1002", "5",
    "май", "с 1 по 5", "2024", "не", "без промо", "больше", "топ", "доля", "цена", "средняя", "нет,", "%", "из них",
]  # fmt: skip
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


def flood(rng):
    """A few mentions, repeated and shuffled up to the length limit."""
    mentions = rng.sample(FLOODING, rng.randint(1, 4))
    said = []
    while len(words(" ".join(said))) < MOST_WORDS - 8:
        said.append(rng.choice(mentions))
    return f"РТО за май {rng.choice([' ', ', ', ' и ']).join(said)}"


@pytest.mark.parametrize("seed", range(10))
def test_a_flood_of_mentions_takes_a_bounded_amount_of_work(demo_knowledge, seed):
    """Calls are counted, as they do not depend on the machine. A million take about half a second."""
    text, profile = flood(random.Random(seed)), cProfile.Profile()
    text = " ".join(text.split()[:MOST_WORDS])
    with profile, suppress(NotUnderstood, Ambiguous, Unanswerable):
        parse_text(text, Context(demo_knowledge, demo.TODAY, "ru"))
    assert pstats.Stats(profile).total_calls < 1_500_000, text


async def test_a_message_past_the_length_limit_is_declined(shop):
    reply = await shop.say("РТО за май " + "Москва " * 141)
    assert reply.kind == "decline" and str(MOST_WORDS) in reply.text
