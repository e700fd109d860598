"""An answer that is one row of figures, each with its change."""

from collections.abc import Iterator
from dataclasses import dataclass

from knowledge.period import Period
from pipeline.language.formats import number, period_name
from pipeline.present import prose
from pipeline.present.cells import finite
from pipeline.present.lead.teller import Teller
from pipeline.present.shape import Metric
from pipeline.query import Figure
from warehouse.protocol import Row


@dataclass(frozen=True)
class Earlier:
    """The same figures for the period before."""

    period: Period
    row: Row


def one_row(tell: Teller, earlier: Earlier | None) -> Iterator[str]:
    shape, (row,) = tell.shape, tell.shape.rows
    scope, met = tell.subject.scope(shape.name(row, shape.keys)), plan_met(tell, row)
    for at, metric in enumerate(shape.metrics):
        is_told = at == 0 and shape.query.when.periods and not shape.plan.days and row[metric.value] is not None
        value = shape.text(row, metric.figure) if metric.is_comparison else prose.figure(shape, row, metric)
        name = tell.name(metric.value)
        figure = tell.say("figure" if is_told else "plain_figure", name=name, scope="" if at else scope, value=value)
        yield " ".join(filter(None, (figure, *_changes(tell, metric, row, None if met else earlier))))
    yield met
    yield from prose.details(shape, row)


def plan_met(tell: Teller, row: Row) -> str:
    """Where a plan was asked for beside its fact."""
    fact, plan = (finite(row[column]) for column in tell.shape.fact_and_plan) if tell.shape.fact_and_plan else (0, 0)
    if not plan or fact is None:
        return ""
    return tell.say("plan_met", percent=number(100 * fact / plan, "%", tell.shape.language))


def _changes(tell: Teller, metric: Metric, row: Row, earlier: Earlier | None) -> Iterator[str]:
    """Against what was asked, or else against the period before."""
    shape, subject, now = tell.shape, tell.subject, row[metric.figure]
    heading = shape.headings[metric.figure]
    if metric.is_comparison and metric.versus and metric.baseline is not None:
        yield from subject.against(metric.versus, now, row[metric.baseline])
    elif earlier and finite(now) is not None and finite(before := earlier.row[metric.figure]):
        name = period_name(earlier.period, shape.language)
        than = subject.say("than_day" if shape.plan.days else "than_period", other=name)
        yield subject.difference(now, before, heading.unit, than, exact=False)
        if isinstance(heading.node, Figure) and len(shape.metrics) == 1:
            yield subject.per_day(heading.node, now, before, [earlier.period])
