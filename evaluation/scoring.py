"""The verdict on one turn."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlglot import exp

from evaluation.cases import Step
from evaluation.causes import cause_of_difference
from evaluation.marks import differing_cells
from evaluation.matching import Places, holds_columns, holds_numbers
from evaluation.results import Played, Shown
from evaluation.trees import rounding, similarity
from pipeline.turn.reply import Reply
from warehouse.protocol import Result


@dataclass(frozen=True)
class Ran:
    sql: str
    tree: exp.Query | None  # None if only the engine can read it.
    result: Result

    @property
    def places(self) -> Places:
        return rounding(self.tree) if self.tree else ()


def score(step: Step, golds: Sequence[Ran], reply: Reply, answer: Ran | None, *, ignore_order: bool) -> Played:
    fields: dict[str, Any] = {"kind": reply.kind, "text": reply.text, "planner": reply.planner}
    if golds:
        fields["gold"] = Shown.of(golds[0].sql, golds[0].result)
    if answer:
        fields["answer"] = Shown.of(answer.sql, answer.result)
    if reply.kind == "error":
        fields |= {"outcome": "declined", "cause": "service error", "error": reply.text}
    elif golds and answer:
        fields |= _compared(step, golds, answer, ignore_order)
        fields["format_right"] = step.format and step.format == reply.format
    elif reply.kind == "answer" and step.expect != "answer":
        fields |= {"outcome": "wrong", "cause": "no answer was due"}
    elif cause := _shortfall(step, reply):
        fields |= {"outcome": "declined", "cause": cause}
    else:
        fields["outcome"] = "right"
    return Played(said=step.text, expected=step.expect, **fields)


def _shortfall(step: Step, reply: Reply) -> str | None:
    """Of a reply with no figures."""
    if step.expect == "decline":
        return None
    if reply.kind != "clarify":
        return "not understood"
    if step.expect == "answer":
        return "asked back"
    return "option missing" if step.option and not any(step.option in each.label for each in reply.options) else None


def _compared(step: Step, golds: Sequence[Ran], answer: Ran, ignore_order: bool) -> dict[str, Any]:
    def alike(gold: Ran) -> float | None:
        return similarity(gold.tree, answer.tree) if gold.tree and answer.tree else None

    def holds(gold: Ran) -> bool:
        sorts = bool(gold.tree and gold.tree.args.get("order"))
        ordered = not ignore_order and (sorts if step.ordered is None else step.ordered)
        return holds_columns(gold.result, answer.result, ordered=ordered, places=gold.places)

    matched = [gold for gold in golds if holds(gold)]
    exact = [gold for gold in matched if len(gold.result.columns) == len(answer.result.columns)]
    if step.match == "numbers":
        matched = [gold for gold in golds if holds_numbers(gold.result, answer.result, gold.places)]
    gold, likeness = max(((gold, alike(gold)) for gold in exact or matched or golds), key=lambda pair: pair[1] or 0)
    fields = {"gold": Shown.of(gold.sql, gold.result), "similarity": likeness}
    if matched:
        return fields | {"outcome": "right", "exact": bool(exact)}
    in_gold, in_answer = differing_cells(gold.result, answer.result)
    fields |= {
        "gold": Shown.of(gold.sql, gold.result, in_gold),
        "answer": Shown.of(answer.sql, answer.result, in_answer),
    }
    return fields | {"outcome": "wrong", "cause": _cause(gold, answer)}


def _cause(gold: Ran, answer: Ran) -> str:
    if holds_columns(gold.result, answer.result, ordered=False, places=gold.places):
        return "ordering"
    return cause_of_difference(gold.tree, answer.tree) if gold.tree and answer.tree else "syntax"
