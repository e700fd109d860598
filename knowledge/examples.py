"""Which examples a role may be shown."""

import re
from collections.abc import Iterable

from sqlglot import exp

from knowledge import expressions
from knowledge.cards import Example
from knowledge.tables import Ref, Tables
from knowledge.values import ValueIndex

_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T][\d:.]+)?")


def within_rights(examples: Iterable[Example], tables: Tables, values: ValueIndex) -> tuple[Example, ...]:
    """Those that name only the tables, columns and values that the role sees."""
    return tuple(example for example in examples if _is_shown(example, tables, values))


def _is_shown(example: Example, tables: Tables, values: ValueIndex) -> bool:
    try:
        tree = expressions.query(example.sql)
        read = expressions.cards_read(tree, {name: table.card for name, table in tables.items()})
    except expressions.Invalid:
        return False
    shown = {column.casefold() for name in read for column in tables[name].columns}
    hidden = {column.casefold() for name in read for column in tables[name].stored} - shown
    if any(column.name.casefold() in hidden for column in tree.find_all(exp.Column)):
        return False
    if all(tables[name].condition is None for name in read):
        return True
    columns = [(Ref(table, name), column.role) for table in read for name, column in tables[table].columns.items()]
    own = [values.of(ref) for ref, role in columns if role == "dimension"]
    labels = {ref.name.casefold() for ref, role in columns if role in {"dimension", "id"}}
    named = (literal.to_py() for literal in tree.find_all(exp.Literal) if _names_a_value(literal, labels))
    return all(any(value in known for known in own) for value in named)


def _names_a_value(literal: exp.Literal, labels: set[str]) -> bool:
    if literal.is_string:
        return not (isinstance(literal.parent, exp.Interval) or _MOMENT.fullmatch(literal.name))
    comparison = literal.parent
    if not isinstance(comparison, exp.EQ | exp.NEQ | exp.In):
        return False
    return any(
        isinstance(side, exp.Column) and side.name.casefold() in labels for side in comparison.iter_expressions()
    )
