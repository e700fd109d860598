"""Makes the two sides of a comparison cover like days, where a period is not over or not yet loaded."""

from dataclasses import replace
from datetime import date

from dateutil.relativedelta import relativedelta

from knowledge.knowledge import Knowledge
from knowledge.period import DAY, GRAINS, MONTHS, Period, whole
from pipeline.query.check import own_reads
from pipeline.query.conditions import Condition
from pipeline.query.figures.across import Across
from pipeline.query.figures.versus import Versus
from pipeline.query.frame import Frame
from pipeline.query.keys import TimeKey
from pipeline.query.loaded import Loaded
from pipeline.query.moves import Back, In
from pipeline.query.node import Node
from pipeline.query.query import Query
from pipeline.query.sets import Among
from pipeline.query.targets import is_plan, planned_columns, sets_plan_beside_fact
from pipeline.query.threshold import Threshold

WEEKS_IN_YEAR = 52


def aligned(query: Query, loaded: Loaded, knowledge: Knowledge) -> Query:
    def inner(node: Node) -> Node:
        return replace(node, query=aligned(node.query, loaded, knowledge)) if isinstance(node, Among) else node

    query = _with_exact_distances(query.rewritten(inner, skipping=Query), knowledge)
    if not loaded.days or not loaded.complete_until:
        return query
    reads = [read for read in own_reads(query, knowledge) if read.is_dated]
    goes_back = any(query.find_all(Back, skipping=Condition))
    if all(read.is_balance(knowledge) for read in reads):
        is_latest = goes_back and not query.when.periods and not query.frame(knowledge).time_key
        return _during(query, Period(loaded.complete_until, loaded.complete_until)) if is_latest else query
    if query.when.column:
        return query  # The loaded days are those of the card's own date column.
    query = _with_like_stretches(query, loaded, knowledge)
    per_day = any(isinstance(unit, TimeKey) for it in query.find_all(Across, skipping=Condition) for unit in it.units)
    # Where one table holds the plan and the fact, the days to come have rows, and their fact is not zero but unknown.
    has_rows_ahead = any(
        read.frame.time_key and planned_columns(read.table, knowledge) and not is_plan(read.figure, knowledge)
        for read in reads
    )
    if goes_back or per_day or has_rows_ahead or sets_plan_beside_fact(reads, knowledge):
        periods = query.when.periods or (loaded.days,)
        query = _during(query, *(_cut(period, loaded.complete_until) for period in periods))
    return query


def _with_exact_distances(query: Query, knowledge: Knowledge) -> Query:
    """The previous period is found before the period is cut, while its length is still known."""
    frame = query.frame(knowledge)
    return query.rewritten(lambda it: exactly(it, frame, knowledge) if isinstance(it, Back) else it, skipping=Condition)


def exactly(move: Back, frame: Frame, knowledge: Knowledge) -> Back:
    """The same move in months, weeks or days, whatever then becomes of the period."""
    if move.unit == "period" and not frame.when.span.is_open:
        months, days = move.distance(frame)
        return Back(months, "month") if months else Back(days, "day")
    if move.unit == "year" and knowledge.tables[frame.home].card.last_year == "same_weekdays":
        return Back(WEEKS_IN_YEAR * move.count, "week")
    return move


def _with_like_stretches(query: Query, loaded: Loaded, knowledge: Knowledge) -> Query:
    """This month against May is the first 18 days of each. Either side may be the unfinished one."""
    if len(query.when.periods) != 1:
        return query
    (own,) = query.when.periods
    for other in filter(None, map(_compared_period, query.find_all(Node, skipping=Condition))):
        own = _like_stretches(own, other, loaded, knowledge)[0]

    def cut(node: Node) -> Node:
        if not (other := _compared_period(node)):
            return node
        move = In(_like_stretches(query.when.periods[0], other, loaded, knowledge)[1:])
        assert isinstance(node, Versus | Threshold)
        return replace(node, other=move) if isinstance(node, Versus) else replace(node, limit=move)

    return _during(query.rewritten(cut, skipping=Condition), own)


def _compared_period(node: Node) -> Period | None:
    other = node.limit if isinstance(node, Threshold) else None
    if isinstance(node, Versus) and node.how != "share":
        other = node.other
    return other.periods[0] if isinstance(other, In) and len(other.periods) == 1 else None


def _like_stretches(one: Period, other: Period, loaded: Loaded, knowledge: Knowledge) -> tuple[Period, Period]:
    if one.first < other.first:
        earlier, later = _like_stretches(other, one, loaded, knowledge)[::-1]
        return earlier, later
    end = loaded.complete_until
    if not end or one.first > end or (one.last <= end and one.last < loaded.today) or other.is_open:
        return one, other
    run = _cut(one, end)
    for grain in GRAINS[1:]:
        for fiscal in (False, True):
            own, theirs = (whole(grain, it.first, knowledge.calendar, fiscal=fiscal) for it in (one, other))
            is_like = own.first == one.first and theirs.first == other.first and other.last <= theirs.last
            if is_like and one.last <= own.last and (other.last == theirs.last or other.days == one.days):
                stretch = relativedelta(run.last + DAY, run.first) if grain in MONTHS else relativedelta(days=run.days)
                return run, _cut(other, other.first + stretch - DAY)
    return (run, _cut(other, other.first + (run.last - run.first))) if one.days == other.days else (one, other)


def _cut(period: Period, end: date) -> Period:
    return replace(period, last=end) if period.first <= end < period.last else period


def _during(query: Query, *periods: Period) -> Query:
    return replace(query, when=replace(query.when, periods=periods))
