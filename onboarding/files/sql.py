"""DuckDB statements, built as trees from templates."""

import re
from collections.abc import Collection, Iterable, Sequence

import sqlglot
from sqlglot import exp


def tree(template: str, /, **parts: object) -> exp.Expr:
    """A template with a tree or a value in the place of each `$name`."""

    def filled(node: exp.Expr) -> exp.Expr:
        return exp.convert(parts[node.name], copy=True) if isinstance(node, exp.Placeholder) else node

    return sqlglot.parse_one(template, read="duckdb").transform(filled)


def call(function: str, *arguments: object) -> exp.Expr:
    """One of DuckDB's own functions, which sqlglot is not to translate."""
    return exp.Anonymous(this=function, expressions=[exp.convert(each, copy=True) for each in arguments])


def column(name: str) -> exp.Column:
    return exp.column(name, quoted=True)


def select(columns: Iterable[tuple[str, exp.Expr]], source: exp.Expr) -> exp.Select:
    """Named expressions over a table or a query."""
    source = source.subquery() if isinstance(source, exp.Query) else source.copy()
    return exp.select(*(exp.alias_(value, name, quoted=True) for name, value in columns), copy=False).from_(source)


def stacked(queries: Sequence[exp.Query]) -> exp.Query:
    """The rows of them all, with the columns matched by name."""
    if len(queries) == 1:
        return queries[0]
    halves = stacked(queries[: len(queries) // 2]), stacked(queries[len(queries) // 2 :])
    return exp.Union(this=halves[0].subquery(), expression=halves[1].subquery(), distinct=False, by_name=True)


def plain_names(titles: Sequence[str], kind: str, reserved: Collection[str]) -> list[str]:
    """Distinct names that SQL takes without quotes."""
    names: list[str] = []
    for title in titles:
        words = re.findall(r"[^\W_]+", re.sub("[№#]", " no ", title.lower().replace("%", " pct ")))
        base = "_".join(words)[:60].rstrip("_") or kind
        base = f"{kind}_{base}" if base[0].isdigit() else f"{base}_" if base in reserved else base
        name, count = base, 1
        while name in names:
            count += 1
            name = f"{base}_{count}"
        names.append(name)
    return names
