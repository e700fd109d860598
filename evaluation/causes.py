"""The likely cause of a wrong answer: the first part of its query that differs from the gold one."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import date, timedelta

from sqlglot import exp

from evaluation.trees import bare

TABLE_OR_COLUMN = "table or column"
_DATE_FUNCTIONS = (
    *(exp.CurrentDate, exp.CurrentTimestamp, exp.Interval, exp.Extract, exp.DateTrunc, exp.TimestampTrunc),
    *(exp.TimeToStr, exp.Date, exp.Year, exp.Month),
)
_MISSING_NAME = ("no such", "does not exist", "not found", "unknown", "cannot be resolved", "ambiguous")


def cause_of_failure(message: str) -> str:
    """Of a query that the engine rejected."""
    return TABLE_OR_COLUMN if any(words in message.lower() for words in _MISSING_NAME) else "syntax"


def cause_of_difference(gold: exp.Query, answer: exp.Query) -> str:
    wanted, given = bare(gold), bare(answer)
    if not _tables(wanted) & _tables(given):
        return TABLE_OR_COLUMN
    differing = (cause for cause, part in _PARTS if part(wanted) != part(given))
    return next(differing, TABLE_OR_COLUMN)


def _tables(tree: exp.Expr) -> set[str]:
    return {table.name for table in tree.find_all(exp.Table)} - {cte.alias for cte in tree.find_all(exp.CTE)}


def _columns(node: exp.Expr) -> frozenset[str]:
    return frozenset(column.name for column in node.find_all(exp.Column))


def _links_columns(node: exp.Expr) -> bool:
    return isinstance(node, exp.EQ) and all(isinstance(side, exp.Column) for side in (node.this, node.expression))


def _tests(tree: exp.Expr) -> Iterator[exp.Expr]:
    """Every simple condition, wherever it stands, except those that join."""
    for node in tree.walk():
        if isinstance(node, exp.Predicate):
            if not (node.find(exp.Select) or (_links_columns(node) and node.find_ancestor(exp.Join))):
                yield node
        elif isinstance(node, exp.Column) and isinstance(node.parent, exp.Where | exp.Connector | exp.Not):
            yield node


def _days(node: exp.Expr) -> list[date]:
    days = []
    for literal in node.find_all(exp.Literal, bfs=False):
        with suppress(ValueError):
            days += [date.fromisoformat(literal.name[:10])] if literal.is_string and "-" in literal.name else []
    return days


def _is_about_time(test: exp.Expr) -> bool:
    return bool(_days(test) or test.find(*_DATE_FUNCTIONS))


def _period(tree: exp.Expr) -> set[object]:
    """First and last days, so that BETWEEN and a half-open range compare equal."""
    bounds: set[object] = set()
    for test in filter(_is_about_time, _tests(tree)):
        shift = timedelta(days={"lt": -1, "gt": 1}.get(test.key, 0))
        bounds.update([day + shift for day in _days(test)] or [test])
    return bounds


def _conditions(tree: exp.Expr) -> set[object]:
    """What is tested and how, apart from the values."""
    kinds = {"in": "eq", "ilike": "eq", "like": "eq", "column": "eq"}
    tests = (test for test in _tests(tree) if not _is_about_time(test))
    return {(_columns(t), kinds.get(t.key, t.key), isinstance(t.parent, exp.Not)) for t in tests}


def _values(tree: exp.Expr) -> set[str]:
    tests = (test for test in _tests(tree) if not _is_about_time(test))
    return {literal.name for test in tests for literal in test.find_all(exp.Literal)}


def _joins(tree: exp.Expr) -> object:
    links = set()
    for join in tree.find_all(exp.Join):
        links |= {(join.side, frozenset([name.name])) for name in join.args.get("using") or ()}
        links |= {(join.side, _columns(test)) for test in join.find_all(exp.EQ) if _links_columns(test)}
    return _tables(tree), links


def _aggregation(tree: exp.Expr) -> object:
    functions = {(call.key, bool(call.find(exp.Distinct))) for call in tree.find_all(exp.AggFunc)}
    groups = {key for group in tree.find_all(exp.Group) for key in group.expressions}
    return functions, groups, bool(tree.args.get("distinct"))


def _measured(tree: exp.Expr) -> object:
    return {_columns(call) for call in tree.find_all(exp.AggFunc) if not isinstance(call, exp.Count)}


def _ordering(tree: exp.Expr) -> object:
    """An order with no limit cannot change which rows there are."""
    limited = [select for select in tree.find_all(exp.Select, exp.SetOperation) if select.args.get("limit")]
    orders = (order for select in limited if (order := select.args.get("order")))
    keys = {(each.this, bool(each.args.get("desc"))) for order in orders for each in order.expressions}
    return keys, [select.args["limit"] for select in limited]


def _arithmetic(tree: exp.Expr) -> object:
    return {node.key for node in tree.find_all(exp.Div, exp.Mul, exp.Sub, exp.Add)}


_PARTS: tuple[tuple[str, Callable[[exp.Expr], object]], ...] = (
    ("period", _period),
    ("filter", _conditions),
    ("value", _values),
    ("join", _joins),
    ("aggregation", _aggregation),
    (TABLE_OR_COLUMN, _measured),
    ("ordering", _ordering),
    ("aggregation", _arithmetic),
    ("filter", lambda tree: bool(tree.find(exp.Or))),
)
