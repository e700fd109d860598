"""A model that makes one random change to the right query must not get its figure to the user unconfirmed."""

import random
from dataclasses import replace

import pytest

from askmart import demo
from evaluation.cases import read_cases
from knowledge.period import Distance, moved_back
from knowledge.tables import Ref
from pipeline.chain import Pipeline
from pipeline.gate.runner import Runner
from pipeline.language.detection import detect
from pipeline.link.readings import readings
from pipeline.model.proposals import in_dialog, propose
from pipeline.model.shapes import Typed
from pipeline.query import Bound, ColumnKey, Holds, In, Measure, Node, Threshold, Top, Values, When, fits
from pipeline.query.edits import OPPOSITES
from pipeline.spec import BadSpec, spec_of
from pipeline.stages import plan as planning
from pipeline.turn.context import Context
from pipeline.turn.request import Request

TRIES = 500


class Planned(Exception):
    """Stops a question once its query is known."""


@pytest.fixture(scope="module")
async def right_queries(demo_knowledge, demo_warehouse, tmp_path_factory):
    """The demo's first questions that the parser answers, each as a message with its query."""

    async def stop(query, *_):
        raise Planned(query)

    pipeline, found = Pipeline(Runner(demo_warehouse), tmp_path_factory.mktemp("files")), []
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(planning, "plan_query", stop)
        for turn in (case.turns[0] for case in read_cases(demo.CASES) if case.turns[0].sql):
            context = Context(demo_knowledge, demo.TODAY, detect(turn.text) or "ru")
            try:
                await pipeline.answer(Request(turn.say), context)
            except Planned as planned:
                found.append((in_dialog(turn.text, tuple(readings(turn.text, context)), (), context), planned.args[0]))
    return found


def objections(message, query):
    """With none, the planner hands the query on to be run."""
    try:
        return propose(Typed(action="query", **spec_of(query).model_dump()), message, None).differences
    except BadSpec as fault:
        return [str(fault)]


def changes(node, knowledge, draw):
    """Each as its kind, and what takes the node's place."""
    if isinstance(node, Measure):
        metrics = [Measure(Ref(name, it)) for name, table in knowledge.tables.items() for it in table.card.metrics]
        yield "metric", draw.choice([metric for metric in metrics if metric != node])
    if isinstance(node, Values) and isinstance(node.key, ColumnKey):
        others = sorted(knowledge.values.of(node.key.ref).keys() - set(node.values))
        yield from [("value", replace(node, values=(draw.choice(others), *node.values[1:])))] if others else []
    if isinstance(node, When | In) and node.periods:
        distance = draw.choice([Distance(days=1), Distance(days=7), Distance(months=1), Distance(months=12)])
        yield "period", replace(node, periods=(moved_back(node.periods[0], distance), *node.periods[1:]))
    if isinstance(node, Values | Holds):
        yield "negation", replace(node, negated=not node.negated)
    if isinstance(node, Top):
        yield "direction", replace(node, descending=not node.descending)
    if isinstance(node, Threshold | Bound) and node.operator in OPPOSITES:
        yield "direction", replace(node, operator=OPPOSITES[node.operator])


def mutants(right_queries, seed):
    """Only those that are valid queries, the five kinds in turn."""
    draw = random.Random(seed)
    for kind in ["metric", "value", "period", "negation", "direction"] * (TRIES // 5):
        while True:
            message, query = draw.choice(right_queries)
            knowledge, old = message.context.knowledge, draw.choice(list(query.find_all(Node)))
            if new := dict(changes(old, knowledge, draw)).get(kind):
                mutant = query.rewritten(lambda node, old=old, new=new: new if node == old else node)
                if mutant != query and fits(mutant, knowledge):
                    yield kind, message, mutant
                    break


def test_a_changed_query_is_hardly_ever_delivered(right_queries):
    passed = [(kind, it.text) for kind, it, query in mutants(right_queries, seed=0) if not objections(it, query)]
    assert len(passed) <= 0.02 * TRIES, passed


def test_the_right_query_is_hardly_ever_doubted(right_queries):
    doubted = [(message.text, found) for message, query in right_queries if (found := objections(message, query))]
    assert len(right_queries) > 100
    assert len(doubted) <= 0.02 * len(right_queries), doubted


@pytest.mark.parametrize(
    ("text", "slots"),
    [
        ("выручка за 1 кв по месяцам этого квартала", {"by": ["@month"], "period": ["2025-01-01..2025-03-31"]}),
        ("выручка по кварталам за 2, 3 и 4 кв 2024", {"by": ["@quarter"], "period": ["2024-04-01..2024-12-31"]}),
        ("на какую сумму купили клиенты в мае", {"period": ["май"]}),
        (
            "What was the revenue last month? By last month our board means the thirty days that ended yesterday, "
            "as agreed with auditors, who do not care about margin.",
            {"period": ["2025-05-20..2025-06-18"]},
        ),
    ],
)
def test_another_way_to_say_the_same_is_not_doubted(context, text, slots):
    message = in_dialog(text, tuple(readings(text, context)), (), context)
    assert propose(Typed(action="query", show=["receipts.rto"], **slots), message, None).differences == []


@pytest.mark.parametrize("text", ["monthly revenue for 2024 kthx", "выручка по городам за 2024 фывапролдж"])
def test_a_dropped_breakdown_is_doubted_beside_an_unknown_word(context, text):
    message = in_dialog(text, tuple(readings(text, context)), (), context)
    assert message.has_unknown_words
    assert propose(Typed(action="query", show=["receipts.rto"], period=["2024"]), message, None).differences
