"""Reads an example's SQL as a query, where the two are sure to give the same rows."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from sqlglot import exp

from knowledge.period import MONTHS, Period, whole
from knowledge.tables import Ref
from pipeline.gate import Refused
from pipeline.planners.examples.slots import Uncertain, require
from pipeline.query import (
    Bound,
    ColumnKey,
    Condition,
    During,
    FilterKey,
    Holds,
    Key,
    Measure,
    Query,
    Threshold,
    TimeKey,
    Top,
    Values,
    When,
    count_of_rows,
    fits,
)  # fmt: skip
from pipeline.rawsql.checks.periods import reads_clock
from pipeline.rawsql.days import grain_of, merged, uncast
from pipeline.rawsql.formulas import bare, filters_like, metrics_like
from pipeline.rawsql.lineage import Lineage, aggregates, conjuncts, groups
from pipeline.turn.context import Context

CLAUSES = {"expressions", "from_", "joins", "where", "group", "having", "order", "limit"}
OPERATORS: dict[type, Any] = {exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
CALLS: dict[type, Any] = {exp.Sum: "sum", exp.Avg: "avg", exp.Min: "min", exp.Max: "max"}


def lifted(tree: exp.Expr, context: Context) -> Query | None:
    """Only one grouped SELECT over a table and its lookups. The rest stays SQL."""
    try:
        require(isinstance(tree, exp.Select) and {name for name, part in tree.args.items() if part} <= CLAUSES)
        assert isinstance(tree, exp.Select)
        require(not reads_clock(tree))
        query = _Lifting(Lineage(tree, context)).query()
    except (Uncertain, Refused):
        return None
    return query if fits(query, context.knowledge) else None


class _Lifting:
    def __init__(self, lineage: Lineage) -> None:
        require(len(lineage.scopes) == 1 and lineage.scans)
        self._lineage, self._tree = lineage, lineage.tree
        self._scope = lineage.context.knowledge.scope(lineage.scans[0].card.table)

    def query(self) -> Query:
        tree, grouped = self._tree, groups(self._tree)
        by = tuple(map(self._key, grouped))
        show = tuple(self._measure(it) for it in tree.selects if any(aggregates(it)))
        labels = {self._key(it.unalias()) for it in tree.selects if not any(aggregates(it))}
        require(show and labels == set(by) and not tree.find(exp.Rollup, exp.Cube, exp.GroupingSets))
        when, where = self._rows()
        self._check_tables(where, when)
        keep = tuple(map(self._threshold, conjuncts(tree.args.get("having"))))
        return Query(show, by, when, where, keep, self._top(show, by))

    def _check_tables(self, where: tuple[Condition, ...], when: When) -> None:
        """The language treats balances, versions, currencies and fractions by rules of its own."""
        for scan in self._lineage.scans:
            card, columns = scan.card, scan.table.columns.values()
            require(card.period != "snapshot" and not card.versions and card.grain == "day")
            require(not any(column.balance or column.unit_column or column.fraction for column in columns))
        tested = {it.key.ref.table for it in where if isinstance(it.key, ColumnKey) and _needs_a_value(it)}
        tested |= {self._scope.time.table} if when.periods and self._scope.time else set()
        joins = self._tree.args.get("joins") or ()
        require(len(joins) + 1 == len(self._lineage.scans) == len({scan.card.table for scan in self._lineage.scans}))
        for join, scan in zip(joins, self._lineage.scans[1:], strict=True):
            require(self._scope.paths.get(table := scan.card.table))
            require(join.side == "LEFT" or (not join.side and join.kind in ("", "INNER") and table in tested))
            *before, last = self._scope.paths[table]
            ours = before[-1].table if before else self._scope.table
            tests = conjuncts(join.args.get("on"))
            require(all(isinstance(test, exp.EQ) for test in tests))
            pairs = {frozenset(self._lineage.origin(side) for side in test.iter_expressions()) for test in tests}
            require(pairs == {frozenset((Ref(ours, a), Ref(table, b))) for a, b in last.pairs.items()})

    def _column(self, node: exp.Expr) -> Ref:
        ref = self._lineage.origin(node)
        require(ref and self._scope.column(ref) == ref)
        assert ref
        return ref

    def _key(self, node: exp.Expr) -> Key:
        inner = uncast(self._lineage.resolve(node))
        if grain := grain_of(inner):
            require(self._column(uncast(inner.this)) == self._scope.time)
            require(grain != "week" or not self._lineage.context.knowledge.calendar.first_weekday)
            return TimeKey(grain)
        column, is_cast = self._column(inner), isinstance(node, exp.Cast) and node.is_type("date")
        is_day = column == self._scope.time and (is_cast or self._lineage.kind(column) == "date")
        return TimeKey("day") if is_day else ColumnKey(self._column(node))

    def _measure(self, node: exp.Expr) -> Measure:
        node, table = bare(self._lineage.resolve(bare(node))), self._scope.table
        columns = [self._lineage.origin(column) for column in node.find_all(exp.Column)]
        require(all(ref and ref.table == table for ref in columns))
        for ref, metric in metrics_like(node, self._lineage.context.knowledge):
            if ref.table == table and not metric.fraction:
                return Measure(ref)
        if isinstance(node, exp.Count) and isinstance(node.this, exp.Star):
            return count_of_rows(table)
        if isinstance(node, exp.Count) and isinstance(node.this, exp.Distinct) and len(node.this.expressions) == 1:
            counted = Measure(self._column(node.this.expressions[0]), "distinct")
            require(counted.columns(self._lineage.context.knowledge) == {counted.ref})
            return counted
        require(type(node) in CALLS)
        return Measure(self._column(node.this), CALLS[type(node)])

    def _rows(self) -> tuple[When, tuple[Condition, ...]]:
        dated, others = merged(conjuncts(self._tree.args.get("where")), self._lineage)
        spans = {found.column: found.spans for found in dated}
        where: list[Condition] = []
        for test in others:
            if isinstance(test, exp.EQ) and isinstance(part := test.this, exp.Extract) and test.expression.is_int:
                column = self._column(uncast(part.expression))
                spans[column] = (_part_of_year(spans.get(column, ()), part.name.lower(), int(test.expression.name)),)
            else:
                where += self._conditions(test)
        require(all(spans.values()))
        own = spans.pop(self._scope.time, ()) if self._scope.time else ()
        return When(own), (*where, *(During(ColumnKey(column), periods) for column, periods in spans.items()))

    def _conditions(self, test: exp.Expr) -> Iterator[Condition]:
        """SQL's own negation drops the rows where a column is empty, and the language's keeps them."""
        test = test.unnest()
        if isinstance(test, exp.NullSafeNEQ):
            yield Values(ColumnKey(self._column(test.this)), (_literal(test.expression),), negated=True)
        elif isinstance(test, exp.Not) and isinstance(inner := test.this.unnest(), exp.Coalesce):
            require(inner.expressions == [exp.false()])
            yield replace(self._condition(inner.this.unnest()), negated=True)
        elif isinstance(test, exp.Not | exp.NEQ) or test.args.get("negate"):
            condition = self._condition(test.this.unnest() if isinstance(test, exp.Not) else test, is_negated=True)
            require(isinstance(condition.key, ColumnKey))
            yield replace(condition, negated=True)
            yield from [Values(condition.key, (None,), negated=True)] if _needs_a_value(condition) else []
        else:
            yield self._condition(test)

    def _condition(self, test: exp.Expr, *, is_negated: bool = False) -> Condition:
        """As it is before negation."""
        is_turned = isinstance(test, exp.NEQ) or test.args.get("negate")
        require(not is_turned or (is_negated and not isinstance(test.parent, exp.Not | exp.Paren)))
        tables = {ref.table for _, ref in self._lineage.roots(test)}
        for ref, _ in filters_like(test, self._lineage.context.knowledge):
            if tables == {ref.table} and not is_negated:
                return Holds(FilterKey(ref))
        if isinstance(test, exp.Column):
            return Holds(ColumnKey(self._column(test)))
        require(isinstance(test, (exp.EQ, exp.NEQ, exp.In, exp.Is, *OPERATORS)))
        key = ColumnKey(self._column(test.this))
        require(key.column(self._lineage.context.knowledge).role != "time" or isinstance(test, exp.Is))
        if isinstance(test, exp.Is):
            require(isinstance(test.expression, exp.Null))
            return Values(key, (None,))
        if type(test) in OPERATORS:
            require(test.expression.is_number)
            return Bound(key, OPERATORS[type(test)], _literal(test.expression))
        return Values(key, tuple(map(_literal, test.expressions if isinstance(test, exp.In) else [test.expression])))

    def _threshold(self, test: exp.Expr) -> Threshold:
        """Any other test could let through the members with no rows, which the language counts as zeros."""
        require(isinstance(test, exp.GT | exp.GTE) and test.expression.is_number and _literal(test.expression) > 0)
        return Threshold(self._measure(test.this), OPERATORS[type(test)], _literal(test.expression))

    def _top(self, show: tuple[Measure, ...], by: tuple[Key, ...]) -> Top | None:
        order, limit = self._tree.args.get("order"), self._tree.args.get("limit")
        first = order.expressions[0] if order and by else None
        if not first or not any(aggregates(self._lineage.resolve(first.this))):
            require(not limit)
            return None
        top = Top(self._measure(first.this), descending=bool(first.args.get("desc")))
        if limit:
            require(top.descending and isinstance(limit, exp.Limit) and limit.expression.is_int)
            return replace(top, size=int(limit.expression.name))
        return None if top == Top(show[0]) and not any(isinstance(key, TimeKey) for key in by) else top


def _part_of_year(spans: Sequence[Period], grain: Any, number: int) -> Period:
    """The month or the quarter of the year that another condition names."""
    require([span.grain for span in spans] == ["year"] and grain in ("month", "quarter"))
    require(1 <= number * MONTHS[grain] <= 12)
    return whole(grain, spans[0].first.replace(month=number * MONTHS[grain]))


def _needs_a_value(condition: Condition) -> bool:
    is_empty = isinstance(condition, Values) and None in condition.values
    return is_empty == condition.negated


def _literal(node: exp.Expr) -> Any:
    require(node.is_string or node.is_number or isinstance(node, exp.Boolean))
    return float(node.to_py()) if node.is_number and not node.is_int else node.to_py()
