"""Fills in the facts that a card leaves unsaid, so that nothing after the loader reads meaning from a title.

What a card states always wins. `with_stated_facts` needs only the cards, and `with_found_facts` also reads the data.
"""

from collections.abc import Mapping
from dataclasses import replace

from knowledge.calendar import with_one_calendar
from knowledge.cards import Card
from knowledge.facts.dates import with_calendar_parts
from knowledge.facts.directions import with_directions
from knowledge.facts.entities import with_entities
from knowledge.facts.figures import with_figure_facts
from knowledge.facts.finite import with_finite_measures
from knowledge.facts.kinds import with_kinds
from knowledge.facts.plans import with_plans
from knowledge.facts.probes import Probe
from knowledge.facts.sameness import with_sameness
from knowledge.scan import Scan
from knowledge.tables import Tables


def with_stated_facts(cards: Mapping[str, Card]) -> dict[str, Card]:
    """Raises CardError where the cards contradict each other."""
    cards = with_plans(with_kinds(with_sameness(with_one_calendar(cards))))
    return {name: with_figure_facts(card) for name, card in cards.items()}


async def with_found_facts(tables: Tables, scans: Mapping[str, Scan], probe: Probe) -> Tables:
    found = {}
    for name, table in tables.items():
        table = replace(table, card=with_directions(table.card, scans[name].values))
        table = await with_calendar_parts(table, scans[name].values, probe)
        found[name] = await with_finite_measures(table, probe)
    return await with_entities(found, scans, probe)
