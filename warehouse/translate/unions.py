"""The columns of a UNION, and the NULLs that pad its branches."""

from collections.abc import Sequence

from sqlglot import exp

from warehouse.translate.nodes import Type, cast, type_of

NUMERIC = (exp.Sum, exp.Count, exp.Avg, exp.PercentileCont, exp.Div, exp.Mul, exp.Extract)


def type_leading_nulls(node: exp.Expr) -> exp.Expr:
    """PostgreSQL joins branches two at a time, and takes two bare NULLs for text, whatever the third branch holds."""
    for values in columns(node):
        known = next(filter(None, map(_type, values[2:])), None)
        if known and all(isinstance(value, exp.Null) for value in values[:2]):
            values[0].replace(cast(exp.null(), known))
    return node


def bare_nulls(node: exp.Expr) -> exp.Expr:
    """ClickHouse has no common type for a signed and an unsigned number, or a decimal and a float. NULL fits any."""
    for values in columns(node):
        nulls = [value for value in values if isinstance(value, exp.Cast) and isinstance(value.this, exp.Null)]
        if len(nulls) + sum(isinstance(value, exp.Null) for value in values) < len(values):
            for null in nulls:
                null.replace(exp.null())
    return node


def columns(node: exp.Expr) -> list[Sequence[exp.Expr]]:
    """For a whole UNION, what each of its columns holds in each branch. For any other node, nothing."""
    if not isinstance(node, exp.Union) or isinstance(node.parent, exp.Union):
        return []
    return list(zip(*map(_outputs, _branches(node)), strict=False))


def _branches(node: exp.Expr) -> list[exp.Expr]:
    node = node.unnest()
    return [*_branches(node.this), *_branches(node.expression)] if isinstance(node, exp.Union) else [node]


def _outputs(branch: exp.Expr) -> list[exp.Expr]:
    return [output.unalias() for output in branch.expressions]


def _type(value: exp.Expr) -> Type | None:
    """A number of any type may follow an integer."""
    if known := type_of(value):
        return known
    if isinstance(value.unnest(), exp.Predicate | exp.Connector | exp.Not | exp.Boolean):
        return Type.BOOLEAN
    return Type.INT if value.is_number or value.find(*NUMERIC) else None
