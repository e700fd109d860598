"""The rollups that one role can use."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import date

from sqlglot import exp

from knowledge.cards import Column, Rollup
from knowledge.expressions import table_node
from knowledge.knowledge import Knowledge
from knowledge.tables import Table, card_sql
from pipeline.gate import Approved
from pipeline.gate.engines import ENGINES
from pipeline.gate.sources import SOURCE, Source

# A distinct count, a median and the like cannot be put together from parts.
DIVISIBLE = (exp.Sum, exp.Count, exp.Min, exp.Max, exp.Avg)


@dataclass(frozen=True, eq=False)
class Summary:
    """A rollup that is ready for use."""

    base: Table
    source: Source  # The rollup as the gate must see it: with the base's row condition.
    by: frozenset[str]
    day: str  # The date column by which it is compared with the base.
    aggregates: Mapping[exp.Expr, exp.Expr]  # One over the base, and what gives the same from the rollup.
    probes: dict[tuple[date, ...], Approved] = field(default_factory=dict)  # The comparing queries, once built.
    unbroken: set[tuple[date, ...]] = field(default_factory=set)  # First and last days with none lacking between.

    def node(self) -> exp.Table:
        """The only way to a rollup: the gate knows no such table by its name."""
        node = self.source.table.node.copy()
        node.meta[SOURCE] = self.source
        return node


def summaries(knowledge: Knowledge) -> list[Summary]:
    """In the cards' order."""
    found = (_summary(it, rollup, knowledge.dialect) for it in knowledge.tables.values() for rollup in it.card.rollups)
    return list(filter(None, found))


def plain(call: exp.Expr) -> exp.Expr:
    """One form for the aggregates that mean the same, such as COUNT(1) and COUNT(*)."""
    if not isinstance(value := call.this, exp.Expr):
        return call
    return type(call)(this=exp.Star() if isinstance(call, exp.Count) and value.is_number else value.unnest().copy())


def _summary(base: Table, rollup: Rollup, dialect: str) -> Summary | None:
    days = [name for name in rollup.by if base.kinds[name] == "date"]
    limited = {each.name for each in base.condition.find_all(exp.Column) if not each.table} if base.condition else set()
    stored = {name for name in rollup.by if base.columns[name].sql == base.spellings.get(name)}
    # A plan for a whole month is prorated row by row, which its totals do not allow.
    if not days or not limited <= stored or base.card.grain != "day":
        return None
    aggregates = {}
    columns = {name: base.columns[name].model_copy(update={"sql": base.spellings.get(name)}) for name in rollup.by}
    for metric, sql in rollup.metrics.items():
        whole, from_parts = card_sql(base.card.metrics[metric].sql or "NULL").unnest(), card_sql(sql)
        is_own = not any(column.table for column in whole.find_all(exp.Column))
        if isinstance(whole, DIVISIBLE) and is_own and not whole.find(exp.Distinct, exp.Query):
            for column in from_parts.find_all(exp.Column):
                columns.setdefault(column.name, Column(title=column.name, role="measure"))
            if isinstance(whole, exp.Count):  # Over no rows a count is 0, and a sum is NULL.
                from_parts = exp.cast(exp.Coalesce(this=from_parts, expressions=[exp.Literal.number(0)]), "bigint")
            aggregates[plain(whole)] = from_parts
    if not aggregates:
        return None
    card = base.card.model_copy(update={"columns": columns, "key": ()})
    table = replace(base, card=card, node=table_node(rollup.table), stored=tuple(columns))
    day = base.card.time if base.card.time and base.card.time in days else days[0]
    return Summary(base, Source(table, ENGINES[dialect]), frozenset(rollup.by), day, aggregates)
