"""A table that needs a period is read without one, or by a clock that disagrees with ours."""

from collections.abc import Iterator
from datetime import date

from sqlglot import exp

from pipeline.rawsql.checks.joins import determined
from pipeline.rawsql.days import finds_an_end, tests_of_time
from pipeline.rawsql.lineage import Lineage, Scan, own


def missing_periods(lineage: Lineage) -> Iterator[str]:
    dated = {scan for test, scan, _ in tests_of_time(lineage) if not _pairs_rows(test, lineage)}
    dated |= {lookup for scan in dated for lookup in _lookups(scan, lineage)}
    for scan in lineage.scans:
        if scan.card.period == "optional" or scan in dated or finds_an_end(scan.scope, lineage):
            continue
        advice = "If the question names no period, ask."
        if scan.card.period == "snapshot":
            advice = "With no period named, take the last day with data."
        yield (
            f"A read of {scan.card.table} has no condition on {scan.card.time}. {advice} "
            'If the question needs the whole history, set "all_time".'
        )


def _lookups(scan: Scan, lineage: Lineage) -> list[Scan]:
    """The reads that only add columns to its rows, as the order does to a complaint."""
    joins = scan.scope.expression.args.get("joins") or ()
    if any(join.side in ("RIGHT", "FULL") or (join.side and join.alias_or_name == scan.alias) for join in joins):
        return []  # The other side keeps the rows that have no match, of any date.
    aliases = determined(scan.alias, scan.scope, [], lineage)
    return [other for other in lineage.scans if other.scope is scan.scope and other.alias in aliases]


def _pairs_rows(test: exp.Expr, lineage: Lineage) -> bool:
    """Whether it only equates the dates of two tables that both need a period, and no other test limits either."""
    sides = [test.this, test.expression] if isinstance(test, exp.EQ) else []
    if not sides or not all(lineage.origin(side) for side in sides):
        return False
    scans = {scan for scan, _ in lineage.roots(test)}
    return not any(scan in scans and other is not test for other, scan, _ in tests_of_time(lineage))


def wrong_clock(lineage: Lineage) -> Iterator[str]:
    today = lineage.context.today
    if abs((today - date.today()).days) > 1 and reads_clock(lineage.tree):
        yield f"Today is {today}, whatever the database's clock says. Write dates as literals."


def reads_clock(tree: exp.Expr) -> bool:
    return bool(tree.find(exp.CurrentDate, exp.CurrentTimestamp, exp.Localtimestamp)) or any(
        call.name.lower() in ("now", "today", "yesterday") or any(text.name == "now" for text in own(call, exp.Literal))
        for call in tree.find_all(exp.Anonymous, exp.Date, exp.Datetime, exp.TimeToStr)
    )
