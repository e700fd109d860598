"""Starter metrics: the sums that surely mean something, and the counts."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sqlglot import exp
from sqlglot.dialects.postgres import Postgres

from knowledge.cards import Join
from onboarding.keys import identifies
from onboarding.naming import is_same_thing, language_of, plural_of, spelled, suggests, texts, thing_in, without
from onboarding.profile import Profile

Entries = dict[str, dict[str, Any]]

_MOST_SUMS = 12
_KEYWORDS = {word for phrase in Postgres.Tokenizer.KEYWORDS for word in phrase.split()}


def starter_metrics(table: Profile, title: str, columns: Entries, key: Sequence[str], joins: Sequence[Join]) -> Entries:
    """The first is the one that a ranking falls back on, so money leads."""
    summed = {name: column for name, column in columns.items() if column.get("aggregate") == "sum"}
    money = [name for name in summed if suggests("money", name) and not suggests("quantity", name)]
    money.sort(key=lambda name: (len(spelled(name).split()), -sum(float(it) * n for it, n in _numbers(table, name))))
    sums = {
        f"total_{_slug(name)}": _sum(name, summed[name]) for name in [*dict.fromkeys([*money, *summed])][:_MOST_SUMS]
    }
    totals = [metric for metric in sums.values() if suggests("total", metric["title"])]
    if len(totals) == 1 and suggests("takings", title) and not suggests("takings", *summed):
        totals[0]["synonyms"] = [spelled(title).split()[0]]
    linked = {name for join in joins for name in join.pairs}
    return {**({} if money else _value(columns)), **sums, **dict(_counts(table, title, columns, key, linked))}


def column_sql(name: str) -> exp.Column:
    """In quotes only where PostgreSQL's spelling needs them."""
    is_plain = re.fullmatch(r"[^\W\d]\w*", name) and name.upper() not in _KEYWORDS
    return exp.column(name, quoted=not is_plain)


def _sum(name: str, column: dict[str, Any]) -> dict[str, Any]:
    unit = {"unit": column["unit"]} if "unit" in column else {}
    return {"title": column["title"], "sql": exp.Sum(this=column_sql(name)).sql("postgres"), **unit}


def _value(columns: Entries) -> Entries:
    """Price times quantity, in a table that has one of each and no column for their product."""
    measures = {name: column["title"] for name, column in columns.items() if "aggregate" in column}
    prices = [name for name, title in measures.items() if suggests("unit_price", title)]
    quantities = [name for name, title in measures.items() if suggests("quantity", title)]
    if len(prices) != 1 or len(quantities) != 1:
        return {}
    price, quantity = measures[prices[0]], measures[quantities[0]]
    product = exp.Mul(this=column_sql(prices[0]), expression=column_sql(quantities[0]))
    metric = {
        "title": texts("value", language_of(price)),
        "description": texts("value_description", language_of(price), price=price, quantity=quantity),
        "sql": exp.Sum(this=product).sql("postgres"),
    }
    return {"total_value": metric}


def _counts(
    table: Profile, title: str, columns: Entries, key: Sequence[str], linked: set[str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    thing = thing_in(title)
    # In a table of orders whose order number repeats, a row is a line and not an order.
    numbers = [
        name
        for name, column in columns.items()
        if column["role"] == "id" and (identifies(name, table.node.name) or identifies(column["title"], title))
    ]
    parts = [name for name in numbers if table.repeats(name) and list(key) != [name] and name not in linked]
    if parts:
        yield f"{_slug(thing)}_count", _distinct(parts[0], thing)
    is_a_thing = not parts and (len(key) == 1 or not suggests("level", title))
    rows = _number_of(thing) if is_a_thing else texts("rows_of", language_of(title), table=title)
    yield "row_count", {"title": rows, "sql": "COUNT(*)"}
    for name, column in columns.items():
        other = without("id_word", name)
        is_reference = spelled(name).endswith(" id") and name not in {*linked, *key, *numbers}
        if is_reference and column["role"] == "id" and len(other) > 2 and not is_same_thing(other, thing):
            yield f"{_slug(other)}_count", _distinct(name, other)


def _distinct(column: str, thing: str) -> dict[str, Any]:
    count = exp.Count(this=exp.Distinct(expressions=[column_sql(column)]))
    return {"title": _number_of(thing), "sql": count.sql("postgres")}


def _number_of(thing: str) -> str:
    return texts("number_of", language_of(thing), things=plural_of(thing))


def _numbers(table: Profile, column: str) -> list[tuple[Any, int]]:
    """SQLite may keep text in a column of numbers."""
    return [(value, count) for value, count in table.seen[column].items() if not isinstance(value, str)]


def _slug(name: str) -> str:
    return spelled(name).replace("%", "pct").replace(" ", "_")
