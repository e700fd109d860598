"""Which figures are plans. A plan has rows for days that have not come yet, so it says nothing of what is loaded."""

from collections.abc import Iterable

from knowledge.knowledge import Knowledge
from knowledge.tables import Ref
from pipeline.query.figures.figure import Figure, Read
from pipeline.query.figures.measure import Measure


def fact_of(plan: Ref, knowledge: Knowledge) -> Ref | None:
    """The metric that a metric is the plan for."""
    table, _, name = (knowledge.tables[plan.table].card.metrics[plan.name].plan_of or "").rpartition(".")
    return Ref(table, name) if table in knowledge.tables and name in knowledge.tables[table].card.metrics else None


def planned_columns(table: str, knowledge: Knowledge) -> set[Ref]:
    plans = (name for name, metric in knowledge.tables[table].card.metrics.items() if metric.plan_of)
    columns = {column for name in plans for column in Measure(Ref(table, name)).columns(knowledge)}
    return {column for column in columns if knowledge.tables[column.table].columns[column.name].role == "measure"}


def is_plan(figure: Figure, knowledge: Knowledge) -> bool:
    planned, others = _columns(figure, knowledge)
    return planned and not others


def sets_plan_beside_fact(reads: Iterable[Read], knowledge: Knowledge) -> bool:
    """One metric may hold both, as plan completion does."""
    dated = [read.figure for read in reads if read.is_dated]
    has_plan = any(_columns(figure, knowledge)[0] for figure in dated)
    return has_plan and not all(is_plan(figure, knowledge) for figure in dated)


def _columns(figure: Figure, knowledge: Knowledge) -> tuple[bool, bool]:
    """Whether a figure reads any planned amount, and whether it reads any other amount."""
    if not isinstance(figure, Measure) or not (planned := planned_columns(figure.ref.table, knowledge)):
        return False, True
    read = figure.columns(knowledge)
    others = (knowledge.tables[column.table].columns[column.name] for column in read - planned)
    return bool(read & planned), any(column.role == "measure" for column in others)
