"""Reads a table through a subquery wherever the query must not see all of it as it is stored.

The subquery has the role's row condition and only the visible columns that are used, so a route to anything else that
the binder has missed finds nothing. Engines fold such a subquery into the query around it.
"""

from sqlglot import exp

from knowledge.conditions import column_sql
from knowledge.knowledge import Knowledge
from knowledge.tables import Table
from pipeline.gate.scopes import READING, Reading
from warehouse.translate import translate


def guard_tables(tree: exp.Query, knowledge: Knowledge) -> None:
    for node in list(tree.find_all(exp.Table)):
        if reading := node.meta.pop(READING, None):
            _guard(node, reading, knowledge.dialect)


def _guard(node: exp.Table, reading: Reading, dialect: str) -> None:
    source, table = reading.source, reading.source.table
    keys = reading.mentions.keys() | reading.joined_on
    used = [name for key, name in source.columns.items() if reading.whole or key in keys]
    alias = node.args.get("alias") or exp.TableAlias(this=node.this.copy())
    stored = table.node.copy()
    stored.set("alias", None)
    for clause in ("only", "sample"):
        stored.set(clause, node.args.get(clause))
    # These two could reach a system column, or one that the table has gained since the cards were loaded.
    is_open = reading.whole or reading.passed_over
    if source.hidden or table.condition or is_open or any(table.columns[name].sql for name in used):
        if dialect == "postgres":
            _group_by_dependents(node, alias.this, reading)
        guarded: exp.Expr = exp.Subquery(this=_visible_part(table, stored, used, dialect), alias=alias)
    else:
        guarded = stored
        if node.alias or source.engine.key(node.this) != source.engine.key(stored.this):
            guarded.set("alias", alias)
    guarded.set("joins", node.args.get("joins"))
    node.replace(guarded)


def _visible_part(table: Table, stored: exp.Table, used: list[str], dialect: str) -> exp.Select:
    columns: list[exp.Expr] = []
    for name in used:
        if table.columns[name].sql:
            value = translate(column_sql(table, name, stored.this), dialect, table.stored_kinds)
            columns.append(exp.alias_(value, name, quoted=True, copy=False))
        else:
            columns.append(column_sql(table, name))
    select = exp.Select(expressions=columns or [exp.Literal.number(1).as_("present")], from_=exp.From(this=stored))
    if table.condition:
        condition = table.condition.copy()
        # Bare, a name could mean a computed column of this subquery, or a column of the query around it.
        for column in condition.find_all(exp.Column):
            if not column.table:
                column.set("table", stored.this.copy())
        select.set("where", exp.Where(this=translate(condition, dialect, table.stored_kinds)))
    return select


def _group_by_dependents(node: exp.Table, alias: exp.Identifier, reading: Reading) -> None:
    """PostgreSQL lets a query that groups by a primary key use the table's other columns, but not a subquery's."""
    select, source = node.parent_select, reading.source
    group = select.args.get("group") if select else None
    if not (select and group and source.table.card.key):
        return
    outputs = {str(place): column.unalias() for place, column in enumerate(select.expressions, 1)}
    grouped = {id(outputs.get(item.name) if item.is_int else item) for item in group.expressions}
    taken = {key for key, mentions in reading.mentions.items() if any(id(one) in grouped for one in mentions)}
    if {source.columns[key] for key in taken} >= set(source.table.card.key):
        for key, name in source.columns.items():
            is_needed = any(_is_used_after_grouping(one, select) for one in reading.mentions.get(key, ()))
            if key not in taken and (reading.whole or is_needed):
                group.append("expressions", exp.column(exp.to_identifier(name, quoted=True), alias))


def _is_used_after_grouping(node: exp.Expr, select: exp.Select) -> bool:
    while node.parent and node.parent is not select:
        node = node.parent
        if isinstance(node, exp.AggFunc) and not isinstance(node.parent, exp.Window):
            return False
    return node.arg_key in ("expressions", "having", "order", "windows", "distinct")
