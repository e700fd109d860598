"""Refuses any syntax, function or type that allowed.yaml does not list."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import yaml
from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.gate.outputs import CALLED
from pipeline.gate.refusal import Refused
from pipeline.gate.writing import write

BARE_WORD = re.compile(r"[^\W\d][\w$]*")
KEYWORDS = re.compile(r"\w+( \w+)*")
# Anywhere else a name would reach the engine without having been looked up.
NAME_HOLDERS = (exp.Column, exp.Table, exp.Alias, exp.TableAlias)
NAME_PLACES = {
    ("Join", "using"),
    ("Window", "this"),
    ("Window", "alias"),
    ("Collate", "expression"),
    ("Unnest", "offset"),
    ("PropertyEQ", "this"),
}


@dataclass(frozen=True)
class Allowed:
    nodes: frozenset[str]
    clauses: dict[str, frozenset[str]]
    types: frozenset[str]
    functions: frozenset[str]


@cache
def allowed_in(dialect: str) -> Allowed:
    lists = yaml.load(Path(__file__).with_suffix(".yaml").read_bytes(), yaml.CSafeLoader)
    return Allowed(
        nodes=frozenset((*lists["nodes"].split(), *lists["clauses"])),
        clauses={node: frozenset(names.split()) for node, names in lists["clauses"].items()},
        types=frozenset(lists["types"].split()),
        functions=frozenset(f"{lists['functions']['all']} {lists['functions'][dialect]}".split()),
    )


def check_allowed(tree: exp.Query, knowledge: Knowledge) -> None:
    for node in tree.walk():
        if fault := _fault(node, knowledge.dialect):
            raise Refused(f"{fault} is not allowed.")


def _fault(node: exp.Expr, dialect: str) -> str | None:
    allowed, kind = allowed_in(dialect), type(node).__name__
    if isinstance(node, exp.Anonymous | exp.AnonymousAggFunc | exp.CombinedAggFunc | exp.ParameterizedAgg):
        is_known = isinstance(node.this, str) and node.name.lower() in allowed.functions
        return None if is_known else f"The function {node.name.lower()}"
    if kind not in allowed.nodes:
        if not isinstance(node, exp.Func):
            return f"The syntax {_shown(node, dialect)}"
        name = node.meta.get(CALLED)
        return None if name in allowed.functions else f"The function {name or _shown(node, dialect)}"
    if kind in allowed.clauses:
        for clause, value in node.args.items():
            if value and clause not in allowed.clauses[kind]:
                return f"The clause '{clause.strip('_')}' in {_shown(node, dialect)}"
    if isinstance(node, exp.DataType) and isinstance(node.this, exp.DataType.Type):
        return None if node.this.name in allowed.types else f"The type {_shown(node, dialect)}"
    return None if _is_plain(node, dialect) else f"The syntax {_shown(node.parent or node, dialect)}"


def _is_plain(node: exp.Expr, dialect: str) -> bool:
    """Whether a node of an allowed kind is free of that kind's other meanings."""
    match node:
        case exp.Identifier():
            is_placed = (
                isinstance(node.parent, NAME_HOLDERS) or (type(node.parent).__name__, node.arg_key) in NAME_PLACES
            )
            return is_placed and (node.quoted or bool(BARE_WORD.fullmatch(node.name)))
        case exp.DataType():
            return isinstance(node.this, exp.Interval)
        case exp.Var():
            return bool(KEYWORDS.fullmatch(node.name))
        case exp.PropertyEQ():  # A named argument, and not a field of a DuckDB struct.
            return dialect == "postgres"
        case exp.In() if dialect == "clickhouse":  # It takes `x IN (name)` for a table.
            return not (len(node.expressions) == 1 and isinstance(node.expressions[0].unnest(), exp.Column))
    return True


def _shown(node: exp.Expr, dialect: str) -> str:
    text = write(node, dialect) or node.key.upper()
    return repr(text if len(text) <= 60 else text[:60] + "…")
