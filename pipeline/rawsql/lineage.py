"""A query with each of its columns traced to the card that it comes from."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

from sqlglot import exp
from sqlglot.errors import SqlglotError
from sqlglot.optimizer.qualify_columns import qualify_columns
from sqlglot.optimizer.qualify_tables import qualify_tables
from sqlglot.optimizer.scope import Scope, traverse_scope
from sqlglot.schema import MappingSchema

from knowledge.cards import Card, Column
from knowledge.tables import Ref, Table
from pipeline.gate import Refused
from pipeline.gate.engines import ENGINES
from pipeline.turn.context import Context

Node = TypeVar("Node", bound=exp.Expr)


@dataclass(frozen=True, eq=False)
class Scan:
    """One read of a card's table."""

    table: Table
    alias: str
    scope: Scope

    @property
    def card(self) -> Card:
        return self.table.card


class Lineage:
    """Works on a copy in which names are lower case, columns are qualified, and aliases and stars are expanded."""

    def __init__(self, tree: exp.Query, context: Context) -> None:
        self.context = context
        tree = tree.copy()
        if ENGINES[context.knowledge.dialect].quoted_text:
            _read_quoted_text(tree, context)
        for identifier in tree.find_all(exp.Identifier):
            identifier.set("this", identifier.name.lower())
        self._tables = self._number_tables(tree)
        columns = {name: {c.lower(): "unknown" for c in table.columns} for name, table in self._tables.items()}
        try:
            schema = MappingSchema(dict(columns), normalize=False)
            self.tree = qualify_columns(qualify_tables(tree), schema, allow_partial_qualification=True)
            self.scopes = traverse_scope(self.tree)
        except SqlglotError as error:
            raise Refused(str(error)) from error
        self._scope_of = {id(scope.expression): scope for scope in self.scopes}
        self._names = {table: {name.lower(): name for name in table.columns} for table in self._tables.values()}
        self._origins: dict[int, tuple[exp.Expr, Ref | None]] = {}

    def _number_tables(self, tree: exp.Query) -> dict[str, Table]:
        """Gives each card's table a plain name that no other shares, whatever its schema."""
        found = {}
        known = self.context.knowledge.tables.values()
        for node in [source for scope in traverse_scope(tree) for source in scope.sources.values()]:
            if not isinstance(node, exp.Table):
                continue
            namesakes = [table for table in known if table.node.name.lower() == node.name]
            for table in [table for table in namesakes if table.node.db.lower() == node.db] or namesakes[:1]:
                name = f"card {table.card.table}".lower()
                found[name] = table
                if not node.alias:
                    node.set("alias", exp.TableAlias(this=node.this.copy()))
                for part, value in (("this", exp.to_identifier(name)), ("db", None), ("catalog", None)):
                    node.set(part, value)
        return found

    @cached_property
    def scans(self) -> list[Scan]:
        return [
            Scan(self._tables[source.name], alias, scope)
            for scope in self.scopes
            for alias, (_, source) in scope.selected_sources.items()
            if isinstance(source, exp.Table) and source.name in self._tables
        ]

    @cached_property
    def tested(self) -> list[tuple[exp.Expr, Scan, Ref]]:
        """Every comparison, with each column that it rests on."""
        return [(test, *root) for test in self.tree.find_all(exp.Predicate) for root in self.roots(test)]

    def scope(self, node: exp.Expr) -> Scope:
        """Of the query that a node is, or stands in."""
        inner: exp.Expr | None = node.unnest() if isinstance(node, exp.Subquery) else node
        while inner is not None and id(inner) not in self._scope_of:
            inner = inner.parent
        return self._scope_of[id(inner)] if inner else self.scopes[-1]

    def sources(self, scope: Scope) -> dict[str, Scan | Scope]:
        """What a query reads from, by alias. A recursive query's reference to itself is left out."""
        scans = {scan.alias: scan for scan in self.scans if scan.scope is scope}
        return {
            alias: scans.get(alias) or self._behind_lateral(source)  # type: ignore[arg-type]
            for alias, (_, source) in scope.selected_sources.items()
            if alias in scans or source in self.scopes
        }

    def _behind_lateral(self, scope: Scope) -> Scope:
        node = scope.expression
        return self.scope(node.this) if isinstance(node, exp.Lateral) and isinstance(node.this, exp.Subquery) else scope

    def source(self, column: exp.Column) -> Scan | Scope | None:
        scope: Scope | None = self.scope(column)
        while scope and column.table not in scope.selected_sources:
            scope = scope.parent
        return self.sources(scope).get(column.table) if scope else None

    def definitions(self, column: exp.Column) -> list[exp.Expr]:
        """What a subquery's column, or an alias in ORDER BY, stands for: one expression for each side of a union."""
        source = self.source(column) if column.table else self.scope(column)
        if not isinstance(source, Scope) or not isinstance(source.expression, exp.Query):
            return []
        names = [select.alias_or_name for select in source.expression.selects]
        if column.name not in names:
            return []
        found = [branch.selects[names.index(column.name)] for branch in branches(source.expression)]
        return [select.unalias() for select in found if not any(node is column for node in select.walk())]

    def resolve(self, node: exp.Expr) -> exp.Expr:
        """The expression behind brackets, aliases and subqueries' columns."""
        node = node.unalias()
        if isinstance(node, exp.Paren):
            return self.resolve(node.this)
        definitions = self.definitions(node) if isinstance(node, exp.Column) else []
        return self.resolve(definitions[0]) if definitions else node

    def origin(self, node: exp.Expr) -> Ref | None:
        """The card's column, if the expression is one and nothing more."""
        if id(node) not in self._origins:
            self._origins[id(node)] = node, self._origin(node)  # The node is held, so that its id stays its own.
        return self._origins[id(node)][1]

    def _origin(self, node: exp.Expr) -> Ref | None:
        node = self.resolve(node)
        if isinstance(node, exp.Coalesce):  # As USING leaves it.
            origins = [self.origin(part) for part in (node.this, *node.expressions)]
            return origins[0] if all(origins) and len({ref.name for ref in origins if ref}) == 1 else None
        scan = self.source(node) if isinstance(node, exp.Column) else None
        name = self._names[scan.table].get(node.name) if isinstance(scan, Scan) else None
        return Ref(scan.card.table, name) if isinstance(scan, Scan) and name else None

    def roots(self, node: exp.Expr) -> Iterator[tuple[Scan, Ref]]:
        """Every card's column that an expression is worked out from, leaving aside queries nested in it."""
        for column in own(node, exp.Column):
            if isinstance(scan := self.source(column), Scan) and (ref := self.origin(column)):
                yield scan, ref
            for definition in self.definitions(column):
                yield from self.roots(definition)

    def column(self, ref: Ref) -> Column:
        return self.context.knowledge.tables[ref.table].columns[ref.name]

    def kind(self, ref: Ref) -> str:
        return self.context.knowledge.tables[ref.table].kinds[ref.name]


