"""The FROM and WHERE of one table: its joins, conditions and days."""

from collections.abc import Sequence
from datetime import date

from sqlglot import exp

from knowledge.tables import Ref, card_sql
from pipeline.link.scope import Scope
from pipeline.period import DAY, Grain, Period
from pipeline.query.flat import Condition, Operator

COMPARISONS: dict[Operator, type[exp.Binary]] = {">": exp.GT, ">=": exp.GTE, "<": exp.LT, "<=": exp.LTE, "=": exp.EQ}


class Source:
    """Hands out columns, and joins whichever tables they turned out to need."""

    def __init__(self, scope: Scope, time: Ref | None = None) -> None:
        self._scope = scope
        self._time = time or Ref(scope.table, scope.card.time or "")
        self._used: set[str] = set()

    def column(self, ref: Ref) -> exp.Column:
        return self._column(self._scope.own(ref) or ref)

    def sql(self, tree: exp.Expr, table: str) -> exp.Expr:
        """A card's expression, with each column tied to its table."""
        nodes = list(tree.walk(prune=lambda node: isinstance(node, exp.Query)))  # A subquery has its own tables.
        for node in nodes:
            if isinstance(node, exp.Column):
                node.set("table", self._column(Ref(node.table or table, node.name)).args["table"])
        return tree

    def moment(self, grain: Grain) -> exp.Expr:
        column = self.column(self._time)
        if grain == "day":
            return column if self._kind(self._time) == "date" else exp.cast(column, "date", copy=False)
        return exp.cast(exp.TimestampTrunc(this=column, unit=exp.var(grain.upper())), "date", copy=False)

    def time(self) -> exp.Column:
        return self.column(self._time)

    def within(self, periods: Sequence[Period]) -> exp.Expr | None:
        """Half-open ranges on the bare column, so that an index or a partition can serve them."""
        ranges = []
        for period in periods:
            start = [exp.GTE(this=self.time(), expression=_day(period.first))] if period.first > date.min else []
            end = [exp.LT(this=self.time(), expression=_day(period.last + DAY))] if period.last < date.max else []
            if not start + end:
                return None
            ranges.append(exp.and_(*start, *end, copy=False))
        return exp.or_(*ranges, copy=False) if ranges else None

    def holds(self, condition: Condition) -> exp.Expr:
        """An exclusion keeps the rows where the column is empty."""
        ref = self._scope.own(condition.ref, condition.kind) or condition.ref
        values = [exp.convert(value) for value in condition.values]
        test: exp.Expr
        if condition.kind == "filter":
            test = self.sql(card_sql(self._scope.tables[ref.table].card.filters[ref.name].sql), ref.table)
        elif condition.kind == "flag":
            test = self.column(ref) if self._kind(ref) == "boolean" else self.column(ref).neq(0)
        elif len(values) == 1:
            test = COMPARISONS[condition.operator](this=self.column(ref), expression=values[0])
        else:
            test = exp.In(this=self.column(ref), expressions=values)
        if not condition.negated:
            return test
        if condition.kind == "values":
            return exp.or_(exp.not_(test, copy=False), exp.Is(this=self.column(ref), expression=exp.null()), copy=False)
        return exp.not_(exp.Coalesce(this=test, expressions=[exp.false()]), copy=False)

    def select(self, columns: Sequence[exp.Expr], where: Sequence[exp.Expr | None]) -> exp.Select:
        """Call it last, once every column has been handed out."""
        scope, tables = self._scope, self._scope.tables
        select = exp.Select(expressions=list(columns)).from_(tables[scope.table].node.copy(), copy=False)
        needed = {join.table for table in self._used for join in scope.paths[table]}
        for table, path in scope.paths.items():
            if table in needed:
                ours = path[-2].table if len(path) > 1 else scope.table
                pairs = [(self._column(Ref(ours, a)), self._column(Ref(table, b))) for a, b in path[-1].pairs.items()]
                on = exp.and_(*(exp.EQ(this=a, expression=b) for a, b in pairs), copy=False)
                select.append("joins", exp.Join(this=tables[table].node.copy(), on=on, side="LEFT"))
        return select.where(*filter(None, where), copy=False)

    def _column(self, ref: Ref) -> exp.Column:
        self._used.add(ref.table)
        return exp.column(ref.name, self._scope.tables[ref.table].node.this, quoted=True)

    def _kind(self, ref: Ref) -> str:
        own = self._scope.own(ref) or ref
        return self._scope.tables[own.table].kinds[own.name]


def _day(day: date) -> exp.Expr:
    return exp.cast(exp.Literal.string(day.isoformat()), "date", copy=False)
