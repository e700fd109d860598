"""Builds each part of a query on the first rollup that has its measures, keys and conditions."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import TypeVar

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.tables import Ref
from pipeline.query.figures.figure import Aggregate
from pipeline.query.figures.measure import Measure
from pipeline.query.frame import Frame
from pipeline.query.loaded import Loaded
from pipeline.query.query import Query
from pipeline.query.sql.lowering import Lowering
from pipeline.query.sql.source import Source
from pipeline.rollups.summaries import Summary, plain

T = TypeVar("T")


class _Lacking(Exception):
    """The rollup does not have something that the part needs."""


class RollupLowering(Lowering):
    def __init__(self, knowledge: Knowledge, loaded: Loaded, query: Query, offered: Sequence[Summary]) -> None:
        super().__init__(knowledge, loaded, query)
        self._offered = offered
        self.used: list[Summary] = []

    def read(self, table: str, frame: Frame, figures: Collection[Aggregate], build: Callable[[Source], T]) -> T:
        for summary in self._offered if all(isinstance(figure, Measure) for figure in figures) else ():
            if summary.base.card.table == table:
                steps = len(self.steps)
                try:
                    built = build(_RollupSource(self, frame, summary))
                except _Lacking:
                    del self.steps[steps:]
                else:
                    self.used += [summary] * (summary not in self.used)
                    return built
        return super().read(table, frame, figures, build)


class _RollupSource(Source):
    """Hands out only the columns that the rollup keeps, and its totals in place of the table's."""

    def __init__(self, lowering: Lowering, frame: Frame, summary: Summary) -> None:
        super().__init__(lowering, summary.base.card.table, frame)
        self._summary = summary

    def card_sql(self, tree: exp.Expr, table: str) -> exp.Expr:
        if tree.find(exp.Query, exp.WithinGroup):  # A bare name in a subquery could come to mean the rollup's column.
            raise _Lacking
        bind = super().card_sql

        def from_rollup(node: exp.Expr) -> exp.Expr:
            if isinstance(node, exp.Column):
                return bind(node.copy(), table)
            if not isinstance(node, exp.AggFunc | exp.Filter):
                return node
            for call, condition in _readings(node):
                if parts := self._summary.aggregates.get(plain(call)):
                    return self._total(parts, condition and bind(condition.copy(), table))
            # These do not depend on how many times a value occurs.
            call = node.this if isinstance(node, exp.Filter) else node
            if isinstance(call, exp.Min | exp.Max) or isinstance(call.this, exp.Distinct):
                return bind(node.copy(), table)
            raise _Lacking

        return tree.transform(from_rollup)

    def select(self, columns: Sequence[exp.Expr], where: Iterable[exp.Expr | None] = ()) -> exp.Select:
        node = self._summary.node()
        node.set("alias", exp.TableAlias(this=self._summary.base.alias))
        return super().select(columns, where).from_(node, copy=False)

    def _column(self, ref: Ref) -> exp.Column:
        if ref.table == self.scope.table and ref.name not in self._summary.by:
            raise _Lacking
        return super()._column(ref)

    def _total(self, parts: exp.Expr, condition: exp.Expr | None) -> exp.Expr:
        total = exp.paren(parts) if isinstance(parts, exp.Binary) else parts.copy()
        for column in total.find_all(exp.Column):
            column.set("table", self._summary.base.alias)
        for call in list(total.find_all(exp.AggFunc)) if condition else ():
            value = exp.Literal.number(1) if isinstance(call.this, exp.Star) else call.this
            call.set("this", exp.Case(ifs=[exp.If(this=condition and condition.copy(), true=value)]))
        return total


def _readings(node: exp.Expr) -> list[tuple[exp.Expr, exp.Expr | None]]:
    """The ways to read an aggregate as a plain one and a condition on its rows."""
    match node:
        case exp.Filter():
            return [(node.this, node.expression.this)]
        case exp.AggFunc(this=exp.Case(this=None, args={"ifs": [branch]}) as case) if not case.args.get("default"):
            return [(node, None), (type(node)(this=branch.args["true"].copy()), branch.this)]
    return [(node, None)]
