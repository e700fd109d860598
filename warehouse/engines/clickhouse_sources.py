"""Stops the settings of our query from changing the rows of the tables and views that it reads.

ClickHouse applies a query's settings inside the views that it reads, which changes their rows, and it applies
`session_timezone` to a comparison but not to the day of a stored time. A subquery around the source mends both.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlglot import Dialect, exp
from sqlglot.errors import SqlglotError
from sqlglot.parsers.clickhouse import ClickHouseParser

from warehouse.protocol import QueryFailed
from warehouse.translate.nodes import call

TIME_WITHOUT_ZONE = re.compile(r"(Nullable\(|LowCardinality\()*(DateTime|DateTime64\(\d\))\)*")


@dataclass(frozen=True)
class TableInfo:
    is_view: bool
    types: Mapping[str, str]  # By column.


class _Parser(ClickHouseParser):
    """Knows no functions, so each is written out as it was spelt. Otherwise toMonday would come back as dateTrunc."""

    FUNCTIONS = {}  # noqa: RUF012


def parse(sql: str) -> exp.Expr:
    dialect = Dialect.get_or_raise("clickhouse")
    try:
        return _Parser(dialect=dialect).parse(dialect.tokenize(sql), sql)[0] or exp.null()
    except SqlglotError as error:
        raise QueryFailed(str(error)) from error


def named_tables(tree: exp.Expr) -> list[exp.Table]:
    """What a query reads, apart from its CTEs and table functions."""
    if not isinstance(tree, exp.Query):
        return []
    ctes = {cte.alias for cte in tree.find_all(exp.CTE)}
    tables = (table for table in tree.find_all(exp.Table) if isinstance(table.this, exp.Identifier))
    return [table for table in tables if table.db or table.name not in ctes]


def isolate(table: exp.Table, source: TableInfo, account_settings: Mapping[str, str], zone: str | None) -> bool:
    """Wraps a table in a subquery if it needs one, and returns whether it did.

    Stored times are converted to `zone`. It is None if they are already right in the server's time zone.
    """
    times = [name for name, type_name in source.types.items() if zone and TIME_WITHOUT_ZONE.fullmatch(type_name)]
    if not (source.is_view or times):
        return False
    stored = exp.Table(this=table.this.copy(), db=table.args.get("db"), sample=table.args.get("sample"))
    select = exp.select(*(_output(name, zone if name in times else None) for name in _used(table, source))).from_(
        stored
    )
    if source.is_view:
        select.set("settings", [exp.var(name).eq(exp.convert(value)) for name, value in account_settings.items()])
    table.replace(exp.Subquery(this=select, alias=table.args.get("alias") or exp.TableAlias(this=table.this.copy())))
    return True


def _used(table: exp.Table, source: TableInfo) -> Sequence[str]:
    """The columns that the query names. The account may not be allowed to read the others."""
    query = table.root()
    if any(not isinstance(star.parent, exp.Func) for star in query.find_all(exp.Star)):
        return list(source.types)
    names = {identifier.name for identifier in query.find_all(exp.Identifier)}
    return [name for name in source.types if name in names] or list(source.types)[:1]


def _output(name: str, zone: str | None) -> exp.Expr:
    column = exp.column(name, quoted=True)
    return call("toTimeZone", column, zone).as_(name, quoted=True) if zone else column
