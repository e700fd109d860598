"""«Почему упало?»: finds where a figure changed between two periods. It never claims a cause."""

from dataclasses import replace
from pathlib import Path

from pipeline.parse.problems import NotUnderstood, Unanswerable
from pipeline.query import Back, ColumnKey, In, Move, Query, Values, Versus
from pipeline.query.coverage import coverage_notes
from pipeline.query.probes import Probes
from pipeline.query.wording import Words
from pipeline.reply import Reply
from pipeline.why.report import Explanation, report, say
from pipeline.why.search import breakdowns, measure, sides, strongest


async def explain(asked: Query, way: int | None, probes: Probes, folder: Path) -> tuple[Query, Reply]:
    """The comparison that was explained, and the reply. `way` is 1 if a rise is asked about, and -1 for a fall."""
    context, knowledge = probes.context, probes.context.knowledge
    if len(asked.measures) != 1 or not 1 <= len(asked.when.periods) <= 2 or asked.when.span.is_open:
        raise NotUnderstood
    (figure,) = asked.measures
    *earlier, latest = sorted(asked.when.periods, key=lambda period: period.first)
    moves = (it.other for it in asked.show if isinstance(it, Versus) and isinstance(it.other, In | Back))
    move: Move = next(moves, In(tuple(earlier)) if earlier else Back())
    if isinstance(move, In) and move.periods[0].first > latest.first:
        latest, move = move.periods[0], In((latest,))
    compared = Query((Versus(figure, move),), when=replace(asked.when, periods=(latest,)), where=asked.where)
    title = figure.title(Words(knowledge, context.language))
    query = replace(compared, show=tuple(Versus(side, move) for side in sides(figure, knowledge)))
    if not query.show:
        raise Unanswerable(say("cannot_split", context.language, metric=title))
    total = await measure(query, probes)
    notes = (*total.plan.notes, *await coverage_notes(total.plan, probes))
    whole = total.rows[0]
    if not all(whole.base or whole.amount):
        raise Unanswerable(" ".join([say("nothing_to_compare", context.language), *notes]))
    before, now = (value or 0 for value in whole.value)
    way = way or (1 if now >= before else -1)
    named = [key.ref for key in asked.by if isinstance(key, ColumnKey)][:1]
    finding = await strongest(query, whole, way, named or breakdowns(query, knowledge), probes)
    if not finding:
        raise Unanswerable(say("cannot_split", context.language, metric=title))

    first, deeper = finding.segments[0].measured, None
    if finding.segments[0].stands_out(whole) and first.label is not None and all(first.base or [True]):
        inside = replace(query, where=(*query.where, Values(ColumnKey(finding.column), (first.label,))))
        deeper = await strongest(inside, first, way, breakdowns(inside, knowledge, finding.column), probes)
    read = total.plan.query
    assert read and isinstance(read.show[0], Versus)
    explained = replace(read, show=(Versus(figure, read.show[0].other),))
    return compared, await report(Explanation(explained, whole, finding, deeper, notes), context, folder)
