"""Rules for SQL that means something else on ClickHouse. The settings in its adapter handle the other cases."""

from collections.abc import Sequence

from sqlglot import exp

from warehouse.translate import dates, unions
from warehouse.translate.nodes import Type, call, cast, part_of

PARTS = {"ISODOW": "toDayOfWeek", "WEEK": "toISOWeek", "DOY": "toDayOfYear"}
STARTS = {
    "DAY": "toStartOfDay",
    "WEEK": "toMonday",
    "MONTH": "toStartOfMonth",
    "QUARTER": "toStartOfQuarter",
    "YEAR": "toStartOfYear",
}
KEEP_FRACTIONS = (
    exp.Paren,
    exp.Neg,
    exp.Add,
    exp.Sub,
    exp.Mul,
    exp.Abs,
    exp.Round,
    exp.Sum,
    exp.Min,
    exp.Max,
    exp.Coalesce,
)


def fractions_as_doubles(node: exp.Expr) -> exp.Expr:
    """A decimal and a float have no common type, and `0.5` is a float."""
    for choices in _alternatives(node):
        fractions = [choice for choice in choices if _is_fraction(choice)]
        if len(fractions) > 1:
            for choice in fractions:
                double = cast(choice.copy(), Type.DOUBLE)
                is_named_by_column = isinstance(choice, exp.Column) and isinstance(choice.parent, exp.Select)
                choice.replace(double.as_(choice.this) if is_named_by_column else double)
    return node


def _alternatives(node: exp.Expr) -> list[Sequence[exp.Expr]]:
    """Groups of values that need a common type."""
    if isinstance(node, exp.Case):
        return [[*(branch.args["true"] for branch in node.args["ifs"]), node.args.get("default") or exp.null()]]
    if isinstance(node, exp.Coalesce | exp.Greatest | exp.Least):
        return [[node.this, *node.expressions]]
    return unions.columns(node)


def _is_fraction(node: exp.Expr) -> bool:
    if isinstance(node, KEEP_FRACTIONS):
        return any(map(_is_fraction, node.iter_expressions()))
    is_literal = isinstance(node, exp.Literal) and node.is_number and not node.is_int
    return is_literal or isinstance(node, exp.Div | exp.Avg) or node.is_type(*exp.DataType.REAL_TYPES)


def is_true(node: exp.Expr) -> exp.Expr:
    """Only the newest servers know IS TRUE."""
    if not (isinstance(node, exp.Is) and isinstance(node.right, exp.Boolean)):
        return node
    holds = call("ifNull", exp.paren(node.left).eq(node.right), exp.false())
    return exp.paren(exp.Not(this=holds)) if node.args.get("negate") else holds


def wide_dates(node: exp.Expr) -> exp.Expr:
    """Date and DateTime begin in 1970, and wrap around without an error."""
    if isinstance(node, exp.Cast) and node.to.this == Type.DATE:
        node.set("to", exp.DataType(this=Type.DATE32))
    return node


def build_wide_date(node: exp.Expr) -> exp.Expr:
    built = dates.build_date(dates.reordered("\\"))(node)
    return node if built is node else wide_dates(built)


def truncate(node: exp.Expr) -> exp.Expr:
    """On older servers dateTrunc takes no Date32."""
    if isinstance(node, exp.TimestampTrunc) and (start := STARTS.get(node.text("unit").upper())):
        return call(start, node.this)
    return node


def change_case(node: exp.Expr) -> exp.Expr:
    """LOWER and UPPER know only ASCII."""
    return call(f"{node.key}UTF8", node.this) if isinstance(node, exp.Lower | exp.Upper) else node


def extract(node: exp.Expr) -> exp.Expr:
    if not isinstance(node, exp.Extract):
        return node
    match part_of(node):
        case "DOW":
            return exp.paren(call("toDayOfWeek", node.expression) % 7)
        case "EPOCH":
            return cast(call("toDateTime64", node.expression, 0), Type.BIGINT)
        case part if part in PARTS:
            return call(PARTS[part], node.expression)
    return node


def add_days(date: exp.Expr, days: exp.Expr) -> exp.Expr:
    return call("addDays", date, days, returns=Type.DATE)


def days_between(start: exp.Expr, end: exp.Expr) -> exp.Expr:
    return call("age", "day", start, end)


def neighbour_row(node: exp.Expr) -> exp.Expr:
    """Servers before 25.6 have no LAG or LEAD. Past the last row, a column that cannot be NULL would give zero."""
    if isinstance(node, exp.Window) and isinstance(shift := node.this, exp.Lag | exp.Lead):
        rest = (shift.args[key] for key in ("offset", "default") if shift.args.get(key))
        node.set("this", call(f"{shift.key}InFrame", call("toNullable", shift.this), *rest))
        whole = {"start": "UNBOUNDED", "start_side": "PRECEDING", "end": "UNBOUNDED", "end_side": "FOLLOWING"}
        node.set("spec", exp.WindowSpec(kind="ROWS", **whole))
    return node


def null_safe_equality(node: exp.Expr) -> exp.Expr:
    """Older servers know IS NOT DISTINCT FROM only in the ON of a join, and IS DISTINCT FROM nowhere."""
    if not isinstance(node, exp.NullSafeEQ | exp.NullSafeNEQ):
        return node
    if isinstance(node, exp.NullSafeEQ) and isinstance(node.find_ancestor(exp.Join, exp.Select), exp.Join):
        return node
    both_null = exp.and_(call("isNull", node.left.copy()), call("isNull", node.right.copy()))
    same = call("ifNull", exp.paren(node.left).eq(exp.paren(node.right)), both_null)
    return same if isinstance(node, exp.NullSafeEQ) else exp.paren(exp.Not(this=same))


def order_by_position(node: exp.Expr) -> exp.Expr:
    """The adapter makes a name mean a column before an alias, as the standard does everywhere but in ORDER BY."""
    if isinstance(node, exp.Select) and (order := node.args.get("order")) and not node.is_star:
        positions = {output.alias: place for place, output in enumerate(node.selects, 1) if output.alias}
        for key in order.expressions:
            if isinstance(key.this, exp.Column) and not key.this.table and key.this.name in positions:
                key.set("this", exp.Literal.number(positions[key.this.name]))
    return node
