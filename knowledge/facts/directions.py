"""Which of two columns is where something comes from, and which is where it goes to."""

from collections.abc import Mapping
from itertools import product

from knowledge.cards import Card, Direction
from knowledge.facts.words import are_alike, is_sign
from knowledge.morphology import words
from knowledge.scan import Counts


def with_directions(card: Card, values: Mapping[str, Counts]) -> Card:
    """Only a pair counts, whose columns share values or the rest of a name: a country of origin alone has none."""
    found: dict[str, Direction] = {}
    for (start, ours), (end, theirs) in product(_ends(card, "origin").items(), _ends(card, "destination").items()):
        shares_values = not values.get(start, {}).keys().isdisjoint(values.get(end, {}))
        if start != end and (shares_values or any(are_alike(a, b) for a, b in product(ours, theirs))):
            found |= {start: "from", end: "to"}
    return card.with_entries(
        columns={name: {"direction": card.visible[name].direction or end} for name, end in found.items()}
    )


def _ends(card: Card, end: str) -> dict[str, list[list[str]]]:
    """The columns that are called by this end, each with the other words of such names."""
    ends: dict[str, list[list[str]]] = {}
    for name, column in card.visible.items():
        for own in map(words, (name, *column.names)) if column.role in ("dimension", "id") else ():
            if len(rest := [word for word in own if not is_sign(end, word)]) < len(own):
                ends.setdefault(name, []).append(rest)
    return ends
