"""Bars lie on their side, so that long names stay level and the picture grows downwards as a phone scrolls."""

from collections.abc import Callable, Sequence
from itertools import accumulate

from pipeline.present.charts.chart import Chart, Panel
from pipeline.present.charts.drawing.canvas import (
    COLOURS,
    FAINT,
    INK,
    MARGIN,
    MUTED,
    NORMAL,
    RIGHT,
    SMALL,
    Box,
    Canvas,
    colour,
    verdict,
    width,
    wrap,
)

LABELS = 350  # The most room that names take.
GAP = 12
LINE = 28


def bars(canvas: Canvas, chart: Chart) -> None:
    for panel in chart.panels:
        canvas.title(panel.title)
        if len(panel.series) > 1:
            canvas.legend(panel.series)
        _panel(canvas, chart.labels, panel)
        canvas.y += 24


def _panel(canvas: Canvas, labels: Sequence[str], panel: Panel) -> None:
    thickness = 32 if len(panel.series) == 1 else 28
    top = canvas.y
    left, middles = _names(canvas, labels, thickness * len(panel.series))
    values = [value or 0 for series in panel.series for value in series.values]
    x = _scale(min(0, *values), max(0, *values), left, [text for series in panel.series for text in series.texts])
    canvas.line([x(0), x(0)], [top, canvas.y], MUTED, 1)
    for place, series in enumerate(panel.series):
        boxes, colours = [], []
        for middle, value, text in zip(middles, series.values, series.texts, strict=True):
            y = middle + thickness * (place - (len(panel.series) - 1) / 2)
            if value:
                boxes.append(_bar(x(0), x(value), y, thickness - 2))
                is_judged = series.signed or (value < 0 and len(panel.series) == 1)
                colours.append(verdict(value, panel.lower_is_better) if is_judged else colour(series, place))
            canvas.text(x(max(value or 0, 0)) + GAP, y, text, SMALL, FAINT if series.muted or value is None else INK)
        canvas.boxes(boxes, colours)


def waterfall(canvas: Canvas, chart: Chart) -> None:
    """The totals are marks, not bars: the scale seldom starts at zero, and a bar's length would then mislead."""
    panel = chart.panels[0]
    series = panel.series[0]
    canvas.title(panel.title)
    left, middles = _names(canvas, chart.labels, 38)
    levels = list(accumulate(value or 0 for value in series.values[:-1]))
    x = _scale(min(levels), max(levels), left + 6, series.texts)
    spans = list(zip([levels[0], *levels], [*levels, levels[-1]], strict=True))
    boxes, colours = [], []
    for place, ((start, end), y, text) in enumerate(zip(spans, middles, series.texts, strict=True)):
        total = place in (0, len(spans) - 1)
        if place:
            canvas.line([x(start), x(start)], [middles[place - 1], y], MUTED, 1.5)
        boxes.append(_bar(x(start) - 4, x(start) + 4, y, 38) if total else _bar(x(start), x(end), y, 32))
        colours.append(COLOURS[0] if total else verdict(end - start, panel.lower_is_better))
        canvas.text(x(max(start, end)) + GAP, y, text, SMALL, bold=total)
    canvas.boxes(boxes, colours)
    canvas.y += 24


def _names(canvas: Canvas, labels: Sequence[str], height: float) -> tuple[float, list[float]]:
    """Writes the names down the left side. Returns where they end, and the middle of each row."""
    size = NORMAL if all(width(label, NORMAL) <= LABELS for label in labels) else SMALL
    names = [wrap(label, LABELS, size, 3) for label in labels]
    edge = MARGIN + max(width(line, size) for lines in names for line in lines)
    row = max(height, LINE * max(map(len, names))) + GAP
    middles = [canvas.y + row * (place + 0.5) for place in range(len(names))]
    for middle, lines in zip(middles, names, strict=True):
        for place, line in enumerate(lines):
            canvas.text(edge, middle + LINE * (place - (len(lines) - 1) / 2), line, size, align=1)
    canvas.y += row * len(names)
    return edge + GAP, middles


def _scale(low: float, high: float, left: float, texts: Sequence[str]) -> Callable[[float], float]:
    """From a value to a pixel, leaving room on the right for the longest figure."""
    room = max(60, RIGHT - left - GAP - max(width(text, SMALL) for text in texts))
    return lambda value: left + room * ((value - low) / ((high - low) or 1))


def _bar(start: float, end: float, middle: float, thickness: float) -> Box:
    """Never too thin to see."""
    return min(start, end), middle - thickness / 2, max(start, end, min(start, end) + 2), middle + thickness / 2
