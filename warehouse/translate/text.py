"""Patterns and spaces in text."""

import re

from sqlglot import exp

BACKSLASH = "\\"
GLOB_WILDCARDS = {"%": "*", "_": "?"}


def trim_spaces(node: exp.Expr) -> exp.Expr:
    """PostgreSQL's TRIM takes off only plain spaces, and these engines take off other white space too."""
    if isinstance(node, exp.Trim) and not node.expression:
        node.set("expression", exp.Literal.string(" "))
    return node


def name_escape(node: exp.Expr) -> exp.Expr:
    """In PostgreSQL a backslash escapes a wildcard unless ESCAPE names another character."""
    if _is_match(node) and not isinstance(node.parent, exp.Escape) and BACKSLASH in node.expression.name:
        return exp.Escape(this=node.copy(), expression=exp.Literal.string(BACKSLASH))
    return node


def escape_with_backslash(node: exp.Expr) -> exp.Expr:
    """ClickHouse has no ESCAPE clause."""
    if not (isinstance(node, exp.Escape) and _is_match(node.this)):
        return node
    pattern = "".join(
        BACKSLASH + character if is_plain and character in "%_\\" else character
        for character, is_plain in _characters(node.this.expression.name, node.expression.name)
    )
    match: exp.Expr = node.this
    match.set("expression", exp.Literal.string(pattern))
    return match


def like_as_glob(node: exp.Expr) -> exp.Expr:
    """SQLite's LIKE ignores the case of Latin letters, and of no others."""
    match, escape = (node.this, node.expression.name) if isinstance(node, exp.Escape) else (node, BACKSLASH)
    if not _is_match(match) or isinstance(node.parent, exp.Escape):
        return node
    pattern = "".join(
        (f"[{character}]" if character in "*?[" else character) if is_plain else GLOB_WILDCARDS[character]
        for character, is_plain in _characters(match.expression.name, escape)
    )
    value = match.this
    if isinstance(match, exp.ILike):
        value, pattern = exp.Lower(this=value), pattern.lower()
    glob = exp.Glob(this=value, expression=exp.Literal.string(pattern))
    return exp.paren(exp.Not(this=glob)) if match.args.get("negate") else glob


def _is_match(node: exp.Expr) -> bool:
    return isinstance(node, exp.Like | exp.ILike) and node.expression.is_string


def _characters(pattern: str, escape: str) -> list[tuple[str, bool]]:
    """Each character of a LIKE pattern, and whether it stands for itself."""
    pieces = re.findall(f"{re.escape(escape)}.|.", pattern, re.DOTALL)
    return [(piece[-1], piece not in GLOB_WILDCARDS) for piece in pieces]
