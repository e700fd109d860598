"""Small helpers for the rules."""

from collections.abc import Callable

from sqlglot import exp

Type = exp.DType
Rule = Callable[[exp.Expr], exp.Expr]  # Returns another node, or the same one, changed or not.


def call(name: str, *arguments: exp.Expr | str | int, returns: Type | None = None) -> exp.Expr:
    """A function of the engine, which sqlglot writes as it is. A node that is passed twice must be copied."""
    node = exp.Anonymous(this=name, expressions=[exp.convert(argument) for argument in arguments])
    if returns:
        node.type = returns
    return node


def cast(node: exp.Expr, to: Type) -> exp.Expr:
    return exp.Cast(this=node, to=exp.DataType(this=to))


def is_date(node: exp.Expr) -> bool:
    node = node.unnest()
    return node.is_type(Type.DATE, Type.DATE32) or isinstance(node, exp.CurrentDate | exp.Date)


def is_moment(node: exp.Expr) -> bool:
    return is_date(node) or node.unnest().is_type(*exp.DataType.TEMPORAL_TYPES)


def part_of(extract: exp.Extract) -> str:
    return extract.text("this").upper()
