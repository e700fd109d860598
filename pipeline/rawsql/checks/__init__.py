"""Faults of logic in a query that would run and give a wrong figure. They go back to the model; none is repaired."""

from pipeline.rawsql.checks.division import integer_division
from pipeline.rawsql.checks.joins import multiplied_sums
from pipeline.rawsql.checks.literals import unreal_values
from pipeline.rawsql.checks.periods import missing_periods, wrong_clock
from pipeline.rawsql.checks.snapshots import summed_snapshots
from pipeline.rawsql.checks.zeros import made_up_zeros
from pipeline.rawsql.lineage import Lineage


def faults(lineage: Lineage, *, all_time: bool = False) -> list[str]:
    """`all_time` says that it reads without dates on purpose."""
    if not lineage.scans:
        return ["The query reads no table, so its figures would be your own. Take them from the data, or decline."]
    found = (
        *unreal_values(lineage),
        *(() if all_time else missing_periods(lineage)),
        *wrong_clock(lineage),
        *multiplied_sums(lineage),
        *summed_snapshots(lineage),
        *integer_division(lineage),
        *made_up_zeros(lineage),
    )
    return list(dict.fromkeys(found))
