"""SQLite keeps dates as ISO text and has few functions for them."""

import re

from sqlglot import exp

from warehouse.translate.nodes import Type, call, cast, is_date, is_moment, part_of

FORMATS = {
    "YEAR": "%Y", "MONTH": "%m", "DAY": "%d", "HOUR": "%H", "MINUTE": "%M", "SECOND": "%S",
    "DOW": "%w", "DOY": "%j", "EPOCH": "%s",
}  # fmt: skip
STARTS = {
    "MINUTE": "%Y-%m-%d %H:%M:00", "HOUR": "%Y-%m-%d %H:00:00", "DAY": "%Y-%m-%d 00:00:00",
    "MONTH": "%Y-%m-01 00:00:00", "YEAR": "%Y-01-01 00:00:00",
}  # fmt: skip
SECONDS = {"SECOND": 1, "MINUTE": 60, "HOUR": 3600, "DAY": 86400, "WEEK": 7 * 86400}
MONTHS = {"MONTH": 1, "QUARTER": 3, "YEAR": 12}


def truncate(node: exp.Expr) -> exp.Expr:
    if not isinstance(node, exp.TimestampTrunc):
        return node
    moment, unit = node.this, node.text("unit").upper()
    if unit == "WEEK":
        return _moved(moment, "start of day", "-6 days", "weekday 1")
    if unit == "QUARTER":
        months_in = exp.paren(_part("%m", moment.copy()) - 1) % 3
        return _moved(moment, "start of month", call("PRINTF", "-%d months", months_in))
    return call("STRFTIME", STARTS[unit], moment, returns=Type.TIMESTAMP) if unit in STARTS else node


def extract(node: exp.Expr) -> exp.Expr:
    if not isinstance(node, exp.Extract):
        return node
    moment = node.expression
    match part_of(node):
        case "QUARTER":
            return _whole_parts(_part("%m", moment) + 2, 3)
        case "ISODOW":
            return exp.paren((_part("%w", moment) + 6) % 7 + 1)
        case "WEEK":  # An ISO week belongs to the year of its Thursday.
            return _whole_parts(_part("%j", _moved(moment, "-3 days", "weekday 4")) + 6, 7)
        case part if part in FORMATS:
            return _part(FORMATS[part], moment)
    return node


def add_interval(node: exp.Expr) -> exp.Expr:
    if not (isinstance(node, exp.Add | exp.Sub) and isinstance(interval := node.right.unnest(), exp.Interval)):
        return node
    if not re.fullmatch(r"[-+]?\d+", interval.name):
        return node
    count = int(interval.name) * (-1 if isinstance(node, exp.Sub) else 1)
    moment, unit = node.left, interval.text("unit").upper().removesuffix("S")
    if unit in SECONDS:
        return _moved(moment, f"{count * SECONDS[unit]} seconds")
    if unit in MONTHS:
        # A month after 31 January is 3 March in SQLite, so the result is held to the last day of its month.
        months = count * MONTHS[unit]
        last_day = _moved(
            moment.copy(), "start of month", f"{months + 1} months", "-1 day", call("TIME", moment.copy())
        )
        return call("MIN", _moved(moment, f"{months} months"), last_day, returns=Type.TIMESTAMP)
    return node


def add_days(date: exp.Expr, days: exp.Expr) -> exp.Expr:
    return call(
        "DATE", date, exp.DPipe(this=exp.paren(days), expression=exp.Literal.string(" days")), returns=Type.DATE
    )


def days_between(start: exp.Expr, end: exp.Expr) -> exp.Expr:
    return cast(call("JULIANDAY", end) - call("JULIANDAY", start), Type.INT)


def date_from_text(text: exp.Expr, pattern: str, groups: list[int]) -> exp.Expr:
    """The adapter adds this function."""
    return call("ISO_DATE", text, pattern, *groups)


def name_values(node: exp.Expr) -> exp.Expr:
    """An alias cannot name the columns of VALUES."""
    if not (isinstance(node, exp.Values) and (alias := node.args.get("alias")) and alias.columns):
        return node
    outputs = (exp.column(f"column{place}").as_(name) for place, name in enumerate(alias.columns, 1))
    return (
        exp.select(*outputs).from_(exp.Values(expressions=node.expressions)).subquery(exp.TableAlias(this=alias.this))
    )


def compare_moments(node: exp.Expr) -> exp.Expr:
    """As text, a day and its midnight differ. `>=` and `<` with a day are right as they are, and can use an index."""
    if not isinstance(node, exp.EQ | exp.NEQ | exp.GT | exp.GTE | exp.LT | exp.LTE | exp.Between | exp.In):
        return node
    operands = list(node.iter_expressions())
    if isinstance(node, exp.GTE | exp.LT) and is_date(node.right):
        return node
    if any(map(is_moment, operands)) and not node.find(exp.Query, exp.Tuple):
        for operand in operands:
            operand.replace(call("JULIANDAY", operand.copy()))
    return node


def _moved(moment: exp.Expr, *modifiers: exp.Expr | str) -> exp.Expr:
    return call("DATETIME", moment, *modifiers, returns=Type.TIMESTAMP)


def _part(pattern: str, moment: exp.Expr) -> exp.Expr:
    return cast(call("STRFTIME", pattern, moment), Type.INT)


def _whole_parts(number: exp.Expr, size: int) -> exp.Expr:
    return exp.paren(exp.Div(this=exp.paren(number), expression=exp.Literal.number(size), typed=True))
