"""An answer that is a whole breakdown or a series: its total or its course, and its two ends."""

from collections.abc import Iterator, Sequence

from pipeline.language.formats import Number, Peers, number
from pipeline.present import prose
from pipeline.present.cells import finite
from pipeline.present.lead.figures import plan_met
from pipeline.present.lead.teller import NAMED, Teller
from pipeline.present.pivot import Pivot
from pipeline.present.shape import Metric, Shape
from pipeline.present.subject import MANIFOLD
from pipeline.query import Running, TimeKey
from pipeline.query.moves import is_in_time
from warehouse.protocol import Row


def overview(tell: Teller, pivot: Pivot | None) -> Iterator[str]:
    shape, metric = tell.shape, tell.shape.metrics[0]
    node = shape.headings[metric.value].node
    if isinstance(node, Running) and node.order == "time" and shape.is_over_time:
        yield _reached(tell, metric)
        return
    whole = _total(tell, metric, pivot) or (_how_many if metric.is_comparison else _course)(tell, metric)
    yield whole
    if whole and pivot and pivot.totals and not metric.is_comparison:
        for column in shape.keys:
            ends = _ends(tell, pivot.margin(column), [column], named=False)
            yield ends and tell.say("by_key", key=shape.headings[column].title, ends=ends)
    elif not whole and shape.is_over_time and len(shape.series) > 1:
        yield _latest(tell, metric)
    elif metric.is_comparison and shape.is_over_time:
        yield _range_of_changes(tell, metric) or _largest_changes(tell, metric)
    elif whole and shape.fact_and_plan and not shape.is_over_time:
        yield _plan_ends(tell, *shape.fact_and_plan)
    elif whole and len(shape.rows) == 2:
        yield "" if shape.is_over_time or metric.is_comparison else _pair(tell, metric.value)
    elif not (whole and tell.listed and len(shape.rows) <= NAMED):
        yield standing_out(tell, named=not whole)


def standing_out(tell: Teller, *, named: bool) -> str:
    """If `named`, the sentence says of which figure."""
    shape, metric = tell.shape, tell.shape.metrics[0]
    return _largest_changes(tell, metric) if metric.is_comparison else _ends(tell, shape.rows, shape.keys, named=named)


def _reached(tell: Teller, metric: Metric) -> str:
    """A running total is told by where it ends."""
    shape, name = tell.shape, tell.name(metric.value)
    ends = [it[-1] for rows in shape.series.values() if (it := [row for row in rows if row[metric.value] is not None])]
    if len(ends) == 1:
        return tell.say("figure", name=name, scope=tell.scope, value=shape.text(ends[0], metric.value))
    ends.sort(key=lambda row: -row[metric.value])
    columns = [column for column in shape.keys if column != shape.axis]
    names = [tell.named(tell.label(row, columns), row, metric.value) for row in ends[:NAMED]]
    return tell.say("winners", top=f"{name} {tell.scope}", rows=tell.some(names, len(ends)))


def _latest(tell: Teller, metric: Metric) -> str:
    """Several series that have no total are told by their last whole point."""
    shape, axis = tell.shape, [tell.shape.axis or 0]
    rows = _ascending(shape.rows, metric.value)[::-1]
    if not (last := max(rows, key=lambda row: (not shape.is_unfinished(row), str(row[axis[0]])), default=None)):
        return standing_out(tell, named=True)
    rows, columns = [row for row in rows if row[axis[0]] == last[axis[0]]], [it for it in shape.keys if it not in axis]
    names = [tell.named(tell.label(row, columns), row, metric.value) for row in rows[:NAMED]]
    return tell.say(
        "latest", name=tell.name(metric.value), period=tell.label(last, axis), rows=tell.some(names, len(rows))
    )


def _total(tell: Teller, metric: Metric, pivot: Pivot | None) -> str:
    shape = tell.shape
    sums = (pivot and pivot.grand_total) or tuple(_sum(shape, column) for column in range(len(shape.headings)))
    if metric.quotient is not None or finite(now := sums[metric.figure]) is None:
        return ""

    def told(key: str, column: int, scope: str, *peers: Number) -> str:
        value = number(
            sums[column], shape.headings[column].unit, shape.language, peers=Peers.of((sums[column], *peers))
        )
        return tell.say(key, name=tell.name(column), scope=scope, value=value)

    key = "total_figure" if shape.headings[metric.figure].additive else "overall_figure"
    if metric.baseline is None or not metric.versus:
        others = (it.figure for it in shape.metrics[1:] if not it.versus and sums[it.figure] is not None)
        sentences = [told(key, metric.figure, tell.scope), *(told("plain_figure", column, "") for column in others)]
        return " ".join(filter(None, (*sentences, plan_met(tell, sums))))
    # Each month is set against another one, and a side may reach outside the data: neither has a sum.
    is_whole = all(row[column] is not None for row in shape.rows for column in (metric.figure, metric.baseline))
    if not is_whole or any(isinstance(key, TimeKey) for key in shape.query.by) or sums[metric.baseline] is None:
        return ""
    changes = tell.subject.against(metric.versus, now, sums[metric.baseline])
    return " ".join(filter(None, (told(key, metric.figure, tell.scope, sums[metric.baseline]), *changes)))


