"""Finds what every name refers to, and refuses a name that is hidden or unknown. The two look the same from outside.

It leaves a Reading on each reference to a warehouse table. It also renames each CTE, so that no engine can take one
for a table that has no card, and so that none can stand in for a table that a row condition reads.
"""

from collections.abc import Iterable
from dataclasses import replace
from itertools import count

from sqlglot import exp

from knowledge.knowledge import Knowledge
from pipeline.gate.columns import bind_column, bind_star, join_columns, whole_from
from pipeline.gate.engines import ENGINES
from pipeline.gate.outputs import CALLED, output_name
from pipeline.gate.refusal import Refused
from pipeline.gate.scopes import READING, Cte, Reading, Relation, Scope
from pipeline.gate.size import MAX_COLUMNS, MAX_CTES
from pipeline.gate.sources import find_source

BOUND = "bound"  # In the meta of each table and column that has been looked up.
LISTS = (exp.Order, exp.Ordered, exp.Group, exp.Distinct, exp.Rollup, exp.Cube, exp.GroupingSets, exp.Tuple, exp.Paren)
# The functions in FROM that give their columns names of their own.
FUNCTION_COLUMNS = {
    "numbers": ["number"],
    **{f"json{b}_each{text}": ["key", "value"] for b in ("", "b") for text in ("", "_text")},
    **{f"json{b}_array_elements{text}": ["value"] for b in ("", "b") for text in ("", "_text")},
}


def bind_names(tree: exp.Query, knowledge: Knowledge) -> None:
    _Binder(knowledge).query(tree, Scope()).exposed()
    # Syntax that the binder does not know must not carry a name past it.
    for node in tree.find_all(exp.Table, exp.Column):
        if not node.meta.pop(BOUND, False):
            raise Refused(f"{node.name} stands where a name is not allowed.")


