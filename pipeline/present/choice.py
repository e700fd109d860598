"""Which form an answer takes: the user's wish, then the planner's proposal, then what suits the result."""

from dataclasses import dataclass
from typing import Literal

from pipeline.present.cells import finite
from pipeline.present.charts.chart import MAX_SERIES
from pipeline.present.charts.table import fitted
from pipeline.present.pivot import Pivot
from pipeline.present.prose import fits_message
from pipeline.present.shape import Shape
from pipeline.query import Figure
from pipeline.turn.plan import Form

FEW_FIGURES = 6
SHORT_LIST = 30
MODERATE_BARS = 25
MAX_BARS = 40
MAX_POINTS = 5_000
MAX_COLUMNS = 200  # Upright bars along time.
PIVOT_POINTS = 12  # A longer series reads better as lines.

Layout = Form | Literal["pivot"]  # A pivot is a picture of a table.


@dataclass(frozen=True)
class Choice:
    form: Layout  # Never the open "chart".
    excuse: str | None = None  # The key of the text that says why the user's wish was not met.


def choose(shape: Shape, wanted: Form | None) -> Choice:
    excuse = None
    if wanted:
        form = _definite(shape, wanted)
        if not (excuse := _obstacle(shape, form)):
            return Choice(form)
        if wanted == "text":
            return Choice("table", excuse)
        if not _obstacle(shape, chart := _definite(shape, "chart")):
            return Choice(chart, excuse)
    if shape.plan.form and _suits(shape, form := _definite(shape, shape.plan.form)):
        return Choice(form, excuse)
    return Choice(_natural(shape), excuse)


def other_forms(shape: Shape, form: Layout) -> tuple[Form, ...]:
    """What is worth a button."""
    if len(shape.rows) == 1 and len(shape.headings) == 1:
        return () if form == "text" else ("text",)
    offers: list[Form] = ["text", "table"]
    is_flat = form in ("text", "table") or (form == "pivot" and shape.is_over_time)
    if is_flat and (len(shape.rows) > 1 or any(metric.is_comparison for metric in shape.metrics)):
        offers.insert(1, "chart")
    return tuple(offer for offer in offers if offer != form and not _obstacle(shape, _definite(shape, offer)))


def _definite(shape: Shape, form: Form) -> Layout:
    if form != "chart":
        return form
    if len(shape.rows) > MAX_POINTS:
        return "bar"
    return "line" if shape.is_over_time else "pivot" if fitted(shape) else "bar"


def _natural(shape: Shape) -> Layout:
    is_daily = any(heading.grain == "day" for heading in shape.headings)
    is_series = shape.is_over_time and (is_daily or max(map(len, shape.series.values())) > PIVOT_POINTS)
    if not is_series and fitted(shape):
        return "pivot"
    if Pivot.of(shape) and not shape.is_over_time:
        return "table"
    few = len(shape.rows) * len(shape.metrics) <= FEW_FIGURES or len(shape.rows) == 1
    chart = _definite(shape, "chart")
    top = shape.query.top
    is_list = bool(top and top.size and (top.per or not isinstance(top.by, Figure)))  # Of leaders, or of the latest.
    order: tuple[Layout, ...] = ("text", chart) if (few and chart != "line") or is_list else (chart, "text")
    return next((form for form in order if _suits(shape, form)), "table")


def _suits(shape: Shape, form: Layout) -> bool:
    """Whether a form reads well. A user who asks for one gets it wherever it is merely possible."""
    if _obstacle(shape, form):
        return False
    match form:
        case "text":
            return len(shape.rows) <= SHORT_LIST
        case "table":
            return len(shape.rows) > 1
        case "line":
            return len(shape.rows) > 1 and len(shape.series) <= MAX_SERIES
        case "bar":
            return 1 < len(shape.rows) <= MODERATE_BARS and _bars(shape) <= 2 * MODERATE_BARS
    return len(shape.rows) > 1


def _obstacle(shape: Shape, form: Layout) -> str | None:
    if form in ("table", "pivot"):
        return None
    if form == "text":
        return None if fits_message(shape) else "too_long"
    if not any(finite(row[metric.value]) is not None for row in shape.rows for metric in shape.metrics):
        return "no_figures"
    if shape.result.cut:
        return "incomplete"
    if len(shape.rows) > MAX_POINTS:
        return "too_many_bars"
    first = shape.metrics[0]
    additive = shape.headings[first.figure].additive and bool(shape.labels)
    if form == "line":
        return "no_axis" if shape.axis is None else None
    if form == "pie":
        parts = [row[first.figure] for row in shape.rows if row[first.figure] is not None]
        sizes = [size for size in map(finite, parts) if size is not None and size >= 0]
        return None if additive and not first.is_comparison and len(sizes) == len(parts) and any(sizes) else "no_parts"
    if form == "waterfall":
        return None if additive and first.is_comparison and not shape.is_selection else "no_changes"
    fits = _bars(shape) <= MAX_COLUMNS if shape.is_over_time else len(shape.rows) <= MAX_BARS
    return None if fits else "too_many_bars"


def _bars(shape: Shape) -> int:
    return len(shape.rows) * sum(1 if not metric.is_comparison else 2 for metric in shape.metrics)
