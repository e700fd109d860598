"""The rollups that one role can use."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from weakref import WeakKeyDictionary

from sqlglot import exp

from knowledge.cards import Column, Rollup
from knowledge.expressions import table_node
from knowledge.knowledge import Knowledge
from knowledge.tables import Table, card_sql
from pipeline.gate import Approved
from pipeline.gate.engines import ENGINES
from pipeline.gate.sources import SOURCE, Source
from warehouse.translate import translate

# A distinct count, a median and the like cannot be put together from parts.
DIVISIBLE = (exp.Sum, exp.Count, exp.Min, exp.Max, exp.Avg)


@dataclass(frozen=True, eq=False)
class Summary:
    """A rollup that is ready for use. Its SQL is in the warehouse's dialect."""

    base: Table
    source: Source  # The rollup as the gate must see it: with the base's row condition.
    by: frozenset[str]
    day: str  # The date column by which it is compared with the base.
    aggregates: Sequence[tuple[exp.Expr, exp.Expr]]  # One over the base, and what gives the same from the rollup.
    probes: dict[tuple[date, ...], Approved] = field(default_factory=dict)  # The comparing queries, once built.
    unbroken: set[tuple[date, ...]] = field(default_factory=set)  # First and last days with none lacking between.

    @cached_property
    def by_signature(self) -> Mapping[tuple[str, str], exp.Expr]:
        return {signature(whole, whole.this, None): parts for whole, parts in self.aggregates}

    def node(self) -> exp.Table:
        """The only way to a rollup: the gate knows no such table by its name."""
        node = self.source.table.node.copy()
        node.meta[SOURCE] = self.source
        return node


_known: WeakKeyDictionary[Knowledge, Mapping[str, Sequence[Summary]]] = WeakKeyDictionary()


def summaries(knowledge: Knowledge) -> Mapping[str, Sequence[Summary]]:
    """By the base table's name, in the card's order."""
    if knowledge not in _known:
        _known[knowledge] = {
            name: usable
            for name, table in knowledge.tables.items()
            if (usable := [each for one in table.card.rollups if (each := _summary(table, one, knowledge.dialect))])
        }
    return _known[knowledge]


def signature(aggregate: exp.Expr, value: exp.Expr, names: Mapping[int, str] | None) -> tuple[str, str]:
    """Equal for two aggregates that differ only in how they name the same columns. A card's need no `names`."""
    if isinstance(aggregate, exp.Count) and value.is_number:
        value = exp.Star()
    copy = exp.paren(value.unnest())
    for column, twin in zip(value.find_all(exp.Column), list(copy.find_all(exp.Column)), strict=True):
        twin.replace(exp.column(column.name if names is None else names.get(id(column), "?"), quoted=True))
    return aggregate.key, copy.sql(copy=False)


def _summary(base: Table, rollup: Rollup, dialect: str) -> Summary | None:
    days = [name for name in rollup.by if base.kinds[name] == "date"]
    limited = {each.name for each in base.condition.find_all(exp.Column) if not each.table} if base.condition else set()
    if not days or not limited <= {name for name in rollup.by if base.columns[name].sql is None}:
        return None
    aggregates = []
    columns = {name: base.columns[name].model_copy(update={"sql": None}) for name in rollup.by}
    for metric, sql in rollup.metrics.items():
        whole, from_parts = card_sql(base.card.metrics[metric].sql or "NULL").unnest(), card_sql(sql)
        is_own = not any(column.table for column in whole.find_all(exp.Column))
        if isinstance(whole, DIVISIBLE) and is_own and not whole.find(exp.Distinct, exp.Query):
            for column in from_parts.find_all(exp.Column):
                columns.setdefault(column.name, Column(title=column.name, role="measure"))
            if isinstance(whole, exp.Count):  # Over no rows a count is 0, and a sum is NULL.
                from_parts = exp.cast(exp.Coalesce(this=from_parts, expressions=[exp.Literal.number(0)]), "bigint")
            aggregates.append((translate(whole, dialect, base.kinds), translate(from_parts, dialect, base.kinds)))
    if not aggregates:
        return None
    card = base.card.model_copy(update={"columns": columns, "key": ()})
    table = replace(base, card=card, node=table_node(rollup.table), stored=tuple(columns))
    day = base.card.time if base.card.time and base.card.time in days else days[0]
    return Summary(base, Source(table, ENGINES[dialect]), frozenset(rollup.by), day, aggregates)
