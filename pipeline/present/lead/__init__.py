"""The sentences that open an answer. They tell the figure that was asked for, and what stands out in its rows."""

from collections import Counter
from collections.abc import Iterator

from pipeline.present import prose
from pipeline.present.lead.figures import Earlier, one_row
from pipeline.present.lead.overview import overview, standing_out
from pipeline.present.lead.ranking import ranking
from pipeline.present.lead.teller import NAMED, Teller
from pipeline.present.pivot import Pivot
from pipeline.present.shape import Shape
from pipeline.query import Band

__all__ = ["Earlier", "lead", "tells_all"]


def lead(shape: Shape, *, listed: bool, earlier: Earlier | None = None, pivot: Pivot | None = None) -> list[str]:
    """If `listed`, the rows follow as text, so the lead need not name them."""
    return list(filter(None, _lines(Teller(shape, listed), earlier, pivot)))


def tells_all(shape: Shape) -> bool:
    """Whether the lead leaves nothing to list."""
    query = shape.query
    return len(shape.rows) == 1 and not (query.keep and query.by and not (query.top and query.top.size))


def _lines(tell: Teller, earlier: Earlier | None, pivot: Pivot | None) -> Iterator[str]:
    shape, query, count = tell.shape, tell.shape.query, len(tell.shape.rows)
    if count == 1 and not (shape.plan.query and (shape.metrics or shape.is_selection)):
        yield from prose.card(shape)
    elif tell.listed and not shape.plan.query and count <= NAMED:
        return
    elif shape.result.cut or not (shape.metrics or shape.plan.query):
        yield "" if tell.listed else tell.say("columns", titles="; ".join(it.title for it in shape.headings))
    elif query.top and query.top.size:
        yield from ranking(tell, query.top)
    elif query.keep and query.by:
        yield tell.say(
            "kept", count=count, units=tell.units, tests=tell.tests, scope=tell.scope, number=tell.count(count)
        )
        yield standing_out(tell, named=True) if shape.metrics and not tell.listed else ""
    elif not shape.metrics:
        yield tell.say("listing", units=tell.units, scope=tell.scope, number=tell.count(count))
    elif count == 1:
        yield from one_row(tell, earlier)
    else:
        yield from _classes(tell) or overview(tell, pivot)


def _classes(tell: Teller) -> list[str]:
    for column, heading in enumerate(tell.shape.headings):
        if isinstance(band := heading.node, Band):
            counts = Counter(row[column] for row in tell.shape.rows)
            classes = (tell.subject.say("class", label=it, number=tell.count(counts[it])) for it in band.labels)
            return [tell.say("classes", units=tell.units, scope=tell.scope, classes=", ".join(classes))]
    return []
