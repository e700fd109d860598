"""Dates that are stored as numbers, as text, or as a year and a month, written as computed columns."""

from collections.abc import Mapping

from sqlglot import exp

from knowledge.cards import Column, DateParts
from knowledge.expressions import Invalid, pick
from knowledge.tables import card_sql
from warehouse.protocol import Kind

_STORED = "a column of the table in the warehouse"


def date_sql(name: str, column: Column, stored: Mapping[str, Kind]) -> str | None:
    """The expression that a column's `format` or `parts` stands for, if it has one."""
    if not (column.format or column.parts):
        return None
    if column.role != "time":
        raise Invalid("`format` and `parts` are only for the role time")
    if sum(map(bool, (column.format, column.parts, column.sql))) > 1:
        raise Invalid("takes only one of `sql`, `format` and `parts`")
    if column.parts:
        return _from_parts(column.parts, stored).sql("postgres")
    return _parsed(pick(name, stored, _STORED), column.format or "", stored).sql("postgres")


def is_monthly(column: Column) -> bool:
    return bool(column.format and "DD" not in column.format) or bool(column.parts and not column.parts.day)


def _parsed(name: str, layout: str, stored: Mapping[str, Kind]) -> exp.Expr:
    """A zero or an empty text is no date. A month stands for its first day."""
    value: exp.Expr = exp.column(name, quoted=True)
    if stored[name] in ("integer", "number") and layout.isalpha():
        whole = value if stored[name] == "integer" else exp.cast(value, "bigint")
        value = exp.cast(exp.Nullif(this=whole, expression=exp.Literal.number(0)), "text")
    elif stored[name] in ("text", "date", "timestamp"):  # SQLite reports text that looks like a date as a date.
        text = value if stored[name] == "text" else exp.cast(value, "text")
        value = exp.Nullif(this=text, expression=exp.Literal.string(""))
    else:
        raise Invalid(f"a column of the type {stored[name]} cannot hold {layout}")
    if "DD" not in layout:
        separator = "" if layout.isalpha() else "-"
        value = exp.DPipe(this=value, expression=exp.Literal.string(f"{separator}01"))
        layout += f"{separator}DD"
    return exp.replace_placeholders(card_sql(f"TO_DATE(:value, '{layout}')"), value=value)


def _from_parts(parts: DateParts, stored: Mapping[str, Kind]) -> exp.Expr:
    def number(written: str | None) -> exp.Expr:
        if written is None:
            return exp.Literal.number(1)
        name = pick(written, stored, _STORED)
        if stored[name] not in ("integer", "number", "text"):
            raise Invalid(f"{name} should hold whole numbers, not the type {stored[name]}")
        return exp.cast(exp.column(name, quoted=True), "int")

    return exp.DateFromParts(year=number(parts.year), month=number(parts.month), day=number(parts.day))
