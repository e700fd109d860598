"""What cards refer to, in themselves and in each other: checked, and spelled one way."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter

from sqlglot import exp

from knowledge import expressions
from knowledge.cards import Card, CardError, Filter, Join, Metric, Rollup
from knowledge.expressions import Invalid, card_named, match, pick, respell, table_node
from knowledge.tables import Ref, Table, card_sql, reachable


def resolve(cards: Mapping[str, Card]) -> dict[str, Card]:
    """The cards with every reference spelled as its target is, or CardError.

    In a metric, a filter or a formula each name comes out quoted, and one that belongs to another card is qualified
    by that card's `table`: `Ref(column.table or card.table, column.name)` finds it.
    """
    for card in cards.values():
        with blame(card, "table"):
            table_node(card.table)
    joined = {name: _Scope(card, cards).with_joins() for name, card in cards.items()}
    resolved = {name: _Scope(card, joined).with_the_rest() for name, card in joined.items()}
    _refuse_cycles(resolved)
    return resolved


@contextmanager
def blame(card: Card, key: str) -> Iterator[None]:
    try:
        yield
    except Invalid as cause:
        raise CardError(card.file, key, str(cause)) from None


@dataclass(frozen=True)
class _Scope:
    card: Card
    cards: Mapping[str, Card]

    def with_joins(self) -> Card:
        joins = []
        for number, join in enumerate(self.card.joins):
            with blame(self.card, f"joins.{number}"):
                joins.append(self._join(join))
        return self.card.model_copy(update={"joins": tuple(joins)})

    def with_the_rest(self) -> Card:
        card = self.card
        self._check_columns()
        self._check_queries()
        with blame(card, "key"):
            key = tuple(map(self._own, card.key))
        with blame(card, "prefer"):
            prefer = tuple(self._column([], name).name for name in card.prefer)
        with blame(card, "hierarchies"):
            hierarchies = tuple(tuple(self._column([], name).name for name in levels) for levels in card.hierarchies)
        return card.model_copy(
            update={
                "key": key,
                "time": self._time(),
                "prefer": prefer,
                "hierarchies": hierarchies,
                "metrics": {name: self._metric(name, metric) for name, metric in card.metrics.items()},
                "filters": {name: self._filter(name, named) for name, named in card.filters.items()},
                "rollups": tuple(self._rollup(number, rollup) for number, rollup in enumerate(card.rollups)),
            }
        )

    @cached_property
    def _reach(self) -> dict[str, int]:
        """This card and those that its joins lead to, each with its distance."""
        tables = {name: Table(card, exp.Table(), {}, ()) for name, card in self.cards.items()}
        return {name: len(path) for name, path in reachable(tables, self.card.table).items()}

    def _own(self, name: str) -> str:
        return pick(name, self.card.visible, "a visible column of this card")

    def _column(self, qualifier: list[str], name: str) -> Ref:
        if qualifier:
            if not (table := card_named(qualifier, self._reach)):
                raise Invalid(f"{'.'.join(qualifier)} is not this table or one that it joins")
            return Ref(table, pick(name, self.cards[table].visible, f"a visible column of {table}"))
        if not match(name, self.card.columns):
            found = [Ref(table, column) for table in self._reach if (column := match(name, self.cards[table].visible))]
            if len(found) > 1 and self._reach[found[0].table] == self._reach[found[1].table]:
                raise Invalid(f"{name} is in both {found[0].table} and {found[1].table}")
            if found:
                return found[0]
        return Ref(self.card.table, self._own(name))

    def _metric_named(self, qualifier: list[str], name: str) -> Ref:
        table = card_named(qualifier, self.cards) if qualifier else self.card.table
        if not table:
            raise Invalid(f"{'.'.join(qualifier)} has no card")
        return Ref(table, pick(name, self.cards[table].metrics, f"a metric of {table}"))

    def _join(self, join: Join) -> Join:
        table = card_named(join.table.split("."), self.cards) or pick(join.table, self.cards, "a table with a card")
        target = self.cards[table]
        pairs = {
            self._own(ours): pick(theirs, target.visible, f"a visible column of {table}")
            for ours, theirs in join.pairs.items()
        }
        if not target.key:
            raise Invalid(f"{table} needs a `key` in {target.file}: without one a join may multiply rows")
        if not all(match(name, pairs.values()) for name in target.key):
            raise Invalid(f"should use the whole key of {table} ({', '.join(target.key)}), or it multiplies rows")
        return Join(table=table, using=tuple(pairs) if list(pairs) == list(pairs.values()) else pairs)

    def _time(self) -> str | None:
        card = self.card
        if card.time is None:
            needs = {
                "period": card.period != "optional",
                "complete_until": card.complete_until,
                "max_days": card.max_days,
            }
            if key := next((key for key, is_set in needs.items() if is_set), None):
                raise CardError(card.file, key, "needs `time`, the date column")
            return None
        with blame(card, "time"):
            if card.visible[name := self._own(card.time)].role != "time":
                raise Invalid(f"{name} should have the role time")
        return name

    def _metric(self, name: str, metric: Metric) -> Metric:
        key, table = f"metrics.{name}", self.card.table
        if metric.sql is not None and metric.formula is None:
            with blame(self.card, f"{key}.sql"):
                change = {"sql": respell(expressions.aggregate(metric.sql), table, self._column)}
        elif metric.formula is not None and metric.sql is None:
            with blame(self.card, f"{key}.formula"):
                change = {"formula": respell(expressions.formula(metric.formula), table, self._metric_named)}
        else:
            raise CardError(self.card.file, key, "needs exactly one of sql and formula")
        return metric.model_copy(update=change)

    def _filter(self, name: str, named: Filter) -> Filter:
        with blame(self.card, f"filters.{name}.sql"):
            sql = respell(expressions.row_expression(named.sql), self.card.table, self._column)
        return named.model_copy(update={"sql": sql})

    def _rollup(self, number: int, rollup: Rollup) -> Rollup:
        with blame(self.card, f"rollups.{number}.table"):
            table_node(rollup.table)
        with blame(self.card, f"rollups.{number}.by"):
            by = tuple(map(self._own, rollup.by))
        metrics = {}
        for name, sql in rollup.metrics.items():
            with blame(self.card, f"rollups.{number}.metrics.{name}"):
                expressions.aggregate(sql)
                metrics[self._metric_named([], name).name] = sql
        return rollup.model_copy(update={"by": by, "metrics": metrics})

    def _check_columns(self) -> None:
        if not self.card.visible:
            raise CardError(self.card.file, "columns", "needs at least one visible column")
        for name, column in self.card.visible.items():
            with blame(self.card, f"columns.{name}.sql"):
                if column.sql is not None and expressions.row_expression(column.sql).find(exp.Query):
                    raise Invalid("a computed column cannot hold a subquery")
            if column.aggregate and column.role != "measure":
                raise CardError(self.card.file, f"columns.{name}.aggregate", "is only for a measure")

    def _check_queries(self) -> None:
        for number, example in enumerate(self.card.examples):
            with blame(self.card, f"examples.{number}.sql"):
                expressions.cards_read(expressions.query(example.sql), self.cards)
        if isinstance(until := self.card.complete_until, str):
            try:
                expressions.query(until)
            except Invalid as cause:
                raise CardError(self.card.file, "complete_until", f"is not a real date, and {cause}") from None


def _refuse_cycles(cards: Mapping[str, Card]) -> None:
    needs = {
        Ref(table, name): [
            Ref(part.table or table, part.name) for part in card_sql(metric.formula).find_all(exp.Column)
        ]
        for table, card in cards.items()
        for name, metric in card.metrics.items()
        if metric.formula
    }
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        ring: list[Ref] = error.args[1][::-1]
        path = " > ".join(ref.name for ref in ring)
        raise CardError(cards[ring[0].table].file, f"metrics.{ring[0].name}.formula", f"needs itself: {path}") from None
