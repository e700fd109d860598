"""A balance is added up over several days."""

from collections.abc import Iterator

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from pipeline.rawsql.days import grain_of, merged, uncast
from pipeline.rawsql.lineage import Lineage, Scan, aggregates, amounts, conjuncts, groups, own, row_conditions


def summed_snapshots(lineage: Lineage) -> Iterator[str]:
    for call in lineage.tree.find_all(exp.Sum):
        window = call.parent if isinstance(call.parent, exp.Window) else None
        for column in amounts(call.this):
            for scan, ref in lineage.roots(column):
                if scan.card.period != "snapshot" or lineage.column(ref).role != "measure" or _averaged(call, lineage):
                    continue
                scope = lineage.scope(call)
                keys = window.args.get("partition_by") or [] if window else groups(scope.expression)
                if window and groups(scope.expression) and not _by_day(groups(scope.expression), scan, lineage):
                    continue  # The days are already folded, and that is checked by itself.
                chosen = [*_branch_conditions(call), *row_conditions(scope.expression)]
                if not _one_day(chosen, keys, scan, lineage) and _many_days(column, scan, lineage):
                    yield (
                        f"{scan.card.table} is a snapshot, and {ref.name} is summed over several days. Take one day "
                        "for each result row (the last with data), or sum by day and then average."
                    )


def _many_days(column: exp.Column, scan: Scan, lineage: Lineage) -> bool:
    """Whether the rows that bring a column still come from several days."""
    source = lineage.source(column)
    if not isinstance(source, Scope):
        return source is scan
    for definition in lineage.definitions(column):
        query = lineage.scope(definition).expression
        folded = any(aggregates(query)) and not _by_day(groups(query), scan, lineage)
        ranked = any(_on_time(window, scan, lineage) for window in own(query, exp.Window))
        if folded or ranked or _one_day(row_conditions(query), [], scan, lineage):
            continue
        if any(_many_days(inner, scan, lineage) for inner in amounts(definition)):
            return True
    return False


def _one_day(conditions: list[exp.Expr], keys: list[exp.Expr], scan: Scan, lineage: Lineage) -> bool:
    if _by_day(keys, scan, lineage):
        return True
    dated, others = merged(conditions, lineage)
    for found in dated:
        if found.scan is scan and found.column.name == scan.card.time and all(span.days == 1 for span in found.spans):
            return len(found.spans) <= 1 or any(_on_time(key, scan, lineage) for key in keys)
    for test in others:
        picks_days = isinstance(test, exp.EQ | exp.In) and _by_day([test.this, test.expression], scan, lineage)
        # The last day of each month is one day only within a month.
        if picks_days and (keys or not _several_days(test, lineage)):
            return True
    return False


def _several_days(test: exp.Expr, lineage: Lineage) -> bool:
    queries = [query.unnest() for query in test.find_all(exp.Subquery)]
    queries += [source.expression for c in own(test, exp.Column) if isinstance(source := lineage.source(c), Scope)]
    return any(grain_of(uncast(group)) for query in queries for group in groups(query))


def _by_day(keys: list[exp.Expr], scan: Scan, lineage: Lineage) -> bool:
    days = [uncast(lineage.resolve(key)) for key in keys if key]
    days = [uncast(day.this) if grain_of(day) == "day" else day for day in days]
    return any(lineage.origin(day) == (scan.card.table, scan.card.time) for day in days)


def _on_time(node: exp.Expr, scan: Scan, lineage: Lineage) -> bool:
    return any(ref == (scan.card.table, scan.card.time) for _, ref in lineage.roots(node))


def _branch_conditions(call: exp.Sum) -> list[exp.Expr]:
    """Of `SUM(CASE WHEN ...)` and `SUM(...) FILTER (WHERE ...)`."""
    filtered = conjuncts(call.parent.expression) if isinstance(call.parent, exp.Filter) else []
    first = next(own(call, exp.If), None)
    return [*filtered, *conjuncts(first.this if first else None)]


def _averaged(call: exp.Sum, lineage: Lineage) -> bool:
    """Whether the sum is divided by a count of days, or stands in a ratio of sums over the same rows."""
    division = call.find_ancestor(exp.Div, exp.Select)
    if not isinstance(division, exp.Div):
        return False
    counts = (ref for count in own(division.expression, exp.Count) for _, ref in lineage.roots(count))
    ratio = all(any(own(side, exp.Sum)) for side in (division.this, division.expression))
    return ratio or any(lineage.column(ref).role == "time" for ref in counts)
