"""Fills in the facts that a card leaves unsaid, so that nothing after the loader reads meaning from a title."""

from collections.abc import Mapping

from knowledge.cards import Card


def with_facts(cards: Mapping[str, Card]) -> dict[str, Card]:
    joined = {join.table for card in cards.values() for join in card.joins}
    columns: dict[str, str] = {}
    filters: dict[str, str] = {}
    return {
        table: card.changed(
            (),
            kind=card.kind or ("directory" if table in joined and card.period == "optional" else "events"),
            columns=card.columns
            | {
                name: column.model_copy(
                    update={"same_as": columns.setdefault(column.title.casefold(), f"{table}.{name}")}
                )
                for name, column in card.visible.items()
            },
            filters={
                name: rule.model_copy(update={"same_as": filters.setdefault(rule.title.casefold(), f"{table}.{name}")})
                for name, rule in card.filters.items()
            },
        )
        for table, card in cards.items()
    }
