"""Arranges a result's rows into a chart."""

from collections.abc import Sequence
from datetime import date, datetime
from itertools import pairwise
from typing import Any

from pipeline.period import Grain, step
from pipeline.plan import Form
from pipeline.present.cells import finite, is_number
from pipeline.present.charts.chart import MAX_PANELS, MAX_SERIES, Chart, Panel, Series
from pipeline.present.charts.waterfall import cascade
from pipeline.present.formats import Peers, compact, day_of, moment, number, say, short_moment
from pipeline.present.prose import title
from pipeline.present.shape import Measure, Shape
from warehouse.protocol import Row

TALLEST = 80  # Rows of bars in all panels together: Telegram refuses a picture over 10,000 pixels.

Built = tuple[Chart, list[str]]


def build(shape: Shape, form: Form) -> Built:
    """The chart, and notes on whatever it leaves out."""
    if form == "pie":
        chart, notes = _pie(shape)
    elif form == "waterfall":
        chart, notes = _waterfall(shape), []
    elif shape.axis is not None and (form == "line" or shape.is_over_time):
        chart, notes = _along_axis(shape, shape.axis, form)
    else:
        chart, notes = _bars(shape), []
    if len(chart.panels) < len(shape.measures):
        notes.append(say("some_figures", shape.language))
    figures = (row[measure.figure] for row in shape.rows for measure in shape.measures)
    if chart.kind != "bars" and any(is_number(value) and finite(value) is None for value in figures):
        notes.append(say("infinite", shape.language))
    return chart, notes


def _bars(shape: Shape) -> Chart:
    def series(column: int, percent: int | None, muted: bool = False) -> Series:
        heading, peers = shape.headings[column], shape.peers[column]
        texts = (
            compact(row[column], heading.unit, shape.language, signed=heading.role == "change", peers=peers)
            + ("" if percent is None or row[percent] is None else f" ({shape.text(row, percent)})")
            for row in shape.rows
        )
        return Series(heading.title, tuple(finite(row[column]) for row in shape.rows), tuple(texts), muted)

    def panel(measure: Measure) -> Panel:
        before = () if measure.before is None else (series(measure.before, None, muted=True),)
        unit = shape.headings[measure.figure].unit
        return Panel(title(shape, measure), unit, (series(measure.figure, measure.percent), *before))

    labels = tuple(shape.name(row) for row in shape.rows)
    panels = tuple(map(panel, shape.measures[: min(MAX_PANELS, TALLEST // len(labels))]))
    return Chart("bars", labels, panels, shape.language, shape.plan.counted)


def _pie(shape: Shape) -> Built:
    column, language = shape.measures[0].figure, shape.language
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
    return Chart("pie", labels, (panel,), language, " ".join((*notes, shape.plan.counted))), notes


def _waterfall(shape: Shape) -> Chart:
    measure = shape.measures[0]
    now, before = measure.columns[:2]
    start, end = (
        (shape.headings[column].title, sum(finite(row[column]) or 0 for row in shape.rows)) for column in (before, now)
    )
    steps = [(shape.name(row), (finite(row[now]) or 0) - (finite(row[before]) or 0)) for row in shape.rows]
    steps.sort(key=lambda step: -abs(step[1]))
    unit = shape.headings[now].unit
    return cascade(title(shape, measure), start, steps[:MAX_SERIES], end, unit, shape.language, shape.plan.counted)


def _along_axis(shape: Shape, axis: int, form: Form) -> Built:
    language, notes = shape.language, []
    groups = sorted(shape.series.values(), key=lambda rows: -_weight(rows, shape.measures[0].figure))
    if len(groups) > MAX_SERIES:
        notes.append(say("some_series", language, shown=MAX_SERIES, total=len(groups)))
    if any(row[axis] is None for row in shape.rows):
        notes.append(say("undated", language))
    lines = [{shape.value(row, axis): row for row in rows if row[axis] is not None} for rows in groups[:MAX_SERIES]]
    names = [shape.name(rows[0], without=axis) for rows in groups[:MAX_SERIES]]
    points = sorted({point for line in lines for point in line}, key=_position)
    grain = shape.headings[axis].grain or _daily(points)
    points = _with_gaps(points, grain)

    def panel(measure: Measure) -> Panel:
        columns = measure.columns[:2] if measure.before is not None and len(lines) == 1 else measure.columns[:1]
        series = tuple(
            Series(
                name if len(columns) == 1 else shape.headings[column].title,
                tuple(finite(line[point][column]) if point in line else None for point in points),
                muted=column == measure.before,
            )
            for name, line in zip(names, lines, strict=True)
            for column in columns
        )
        heading = shape.headings[measure.figure]
        return Panel(heading.title if len(columns) == 1 else title(shape, measure), heading.unit, series)

    panels = tuple(map(panel, shape.measures[:MAX_PANELS]))
    if any(None in series.values for panel in panels for series in panel.series):
        notes.append(say("gaps", language))
    # A day and month alone are ambiguous on an axis that is longer than a year.
    brief = bool(points) and (grain == "month" or _position(points[-1]) - _position(points[0]) < 365)
    label = short_moment if brief else moment
    labels = tuple(
        label(point, "day" if grain == "week" else grain, language) if isinstance(point, date) else f"{point:.15g}"
        for point in points
    )
    positions = tuple(map(_position, points))
    return Chart(
        "lines" if form == "line" else "columns", labels, panels, language, shape.plan.counted, positions
    ), notes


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
