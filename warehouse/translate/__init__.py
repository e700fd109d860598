"""Rewrites a tree in PostgreSQL's dialect so that it means the same on another engine.

sqlglot's generators change the syntax. The rules here fix the places where the meaning would change too.
"""

from collections.abc import Mapping
from typing import TypeVar, cast

from sqlglot import exp

from warehouse.protocol import Kind
from warehouse.translate import clickhouse, dates, numbers, percentiles, series, sqlite, text, trino, unions
from warehouse.translate.nodes import Rule, Type

Tree = TypeVar("Tree", bound=exp.Expr)
TYPES: dict[Kind, Type] = {
    "date": Type.DATE,
    "timestamp": Type.TIMESTAMP,
    "number": Type.DECIMAL,
    "integer": Type.INT,
    "boolean": Type.BOOLEAN,
}

RULES: dict[str, tuple[Rule, ...]] = {
    "postgres": (
        numbers.divide_as_numeric,
        dates.whole_parts,
        dates.narrow_parts,
        unions.type_leading_nulls,
    ),
    "duckdb": (
        numbers.divide,
        numbers.numeric_as_double,
        percentiles.exact(percentiles.on_duckdb),
        text.trim_spaces,
        text.name_escape,
        dates.build_date(dates.reordered("\\")),
    ),
    "sqlite": (
        numbers.divide_as_double,
        numbers.round_before_cast,
        sqlite.truncate,
        sqlite.add_interval,
        sqlite.compare_moments,
        sqlite.name_values,
        text.like_as_glob,
        percentiles.exact(percentiles.on_sqlite),
        series.calendar(series.on_sqlite, sqlite.add_days),
        dates.build_date(sqlite.date_from_text),
        dates.seconds_between(sqlite.extract),
        dates.day_arithmetic(sqlite.add_days, sqlite.days_between),
    ),
    "trino": (
        numbers.divide_as_double,
        numbers.average_as_double,
        numbers.numeric_as_double,
        trino.is_true,
        trino.text_as_moment,
        trino.no_estimates,
        text.trim_spaces,
        text.name_escape,
        percentiles.exact(percentiles.on_trino),
        series.calendar(series.on_trino, trino.add_days),
        dates.build_date(dates.reordered("$")),
        dates.seconds_between(trino.extract),
        dates.day_arithmetic(trino.add_days, trino.days_between),
    ),
    "clickhouse": (
        numbers.divide_as_double,
        numbers.numeric_as_double,
        numbers.round_before_cast,
        unions.bare_nulls,
        clickhouse.fractions_as_doubles,
        clickhouse.truncate,
        clickhouse.is_true,
        clickhouse.wide_dates,
        clickhouse.change_case,
        clickhouse.neighbour_row,
        clickhouse.null_safe_equality,
        text.escape_with_backslash,
        percentiles.exact(percentiles.on_clickhouse),
        series.calendar(series.on_clickhouse, clickhouse.add_days),
        clickhouse.build_wide_date,
        clickhouse.order_by_position,
        dates.seconds_between(clickhouse.extract),
        dates.day_arithmetic(clickhouse.add_days, clickhouse.days_between),
    ),
}


def translate(tree: Tree, dialect: str, kinds: Mapping[str, Kind] | None = None) -> Tree:
    """`/` becomes true division, NULL on zero. The given tree is changed, so use only the one that is returned.

    `kinds`, by column name, tells arithmetic on dates from arithmetic on numbers.
    """
    if kinds:
        for column in tree.find_all(exp.Column):
            if known := TYPES.get(kinds.get(column.name, "other")):
                column.type = known
    root: exp.Expr = tree
    for node in reversed(list(tree.walk())):  # Children first, and never a node that a rule has made.
        parent, key, index = node.parent, node.arg_key, node.index
        for rule in RULES[dialect]:
            if (new := rule(node)) is not node:
                if parent and key:
                    parent.set(key, new, index)
                if node is root:
                    root = new
                break
    return cast(Tree, root)
