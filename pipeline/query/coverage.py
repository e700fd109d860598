"""Tells the reader where a period reaches past the data, whoever planned the query."""

from datetime import date

from pipeline.period import Period
from pipeline.plan import Plan
from pipeline.present import formats
from pipeline.query.probes import Probes
from pipeline.query.wording import say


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
            say(key, language, table=card.title, day=formats.moment(day, "day", language))
            for key, day in limits.items()
            if day
        )
        if card.period != "snapshot":
            lengths[period] = max(0, (min(period.last, extent.last) - max(period.first, extent.first)).days + 1)
    roles = {heading.role for heading in plan.headings}
    if "change" in roles and "time" not in roles and len(set(lengths.values())) == 2:
        first, second = list(lengths.values())[:2]
        notes.append(say("unequal", language, first=first, second=second))
    return tuple(dict.fromkeys(notes))
