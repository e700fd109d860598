"""Kinds of phrasing, on a business that the demo knows nothing about; then the demo's own cases."""

import json
from pathlib import Path

import pytest
import yaml

from askmart import demo
from evaluation.matching import holds_columns, holds_numbers
from warehouse.fetch import fetch

CASES = yaml.safe_load((Path(__file__).parent / "cases.yaml").read_bytes())
VIEWS = """WITH a AS (FROM agents LEFT JOIN offices USING (office_id)),
t AS (FROM tickets LEFT JOIN a USING (agent_id)),
feb AS (FROM t WHERE date_trunc('month', opened_at) = '2025-02-01') """


@pytest.mark.parametrize(("turns", "expected"), CASES.items(), ids=range(len(CASES)))
async def test_desk(desk, turns, expected):
    for turn in turns.split(" | "):
        reply = await desk.say(*turn.split(" // "))
    kind, _, label = expected.partition(" ")
    if kind == "SELECT":
        assert reply.kind == "answer", (turns, reply.text)
        gold = await fetch(desk.warehouse, VIEWS + expected)
        assert holds_columns(gold, reply.result, ordered="ORDER BY" in expected), (turns, reply.text)
    else:
        assert reply.kind == kind, (turns, reply.text)
        assert not label or any(label in option.label for option in reply.options), (turns, reply.options)


@pytest.mark.parametrize(("level", "least_right"), [("routine", 0.95), ("dialog", 0.95), ("guard", 1), ("complex", 0)])
async def test_demo_cases_are_right_or_declined(shop, level, least_right):
    cases = [case for case in map(json.loads, demo.CASES.read_bytes().splitlines()) if case["level"] == level]
    outcomes = {case["id"]: await outcome(shop, case) for case in cases}
    assert [name for name, found in outcomes.items() if found == "wrong"] == []
    assert list(outcomes.values()).count("right") >= least_right * len(cases)


async def outcome(chat, case):
    chat.dialog = type(chat.dialog)()
    for turn in case["turns"]:
        said = turn.get("say", turn.get("press"))
        reply = await chat.say(*([said] if isinstance(said, str) else said))
        if (reply.kind == "answer") != (turn["expect"] == "answer"):
            return "wrong" if reply.kind == "answer" else "declined"
        if reply.kind == "answer":
            gold = await fetch(chat.warehouse, turn["sql"])
            free = turn.get("match") == "numbers"
            if not (
                holds_numbers(gold, reply.result)
                if free
                else holds_columns(gold, reply.result, ordered=turn.get("ordered", False))
            ):
                return "wrong"
    return "right"
