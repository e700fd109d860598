"""Which form an answer takes: the user's wish, then the planner's proposal, then what suits the result."""

from dataclasses import dataclass

from pipeline.plan import Form
from pipeline.present.cells import finite
from pipeline.present.charts.chart import MAX_SERIES
from pipeline.present.prose import fits_message
from pipeline.present.shape import Shape

FEW_FIGURES = 6
SHORT_LIST = 30
MODERATE_BARS = 25
MAX_BARS = 40
MAX_POINTS = 5_000
MAX_COLUMNS = 200  # Upright bars along time.


@dataclass(frozen=True)
class Choice:
    form: Form  # Never the open "chart".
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


def other_forms(shape: Shape, form: Form) -> tuple[Form, ...]:
    """What is worth a button."""
    if len(shape.rows) == 1 and len(shape.headings) == 1:
        return () if form == "text" else ("text",)
    offers: list[Form] = ["text", "table"]
    if form in ("text", "table") and (len(shape.rows) > 1 or any(measure.before for measure in shape.measures)):
        offers.insert(1, "chart")
    return tuple(offer for offer in offers if offer != form and not _obstacle(shape, _definite(shape, offer)))


def _definite(shape: Shape, form: Form) -> Form:
    if form != "chart":
        return form
    if len(shape.rows) > MAX_POINTS:
        return "bar"
    return "line" if shape.is_over_time else "bar"


def _natural(shape: Shape) -> Form:
    few = len(shape.rows) * len(shape.measures) <= FEW_FIGURES or len(shape.rows) == 1
    chart = _definite(shape, "chart")
    order: tuple[Form, ...] = ("text", chart) if few and chart != "line" else (chart, "text")
    return next((form for form in order if _suits(shape, form)), "table")


def _suits(shape: Shape, form: Form) -> bool:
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


def _obstacle(shape: Shape, form: Form) -> str | None:
    if form == "table":
        return None
    if form == "text":
        return None if fits_message(shape) else "too_long"
    if not any(finite(row[measure.figure]) is not None for row in shape.rows for measure in shape.measures):
        return "no_figures"
    if shape.result.cut:
        return "incomplete"
    if len(shape.rows) > MAX_POINTS:
        return "too_many_bars"
    first = shape.measures[0]
    additive = shape.headings[first.figure].additive and bool(shape.labels)
    if form == "line":
        return "no_axis" if shape.axis is None else None
    if form == "pie":
        parts = [row[first.figure] for row in shape.rows if row[first.figure] is not None]
        sizes = [size for size in map(finite, parts) if size is not None and size >= 0]
        return None if additive and first.before is None and len(sizes) == len(parts) and any(sizes) else "no_parts"
    if form == "waterfall":
        return None if additive and first.before is not None and not shape.is_selection else "no_changes"
    fits = _bars(shape) <= MAX_COLUMNS if shape.is_over_time else len(shape.rows) <= MAX_BARS
    return None if fits else "too_many_bars"


def _bars(shape: Shape) -> int:
    return len(shape.rows) * sum(1 if measure.before is None else 2 for measure in shape.measures)
