"""What refilling an example's query and refilling its SQL have in common."""

from collections.abc import Iterator

from knowledge.cards import Scalar
from knowledge.knowledge import Knowledge
from knowledge.period import Distance, Period, moved_back, previous_distance
from knowledge.tables import Ref
from pipeline.link import values_meant
from pipeline.link.mentions import Mention, Reading
from pipeline.turn.context import Context

YEAR = Distance(months=12)


class Uncertain(Exception):
    """The query may depend on a slot in a way that is not accounted for."""


def require(condition: object) -> None:
    if not condition:
        raise Uncertain


def paired(old: Reading, new: Reading, kind: str) -> list[tuple[Mention, Mention]]:
    return list(zip(*([it for it in reading if it.kind == kind] for reading in (old, new)), strict=True))


def new_value(mention: Mention, column: Ref, reading: Reading, context: Context) -> Scalar:
    """The one value of this column that a mention means."""
    at, scope = reading.index(mention), context.knowledge.scope(column.table)
    is_named = any(name.ref == column for near in reading[max(at - 1, 0) : at + 2] for name in near.names)
    hits = [hit for hit in mention.hits if hit.column == column and hit.fit == "whole"] if is_named else []
    hits = hits or list(values_meant(mention, column.table, context))
    require(len(hits) == 1 and scope.column(hits[0].column) == column and hits[0].fit != "part")
    return hits[0].value


def may_follow_from(extra: Ref, changed: Ref, knowledge: Knowledge) -> bool:
    """An example's region may have been worked out from its city. An order's status cannot have been."""
    for table in knowledge.scope(changed.table).paths:
        scope = knowledge.scope(table)
        both = {scope.column(extra), scope.column(changed)}
        if None not in both and (scope.card.kind == "directory" or any(both <= set(it) for it in scope.hierarchies)):
            return True
    return knowledge.scope(changed.table).column(extra) == changed


def compared_periods(was: Period, now: Period) -> Iterator[tuple[Period, Period]]:
    """The periods that an example's own may be compared with, each with the one that takes its place."""
    if was.is_open or now.is_open:
        return
    if was.grain and was.grain == now.grain:
        yield moved_back(was, previous_distance(was)), moved_back(now, previous_distance(now))
    if moved_back(now, YEAR).last < now.first:
        yield moved_back(was, YEAR), moved_back(now, YEAR)
