"""Lines, or upright columns, along time."""

import math
from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from babel.numbers import format_compact_decimal, format_decimal, format_scientific
from matplotlib.ticker import MaxNLocator

from pipeline.present.charts.chart import Chart, Panel
from pipeline.present.charts.drawing.canvas import FAINT, GRID, MARGIN, MUTED, RIGHT, SMALL, Box, Canvas, colour, width

DOTTED = 40  # With more points than this, only those that no line reaches get a dot.
PALE = "66"  # The opacity of a column that is counted only in part.

Scale = Callable[[float], float]


def plot(canvas: Canvas, chart: Chart) -> None:
    ticks = [ticks_of(panel, from_zero=chart.kind == "columns") for panel in chart.panels]
    names = [tick_names(values, chart.language) for values in ticks]
    left = MARGIN + 12 + max(width(name, SMALL) for panel in names for name in panel)
    xs, slot = places(chart.positions, left)
    for panel, values, texts in zip(chart.panels, ticks, names, strict=True):
        canvas.title(panel.title if panel.unit in panel.title else f"{panel.title}, {panel.unit}")
        canvas.legend(panel.series)
        y = grid(canvas, values, texts, left, 400 if len(chart.panels) == 1 else 240)
        if chart.kind == "lines":
            _lines(canvas, panel, xs, y, chart.unfinished)
        else:
            _columns(canvas, panel, xs, slot, y, chart.unfinished)
        dates(canvas, chart.labels, xs)


def ticks_of(panel: Panel, *, from_zero: bool, most: int = 5) -> list[float]:
    """A line's scale leaves zero out only where the line would otherwise look flat."""
    values = [value for series in panel.series for value in series.values if value is not None] or [0]
    low, high = min(values), max(values)
    if from_zero or low == high or min(abs(low), abs(high)) < 0.7 * max(abs(low), abs(high)):
        low, high = min(low, 0), max(high, 0)
    locator = MaxNLocator(most, steps=[1, 2, 5, 10], integer=all(value % 1 == 0 for value in values))
    return [float(f"{tick:.14g}") for tick in locator.tick_values(low, high if high > low else low + 1)]


def tick_names(ticks: Sequence[float], language: str) -> list[str]:
    """Ticks are round numbers, so each is written exactly, and no two read alike."""
    largest = max(map(abs, ticks))

    def name(size: float) -> str:
        if size and not 1e-6 < largest < 1e15:
            return format_scientific(size, "0.#########E0", locale=language)
        if largest >= 10_000:
            return format_compact_decimal(size, locale=language, fraction_digits=9)
        return format_decimal(size, "#,##0.############", locale=language)

    return [("−" if tick < 0 else "") + name(abs(tick)) for tick in ticks]


def places(positions: Sequence[float], left: float) -> tuple[list[float], float]:
    """Where each point stands, and the room between the closest two."""
    step = min((later - position for position, later in pairwise(positions) if later > position), default=1)
    first, last = min(positions, default=0), max(positions, default=0)
    scale = (RIGHT - left) / (last - first + step)
    return [left + (position - first + step / 2) * scale for position in positions], step * scale


def grid(canvas: Canvas, ticks: Sequence[float], names: Sequence[str], left: float, height: float) -> Scale:
    bottom = canvas.y + 12 + height

    def y(value: float) -> float:
        return bottom - height * ((value - ticks[0]) / (ticks[-1] - ticks[0]))

    canvas.boxes(
        [(left, y(tick) - 0.5, RIGHT, y(tick) + 0.5) for tick in ticks], [GRID if tick else MUTED for tick in ticks]
    )
    for tick, name in zip(ticks, names, strict=True):
        canvas.text(left - 12, y(tick), name, SMALL, FAINT, align=1)
    canvas.y = bottom
    return y


def _lines(canvas: Canvas, panel: Panel, xs: Sequence[float], y: Scale, unfinished: Collection[int] = ()) -> None:
    """A point that is counted only in part is hollow, and the line to it is dotted."""
    for place, series in reversed(list(enumerate(panel.series))):
        ys, ink = [math.nan if value is None else y(value) for value in series.values], colour(series, place)
        thickness = 3.5 if len(xs) <= 120 else 2
        canvas.line(xs, [math.nan if at in unfinished else own for at, own in enumerate(ys)], ink, thickness)
        for at in unfinished:
            canvas.line(xs[max(at - 1, 0) : at + 2], ys[max(at - 1, 0) : at + 2], ink, thickness, ":")
        padded = (None, *series.values, None)
        dotted = [at for at in range(len(xs)) if len(xs) <= DOTTED or padded[at] is padded[at + 2] is None]
        canvas.dots([xs[at] for at in dotted], [ys[at] for at in dotted], ink)
        if unfinished:
            canvas.dots([xs[at] for at in unfinished], [ys[at] for at in unfinished], ink, hollow=True)


def _columns(
    canvas: Canvas, panel: Panel, xs: Sequence[float], slot: float, y: Scale, unfinished: Collection[int] = ()
) -> None:
    thickness = max(1, min(0.8 * slot, 120) / len(panel.series))
    for place, series in enumerate(panel.series):
        shift, ink = thickness * (place - len(panel.series) / 2), colour(series, place)
        points = [(at, xs[at] + shift, value) for at, value in enumerate(series.values) if value is not None]
        inks = [ink + PALE if at in unfinished else ink for at, _, _ in points]
        canvas.boxes([(x, y(value), x + thickness, y(0)) for _, x, value in points], inks)


def dates(canvas: Canvas, labels: Sequence[str], xs: Sequence[float]) -> None:
    room = 24 + width(max(labels, key=len, default=""), SMALL)
    marks: list[Box] = []
    for at in spaced(xs, room):
        canvas.text(max(xs[at], room / 2), canvas.y + 26, labels[at], SMALL, FAINT, align=0.5)
        marks.append((xs[at] - 0.5, canvas.y, xs[at] + 0.5, canvas.y + 8))
    canvas.boxes(marks, MUTED)
    canvas.y += 64


def spaced(xs: Sequence[float], room: float) -> list[int]:
    """Which points get a label: as many as fit without touching, at even steps unless the points are uneven."""
    chosen: list[int] = []
    free, stride = -math.inf, 1
    for at, x in enumerate(xs):
        if not chosen or (x >= free and at - chosen[-1] >= stride and x + room / 2 < RIGHT + MARGIN):
            stride = at - chosen[-1] if len(chosen) == 1 else stride
            chosen.append(at)
            free = max(x, room / 2) + room
    return chosen