def _read_quoted_text(tree: exp.Query, context: Context) -> None:
    """To SQLite a name in double quotes that names nothing is a text, and it must be checked like any other."""
    names = {name.lower() for table in context.knowledge.tables.values() for name in table.columns}
    names |= {name.name.lower() for name in tree.find_all(exp.Identifier) if not isinstance(name.parent, exp.Column)}
    for column in list(tree.find_all(exp.Column)):
        if not column.table and column.this.args.get("quoted") and column.name.lower() not in names:
            column.replace(exp.Literal.string(column.name))


def own(node: exp.Expr, kind: type[Node]) -> Iterator[Node]:
    """The nodes of a kind, outside nested queries."""
    nodes = node.walk(bfs=False, prune=lambda inner: inner is not node and isinstance(inner, exp.Query | exp.With))
    return (inner for inner in nodes if isinstance(inner, kind) and not isinstance(node, exp.Subquery))


def branches(query: exp.Expr) -> list[exp.Select]:
    query = query.unnest()
    if isinstance(query, exp.SetOperation):
        return [*branches(query.this), *branches(query.expression)]
    return [query] if isinstance(query, exp.Select) else []


def conjuncts(condition: exp.Expr | None) -> list[exp.Expr]:
    while isinstance(condition, exp.Paren | exp.Where | exp.Having | exp.Qualify):
        condition = condition.this
    if isinstance(condition, exp.And):
        return [*conjuncts(condition.this), *conjuncts(condition.expression)]
    return [condition] if condition else []


def row_conditions(select: exp.Expr) -> list[exp.Expr]:
    """What WHERE and the joins ask of a row."""
    clauses = [select.args.get("where"), *(join.args.get("on") for join in select.args.get("joins") or ())]
    return [condition for clause in clauses for condition in conjuncts(clause)]


def groups(select: exp.Expr) -> list[exp.Expr]:
    group = select.args.get("group")
    if group and group.args.get("all"):
        return [column.unalias() for column in select.expressions if not any(aggregates(column))]
    return list(group.expressions) if group else []


def aggregates(node: exp.Expr) -> Iterator[exp.AggFunc]:
    """Those that fold rows, as a window function does not."""
    for call in own(node, exp.AggFunc):
        outer = call.parent if isinstance(call.parent, exp.Filter | exp.IgnoreNulls) else call
        if not (isinstance(outer.parent, exp.Window) and outer.arg_key == "this"):
            yield call


def amounts(node: exp.Expr) -> Iterator[exp.Column]:
    """The columns that give an expression its value, as opposed to those that only choose a branch of it."""
    if isinstance(node, exp.Column):
        yield node
    elif not isinstance(node, exp.Query | exp.Predicate):
        for child in node.iter_expressions():
            if not (isinstance(node, exp.If | exp.Case) and child.arg_key == "this"):
                yield from amounts(child)
