"""The cards' SQL, as the model is shown it and as it is recognised in a query."""

from collections.abc import Hashable

from sqlglot import exp

from knowledge.cards import Filter, Metric
from knowledge.knowledge import Knowledge
from knowledge.tables import Ref, Tables, card_sql
from warehouse.translate import Tree, translate


def metric_tree(ref: Ref, tables: Tables) -> exp.Expr | None:
    """One aggregate expression, unless the metric is worked out from those of other tables."""
    metric = tables[ref.table].card.metrics[ref.name]
    if metric.sql:
        return card_sql(metric.sql)
    tree = exp.paren(card_sql(metric.formula or ""))
    for column in list(tree.find_all(exp.Column)):
        part = None if column.table not in ("", ref.table) else metric_tree(Ref(ref.table, column.name), tables)
        if part is None:
            return None
        column.replace(exp.paren(part) if isinstance(part, exp.Binary) else part)
    return tree.unnest()


def with_parts(ref: Ref, tables: Tables) -> list[Ref]:
    """A metric, and those that its formula needs."""
    formula = tables[ref.table].card.metrics[ref.name].formula
    parts = [Ref(c.table or ref.table, c.name) for c in card_sql(formula).find_all(exp.Column)] if formula else []
    return [ref, *(needed for part in parts for needed in with_parts(part, tables))]


def for_engine(tree: Tree, knowledge: Knowledge) -> Tree:
    """From a card's spelling to the warehouse's. It changes the tree."""
    names = {column.name for column in tree.find_all(exp.Column)}
    kinds = {name: table.kinds[name] for table in knowledge.tables.values() for name in names & table.kinds.keys()}
    return translate(tree, knowledge.dialect, kinds)


def bare(node: exp.Expr) -> exp.Expr:
    """Without what only guards arithmetic: brackets, casts to fractions, `* 1.0`, NULLIF(x, 0) and COALESCE(x, 0)."""
    if isinstance(node, exp.Mul) and 1 in (_number(node.this), _number(node.expression)):
        return bare(node.expression if _number(node.this) == 1 else node.this)
    guards = (
        isinstance(node, exp.Paren | exp.Alias)
        or (isinstance(node, exp.Cast) and node.to.is_type(*exp.DataType.REAL_TYPES))
        or (isinstance(node, exp.Nullif) and _number(node.expression) == 0)
        or (isinstance(node, exp.Coalesce) and [_number(other) for other in node.expressions] == [0])
    )
    return bare(node.this) if guards else node


def outline(node: exp.Expr) -> Hashable:
    """Equal for two spellings of one formula."""
    node = bare(node)
    if isinstance(node, exp.Column):
        return node.name.lower()
    if isinstance(node, exp.Literal):
        return node.is_string, node.name if node.is_string else _number(node)
    plain = tuple(str(node.args.get(key)) for key in ("this", "negate") if not isinstance(node.args.get(key), exp.Expr))
    return node.key, plain, tuple(outline(child) for child in node.iter_expressions())


def _metrics_by_outline(knowledge: Knowledge) -> dict[Hashable, list[tuple[Ref, Metric]]]:
    found: dict[Hashable, list[tuple[Ref, Metric]]] = {}
    for key, table in knowledge.tables.items():
        for name, metric in table.card.metrics.items():
            if tree := metric_tree(Ref(key, name), knowledge.tables):
                found.setdefault(outline(tree), []).append((Ref(key, name), metric))
    return found


def _filters_by_outline(knowledge: Knowledge) -> dict[Hashable, list[tuple[Ref, Filter]]]:
    found: dict[Hashable, list[tuple[Ref, Filter]]] = {}
    for key, table in knowledge.tables.items():
        for name, condition in table.card.filters.items():
            found.setdefault(outline(card_sql(condition.sql)), []).append((Ref(key, name), condition))
    return found


def metrics_like(node: exp.Expr, knowledge: Knowledge) -> list[tuple[Ref, Metric]]:
    return knowledge.derived(_metrics_by_outline).get(outline(node), [])


def filters_like(node: exp.Expr, knowledge: Knowledge) -> list[tuple[Ref, Filter]]:
    return knowledge.derived(_filters_by_outline).get(outline(node), [])


def _number(node: exp.Expr) -> float | None:
    return float(node.name) if isinstance(node, exp.Literal) and not node.is_string else None
