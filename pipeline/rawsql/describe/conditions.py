"""Words for what limits a query's rows. A condition that has no wording of its own is still named."""

from collections.abc import Iterator, Sequence

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from pipeline.language import formats
from pipeline.rawsql.days import Days, finds_an_end, merged, tests_of_time
from pipeline.rawsql.describe.values import Wording
from pipeline.rawsql.lineage import Scan, branches, conjuncts, groups, own, row_conditions

SIGNS: dict[type, str] = {exp.GT: ">", exp.GTE: "≥", exp.LT: "<", exp.LTE: "≤", exp.EQ: "=", exp.NEQ: "≠"}


class Narrator(Wording):
    def conditions(self, scope: Scope) -> list[str]:
        """Of a query and of all that it reads from."""
        query = scope.expression
        if isinstance(query, exp.SetOperation):
            sides = [self.lineage.scope(side) for side in (query.this, query.expression)]
            if isinstance(query, exp.Union):
                return [*self._side_by_side(sides), *self._limits(query)]
            other = self.say("without" if isinstance(query, exp.Except) else "also", self.nested(query.expression))
            return [*self.conditions(sides[0]), other, *self._limits(query)]
        sources = list(self.lineage.sources(scope).values())
        results = [sub for column in query.expressions for sub in column.find_all(exp.Subquery)]
        inner = [source for source in sources if isinstance(source, Scope)]
        inner += [
            self.lineage.scope(sub)
            for sub in results
            if sub.find_ancestor(exp.Predicate, exp.Select) is query  # One inside a test is told with the test.
        ]
        tests = [test for test in row_conditions(query) if not self._joins_rows(test)]
        tests += [*conjuncts(query.args.get("having")), *conjuncts(query.args.get("qualify"))]
        alone = not any(isinstance(source, Scan) for source in sources)
        found = [*self._side_by_side(inner, alone), *self._all(tests), *self._undated(sources), *self._limits(query)]
        return list(dict.fromkeys(found))

    def nested(self, query: exp.Expr) -> str:
        scope = self.lineage.scope(query)
        select = branches(query)[0]
        what = self.listed(
            column for column in select.selects if not isinstance(column.unalias(), exp.Literal | exp.Star)
        )
        if finds_an_end(scope, self.lineage) and len(select.selects) == 1:
            what = self.say("last_day" if select.find(exp.Max) else "first_day")
            what += f", {self.say('per', self.listed(groups(select)))}" if groups(select) else ""
        conditions = "; ".join(self.conditions(scope))
        what = what or self._tables(scope)
        return f"{what} ({conditions})" if conditions else what

    def condition(self, node: exp.Expr) -> str:
        return ", ".join(self._all(conjuncts(node)))

    def _side_by_side(self, scopes: Sequence[Scope], alone: bool = True) -> list[str]:
        """What holds for only some of several subqueries is told with the name of what they give."""
        told = [(scope, self.conditions(scope)) for scope in scopes]
        common = [words for words in told[0][1] if all(words in other for _, other in told)] if told and alone else []
        parts = []
        for scope, conditions in told:
            if rest := [words for words in conditions if words not in common]:
                selects = branches(scope.expression)[0].selects if branches(scope.expression) else []
                figures = self.listed(column for column in selects if column.find(exp.AggFunc))
                parts.append(f"{figures or self._tables(scope)} ({'; '.join(rest)})")
        return [*parts, *common]

    def _tables(self, scope: Scope) -> str:
        sources = self.lineage.sources(scope).values()
        return ", ".join(
            dict.fromkeys(s.card.title_in(self.language) if isinstance(s, Scan) else self._tables(s) for s in sources)
        )

    def _undated(self, sources: Sequence[Scan | Scope]) -> Iterator[str]:
        dated = {scan for _, scan, _ in tests_of_time(self.lineage)}
        for scan in (source for source in sources if isinstance(source, Scan) and source not in dated):
            if scan.card.period != "optional" and not finds_an_end(scan.scope, self.lineage):
                yield (
                    self.say("all_time")
                    if len(sources) == 1
                    else self.say("is", scan.card.title_in(self.language), self.say("all_time"))
                )

    def _limits(self, query: exp.Expr) -> Iterator[str]:
        order = f" ({self.order(query.args['order'])})" if query.args.get("order") and query.args.get("limit") else ""
        for clause, note in (("offset", ""), ("limit", order)):
            if node := query.args.get(clause):
                yield self.say(clause, self.listed(filter(None, [node.expression or node.args.get("count")]))) + note

    def _joins_rows(self, test: exp.Expr) -> bool:
        """Whether it only pairs the rows of two sources, by namesake columns or by a join of the cards."""
        if not isinstance(test, exp.EQ | exp.NullSafeEQ):
            return False
        sides = [test.this, test.expression]
        if not all(isinstance(side, exp.Column) for side in sides) or sides[0].table == sides[1].table:
            return False
        left, right = (self.lineage.origin(side) for side in sides)
        if not left or not right:
            return self.value(sides[0]) == self.value(sides[1])
        tables = self.lineage.context.knowledge.tables
        return left.name == right.name or any(
            join.table == theirs.table and join.pairs.get(ours.name) == theirs.name
            for ours, theirs in ((left, right), (right, left))
            for join in tables[ours.table].card.joins
        )

    def _all(self, tests: Sequence[exp.Expr]) -> list[str]:
        dated, others = merged(tests, self.lineage)
        return [*map(self._test, others), *map(self._days, dated)]

    def _days(self, found: Days) -> str:
        spans = ", ".join(formats.period(span, self.language) for span in found.spans) or "—"
        # A bare period is that of the main date of a table that is asked about by period.
        main = found.column.name == found.scan.card.time and found.scan.card.period != "optional"
        return spans if main else self.say("is", self.lineage.column(found.column).title_in(self.language), spans)

    def _test(self, node: exp.Expr, negated: bool = False) -> str:
        node = node.unnest() if isinstance(node, exp.Paren) else node
        negated = negated != bool(node.args.get("negate"))
        if isinstance(node, exp.Not):
            return self._test(node.this, not negated)
        if named := self.filter(node):
            return self.say("no" if negated else "yes", named.title_in(self.language))
        if isinstance(node, exp.EQ | exp.NEQ | exp.Is) and isinstance(node.expression, exp.Boolean):
            return self._test(node.this, negated ^ isinstance(node, exp.NEQ) ^ (not node.expression.this))
        if isinstance(node, exp.Is) and isinstance(node.expression, exp.Null):
            return self.say("filled" if negated else "empty", self.value(node.this))
        if isinstance(node, exp.In) and node.args.get("query"):
            return self.say("not_among" if negated else "among", self.value(node.this), self.nested(node.args["query"]))
        if isinstance(node, exp.In) and node.expressions:
            return self.say(
                "is_not" if negated else "is", self.value(node.this), self._items(node.this, node.expressions)
            )
        if isinstance(node, exp.EQ | exp.NEQ | exp.NullSafeEQ | exp.NullSafeNEQ) and self.lineage.origin(node.this):
            key = "is_not" if negated != isinstance(node, exp.NEQ | exp.NullSafeNEQ) else "is"
            return self.say(key, self.value(node.this), self._items(node.this, [node.expression]))
        if isinstance(node, exp.Exists):
            return self.say("not_exists" if negated else "exists", self.nested(node.this))
        if isinstance(node, exp.Column):
            return self.say("no" if negated else "yes", self.value(node))
        return self.say("not", self._other(node)) if negated else self._other(node)

    def _items(self, side: exp.Expr, items: Sequence[exp.Expr]) -> str:
        """A code is told by its alias, and never spaced out like a quantity."""
        ref = self.lineage.origin(side)
        aliases = self.lineage.column(ref).aliases if ref else {}
        said = {str(code): words[0] for code, words in aliases.items() if words and not isinstance(code, str)}
        return ", ".join(said.get(i.name, i.name) if isinstance(i, exp.Literal) else self.value(i) for i in items)

    def _other(self, node: exp.Expr) -> str:
        if isinstance(node, exp.And):
            return self.condition(node)
        if isinstance(node, exp.Or):
            sides = (self.say("and").join(self._all(conjuncts(side))) for side in node.flatten())
            return f"({self.say('or').join(sides)})"
        if type(node) in SIGNS:
            return f"{self.value(node.this)} {SIGNS[type(node)]} {self.value(node.expression)}"
        if isinstance(node, exp.Between):
            return self.say("between", *(self.value(node.args[key]) for key in ("this", "low", "high")))
        if isinstance(node, exp.Like | exp.ILike):
            return self.say("like", self.value(node.this), self.value(node.expression).replace("%", "…"))
        if isinstance(node, exp.AggFunc):
            return self.value(node)
        return self.say("condition", self.listed(node.iter_expressions()) or self.listed(own(node, exp.Column)))
