"""The names that engines give to output columns that have no alias."""

from sqlglot import exp

from pipeline.gate.writing import write

# What the parser notes in a node's meta.
WRITTEN = "written"  # An output column's text.
CALLED = "called"  # A function's name.

# PostgreSQL names these after what they hold.
WRAPPERS = (exp.Paren, exp.Cast, exp.Collate, exp.Bracket, exp.Window, exp.Filter, exp.WithinGroup)
OPERATORS = (exp.Pow, exp.Sqrt, exp.Cbrt, exp.Abs, exp.StartsWith)  # sqlglot writes `^` and the like as functions.


def keep_output_names(tree: exp.Query, dialect: str) -> None:
    """Gives an alias to each column that would be renamed by sqlglot's spelling, such as LENGTH for char_length."""
    for select in list(tree.find_all(exp.Select)):
        for column in select.expressions:
            if isinstance(column.unnest(), exp.Alias | exp.Column | exp.Star):
                continue
            if dialect == "sqlite":
                name, respelt = column.meta.get(WRITTEN), write(column, dialect)
            elif dialect == "postgres" and (CALLED in (core := _core(column)).meta or isinstance(core, OPERATORS)):
                name, respelt = core.meta.get(CALLED, "?column?"), _function_name(core)
            else:
                continue
            if name and name != respelt and name not in ("trim", "case"):  # These two are syntax, not names.
                alias = column.replace(exp.Alias(alias=exp.to_identifier(name, quoted=True)))
                alias.set("this", column)


def output_name(column: exp.Expr, dialect: str) -> exp.Identifier | str | None:
    """The name by which the rest of the query can refer to an output column."""
    if isinstance(column, exp.Alias):
        alias: exp.Identifier = column.args["alias"]
        return alias
    core = _core(column) if dialect == "postgres" else column.unnest()
    if isinstance(core, exp.Column) and isinstance(core.this, exp.Identifier):
        return core.this
    if dialect == "postgres":
        return _function_name(core) if isinstance(core, exp.Func) else None
    return column.meta.get(WRITTEN)


def _core(node: exp.Expr) -> exp.Expr:
    while True:
        if isinstance(node, WRAPPERS) and node.meta.get(CALLED, "cast") == "cast":
            node = node.this
        elif isinstance(node, exp.Subquery) and isinstance(node.this, exp.Select) and node.this.expressions:
            node = node.this.expressions[0]
        else:
            return node


def _function_name(call: exp.Expr) -> str:
    return write(call, "postgres").partition("(")[0].lower()
