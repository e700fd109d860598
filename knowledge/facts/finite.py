"""NaN and infinity count as empty. One of them would spoil every sum that it is in, and win every ranking."""

from dataclasses import replace

from sqlglot import exp

from knowledge.conditions import column_sql
from knowledge.facts.probes import Probe
from knowledge.scan import SECONDS
from knowledge.tables import Ref, Table, without_rolled_up

_LARGEST = "1e308"


async def with_finite_measures(table: Table, probe: Probe) -> Table:
    """A measure that is seen to hold only finite numbers stays a bare column."""
    names = [name for name, it in table.columns.items() if it.role == "measure" and table.kinds[name] == "number"]
    if not names:
        return table
    spoiled = (exp.Count(this=column_sql(table, name)) - exp.Count(this=_finite(table, name)) for name in names)
    rows = await probe.rows(table, exp.select(*spoiled).from_(table.node.copy()), SECONDS)
    guarded = [name for name, count in zip(names, rows[0], strict=True) if count] if rows else names
    columns = {name: {"sql": _finite(table, name).sql("postgres")} for name in guarded}
    card = without_rolled_up(table.card, [Ref(table.card.table, name) for name in guarded])
    return replace(table, card=card.with_entries(columns=columns))


def _finite(table: Table, name: str) -> exp.Expr:
    largest = exp.Literal.number(_LARGEST)
    within = exp.Between(this=column_sql(table, name), low=exp.Neg(this=largest.copy()), high=largest)
    return exp.Case(ifs=[exp.If(this=within, true=column_sql(table, name))])
