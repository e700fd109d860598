"""One whole number is divided by another, on an engine that then drops the fraction."""

from collections.abc import Iterator

from sqlglot import exp

from pipeline.rawsql.days import uncast
from pipeline.rawsql.lineage import Lineage, branches

COUNTS = (exp.Count, exp.CountIf, exp.RowNumber, exp.Rank, exp.DenseRank, exp.Length, exp.DateDiff)
LIKE_THEIR_ARGUMENT = (
    exp.Sum,
    exp.Min,
    exp.Max,
    exp.Abs,
    exp.Neg,
    exp.Nullif,
    exp.Window,
    exp.Filter,
    exp.Lag,
    exp.Lead,
)


def integer_division(lineage: Lineage) -> Iterator[str]:
    for division in lineage.tree.find_all(exp.Div):
        meant = isinstance(division.parent, exp.Floor)
        if division.args.get("typed") and not meant and _whole(division, lineage):
            yield "Dividing two integers drops the fraction here. Multiply by 1.0 first, or use FLOOR if that is meant."


def _whole(node: exp.Expr, lineage: Lineage) -> bool:
    node = lineage.resolve(node)
    if ref := lineage.origin(node):
        return lineage.kind(ref) == "integer"
    if isinstance(node, exp.Sub) and (ref := lineage.origin(uncast(node.this))) and lineage.kind(ref) == "date":
        return True  # Days between dates.
    parts: list[exp.Expr | None] = []
    if isinstance(node, exp.Cast):
        return node.to.is_type(*exp.DataType.INTEGER_TYPES)
    if isinstance(node, exp.Add | exp.Sub | exp.Mul | exp.Div | exp.Mod):
        parts = [node.this, node.expression]
    elif isinstance(node, LIKE_THEIR_ARGUMENT):
        parts = [node.this]
    elif isinstance(node, exp.Coalesce | exp.Greatest | exp.Least):
        parts = [node.this, *node.expressions]
    elif isinstance(node, exp.Case):
        parts = [*node.args["ifs"], node.args.get("default")]
    elif isinstance(node, exp.If):
        parts = [node.args["true"], node.args.get("false")]
    elif isinstance(node, exp.Subquery):
        parts = [branch.selects[0] for branch in branches(node)]
    if parts:
        return all(_whole(part, lineage) for part in parts if part)
    return node.is_int or isinstance(node, (*COUNTS, exp.Null, exp.Predicate))
