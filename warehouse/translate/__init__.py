"""From PostgreSQL's spelling to a tree that means the same on another engine.

sqlglot's generators change the spelling. The rules here mend the places where the meaning would change with it.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from sqlglot import exp

from warehouse.translate import arithmetic

Tree = TypeVar("Tree", bound=exp.Expr)
Rule = Callable[[exp.Expr], exp.Expr]  # Returns the node itself where it does not apply.

RULES: dict[str, tuple[Rule, ...]] = {
    "postgres": (arithmetic.divide_as_numeric,),
    "duckdb": (arithmetic.divide,),
    "sqlite": (arithmetic.divide_as_double,),
    "trino": (arithmetic.divide_as_double,),
    "clickhouse": (arithmetic.divide_as_double,),
}


def translate(tree: Tree, dialect: str) -> Tree:
    """`/` becomes true division, NULL on zero. The given tree is changed and must not be used again."""
    root: exp.Expr = tree
    rules = RULES[dialect]
    for node in reversed(list(tree.walk())):  # Children first, and never a node that a rule has made.
        for rule in rules:
            parent, key, index = node.parent, node.arg_key, node.index
            if (new := rule(node)) is not node:
                if parent and key:
                    parent.set(key, new, index)
                if node is root:
                    root = new
                break
    return cast(Tree, root)
