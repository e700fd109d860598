"""A Query becomes one SELECT, in PostgreSQL's spelling.

Figures of different tables, periods or wholes are aggregated apart, as parts. The parts are stacked and folded by
group, which joins them without multiplying rows and without losing a group that one part lacks or an empty label.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.tables import Ref
from pipeline.compiler import nature
from pipeline.compiler.layout import row_key
from pipeline.compiler.sense import can_sum_rows, is_timeless
from pipeline.compiler.source import COMPARISONS, Source
from pipeline.link.scope import scope_of
from pipeline.period import Period
from pipeline.query.flat import Figure, Query

# For a snapshot table and the index of a compared period: the days to read in place of that period.
Days = Mapping[tuple[str, int], Sequence[Period]]


class Cell(NamedTuple):
    figure: Figure
    period: int = 0  # Which of two compared periods.
    whole: bool = False  # Without the condition whose share is asked for.


def select_for(query: Query, knowledge: Knowledge, days: Days) -> exp.Select:
    """`query` has been laid out."""
    return _Builder(query, knowledge, days).build()


def periods_of(query: Query, index: int) -> Sequence[Period]:
    return query.periods[index : index + 1] if query.compared else query.periods


def cells_of(query: Query, knowledge: Knowledge) -> list[Cell]:
    figures = (*query.figures, *(threshold.figure for threshold in query.thresholds))
    wholes = (False, True) if query.share and query.share not in query.groups else (False,)
    leaves = (leaf for figure in figures for leaf in nature.leaves(figure, knowledge.tables))
    return list(
        dict.fromkeys(Cell(leaf, at, whole) for leaf in leaves for at in range(1 + query.compared) for whole in wholes)
    )


@dataclass(frozen=True)
class _Builder:
    query: Query
    knowledge: Knowledge
    days: Days

    def build(self) -> exp.Select:
        query = self.query
        cells = cells_of(query, self.knowledge)
        parts = list(dict.fromkeys((cell.figure.ref.table, cell.period, cell.whole) for cell in cells))
        if len(parts) > 1:
            keys, names = (
                [_name(f"key_{at}") for at in range(self._key_count)],
                {cell: f"part_{at}" for at, cell in enumerate(cells)},
            )
            stacked = exp.union(*(self._part(*part, names) for part in parts), distinct=False, copy=False)
            select = exp.Select().from_(stacked.subquery("parts", copy=False), copy=False)
            return self._finish(select, keys, lambda cell: exp.Max(this=_name(names[cell])))
        table = parts[0][0] if parts else query.table
        source = self._source(table)
        keys = self._keys(source)
        aggregates = {cell: self._aggregate(source, cell) for cell in cells}
        return self._finish(
            source.select([], self._where(source, table, 0, False)), keys, lambda cell: aggregates[cell].copy()
        )

    def _part(self, table: str, period: int, whole: bool, names: Mapping[Cell, str]) -> exp.Select:
        source = self._source(table)
        keys = self._keys(source)
        columns = [_aliased(key.copy(), f"key_{at}") for at, key in enumerate(keys)]
        for cell, name in names.items():
            own = (cell.figure.ref.table, cell.period, cell.whole) == (table, period, whole)
            # A typed NULL, since PostgreSQL takes two bare ones in a row for text.
            blank = exp.If(this=exp.false(), true=exp.Literal.number(0))
            columns.append(_aliased(self._aggregate(source, cell) if own else exp.Case(ifs=[blank]), name))
        select = source.select(columns, self._where(source, table, period, whole))
        return select.group_by(*keys, copy=False)

    def _finish(
        self, select: exp.Select, keys: Sequence[exp.Expr], aggregate: Callable[[Cell], exp.Expr]
    ) -> exp.Select:
        query = self.query

        def value(cell: Cell) -> exp.Expr:
            if not nature.is_formula(cell.figure, self.knowledge.tables):
                return aggregate(cell)

            def operand(node: exp.Expr) -> exp.Expr:
                is_metric = isinstance(node, exp.Column)
                return _paren(value(cell._replace(figure=nature.operand(node, cell.figure)))) if is_metric else node  # type: ignore[arg-type]

            return nature.expression(cell.figure, self.knowledge.tables).transform(operand, copy=False)

        labels = [*([query.grain] if query.grain else []), *(ref.name for ref in query.groups)]
        columns: list[tuple[str, exp.Expr]] = [(label, key.copy()) for label, key in zip(labels, keys, strict=False)]
        ranked_at = len(columns)
        for figure in query.figures:
            name = figure.ref.name if figure.aggregate == "metric" else f"{figure.aggregate}_{figure.ref.name}"
            ranked_at = len(columns) if query.ranking and query.ranking.by == figure else ranked_at
            columns.append((name, value(Cell(figure))))
            if query.compared:
                now, then = _paren(value(Cell(figure))), _paren(value(Cell(figure, 1)))
                columns += [(f"{name}_before", value(Cell(figure, 1))), (f"{name}_change", now - then)]
                if nature.unit_of(figure, self.knowledge.tables) != "%":
                    columns.append((f"{name}_change_percent", _percent(now - then, exp.Abs(this=then.copy()))))
            if query.share:
                columns.append(("share", self._share(value, keys)))
        taken = [name for name, _ in columns]
        select.set(
            "expressions",
            [
                _aliased(node, name if taken.count(name) == 1 else f"{name}_{at}")
                for at, (name, node) in enumerate(columns)
            ],
        )
        having = (
            COMPARISONS[t.operator](this=_paren(value(Cell(t.figure))), expression=exp.convert(t.number))
            for t in query.thresholds
        )
        select = select.group_by(*keys, copy=False).having(*having, copy=False)
        return self._ordered(select, len(labels), ranked_at) if keys else select

    def _ordered(self, select: exp.Select, labels: int, ranked_at: int) -> exp.Select:
        """By the ranking; or else by time, then by size. Labels break ties, so that every engine gives one order."""
        query = self.query
        order = dict.fromkeys(range(bool(query.grain and not query.ranking)), False)
        if query.figures:
            order[ranked_at] = query.ranking.descending if query.ranking else True
        if (
            query.groups
            and not query.ranking
            and self.knowledge.tables[query.groups[0].table].kinds[query.groups[0].name] == "integer"
        ):
            order = (
                {} if self.knowledge.values.of(query.groups[0]) else order
            )  # Hours and grades read best in their own order.
        order |= {at: False for at in range(labels) if at not in order}
        ordered = [
            exp.Ordered(this=exp.Literal.number(at + 1), desc=desc, nulls_first=False) for at, desc in order.items()
        ]
        select.set("order", exp.Order(expressions=ordered))
        return select.limit(query.ranking.limit, copy=False) if query.ranking and query.ranking.limit else select

    def _share(self, value: Callable[[Cell], exp.Expr], keys: Sequence[exp.Expr]) -> exp.Expr:
        query, figure = self.query, self.query.figures[0]
        part = exp.Coalesce(this=value(Cell(figure)), expressions=[exp.Literal.number(0)])
        if query.share not in query.groups:
            return _percent(part, value(Cell(figure, whole=True)))
        if can_sum_rows(query, self.knowledge):
            shown = zip([*([None] if query.grain else []), *query.groups], keys, strict=False)
            others = [key.copy() for ref, key in shown if ref != query.share]
            return _percent(part, exp.Window(this=exp.Sum(this=value(Cell(figure))), partition_by=others, over="OVER"))
        conditions = tuple(c for c in query.conditions if c.ref != query.share or c.negated)
        whole = replace(query, groups=(), conditions=conditions, thresholds=(), ranking=None, share=None)
        return _percent(part, exp.Subquery(this=select_for(whole, self.knowledge, self.days)))

    @property
    def _grouped(self) -> list[Ref]:
        """Rows of a table with a key stay apart even where their names are the same."""
        scope, groups = scope_of(self.knowledge, self.query.table), list(self.query.groups)
        own = all(leaf.ref.table == scope.table for f in self.query.figures for leaf in nature.leaves(f, scope.tables))
        return groups + [ref for ref in row_key(scope) if own and scope.label in groups and ref not in groups]

    @property
    def _key_count(self) -> int:
        return bool(self.query.grain) + len(self._grouped)

    def _source(self, table: str) -> Source:
        return Source(scope_of(self.knowledge, table), self.query.time)

    def _keys(self, source: Source) -> list[exp.Expr]:
        return [*([source.moment(self.query.grain)] if self.query.grain else []), *map(source.column, self._grouped)]

    def _aggregate(self, source: Source, cell: Cell) -> exp.Expr:
        return source.sql(nature.expression(cell.figure, self.knowledge.tables), cell.figure.ref.table)

    def _where(self, source: Source, table: str, period: int, whole: bool) -> list[exp.Expr | None]:
        query = self.query
        periods = (
            ()
            if is_timeless(table, query, self.knowledge)
            else self.days.get((table, period)) or periods_of(query, period)
        )
        return [
            source.within(periods),
            *(source.holds(c) for c in query.conditions if not (whole and c.ref == query.share)),
        ]


def _name(name: str) -> exp.Expr:
    return exp.column(name)


def _aliased(node: exp.Expr, name: str) -> exp.Expr:
    return exp.Alias(this=node, alias=exp.to_identifier(name, quoted=True))


def _paren(node: exp.Expr) -> exp.Expr:
    return exp.Paren(this=node) if isinstance(node, exp.Binary | exp.Unary) else node


def _percent(part: exp.Expr, whole: exp.Expr) -> exp.Expr:
    return exp.Div(this=exp.Mul(this=exp.Literal.number(100), expression=_paren(part)), expression=_paren(whole))
