"""«Почему упало?»: finds where a figure changed between two periods. It never claims a cause."""

from dataclasses import replace
from pathlib import Path

from pipeline.compiler.probes import Probes
from pipeline.compiler.problems import NotUnderstood, Unanswerable
from pipeline.compiler.sense import check_sense
from pipeline.compiler.wording import figure_title
from pipeline.coverage import coverage_notes
from pipeline.period import earlier
from pipeline.query.flat import Condition, Query
from pipeline.reply import Reply
from pipeline.why.report import Explanation, report, say
from pipeline.why.search import breakdowns, measure, sides, strongest


async def explain(asked: Query, way: int | None, probes: Probes, folder: Path) -> tuple[Query, Reply]:
    """The comparison that was explained, and the reply. `way` is 1 if a rise is asked about, and -1 for a fall."""
    context, knowledge = probes.context, probes.context.knowledge
    compared = await _compared(asked, probes)
    title = figure_title(compared.figures[0], context)
    query = replace(compared, figures=sides(compared.figures[0], knowledge))
    if not query.figures:
        raise Unanswerable(say("cannot_split", context.language, metric=title))
    total = await measure(query, probes)
    notes = await coverage_notes(total.plan, probes)
    whole = total.rows[0]
    if not all(whole.base or whole.amount):
        raise Unanswerable(" ".join([say("nothing_to_compare", context.language), *notes]))
    before, now = (value or 0 for value in whole.value)
    way = way or (1 if now >= before else -1)
    finding = await strongest(query, whole, way, asked.groups[:1] or breakdowns(query, knowledge), probes)
    if not finding:
        raise Unanswerable(say("cannot_split", context.language, metric=title))

    first, deeper = finding.segments[0].measured, None
    if finding.segments[0].stands_out(whole) and first.label is not None and all(first.base or [True]):
        inside = replace(query, conditions=(*query.conditions, Condition("values", finding.column, (first.label,))))
        deeper = await strongest(inside, first, way, breakdowns(inside, knowledge, finding.column), probes)
    return compared, await report(Explanation(compared, whole, finding, deeper, notes), context, folder)


async def _compared(query: Query, probes: Probes) -> Query:
    """With no second period, the one before. A period that is still running is set against as many days of that one."""
    if len(query.figures) != 1 or query.share or not 1 <= len(query.periods) <= 2 or query.periods[0].first.year < 1000:
        raise NotUnderstood
    periods = sorted(query.periods, key=lambda period: period.first, reverse=True)
    if len(periods) == 1 or periods[1].shift:
        shift = periods[-1].shift or "previous"
        extent = None if query.time else await probes.extent(query.table, periods[0].last)
        end = extent and extent.last and min(extent.last, extent.complete or extent.last)
        now = replace(periods[0], last=end) if end and periods[0].first <= end < periods[0].last else periods[0]
        periods = [now, earlier(now, shift)]
    compared = Query(
        query.table,
        query.figures,
        conditions=query.conditions,
        periods=tuple(periods),
        compared=True,
        time=query.time,
        combined=True,
    )
    check_sense(compared, probes.context.knowledge)
    return compared
