"""Keeps the values of rows that a role cannot see out of its cards."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TypeVar

from sqlglot import exp

from knowledge.cards import Filter, Metric, Scalar
from knowledge.morphology import Token, tokens
from knowledge.rights import Role, changed, columns_named, with_whole_formulas, without_mentions
from knowledge.spellings import folded
from knowledge.tables import Ref, Table, Tables, card_sql
from knowledge.values import Hit, ValueIndex

Rule = TypeVar("Rule", Filter, Metric)
Distance = tuple[bool, int]
Limits = Mapping[Ref, tuple[Scalar, ...]]


@dataclass(frozen=True, eq=False)
class OthersValues:
    """Recognises, in any inflection or alphabet, the values that the warehouse has and a role does not see."""

    tables: Tables  # All of them, and not only the role's.
    everyones: ValueIndex
    own: ValueIndex
    _checked: dict[str, bool] = field(default_factory=dict)

    def absent_from(self, text: str) -> bool:
        if text not in self._checked:
            own = self.own.find(tokens(text), self.tables)
            self._checked[text] = all(
                own.get(span) and min(map(_distance, own[span])) <= distance
                for span, distance in self._names_in(text).items()
            )
        return self._checked[text]

    def _names_in(self, text: str) -> dict[tuple[int, int], Distance]:
        """Each run of words that names a value, and how closely. A name inside a longer one does not count."""
        words, found = tokens(text), {}
        for (start, end), hits in self.everyones.find(words, self.tables).items():
            written = text[words[start].start : words[end - 1].end]
            is_name = any(hit.fit == "whole" for hit in hits) or _is_proper_noun(words[start], text)
            if is_name and len(written) > 1 and any(map(str.isalpha, written)):
                found[start, end] = min(map(_distance, hits))
        return {
            (start, end): distance
            for (start, end), distance in found.items()
            if not any(first <= start and end <= last and last - first > end - start for first, last in found)
        }


def _distance(hit: Hit) -> Distance:
    return hit.fit != "whole", hit.unlikeness


def _is_proper_noun(word: Token, text: str) -> bool:
    """Any common word may be a part of some value, so a part counts only where it is capitalised inside a sentence."""
    return text[word.start].isupper() and word.start > len(word.gap) and not re.search(r"[.!?\n]", word.gap)


def without_others_values(tables: Tables, role: Role, others: OthersValues) -> Tables:
    """The role's tables, without the aliases, texts and filters that name what only other rows hold."""
    limits = {
        column: values for name, values in role.rows.items() for column in columns_named(others.tables, name, "rows")
    }
    kept = {name: _with_own_rules(_with_own_aliases(table, others), limits, others) for name, table in tables.items()}
    return {name: without_mentions(table, others.absent_from) for name, table in with_whole_formulas(kept).items()}


def _with_own_aliases(table: Table, others: OthersValues) -> Table:
    if table.condition is None:
        return table
    columns = dict(table.card.columns)
    for name, column in table.columns.items():
        own = others.own.of(Ref(table.card.table, name))
        aliases = {value: words for value, words in column.aliases.items() if value in own}
        columns[name] = column.model_copy(update={"aliases": aliases})
    return changed(table, columns=columns)


def _with_own_rules(table: Table, limits: Limits, others: OthersValues) -> Table:
    """A filter that still names another row's value is dropped. A metric is not, unless it is about that value:
    a shop that has had no returns must keep a revenue that subtracts them."""
    card = table.card

    def pruned(rules: Mapping[str, Rule], is_clear: Callable[[Rule], bool]) -> dict[str, Rule]:
        kept = {}
        for name, rule in rules.items():
            sql = rule.sql and _within_limits(rule.sql, card.table, limits)
            own = rule.model_copy(update={"sql": sql})
            if is_clear(own) and (sql == rule.sql or all(map(others.absent_from, rule.names))):
                kept[name] = own
        return kept

    def names_no_value(rule: Filter) -> bool:
        literals = (literal.name for literal in card_sql(rule.sql).find_all(exp.Literal) if literal.is_string)
        return all(map(others.absent_from, (*literals, *rule.names)))

    return changed(table, filters=pruned(card.filters, names_no_value), metrics=pruned(card.metrics, lambda _: True))


def _within_limits(sql: str, table: str, limits: Limits) -> str:
    """Without the values that the role's own condition rules out. On the role's rows it means exactly the same."""
    tree, is_changed = exp.paren(card_sql(sql), copy=False), False
    for comparison in list(tree.find_all(exp.EQ, exp.NEQ, exp.In)):
        operands = list(comparison.iter_expressions())
        columns = [each for each in operands if isinstance(each, exp.Column)]
        literals = [each for each in operands if isinstance(each, exp.Literal)]
        if len(columns) != 1 or len(literals) != len(operands) - 1 or comparison.find_ancestor(exp.Query):
            continue
        [column] = columns
        allowed = limits.get(Ref(column.table or table, column.name))
        own = [literal for literal in literals if allowed is None or _is_among(literal, allowed)]
        if len(own) == len(literals):
            continue
        is_changed = True
        if own:
            comparison.replace(column.isin(*own))
        else:  # Unlike TRUE and FALSE, these are still NULL where the column is.
            comparison.replace(column.eq(column) if isinstance(comparison, exp.NEQ) else column.neq(column))
    return tree.this.sql("postgres") if is_changed else sql


def _is_among(literal: exp.Literal, values: tuple[Scalar, ...]) -> bool:
    """Errs towards yes, which leaves the SQL as it is."""
    if literal.is_string and any(map(str.isalpha, literal.name)) and all(isinstance(each, str) for each in values):
        return folded(literal.name) in (folded(str(each)) for each in values)
    if literal.is_int and all(type(each) is int for each in values):
        return literal.to_py() in values
    return True
