"""Builds and runs the queries by which one card is checked."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.tables import Table, card_sql
from pipeline.gate import approve
from warehouse.fetch import fetch
from warehouse.protocol import Limits, Row, Warehouse
from warehouse.translate import translate

TRIAL_ROWS = 10_000

Problem = tuple[str, bool] | None  # A cause, and whether it is fatal.
Attempt = tuple[str, Callable[[], Awaitable[Problem]]]  # A key of the card, and how to try it.


@dataclass(frozen=True)
class Trial:
    table: Table
    knowledge: Knowledge
    warehouse: Warehouse
    seconds: float

    def column(self, name: str, table: str = "") -> exp.Column:
        return exp.column(name, (self.knowledge.tables[table] if table else self.table).alias, quoted=True)

    def sql(self, text: str) -> exp.Expr:
        """A card's expression, with each column tied to its table. A subquery has tables of its own."""
        tree = exp.paren(card_sql(text), copy=False)
        for node in list(tree.walk(prune=lambda node: isinstance(node, exp.Query))):
            if isinstance(node, exp.Column):
                node.replace(self.column(node.name, node.table))
        return tree

    def select(self, *columns: exp.Expr, where: exp.Expr | None = None) -> exp.Select:
        """From the table, joined with whichever tables the columns and the condition name."""
        select = exp.select(*columns).from_(self.table.node.copy()).where(where)
        tables, paths = self.knowledge.tables, self.knowledge.scope(self.table.card.table).paths
        named = {column.table for column in select.find_all(exp.Column)}
        needed = {join.table for name, path in paths.items() if tables[name].alias.name in named for join in path}
        for name, path in paths.items():
            if name in needed:
                ours = path[-2].table if path[1:] else ""
                pairs = (self.column(a, ours).eq(self.column(b, name)) for a, b in path[-1].pairs.items())
                select = select.join(tables[name].node.copy(), on=exp.and_(*pairs), join_type="left")
        return select

    async def first_rows(self, select: exp.Select) -> Sequence[Row]:
        """The result over only the first rows of the table."""
        used = {column.name for column in select.find_all(exp.Column)}
        needed = [name for name in self.table.columns if name in used] or list(self.table.columns)[:1]
        head = exp.select(*map(self.column, needed)).from_(self.table.node.copy()).limit(TRIAL_ROWS)
        return await self.rows(select.from_(head.subquery(exp.TableAlias(this=self.table.alias))))

    async def rows(self, select: exp.Expr) -> Sequence[Row]:
        assert isinstance(select, exp.Query)
        read = {table.name for table in select.find_all(exp.Table)}
        tables = [table for table in self.knowledge.tables.values() if table.node.name in read]
        kinds = {name: kind for table in tables for name, kind in table.kinds.items()}
        return await self.fetch(approve(translate(select, self.knowledge.dialect, kinds), self.knowledge).sql)

    async def fetch(self, sql: str) -> Sequence[Row]:
        return (await fetch(self.warehouse, sql, Limits(seconds=self.seconds, rows=TRIAL_ROWS))).rows


def count() -> exp.Count:
    return exp.Count(this=exp.Star())
