"""Small helpers for the rules."""

from collections.abc import Callable

from sqlglot import exp

Type = exp.DType
Rule = Callable[[exp.Expr], exp.Expr]  # Returns another node, or the same one, changed or not.
PICKS = (exp.Min, exp.Max, exp.Coalesce, exp.Nullif, exp.Greatest, exp.Least, exp.Window, exp.Filter, exp.Lag, exp.Lead)


def call(name: str, *arguments: exp.Expr | str | int, returns: Type | None = None) -> exp.Expr:
    """A function of the engine, which sqlglot writes as it is. A node that is passed twice must be copied."""
    node = exp.Anonymous(this=name, expressions=[exp.convert(argument) for argument in arguments])
    if returns:
        node.type = returns
    return node


def cast(node: exp.Expr, to: Type) -> exp.Expr:
    return exp.Cast(this=node, to=exp.DataType(this=to))


def type_of(node: exp.Expr) -> Type | None:
    """The type of a cast, of a column whose kind is known, or of an expression that picks one of them."""
    node = node.unnest()
    if isinstance(node, exp.CurrentDate | exp.Date):
        return Type.DATE
    if isinstance(node, exp.Case):
        return next(filter(None, (type_of(branch.args["true"]) for branch in node.args["ifs"])), None)
    if isinstance(node, PICKS):
        return next(filter(None, map(type_of, (node.this, *node.expressions))), None)
    known = node.to if isinstance(node, exp.Cast) else node.type
    return known.this if known and isinstance(known.this, Type) else None


def is_date(node: exp.Expr) -> bool:
    return type_of(node) in (Type.DATE, Type.DATE32)


def is_moment(node: exp.Expr) -> bool:
    return type_of(node) in exp.DataType.TEMPORAL_TYPES


def part_of(extract: exp.Extract) -> str:
    return extract.text("this").upper()
