"""Arithmetic at full precision: true division, NULL for a zero divisor, and casts that keep PostgreSQL's meaning."""

from sqlglot import exp

from warehouse.translate.nodes import Type, cast


def divide(node: exp.Expr) -> exp.Expr:
    return _quotient(node.left, node.right) if isinstance(node, exp.Div) else node


def divide_as_numeric(node: exp.Expr) -> exp.Expr:
    """Not as a double, which PostgreSQL cannot ROUND to a given place."""
    if not isinstance(node, exp.Div):
        return node
    return _quotient(exp.Mul(this=node.left, expression=exp.Literal.number("1.0")), node.right)


def divide_as_double(node: exp.Expr) -> exp.Expr:
    """For engines that would cut the quotient to an integer, or to the scale of a decimal."""
    if not isinstance(node, exp.Div):
        return node
    return _quotient(cast(node.left, Type.DOUBLE), cast(node.right, Type.DOUBLE))


def average_as_double(node: exp.Expr) -> exp.Expr:
    """Trino rounds the average of decimals to their scale."""
    if isinstance(node, exp.Avg):
        if isinstance(node.this, exp.Distinct):
            node.this.set("expressions", [cast(value, Type.DOUBLE) for value in node.this.expressions])
        else:
            node.set("this", cast(node.this, Type.DOUBLE))
    return node


def numeric_as_double(node: exp.Expr) -> exp.Expr:
    """A bare NUMERIC keeps every digit in PostgreSQL. Elsewhere it keeps three decimals, or none."""
    if isinstance(node, exp.Cast) and node.to.this == Type.DECIMAL and not node.to.expressions:
        node.set("to", exp.DataType(this=Type.DOUBLE))
    return node


def round_before_cast(node: exp.Expr) -> exp.Expr:
    """PostgreSQL rounds in a cast to an integer or a decimal; these engines drop the digits, or keep them all."""
    if not isinstance(node, exp.Cast):
        return node
    if node.to.this == Type.DECIMAL and len(node.to.expressions) == 2:
        node.set("this", exp.Round(this=cast(node.this, Type.DOUBLE), decimals=node.to.expressions[1].this.copy()))
        node.set("to", exp.DataType(this=Type.DOUBLE))
    elif node.to.this in exp.DataType.INTEGER_TYPES and node.this.find(exp.Div, exp.Mul, exp.Avg):
        node.set("this", exp.Round(this=node.this))
    return node


def _quotient(dividend: exp.Expr, divisor: exp.Expr) -> exp.Expr:
    # `typed` stops sqlglot from adding casts of its own.
    return exp.Div(this=dividend, expression=exp.Nullif(this=divisor, expression=exp.Literal.number(0)), typed=True)
