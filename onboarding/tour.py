"""The first questions to try on new cards."""

from collections.abc import Iterable, Iterator
from itertools import zip_longest

from knowledge.cards import Card, Named
from knowledge.morphology import inflect
from knowledge.tables import paths_from
from onboarding.naming import capital, language_of, plural_of, texts
from onboarding.vocabulary import first_in

SHOWN = 5
_CANDIDATES = 10


def first_questions(cards: Iterable[Card], language: str) -> list[str]:
    """Best first, and more than are shown, as some may not be answered."""
    by_table = {card.table: card for card in cards}
    facts = sorted(by_table.values(), key=lambda card: (card.kind == "directory", -len(card.metrics)))
    facts = [card for card in facts if card.kind != "directory"] or facts
    rows = zip_longest(*(_about(card, by_table, language) for card in facts[:2] if card.metrics))
    return list(dict.fromkeys(capital(question) for row in rows for question in row if question))[:_CANDIDATES]


def _about(card: Card, cards: dict[str, Card], language: str) -> Iterator[str]:
    reached = [cards[name] for name in paths_from(cards, card.table) if name in cards]
    names = {(it.table, entity.name or entity.key) for it in reached for entity in it.entities.values()}
    dimensions = [
        ((it.table, name) in names, _said(column, language))
        for it in reached
        for name, column in it.visible.items()
        if column.role == "dimension"
    ]
    dimensions.sort(key=lambda each: language_of(each[1]) != language)
    groups, things = ([name for is_name, name in dimensions if is_name == wanted] for wanted in (False, True))
    main, *others = (
        _said(metric, language)
        for name, metric in card.metrics.items()
        if name != "row_count" or len(card.metrics) == 1 or card.kind == "directory"
    )
    yield main
    for name in groups[:1]:
        yield texts("try_by", language, metric=main, column=inflect(name, "datv", "plur"))
    if any(it.time for it in reached if it.kind != "directory"):
        yield texts("try_monthly", language, metric=main)
    for name in things[:1]:
        yield texts("try_top", language, columns=plural_of(name), metric=main, by_metric=inflect(main, "datv"))
    yield from reversed(others)


def _said(named: Named, language: str) -> str:
    return first_in(language, named.names).lower()
