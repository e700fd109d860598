"""Words become typed mentions."""

from knowledge.knowledge import Knowledge
from knowledge.values import Hit
from pipeline.link.mentions import Mention, Reading
from pipeline.link.readings import readings
from pipeline.link.values import hits_in, preferred
from pipeline.turn.context import Context


def link(text: str, context: Context) -> Reading:
    """The likeliest reading, with no regard to grammar."""
    return next(readings(text, context))[1]


def stock_readings(text: str, context: Context, tables: tuple[str, ...] = ()) -> tuple[tuple[int, Reading], ...]:
    """For text that comes back with every question, such as a button's label or a card's hint: it is linked once."""
    linked, key = context.knowledge.derived(_linked_stock), (text, tables, context.today, context.language)
    if key not in linked:
        linked[key] = tuple(readings(text, context, tables))
    return linked[key]


def _linked_stock(knowledge: Knowledge) -> dict[object, tuple[tuple[int, Reading], ...]]:
    return {}


def link_stock(text: str, context: Context) -> Reading:
    return stock_readings(text, context)[0][1]


def values_meant(mention: Mention, table: str, context: Context) -> tuple[Hit, ...]:
    scope = context.knowledge.scope(table)
    hits = hits_in(scope, mention)
    columns = preferred(scope, (hit.column for hit in hits))
    return tuple(hit for hit in hits if hit.column in columns)