def _sum(shape: Shape, column: int) -> Number | None:
    """Only of rows that are all the parts of one whole."""
    if not shape.headings[column].additive or shape.is_selection:
        return None
    parts = [row[column] for row in shape.rows if row[column] is not None]
    return sum(parts) if parts and all(finite(part) is not None for part in parts) else None


def _how_many(tell: Teller, metric: Metric) -> str:
    """Rose or fell."""
    assert metric.versus and metric.change is not None
    changes = [row[metric.change] for row in _ascending(tell.shape.rows, metric.change)]
    rose, fell = sum(change > 0 for change in changes), sum(change < 0 for change in changes)
    fields = {"name": tell.name(metric.figure), "scope": tell.scope, "than": tell.subject.than(metric.versus)}
    key = "nothing_compared" if not changes else "mostly_above" if rose >= fell else "mostly_below"
    return tell.say(key, count=max(rose, fell), total=len(changes), **fields)


def _course(tell: Teller, metric: Metric) -> str:
    """From the first point of a series to the last."""
    shape = tell.shape
    rows = [row for row in shape.rows if row[metric.value] is not None and not shape.is_unfinished(row)]
    if not (shape.is_over_time and len(shape.series) == 1 and len(rows) > 1):
        return ""
    rows.sort(key=lambda row: str(row[shape.axis or 0]))
    first, last = (tell.named(tell.label(row), row, metric.value) for row in (rows[0], rows[-1]))
    return tell.say("course", name=tell.name(metric.value), scope=tell.scope, first=first, last=last)


def _ends(tell: Teller, rows: Sequence[Row], labels: Sequence[int], *, named: bool) -> str:
    """A month that is not over is low for that reason alone, so it is neither end."""
    shape, column = tell.shape, tell.shape.metrics[0].value
    rows = _ascending([row for row in rows if not shape.is_unfinished(row)], column)
    fields = {"noun": tell.noun(column), "scope": "" if shape.query.keep else tell.scope}
    if len(rows) < 2 or not shape.labels:
        return tell.say("heading", name=tell.name(column), scope=tell.scope) if named else ""
    if rows[0][column] == rows[-1][column]:
        return tell.say("level", value=shape.text(rows[0], column), **fields)

    def end(value: Number) -> str:
        ties = [row for row in rows if row[column] == value]
        return tell.named(tell.some([tell.label(ties[0], labels)], len(ties)), ties[0], column)

    key = "extremes" if named else "most_and_least" if shape.headings[column].additive else "highest_and_lowest"
    return tell.say(key, high=end(rows[-1][column]), low=end(rows[0][column]), **fields)


def _pair(tell: Teller, column: int) -> str:
    rows = _ascending(tell.shape.rows, column)
    if not (len(rows) == 2 and 0 < rows[0][column] < rows[1][column] < MANIFOLD * rows[0][column]):
        return ""
    low, high = rows
    return tell.say(
        "pair", high=tell.label(high), low=tell.label(low), size=tell.subject.percent(high[column], low[column])
    )


def _plan_ends(tell: Teller, fact: int, plan: int) -> str:
    rows = (row for row in _ascending(tell.shape.rows, fact) if finite(row[plan]))
    met = sorted((100 * float(row[fact]) / float(row[plan]), tell.label(row)) for row in rows)
    named = [tell.subject.say("named", label=label, value=number(it, "%", tell.shape.language)) for it, label in met]
    return tell.say("plan_ends", high=named[-1], low=named[0]) if len(named) > 1 else ""


def _range_of_changes(tell: Teller, metric: Metric) -> str:
    """A change from zero has no per cent, so a range that holds one is told in amounts."""
    assert metric.change is not None
    rows, asked = _ascending(tell.shape.rows, metric.change), tell.shape.change_asked(metric)
    column = asked if all(finite(row[asked]) is not None for row in rows) else metric.change
    rows = _ascending(rows, column)
    if not rows or rows[0][column] == rows[-1][column]:
        return ""
    low, high = (f"{tell.shape.text(row, column)} ({tell.label(row)})" for row in (rows[0], rows[-1]))
    return tell.say("range_of_changes", low=low, high=high)


def _largest_changes(tell: Teller, metric: Metric) -> str:
    assert metric.versus
    column = tell.shape.change_asked(metric)
    rows = _ascending(tell.shape.rows, column)
    rose, fell = ("rose", "fell") if is_in_time(metric.versus.other) else ("ahead", "behind")
    ends = [(rose, row) for row in rows[-1:] if row[column] > 0] + [(fell, row) for row in rows[:1] if row[column] < 0]
    return " ".join(
        tell.say(key, label=tell.label(row), change=prose.change(tell.shape, row, metric)) for key, row in ends
    )


def _ascending(rows: Sequence[Row], column: int) -> list[Row]:
    return sorted((row for row in rows if finite(row[column]) is not None), key=lambda row: row[column])
