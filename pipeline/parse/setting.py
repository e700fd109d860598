"""What one attempt at a message is read against: a table, the earlier query, and what the user has picked."""

from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from typing import TypeVar

from sqlglot import exp

from knowledge.cards import Entity
from knowledge.knowledge import Knowledge
from knowledge.scope import Scope
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.language.texts import Texts
from pipeline.link.mentions import Mention
from pipeline.link.values import preferred
from pipeline.parse.problems import READING, Ambiguous, choose
from pipeline.query import ColumnKey, Key, Measure, Query, Values, count_of_rows
from pipeline.query.keys import thing_of
from pipeline.query.wording import Words
from pipeline.turn.context import Context

T = TypeVar("T")
PLAIN_COUNT = (exp.Count, exp.Distinct, exp.Column, exp.Identifier, exp.Star)

say = Texts("pipeline.parse")


@dataclass(frozen=True)
class Setting:
    context: Context
    scope: Scope
    base: Query | None  # The query that the message changes.
    picks: Mapping[str, str]

    @property
    def knowledge(self) -> Knowledge:
        return self.context.knowledge

    @property
    def words(self) -> Words:
        return Words(self.knowledge, self.context.language)

    @property
    def metrics(self) -> list[Measure]:
        """The table's own. The first is what a question with no figure is about."""
        return [Measure(Ref(self.scope.table, name)) for name in self.scope.card.metrics]

    @property
    def entities(self) -> list[tuple[str, Entity]]:
        """Those within reach, each with the table that declares it."""
        return [(table, it) for table in self.scope.paths for it in self.scope.tables[table].card.entities.values()]

    @property
    def events(self) -> Measure:
        """The count of the table's orders, visits or the like, or else of its rows."""
        keys = (self.scope.column(Ref(table, it.key)) for table, it in self.entities if it.event)
        return self.count_of(next(filter(None, keys), None))

    def count_of(self, key: Ref | None) -> Measure:
        """Of a column's values, or with none, of the rows. It is the card's own metric where that counts the same."""
        is_of_rows = not key or (key.table == self.scope.table and self.scope.card.key == (key.name,))
        for metric in self.metrics:
            tree = metric.tree(self.knowledge)
            if isinstance(tree, exp.Count) and all(isinstance(node, PLAIN_COUNT) for node in tree.walk()):
                is_same = tree.find(exp.Distinct) and metric.columns(self.knowledge) == {key}
                if is_same or (is_of_rows and tree.find(exp.Star)):
                    return metric
        return Measure(key, "distinct") if key else count_of_rows(self.scope.table)

    @property
    def today(self) -> date:
        return self.context.today

    @property
    def was_combined(self) -> bool:
        """Whether the earlier question asked for several values as one figure."""
        lists = (it for it in (self.base.where if self.base else ()) if isinstance(it, Values) and not it.negated)
        return any(it.values[1:] and self.base and not self.has_key(self.base.by, it.key) for it in lists)

    def say(self, key: str, **fields: object) -> str:
        return say(key, self.context.language, **fields)

    def column(self, word: Mention) -> Ref:
        """The column here that a word names."""
        found = (self.scope.column(name.ref) for name in word.names if name.kind == word.kind)
        refs = preferred(self.scope, filter(None, found))
        return choose(word.text, {ColumnKey(ref).title(self.words): ref for ref in refs}, self.picks)

    def called(self, concept: str, kinds: Container[str]) -> list[Ref]:
        """What goes by one of the language's own nouns for a concept, such as "age" or "buyer"."""
        nouns = sorted(vocabulary().quantities[concept])
        return [name.ref for noun in nouns for name in self.knowledge.names.called(noun) if name.kind in kinds]

    def label_of(self, table: str) -> ColumnKey | None:
        """What one row of a table is known by."""
        card = self.knowledge.tables[table].card
        entity = next((it for it in card.entities.values() if card.key == (it.key,)), None)
        return ColumnKey(Ref(table, entity.name or entity.key)) if entity else None

    def is_same(self, one: Key, other: Key) -> bool:
        return thing_of(one, self.knowledge) == thing_of(other, self.knowledge)

    def has_key(self, keys: Iterable[Key | None], key: Key | None) -> bool:
        return bool(key) and any(it and key and self.is_same(it, key) for it in keys)

    def either(self, about: str, choices: Mapping[str, T], *, sure: bool = True) -> T:
        """One of several ways to read the question as a whole."""
        return choose(READING + about, choices, self.picks, sure=sure)

    def one_of(self, about: str, queries: Iterable[Query], *, sure: bool = True) -> Query:
        return self.either(about, {self.words.summary(it): it for it in queries}, sure=sure)

    def collecting_doubts(self, work: Callable[["Setting"], T]) -> tuple[T, tuple[Ambiguous, ...]]:
        """The result as if the user had picked the first answer to every doubt, and those doubts."""
        try:
            return work(self), ()
        except Ambiguous as doubt:
            if self.picks.get(doubt.about) == doubt.labels[0]:
                raise
            result, others = replace(self, picks={**self.picks, doubt.about: doubt.labels[0]}).collecting_doubts(work)
            return result, (doubt, *others)
