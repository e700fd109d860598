"""A dimension is compared with a value that it never has."""

import re
from collections.abc import Callable, Iterator

from sqlglot import exp

from knowledge.cards import Scalar
from pipeline.rawsql.lineage import Lineage

FOLDS: dict[type, Callable[[str], str]] = {exp.Lower: str.lower, exp.Upper: str.upper, exp.Trim: str.strip}


def unreal_values(lineage: Lineage) -> Iterator[str]:
    index = lineage.context.knowledge.values
    for test, side, literal in comparisons(lineage.tree):
        column, folds = _unwrapped(side, literal)
        ref = lineage.origin(column)
        if not ref or lineage.column(ref).role != "dimension" or not (values := index.of(ref)):
            continue
        if not literal.is_string:
            # A list of numbers, such as the hours of a night, may well have members that never occur.
            real = not isinstance(test, exp.EQ) or float(literal.name) in values or literal.name in values
        elif folds or isinstance(test, exp.Like | exp.ILike):
            loose = isinstance(test, exp.ILike) or lineage.context.knowledge.dialect == "sqlite"
            real = any(matches(test, literal, _folded(str(value), folds), loose) for value in values)
        else:
            real = literal.name in values or lineage.kind(ref) != "text"
        if not real:
            hits = index.nearest(literal.name.strip("%"), ref) if lineage.context.switches.values else []
            nearest = ", ".join(exp.convert(hit.value).sql() for hit in hits) or "none"
            yield (
                f"{ref.table}.{ref.name} has no value {literal.sql()}. The nearest: {nearest}. "
                "Use one only if it is what the user named; otherwise ask or decline. "
                "If the value is your own addition, leave it out."
            )


def _unwrapped(side: exp.Expr, literal: exp.Literal) -> tuple[exp.Expr, list[Callable[[str], str]]]:
    """What is tested, without the functions that only tidy it, and those functions, innermost first."""
    folds: list[Callable[[str], str]] = []
    while not side.expression and type(side) in FOLDS:
        folds.insert(0, FOLDS[type(side)])
        side = side.this
    if isinstance(side, exp.Coalesce) and all(other.is_string and other != literal for other in side.expressions):
        side = side.this
    return side, folds


def _folded(text: str, folds: list[Callable[[str], str]]) -> str:
    for fold in folds:
        text = fold(text)
    return text


def comparisons(tree: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr, exp.Literal]]:
    """Each test for a literal: the test, what is tested, and the literal."""
    for literal in tree.find_all(exp.Literal):
        operand: exp.Expr = literal
        while isinstance(operand.parent, exp.Paren | exp.Cast | exp.Array | exp.Any | exp.All):
            operand = operand.parent
        test = operand.parent
        if isinstance(test, exp.EQ | exp.NEQ | exp.NullSafeEQ | exp.NullSafeNEQ | exp.Like | exp.ILike):
            yield test, test.expression if test.this is operand else test.this, literal
        elif isinstance(test, exp.In) and test.this is not operand:
            yield test, test.this, literal
        elif isinstance(test, exp.If) and test.this is operand and test.parent and test.parent.this:
            yield test, test.parent.this, literal  # CASE x WHEN 'literal'


def matches(test: exp.Expr, literal: exp.Literal, value: Scalar, any_case: bool) -> bool:
    if not isinstance(test, exp.Like | exp.ILike):
        return str(value).lower() == literal.name.lower() if any_case else str(value) == literal.name
    # Piece by piece, since one expression with many wildcards can backtrack for ever.
    *pieces, last = (re.escape(piece).replace("_", ".") for piece in literal.name.split("%"))
    pattern = "".join(f"(?>.*?{piece})" if number else piece for number, piece in enumerate(pieces))
    flags = re.DOTALL | (re.IGNORECASE if any_case else 0)
    return re.fullmatch(f"{pattern}.*{last}" if pieces else last, str(value), flags) is not None
