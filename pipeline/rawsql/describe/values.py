"""Words for an expression that gives a value."""

from abc import ABC, abstractmethod
from collections.abc import Iterable

from sqlglot import exp

from knowledge.cards import Filter, Metric
from pipeline.language import formats
from pipeline.language.texts import Texts
from pipeline.rawsql.days import constant, grain_of, uncast
from pipeline.rawsql.formulas import bare, filters_like, metrics_like
from pipeline.rawsql.lineage import Lineage, Scan, branches, groups, own

texts = Texts("pipeline.rawsql")

SIGNS: dict[type, str] = {exp.Add: "+", exp.Sub: "−", exp.Mul: "×", exp.Div: "/"}
RANKS = (exp.Rank, exp.DenseRank, exp.RowNumber)
CALLS: dict[type, str] = {
    exp.Sum: "sum",
    exp.Avg: "avg",
    exp.Min: "min",
    exp.Max: "max",
    exp.Median: "median",
    exp.Count: "count",
    exp.LogicalOr: "any",
    exp.LogicalAnd: "all",
    exp.Lag: "previous",
    exp.Lead: "next",
}


class Wording(ABC):
    def __init__(self, lineage: Lineage) -> None:
        self.lineage = lineage
        self.knowledge = lineage.context.knowledge
        self.language = lineage.context.language

    @abstractmethod
    def condition(self, node: exp.Expr) -> str: ...

    @abstractmethod
    def nested(self, query: exp.Expr) -> str:
        """What a subquery gives, with its conditions."""

    def say(self, key: str, *parts: str) -> str:
        return str(texts.entry(key, self.language)).format(*parts)

    def listed(self, nodes: Iterable[exp.Expr]) -> str:
        return ", ".join(dict.fromkeys(map(self.value, nodes)))

    def value(self, node: exp.Expr) -> str:
        node = bare(node)
        if metric := self.metric(node):
            return metric.title_in(self.language)
        if ref := self.lineage.origin(node):
            return self.lineage.column(ref).title_in(self.language)
        if isinstance(node, exp.Column):
            return "; ".join(dict.fromkeys(map(self.value, self.lineage.definitions(node)))) or "…"
        if moment := constant(node, self.lineage.context.today):
            return formats.moment(moment, None, self.language)
        if type(node) in SIGNS:
            return f"{self._operand(node.this)} {SIGNS[type(node)]} {self._operand(node.expression)}"
        if isinstance(node, exp.Predicate | exp.Connector | exp.Not):
            return self.condition(node)
        if isinstance(node, exp.Subquery | exp.Select):
            # The conditions of one that stands among the results are told with those of the whole query.
            shown = not isinstance(node.find_ancestor(exp.Predicate, exp.Select), exp.Predicate)
            return self.value(branches(node)[0].selects[0]) if shown else self.nested(node)
        return self._call(node) or self._plain(node)

    def metric(self, node: exp.Expr) -> Metric | None:
        found = () if isinstance(node, exp.Column | exp.Literal) else metrics_like(node, self.knowledge)
        return next((metric for ref, metric in found if self._is_over(node, ref.table)), None)

    def filter(self, node: exp.Expr) -> Filter | None:
        found = filters_like(node, self.knowledge)
        return next((condition for ref, condition in found if self._is_over(node, ref.table)), None)

    def _is_over(self, node: exp.Expr, table: str) -> bool:
        """Whether a formula is taken over a table's own rows, and not over a namesake's or a subquery's totals."""
        columns = list(own(node, exp.Column))
        if not columns:
            sources = list(self.lineage.sources(self.lineage.scope(node)).values())
            return len(sources) == 1 and isinstance(sources[0], Scan) and sources[0].card.table == table
        origins = [self.lineage.origin(column) for column in columns]
        return all(origins) and any(ref and ref.table == table for ref in origins)

    def _operand(self, node: exp.Expr) -> str:
        inner = bare(self.lineage.resolve(bare(node)))
        simple = type(inner) not in SIGNS or self.metric(inner)
        chained = isinstance(inner, exp.Mul) and node.arg_key == "this"
        return self.value(node) if simple or chained else f"({self.value(node)})"

    def _call(self, node: exp.Expr) -> str | None:
        if isinstance(node, exp.Window):
            return self._window(node)
        if isinstance(node, exp.Filter):
            return f"{self.value(node.this)} ({self.condition(node.expression.this)})"
        if isinstance(node, exp.WithinGroup | exp.PercentileCont | exp.Quantile):
            within = isinstance(node, exp.WithinGroup)
            what = self.listed(order.this for order in node.expression.expressions) if within else self.value(node.this)
            share = (node.this if within else node).find(exp.Literal)
            level = share.name if share else ""
            return self.say("median", what) if level == "0.5" else self.say("percentile", what, level)
        return self._aggregate(node) if type(node) in CALLS else None

    def _aggregate(self, node: exp.Expr) -> str:
        distinct = isinstance(node.this, exp.Distinct)
        arguments = node.this.expressions if distinct else [node.this]
        if node.this is None or isinstance(node.this, exp.Star | exp.Literal):
            return self._row_count(node)
        argument, note = arguments[0], ""
        case = bare(argument)
        if isinstance(case, exp.Case) and not case.this and len(case.args["ifs"]) == 1:
            default = case.args.get("default")
            if default is None or isinstance(default, exp.Null) or (isinstance(node, exp.Sum) and default.name == "0"):
                argument, note = case.args["ifs"][0].args["true"], f" ({self.condition(case.args['ifs'][0].this)})"
        if (
            note
            and isinstance(argument, exp.Literal)
            and argument.name == "1"
            and isinstance(node, exp.Sum | exp.Count)
        ):
            return self._row_count(node) + note
        whole = type(node)(this=exp.Distinct(expressions=[argument.copy()]) if distinct else argument.copy())
        for (table, _), metric in metrics_like(whole, self.knowledge) if note else ():
            if self._is_over(argument, table):
                return metric.title_in(self.language) + note
        if isinstance(node, exp.Sum) and isinstance(bare(self.lineage.resolve(argument)), exp.Sum):
            return self.value(argument) + note
        key = "distinct" if distinct and isinstance(node, exp.Count) else CALLS[type(node)]
        return self.say(key, self._per(argument) if len(arguments) == 1 else self.listed(arguments)) + note

    def _per(self, node: exp.Expr) -> str:
        """An aggregate of totals depends on what each total was taken over."""
        inner = self.lineage.resolve(node)
        scope = self.lineage.scope(inner)
        keys = groups(scope.expression) if scope is not self.lineage.scope(node) and inner.find(exp.AggFunc) else []
        return f"{self.value(node)} ({self.say('per', self.listed(keys))})" if keys else self.value(node)

    def _row_count(self, node: exp.Expr) -> str:
        source = next(iter(self.lineage.sources(self.lineage.scope(node)).values()), None)
        if isinstance(source, Scan):
            return self.say("count", source.card.title_in(self.language))
        keys = groups(source.expression) if source else []
        return self.say("count", self.listed(keys)) if keys else self.say("rows")

    def _window(self, node: exp.Window) -> str:
        order, spec = node.args.get("order"), node.args.get("spec")
        notes = [self.say("per", self.listed(keys))] if (keys := node.args.get("partition_by")) else []
        if isinstance(node.this, RANKS):
            words, notes = self.say("rank"), [*([self.order(order)] if order else []), *notes]
        elif isinstance(node.this, exp.Lag | exp.Lead) or (keys and not order):
            words = self.value(node.this)
        else:
            moving = spec and spec.text("start").upper() != "UNBOUNDED"
            words = self.say("moving" if moving else "running" if order else "overall", self.value(node.this))
        return f"{words} ({'; '.join(notes)})" if notes else words

    def order(self, order: exp.Expr) -> str:
        keys = ((key.args.get("desc"), self.value(key.this)) for key in order.expressions)
        return "; ".join(self.say("descending" if descending else "ascending", words) for descending, words in keys)

    def _plain(self, node: exp.Expr) -> str:
        if isinstance(node, exp.Literal):
            return node.name if node.is_string or len(node.name) < 5 else self._number(node.name)
        if isinstance(node, exp.Neg):
            return f"−{self._operand(node.this)}"
        if isinstance(node, exp.Case):
            subject = f"{self.value(node.this)}: " if node.this else ""
            words = self.value if node.this else self.condition
            cases = [self.say("when", subject + words(c.this), self.value(c.args["true"])) for c in node.args["ifs"]]
            rest = [self.say("otherwise", self.value(default))] if (default := node.args.get("default")) else []
            return f"({'; '.join(cases + rest)})"
        part = node.name.lower() if isinstance(node, exp.Extract) else grain_of(node)
        if title := texts.entry("parts", self.language).get(part):
            return str(title)
        if isinstance(node, exp.Round) or uncast(node) is not node:
            return self.value(node.this)
        if isinstance(node, exp.Interval | exp.Var | exp.Boolean | exp.Null):
            return " ".join(filter(None, (node.name or str(node.this), node.text("unit")))).lower()
        if isinstance(node, exp.CurrentTimestamp):
            return self.say("now")
        parts = [child for child in node.iter_expressions() if not isinstance(child, exp.DataType | exp.Identifier)]
        return self.say("formula", self.listed(parts) or "…")

    def _number(self, digits: str) -> str:
        """Exactly, since it may be a bound."""
        return f"{int(digits):,}".replace(",", "\N{NO-BREAK SPACE}") if digits.isdigit() else digits
