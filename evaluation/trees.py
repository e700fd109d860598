"""Queries as trees: without their accidents of spelling, and how alike two of them are."""

from collections import Counter

import sqlglot
from sqlglot import exp
from sqlglot.errors import SqlglotError


def parse(sql: str, dialect: str) -> exp.Query | None:
    """None unless the text is one query."""
    try:
        trees = [tree for tree in sqlglot.parse(sql, read=dialect) if tree and not isinstance(tree, exp.Semicolon)]
    except (SqlglotError, RecursionError):
        return None
    return trees[0] if len(trees) == 1 and isinstance(trees[0], exp.Query) else None


def without_distinct(sql: str, dialect: str) -> str:
    """Spider's evaluator drops every DISTINCT from both queries, inside aggregates too."""
    tree = parse(sql, dialect)
    found = [node for node in tree.find_all(exp.Distinct) if not node.args.get("on")] if tree else []
    for node in found:
        node.replace(node.expressions[0] if node.expressions else None)
    return tree.sql(dialect) if tree and found else sql


def bare(query: exp.Query) -> exp.Expr:
    """A copy in lower case, without aliases, qualifiers or references to output columns. It is not for running."""
    tree = query.copy()
    for select in reversed(list(tree.find_all(exp.Select))):
        _write_out_references(select)
    for node in reversed(list(tree.walk())):
        if isinstance(node, exp.Identifier):
            node.replace(exp.Identifier(this=node.name.lower()))
        elif isinstance(node, exp.Alias | exp.Paren) and node.parent:
            node.replace(node.this)
        elif isinstance(node, exp.Column):
            node.set("table", None)
            node.set("db", None)
        elif isinstance(node, exp.Table):
            node.set("db", None)
            node.set("catalog", None)
            node.set("alias", None)
    return tree


def _write_out_references(select: exp.Select) -> None:
    outputs = [each.unalias() for each in select.expressions]
    named = {each.alias.lower(): each.this for each in select.expressions if each.alias}
    for clause in filter(None, map(select.args.get, ("group", "order"))):
        for node in (each.this if isinstance(each, exp.Ordered) else each for each in list(clause.expressions)):
            if isinstance(node, exp.Literal) and node.is_int and 0 < int(node.name) <= len(outputs):
                node.replace(outputs[int(node.name) - 1].copy())
            elif isinstance(node, exp.Column) and not node.table and node.name.lower() in named:
                node.replace(named[node.name.lower()].copy())


def rounding(query: exp.Query) -> list[int | None]:
    """For each result column, the decimals of the ROUND that is the last thing done to it."""
    named = {alias.alias.lower(): alias.this for alias in query.find_all(exp.Alias, bfs=False)}

    def places(node: exp.Expr, seen: frozenset[str] = frozenset()) -> int | None:
        if isinstance(node, exp.Alias | exp.Paren | exp.Cast | exp.Coalesce):
            return places(node.this, seen)
        if isinstance(node, exp.Column) and (name := node.name.lower()) in named.keys() - seen:
            return places(named[name], seen | {name})
        decimals = node.args.get("decimals") or exp.Literal.number(0)
        return int(decimals.to_py()) if isinstance(node, exp.Round) and decimals.is_int else None

    return [places(select) for select in query.selects]


def similarity(one: exp.Query, other: exp.Query) -> float:
    """The Dice coefficient of the two trees' edges, from 0 to 1."""
    ours, theirs = _edges(bare(one)), _edges(bare(other))
    return 2 * (ours & theirs).total() / (ours.total() + theirs.total())


def _edges(tree: exp.Expr) -> Counter[tuple[str, str]]:
    return Counter((node.parent.key if node.parent else "", _label(node)) for node in tree.walk())


def _label(node: exp.Expr) -> str:
    if isinstance(node, exp.Identifier | exp.Literal | exp.Anonymous | exp.Var):
        return node.name
    return f"{node.key} desc" if node.args.get("desc") else node.key
