"""A table whose cells are tinted by their size, so that the large ones show without reading."""

from pipeline.present.charts.chart import Chart, Panel, Series
from pipeline.present.charts.drawing.canvas import (
    COLOURS,
    FAINT,
    GRID,
    MARGIN,
    MUTED,
    RIGHT,
    Canvas,
    verdict,
    width,
    wrap,
)

SIZE, LINE, PAD = 21, 26, 8
NAMES = 215  # The most room that the names of the lines take.
DARKEST = 90  # The opacity of the largest cell's tint, out of 255.


def table(canvas: Canvas, chart: Chart) -> None:
    (panel,) = chart.panels
    canvas.title(panel.title if panel.unit in panel.title else f"{panel.title}, {panel.unit}")
    names = [wrap(label, NAMES, SIZE, 2) for label in chart.labels]
    left = MARGIN + PAD + max(width(line, SIZE, True) for lines in names for line in lines)
    step = (RIGHT - left) / len(panel.series)
    _header(canvas, panel, left, step)
    inner = slice(None, -1 if chart.has_totals else None)
    cells = [value for series in panel.series[inner] for value in series.values[inner] if value is not None]
    for place, lines in enumerate(names):
        top, height = canvas.y, LINE * len(lines) + 2 * PAD
        is_last = chart.has_totals and place == len(names) - 1
        canvas.boxes([(MARGIN, top - 1, RIGHT, top)], MUTED if is_last or not place else GRID)
        for at, line in enumerate(lines):
            canvas.text(MARGIN, top + PAD + LINE * (at + 0.5), line, SIZE, bold=is_last)
        for at, series in enumerate(panel.series):
            is_total = is_last or (chart.has_totals and at == len(panel.series) - 1)
            right, value = left + step * (at + 1), series.values[place]
            if value and not is_total:
                canvas.boxes([(right - step, top, right, top + height)], _tint(value, cells, series, panel))
            is_bold = is_total and width(series.texts[place], SIZE, True) < step - PAD
            canvas.text(right - PAD, top + height / 2, series.texts[place], SIZE, align=1, bold=is_bold)
        canvas.y += height
    canvas.y += 20


def _header(canvas: Canvas, panel: Panel, left: float, step: float) -> None:
    headings = [wrap(series.name, step - PAD, SIZE, 3) for series in panel.series]
    canvas.y += LINE * max(map(len, headings))
    for at, lines in enumerate(headings, 1):
        for above, line in enumerate(reversed(lines)):
            canvas.text(left + step * at - PAD, canvas.y - LINE * (above + 0.5), line, SIZE, FAINT, align=1)
    canvas.y += PAD


def _tint(value: float, cells: list[float], series: Series, panel: Panel) -> str:
    if series.signed:
        return f"{verdict(value, panel.lower_is_better)}{round(DARKEST * abs(value) / max(map(abs, cells))):02x}"
    return f"{COLOURS[0]}{round(DARKEST * ((value - min(cells)) / (max(cells) - min(cells) or 1))):02x}"
