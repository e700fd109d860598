"""Rules for SQL that means something else on Trino."""

from sqlglot import exp

from warehouse.translate.nodes import Type, call, cast, is_moment, part_of


def is_true(node: exp.Expr) -> exp.Expr:
    """Trino has no IS TRUE, and sqlglot's stand-in for it lets NULL through."""
    if not (isinstance(node, exp.Is) and isinstance(node.right, exp.Boolean)):
        return node
    comparison = exp.NullSafeNEQ if node.args.get("negate") else exp.NullSafeEQ
    return exp.paren(comparison(this=exp.paren(node.left), expression=node.right))


def extract(node: exp.Expr) -> exp.Expr:
    if not isinstance(node, exp.Extract):
        return node
    match part_of(node):
        case "DOW":
            return exp.paren(call("DAY_OF_WEEK", node.expression) % 7)
        case "ISODOW":
            return call("DAY_OF_WEEK", node.expression)
        case "EPOCH":
            return call("TO_UNIXTIME", cast(node.expression, Type.TIMESTAMP))
    return node


def add_days(date: exp.Expr, days: exp.Expr) -> exp.Expr:
    return call("DATE_ADD", "day", days, date, returns=Type.DATE)


def days_between(start: exp.Expr, end: exp.Expr) -> exp.Expr:
    return call("DATE_DIFF", "day", start, end)


def text_as_moment(node: exp.Expr) -> exp.Expr:
    """Trino does not compare a date with text."""
    if isinstance(node, exp.Predicate) and isinstance(node.this, exp.Expr) and is_moment(node.this):
        for operand in list(node.iter_expressions()):
            if operand.is_string:
                operand.replace(cast(operand.copy(), Type.TIMESTAMP))
    return node


def no_estimates(node: exp.Expr) -> exp.Expr:
    """sqlglot would substitute an approximate percentile. The original name is kept, so that Trino refuses it."""
    if isinstance(node, exp.PercentileDisc | exp.Median):
        return call(node.sql_name(), *node.iter_expressions())
    return node
