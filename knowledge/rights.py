"""Roles, and what is left of the tables for one of them."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator, Field
from sqlglot import exp

from knowledge.cards import Example, Join, Scalar, Strict
from knowledge.conditions import row_condition
from knowledge.expressions import card_named
from knowledge.facts.narrowed import has_lost_its_dates, is_usable, needs_dates, unusable_columns
from knowledge.tables import Ref, Table, Tables, card_sql, reachable

Values = Annotated[
    tuple[Scalar, ...],
    BeforeValidator(lambda given: (given,) if isinstance(given, Scalar) else given),
    Field(min_length=1),
]


class RoleError(ValueError):
    """A role names something that the cards do not have."""


class Role(Strict):
    """What a person may see. `Role()` sees all that the cards show."""

    tables: tuple[str, ...] | None = None
    """The tables that may be asked about; all of them if absent."""
    hidden: tuple[str, ...] = ()
    """Columns out of reach: `column` in every table, or `table.column`."""
    rows: Mapping[str, Values] = {}
    """`column` or `table.column`, and the values that a row must have there."""

    def __hash__(self) -> int:
        return hash((self.tables, self.hidden, frozenset(self.rows.items())))


def narrow(tables: Tables, role: Role) -> Tables:
    """The tables without anything that needs or names what the role may not see."""
    if role == Role():
        return tables
    for name in role.tables or ():
        if name not in tables:
            raise RoleError(f"tables: there is no card for {name!r}")
    hidden = {column for name in role.hidden for column in columns_named(tables, name, "hidden")}
    limits = [(columns_named(tables, name, "rows"), values) for name, values in role.rows.items()]

    kept: dict[str, Table] = {}
    for name, whole in tables.items():
        conditions = [each for columns, values in limits if (each := row_condition(tables, name, columns, values))]
        if (role.tables is not None and {name, whole.copy_of}.isdisjoint(role.tables)) or len(conditions) < len(limits):
            continue
        table = _without_columns(whole, {column.name for column in hidden if column.table == name})
        if is_usable(whole.card, table.columns):
            kept[name] = replace(table, condition=exp.and_(*conditions) if conditions else None)

    kept = _joined_up(kept, tables)
    kept = with_whole_formulas({name: _with_whole_rules(name, tables, kept) for name in kept})
    secret = _words(tables) - _words(kept)

    def is_clear(text: str) -> bool:
        text = text.casefold()
        return not any(word in text and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) for word in secret)

    return {name: without_mentions(table, is_clear) for name, table in kept.items()}


def columns_named(tables: Tables, name: str, key: str) -> set[Ref]:
    owner, _, column = name.rpartition(".")
    found = {
        Ref(table_name, known)
        for table_name, table in tables.items()
        if owner in ("", table_name, table.copy_of)
        for known in (*table.card.columns, *table.stored)
        if known.casefold() == column.casefold()
    }
    if not found:
        raise RoleError(f"{key}: no table with a card has the column {name!r}")
    return found


def changed(table: Table, **keys: object) -> Table:
    return replace(table, card=table.card.model_copy(update=keys))


def _without_columns(table: Table, hidden: set[str]) -> Table:
    card = table.card
    columns = {
        name: column
        for name, column in table.columns.items()
        if name not in hidden and not (column.sql and hidden & {each.name for each in _mentions(column.sql)})
    }
    for name in unusable_columns(card, columns):
        del columns[name]
    undated = {} if card.time is None or card.time in columns else dict.fromkeys(("time", "complete_until", "max_days"))
    return changed(
        replace(table, kinds={name: table.kinds[name] for name in columns}),
        columns=columns,
        key=card.key if set(card.key) <= columns.keys() else (),
        **undated,
    )


def _joined_up(kept: Tables, whole: Tables) -> dict[str, Table]:
    """Drops the joins that have lost an end, the copies that no join leads to, and the tables left with no dates."""
    joined = {name: _with_whole_joins(table, kept) for name, table in kept.items()}
    targets = {join.table for table in joined.values() for join in table.card.joins}
    left = {
        name: table
        for name, table in joined.items()
        if (name in targets or not table.copy_of)
        and not (needs_dates(table.card) and has_lost_its_dates(name, whole, joined))
    }
    return left if len(left) == len(kept) else _joined_up(left, whole)


def _with_whole_joins(table: Table, kept: Tables) -> Table:
    def holds(join: Join) -> bool:
        target = kept.get(join.table)
        return target is not None and all(a in table.columns and b in target.columns for a, b in join.pairs.items())

    return changed(table, joins=tuple(filter(holds, table.card.joins)))


def _with_whole_rules(name: str, tables: Tables, kept: Tables) -> Table:
    """Keeps the metrics, filters and lists of columns that still have all that they read."""
    table, before = kept[name], reachable(tables, name)
    # Another way to the same table would mean something else.
    near = {other for other, path in reachable(kept, name).items() if before.get(other) == path}

    def holds(sql: str | None) -> bool:
        if sql is None:
            return True
        for node in card_sql(sql).walk(prune=lambda node: isinstance(node, exp.Query)):
            if isinstance(node, exp.Query) and not _is_readable(node, tables, kept):
                return False
            if isinstance(node, exp.Column):
                owner = node.table or name
                if owner not in near or node.name not in kept[owner].columns:
                    return False
        return True

    card = table.card
    return changed(
        table,
        metrics={key: metric for key, metric in card.metrics.items() if holds(metric.sql)},
        filters={key: rule for key, rule in card.filters.items() if holds(rule.sql)},
        prefer=tuple(column for column in card.prefer if _is_near(column, near, kept)),
        hierarchies=tuple(
            levels
            for hierarchy in card.hierarchies
            if len(levels := tuple(column for column in hierarchy if _is_near(column, near, kept))) > 1
        ),
    )


def _is_near(column: str, near: set[str], kept: Tables) -> bool:
    owner, _, name = column.rpartition(".")
    return any(column in kept[each].columns or (each == owner and name in kept[each].columns) for each in near)


def _is_readable(subquery: exp.Query, tables: Tables, kept: Tables) -> bool:
    read = {card_named([part.name for part in node.parts], tables) for node in subquery.find_all(exp.Table)}
    named = {column.name.casefold() for column in subquery.find_all(exp.Column)}
    return all(
        name in kept and not named & {gone.casefold() for gone in tables[name].columns.keys() - kept[name].columns}
        for name in read
        if name
    )


def with_whole_formulas(tables: Tables) -> dict[str, Table]:
    """Drops the formulas, and the parts of rollups, that stand on a metric that is gone."""
    formulas = {Ref(n, key): each.formula for n, table in tables.items() for key, each in table.card.metrics.items()}

    def is_broken(metric: Ref) -> bool:
        return any(Ref(part.table or metric.table, part.name) not in formulas for part in _mentions(formulas[metric]))

    while broken := next(filter(is_broken, formulas), None):
        del formulas[broken]

    def mended(name: str, table: Table) -> Table:
        metrics = {key: metric for key, metric in table.card.metrics.items() if Ref(name, key) in formulas}
        rollups = (
            rollup.model_copy(
                update={
                    "by": tuple(column for column in rollup.by if column in table.columns),
                    "metrics": {key: sql for key, sql in rollup.metrics.items() if key in metrics},
                }
            )
            for rollup in table.card.rollups
        )
        return changed(table, metrics=metrics, rollups=tuple(rollup for rollup in rollups if rollup.metrics))

    return {name: mended(name, table) for name, table in tables.items()}


def _mentions(sql: str | None) -> list[exp.Column]:
    return list(card_sql(sql).find_all(exp.Column)) if sql else []


def _words(tables: Tables) -> set[str]:
    """The names and titles by which a sentence could point at the tables or anything in them."""
    words = set()
    for name, table in tables.items():
        words |= {name, table.card.title, *table.card.titles.given.values()}
        for group in (table.columns, table.card.metrics, table.card.filters):
            for key, item in group.items():
                words |= {key, f"{name}.{key}", item.title, *item.titles.given.values()}
    return {word.casefold() for word in words}


def without_mentions(table: Table, is_clear: Callable[[str], bool]) -> Table:
    """Keeps only the descriptions, hints and examples that are clear of secrets."""
    card = table.card

    def described(items: Mapping[str, Strict], **keys: object) -> dict[str, Strict]:
        return {
            name: item.model_copy(update=keys if is_clear(vars(item)["description"]) else {**keys, "description": ""})
            for name, item in items.items()
        }

    # Samples are taken from all the rows.
    columns = described(table.columns, samples=()) if table.condition else described(table.columns)
    return changed(
        table,
        description=card.description if is_clear(card.description) else "",
        columns=columns,
        metrics=described(card.metrics),
        filters=described(card.filters),
        hints=tuple(filter(is_clear, card.hints)),
        examples=clear_examples(card.examples, is_clear),
    )


def clear_examples(examples: Iterable[Example], is_clear: Callable[[str], bool]) -> tuple[Example, ...]:
    return tuple(each for each in examples if is_clear(each.question) and is_clear(each.sql))
