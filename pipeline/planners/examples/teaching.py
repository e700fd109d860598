"""What an admin is told of an example: what it will answer, and whether it changes the meaning of a metric."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from knowledge.additions import Redefinition
from knowledge.cards import Example
from knowledge.examples import within_rights
from knowledge.period import moved_back, previous_distance
from knowledge.tables import card_sql
from pipeline.gate import Refused
from pipeline.link.mentions import Mention
from pipeline.planners.examples.matching import reading_of
from pipeline.planners.examples.refilling import refilled
from pipeline.query import ColumnKey, Measure, Query
from pipeline.rawsql.formulas import bare, metrics_like
from pipeline.rawsql.lineage import Lineage, aggregates, conjuncts
from pipeline.turn.context import Context


def free_parts(example: Example, context: Context) -> list[str] | None:
    """The words of its question that may be changed for others. None if it cannot answer even that question."""
    knowledge, old = context.knowledge, reading_of(example, context)
    if not old or not within_rights([example], knowledge.tables, knowledge.values):
        return None

    def is_served(was: Mention, now: Mention) -> bool:
        return bool(refilled(example, old, tuple(now if it is was else it for it in old), context))

    if not is_served(old[0], old[0]):
        return None
    return [was.text for was in old if any(is_served(was, now) for now in _others(was, context))]


def _others(mention: Mention, context: Context) -> Iterator[Mention]:
    if (period := mention.period) and not period.is_open:
        yield replace(mention, period=moved_back(period, previous_distance(period)))
    elif mention.kind == "number" and mention.number is not None:
        yield replace(mention, number=mention.number + 1, text=f"{mention.number + 1:.0f}")
    for hit in mention.hits if mention.kind == "value" else ():
        other = next((it for it in context.knowledge.values.of(hit.column) if it != hit.value), None)
        yield from [] if other is None else [replace(mention, hits=(hit._replace(value=other, fit="whole"),))]


def redefinition(asked: Query, example: Example, context: Context) -> Redefinition | None:
    """`asked` is the query that the example corrects. It must show one metric, and the example one figure."""
    match asked.show:
        case [Measure(ref=ref, how="metric")] if context.knowledge.tables[ref.table].card.metrics[ref.name].sql:
            pass
        case _:
            return None
    tree = card_sql(example.sql)
    try:
        lineage = Lineage(tree, context) if isinstance(tree, exp.Select) else None
    except Refused:
        return None
    figures = [bare(it) for it in lineage.tree.selects if any(aggregates(it))] if lineage else []
    if not lineage or len(figures) != 1 or len(lineage.scopes) != 1 or figures[0].find(exp.Window, exp.Filter):
        return None
    added = list(_added_conditions(asked, example, lineage))
    if any(it.table != ref.table for node in (*figures, *added) for _, it in lineage.roots(node)):
        return None
    # Another of the card's metrics means that the question was misread, and not that this one is wrong.
    alike = {it for it, _ in metrics_like(figures[0], context.knowledge) if it.table == ref.table}
    if alike and not (added and ref in alike):
        return None
    sql = _limited(_in_card_names(figures[0], lineage), [_in_card_names(test, lineage) for test in added])
    return Redefinition(table=ref.table, name=ref.name, sql=sql.sql("postgres"))


def _added_conditions(asked: Query, example: Example, lineage: Lineage) -> Iterator[exp.Expr]:
    """Those on columns that are no dates, and that neither the question nor its first query speaks of."""
    reading, knowledge = reading_of(example, lineage.context), lineage.context.knowledge
    spoken = {hit.column.name for it in reading for hit in it.hits}
    spoken |= {name.ref.name for it in reading for name in it.names if name.kind not in ("metric", "measure")}
    spoken |= {it.key.ref.name for it in asked.where if isinstance(it.key, ColumnKey)}
    named = (name.ref for it in reading for name in it.names if name.kind == "filter")
    filters = (card_sql(knowledge.tables[ref.table].card.filters[ref.name].sql) for ref in named)
    spoken |= {column.name for tree in filters for column in tree.find_all(exp.Column)}
    for test in conjuncts(lineage.tree.args.get("where")):
        if not any(ref.name in spoken or lineage.column(ref).role == "time" for _, ref in lineage.roots(test)):
            yield test


def _in_card_names(node: exp.Expr, lineage: Lineage) -> exp.Expr:
    names = {column: ref.name for column in node.find_all(exp.Column) if (ref := lineage.origin(column))}
    return node.transform(lambda it: exp.column(names[it]) if isinstance(it, exp.Column) and it in names else it)


def _limited(figure: exp.Expr, tests: list[exp.Expr]) -> exp.Expr:
    """Each of its aggregates takes only the rows that pass."""
    for call in list(aggregates(figure)) if tests else ():
        value = call.this.expressions[0] if isinstance(call.this, exp.Distinct) else call.this
        kept = exp.Literal.number(1) if isinstance(value, exp.Star) else value.copy()
        value.replace(exp.case().when(exp.and_(*tests), kept))
    return figure
