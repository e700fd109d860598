"""The company's calendar: when its week and its fiscal year begin."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal, get_args

from knowledge.cards import Card, CardError, Weekday


@dataclass(frozen=True)
class Calendar:
    first_weekday: int = 0  # Monday is 0, as in `date.weekday`.
    fiscal_month: int = 1
    fiscal_named_by: Literal["start", "end"] = "end"


def calendar_of(cards: Iterable[Card]) -> Calendar:
    """Any card may state it for all of them."""
    cards = list(cards)
    week = next((get_args(Weekday).index(card.week_starts) for card in cards if card.week_starts), 0)
    fiscal = next((card.fiscal_year for card in cards if card.fiscal_year), None)
    return Calendar(week, fiscal.starts, fiscal.named_by) if fiscal else Calendar(week)


def with_one_calendar(cards: Mapping[str, Card]) -> dict[str, Card]:
    """Every card carries what any of them states, so that it holds for a role that cannot see that card."""
    stated = {}
    for key in ("week_starts", "fiscal_year"):
        stating = [card for card in cards.values() if getattr(card, key)]
        for card in stating:
            if getattr(card, key) != getattr(stating[0], key):
                raise CardError(card.file, key, f"differs from {stating[0].file}, and all the cards share one calendar")
            stated[key] = getattr(card, key)
    return {name: card.changed((), **stated) for name, card in cards.items()}
