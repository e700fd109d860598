"""Faults of logic in a query that would run and give a wrong figure. They go back to the model; none is repaired."""

from collections.abc import Sequence

from pipeline.link.mentions import Mention
from pipeline.model.checks.division import integer_division
from pipeline.model.checks.dropped import dropped_conditions, is_all_time
from pipeline.model.checks.joins import multiplied_sums
from pipeline.model.checks.literals import unreal_values
from pipeline.model.checks.periods import missing_periods, wrong_clock
from pipeline.model.checks.snapshots import summed_snapshots
from pipeline.model.checks.zeros import made_up_zeros
from pipeline.model.lineage import Lineage


def faults(lineage: Lineage, mentions: Sequence[Mention], *, all_time: bool = False) -> list[str]:
    """`mentions` are those that the query must honour; `all_time` says that it reads without dates on purpose."""
    if not lineage.scans:
        return ["The query reads no table, so its figures would be your own. Take them from the data, or decline."]
    found = (
        *unreal_values(lineage),
        *(() if all_time or any(map(is_all_time, mentions)) else missing_periods(lineage)),
        *wrong_clock(lineage),
        *dropped_conditions(lineage, mentions),
        *multiplied_sums(lineage),
        *summed_snapshots(lineage),
        *integer_division(lineage),
        *made_up_zeros(lineage),
    )
    return list(dict.fromkeys(found))
