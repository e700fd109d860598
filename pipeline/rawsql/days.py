"""Which days a query's conditions let through."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from typing import cast, get_args

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from knowledge.period import DAY, Grain, Period, step, whole
from knowledge.tables import Ref
from pipeline.rawsql.lineage import Lineage, Scan, own, row_conditions

Spans = tuple[Period, ...]  # In order, and apart from each other.

ALWAYS: Spans = (Period(date.min, date.max),)
CASTS = (exp.Cast, exp.Date, exp.TsOrDsToDate, exp.TsOrDsToTimestamp, exp.DateStrToDate, exp.TimeStrToTime)
TRUNCATIONS = (exp.DateTrunc, exp.TimestampTrunc)
MIRRORED: dict[type, type] = {exp.GT: exp.LT, exp.GTE: exp.LTE, exp.LT: exp.GT, exp.LTE: exp.GTE, exp.EQ: exp.EQ}


@dataclass(frozen=True)
class Days:
    """A condition that says exactly this: a date column lies within these spans."""

    column: Ref
    scan: Scan
    spans: Spans


def days(condition: exp.Expr, lineage: Lineage) -> Days | None:
    condition = condition.unnest()
    if isinstance(condition, exp.And | exp.Or):
        left, right = days(condition.this, lineage), days(condition.expression, lineage)
        if not left or not right or (left.scan, left.column) != (right.scan, right.column):
            return None
        combine = overlap if isinstance(condition, exp.And) else union
        return Days(left.column, left.scan, combine(left.spans, right.spans))
    if isinstance(condition, exp.Between):
        return _compared(condition.this, [(exp.GTE, condition.args["low"]), (exp.LTE, condition.args["high"])], lineage)
    if isinstance(condition, exp.In) and condition.expressions:
        each = [
            found for item in condition.expressions if (found := _compared(condition.this, [(exp.EQ, item)], lineage))
        ]
        if len(each) == len(condition.expressions):
            return Days(each[0].column, each[0].scan, union(*(found.spans for found in each)))
    if type(condition) in MIRRORED:
        straight = _compared(condition.this, [(type(condition), condition.expression)], lineage)
        return straight or _compared(condition.expression, [(MIRRORED[type(condition)], condition.this)], lineage)
    return None


def merged(conditions: Sequence[exp.Expr], lineage: Lineage) -> tuple[list[Days], list[exp.Expr]]:
    """Of conditions that all hold: the days of each date column, and the other conditions."""
    dated: dict[tuple[Scan, Ref], Spans] = {}
    others = []
    for condition in conditions:
        if found := days(condition, lineage):
            dated[found.scan, found.column] = overlap(dated.get((found.scan, found.column), ALWAYS), found.spans)
        else:
            others.append(condition)
    return [Days(column, scan, spans) for (scan, column), spans in dated.items()], others


def days_read(scan: Scan, lineage: Lineage) -> Spans:
    """As far as the conditions beside a read limit it."""
    dated, _ = merged(row_conditions(scan.scope.expression), lineage)
    return next((found.spans for found in dated if found.scan is scan and found.column.name == scan.card.time), ALWAYS)


def tests_of_time(lineage: Lineage) -> Iterator[tuple[exp.Expr, Scan, Ref]]:
    """Every comparison, wherever it stands, with each date column that it rests on."""
    return (it for it in lineage.tested if lineage.column(it[2]).role == "time" and not isinstance(it[0], exp.Is))


def finds_an_end(scope: Scope, lineage: Lineage) -> bool:
    """Whether a query only looks up a first or last day, perhaps for each group."""
    calls = list(own(scope.expression, exp.AggFunc))
    origins = [lineage.origin(uncast(call.this)) if isinstance(call, exp.Min | exp.Max) else None for call in calls]
    return bool(calls) and all(ref and lineage.column(ref).role == "time" for ref in origins)


def uncast(node: exp.Expr) -> exp.Expr:
    while isinstance(node, (*CASTS, exp.Paren)) and node.this and not node.expressions and not node.args.get("zone"):
        node = node.this
    return node


def grain_of(node: exp.Expr) -> Grain | None:
    unit = node.text("unit").lower() if isinstance(node, TRUNCATIONS) else ""
    return cast(Grain, unit) if unit in get_args(Grain) else None


def constant(node: exp.Expr, today: date) -> datetime | None:
    """The moment that an expression without columns stands for."""
    inner = uncast(node)
    try:
        if inner.is_string:
            return datetime.fromisoformat(inner.name) if "-" in inner.name else None
        if isinstance(inner, exp.CurrentDate):
            return datetime.combine(today, time())
        if (grain := grain_of(inner)) and (moment := constant(inner.this, today)):
            return datetime.combine(whole(grain, moment.date()).first, time())
        if isinstance(inner, exp.Add | exp.Sub) and (moment := constant(inner.this, today)):
            shift, sign = inner.expression, 1 if isinstance(inner, exp.Add) else -1
            unit = shift.text("unit").lower().removesuffix("s") if isinstance(shift, exp.Interval) else "day"
            if unit in get_args(Grain):
                return moment + step(cast(Grain, unit), sign * int(shift.name))
    except (ValueError, OverflowError):
        pass
    return None


def _compared(side: exp.Expr, bounds: Sequence[tuple[type, exp.Expr]], lineage: Lineage) -> Days | None:
    outer = lineage.resolve(side)
    inner = lineage.resolve(uncast(outer))
    by_year = isinstance(inner, exp.Year) or (isinstance(inner, exp.Extract) and inner.name.lower() == "year")
    grain = "year" if by_year else grain_of(inner)
    column = uncast(inner.expression if isinstance(inner, exp.Extract) else inner.this) if grain else inner
    ref = lineage.origin(column)
    if not ref or lineage.column(ref).role != "time":
        return None
    to_day = isinstance(outer, exp.Date | exp.TsOrDsToDate) or (isinstance(outer, exp.Cast) and outer.is_type("date"))
    if to_day or lineage.kind(ref) != "timestamp":
        grain = grain or "day"
    spans = ALWAYS
    for operator, bound in bounds:
        moment = _year(bound) if by_year else constant(bound, lineage.context.today)
        span = _span(operator, moment, grain) if moment and not moment.tzinfo and 1 < moment.year < 9999 else None
        if span is None:
            return None
        spans = overlap(spans, (span,))
    return Days(ref, next(lineage.roots(column))[0], spans)


def _year(node: exp.Expr) -> datetime | None:
    return datetime(int(node.name), 1, 1) if node.is_int and len(node.name) == 4 and node.name > "1" else None


def _span(operator: type, moment: datetime, grain: Grain | None) -> Period | None:
    """The days whose unit's start, or with no grain whose every moment, compares so."""
    day = moment.date()
    if operator is exp.LTE and moment.time() >= time(23, 59, 59):
        return Period(date.min, whole(grain or "day", day).last)
    unit = whole(grain or "day", day)
    if moment.time() != time() or (operator is exp.EQ and (not grain or unit.first != day)):
        return None
    start = day if unit.first == day else unit.last + DAY
    after = unit.last + DAY if grain else day
    spans: dict[type, Period] = {
        exp.EQ: unit,
        exp.GTE: Period(start, date.max),
        exp.LT: Period(date.min, start - DAY),
        exp.GT: Period(after, date.max),
        exp.LTE: Period(date.min, after - DAY),
    }
    return spans[operator]


def overlap(left: Spans, right: Spans) -> Spans:
    pairs = (Period(max(one.first, other.first), min(one.last, other.last)) for one in left for other in right)
    return tuple(span for span in pairs if span.first <= span.last)


def union(*many: Spans) -> Spans:
    spans: list[Period] = []
    for span in sorted((span for spans in many for span in spans), key=lambda span: span.first):
        if spans and (span.first - spans[-1].last).days <= 1:
            spans[-1] = Period(spans[-1].first, max(span.last, spans[-1].last))
        else:
            spans.append(span)
    return tuple(spans)
