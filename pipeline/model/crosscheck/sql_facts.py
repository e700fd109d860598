"""What a model's own SQL says."""

from collections.abc import Iterator
from contextlib import suppress

from sqlglot import exp

from pipeline.model.crosscheck.facts import Facts, Ranking, Test, key_things, value_text
from pipeline.query import ColumnKey
from pipeline.rawsql.checks.literals import comparisons
from pipeline.rawsql.days import ALWAYS, days, days_read, merged, tests_of_time
from pipeline.rawsql.lineage import Lineage, conjuncts, groups

OPERATORS: dict[type, str] = {exp.GT: ">", exp.GTE: ">=", exp.LT: "<", exp.LTE: "<="}
CALENDAR_CALLS = (exp.Extract, exp.DayOfWeek, exp.DayOfWeekIso, exp.Hour, exp.TimeToStr, exp.Anonymous)


def facts_of_sql(lineage: Lineage) -> Facts:
    tree, date_tests = lineage.tree, [test for test, _, _ in tests_of_time(lineage)]
    dated = (found for test in date_tests for found in merged(conjuncts(_whole_condition(test)), lineage)[0])
    periods = frozenset(span for found in dated for span in found.spans)
    calendar = {"@weekday", "@weekend", "@hour"} if tree.find(*CALENDAR_CALLS) else set()
    order = tree.args.get("order") if tree.args.get("limit") else None
    return Facts(
        tables=frozenset(scan.card.table for scan in lineage.scans),
        things=_things(tree, lineage) | calendar,
        tests=frozenset((*_value_tests(lineage), *_flag_tests(lineage))),
        stated_periods=periods,
        periods=periods,
        numbers=frozenset(_numbers(tree)),
        comparisons=frozenset(
            (OPERATORS[type(test)], float(test.expression.to_py()))
            for test in tree.find_all(exp.GT, exp.GTE, exp.LT, exp.LTE)
            if test.expression.is_number and _polarity(test) is False
        ),
        rankings=frozenset([Ranking(bool(order.expressions[0].args.get("desc")))] if order else []),
        features=frozenset(["absence"] if _finds_absence(tree) else []),
        reads_balance=any(scan.card.period == "snapshot" for scan in lineage.scans),
        looks_back=_tells_days_apart(lineage),
        reads_all_time=any(days_read(it, lineage) == ALWAYS for it in lineage.scans if it.card.period != "optional"),
        has_unread_dates=not all(days(test, lineage) for test in date_tests),
        is_raw=True,
    )


def _things(node: exp.Expr, lineage: Lineage) -> frozenset[str]:
    refs = {ref for column in node.find_all(exp.Column) for _, ref in lineage.roots(column)}
    return frozenset(thing for ref in refs for thing in key_things(ColumnKey(ref), lineage.context.knowledge))


def _value_tests(lineage: Lineage) -> Iterator[Test]:
    for test, side, literal in comparisons(lineage.tree):
        if things := _things(side, lineage):
            yield Test(things, value_text(literal.name), _polarity(test))


def _flag_tests(lineage: Lineage) -> Iterator[Test]:
    """Only a flag that is a condition by itself has a sure polarity."""
    for column in lineage.tree.find_all(exp.Column):
        if (ref := lineage.origin(column)) and lineage.column(ref).role == "flag":
            is_bare = isinstance(column.parent, exp.Where | exp.And | exp.Not | exp.Paren)
            yield Test(_things(column, lineage), None, _polarity(column) if is_bare else None)


def _polarity(test: exp.Expr) -> bool | None:
    """Whether the test excludes rows. Inside a CASE or beside an OR it may do either."""
    negated = isinstance(test, exp.NEQ | exp.NullSafeNEQ) != bool(test.args.get("negate"))
    node = test
    while isinstance(node.parent, exp.Not | exp.Paren | exp.And | exp.Or):
        node = node.parent
        negated = negated != isinstance(node, exp.Not)
    return negated if isinstance(node.parent, exp.Where | exp.Having | exp.Join) else None


def _numbers(tree: exp.Expr) -> Iterator[float]:
    for literal in tree.find_all(exp.Literal):
        with suppress(ValueError):
            yield float(literal.name.strip("%"))


def _finds_absence(tree: exp.Expr) -> bool:
    negated = (node.this.unnest() for node in tree.find_all(exp.Not))
    return bool(tree.find(exp.Except, exp.Having)) or (
        any(isinstance(node, exp.Exists) or node.args.get("query") for node in negated)
        or (bool(tree.find(exp.Is)) and any(join.side for join in tree.find_all(exp.Join)))
    )


def _tells_days_apart(lineage: Lineage) -> bool:
    keys = [key for scope in lineage.scopes for key in groups(scope.expression)]
    keys += lineage.tree.find_all(exp.Window)
    return any(lineage.column(ref).role == "time" for key in keys for _, ref in lineage.roots(key))


def _whole_condition(test: exp.Expr) -> exp.Expr:
    while isinstance(test.parent, exp.And | exp.Paren):
        test = test.parent
    return test
