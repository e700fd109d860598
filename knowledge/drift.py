"""Where a card that loads has fallen behind its table."""

from collections.abc import Iterator

from knowledge.cards import Finding
from knowledge.spellings import folded, variants_of
from knowledge.tables import Ref, Table, Tables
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
            if not column.case_sensitive and (variants := variants_of(values.of(Ref(card.table, name)))):
                spellings = " and ".join(map(repr, variants[0][:2]))
                cause = f"{spellings} stay two values; fix the data, or set `case_sensitive: true`"
                yield Finding(card.file, f"columns.{name}", cause)


def unlike_columns(tables: Tables, values: ValueIndex) -> Iterator[Finding]:
    """Dimensions that are taken for one thing and share no value, as two columns titled "Name" do."""
    things: dict[str | None, list[tuple[Ref, set[str]]]] = {}
    for name, table in tables.items():
        for own, column in table.columns.items():
            if held := {folded(str(value)) for value in values.of(Ref(name, own))}:
                things.setdefault(column.same_as, []).append((Ref(name, own), held))
    for members in things.values():
        for at, (ref, held) in enumerate(members):
            if at and all(held.isdisjoint(theirs) for _, theirs in members[:at]):
                first = members[0][0]
                cause = "shares no value with a column that it is taken to be the same as; write `same_as: none` if it "
                cause += f"is not {first.name} in {tables[first.table].card.file}"
                yield Finding(tables[ref.table].card.file, f"columns.{ref.name}", cause)
