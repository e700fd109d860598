"""Whether a query makes one exact question of these cards. It needs no warehouse."""

from collections.abc import Iterator

from knowledge.knowledge import Knowledge
from pipeline.query.figures.figure import Figure, Read
from pipeline.query.figures.measure import with_own_rows
from pipeline.query.frame import Frame
from pipeline.query.keys import CalendarKey, ColumnKey, TimeKey, date_part_of, thing_of
from pipeline.query.node import Node
from pipeline.query.normal import normalised
from pipeline.query.query import Query
from pipeline.query.threshold import Threshold
from pipeline.query.top import Top, choosers
from pipeline.query.unfit import Reason, Unfit

MOST_NODES = 300
MOST_READS = 200


def check(query: Query, knowledge: Knowledge) -> None:
    """Raises Unfit."""
    if sum(1 for _ in query.find_all(Node)) > MOST_NODES:
        raise Unfit(Reason.TOO_LARGE)
    for count, read in enumerate(all_reads(normalised(query, knowledge), knowledge)):
        if count > MOST_READS:
            raise Unfit(Reason.TOO_LARGE)
        _check_fit(read, knowledge)


def fits(query: Query, knowledge: Knowledge) -> bool:
    try:
        check(query, knowledge)
    except Unfit:
        return False
    return True


def needs_period(query: Query, knowledge: Knowledge) -> bool:
    """Whether it would read all of a table whose card requires a period."""
    return any(
        knowledge.tables[time.table].card.period == "required" and not read.frame.when.periods
        for read in own_reads(query, knowledge)
        if (time := knowledge.scope(read.table).time) and read.is_dated
    )


def own_reads(query: Query, knowledge: Knowledge) -> list[Read]:
    """Every aggregate that it is worked out from, without those of the queries inside its conditions."""
    frame = query.frame(knowledge)
    parts: list[Figure | Threshold | Top] = [*query.show, *choosers(query.keep, query.top)]
    return list(dict.fromkeys(with_own_rows([read for part in parts for read in part.reads(frame, knowledge)], frame)))


def all_reads(query: Query, knowledge: Knowledge) -> Iterator[Read]:
    reads = own_reads(query, knowledge)
    yield from reads
    inner = (condition.inner(read.frame) for read in reads for condition in read.frame.where)
    for subquery in dict.fromkeys(filter(None, inner)):
        yield from all_reads(normalised(subquery, knowledge), knowledge)


def _check_fit(read: Read, knowledge: Knowledge) -> None:
    """The table must reach every key and condition that applies to it."""
    scope, frame = knowledge.scope(read.table), read.frame
    if frame.when.column:
        ColumnKey(frame.when.column).check(scope, None)
        if ColumnKey(frame.when.column).column(knowledge).role != "time":
            raise Unfit(Reason.WRONG_TYPE, ColumnKey(frame.when.column))
    if frame.when.periods and read.table not in frame.dated:
        raise Unfit(Reason.NO_DATES, scope.card.title)
    for key in frame.used_keys:
        key.check(scope, frame.time_of(scope))
    for condition in frame.where:
        condition.check(knowledge)
        inner = condition.inner(frame)
        if inner and thing_of(condition.key, knowledge) not in (thing_of(key, knowledge) for key in inner.by):
            raise Unfit(Reason.KEY_NOT_SHOWN, condition.key)
    if read.is_balance(knowledge) and _mixes_days(frame, knowledge):
        raise Unfit(Reason.BALANCE_OVER_TIME, read.figure)


def _mixes_days(frame: Frame, knowledge: Knowledge) -> bool:
    """The stock "on Mondays" or "by weekday" has no one last day."""
    by_calendar = any(isinstance(key, CalendarKey) or date_part_of(key, knowledge) for key in frame.used_keys)
    return by_calendar and TimeKey("day") not in frame.keys
