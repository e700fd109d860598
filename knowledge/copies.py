"""A join with a role reads its own copy of the table, so that a sender's city and a receiver's are two columns."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from sqlglot import exp

from knowledge.cards import Card, CardError, Column, Entity, Filter, Join, JoinRole, Named, Titles
from knowledge.expressions import card_named, match, parse
from knowledge.morphology import inflect, is_russian
from knowledge.tables import Table, Tables

N = TypeVar("N", bound=Named)


def with_role_copies(tables: Tables) -> dict[str, Table]:
    """Each join with a role now leads to a copy of its table, whose own joins lead to further copies."""
    result = dict(tables)
    for name, table in tables.items():
        joins = []
        for number, join in enumerate(table.card.joins):
            if join.role and (target := card_named(join.table.split("."), tables)):
                alias = join.role.name or "_".join([table.node.name, *join.pairs])
                copies = _copies(target, alias, join.role, tables)
                if taken := next((it for it in copies if match(it, [*result, *_bare_names(tables)])), None):
                    raise CardError(table.card.file, f"joins.{number}.role.name", f"{taken} already names a table")
                result |= copies
                join = join.model_copy(update={"table": alias})
            joins.append(join)
        result[name] = replace(table, card=table.card.changed((), joins=tuple(joins)))
    return result


def _bare_names(tables: Tables) -> list[str]:
    return [table.node.name for table in tables.values()]


def _copies(target: str, alias: str, role: JoinRole, tables: Tables) -> dict[str, Table]:
    aliases, pending = {target: alias}, [target]
    while pending:
        for name in _onward(tables[pending.pop()].card, tables).values():
            if name not in aliases:
                aliases[name] = f"{alias}_{tables[name].node.name}"
                pending.append(name)
    return {own: _copy(tables[name], role, aliases, tables, is_target=name == target) for name, own in aliases.items()}


def _onward(card: Card, tables: Tables) -> dict[int, str]:
    """The table of each join with no role. A manager's manager would have no end."""
    found = ((at, card_named(join.table.split("."), tables)) for at, join in enumerate(card.joins) if not join.role)
    return {at: name for at, name in found if name}


def _copy(table: Table, role: JoinRole, aliases: Mapping[str, str], tables: Tables, *, is_target: bool) -> Table:
    """It has the table's columns, filters and joins. Metrics stay with the table itself."""
    card, alias = table.card, aliases[table.card.table]
    columns: dict[str, Column] = {
        name: _in_role(column, role, direction=role.direction if column.role in ("dimension", "id") else None)
        for name, column in card.visible.items()
    }
    filters: dict[str, Filter] = {
        name: _in_role(it, role, sql=_requalified(it.sql, aliases)) for name, it in card.filters.items()
    }
    entities: dict[str, Entity] = {name: _in_role(entity, role) for name, entity in card.entities.items()}
    for name, entity in entities.items():
        if is_target and (entity.key,) == card.key:
            entities[name] = entity.model_copy(
                update={"title": role.title, "titles": role.titles, "synonyms": (*role.synonyms, *entity.names)}
            )
    joins = [Join(table=aliases[name], using=card.joins[at].using) for at, name in _onward(card, tables).items()]
    named = role if is_target else _in_role(card, role)
    copy = Card.model_validate({"table": alias, "title": named.title, "columns": {}}, context={"file": card.file})
    copy = copy.changed(
        (),
        titles=named.titles,
        synonyms=role.synonyms if is_target else (),
        description=role.description if is_target else "",
        kind="directory",
        key=card.key,
        versions=card.versions,
        active=card.active if card.active in filters else None,
        columns=card.columns | columns,
        filters=filters,
        entities=entities,
        joins=tuple(joins),
    )
    node = table.node.copy()
    node.set("alias", exp.TableAlias(this=exp.to_identifier(alias, quoted=True)))
    return replace(table, card=copy, node=node, copy_of=card.table)


def _in_role(thing: N, role: JoinRole, **keys: object) -> N:
    """ "City" becomes "Sender city". It keeps its plain names, so that "city" offers a choice between the roles."""
    names = [_phrase(name, part) for name in thing.names for part in role.names if _is_ru(name) == _is_ru(part)]
    title = _phrase(thing.title, role.title)
    languages = thing.titles.given | role.titles.given
    titles = Titles(**{it: _phrase(thing.title_in(it), role.title_in(it)) for it in languages})
    synonyms = tuple(name for name in dict.fromkeys([*names, *thing.names]) if name != title)
    unlinked = {"same_as": None} if isinstance(thing, Column | Filter) else {}
    return thing.model_copy(update={"title": title, "titles": titles, "synonyms": synonyms, **unlinked, **keys})


def _phrase(name: str, role: str) -> str:
    if _is_ru(name) != _is_ru(role):
        return f"{name} ({role})"
    if _is_ru(name):
        return f"{name} {inflect(_lowered(role), 'gent')}"
    return f"{role} {_lowered(name)}"


def _is_ru(text: str) -> bool:
    return is_russian(text.lower())


def _lowered(text: str) -> str:
    """An abbreviation keeps its capitals."""
    return text if text[1:2].isupper() else text[:1].lower() + text[1:]


def _requalified(sql: str, aliases: Mapping[str, str]) -> str:
    """A faulty expression is left as it is, for the check of the table's own card to report."""
    try:
        tree = parse(sql)
    except ValueError:
        return sql
    for column in tree.find_all(exp.Column):
        qualifier = [part.name for part in column.parts[:-1]]
        if qualifier and not column.find_ancestor(exp.Query) and (name := card_named(qualifier, aliases)):
            column.args = {"this": column.this}
            column.set("table", exp.to_identifier(aliases[name], quoted=True))
    return tree.sql("postgres")
