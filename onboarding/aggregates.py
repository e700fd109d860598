"""Whether a column of numbers may be added up. In doubt it may not: the asker is given the choice."""

from collections import defaultdict
from math import sqrt
from statistics import StatisticsError, correlation
from typing import Any, Literal

from onboarding.naming import suggests, without
from onboarding.profile import Profile

Aggregate = Literal["sum", "avg", "ask"]

_CHANCE = 0.001


def aggregate_of(table: Profile, column: str) -> Aggregate:
    if _mixes_kinds(table, column):
        return "ask"
    named = named_aggregate(table, column)
    values = [value for value in table.seen[column] if not isinstance(value, str)]
    holds_fractions = any(values) and all(abs(value) < 1 for value in values)
    return "ask" if named == "sum" and (holds_fractions or _may_be_per_unit(table, column)) else named


def named_aggregate(table: Profile, column: str) -> Aggregate:
    names = (*table.names(column), table.declared.units.get(column, ""))
    if suggests("unsummed", *names):
        return "ask"
    if suggests("averaged", *names):
        return "avg"
    if any("/" in name for name in names):
        return "ask"
    if suggests("level", *names):
        return "sum" if holds_levels(table) else "ask"
    return "sum" if any(is_named(sign, table, column) for sign in ("money", "quantity", "counted")) else "ask"


def is_named(sign: str, table: Profile, column: str) -> bool:
    """Going by the name's main word: `net sales in USD` are sales, and `sales rep` is not."""
    return suggests(sign, *(without("qualifier", name) for name in table.names(column)))


def holds_levels(table: Profile) -> bool:
    """A table of balances: it is named so, or its dates repeat and nothing but levels in it could be summed."""
    if suggests("level", table.node.name):
        return not suggests("movements", table.node.name)
    others = ("averaged", "identifier", "label")
    figures = [name for name in _numeric(table) if not any(suggests(sign, *table.names(name)) for sign in others)]
    days = [name for name, kind in table.kinds.items() if kind == "date"]
    is_daily = len(days) == 1 and 0 < len(table.seen[days[0]]) <= table.sampled / 2
    is_daily = is_daily and suggests("day", *table.names(days[0]))
    return is_daily and bool(figures) and all(suggests("level", *table.names(name)) for name in figures)


def why_misleading(table: Profile, column: str) -> str | None:
    """Why no total of the column could be trusted, whichever the asker chose."""
    if column not in _numeric(table) or named_aggregate(table, column) != "sum":
        return None
    names = table.names(column)
    if suggests("flow", *names) and not suggests("level", *names) and _is_dated(table) and holds_levels(table):
        return "adds up over days, and a table of balances answers for one day"
    if document := _repeated_within(table, column):
        return f"repeats on each line of one {document}, so a sum would count it many times"
    return None


def _repeated_within(table: Profile, column: str) -> str | None:
    """The order or invoice on each of whose lines the figure stands again."""
    seen = table.seen[column]
    filled = seen.total()
    agreement = sum((count / filled) ** 2 for count in seen.values())  # Of two rows taken at random.
    for document in (name for name in table.kinds if name != column and suggests("document", *table.names(name))):
        lines = defaultdict[Any, list[Any]](list)
        for number, value in table.pairs(document, column):
            lines[number].append(value)
        repeats = sum(len(values) - 1 for values in lines.values())
        is_telling = repeats > table.sampled / 10 and agreement**repeats < _CHANCE
        if is_telling and all(len(set(values)) == 1 for values in lines.values()):
            return document
    return None


def _mixes_kinds(table: Profile, column: str) -> bool:
    """Its rows are in different currencies or units, or are plan and fact, or income and expense with one sign."""
    order = list(table.kinds)
    is_money = is_named("money", table, column) or suggests("unit_price", *table.names(column))
    is_quantity = is_named("quantity", table, column)
    is_signed = any(not isinstance(value, str) and value < 0 for value in table.seen[column])

    def parts_rows(name: str) -> bool:
        values = [value for value in table.seen[name] if isinstance(value, str)]
        if suggests("unit", name):
            return order.index(name) == order.index(column) + 1 or is_quantity
        if suggests("currency", name):
            return is_money and not suggests("in_currency", *table.names(column))
        opposites = [("plan", "fact")] if is_signed else [("plan", "fact"), ("inflow", "outflow")]
        return len(values) <= 5 and any(suggests(one, *values) and suggests(other, *values) for one, other in opposites)

    return any(kind == "text" and len(table.seen[name]) > 1 and parts_rows(name) for name, kind in table.kinds.items())


def _may_be_per_unit(table: Profile, column: str) -> bool:
    """With no dates or quantities a cost is a price. A bare `cost` is a line's only if it grows with the quantity."""
    if not is_named("cost", table, column):
        return False
    quantities = [name for name in _numeric(table) if is_named("quantity", table, name) and len(table.seen[name]) > 1]
    if not quantities:
        return not _is_dated(table)
    if not suggests("bare_cost", *table.names(column)):
        return False
    pairs = [pair for pair in table.pairs(quantities[0], column) if not any(isinstance(it, str) for it in pair)]
    try:
        together = correlation([float(quantity) for quantity, _ in pairs], [float(cost) for _, cost in pairs])
    except StatisticsError:
        return True
    return not together > max(0.2, 3 / sqrt(len(pairs)))  # Three standard errors above none.


def _is_dated(table: Profile) -> bool:
    return any(kind in {"date", "timestamp"} for kind in table.kinds.values())


def _numeric(table: Profile) -> list[str]:
    return [name for name, kind in table.kinds.items() if kind in {"integer", "number"}]
