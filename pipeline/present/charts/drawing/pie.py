"""A ring with its total inside and its parts listed below, where their names cannot collide."""

from matplotlib.patches import Wedge

from pipeline.language.formats import compact, say
from pipeline.present.charts.chart import Chart
from pipeline.present.charts.drawing.canvas import (
    COLOURS,
    FAINT,
    MARGIN,
    NORMAL,
    RIGHT,
    SMALL,
    WIDTH,
    Canvas,
    width,
    wrap,
)

RADIUS, RING = 210, 80


def pie(canvas: Canvas, chart: Chart) -> None:
    panel = chart.panels[0]
    series = panel.series[0]
    sizes = [value or 0 for value in series.values]
    canvas.title(panel.title)
    x, y, angle = WIDTH / 2, canvas.y + RADIUS, -90.0
    for size, colour in zip(sizes, COLOURS, strict=False):
        start, angle = angle, angle + 360 * size / sum(sizes)
        if angle > start:
            canvas.add(Wedge((x, y), RADIUS, start, angle, width=RING, facecolor=colour, edgecolor="white", lw=2))
    canvas.text(x, y - 18, say("total", chart.language), SMALL, FAINT, align=0.5)
    canvas.text(x, y + 16, compact(sum(sizes), panel.unit, chart.language), NORMAL, align=0.5, bold=True)
    canvas.y = y + RADIUS + 40
    keys = []
    for label, text in zip(chart.labels, series.texts, strict=True):
        keys.append((MARGIN, canvas.y - 10, MARGIN + 20, canvas.y + 10))
        canvas.text(MARGIN + 32, canvas.y, wrap(label, RIGHT - MARGIN - 56 - width(text, NORMAL), NORMAL, 1)[0], NORMAL)
        canvas.text(RIGHT, canvas.y, text, NORMAL, align=1)
        canvas.y += 42
    canvas.boxes(keys, COLOURS[: len(keys)])
