"""PostgreSQL's arithmetic on dates, for engines that spell it with functions."""

from collections.abc import Callable

from sqlglot import exp

from warehouse.translate.nodes import Rule, is_date, is_moment, part_of

Operation = Callable[[exp.Expr, exp.Expr], exp.Expr]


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
    """`EXTRACT(EPOCH FROM a - b)`, where there is no interval to take the seconds of."""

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
