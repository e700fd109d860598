"""A card's metric, an aggregate of a column, or a count of rows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

from sqlglot import exp

from knowledge.cards import Column, Metric
from knowledge.knowledge import Knowledge
from knowledge.scope import find_column
from knowledge.tables import Ref, shared_sql
from pipeline.query.figures.figure import Aggregate, Read
from pipeline.query.frame import Frame
from pipeline.query.keys import ColumnKey
from pipeline.query.sql import trees
from pipeline.query.unfit import Reason, Unfit
from warehouse.protocol import Kind

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.sql.source import Source
    from pipeline.query.wording import Words

How = Literal["metric", "rows", "distinct", "sum", "avg", "min", "max", "percentile"]


@dataclass(frozen=True)
class Measure(Aggregate):
    ref: Ref  # A count of rows names only the table.
    how: How = "metric"
    percentile: float = 50
    side: Literal["numerator", "denominator"] | None = None  # Only that side of a ratio or an average.

    @property
    def name(self) -> str:
        own = {"metric": self.ref.name, "rows": "count"}.get(self.how, f"{self.how}_{self.ref.name}")
        return f"{own}_{self.side}" if self.side else own

    def entry(self, knowledge: Knowledge) -> Metric | Column | None:
        """Its metric or column in the card. A count of rows has none."""
        table = knowledge.tables.get(self.ref.table)
        if table and self.how == "rows":
            return None
        entry = table and (table.card.metrics if self.how == "metric" else table.columns).get(self.ref.name)
        if not entry:
            raise Unfit(Reason.UNKNOWN_NAME)
        return entry

    def tree(self, knowledge: Knowledge) -> exp.Expr:
        """Its SQL over columns, or a formula's over metrics. The tree is shared: copy it before changing it."""
        if self.side:
            return _sides(replace(self, side=None).tree(knowledge))[self.side == "denominator"]
        entry = self.entry(knowledge)
        if isinstance(entry, Metric):
            return shared_sql(entry.sql or entry.formula or "").unnest()
        if self.how == "rows":
            return exp.Count(this=exp.Star())
        if self.how != "distinct":
            return trees.aggregate(self.how, exp.column(self.ref.name, quoted=True), self.percentile)
        counted = _counted_column(self.ref, knowledge)
        column = exp.column(counted.name, None if counted.table == self.ref.table else counted.table, quoted=True)
        return exp.Count(this=exp.Distinct(expressions=[column]))

    def is_formula(self, knowledge: Knowledge) -> bool:
        entry = self.entry(knowledge)
        return isinstance(entry, Metric) and entry.formula is not None

    def leaves(self, knowledge: Knowledge) -> Iterator[Measure]:
        """Itself, or the metrics that its formula comes down to."""
        if not self.is_formula(knowledge):
            yield self
            return
        for name in self.tree(knowledge).find_all(exp.Column, bfs=False):
            yield from self._operand(name).leaves(knowledge)

    def columns(self, knowledge: Knowledge) -> set[Ref]:
        """The columns that it reads."""
        return {
            Ref(node.table or leaf.ref.table, node.name)
            for leaf in self.leaves(knowledge)
            for node in leaf.tree(knowledge).walk(prune=lambda node: isinstance(node, exp.Query))
            if isinstance(node, exp.Column)
        }

    def sides(self, knowledge: Knowledge) -> tuple[Measure, ...]:
        """The numerator and the denominator of a ratio or an average; nothing for any other measure."""
        if self.side or self.is_zero_when_empty(knowledge) or not _sides(self.tree(knowledge)):
            return ()
        return replace(self, side="numerator"), replace(self, side="denominator")

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        if self.how in ("sum", "avg", "percentile") and ColumnKey(self.ref).kind(knowledge) not in (
            "integer",
            "number",
        ):
            raise Unfit(Reason.WRONG_TYPE, ColumnKey(self.ref))
        if self.how in ("min", "max") and self.kind(knowledge) in ("boolean", "other"):
            raise Unfit(Reason.WRONG_TYPE, ColumnKey(self.ref))
        if not 0 <= self.percentile <= 100:
            raise Unfit(Reason.BAD_NUMBER)
        for leaf in self.leaves(knowledge):
            if len(leaf._sums_balances(knowledge)) > 1:
                raise Unfit(Reason.BALANCE_WITH_FLOW, leaf)
            yield Read(leaf, leaf.ref.table, frame.for_table(leaf.ref.table))

    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        value = self._unscaled(frame, level)
        return trees.times(trees.number(100), value) if self._is_fraction(level.knowledge) else value

    def _unscaled(self, frame: Frame, level: Level) -> exp.Expr:
        if not self.is_formula(level.knowledge):
            return level.value_of(Read(self, self.ref.table, frame.for_table(self.ref.table)))

        def operand(node: exp.Expr) -> exp.Expr:
            return trees.paren(self._operand(node)._unscaled(frame, level)) if isinstance(node, exp.Column) else node

        return self.tree(level.knowledge).transform(operand)

    def aggregate_sql(self, source: Source) -> exp.Expr:
        tree = source.card_sql(self.tree(source.knowledge).copy(), self.ref.table)
        for total in list(tree.find_all(exp.Sum)):
            if weight := source.proration(self):
                total.set("this", trees.times(total.this, weight))
            # A sum of no rows is zero inside a metric too: "sales - refunds" does not vanish with the refunds.
            call = total.parent if isinstance(total.parent, exp.Filter) else total
            if call is not tree and not isinstance(call.parent, exp.Coalesce | exp.Nullif):
                call.replace(trees.coalesce(call.copy(), trees.number(0)))
        return tree

    def title(self, words: Words) -> str:
        entry = self.entry(words.knowledge)
        if not entry:
            return words.say("rows", table=words.title(words.knowledge.tables[self.ref.table].card))
        if self.how == "distinct":
            return words.say("distinct", title=words.unit_title(ColumnKey(self.ref)))
        title = words.title(entry)
        return title if self.how == "metric" else words.aggregated(self.how, title, self.percentile)

    def unit(self, knowledge: Knowledge) -> str:
        entry = self.entry(knowledge)
        return "%" if self._is_fraction(knowledge) else entry.unit if entry and self.how != "distinct" else ""

    def kind(self, knowledge: Knowledge) -> Kind:
        return ColumnKey(self.ref).kind(knowledge) if self.how in ("min", "max") else "number"

    def is_count(self, knowledge: Knowledge) -> bool:
        tree = self.tree(knowledge)
        return isinstance(tree.this if isinstance(tree, exp.Filter) else tree, exp.Count)

    def is_additive(self, knowledge: Knowledge) -> bool:
        leaves = self.leaves(knowledge)
        return self.is_zero_when_empty(knowledge) and not any(
            leaf.tree(knowledge).find(exp.Distinct) for leaf in leaves
        )

    def is_zero_when_empty(self, knowledge: Knowledge) -> bool:
        def is_linear(node: exp.Expr) -> bool:
            match node:
                case exp.Paren() | exp.Neg() | exp.Filter() | exp.Coalesce():
                    return is_linear(node.this)
                case exp.Add() | exp.Sub():
                    return is_linear(node.left) and is_linear(node.right)
                case exp.Mul() | exp.Div() if node.right.is_number:
                    return is_linear(node.left)
                case exp.Mul() if node.left.is_number:
                    return is_linear(node.right)
                case exp.Column():
                    return self.is_formula(knowledge) and self._operand(node).is_zero_when_empty(knowledge)
            return isinstance(node, exp.Sum | exp.Count)

        return is_linear(self.tree(knowledge))

    def is_balance(self, table: str, knowledge: Knowledge) -> bool:
        """Where a card marks its balance columns, a sum of any other column is a flow."""
        sums = self._sums_balances(knowledge)
        return True in sums if sums else super().is_balance(table, knowledge)

    def _sums_balances(self, knowledge: Knowledge) -> set[bool]:
        """For each of its sums, whether that adds up a balance column. Empty where the card marks none."""
        balances = {name for name, column in knowledge.tables[self.ref.table].columns.items() if column.balance}
        totals = self.tree(knowledge).find_all(exp.Sum) if balances else ()
        return {any(column.name in balances for column in total.find_all(exp.Column)) for total in totals}

    def _is_fraction(self, knowledge: Knowledge) -> bool:
        entry = self.entry(knowledge)
        return bool(entry and entry.fraction) and self.how != "distinct" and self.side != "denominator"

    def _operand(self, name: exp.Column) -> Measure:
        return Measure(Ref(".".join(part.name for part in name.parts[:-1]) or self.ref.table, name.name))


def count_of_rows(table: str) -> Measure:
    return Measure(Ref(table, ""), "rows")


def with_own_rows(reads: Sequence[Read], frame: Frame) -> Sequence[Read]:
    """Figures that are all coarser than the frame give it no rows, so its main table is read for them."""
    if any(read.gives_rows_to(frame) for read in reads):
        return reads
    return [*reads, Read(count_of_rows(frame.home), frame.home, frame)]


def _counted_column(column: Ref, knowledge: Knowledge) -> Ref:
    """Two stores with one name are two stores, so an entity is counted by its key."""
    scope = knowledge.scope(column.table)
    table, entity = scope.entity(column) or (None, None)
    key = scope.column(Ref(table, entity.key)) if table and entity else None
    return key if key and find_column(knowledge.tables, key) else column


def _sides(tree: exp.Expr) -> tuple[exp.Expr, ...]:
    if isinstance(tree, exp.Avg) and not tree.find(exp.Distinct):
        return exp.Sum(this=tree.this.copy()), exp.Count(this=tree.this.copy())
    if not isinstance(tree, exp.Div):
        return ()
    divisor = tree.right.unnest()
    return tree.left.unnest().copy(), (divisor.this if isinstance(divisor, exp.Nullif) else divisor).unnest().copy()
