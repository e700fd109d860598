"""PostgreSQL's arithmetic on dates, for engines that spell it with functions."""

import re
from collections.abc import Callable

from sqlglot import exp

from warehouse.translate.nodes import Rule, Type, cast, is_date, is_moment, part_of

Operation = Callable[[exp.Expr, exp.Expr], exp.Expr]
FromText = Callable[[exp.Expr, str, list[int]], exp.Expr]  # Text, a pattern, and its groups for year, month and day.

FIELDS = {"%Y": r"([0-9]{4})", "%m": r"([0-9]{1,2})", "%d": r"([0-9]{1,2})"}
NUMERIC_FORMAT = re.compile(r"(%[Ymd])([-./]?)(%[Ymd])\2(%[Ymd])")
FRACTIONAL_PARTS = {"EPOCH", "SECOND", "MILLISECONDS", "MICROSECONDS", "JULIAN"}


def day_arithmetic(add_days: Operation, days_between: Operation) -> Rule:
    """`date + 7`, `date - 7` and `date - date`."""

    def rule(node: exp.Expr) -> exp.Expr:
        if not isinstance(node, exp.Add | exp.Sub):
            return node
        if isinstance(node, exp.Sub) and is_date(node.right):
            return days_between(node.right, node.left)
        if is_date(node.left) and not is_moment(node.right) and not node.right.find(exp.Interval):
            return add_days(node.left, node.right if isinstance(node, exp.Add) else exp.Neg(this=exp.paren(node.right)))
        return node

    return rule


def seconds_between(extract: Rule) -> Rule:
    """`EXTRACT(EPOCH FROM a - b)`, for engines in which subtracting two times gives no interval."""

    def rule(node: exp.Expr) -> exp.Expr:
        if isinstance(node, exp.Extract) and part_of(node) == "EPOCH":
            span = node.expression.unnest()
            if isinstance(span, exp.Sub) and not isinstance(span.right.unnest(), exp.Interval):
                end, start = (
                    extract(exp.Extract(this=exp.var("EPOCH"), expression=side)) for side in span.iter_expressions()
                )
                return exp.paren(end - start)
        return extract(node)

    return rule


def whole_parts(node: exp.Expr) -> exp.Expr:
    """PostgreSQL gives a month or an hour as a decimal, and Greenplum as a float."""
    is_whole = isinstance(node, exp.Extract) and part_of(node) not in FRACTIONAL_PARTS
    return cast(node.copy(), Type.INT) if is_whole else node


def narrow_parts(node: exp.Expr) -> exp.Expr:
    """MAKE_DATE takes no BIGINT, decimal or text."""
    if _is_make_date(node):
        for part in list(node.iter_expressions()):
            if not part.is_int:
                part.replace(cast(part.copy(), Type.INT))
    return node


def build_date(from_text: FromText) -> Rule:
    """MAKE_DATE, and TO_DATE with a format of three numbers. As in PostgreSQL, a time after the date is ignored."""

    def rule(node: exp.Expr) -> exp.Expr:
        if _is_make_date(node):
            year, month, day = (cast(part, Type.INT) for part in list(node.iter_expressions()))
            text, layout = cast(year * 10000 + month * 100 + day, Type.TEXT), "%Y%m%d"
        elif isinstance(node, exp.StrToDate):
            text, layout = node.this, node.text("format").replace("%mstrict", "%m").replace("%dstrict", "%d")
        else:
            return node
        found = NUMERIC_FORMAT.fullmatch(layout)
        if not found or set(fields := found.group(1, 3, 4)) != FIELDS.keys():
            return node
        separator = f"[{found[2]}]" if found[2] else ""
        pattern = f"^ *{separator.join(FIELDS[field] for field in fields)}.*$"
        return cast(from_text(text, pattern, [fields.index(field) + 1 for field in FIELDS]), Type.DATE)

    return rule


def reordered(group_sign: str) -> FromText:
    """Rewrites a date as ISO text. `group_sign` is how the engine refers to a group of a regular expression."""

    def from_text(text: exp.Expr, pattern: str, groups: list[int]) -> exp.Expr:
        iso = "-".join(f"{group_sign}{group}" for group in groups)
        return exp.RegexpReplace(this=text, expression=exp.convert(pattern), replacement=exp.convert(iso))

    return from_text


def _is_make_date(node: exp.Expr) -> bool:
    is_named = isinstance(node, exp.Anonymous) and node.name.upper() == "MAKE_DATE" and len(node.expressions) == 3
    return is_named or isinstance(node, exp.DateFromParts)
