"""Whether a rollup can stand in for one reference to its base table."""

from collections.abc import Callable, Iterator

from sqlglot import exp

from pipeline.gate.scopes import READING, Reading
from pipeline.rollups.summaries import Summary, signature

Change = tuple[exp.Expr, exp.Expr]


def replacements(node: exp.Table, summary: Summary, twin: Callable[[exp.Expr], exp.Expr]) -> list[Change]:
    """What to replace, and with what, in the twin of a bound tree. Nothing if the rollup cannot answer."""
    reading: Reading = node.meta[READING]
    select = node.parent_select
    if not (select and isinstance(node.parent, exp.From)) or reading.whole or node.args.get("joins"):
        return []
    # Such a join makes rows that the base table has no part in.
    if any(join.side in ("RIGHT", "FULL") for join in select.args.get("joins") or ()):
        return []
    aggregates = list(_aggregates(select))
    if not (aggregates or select.args.get("group")):
        return []

    names = {id(each): reading.source.columns[key] for key, found in reading.mentions.items() for each in found}
    alias = node.args["alias"].this if node.alias else node.this
    changes: list[Change] = []
    summed: set[int] = set()
    for aggregate in aggregates:
        for value, condition in _readings(aggregate):
            if parts := summary.by_signature.get(signature(aggregate, value, names)):
                summed.update(map(id, value.find_all(exp.Column)))
                whole = aggregate.parent if isinstance(aggregate.parent, exp.Filter) else aggregate
                changes.append((twin(whole), _from_parts(parts, alias, twin(condition) if condition else None)))
                break
        else:
            # These two do not depend on how many times a value occurs.
            if not isinstance(aggregate, exp.Min | exp.Max):
                return []

    needed = {name for place, name in names.items() if place not in summed}
    needed |= {reading.source.columns[key] for key in reading.joined_on}
    own = {id(twin(each)) for found in reading.mentions.values() for each in found}
    if not needed <= summary.by or _is_captured(twin(select), summary, own):
        return []
    table = summary.node()
    table.set("alias", exp.TableAlias(this=alias.copy()))
    return [*changes, (twin(node), table)]


def _aggregates(select: exp.Select) -> Iterator[exp.Expr]:
    """Those that total the SELECT's own rows."""
    for node in select.walk(prune=lambda node: node is not select and isinstance(node, exp.Query)):
        call = node.parent if isinstance(node.parent, exp.Filter) and node.arg_key == "this" else node
        is_window = isinstance(call.parent, exp.Window) and call.arg_key == "this"
        if isinstance(node, exp.AggFunc) and not is_window:
            yield node


def _readings(aggregate: exp.Expr) -> Iterator[tuple[exp.Expr, exp.Expr | None]]:
    """The ways to read an aggregate as a value that is totalled and a condition on the rows."""
    value = aggregate.this
    if not isinstance(value, exp.Expr):
        return
    if isinstance(aggregate.parent, exp.Filter):
        yield value, aggregate.parent.expression.this
    else:
        yield value, None
        if isinstance(value, exp.Case) and not (value.this or value.args.get("default") or value.args["ifs"][1:]):
            (branch,) = value.args["ifs"]
            yield branch.args["true"], branch.this


def _from_parts(parts: exp.Expr, table: exp.Identifier, condition: exp.Expr | None) -> exp.Expr:
    parts = exp.paren(parts) if isinstance(parts, exp.Binary) else parts.copy()
    for column in parts.find_all(exp.Column):
        column.set("table", table.copy())
    if condition:
        for aggregate in list(parts.find_all(exp.AggFunc)):
            value = exp.Literal.number(1) if isinstance(aggregate.this, exp.Star) else aggregate.this
            aggregate.set("this", exp.case().when(condition, value))
    return parts


def _is_captured(select: exp.Expr, summary: Summary, own: set[int]) -> bool:
    """Whether a bare name that means something else, such as an output column, could come to mean the rollup's."""
    key = summary.source.engine.key
    return any(
        not column.table
        and id(column) not in own
        and key(column.this) in summary.source.columns
        and not (isinstance(column.parent, exp.Ordered) and column.parent.parent is select.args.get("order"))
        for column in select.find_all(exp.Column)
    )
