"""A calendar: `GENERATE_SERIES(DATE '2025-01-01', DATE '2025-12-31', INTERVAL '1 day') AS calendar(day)` in FROM."""

from collections.abc import Callable
from datetime import date

from sqlglot import exp

from warehouse.translate.dates import Operation
from warehouse.translate.nodes import Rule, Type, call, cast, is_date

NUMBER = "number"
Numbers = Callable[[int], exp.Select]  # Takes a count. Gives a SELECT, with no outputs yet, of the numbers from 0.


def calendar(numbers: Numbers, add_days: Operation) -> Rule:
    def rule(node: exp.Expr) -> exp.Expr:
        series, alias = node.this, node.args.get("alias")
        if not (isinstance(node, exp.Table) and isinstance(series, exp.GenerateSeries) and alias and alias.columns):
            return node
        start, end, step = (series.args.get(key) for key in ("start", "end", "step"))
        if not (start and end and _is_day(start) and _is_day(end) and _is_one_day(step)):
            return node
        count = (date.fromisoformat(end.name) - date.fromisoformat(start.name)).days + 1
        day = add_days(start, cast(exp.column(NUMBER), Type.INT))
        days = numbers(max(count, 1)).select(exp.alias_(day, alias.columns[0]))
        return (days if count > 0 else days.where(exp.false())).subquery(exp.TableAlias(this=alias.this))

    return rule


def _is_day(node: exp.Expr) -> bool:
    return isinstance(node, exp.Cast) and is_date(node) and node.this.is_string


def _is_one_day(step: exp.Expr | None) -> bool:
    return isinstance(step, exp.Interval) and (step.name, step.text("unit").upper()) == ("1", "DAY")


def on_sqlite(count: int) -> exp.Select:
    number = exp.column(NUMBER)
    following = exp.select(number + 1).from_("numbers").where(number < count - 1)
    numbers = exp.select(exp.convert(0).as_(NUMBER)).union(following, distinct=False)
    return exp.Select().from_("numbers").with_("numbers", numbers, recursive=True)


def on_trino(count: int) -> exp.Select:
    alias = exp.TableAlias(this=exp.to_identifier("numbers"), columns=[exp.to_identifier(NUMBER)])
    sequence = exp.GenerateSeries(start=exp.convert(0), end=exp.convert(count - 1))
    return exp.Select().from_(exp.Unnest(expressions=[sequence], alias=alias))


def on_clickhouse(count: int) -> exp.Select:
    return exp.Select().from_(exp.Table(this=call("numbers", count)))
