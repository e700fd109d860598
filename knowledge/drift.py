"""Where a card that loads has fallen behind its table."""

from collections.abc import Iterator

from knowledge.cards import Finding
from knowledge.tables import Ref, Table
from knowledge.values import ValueIndex

_KINDS_OF_ROLE = {"measure": {"integer", "number"}, "time": {"date", "timestamp"}, "flag": {"boolean", "integer"}}


def drift(table: Table, values: ValueIndex) -> Iterator[Finding]:
    card = table.card
    yield from card.remarks
    if unlisted := [name for name in table.stored if name not in card.columns]:
        yield Finding(card.file, "columns", f"the table has columns that the card does not: {', '.join(unlisted)}")
    for name in card.columns:
        if name not in table.stored and name not in table.columns:
            yield Finding(card.file, f"columns.{name}", "is no longer in the table")
    for name, column in table.columns.items():
        kind, fitting = table.kinds[name], _KINDS_OF_ROLE.get(column.role)
        if fitting and kind not in fitting:
            cause = f"the role {column.role} does not fit a column of the type {kind}; `sql` can convert it"
            yield Finding(card.file, f"columns.{name}.role", cause, fatal=kind != "other")
        if column.role == "dimension":
            for value in column.aliases:
                if value not in values.of(Ref(card.table, name)):
                    yield Finding(card.file, f"columns.{name}.aliases.{value}", "no row has this value")
