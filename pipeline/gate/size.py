"""Limits on how big a query may be."""

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.gate.refusal import Refused

MAX_CHARACTERS = 20_000
MAX_BRACKETS = 24  # One inside another.
MAX_NODES = 20_000
MAX_DEPTH = 200  # Each link of a chain such as `a OR b OR c` is a level.
MAX_TABLES = 100
MAX_CTES = 100
MAX_COLUMNS = 2_000  # Of one SELECT, with its stars written out.


def check_size(tree: exp.Query, knowledge: Knowledge) -> None:
    level: list[exp.Expr] = [tree]
    depth = nodes = tables = 0
    while level:
        depth += 1
        nodes += len(level)
        tables += sum(isinstance(node, exp.Table) for node in level)
        level = [child for node in level for child in node.iter_expressions()]
    for count, limit, what in (
        (depth, MAX_DEPTH, "levels of nesting"),
        (nodes, MAX_NODES, "parts"),
        (tables, MAX_TABLES, "table references"),
    ):
        if count > limit:
            raise Refused(f"The query has more than {limit} {what}.")
