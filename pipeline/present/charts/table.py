"""A small pivot as a picture, since a messenger has no tables."""

from pipeline.language.formats import Peers, number, say
from pipeline.present.cells import finite
from pipeline.present.charts.chart import Chart, Panel, Series
from pipeline.present.pivot import Pivot
from pipeline.present.prose import title
from pipeline.present.shape import Shape
from pipeline.present.subject import Subject

MOST_LINES = 25
# In letters: the picture's width, the most that the names of the lines take, and the least that a figure needs.
WIDTH, NAMES, FIGURE = 66, 16, 7
SCALES = {1: "", 10**3: "in_thousands", 10**6: "in_millions", 10**9: "in_billions"}


def fitted(shape: Shape) -> Pivot | None:
    """The pivot, turned so that it fits a phone, if it can be."""
    pivot = Pivot.of(shape) if len(shape.metrics) == 1 and len(shape.rows) <= MOST_LINES * WIDTH // FIGURE else None
    return next((it for it in (pivot, pivot.turned) if _room(it)), None) if pivot else None


def _room(pivot: Pivot) -> int:
    """How many letters each column has, or none if the table does not fit."""
    lines, columns = (
        [pivot.shape.name(row, [key]) for row in pivot.members(key)] for key in (pivot.down, pivot.across)
    )
    room = (WIDTH - min(NAMES, max(map(len, lines)))) // (len(columns) + 1)
    needed = max(FIGURE, *(len(word) + 1 for name in columns for word in name.split()))
    return room if room >= needed and len(lines) <= MOST_LINES else 0


def table(pivot: Pivot) -> Chart:
    shape, language = pivot.shape, pivot.shape.language
    metric, subject = shape.metrics[0], Subject(shape.plan, shape.words)
    column, name = metric.value, title(shape, metric)
    if metric.is_comparison and metric.versus:
        column = shape.change_asked(metric)
        name = say("change_against", language, name=name, other=subject.other(metric.versus))
    heading = shape.headings[column]
    signed = heading.role == "change"
    values = [[row and finite(row[column]) for row in line] for line in pivot.lines()]
    columns = [tuple(value if isinstance(value, float) else None for value in own) for own in zip(*values, strict=True)]
    peers = Peers.of(value for own in columns for value in own)
    scale, places = _scale(peers, _room(pivot) - 1 - signed)

    def text(value: float | None) -> str:
        if value is None:
            return "—"
        shown = round(value / scale, places) or float(f"{value / scale:.1g}")
        return number(shown, "", language, signed=signed, peers=Peers(1, places))

    series = (
        Series(own, cells, tuple(map(text, cells)), signed=signed)
        for own, cells in zip(pivot.names(pivot.across), columns, strict=True)
    )
    unit = " ".join(filter(None, (SCALES[scale] and say(SCALES[scale], language), heading.unit)))
    panel = Panel(name, unit, tuple(series), shape.is_lower_better(column))
    names = tuple(pivot.names(pivot.down))
    return Chart("table", names, (panel,), language, subtitle=subject.subtitle(), has_totals=bool(pivot.totals))


def _scale(peers: Peers, room: int) -> tuple[int, int]:
    """The least scale at which the largest figure fits, and how many decimals it then has."""
    scale = next((it for it in SCALES if len(f"{peers.largest / it:,.0f}") <= room), max(SCALES))
    digits = len(f"{peers.largest / scale:.0f}")
    return scale, min(2 if scale > 1 else peers.places, max(0, 4 - digits))
