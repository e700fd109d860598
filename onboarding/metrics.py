"""Starter metrics: the sums that surely mean something, and the counts."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from sqlglot import exp
from sqlglot.dialects.postgres import Postgres

from knowledge.cards import Join
from knowledge.morphology import lemma
from onboarding.aggregates import holds_levels, is_named
from onboarding.keys import identifies
from onboarding.naming import is_same_thing, language_of, plural_of, spelled, suggests, texts, thing_in, without
from onboarding.profile import Profile

Entries = dict[str, dict[str, Any]]

_MOST_SUMS = 12
_KEYWORDS = {word for phrase in Postgres.Tokenizer.KEYWORDS for word in phrase.split()}


def starter_metrics(table: Profile, title: str, columns: Entries, key: Sequence[str], joins: Sequence[Join]) -> Entries:
    """The first is the one that a ranking falls back on, so money leads."""
    summed = {name: column for name, column in columns.items() if column.get("aggregate") == "sum"}
    money = [name for name in summed if is_named("money", table, name) and not is_named("quantity", table, name)]
    main = [name for name in money if not suggests("side_money", name)]
    main.sort(key=lambda name: (len(spelled(name).split()), -sum(float(it) * n for it, n in _numbers(table, name))))
    sums = {} if main else _value(table, columns)
    for name in [*dict.fromkeys([*main, *summed])][:_MOST_SUMS]:
        sums[f"total_{_slug(name).removeprefix('total_')}"] = _sum(name, summed[name])
    totals = [it for name, it in sums.items() if name == "total_value" or suggests("total", it["title"])]
    if len(totals) == 1 and (words := _takings(title, language_of(totals[0]["title"]), columns)):
        totals[0]["synonyms"] = words
    linked = {name for join in joins for name in join.pairs}
    return {**sums, **dict(_counts(table, title, columns, key, linked))}


def column_sql(name: str) -> exp.Column:
    """In quotes only where PostgreSQL's spelling needs them."""
    is_plain = re.fullmatch(r"[^\W\d]\w*", name) and name.upper() not in _KEYWORDS
    return exp.column(name, quoted=not is_plain)


def _sum(name: str, column: dict[str, Any]) -> dict[str, Any]:
    unit = {"unit": column["unit"]} if "unit" in column else {}
    return {"title": column["title"], "sql": exp.Sum(this=column_sql(name)).sql("postgres"), **unit}


def _takings(title: str, language: str, columns: Entries) -> list[str]:
    """What people call the total of a table of sales or expenses, unless a column has a claim on those words."""
    if any(suggests("takings", column["title"]) for column in columns.values() if column["role"] == "measure"):
        return []
    own = spelled(title).split()[:1] if suggests("takings", title) else []
    usual = texts("takings", language).split() if suggests("selling", without("table_affix", title)) else []
    return [*dict.fromkeys([*own, *usual])]


def _value(table: Profile, columns: Entries) -> Entries:
    """Price times quantity, in a table that has one of each and no column for their product."""
    measures = {name: column["title"] for name, column in columns.items() if column.get("aggregate") in {"sum", "avg"}}
    prices = [name for name, title in measures.items() if suggests("unit_price", title)]
    quantities = [name for name in measures if is_named("quantity", table, name)]
    if len(prices) != 1 or len(quantities) != 1:
        return {}
    price, quantity = measures[prices[0]], measures[quantities[0]]
    product = exp.Mul(this=column_sql(prices[0]), expression=column_sql(quantities[0]))
    metric = {
        "title": texts("value", language_of(price)),
        "description": texts("value_description", language_of(price), price=price, quantity=quantity),
        "sql": exp.Sum(this=product).sql("postgres"),
    }
    unit = columns[prices[0]].get("unit")
    return {"total_value": metric | ({"unit": unit} if unit else {})}


def _counts(
    table: Profile, title: str, columns: Entries, key: Sequence[str], linked: set[str]
) -> Iterator[tuple[str, dict[str, Any]]]:
    thing = thing_in(title)
    # In a table of orders whose order number repeats, a row is a line and not an order.
    numbers = [
        name
        for name, column in columns.items()
        if (column["role"] == "id" and (identifies(name, table.node.name) or identifies(column["title"], title)))
        or (column["role"] == "dimension" and is_same_thing(spelled(column["title"]), thing))
    ]
    parts = [name for name in numbers if table.repeats(name) and list(key) != [name] and name not in linked]
    is_keyed = len(key) == 1
    if parts and not is_keyed:
        yield f"{_slug(thing)}_count", _distinct(parts[0], thing)
    is_a_thing = is_keyed or (not parts and _is_one_to_a_row(table, title, columns))
    rows = _number_of(thing) if is_a_thing else texts("rows_of", language_of(title), table=title)
    yield "row_count", {"title": rows, "sql": "COUNT(*)"}
    for name, column in columns.items():
        other = _counted_by(name)
        is_reference = spelled(name).endswith(" id") or suggests("document", name)
        is_free = column["role"] == "id" and name not in {*linked, *key, *numbers}
        if is_reference and is_free and len(other) > 2 and not is_same_thing(other, thing):
            yield f"{_slug(other)}_count", _distinct(name, other)


def _is_one_to_a_row(table: Profile, title: str, columns: Entries) -> bool:
    """Whether a row of Visits is one visit. Not if rows are lines, hold counts, or the file is named «Report»."""
    if holds_levels(table) or (table.declared.title and thing_in(title) == without("table_affix", title)):
        return False
    measures = [name for name, column in columns.items() if column["role"] == "measure"]
    holds_counts = any(is_named(sign, table, name) for name in measures for sign in ("quantity", "counted"))
    return not holds_counts and not any(suggests("document", name) and table.repeats(name) for name in columns)


def _counted_by(identifier: str) -> str:
    """`customer_id` counts customers, and «номер заказа» counts orders."""
    thing = without("id_word", identifier)
    return lemma(thing) if language_of(thing) == "ru" else thing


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
