"""Looks up the columns that a name, a star or a join refers to."""

from collections.abc import Sequence

from sqlglot import exp

from pipeline.gate.engines import Engine
from pipeline.gate.refusal import Refused
from pipeline.gate.scopes import Relation, Scope

Named = Sequence[tuple[str, Relation]]
# Without quotes these are functions, even where a column has the name.
SESSION_WORDS = {"user", "current_user", "session_user", "system_user", "current_role", "current_schema"}
SESSION_WORDS |= {"current_catalog", "current_path"}


def bind_column(node: exp.Column, scope: Scope, engine: Engine) -> None:
    if node.table:
        relation = _owner(node, scope, engine)
        if node.is_star:
            _bind_row(node, relation)
        elif not _take([("", relation)], node.this, engine, node):
            raise _unknown(node)
        return
    if not isinstance(node.this, exp.Identifier):
        raise _unknown(node)
    key = engine.key(node.this)
    if key in SESSION_WORDS:
        node.set("this", exp.to_identifier(key, quoted=True))
    for each in scope.outwards():
        if _take(each.relations, node.this, engine, node):
            return
        each.pass_over()
    if any(key in each.aliases for each in scope.outwards()):
        return
    if engine.whole_rows and (row := scope.relation(key)):
        _bind_row(node, row)
    elif engine.quoted_text and node.this.quoted and _is_compared_with(node):
        node.replace(exp.Literal.string(node.name))
    else:
        raise _unknown(node)


def bind_star(node: exp.Expr, columns: Sequence[str], scope: Scope, engine: Engine) -> Relation:
    """What a star in a SELECT list stands for; `columns` are those of the whole FROM."""
    return _owner(node, scope, engine).take_all() if isinstance(node, exp.Column) else whole_from(columns, scope)


def whole_from(columns: Sequence[str], scope: Scope) -> Relation:
    return Relation(columns, frozenset().union(*(relation.take_all().hidden for _, relation in scope.relations)))


def join_columns(
    join: exp.Join, before: list[str], added: list[str], left: Named, right: Named, engine: Engine
) -> list[str]:
    """Binds USING or NATURAL. Gives the columns of the join, from those `before` it and those that it has `added`."""
    names = [name.this if isinstance(name, exp.Column) else name for name in join.args.get("using") or ()]
    if join.method == "NATURAL":
        ours, theirs = ({key for _, each in side for key in (*each.columns, *each.hidden)} for side in (left, right))
        if not ours & theirs <= set(before) & set(added):
            raise Refused("NATURAL JOIN cannot be used on these tables: name the columns with ON or USING.")
        names = [key for key in before if key and key in theirs]
    for name in names:
        if not (_take(left, name, engine) and _take(right, name, engine)):
            raise Refused(f"There is no column {name} on both sides of the join.")
    shared = [engine.key(name) for name in names]
    return [*shared, *(key for key in (*before, *added) if key not in shared)]


def _take(relations: Named, name: exp.Identifier | str, engine: Engine, mention: exp.Column | None = None) -> bool:
    """Takes the column from each relation that has it: which one is meant is for the engine to say."""
    key = engine.key(name)
    owners = [relation for _, relation in relations if key in relation.columns]
    if any(key in relation.hidden for _, relation in relations):
        raise Refused(f"The column {name} needs its table's name.") if owners else _unknown(mention or name)
    for relation in owners:
        relation.take(key, mention)
    return bool(owners)


def _owner(node: exp.Column, scope: Scope, engine: Engine) -> Relation:
    relation = scope.relation(engine.key(node.args["table"]))
    if relation is None or (node.db and not _is_in_schema(relation, engine.key(node.args["db"]), engine)):
        raise Refused(f"There is no table {'.'.join(part.name for part in node.parts[:-1])} in FROM.")
    # The table may come to be read through a subquery, which has no schema.
    node.set("db", None)
    node.set("catalog", None)
    return relation


def _is_in_schema(relation: Relation, schema: str, engine: Engine) -> bool:
    if relation.reading is None:
        return False
    return engine.key(relation.reading.source.table.node.args.get("db") or engine.schema or schema) == schema


def _bind_row(node: exp.Column, relation: Relation) -> None:
    if isinstance(node.parent, exp.Count):
        relation.take_all()
    else:
        relation.exposed()


def _is_compared_with(node: exp.Column) -> bool:
    """Only there is a quoted word taken for text: elsewhere it is more likely a misspelt column."""
    return isinstance(node.parent, exp.Predicate) and node.arg_key != "this"


def _unknown(name: exp.Expr | str) -> Refused:
    return Refused(f"There is no column {name}.")