class _Binder:
    def __init__(self, knowledge: Knowledge) -> None:
        self.knowledge = knowledge
        self.engine = ENGINES[knowledge.dialect]
        self.numbers = count(1)

    def query(self, node: exp.Expr, outer: Scope) -> Relation:
        """Binds a query and gives its output."""
        scope = self.with_ctes(node, outer).inner()
        if isinstance(node, exp.Select):
            return self.select(node, scope)
        if isinstance(node, exp.Values):
            self.expressions(node.expressions, scope)
            width = len(node.expressions[0].expressions) or 1
            return self.renamed(Relation([f"column{number + 1}" for number in range(width)]), node)
        if isinstance(node, exp.SetOperation):
            output, other = (self.query(side, scope).exposed() for side in (node.this, node.expression))
            scope.aliases = other.columns if self.engine.aliases_anywhere else ()
        elif isinstance(node, exp.Subquery):
            output = self.query(node.this, scope)
        else:
            raise Refused("Only a SELECT may run.")
        scope.relations.append(("", output))
        self.expressions(_clauses(node, "order", "limit", "offset"), scope)
        return output

    def with_ctes(self, node: exp.Expr, outer: Scope) -> Scope:
        clause = node.args.get("with_")
        if not clause:
            return outer
        ctes = dict(outer.ctes)
        scope = Scope(outer, ctes)
        for cte in clause.expressions:
            old = cte.args["alias"].this
            key, new = self.engine.key(old), self.new_name(old)
            body = cte.this.unnest()
            if clause.args.get("recursive") and isinstance(body, exp.Union):
                # The first branch gives the names. Binding changes a tree, so they are taken from a copy.
                first = self.query(body.this.copy(), self.with_ctes(body.copy(), scope))
                ctes[key] = Cte(new, self.renamed(first, cte))
            ctes[key] = Cte(new, self.renamed(self.query(cte.this, scope), cte))
            cte.args["alias"].set("this", new.copy())
        return scope

    def new_name(self, old: exp.Identifier) -> exp.Identifier:
        number = next(self.numbers)
        if number > MAX_CTES:
            raise Refused(f"The query has more than {MAX_CTES} CTEs.")
        return exp.to_identifier(f"cte{number}_{old.name}", quoted=old.quoted)

    def select(self, node: exp.Select, scope: Scope) -> Relation:
        source = node.args.get("from_")
        star = self.joined(self.source(source.this, scope) if source else [], node, scope)
        names: list[str] = []
        hidden: frozenset[str] = frozenset()
        if self.engine.aliases_anywhere:
            scope.aliases = names
        for column in node.expressions:
            if isinstance(column, exp.Star) or (isinstance(column, exp.Column) and column.is_star):
                column.meta[BOUND] = True
                taken = bind_star(column, star, scope, self.engine)
                names += taken.columns
                hidden |= taken.hidden
            else:
                self.expressions([column], scope)
                name = output_name(column, self.knowledge.dialect)
                names.append(self.engine.key(name) if name else "")
        if len(names) > MAX_COLUMNS:
            raise Refused(f"A SELECT has more than {MAX_COLUMNS} columns.")

        self.expressions(scope.conditions, scope)
        self.expressions(_clauses(node, "where", "having", "qualify", "windows", "limit", "offset"), scope)
        # A bare name in ORDER BY is first of all an output column; in GROUP BY, last of all.
        for item in _items(node, "order", "distinct"):
            if _is_bare(item) and self.engine.key(item.this) in names:
                item.meta[BOUND] = True
            else:
                self.expressions([item], replace(scope, aliases=names) if self.knowledge.dialect == "trino" else scope)
        for item in _items(node, "group"):
            key = self.engine.key(item.this) if _is_bare(item) else None
            if key in names and not scope.has(key) and not self.engine.aliases_anywhere:
                item.replace(exp.Literal.number(names.index(key) + 1))  # No unknown column can stand in for a place.
            else:
                self.expressions([item], scope)

        output = Relation(names, hidden)
        by_position = any(isinstance(item, exp.Literal) for item in _items(node, "order", "group"))
        return output.exposed() if node.args.get("distinct") or by_position else output

    def joined(self, star: list[str], node: exp.Expr, scope: Scope) -> list[str]:
        """Adds a node's joins to the scope. Takes and gives the columns that a star stands for."""
        for join in node.args.get("joins") or ():
            scope.conditions += _clauses(join, "on")
            split = len(scope.relations)
            right = self.source(join.this, scope)
            star = join_columns(join, star, right, scope.relations[:split], scope.relations[split:], self.engine)
        return star

    def source(self, node: exp.Expr, scope: Scope) -> list[str]:
        """Adds one item of FROM to the scope, and gives its columns."""
        node.meta[BOUND] = True
        alias = node.args.get("alias")
        name = alias.this if alias else None
        if isinstance(node, exp.Subquery) and _is_bracketed_join(node):
            if not alias:
                return self.joined(self.source(node.this, scope), node, scope)
            inside = Scope(scope.outer, scope.ctes)
            relation = whole_from(self.source(node.this, inside), inside)
            self.expressions(inside.conditions, inside)
        elif isinstance(node, exp.Table) and isinstance(node.this, exp.Identifier):
            self.expressions(_clauses(node, "sample"), Scope(scope.outer, scope.ctes))
            name = name or node.this
            relation = self.table(node, scope)
        elif isinstance(node, exp.Subquery | exp.Values):
            # Without LATERAL it does not see its neighbours.
            relation = self.query(node, Scope(scope.outer, scope.ctes))
        elif isinstance(node, exp.Lateral) and isinstance(node.this, exp.Subquery):
            relation = self.query(node.this, scope)
        else:
            relation, name = self.function(node, name, scope)
        relation = self.renamed(relation, node)
        scope.relations.append((self.engine.key(name) if name else "", relation))
        return self.joined(list(relation.columns), node, scope)

    def table(self, node: exp.Table, scope: Scope) -> Relation:
        cte = None if node.db or node.catalog else scope.ctes.get(self.engine.key(node.this))
        if cte:
            if not node.alias:
                node.set("alias", exp.TableAlias(this=node.this.copy()))
            node.set("this", cte.name.copy())
            return cte.relation
        source = find_source(node, self.knowledge)
        reading = node.meta[READING] = Reading(source)
        return Relation(source.columns, source.hidden, reading)

    def function(
        self, node: exp.Expr, alias: exp.Identifier | None, scope: Scope
    ) -> tuple[Relation, exp.Identifier | str]:
        """A function in FROM, such as generate_series, and the name that it goes by."""
        call = node.this if isinstance(node, exp.Table | exp.Lateral) else node
        if not isinstance(call, exp.Func) or node.args.get("db"):
            raise Refused("FROM takes tables, subqueries, VALUES, and functions without a schema.")
        self.expressions([call], scope)
        spelt = call.name.lower() if isinstance(call, exp.Anonymous) else "generate_series"
        name = "unnest" if isinstance(call, exp.Unnest) else call.meta.get(CALLED, spelt)
        alias = alias or (call.args["alias"].this if call.args.get("alias") else None)
        column = self.engine.key(alias) if alias and self.knowledge.dialect == "postgres" else name
        relation = self.renamed(Relation(FUNCTION_COLUMNS.get(name, [column])), call)
        if counter := call.args.get("offset") or node.args.get("ordinality"):
            counter = counter if isinstance(counter, exp.Identifier) else "ordinality"
            relation = Relation([*relation.columns, self.engine.key(counter)])
        return relation, alias or name

    def renamed(self, relation: Relation, node: exp.Expr) -> Relation:
        """Applies the list of column names that an alias may have."""
        alias = node.args.get("alias")
        if not (alias and alias.columns):
            return relation
        if not all(isinstance(name, exp.Identifier) for name in alias.columns):
            raise Refused("An alias may list only the names of columns.")
        names = [self.engine.key(name) for name in alias.columns]
        rest = list(relation.exposed().columns)[len(names) :]
        return Relation([*names, *rest])

    def expressions(self, nodes: Iterable[exp.Expr], scope: Scope) -> None:
        pending = list(nodes)
        while pending:
            node = pending.pop()
            if isinstance(node, exp.Column):
                node.meta[BOUND] = True
                bind_column(node, scope, self.engine)
            elif isinstance(node, exp.Query | exp.Values):
                output = self.query(node, scope)
                if not isinstance(node.parent, exp.Exists):
                    output.exposed()
            elif isinstance(node, exp.Table):
                raise Refused("A table may be named only in FROM or JOIN.")
            elif isinstance(node, exp.Star) and not isinstance(node.parent, exp.Count):
                raise Refused("A * may stand only in the SELECT list and in count(*).")
            else:
                pending.extend(node.iter_expressions())


def _clauses(node: exp.Expr, *names: str) -> list[exp.Expr]:
    return [child for child in node.iter_expressions() if child.arg_key in names]


def _items(node: exp.Select, *clauses: str) -> list[exp.Expr]:
    """The expressions that clauses such as ORDER BY list."""
    items, pending = [], _clauses(node, *clauses)
    while pending:
        item = pending.pop()
        is_row = isinstance(item, exp.Tuple) and isinstance(item.find_ancestor(exp.Order, exp.Select), exp.Order)
        if isinstance(item, LISTS) and not is_row:
            pending.extend(item.iter_expressions())
        else:
            items.append(item)
    return items


def _is_bare(node: exp.Expr) -> bool:
    return isinstance(node, exp.Column) and not node.table and isinstance(node.this, exp.Identifier)


def _is_bracketed_join(node: exp.Subquery) -> bool:
    inner = node.this
    if isinstance(inner, exp.Subquery):
        return bool(inner.alias or inner.args.get("joins")) or _is_bracketed_join(inner)
    return isinstance(inner, exp.Table) and not isinstance(inner.this, exp.Values)
