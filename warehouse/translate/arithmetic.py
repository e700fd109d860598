"""True division at full precision, and NULL for a zero divisor."""

from sqlglot import exp


def divide(node: exp.Expr) -> exp.Expr:
    return _quotient(node.left, node.right) if isinstance(node, exp.Div) else node


def divide_as_numeric(node: exp.Expr) -> exp.Expr:
    """Not as a double, which PostgreSQL cannot ROUND to a given place."""
    if not isinstance(node, exp.Div):
        return node
    return _quotient(exp.Mul(this=node.left, expression=exp.Literal.number("1.0")), node.right)


def divide_as_double(node: exp.Expr) -> exp.Expr:
    """For engines that would cut the quotient to an integer, or to the scale of a decimal."""
    return _quotient(double(node.left), double(node.right)) if isinstance(node, exp.Div) else node


def double(node: exp.Expr) -> exp.Expr:
    return exp.Cast(this=node, to=exp.DataType(this=exp.DataType.Type.DOUBLE))


def _quotient(dividend: exp.Expr, divisor: exp.Expr) -> exp.Expr:
    # `typed` stops sqlglot from adding casts of its own.
    return exp.Div(this=dividend, expression=exp.Nullif(this=divisor, expression=exp.Literal.number(0)), typed=True)
