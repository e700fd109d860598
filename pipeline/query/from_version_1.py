"""Reads the flat queries of format version 1, which dialogs, buttons and digests may still hold."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from knowledge.period import Period
from knowledge.tables import Ref
from pipeline.query import version_1
from pipeline.query.conditions import Bound, Condition, Holds, Values
from pipeline.query.figures.detail import Detail
from pipeline.query.figures.figure import Figure
from pipeline.query.figures.measure import Measure, count_of_rows
from pipeline.query.figures.versus import Versus
from pipeline.query.frame import When
from pipeline.query.keys import ColumnKey, FilterKey, Key, TimeKey
from pipeline.query.moves import All, Back, In, Move
from pipeline.query.query import Query
from pipeline.query.threshold import Threshold
from pipeline.query.top import Top


def upgraded(old: version_1.Query) -> Query:
    old = _with_periods_laid_out(old)
    where = tuple(map(_condition, old.conditions))
    show = tuple(map(_figure, old.figures))
    keep = tuple(Threshold(_figure(test.figure), test.operator, test.number) for test in old.thresholds)
    top = Top(_figure(old.ranking.by), old.ranking.limit, old.ranking.descending) if old.ranking else None
    if old.compared:
        show = tuple(Versus(figure, _earlier(old.periods[1])) for figure in show)
    if old.share:
        whole = next((it.key for it, was in zip(where, old.conditions, strict=True) if was.ref == old.share), None)
        show = tuple(Versus(figure, All((whole or ColumnKey(old.share),)), "share") for figure in show)
    if not show and not any(ref.table == old.table for ref in old.groups[:1]):
        keep += (Threshold(count_of_rows(old.table), ">", 0),)
    when = When(old.periods[:1] if old.compared else old.periods, old.time)
    return Query(show, tuple(dict.fromkeys(_keys(old))), when, where, keep, top)


def _with_periods_laid_out(old: version_1.Query) -> version_1.Query:
    """Several periods gave a row each if they were whole months or the like, and were compared otherwise."""
    if len(old.periods) < 2 or old.compared or old.combined or old.grain or old.ranking or old.thresholds:
        return old
    grains = {period.grain for period in old.periods}
    if len(grains) == 1 and not grains & {None, "half"}:
        return replace(old, grain=grains.pop())
    return replace(old, periods=tuple(sorted(old.periods, key=lambda it: it.first, reverse=True)), compared=True)


def _keys(old: version_1.Query) -> Iterator[Key]:
    """Several values of a column gave a row each, and so did the rows whose own values were shown."""
    shows_rows = any(figure.aggregate == "value" for figure in old.figures)
    named: Sequence[Ref] = [
        condition.ref
        for condition in old.conditions
        if condition.kind == "values" and not condition.negated and condition.ref not in old.groups
        if (len(condition.values) > 1 and not old.combined) or (shows_rows and not old.groups)
    ]
    yield from [TimeKey(old.grain)] if old.grain else []
    yield from map(ColumnKey, (*named, *old.groups))


def _figure(old: version_1.Figure) -> Figure:
    return Detail(old.ref) if old.aggregate == "value" else Measure(old.ref, old.aggregate)


def _condition(old: version_1.Condition) -> Condition:
    if old.kind == "values":
        return Values(ColumnKey(old.ref), old.values, negated=old.negated)
    if old.kind == "bound":
        return Bound(ColumnKey(old.ref), old.operator, float(old.values[0] or 0), negated=old.negated)
    return Holds(FilterKey(old.ref) if old.kind == "filter" else ColumnKey(old.ref), negated=old.negated)


def _earlier(period: Period) -> Move:
    return Back(1, "year" if period.shift == "year" else "period") if period.shift else In((period,))
