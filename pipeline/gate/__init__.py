"""Every query, whoever wrote it, is checked against the cards and the asker's rights and written again."""

from dataclasses import dataclass

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.gate.allowed import check_allowed
from pipeline.gate.binding import bind_names
from pipeline.gate.guard import guard_tables
from pipeline.gate.parsing import parse
from pipeline.gate.refusal import Refused
from pipeline.gate.size import check_size
from pipeline.gate.writing import write

__all__ = ["Approved", "Refused", "approve", "parse"]

# Each step refuses the tree or changes it in place.
STEPS = (check_size, check_allowed, bind_names, guard_tables)


@dataclass(frozen=True)
class Approved:
    """What runs: with the role's row conditions, and computed columns written out."""

    tree: exp.Query
    sql: str


def approve(tree: exp.Query, knowledge: Knowledge) -> Approved:
    """Raises Refused. The given tree is left as it was."""
    tree = tree.copy()
    for step in STEPS:
        step(tree, knowledge)
    return Approved(tree, write(tree, knowledge.dialect))
