"""How each measure is totalled, its unit, and which end of a figure is the best."""

from typing import Literal

from sqlglot import exp

from knowledge.cards import Card, Column, Metric
from knowledge.facts.words import is_sign
from knowledge.morphology import head_noun, words
from knowledge.tables import shared_sql
from knowledge.vocabulary import vocabulary


def with_figure_facts(card: Card) -> Card:
    """A measure and a metric that only sums or averages it tell each other what one of them leaves unsaid."""
    measures = {name: column for name, column in card.visible.items() if column.role == "measure"}
    plain = {name: column for name, metric in card.metrics.items() if (column := _plain_column(metric)) in measures}
    return card.with_entries(
        columns={
            name: _of_measure(column, [card.metrics[metric] for metric, own in plain.items() if own == name])
            for name, column in measures.items()
        },
        metrics={
            name: _of_metric(metric, measures.get(plain.get(name) or "")) for name, metric in card.metrics.items()
        },
    )


def _plain_column(metric: Metric) -> str | None:
    node = shared_sql(metric.sql) if metric.sql else None
    if isinstance(node, exp.Sum | exp.Avg) and isinstance(node.this, exp.Column) and not node.this.table:
        return node.this.name
    return None


def _of_measure(column: Column, metrics: list[Metric]) -> dict[str, object]:
    unit = column.unit or ("%" if column.fraction else next((it.unit for it in metrics if it.unit), ""))
    better = column.better or next((it.better for it in metrics if it.better), None) or _better(column.title)
    return {"unit": unit, "better": better, "aggregate": column.aggregate or _aggregate(column, metrics)}


def _of_metric(metric: Metric, column: Column | None) -> dict[str, object]:
    fraction = metric.fraction or bool(column and column.fraction)
    unit = metric.unit or ("%" if fraction else column.unit if column else "")
    better = metric.better or (column and column.better) or _better(metric.title)
    return {"fraction": fraction, "unit": unit, "better": better}


def _aggregate(column: Column, metrics: list[Metric]) -> Literal["sum", "avg", "ask"]:
    """A price or an age has no usual total, so the user is asked."""
    if metrics:
        return "sum" if any(isinstance(shared_sql(it.sql or ""), exp.Sum) for it in metrics) else "avg"
    if column.balance:
        return "sum"
    is_intensive = any(is_sign("intensive", word) for word in words(column.title))
    return "ask" if is_intensive or column.unit == "%" or column.fraction else "sum"


def _better(title: str) -> Literal["higher", "lower"]:
    """Less is better for a wait and for what nobody wants, but not for "sales without returns"."""
    own = words(title)
    head = head_noun(own) if own else None
    is_wait = head is not None and is_sign("wait", own[head])
    is_unwanted = any(is_sign("unwanted", word) for word in own) and not set(own) & vocabulary().of_class("without")
    return "lower" if is_wait or is_unwanted else "higher"
