""" "Why did it fall?": finds where a figure changed between two periods, or left its plan. It claims no cause."""

from dataclasses import replace
from pathlib import Path

from pipeline.parse.problems import Unanswerable
from pipeline.present.asides import nearest_days, optional
from pipeline.query import ColumnKey, Query, Versus
from pipeline.query.coverage import coverage_notes
from pipeline.query.probes import Probes
from pipeline.query.wording import Words
from pipeline.turn.plan import Form
from pipeline.turn.reply import Reply
from pipeline.why.question import comparison
from pipeline.why.report import Explanation, say
from pipeline.why.search import breakdowns, in_sides, measure, search, search_inside


async def explain(
    asked: Query, by: ColumnKey | None, probes: Probes, *, form: Form | None, folder: Path
) -> tuple[Query, Reply]:
    """The comparison that was explained, and the reply. With `by`, no other breakdown is tried."""
    context, knowledge = probes.context, probes.context.knowledge
    words, compared = Words(knowledge, context.language), await comparison(asked, probes)
    (versus,) = compared.show
    assert isinstance(versus, Versus)
    sides = in_sides(versus, knowledge)
    query = replace(compared, show=sides or compared.show)
    total = await measure(query, probes)
    assert total.plan.query
    if total.plan.query.by:
        raise Unanswerable(say("name_one", context.language, keys=words.titles(total.plan.query.by)))
    notes = (*total.plan.notes, *await coverage_notes(total.plan, probes))
    if not total.is_known:
        raise Unanswerable(" ".join([say("nothing_to_compare", context.language), *notes]))

    (whole,) = total.rows
    keys = [] if not sides or None in whole.value else [by] if by else breakdowns(query, knowledge)
    finding = await search(query, total, keys, probes)
    deeper = await search_inside(query, whole, finding, probes) if finding and finding.stands_out else None
    is_gone = not (whole.base or whole.amount).now and not query.when.span.is_open
    nearest = await optional(nearest_days(query, probes)) if is_gone else None
    last_seen = nearest[0] if nearest else None

    read = total.plan.query
    shown = replace(read, show=tuple(replace(it, figure=versus.figure) for it in read.find_all(Versus))[:1])
    plan = replace(total.plan, query=shown, notes=notes, counted=words.summary(shown, days=total.plan.days))
    reply = await Explanation(plan, whole, finding, deeper, last_seen, context).reply(form, folder)
    return replace(compared, by=(by,) if by else ()), replace(reply, sql=finding.sql if finding else total.sql)
