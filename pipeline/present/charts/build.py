"""Arranges a result's rows into a chart."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime
from itertools import pairwise
from typing import Any, Literal

from knowledge.period import Grain, step
from pipeline.language.formats import Peers, compact, day_of, moment, month_alone, number, say, short_moment
from pipeline.language.inflection import capitalised
from pipeline.present.cells import finite, is_number
from pipeline.present.charts.chart import MAX_PANELS, MAX_SERIES, Chart, Panel, Series
from pipeline.present.charts.waterfall import cascade
from pipeline.present.prose import title
from pipeline.present.shape import Metric, Shape
from pipeline.present.subject import Subject
from pipeline.query import Figure, Moving
from pipeline.query.targets import is_plan
from pipeline.turn.plan import Form
from warehouse.protocol import Row

TALLEST = 80  # Rows of bars in all panels together: Telegram refuses a picture over 10,000 pixels.
FLAT = 100  # On the scale of a figure this many times larger, another lies flat on the axis.
MOST_ON_AXIS = 3

Built = tuple[Chart, list[str]]


def build(shape: Shape, form: Form) -> Built:
    """The chart, and notes on whatever it leaves out."""
    groups: Sequence[Sequence[Metric]] = [shape.metrics[:1]]
    notes: list[str] = []
    if form == "pie":
        chart, notes = _pie(shape)
    elif form == "waterfall":
        chart = _waterfall(shape)
    elif shape.axis is not None and (form == "line" or shape.is_over_time):
        groups = (_by_scale(shape) if len(shape.series) == 1 else [(it,) for it in shape.metrics])[:MAX_PANELS]
        chart, notes = _along_axis(shape, shape.axis, groups, form)
    else:
        groups = _by_scale(shape)[: min(MAX_PANELS, TALLEST // len(shape.rows))]
        labels = tuple(shape.name(row) for row in shape.rows)
        chart = Chart("bars", labels, tuple(_bars(shape, group) for group in groups), shape.language)
    if sum(map(len, groups)) < len(shape.metrics):
        notes.append(say("some_figures", shape.language))
    figures = (row[metric.value] for row in shape.rows for metric in shape.metrics)
    if chart.kind != "bars" and any(is_number(value) and finite(value) is None for value in figures):
        notes.append(say("infinite", shape.language))
    return replace(chart, subtitle=Subject(shape.plan, shape.words).subtitle()), notes


def _by_scale(shape: Shape) -> list[tuple[Metric, ...]]:
    """Figures in one unit share an axis, so that a plan and its fact can be compared by eye."""

    def is_alike(one: Metric, other: Metric) -> bool:
        smaller, larger = sorted(shape.peers[metric.value].largest for metric in (one, other))
        is_one_unit = shape.headings[one.value].unit == shape.headings[other.value].unit
        return is_one_unit and larger <= FLAT * smaller and not (one.is_comparison or other.is_comparison)

    groups: list[list[Metric]] = []
    for metric in shape.metrics:
        if group := next((it for it in groups if len(it) < MOST_ON_AXIS and is_alike(it[0], metric)), None):
            group.append(metric)
        else:
            groups.append([metric])
    return [tuple(sorted(group, key=lambda metric: _is_plan(shape, metric))) for group in groups]


def _is_plan(shape: Shape, metric: Metric) -> bool:
    node = shape.headings[metric.value].node
    return isinstance(node, Figure) and is_plan(node, shape.words.knowledge)


def _drawn(shape: Shape, group: Sequence[Metric]) -> list[tuple[int, str, bool]]:
    """For each series of a panel: its column, its name in the legend, and whether it is only there for comparison."""
    first, subject = group[0], Subject(shape.plan, shape.words)
    if first.is_comparison and first.versus and first.baseline is not None:
        names = subject.sides(first.versus)
        return [(first.figure, capitalised(names[0]), False), (first.baseline, capitalised(names[1]), True)]
    if len(group) == 1:
        return [(first.value, "", False)]
    nodes = [shape.headings[metric.value].node for metric in group]
    smoothed = {node.figure for node in nodes if isinstance(node, Moving)}
    return [
        (metric.value, title(shape, metric), _is_plan(shape, metric) or node in smoothed)
        for metric, node in zip(group, nodes, strict=True)
    ]


def _panel(shape: Shape, group: Sequence[Metric], series: Sequence[Series]) -> Panel:
    (*titles, last), column = (title(shape, metric) for metric in group), group[0].value
    name = say("and", shape.language, first=", ".join(titles), last=last) if titles else last
    return Panel(name, shape.headings[column].unit, tuple(series), shape.is_lower_better(column))


def _bars(shape: Shape, group: Sequence[Metric]) -> Panel:
    def series(column: int, name: str, muted: bool, beside: int | None) -> Series:
        heading, peers = shape.headings[column], shape.peers[column]
        signed = heading.role == "change"
        texts = (
            compact(row[column], heading.unit, shape.language, signed=signed, peers=peers)
            + ("" if beside is None or row[beside] is None else f" ({shape.text(row, beside)})")
            for row in shape.rows
        )
        return Series(name, tuple(finite(row[column]) for row in shape.rows), tuple(texts), muted, signed)

    first = group[0]
    changes = [column for column in (first.change, first.percent) if column is not None]
    if first.versus and shape.is_selection and shape.asked in changes:  # The rows were chosen for their change.
        other = next((column for column in changes if column != shape.asked), None)
        name = say(
            "change_against",
            shape.language,
            name=title(shape, first),
            other=Subject(shape.plan, shape.words).other(first.versus),
        )
        return replace(_panel(shape, group, [series(shape.asked or 0, "", False, other)]), title=name)
    beside = changes[-1] if changes else first.figure if first.quotient is not None and len(group) == 1 else None
    drawn = _drawn(shape, group)
    return _panel(shape, group, [series(*one, None if at else beside) for at, one in enumerate(drawn)])


def _pie(shape: Shape) -> Built:
    column, language = shape.metrics[0].figure, shape.language
    heading = shape.headings[column]
    parts = [(shape.name(row), size) for row in shape.rows if (size := finite(row[column])) is not None]
    parts.sort(key=lambda part: -part[1])
    if len(parts) > MAX_SERIES:
        parts[MAX_SERIES - 1 :] = [(say("rest", language), sum(size for _, size in parts[MAX_SERIES - 1 :]))]
    labels, sizes = zip(*parts, strict=True)
    shares = [100 * size / sum(sizes) for size in sizes]
    texts = tuple(
        f"{compact(size, heading.unit, language, peers=Peers.of(sizes))} "
        f"({number(share, '%', language, peers=Peers.of(shares))})"
        for size, share in zip(sizes, shares, strict=True)
    )
    panel = Panel(heading.title, heading.unit, (Series(heading.title, sizes, texts),))
    notes = [say("pie_of_shown", language)] if shape.is_selection else []
    return Chart("pie", labels, (panel,), language, " ".join(notes)), notes


def _waterfall(shape: Shape) -> Chart:
    metric = shape.metrics[0]
    (now, now_name, _), (before, before_name, _) = _drawn(shape, [metric])
    start, end = (
        (name, sum(finite(row[column]) or 0 for row in shape.rows))
        for column, name in ((before, before_name), (now, now_name))
    )
    steps = [(shape.name(row), (finite(row[now]) or 0) - (finite(row[before]) or 0)) for row in shape.rows]
    steps.sort(key=lambda step: -abs(step[1]))
    name, unit, is_cost = title(shape, metric), shape.headings[now].unit, shape.is_lower_better(now)
    return cascade(name, start, steps[:MAX_SERIES], end, unit, shape.language, lower_is_better=is_cost)


def _along_axis(shape: Shape, axis: int, groups: Sequence[Sequence[Metric]], form: Form) -> Built:
    language, notes = shape.language, []
    largest = sorted(shape.series.values(), key=lambda rows: -_weight(rows, shape.metrics[0].value))
    if len(largest) > MAX_SERIES:
        notes.append(say("some_series", language, shown=MAX_SERIES, total=len(largest)))
    if any(row[axis] is None for row in shape.rows):
        notes.append(say("undated", language))
    lines = [{shape.value(row, axis): row for row in rows if row[axis] is not None} for rows in largest[:MAX_SERIES]]
    names = [shape.name(rows[0], [it for it in shape.labels if it != axis]) for rows in largest[:MAX_SERIES]]
    points = sorted({point for line in lines for point in line}, key=_position)
    grain = shape.headings[axis].grain or _daily(points)
    points = _with_gaps(points, grain)

    def panel(group: Sequence[Metric]) -> Panel:
        drawn = _drawn(shape, group)[: None if len(lines) == 1 else 1]
        series = [
            Series(
                own if len(drawn) > 1 else name,
                tuple(finite(line[point][column]) if point in line else None for point in points),
                muted=muted,
            )
            for name, line in zip(names, lines, strict=True)
            for column, own, muted in drawn
        ]
        return _panel(shape, group, series)

    panels = tuple(map(panel, groups))
    if any(None in series.values for panel in panels for series in panel.series):
        notes.append(say("gaps", language))
    partial = {shape.value(row, axis) for row in shape.rows if shape.is_unfinished(row)}
    unfinished = tuple(at for at, point in enumerate(points) if point in partial)
    labels = (label + "*" * (at in unfinished) for at, label in enumerate(_axis_labels(points, grain, language)))
    kind: Literal["lines", "columns"] = "lines" if form == "line" else "columns"
    positions = tuple(map(_position, points))
    return Chart(kind, tuple(labels), panels, language, positions=positions, unfinished=unfinished), notes


def _axis_labels(points: Sequence[Any], grain: Grain | None, language: str) -> list[str]:
    """A day and month alone are ambiguous on an axis that is longer than a year."""
    if grain == "month" and all(isinstance(point, date) and point.year == points[0].year for point in points):
        return [month_alone(point, language) for point in points]
    brief = bool(points) and (grain == "month" or _position(points[-1]) - _position(points[0]) < 365)
    label = short_moment if brief else moment
    return [
        label(point, "day" if grain == "week" else grain, language) if isinstance(point, date) else f"{point:.15g}"
        for point in points
    ]


def _weight(rows: Sequence[Row], column: int) -> float:
    return sum(abs(finite(row[column]) or 0) for row in rows)


def _position(point: Any) -> float:
    """In days, for a date."""
    if isinstance(point, datetime):
        since = point.replace(tzinfo=None) - datetime.min
        return 1 + (since.total_seconds() - (offset.total_seconds() if (offset := point.utcoffset()) else 0)) / 86_400
    return point.toordinal() if isinstance(point, date) else float(point)


def _daily(points: Sequence[Any]) -> Grain | None:
    """Plain dates of which some are a day apart run by the day."""
    plain = all(type(point) is date for point in points)
    return "day" if plain and any((later - point).days == 1 for point, later in pairwise(points)) else None


def _with_gaps(points: list[Any], grain: Grain | None) -> list[Any]:
    """One more point wherever a day, week or month is missing, so that the line breaks there."""
    if grain is None or not all(isinstance(point, date) for point in points):
        return points
    filled = points[:1]
    for point, later in pairwise(points):
        expected = day_of(point) + step(grain)
        filled += [expected, later] if expected < day_of(later) else [later]
    return filled
