"""Prints the card's JSON Schema: `python -m scripts.card_schema > docs/card.schema.json`."""

import json

from knowledge.cards import Card


def schema() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return json.dumps(dialect | Card.model_json_schema(), indent=2, ensure_ascii=False)


if __name__ == "__main__":
    print(schema())
