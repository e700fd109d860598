"""Rewrites a module for a package in which the rooms lie inside `askmart`. Line numbers stay as they are.

Imports get the prefix here. A module's name in a string may be computed, so it gets the prefix when the code runs, at
the two places where such a string is used: in a call to importlib, and after "-m" in a command.
"""

import ast
from collections.abc import Collection, Iterator
from itertools import accumulate, pairwise

HELPER = "from askmart.relocated import installed_name as _installed_name; "
TAKE_A_NAME = {"files", "find_spec", "import_module", "open_binary", "open_text", "read_binary", "read_text"}

Insertion = tuple[int, int, str]  # A line from 1, a byte in it from 0, and the text to put there.


def relocate(source: bytes, rooms: Collection[str]) -> bytes:
    tree = ast.parse(source)
    insertions = list(_prefix_imports(tree, rooms))
    if names := list(_module_names(tree)):
        first = next(node for node in tree.body if _is_import(node))
        insertions.insert(0, _before(first, HELPER))
        for name in names:
            insertions += [_before(name, "_installed_name("), _after(name, ")")]
    starts = [0, *accumulate(map(len, source.splitlines(keepends=True)))]
    for line, column, text in reversed(sorted(insertions, key=lambda insertion: insertion[:2])):  # noqa: C413 - ties keep their order
        place = starts[line - 1] + column
        source = source[:place] + text.encode() + source[place:]
    return source


def _prefix_imports(tree: ast.Module, rooms: Collection[str]) -> Iterator[Insertion]:
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and not node.level and _root(node.module) in rooms:
            yield node.lineno, node.col_offset + len("from "), "askmart."
        elif isinstance(node, ast.Import):
            for alias in node.names:
                if (room := _root(alias.name)) in rooms:
                    yield _before(alias, "askmart.")
                    if not alias.asname:
                        yield _after(alias, f", askmart.{room} as {room}")


def _module_names(tree: ast.Module) -> Iterator[ast.expr]:
    from_importlib = {
        alias.asname or _root(alias.name): alias.name
        for node in ast.walk(tree)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
        if _root(node.module if isinstance(node, ast.ImportFrom) else alias.name) == "importlib"
    }
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and node.args:
            first, *rest = ast.unparse(node.func).split(".")
            if (
                first in from_importlib
                and "(" not in "".join(rest)
                and [from_importlib[first], *rest][-1] in TAKE_A_NAME
            ):
                yield node.args[0]
        items = node.args if isinstance(node, ast.Call) else node.elts if isinstance(node, ast.List | ast.Tuple) else []
        for flag, name in pairwise(items):
            if isinstance(flag, ast.Constant) and flag.value == "-m" and not isinstance(name, ast.Starred):
                yield name


def _is_import(node: ast.stmt) -> bool:
    return isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and node.module != "__future__")


def _root(module: str | None) -> str:
    return (module or "").partition(".")[0]


def _before(node: ast.expr | ast.stmt | ast.alias, text: str) -> Insertion:
    return node.lineno, node.col_offset, text


def _after(node: ast.expr | ast.alias, text: str) -> Insertion:
    return node.end_lineno or 0, node.end_col_offset or 0, text
