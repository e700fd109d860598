"""Tells the reader where a period reaches past the data, whoever planned the query."""

import math
from dataclasses import replace
from datetime import date

from knowledge.period import LIKE_LENGTHS, Period
from pipeline.language import formats
from pipeline.query.figures.at import At
from pipeline.query.loaded import Loaded
from pipeline.query.probes import Probes
from pipeline.query.wording import Words, say
from pipeline.turn.plan import Plan


async def with_loaded_days(plan: Plan, probes: Probes) -> Plan:
    """Raw SQL is not planned against the data, so the days that its table has are looked up afterwards."""
    knowledge, today = probes.context.knowledge, probes.context.today
    dated = [(name, it) for name, it in plan.periods if knowledge.tables[name].card.kind != "directory"]
    if plan.loaded or not dated or not any(heading.grain for heading in plan.headings):
        return plan
    extent = await probes.extent(dated[0][0], dated[0][1].last)
    days = Period(extent.first, extent.last) if extent.first and extent.last else None
    return replace(plan, loaded=Loaded(today, days, extent.loaded_until))


async def coverage_notes(plan: Plan, probes: Probes) -> tuple[str, ...]:
    tables, language = probes.context.knowledge.tables, probes.context.language
    notes: list[str] = []
    lengths: dict[Period, int] = {}
    for table, period in plan.periods:
        card = tables[table].card
        if not probes.context.knowledge.scope(table).time or card.kind == "directory":
            continue  # The last store's opening is not the end of the data.
        extent = await probes.extent(table, period.last)
        if not extent.first or not extent.last:
            continue
        limits = {
            "data_begins": extent.first
            if date.min < period.first < extent.first and (card.period != "snapshot" or period.last < extent.first)
            else None,
            "data_ends": extent.last if extent.last < period.last < date.max else None,
            "incomplete": extent.complete
            if extent.complete and extent.complete < min(period.last, extent.last)
            else None,
        }
        notes += (
            say(key, language, table=card.title_in(language), day=formats.moment(day, "day", language))
            for key, day in limits.items()
            if day
        )
        if card.period != "snapshot":
            lengths[period] = max(0, (min(period.last, extent.last) - max(period.first, extent.first)).days + 1)
    if _compares_sums(plan, probes) and len(set(lengths.values())) == 2:
        first, second = list(lengths.values())[:2]
        if not math.isclose(first, second, rel_tol=LIKE_LENGTHS):
            notes.append(say("unequal", language, first=first, second=second))
    return tuple(dict.fromkeys(notes))


def _compares_sums(plan: Plan, probes: Probes) -> bool:
    """Row by row, and with no total: a total's own sentence tells its change per day."""
    query, words = plan.query, Words(probes.context.knowledge, probes.context.language)
    if not (query and query.by) or any(heading.role == "time" for heading in plan.headings):
        return False
    sums = (it for it in plan.headings if isinstance(it.node, At) and words.adds_over_days(it.node.figure))
    return any(not heading.additive or query.top for heading in sums)
