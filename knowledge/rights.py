"""Roles, and what is left of the tables for one of them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Annotated

from pydantic import BeforeValidator, Field
from sqlglot import exp

from knowledge.cards import Card, Join, Scalar, Strict
from knowledge.conditions import row_condition
from knowledge.tables import Ref, Table, Tables, card_sql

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
    hidden = {column for name in role.hidden for column in _columns_named(tables, name, "hidden")}
    limits = [(_columns_named(tables, name, "rows"), values) for name, values in role.rows.items()]

    kept: dict[str, Table] = {}
    for name in tables:
        conditions = [row_condition(tables, name, columns, values) for columns, values in limits]
        if (role.tables is not None and name not in role.tables) or None in conditions:
            continue
        table = _without_columns(tables[name], {column.name for column in hidden if column.table == name})
        # Without its date, a table that needs a period would be summed over all time.
        if table.columns and (table.card.time or table.card.period == "optional"):
            kept[name] = replace(table, condition=exp.and_(*conditions) if conditions else None)

    kept = _without_broken_links(kept)
    secret = _words(tables) - _words(kept)
    return {name: _without_mentions(table, secret) for name, table in kept.items()}


def _columns_named(tables: Tables, name: str, key: str) -> set[Ref]:
    owner, _, column = name.rpartition(".")
    found = {
        Ref(table_name, known)
        for table_name, table in tables.items()
        if owner in ("", table_name)
        for known in (*table.card.columns, *table.stored)
        if known.casefold() == column.casefold()
    }
    if not found:
        raise RoleError(f"{key}: no table with a card has the column {name!r}")
    return found


def _changed(table: Table, **keys: object) -> Table:
    return replace(table, card=table.card.model_copy(update=keys))


def _without_columns(table: Table, hidden: set[str]) -> Table:
    card, gone = table.card, {name.casefold() for name in hidden}

    def is_clear(sql: str | None) -> bool:
        return sql is None or all(column.name.casefold() not in gone for column in card_sql(sql).find_all(exp.Column))

    gone |= {name.casefold() for name, column in table.columns.items() if not is_clear(column.sql)}
    columns = {name: column for name, column in table.columns.items() if name.casefold() not in gone}
    undated = {} if card.time is None or card.time in columns else dict.fromkeys(("time", "complete_until", "max_days"))
    return _changed(
        replace(table, kinds={name: table.kinds[name] for name in columns}),
        columns=columns,
        key=card.key if set(card.key) <= columns.keys() else (),
        metrics={name: metric for name, metric in card.metrics.items() if is_clear(metric.sql)},
        filters={name: rule for name, rule in card.filters.items() if is_clear(rule.sql)},
        **undated,
    )


def _without_broken_links(tables: Tables) -> dict[str, Table]:
    """Drops the joins, formulas and parts of rollups that lead to something that is gone."""
    metrics = {Ref(name, key): metric for name, table in tables.items() for key, metric in table.card.metrics.items()}
    while broken := [ref for ref, metric in metrics.items() if not _parts(ref, metric.formula) <= metrics.keys()]:
        for ref in broken:
            del metrics[ref]

    def holds(table: Table, join: Join) -> bool:
        target = tables.get(join.table)
        return target is not None and all(a in table.columns and b in target.columns for a, b in join.pairs.items())

    def mended(name: str, table: Table) -> Table:
        rollups = (
            rollup.model_copy(
                update={
                    "by": tuple(column for column in rollup.by if column in table.columns),
                    "metrics": {key: sql for key, sql in rollup.metrics.items() if Ref(name, key) in metrics},
                }
            )
            for rollup in table.card.rollups
        )
        return _changed(
            table,
            metrics={key: metric for key, metric in table.card.metrics.items() if Ref(name, key) in metrics},
            joins=tuple(join for join in table.card.joins if holds(table, join)),
            rollups=tuple(rollup for rollup in rollups if rollup.metrics),
        )

    return {name: mended(name, table) for name, table in tables.items()}


def _parts(metric: Ref, formula: str | None) -> set[Ref]:
    columns = card_sql(formula).find_all(exp.Column) if formula else ()
    return {Ref(".".join(part.name for part in each.parts[:-1]) or metric.table, each.name) for each in columns}


def _words(tables: Tables) -> set[str]:
    """The names and titles by which a sentence could point at the tables or anything in them."""
    words = set()
    for name, table in tables.items():
        words |= {name, table.card.title}
        for group in (table.columns, table.card.metrics, table.card.filters):
            for key, item in group.items():
                words |= {key, f"{name}.{key}", item.title}
    return {word.casefold() for word in words}


def _without_mentions(table: Table, secret: set[str]) -> Table:
    card: Card = table.card

    def is_clear(text: str) -> bool:
        text = text.casefold()
        return not any(word in text and re.search(rf"(?<!\w){re.escape(word)}(?!\w)", text) for word in secret)

    def clear(texts: Iterable[str]) -> tuple[str, ...]:
        return tuple(filter(is_clear, texts))

    def described(items: Mapping[str, Strict], **keys: object) -> dict[str, Strict]:
        return {
            name: item.model_copy(update=keys if is_clear(vars(item)["description"]) else {**keys, "description": ""})
            for name, item in items.items()
        }

    # Samples are taken from all the rows.
    columns = described(table.columns, samples=()) if table.condition else described(table.columns)
    return _changed(
        table,
        description=card.description if is_clear(card.description) else "",
        columns=columns,
        metrics=described(card.metrics),
        filters=described(card.filters),
        hints=clear(card.hints),
        examples=tuple(each for each in card.examples if is_clear(each.question) and is_clear(each.sql)),
        prefer=clear(name for name in card.prefer if _is_shown(table, name)),
        hierarchies=tuple(
            levels
            for hierarchy in card.hierarchies
            if len(levels := clear(name for name in hierarchy if _is_shown(table, name))) > 1
        ),
    )


def _is_shown(table: Table, name: str) -> bool:
    """A name that the table does not store belongs to a joined one."""
    return name in table.columns or name not in table.stored
