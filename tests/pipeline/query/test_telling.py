"""Random queries of all the nodes, answered as a user would get them."""

import re

import pytest

from pipeline.chain import Pipeline
from pipeline.gate.runner import Runner
from pipeline.present.charts.build import build
from pipeline.present.choice import choose
from pipeline.present.shape import Shape
from pipeline.query.stored import notation
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from pipeline.turn.dialog import Topic
from pipeline.turn.request import Request
from tests.support.shop import data
from tests.support.shop.compare import fitting_queries

SLIPS = re.compile(r"[{}]|None|\.\.|  | [,.:]|,[,.:]|\(\)")


@pytest.mark.parametrize(("language", "explains", "count"), [("ru", False, 50), ("en", False, 50), ("ru", True, 25)])
async def test_any_query_is_told_in_whole_sentences(shop, tmp_path, language, explains, count):
    warehouse, knowledge = shop
    pipeline, context = Pipeline(Runner(warehouse), tmp_path), Context(knowledge, data.TODAY, language)
    for query in fitting_queries(knowledge, f"{language}{explains}", count):
        turn = await pipeline.answer(Request((), about=Topic("", query, explains=explains), form="text"), context)
        opening = turn.reply.text.partition("\n\n")[0]
        assert turn.reply.kind != "error" and not opening[0].islower() and not SLIPS.search(opening), notation(query)
        shape = turn.plan and Shape(turn.plan, turn.reply.result, Words(knowledge, language))
        if shape and not shape.is_empty and (form := choose(shape, "chart").form) in ("bar", "line"):
            assert build(shape, form)[0].panels, notation(query)
