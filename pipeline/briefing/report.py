"""A request for a briefing or for the pace against a plan."""

from dataclasses import dataclass, field
from typing import Literal

from knowledge.period import Grain
from pipeline.query import Query
from pipeline.query.stored import StoredQuery

# "need" is the same answer as "pace", opening with what each remaining day must bring.
ReportKind = Literal["briefing", "pace", "need"]


@dataclass(frozen=True)
class Report:
    """It is stored with its topic. What was not said is left empty, so a digest fills that in anew each time."""

    kind: ReportKind
    query: StoredQuery = field(
        default_factory=Query
    )  # The period and the conditions. A pace may have a metric and a key.
    grain: Grain | None = None  # "For the week" names a length and no dates.
    # The change that the briefing told, so that "why?" is about the same one.
    told: StoredQuery | None = field(default=None, compare=False)
