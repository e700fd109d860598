"""What becomes of a card's facts when a role cannot see something that they name."""

from collections.abc import Mapping
from dataclasses import replace

from knowledge.cards import Card, Column, Filter
from knowledge.tables import Table, Tables, reachable


def unusable_columns(card: Card, shown: Mapping[str, Column]) -> set[str]:
    """The measures that would be added up wrongly: across currencies, or over the days of a balance."""
    reads_balances = (card.time is None or card.time in shown) and set(card.sparse) <= shown.keys()
    return {
        name
        for name, column in shown.items()
        if (column.unit_column and column.unit_column not in shown) or (column.balance and not reads_balances)
    }


def is_usable(whole: Card, shown: Mapping[str, Column]) -> bool:
    """False if every figure of the table would be wrong: all the versions of a row would count, or all its days."""
    needed = [
        *(whole.versions.model_dump(exclude_none=True).values() if whole.versions else ()),
        *(whole.sparse if whole.period == "snapshot" else ()),
        *([whole.time] if whole.time and whole.period != "optional" else ()),
    ]
    return bool(shown) and all(name in shown for name in needed)


def has_lost_its_dates(name: str, whole: Tables, kept: Tables) -> bool:
    """Whether a table takes its dates from another, which the role cannot reach by the same joins."""
    dated = whole[name].card.dated_by
    if dated is None:
        return False
    return reachable(kept, name).get(dated) != reachable(whole, name)[dated] or not kept[dated].card.time


def needs_dates(card: Card) -> bool:
    return card.period != "optional" or any(column.balance for column in card.visible.values())


def with_visible_facts(kept: Tables, whole: Tables) -> dict[str, Table]:
    """No key names what the role cannot see, not even as the id of a thing that several tables hold."""
    column_ids = _ids({name: table.columns for name, table in kept.items()})
    filter_ids = _ids({name: table.card.filters for name, table in kept.items()})
    metrics = {f"{name}.{metric}" for name, table in kept.items() for metric in table.card.metrics}
    result = {}
    for name, table in kept.items():
        card, columns = table.card, table.columns
        dated_by = None if has_lost_its_dates(name, whole, kept) else card.dated_by
        undated = {} if card.time or dated_by else {"calendar": None}
        entities = {
            own: entity.model_copy(update={"name": entity.name if entity.name in columns else None})
            for own, entity in card.entities.items()
            if entity.key in columns
        }
        card = card.with_entries(
            columns={own: {"same_as": column_ids[it.same_as], **undated} for own, it in columns.items()},
            filters={own: {"same_as": filter_ids[it.same_as], **undated} for own, it in card.filters.items()},
            metrics={own: {"plan_of": None} for own, it in card.metrics.items() if it.plan_of not in metrics},
        ).changed(
            (),
            dated_by=dated_by,
            entities=entities,
            active=card.active if card.active in card.filters else None,
            sparse=card.sparse if set(card.sparse) <= columns.keys() else (),
        )
        result[name] = replace(table, card=card)
    return result


def _ids(entries: Mapping[str, Mapping[str, Column | Filter]]) -> dict[str | None, str]:
    ids: dict[str | None, str] = {}
    for table in sorted(entries):
        for name, entry in entries[table].items():
            ids.setdefault(entry.same_as, f"{table}.{name}")
    return ids
