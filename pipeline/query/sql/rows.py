"""A SELECT that is still being built: it has its FROM, and named expressions that are not yet its output."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlglot import exp

from pipeline.query.sql import trees

VALUE = "value"  # The one figure of a nested SELECT.
PRESENT = "present"  # Empty where no table gave any row.
SORT_VALUE = "rank_value"
CHOSEN = "chosen"


def ref(name: str) -> exp.Column:
    """Stands for one of the named expressions. A table's own columns are always qualified, and this is not."""
    return exp.Column(this=exp.Identifier(this=name, quoted=True))


@dataclass(frozen=True)
class Rows:
    """Steps that need no subquery add none, so a simple question stays one SELECT."""

    select: exp.Select
    keys: Mapping[str, exp.Expr]
    values: Mapping[str, exp.Expr]
    is_grouped: bool = False

    def resolved(self, expression: exp.Expr) -> exp.Expr:
        """With each `ref` written out."""

        def written_out(node: exp.Expr) -> exp.Expr:
            if not isinstance(node, exp.Column) or node.table:
                return node
            found = (self.keys.get(node.name) or self.values[node.name]).copy()
            return trees.paren(found) if isinstance(node.parent, exp.Binary | exp.Unary) else found

        return expression.transform(written_out)

    def define(self, values: Mapping[str, exp.Expr]) -> "Rows":
        """With these values in place of the present ones, which they are written in terms of."""
        kept = {name: value for name, value in self.values.items() if name == PRESENT}
        return replace(self, values=kept | {name: self.resolved(value) for name, value in values.items()})

    def adding(self, values: Mapping[str, exp.Expr]) -> "Rows":
        return replace(self, values={**self.values, **self.define(values).values})

    def filtered(self, condition: exp.Expr | None) -> "Rows":
        if condition is None:
            return self
        add = self.select.having if self.is_grouped else self.select.where
        return replace(self, select=add(self.resolved(condition)))

    def grouped(self, keys: Sequence[str], values: Mapping[str, exp.Expr]) -> "Rows":
        kept = {name: self.keys[name] for name in keys}
        select = self.select.group_by(*kept.values())
        return Rows(select, kept, {name: self.resolved(value) for name, value in values.items()}, is_grouped=True)

    def output(self, columns: Iterable[tuple[str, exp.Expr]]) -> exp.Select:
        select = self.select.copy()
        select.set("expressions", [aliased(self.resolved(value), name) for name, value in columns])
        return select

    def nested(self, alias: str) -> "Rows":
        """As a subquery, so that its window functions and aggregates can be filtered or aggregated again."""
        inner = self.output((name, ref(name)) for name in (*self.keys, *self.values))
        return rows_of(inner.subquery(alias, copy=False), self.keys, self.values)


def rows_of(source: exp.Subquery | exp.Table, keys: Iterable[str], values: Iterable[str]) -> Rows:
    def columns(names: Iterable[str]) -> dict[str, exp.Expr]:
        return {name: exp.column(ref(name).this, source.alias_or_name) for name in names}

    return Rows(exp.Select(from_=exp.From(this=source)), columns(keys), columns(values))


def aliased(value: exp.Expr, name: str) -> exp.Expr:
    return exp.Alias(this=value, alias=exp.to_identifier(name, quoted=True))
