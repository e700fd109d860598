"""A query on one line, for fixture files: `show revenue; by city; when 2025-05; top (revenue, 5)`."""

from dataclasses import fields, is_dataclass

from knowledge.period import Period
from knowledge.tables import Ref
from pipeline.query import ColumnKey, FilterKey, Measure, Query, Threshold, TimeKey, Top, Values, When

DATES = {"day": "%Y-%m-%d", "month": "%Y-%m", "year": "%Y"}


def written(node):
    match node:
        case Query():
            return "; ".join(f"{name} {written(value)}" for name, value in _set_fields(node))
        case tuple() if not isinstance(node, Ref):
            return ", ".join(map(written, node))
        case Ref(table, name):
            return name or table
        case Period(first, last):
            return f"{first:{DATES[node.grain]}}" if node.grain in DATES else f"{first}..{last}"
        case Measure(ref, "metric") | ColumnKey(ref) | FilterKey(ref):
            return written(ref)
        case TimeKey(grain):
            return grain
        case When(periods, None):
            return written(periods)
        case Values():
            return f"{written(node.key)} {'!=' if node.negated else '='} {'|'.join(map(str, node.values))}"
        case Threshold(figure, operator, limit):
            return f"{written(figure)} {operator} {written(limit)}"
        case _ if is_dataclass(node):
            name = "" if isinstance(node, Top) else type(node).__name__
            return f"{name}({', '.join(_argument(*pair) for pair in _set_fields(node))})"
    return f"{node:g}" if isinstance(node, float) else str(node)


def _argument(name, value):
    is_named = isinstance(value, bool) or name in ("per", "skip", "keep", "top", "percentile")
    return f"{name}={written(value)}" if is_named else written(value)


def _set_fields(node):
    values = ((field, getattr(node, field.name)) for field in fields(node))
    return [(field.name, value) for field, value in values if value != field.default]
