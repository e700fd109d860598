"""A card's columns and a role's row limits as SQL over stored columns, in PostgreSQL's spelling."""

from collections.abc import Collection, Sequence

from sqlglot import exp

from knowledge.cards import Column, Scalar
from knowledge.tables import Ref, Table, Tables, card_sql, reachable


def column_sql(table: Table, name: str, owner: exp.Identifier | None = None) -> exp.Expr:
    """What gives a column's value: its stored self, or the expression of a computed one."""

    def stored(name: str) -> exp.Column:
        return exp.column(exp.to_identifier(name, quoted=True), owner)

    column = table.card.columns.get(name)
    if not isinstance(column, Column) or column.sql is None:
        return stored(name)
    return exp.paren(card_sql(column.sql).transform(lambda n: stored(n.name) if isinstance(n, exp.Column) else n))


def row_condition(tables: Tables, start: str, columns: Collection[Ref], values: Sequence[Scalar]) -> exp.Expr | None:
    """Keeps the rows of `start` that have one of the values in the nearest of the columns, following declared joins.

    None if no column can be reached, or if two are equally near.
    """
    paths = reachable(tables, start)
    near = sorted((len(paths[column.table]), column) for column in columns if column.table in paths)
    if not near or (len(near) > 1 and near[0][0] == near[1][0] and near[0][1].table != near[1][1].table):
        return None
    column = near[0][1]
    path = paths[column.table]
    steps = [tables[start], *(tables[join.table] for join in path)]

    def value(step: int, name: str) -> exp.Expr:
        return column_sql(steps[step], name, steps[step].alias if step else None)

    is_text = steps[-1].kinds.get(column.name) == "text"
    allowed = [exp.convert(str(each) if is_text else each) for each in values]
    condition = exp.In(this=value(len(path), column.name), expressions=allowed)
    for step, join in reversed(list(enumerate(path))):
        ours = [value(step, name) for name in join.pairs]
        theirs = exp.select(*(value(step + 1, name) for name in join.pairs.values()))
        theirs = theirs.from_(steps[step + 1].node.copy()).where(condition)
        condition = exp.In(this=ours[0] if len(ours) == 1 else exp.Tuple(expressions=ours), query=theirs.subquery())
    return condition
