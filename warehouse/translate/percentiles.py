"""PERCENTILE_CONT, exact and interpolated on every engine."""

from collections.abc import Callable

from sqlglot import exp

from warehouse.translate.nodes import Rule, Type, call, cast

Percentile = Callable[[exp.Expr, exp.Expr], exp.Expr]  # Takes the value, as a double, and the level from 0 to 1.


def exact(percentile: Percentile) -> Rule:
    def rule(node: exp.Expr) -> exp.Expr:
        ordered = node.this if isinstance(node, exp.Filter) else node
        if not (isinstance(ordered, exp.WithinGroup) and isinstance(ordered.this, exp.PercentileCont)):
            return node
        if isinstance(node.parent, exp.Filter) and node.arg_key == "this":
            return node  # It is rewritten together with its filter.
        key, level = ordered.expression.expressions[0], ordered.this.this
        value = cast(key.this, Type.DOUBLE)
        if isinstance(node, exp.Filter):
            value = exp.case().when(node.expression.this, value)
        return percentile(value, exp.paren(1 - level) if key.args.get("desc") else level)

    return rule


def on_duckdb(value: exp.Expr, level: exp.Expr) -> exp.Expr:
    """The value must be a double: DuckDB would cut the percentile of decimals to their scale."""
    return exp.PercentileCont(this=value, expression=level)


def on_sqlite(value: exp.Expr, level: exp.Expr) -> exp.Expr:
    """The adapter adds this function."""
    return call("PERCENTILE_CONT", value, level)


def on_clickhouse(value: exp.Expr, level: exp.Expr) -> exp.Expr:
    return exp.ParameterizedAgg(this="quantileExactInclusive", expressions=[level], params=[value])


def on_trino(value: exp.Expr, level: exp.Expr) -> exp.Expr:
    """Trino has only estimates, so the two nearest values are taken from a sorted array, where NULLs come last."""
    values = call("ARRAY_SORT", call("ARRAY_AGG", value.copy()))
    place = exp.paren(
        1 + cast(level, Type.DOUBLE) * exp.paren(exp.Nullif(this=exp.Count(this=value), expression=exp.convert(0)) - 1)
    )
    below, above = (
        call("ELEMENT_AT", values.copy(), cast(nearest(this=place.copy()), Type.BIGINT))
        for nearest in (exp.Floor, exp.Ceil)
    )
    return exp.paren(below + (above - below) * (place - exp.Floor(this=place.copy())))
