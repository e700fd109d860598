"""Tiles in two columns, and a low chart under them, so that the picture leaves room for its caption on a phone."""

import math
from collections.abc import Sequence
from dataclasses import replace

from matplotlib.patches import Polygon

from pipeline.present.charts.chart import Series
from pipeline.present.charts.dashboard import Dashboard, Tile
from pipeline.present.charts.drawing import axis, bars
from pipeline.present.charts.drawing.canvas import (
    COLOURS,
    FAINT,
    FALL,
    INK,
    MARGIN,
    MUTED,
    NORMAL,
    RIGHT,
    RISE,
    SMALL,
    Canvas,
    width,
    wrap,
)

BACKGROUND = "#f4f6fa"
GAP, PAD, LINE = 14, 18, 30
FIGURE_SIZES = (38, 32, 26)  # The largest that fits is taken.
COLUMNS_HEIGHT, LINES_HEIGHT = 170, 280
VERDICTS = {True: RISE, False: FALL, None: INK}


def dashboard(canvas: Canvas, chart: Dashboard) -> None:
    canvas.title(chart.heading)
    for start in range(0, len(chart.tiles), 2):
        _row(canvas, chart.tiles[start : start + 2])
    canvas.y += GAP
    if chart.kind == "bars":
        bars.bars(canvas, chart)
        return
    panel = chart.panels[0]
    canvas.text(MARGIN, canvas.y + NORMAL / 2, wrap(panel.title, RIGHT - MARGIN, NORMAL, 1, True)[0], NORMAL, bold=True)
    canvas.y += NORMAL + GAP
    ends = Series("", tuple(end for _, *both in chart.band for end in both))
    ticks = axis.ticks_of(replace(panel, series=(*panel.series, ends)), from_zero=True, most=4)
    names = axis.tick_names(ticks, chart.language)
    left = MARGIN + 12 + max(width(name, SMALL) for name in names)
    xs, slot = axis.places(chart.positions, left)
    if chart.kind == "columns":
        _columns(canvas, chart, xs, slot, axis.grid(canvas, ticks, names, left, COLUMNS_HEIGHT))
    else:
        _lines(canvas, chart, xs, axis.grid(canvas, ticks, names, left, LINES_HEIGHT))
    axis.dates(canvas, chart.labels, xs)
    canvas.y -= GAP


def _row(canvas: Canvas, tiles: Sequence[Tile]) -> None:
    across = (RIGHT - MARGIN + GAP) / len(tiles) - GAP
    top, room = canvas.y, across - 2 * PAD
    height = 2 * PAD + 72 + LINE * max(len(tile.remarks) for tile in tiles)
    for place, tile in enumerate(tiles):
        left = MARGIN + place * (across + GAP)
        canvas.boxes([(left, top, left + across, top + height)], BACKGROUND)
        x, y = left + PAD, top + PAD
        canvas.text(x, y + 10, wrap(tile.title, room, SMALL, 1)[0], SMALL, FAINT)
        size = next((it for it in FIGURE_SIZES if width(tile.figure, it, True) <= room), SMALL)
        canvas.text(x, y + 48, tile.figure, size, bold=True)
        for line, remark in enumerate(tile.remarks):
            middle, indent = y + 90 + LINE * line, width(f"{remark.figure} ".lstrip(), SMALL, True)
            canvas.text(x, middle, remark.figure, SMALL, VERDICTS[remark.is_good], bold=True)
            canvas.text(x + indent, middle, wrap(remark.text, room - indent, SMALL, 1)[0], SMALL, FAINT)
    canvas.y += height + GAP


def _columns(canvas: Canvas, chart: Dashboard, xs: Sequence[float], slot: float, y: axis.Scale) -> None:
    def ink(at: int) -> str:
        if chart.marked and at == chart.marked[0]:
            return VERDICTS[chart.marked[1]]
        return (MUTED if at < chart.start else COLOURS[0]) + (axis.PALE if at in chart.unfinished else "")

    half = min(0.4 * slot, 40)
    points = [(at, value) for at, value in enumerate(chart.panels[0].series[0].values) if value is not None]
    canvas.boxes([(xs[at] - half, y(it), xs[at] + half, y(0)) for at, it in points], [ink(at) for at, _ in points])
    for at, value in points:  # A day with nothing has no column to colour.
        if chart.marked and at == chart.marked[0]:
            canvas.dots([xs[at]], [y(max(value, 0)) - 12], ink(at))


def _lines(canvas: Canvas, chart: Dashboard, xs: Sequence[float], y: axis.Scale) -> None:
    def heights(series: Series) -> list[float]:
        return [math.nan if value is None else y(value) for value in series.values]

    so_far, estimate, *plan = chart.panels[0].series
    if chart.band:
        lows, highs = ([(xs[point[0]], y(point[end])) for point in chart.band] for end in (1, 2))
        canvas.add(Polygon([*lows, *reversed(highs)], facecolor=COLOURS[0], alpha=0.18, linewidth=0))
    for level in plan:
        canvas.line(xs, heights(level), COLOURS[1], 3)
        canvas.text(xs[0], heights(level)[0] + 20, level.name, SMALL, COLOURS[1], bold=True)
    canvas.line(xs, heights(so_far), COLOURS[0], 4.5)
    canvas.line(xs, heights(estimate), COLOURS[0], 3.5, ":")
    last = max((at for at, value in enumerate(so_far.values) if value is not None), default=None)
    if last is not None:
        canvas.dots([xs[last]], [heights(so_far)[last]], COLOURS[0])
