"""What cards refer to, in themselves and in each other: checked, and spelled one way."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import TypeVar

from sqlglot import exp

from knowledge import expressions
from knowledge.cards import Card, CardError, Example, Filter, Finding, Join, Metric, Rollup
from knowledge.expressions import Invalid, blame, card_named, match, pick, respell, table_node
from knowledge.references import with_checked_facts
from knowledge.tables import Ref, card_sql, paths_from

A = TypeVar("A")
B = TypeVar("B")


class Withheld(Invalid):
    """The column exists, but the card hides it or does not list it."""


def resolve(cards: Mapping[str, Card], stored: Mapping[str, Collection[str]] | None = None) -> dict[str, Card]:
    """The cards with every reference spelled as its target is, or CardError. `stored` are each table's columns.

    In a metric, a filter or a formula each name comes out quoted, and one that belongs to another card is qualified
    by that card's `table`: `Ref(column.table or card.table, column.name)` finds it.

    What needs a withheld column is left out with a remark, and so is a faulty example, preference or level.
    """
    for card in cards.values():
        with blame(card, "table"):
            table_node(card.table)
    stored = stored or {name: card.columns for name, card in cards.items()}
    joined = {name: _Scope(card, cards, stored).with_joins() for name, card in cards.items()}
    resolved = {name: _Scope(card, joined, stored).with_the_rest() for name, card in joined.items()}
    _check_formulas(resolved)
    return {name: with_checked_facts(card, resolved) for name, card in resolved.items()}


@dataclass(frozen=True)
class _Scope:
    card: Card
    cards: Mapping[str, Card]
    stored: Mapping[str, Collection[str]]
    remarks: list[Finding] = field(default_factory=list)

    def with_joins(self) -> Card:
        joins = [self._kept(f"joins.{number}", self._join, join) for number, join in enumerate(self.card.joins)]
        return self.card.changed(self.remarks, joins=tuple(filter(None, joins)))

    def with_the_rest(self) -> Card:
        card = self.card
        self._check_columns()
        self._check_last_day()
        key = tuple(self._kept("key", self._own, name) for name in card.key)
        metrics = {name: kept for name, it in card.metrics.items() if (kept := self._metric(name, it))}
        filters = {name: self._kept(f"filters.{name}.sql", self._filter, it) for name, it in card.filters.items()}
        examples = [self._hint(f"examples.{at}.sql", self._example, it) for at, it in enumerate(card.examples)]
        changes = {
            "key": key if all(key) else (),
            "time": self._time(),
            "prefer": self._nearby("prefer", card.prefer),
            "hierarchies": tuple(filter(None, (self._nearby("hierarchies", levels) for levels in card.hierarchies))),
            "metrics": metrics,
            "filters": {name: named for name, named in filters.items() if named},
            "examples": tuple(filter(None, examples)),
            "rollups": tuple(self._rollup(number, rollup, metrics) for number, rollup in enumerate(card.rollups)),
        }
        return card.changed(self.remarks, **changes)

    def _kept(self, key: str, read: Callable[[A], B], entry: A) -> B | None:
        with blame(self.card, key):
            try:
                return read(entry)
            except Withheld as cause:
                self.remarks.append(Finding(self.card.file, key, f"is left out: {cause}"))
        return None

    def _hint(self, key: str, read: Callable[[A], B], entry: A) -> B | None:
        """No figure depends on it, so its fault fails the check but does not stop the bot."""
        try:
            return self._kept(key, read, entry)
        except CardError as error:
            self.remarks.append(Finding(error.file, key, f"is left out: {error.cause}", fatal=True))
        return None

    def _nearby(self, key: str, names: Iterable[str]) -> tuple[str, ...]:
        def nearest(name: str) -> str:
            found = (match(name, self.cards[table].visible) for table in self._reach)
            return next(filter(None, found), None) or self._column([], name).name

        return tuple(filter(None, (self._hint(key, nearest, name) for name in names)))

    @cached_property
    def _reach(self) -> dict[str, int]:
        """This card and those that its joins lead to, each with its distance."""
        return {name: len(path) for name, path in paths_from(self.cards, self.card.table).items()}

    @property
    def _lost_a_join(self) -> bool:
        return any(remark.key.startswith("joins.") for name in self._reach for remark in self.cards[name].remarks)

    def _own(self, name: str) -> str:
        return self._visible(self.card.table, name)

    def _visible(self, table: str, name: str) -> str:
        what = f"a visible column of {'this card' if table == self.card.table else table}"
        if not match(name, self.cards[table].visible) and match(name, self.stored[table]):
            raise Withheld(f"{name} is not {what}")
        return pick(name, self.cards[table].visible, what)

    def _column(self, qualifier: list[str], name: str) -> Ref:
        if qualifier:
            if not (table := card_named(qualifier, self._reach)):
                fault = Withheld if self._lost_a_join and card_named(qualifier, self.cards) else Invalid
                raise fault(f"{'.'.join(qualifier)} is not this table or one that it joins")
            return Ref(table, self._visible(table, name))
        if not match(name, self.card.columns):
            found = [Ref(table, column) for table in self._reach if (column := match(name, self.cards[table].visible))]
            if len(found) > 1 and self._reach[found[0].table] == self._reach[found[1].table]:
                raise Invalid(f"{name} is in both {found[0].table} and {found[1].table}")
            if found:
                return found[0]
            if any(match(name, self.stored[table]) for table in (self.cards if self._lost_a_join else self._reach)):
                raise Withheld(f"{name} is not a visible column of this card or of one that it joins")
        return Ref(self.card.table, self._own(name))

    def _metric_named(self, qualifier: list[str], name: str) -> Ref:
        table = card_named(qualifier, self.cards) if qualifier else self.card.table
        if not table:
            raise Invalid(f"{'.'.join(qualifier)} has no card")
        return Ref(table, pick(name, self.cards[table].metrics, f"a metric of {table}"))

    def _join(self, join: Join) -> Join:
        table = card_named(join.table.split("."), self.cards) or pick(join.table, self.cards, "a table with a card")
        target = self.cards[table]
        pairs = {self._own(ours): self._visible(table, theirs) for ours, theirs in join.pairs.items()}
        if not target.key:
            raise Invalid(f"{table} needs a `key` in {target.file}: without one a join may multiply rows")
        if not all(match(name, pairs.values()) for name in target.key):
            raise Invalid(f"should use the whole key of {table} ({', '.join(target.key)}), or it multiplies rows")
        return Join(table=table, using=tuple(pairs) if list(pairs) == list(pairs.values()) else pairs, role=join.role)

    def _time(self) -> str | None:
        card = self.card
        if card.time is None:
            return None
        with blame(card, "time"):
            if card.visible[name := self._own(card.time)].role != "time":
                raise Invalid(f"{name} should have the role time")
        return name

    def _metric(self, name: str, metric: Metric) -> Metric | None:
        if (metric.sql is None) == (metric.formula is None):
            raise CardError(self.card.file, f"metrics.{name}", "needs exactly one of sql and formula")
        if metric.formula is None:
            key, read, find = "sql", expressions.aggregate, self._column
        else:
            key, read, find = "formula", expressions.formula, self._metric_named
        written = metric.sql or metric.formula or ""
        sql = self._kept(f"metrics.{name}.{key}", lambda text: respell(read(text), self.card.table, find), written)
        return metric.model_copy(update={key: sql}) if sql else None

    def _filter(self, named: Filter) -> Filter:
        sql = respell(expressions.row_expression(named.sql), self.card.table, self._column)
        return named.model_copy(update={"sql": sql})

    def _example(self, example: Example) -> Example:
        expressions.cards_read(expressions.query(example.sql), self.cards)
        return example

    def _rollup(self, number: int, rollup: Rollup, kept: Collection[str]) -> Rollup:
        with blame(self.card, f"rollups.{number}.table"):
            table_node(rollup.table)
        with blame(self.card, f"rollups.{number}.by"):
            by = tuple(map(self._own, rollup.by))
        metrics = {}
        for name, sql in rollup.metrics.items():
            with blame(self.card, f"rollups.{number}.metrics.{name}"):
                expressions.aggregate(sql)
                metrics[pick(name, kept, f"a metric of {self.card.table}")] = sql
        return rollup.model_copy(update={"by": by, "metrics": metrics})

    def _check_columns(self) -> None:
        if not self.card.visible:
            raise CardError(self.card.file, "columns", "needs at least one visible column")
        for name, column in self.card.visible.items():
            with blame(self.card, f"columns.{name}.sql"):
                if column.sql is not None and expressions.row_expression(column.sql).find(exp.Query):
                    raise Invalid("a computed column cannot hold a subquery")

    def _check_last_day(self) -> None:
        if isinstance(until := self.card.complete_until, str):
            try:
                expressions.query(until)
            except Invalid as cause:
                why = f"is not a real date written as YYYY-MM-DD; as a query, {cause}"
                raise CardError(self.card.file, "complete_until", why) from None


def _check_formulas(cards: Mapping[str, Card]) -> None:
    needs = {
        Ref(table, name): [
            Ref(part.table or table, part.name) for part in card_sql(metric.formula).find_all(exp.Column)
        ]
        for table, card in cards.items()
        for name, metric in card.metrics.items()
        if metric.formula
    }
    for formula, parts in needs.items():
        if gone := [part.name for part in parts if part.name not in cards[part.table].metrics]:
            cause = f"needs {gone[0]}, which reads a column that is not visible"
            raise CardError(cards[formula.table].file, f"metrics.{formula.name}.formula", cause)
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        ring: list[Ref] = error.args[1][::-1]
        path = " > ".join(ref.name for ref in ring)
        raise CardError(cards[ring[0].table].file, f"metrics.{ring[0].name}.formula", f"needs itself: {path}") from None
