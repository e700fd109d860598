"""A join repeats the rows that a sum, an average or a count is taken over."""

from collections.abc import Iterator, Mapping

from sqlglot import exp
from sqlglot.optimizer.scope import Scope

from knowledge.tables import Ref
from pipeline.rawsql.lineage import Lineage, Scan, aggregates, amounts, groups, own, row_conditions

Sources = Mapping[str, Scan | Scope]


def multiplied_sums(lineage: Lineage) -> Iterator[str]:
    for scope in lineage.scopes:
        for call in aggregates(scope.expression):
            if isinstance(call, exp.Count) and not isinstance(call.this, exp.Distinct):
                yield from _multiplied_count(scope, lineage)
            elif isinstance(call, exp.Sum | exp.Avg) and not isinstance(call.this, exp.Distinct):
                columns = list(amounts(call.this))
                if culprit := _repeater(scope, columns, groups(scope.expression), lineage):
                    yield (
                        f"The join with {culprit} can repeat the rows of {columns[0].name}, which spoils its "
                        f"{call.sql_name()}. First aggregate each side to one row for each join key, or filter with IN."
                    )


def _multiplied_count(scope: Scope, lineage: Lineage) -> Iterator[str]:
    """A count is of the finest table's rows. With no finest table, it counts the pairs that the join makes."""
    sources, fixed = _joined(scope, lineage), groups(scope.expression)
    tables = [source.card.table for source in sources.values() if isinstance(source, Scan)]
    is_meant = len(set(tables)) < max(2, len(sources))  # Pairs within one table, or with a subquery, are on purpose.
    if not is_meant and all(sources.keys() - determined(start, scope, fixed, lineage) for start in sources):
        yield (
            f"The join of {' and '.join(tables)} repeats the rows of each, which spoils COUNT. "
            "Count DISTINCT keys, or first aggregate each side to one row for each join key, or filter with IN."
        )


def _repeater(scope: Scope, columns: list[exp.Column], fixed: list[exp.Expr], lineage: Lineage) -> str | None:
    """The source that has several rows for one row of the columns, in this query or in those that they pass through."""
    sources = _joined(scope, lineage)
    starts = [alias for alias in sources if any(column.table == alias for column in columns)]
    loose = [sorted(sources.keys() - determined(start, scope, fixed, lineage)) for start in starts]
    if loose and all(loose):
        culprit = sources[loose[0][0]]
        return culprit.card.table if isinstance(culprit, Scan) else loose[0][0]
    for alias in starts:
        inner = sources[alias]
        if isinstance(inner, Scope) and _key(inner, lineage) is None:
            passed = [part for c in columns if c.table == alias for d in lineage.definitions(c) for part in amounts(d)]
            kept = [d for c in fixed if isinstance(c, exp.Column) and c.table == alias for d in lineage.definitions(c)]
            if found := _repeater(inner, passed, kept, lineage):
                return found
    return None


def _joined(scope: Scope, lineage: Lineage) -> Sources:
    joins = scope.expression.args.get("joins") or ()
    filters = {join.alias_or_name for join in joins if join.kind in ("SEMI", "ANTI")}
    return {alias: source for alias, source in lineage.sources(scope).items() if alias not in filters}


def determined(start: str, scope: Scope, fixed: list[exp.Expr], lineage: Lineage) -> set[str]:
    """The sources that give at most one row for a row of `start` within a group."""
    sources = _joined(scope, lineage)
    equalities = [test for test in row_conditions(scope.expression) if isinstance(test, exp.EQ | exp.NullSafeEQ)]
    pairs = [pair for test in equalities for pair in ((test.this, test.expression), (test.expression, test.this))]
    done, known = {start}, {column for column in fixed if isinstance(column, exp.Column)}
    if isinstance(lateral := sources.get(start), Scope):  # Its row is worked out for these values of the others.
        known.update(lateral.external_columns)
    while True:
        before = len(done) + len(known)
        for side, other in pairs:
            if isinstance(side, exp.Column) and all(
                column.table in done or column.table not in sources or column in known
                for column in own(other, exp.Column)
            ):
                known.add(side)
        for alias, source in sources.items():
            names, key = {column.name for column in known if column.table == alias}, _key(source, lineage)
            if (key is not None and key <= names) or (names and _is_link(source)) or _unique(source, names, lineage):
                done.add(alias)
        if len(done) + len(known) == before:
            return done


def _key(source: Scan | Scope, lineage: Lineage) -> set[str] | None:
    """The columns that are known to make a row unique."""
    if isinstance(source, Scan):
        return {name.lower() for name in source.card.key} or None
    query = source.expression
    if not isinstance(query, exp.Select):
        return set(query.named_selects) if isinstance(query, exp.Query) and query.args.get("distinct") else None
    if (limit := query.args.get("limit")) and limit.text("expression") == "1":
        return set()
    outputs = {select.unalias(): select.alias_or_name for select in query.selects}
    if groups(query) or any(aggregates(query)):
        return {outputs.get(group, "") for group in groups(query)}
    if query.args.get("distinct"):
        return set(outputs.values())
    inner = lineage.sources(source)
    for alias, candidate in inner.items():
        key = _key(candidate, lineage)
        if key is not None and determined(alias, source, [], lineage) == inner.keys():
            return {outputs.get(exp.column(name, alias), "") for name in key}
    return None if inner else set()


def _unique(source: Scan | Scope, names: set[str], lineage: Lineage) -> bool:
    """Whether the value index shows that one of these columns never repeats."""
    if not isinstance(source, Scan):
        return False
    refs = (Ref(source.card.table, name) for name in source.table.columns if name.lower() in names)
    return any(max(lineage.context.knowledge.values.of(ref).values(), default=0) == 1 for ref in refs)


def _is_link(source: Scan | Scope) -> bool:
    """A table of pairs: going through it counts a row once for each pair, which is what it is for."""
    return (
        isinstance(source, Scan)
        and len(source.card.joins) > 1
        and all(column.role in ("id", "dimension") for column in source.table.columns.values())
    )
