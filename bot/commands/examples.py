"""Approved examples as files: for a card, and for an evaluation."""

import json
from collections.abc import Iterable, Mapping

import sqlglot
import yaml

from knowledge.cards import Example
from warehouse.translate import translate


def as_card_examples(examples: Iterable[Example]) -> str:
    return yaml.safe_dump(
        {"examples": [each.model_dump(exclude_none=True) for each in examples]}, allow_unicode=True, sort_keys=False
    )


def as_cases(examples: Mapping[int, Example], dialect: str) -> str:
    def case(key: int, example: Example) -> dict[str, object]:
        sql = translate(sqlglot.parse_one(example.sql, read="postgres"), dialect).sql(dialect)
        turn = {"say": example.question, "expect": "answer", "sql": sql}
        return {"id": f"approved-{key}", "level": "complex", "today": example.asked_on, "turns": [turn]}

    return "".join(json.dumps(case(*item), ensure_ascii=False, default=str) + "\n" for item in examples.items())
