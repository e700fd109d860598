"""Whether a table's rows are events or a directory, and which table dates the rows that have no date."""

from collections.abc import Mapping
from typing import Literal

from knowledge.cards import Card
from knowledge.facts.words import holds_any, is_sign, signs
from knowledge.morphology import head_noun, words
from knowledge.tables import paths_from


def with_kinds(cards: Mapping[str, Card]) -> dict[str, Card]:
    kinds = {name: card.kind or _kind(card, cards) for name, card in cards.items()}
    dated_events = {name for name, card in cards.items() if card.time and kinds[name] == "events"}
    result = {}
    for name, card in cards.items():
        # A customer that refers to its first order is still a customer.
        may_be_lines = not card.time and (kinds[name] == "events" or not (card.kind or _referrers(card, cards)))
        dated_by = card.dated_by or (_nearest(name, dated_events, cards) if may_be_lines else None)
        result[name] = card.changed((), kind=card.kind or ("events" if dated_by else kinds[name]), dated_by=dated_by)
    return result


def _kind(card: Card, cards: Mapping[str, Card]) -> Literal["events", "directory"]:
    if card.versions:
        return "directory"
    if card.period != "optional" or card.dated_by or not card.key or card.time in card.key or _is_called_an_event(card):
        # A calendar is keyed by its date too, but other tables refer to it.
        return "directory" if card.time in card.key and _referrers(card, cards) else "events"
    if not card.time or any(holds_any(signs()["lifecycle"], it) for it in (card.time, card.visible[card.time].title)):
        return "directory"
    return "events" if all(map(_holds_lines, _referrers(card, cards))) else "directory"


def _holds_lines(card: Card) -> bool:
    """Lines have amounts and no date of their own. A store's sales have a date, and its staff have their own ids."""
    has_amounts = any(column.role == "measure" for column in card.visible.values())
    return not card.time and has_amounts and (len(card.key) != 1 or _is_called_an_event(card))


def _is_called_an_event(card: Card) -> bool:
    """Going by the main noun: "order types" are not orders."""
    names = filter(None, map(words, (card.title, card.table.rpartition(".")[2])))
    return any((head := head_noun(name)) is not None and is_sign("event", name[head]) for name in names)


def _referrers(card: Card, cards: Mapping[str, Card]) -> list[Card]:
    return [other for other in cards.values() if other is not card and any(j.table == card.table for j in other.joins)]


def _nearest(start: str, targets: set[str], cards: Mapping[str, Card]) -> str | None:
    """None if two are equally near: either date could be meant."""
    distances = {name: len(path) for name, path in paths_from(cards, start).items() if name in targets}
    nearest = [name for name, distance in distances.items() if distance == min(distances.values())]
    return nearest[0] if len(nearest) == 1 else None
