"""Small SQL expressions. Each takes over the trees that it is given, so pass a copy of one that is used twice."""

import operator
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from typing import Literal

from sqlglot import exp

from knowledge.calendar import Calendar
from knowledge.period import DAY, MONTHS, Distance, Grain, Period

Operator = Literal[">", ">=", "<", "<=", "=", "<>"]
COMPARISONS: dict[Operator, type[exp.Binary]] = {
    ">": exp.GT,
    ">=": exp.GTE,
    "<": exp.LT,
    "<=": exp.LTE,
    "=": exp.EQ,
    "<>": exp.NEQ,
}
PASSES: dict[Operator, Callable[[float, float], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "<>": operator.ne,
}
AGGREGATES: dict[str, type[exp.AggFunc]] = {
    "count": exp.Count,
    "sum": exp.Sum,
    "avg": exp.Avg,
    "min": exp.Min,
    "max": exp.Max,
}
SO_FAR = -1  # A window that reaches from the first row to the current one.


def number(value: float) -> exp.Expr:
    return exp.Literal.number(int(value) if value == int(value) and abs(value) < 2**63 else value)


def day(value: date | str) -> exp.Expr:
    return exp.Cast(this=exp.Literal.string(str(value)), to=exp.DataType(this=exp.DataType.Type.DATE))


def paren(node: exp.Expr) -> exp.Expr:
    return exp.Paren(this=node) if isinstance(node, exp.Binary | exp.Neg | exp.Not) else node


def compare(left: exp.Expr, how: Operator, right: exp.Expr) -> exp.Expr:
    return COMPARISONS[how](this=paren(left), expression=paren(right))


def minus(left: exp.Expr, right: exp.Expr) -> exp.Expr:
    return exp.Paren(this=exp.Sub(this=left, expression=paren(right)))


def times(left: exp.Expr, right: exp.Expr) -> exp.Expr:
    return exp.Mul(this=paren(left), expression=paren(right))


def over(dividend: exp.Expr, divisor: exp.Expr) -> exp.Expr:
    """The translation to an engine makes this true division, and unknown for a zero divisor."""
    return exp.Div(this=paren(dividend), expression=paren(divisor))


def percent(part: exp.Expr, whole: exp.Expr) -> exp.Expr:
    return over(times(number(100), part), whole)


def coalesce(value: exp.Expr, default: exp.Expr) -> exp.Expr:
    return exp.Coalesce(this=value, expressions=[default])


def only_if(condition: exp.Expr | None, value: exp.Expr) -> exp.Expr:
    return exp.Case(ifs=[exp.If(this=condition, true=value)]) if condition else value


def as_number(condition: exp.Expr) -> exp.Expr:
    return exp.Case(ifs=[exp.If(this=condition, true=number(1))], default=number(0))


def all_of(conditions: Iterable[exp.Expr | None]) -> exp.Expr | None:
    present = [condition for condition in conditions if condition]
    return exp.and_(*present, copy=False) if present else None


def is_known(value: exp.Expr) -> exp.Expr:
    return exp.Not(this=exp.Is(this=paren(value), expression=exp.null()))


def is_finite(value: exp.Expr) -> exp.Expr:
    """False for NaN and infinity, on the engines that have them."""
    return exp.LT(this=exp.Abs(this=value), expression=exp.Literal.number("1e308"))


def any_row() -> exp.Expr:
    """An aggregate that is 1 over any rows, and empty over none."""
    return exp.Max(this=number(1))


def aggregate(how: str, value: exp.Expr, percentile: float = 50) -> exp.Expr:
    if how in AGGREGATES:
        return AGGREGATES[how](this=value)
    order = exp.Order(expressions=[ordered(value)])
    return exp.WithinGroup(this=exp.PercentileCont(this=exp.Literal.number(percentile / 100)), expression=order)


def ordered(value: exp.Expr, *, descending: bool = False) -> exp.Ordered:
    return exp.Ordered(this=value, desc=descending or None, nulls_first=False)


def window(
    function: exp.Expr, partition: Iterable[exp.Expr], order: Sequence[exp.Ordered] = (), preceding: int | None = None
) -> exp.Expr:
    node = exp.Window(this=function, partition_by=[key.copy() for key in partition], over="OVER")
    if order:
        node.set("order", exp.Order(expressions=[key.copy() for key in order]))
    if preceding is not None:
        start = "UNBOUNDED" if preceding == SO_FAR else number(preceding)
        node.set("spec", exp.WindowSpec(kind="ROWS", start=start, start_side="PRECEDING", end="CURRENT ROW"))
    return node


def extract(part: str, moment: exp.Expr) -> exp.Expr:
    return exp.Extract(this=exp.var(part), expression=moment)


def shifted(moment: exp.Expr, distance: Distance) -> exp.Expr:
    for count, unit in zip(distance, ("MONTH", "DAY"), strict=True):
        if count:
            interval = exp.Interval(this=exp.Literal.string(str(abs(count))), unit=exp.var(unit))
            moved = (exp.Add if count > 0 else exp.Sub)(this=moment, expression=interval)
            moment = exp.cast(moved, "date", copy=False)
    return moment


def first_day(moment: exp.Expr, grain: Grain, calendar: Calendar, *, fiscal: bool = False) -> exp.Expr:
    """The first day of the week, month and so on that holds a moment. For the grain "day", pass a date."""
    if grain == "day":
        return moment
    if grain == "week":
        offset = Distance(days=calendar.first_weekday)
    else:
        offset = Distance(months=(calendar.fiscal_month - 1) % MONTHS[grain] if fiscal else 0)
    moment = shifted(moment, Distance(-offset.months, -offset.days))
    if grain != "half":
        return shifted(_truncated(moment, grain), offset)
    year = _truncated(moment.copy(), "year")
    first_half = exp.If(this=extract("MONTH", moment) <= MONTHS["half"], true=year.copy())
    return shifted(exp.Case(ifs=[first_half], default=shifted(year, Distance(months=MONTHS["half"]))), offset)


def within(moment: exp.Expr, periods: Iterable[Period]) -> exp.Expr | None:
    """Half-open ranges on the bare column, so that an index or a partition can serve them."""
    ranges = []
    for period in periods:
        start = compare(moment.copy(), ">=", day(period.first)) if period.first > date.min else None
        end = compare(moment.copy(), "<", day(period.last + DAY)) if period.last < date.max else None
        if not (both := all_of([start, end])):
            return None
        ranges.append(both)
    return any_of(ranges) if ranges else None


def any_of(conditions: Sequence[exp.Expr]) -> exp.Expr:
    """Joined in halves, since a long chain would be too deep for the gate."""
    half = len(conditions) // 2
    return exp.or_(any_of(conditions[:half]), any_of(conditions[half:]), copy=False) if half else conditions[0]


def _truncated(moment: exp.Expr, grain: Grain) -> exp.Expr:
    return exp.cast(exp.TimestampTrunc(this=moment, unit=exp.var(grain.upper())), "date", copy=False)
