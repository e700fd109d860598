"""Seeded properties of the compiler."""

import json
import random
from datetime import date, timedelta

import pytest

from askmart import demo
from evaluation.matching import holds_columns
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.compiler.compile import compile_message
from pipeline.compiler.planning import plan_query
from pipeline.compiler.probes import Probes
from pipeline.compiler.problems import Ambiguous, NotUnderstood, Unanswerable
from pipeline.compiler.sense import check_sense
from pipeline.context import Context
from pipeline.gate import approve
from pipeline.period import Period
from pipeline.query.flat import Condition, Figure, Query, Ranking, Threshold
from pipeline.run import Runner
from tests.pipeline.questions.conftest import DESK
from tests.support.demo_copy import to_postgres, to_sqlite
from warehouse.connect import connect

FIGURES = [
    *(Figure(Ref("tickets", name)) for name in ("tickets", "revenue", "clients", "handling", "per_head")),
    *(Figure(Ref("tickets", "score"), aggregate) for aggregate in ("sum", "avg", "min", "max")),
    *(Figure(Ref("refunds", name)) for name in ("refunded", "refund_rate")),
    Figure(Ref("backlog", "queue")),
]
GROUPS = [Ref("offices", "town"), Ref("offices", "region"), Ref("agents", "is_remote"), Ref("tickets", "channel")]
CONDITIONS = [
    ("values", Ref("offices", "town"), ("Казань", "Тверь")),
    ("values", Ref("tickets", "channel"), ("Чат",)),
    ("values", Ref("tickets", "status"), (2,)),
    ("flag", Ref("agents", "is_remote"), ()),
    ("filter", Ref("tickets", "free"), ()),
]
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


def some_query(rng):
    def period():
        first = date(2024, 11, 1) + timedelta(rng.randrange(120))
        return Period(first, first + timedelta(rng.randrange(70)))

    figures, groups = rng.sample(FIGURES, rng.randint(1, 2)), rng.sample(GROUPS, rng.randint(0, 2))
    conditions = [Condition(*parts, negated=rng.random() < 0.3) for parts in rng.sample(CONDITIONS, rng.randint(0, 2))]
    compared = rng.random() < 0.2
    return Query(
        table=figures[0].ref.table,
        figures=tuple(figures),
        groups=tuple(groups),
        grain=rng.choice([None, None, None, "day", "week", "month", "quarter", "year"]),
        conditions=tuple(conditions),
        periods=(period(), period()) if compared else (period(),),
        compared=compared,
        thresholds=(Threshold(figures[0], ">", 20.5),) if rng.random() < 0.2 else (),
        ranking=Ranking(figures[0], rng.random() < 0.5, 300) if rng.random() < 0.2 else None,
        share=rng.choice([None, None, *groups[:1], *(condition.ref for condition in conditions[:1])]),
    )


async def test_a_query_gives_the_same_rows_on_every_engine(
    desk_path, desk_source, postgres_url, tmp_path, make_knowledge
):
    others = [connect(to_postgres(desk_path, postgres_url)), connect(to_sqlite(desk_path, tmp_path / "desk.sqlite"))]
    sources = [desk_source, *[(warehouse, await make_knowledge(warehouse, DESK / "cards")) for warehouse in others]]
    rng, tried = random.Random(3), 0
    while tried < 120:
        query = some_query(rng)
        try:
            check_sense(query, desk_source[1])
        except NotUnderstood:
            continue
        tried, results = tried + 1, []
        for warehouse, knowledge in sources:
            probes = Probes(Context(knowledge, date(2025, 3, 13), "ru"), Runner(warehouse))
            plan = await plan_query(query, probes)
            results.append(await probes.runner.fetch(approve(plan.tree, knowledge), probes.context))
            assert len(plan.headings) == len(results[-1].columns)
        assert all(holds_columns(results[0], result, ordered=False) for result in results[1:]), query
    for warehouse in others:
        await warehouse.close()


def test_an_unknown_word_never_leaves_the_answer_standing(demo_knowledge):
    rng, context, tried = random.Random(5), Context(demo_knowledge, demo.TODAY, "ru"), 0

    def compiled(text):
        try:
            return compile_message(text, context).query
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
