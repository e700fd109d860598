"""The columns of a query's result, as users know them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from pydantic import BaseModel
from sqlglot import exp

from pipeline.rawsql.days import CASTS, TRUNCATIONS, grain_of, uncast
from pipeline.rawsql.describe.values import RANKS, Wording
from pipeline.rawsql.formulas import bare
from pipeline.rawsql.lineage import Lineage, aggregates, amounts, branches, groups
from pipeline.turn.plan import Heading

LONGEST_TITLE = 80
LONGEST_UNIT = 12


class Titled(BaseModel):
    title: str
    unit: str = ""


def headings(wording: Wording, proposed: Sequence[Titled]) -> tuple[Heading, ...]:
    """A card's title and unit win over the model's, unless two columns would be called the same."""
    selects = branches(wording.lineage.tree)[0].selects
    own = [_heading(select, wording) for select in selects]
    if len(proposed) != len(own):
        return tuple(heading for heading, _ in own)
    titles = [heading.title for heading, _ in own]
    return tuple(
        replace(
            heading,
            title=heading.title
            if (carded and titles.count(heading.title) == 1) or not offer.title.strip()
            else offer.title.strip()[:LONGEST_TITLE],
            unit=heading.unit or (offer.unit.strip()[:LONGEST_UNIT] if heading.role == "figure" else ""),
        )
        for (heading, carded), offer in zip(own, proposed, strict=True)
    )


def _heading(select: exp.Expr, wording: Wording) -> tuple[Heading, bool]:
    """And whether its title is a card's."""
    lineage = wording.lineage
    node = bare(lineage.resolve(bare(select)))
    title = wording.value(select)
    united = any(isinstance(scope.expression, exp.SetOperation) for scope in lineage.scopes)
    if metric := wording.metric(node):
        return Heading(title, "figure", metric.unit, additive=_is_additive(node, lineage)), not united
    role = _role(node, lineage)
    if ref := lineage.origin(node):
        column = lineage.column(ref)
        labels = {code: said[0] for code, said in column.aliases.items() if said and not isinstance(code, str)}
        grain = "day" if role == "time" and lineage.kind(ref) == "date" else None
        return Heading(title, role, column.unit, grain, labels), not united  # type: ignore[arg-type]
    return Heading(title, role, grain=grain_of(uncast(node)), additive=_is_additive(node, lineage)), False


def _role(node: exp.Expr, lineage: Lineage) -> Literal["label", "time", "figure"]:
    node = bare(lineage.resolve(node))
    if ref := lineage.origin(node):
        role = lineage.column(ref).role
        return "time" if role == "time" else "figure" if role == "measure" else "label"
    if isinstance(node, exp.Column):
        return "label"  # Of a generated series, or one whose name the database will call ambiguous.
    if isinstance(node, exp.Cast) and not node.to.is_type(*exp.DataType.TEMPORAL_TYPES):
        return "label" if node.to.is_type(*exp.DataType.TEXT_TYPES) else _role(node.this, lineage)
    if isinstance(node, (*TRUNCATIONS, *CASTS)):
        return "time"
    if isinstance(node, exp.Subquery):
        return _role(branches(node)[0].selects[0], lineage)
    if isinstance(node, exp.Min | exp.Max | exp.AnyValue | exp.Coalesce | exp.Window | exp.Lag | exp.Lead):
        return _role(node.this, lineage)
    if isinstance(node, exp.Case):
        return _role(node.args["ifs"][0].args["true"], lineage)
    texts = (exp.Concat, exp.DPipe, exp.GroupConcat, exp.TimeToStr, exp.Predicate, exp.Boolean)
    if (
        node.is_string
        or isinstance(node, (*RANKS, *texts, exp.Extract))
        or node in groups(lineage.scope(node).expression)
    ):
        return "label"
    if isinstance(node, exp.Length | exp.Binary | exp.DateDiff) or any(aggregates(node)):
        return "figure"
    roles = {_role(column, lineage) for column in amounts(node)}
    return "label" if roles and "figure" not in roles else "figure"


def _is_additive(node: exp.Expr, lineage: Lineage) -> bool:
    """A plain sum over one table, of which no group is left out or counted twice."""
    select = lineage.tree
    total = isinstance(node, exp.Sum) or (isinstance(node, exp.Count) and isinstance(node.this, exp.Star))
    whole = not any(select.args.get(clause) for clause in ("limit", "having", "qualify", "joins"))
    plain = len(lineage.scopes) == 1 and not select.find(exp.Rollup, exp.Cube, exp.GroupingSets, exp.Distinct)
    return total and whole and plain and all(scan.card.period != "snapshot" for scan in lineage.scans)
