"""A dimension is compared with a value that it never has."""

import re
from collections.abc import Callable, Iterator

from sqlglot import exp

from knowledge.cards import Scalar
from pipeline.model.lineage import Lineage

CASES: dict[type, Callable[[str], str]] = {exp.Lower: str.lower, exp.Upper: str.upper}


def unreal_values(lineage: Lineage) -> Iterator[str]:
    index = lineage.context.knowledge.values
    for test, side, literal in comparisons(lineage.tree):
        fold = CASES.get(type(side))
        ref = lineage.origin(side.this if fold else side)
        if not ref or lineage.column(ref).role != "dimension" or not (values := index.of(ref)):
            continue
        if not literal.is_string:
            # A list of numbers, such as the hours of a night, may well have members that never occur.
            real = not isinstance(test, exp.EQ) or float(literal.name) in values or literal.name in values
        elif fold or isinstance(test, exp.Like | exp.ILike):
            loose = isinstance(test, exp.ILike) or lineage.context.knowledge.dialect == "sqlite"
            real = any(matches(test, literal, fold(str(value)) if fold else value, loose) for value in values)
        else:
            real = literal.name in values or lineage.kind(ref) != "text"
        if not real:
            hits = index.nearest(literal.name.strip("%"), ref) if lineage.context.switches.values else []
            nearest = ", ".join(exp.convert(hit.value).sql() for hit in hits) or "none"
            yield (
                f"{ref.table}.{ref.name} has no value {literal.sql()}. The nearest: {nearest}. "
                "Use one only if it is what the user named; otherwise clarify or decline. "
                "If the value is your own addition, leave it out."
            )


def comparisons(tree: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr, exp.Literal]]:
    """Each test for a literal: the test, what is tested, and the literal."""
    for literal in tree.find_all(exp.Literal):
        test = literal.parent
        if isinstance(test, exp.EQ | exp.NEQ | exp.Like | exp.ILike):
            yield test, test.expression if test.this is literal else test.this, literal
        elif isinstance(test, exp.In) and test.this is not literal:
            yield test, test.this, literal
        elif isinstance(test, exp.If) and test.this is literal and test.parent and test.parent.this:
            yield test, test.parent.this, literal  # CASE x WHEN 'literal'


def matches(test: exp.Expr, literal: exp.Literal, value: Scalar, any_case: bool) -> bool:
    if not isinstance(test, exp.Like | exp.ILike):
        return str(value).lower() == literal.name.lower() if any_case else str(value) == literal.name
    # Piece by piece, since one expression with many wildcards can backtrack for ever.
    *pieces, last = (re.escape(piece).replace("_", ".") for piece in literal.name.split("%"))
    pattern = "".join(f"(?>.*?{piece})" if number else piece for number, piece in enumerate(pieces))
    flags = re.DOTALL | (re.IGNORECASE if any_case else 0)
    return re.fullmatch(f"{pattern}.*{last}" if pieces else last, str(value), flags) is not None
