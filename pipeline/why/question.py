"""Turns any query into the one comparison that "why?" is then about."""

from dataclasses import replace

from knowledge.knowledge import Knowledge
from knowledge.period import Period, whole
from knowledge.tables import Ref
from pipeline.present.asides import usual_baseline
from pipeline.present.cells import typed
from pipeline.query import (
    Back,
    ColumnKey,
    Condition,
    Figure,
    In,
    Measure,
    Move,
    Query,
    TimeKey,
    Values,
    Versus,
    count_of_rows,
)
from pipeline.query.check import own_reads
from pipeline.query.edits import Add, Edit, Put, edited
from pipeline.query.outcome import run_query
from pipeline.query.probes import Probes
from pipeline.query.targets import fact_of, sets_plan_beside_fact

MOST_MEMBERS = 10


async def comparison(asked: Query, probes: Probes) -> Query:
    """It has no keys, and shows one measure against an earlier period, a plan or whatever the query compared."""
    knowledge = probes.context.knowledge
    query = edited(asked, await _onto_chosen_rows(asked, probes), knowledge)
    earlier = sorted(query.when.periods, key=lambda period: period.first)
    latest = earlier.pop() if earlier else None
    if latest and latest.last > probes.context.today and latest.is_open:
        latest = Period(latest.first, probes.context.today)
    versus = _compared(asked) or _against_plan(asked, knowledge)
    if not versus:
        usual = usual_baseline(latest, probes) if latest and not latest.is_open else Back(1, "day")
        versus = Versus(_measure(asked, knowledge), In((earlier[-1],)) if earlier else usual)
    if latest and isinstance(versus.other, In) and versus.other.periods[0].first > latest.first:
        latest, versus = versus.other.periods[0], replace(versus, other=In((latest,)))
    return Query((versus,), when=replace(query.when, periods=(latest,) if latest else ()), where=query.where)


async def _onto_chosen_rows(asked: Query, probes: Probes) -> list[Edit]:
    """After "the worst store", the question is about that store. After "the worst day", it is about that day."""
    if not (asked.keep or (asked.top and asked.top.size)) or len(asked.by) != 1:
        return []
    plan, result = await run_query(asked, probes)
    (key,), heading = asked.by, plan.headings[0]
    labels = tuple(row[0] for row in result.rows) if heading.node == key else ()
    if isinstance(key, ColumnKey) and 0 < len(labels) <= MOST_MEMBERS and heading.role == "label":
        return [Add(Values(key, labels))]
    if isinstance(key, TimeKey) and len(labels) == 1 and labels[0]:
        period = whole(key.grain, typed(labels[0], heading), probes.context.knowledge.calendar, fiscal=key.fiscal)
        return [Put("when", replace(asked.when, periods=(period,)))]
    return []


def _figures(asked: Query) -> list[Figure]:
    ranked = [asked.top.by] if asked.top and isinstance(asked.top.by, Figure) else []
    return [*ranked, *asked.show, *(test.figure for test in asked.keep)]


def _measure(asked: Query, knowledge: Knowledge) -> Measure:
    """The one under a share, an average per day or a running total. A list is explained by its number of rows."""
    found = (measure for figure in _figures(asked) for measure in figure.find_all(Measure, skipping=Condition))
    numbers = (measure for measure in found if measure.kind(knowledge) in ("integer", "number"))
    return next(numbers, count_of_rows(asked.frame(knowledge).home))


def _compared(asked: Query) -> Versus | None:
    tests = [Versus(test.figure, test.limit) for test in asked.keep if isinstance(test.limit, Move | Figure)]
    for versus in (it for figure in (*_figures(asked), *tests) for it in figure.find_all(Versus, skipping=Condition)):
        measure = next(versus.figure.find_all(Measure), None)
        is_of_two = isinstance(versus.other, Measure) and versus.figure == measure and versus.how != "ratio"
        if measure and (isinstance(versus.other, In | Back) or is_of_two):
            return Versus(measure, versus.other)
    return None


def _against_plan(asked: Query, knowledge: Knowledge) -> Versus | None:
    """Plan completion is explained by where the fact fell short."""
    if not sets_plan_beside_fact(own_reads(asked, knowledge), knowledge):
        return None
    read = {column for measure in asked.measures for column in measure.columns(knowledge)}
    for table in sorted({column.table for column in read}):
        for plan in (Ref(table, name) for name in knowledge.tables[table].card.metrics):
            if (fact := fact_of(plan, knowledge)) and Measure(plan).columns(knowledge) <= read:
                return Versus(Measure(fact), Measure(plan))
    return None
