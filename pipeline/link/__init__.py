"""Words become typed mentions."""

from knowledge.values import Hit
from pipeline.context import Context
from pipeline.link.mentions import Mention, Reading
from pipeline.link.readings import readings
from pipeline.link.scope import scope_of


def link(text: str, context: Context) -> Reading:
    """The likeliest reading, with no regard to grammar."""
    return next(readings(text, context))[1]


def values_meant(mention: Mention, table: str, context: Context) -> tuple[Hit, ...]:
    return tuple(scope_of(context.knowledge, table).meant(mention))
