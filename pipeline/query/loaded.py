"""What only the data can tell about a query: which days are loaded. With it, lowering is a pure function."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from knowledge.period import Period
from pipeline.query.figures.figure import Read
from pipeline.query.frame import Frame


class BalanceDays(NamedTuple):
    """Asks for a table's last day with data: in the whole period, or in each point of its time key."""

    table: str
    frame: Frame

    @classmethod
    def of(cls, read: Read) -> "BalanceDays":
        frame = read.frame.with_keys(filter(None, [read.frame.time_key]))
        return cls(read.table, Frame(frame.keys, frame.when, shifts=frame.shifts))


@dataclass(frozen=True)
class Loaded:
    today: date
    days: Period | None = None  # From the first to the last day that any of the query's facts has rows for.
    complete_until: date | None = None  # The last day of those that is loaded in full.
    prorates: bool = False  # A plan stands beside its fact.
    balance_days: Mapping[BalanceDays, tuple[date, ...]] = field(default_factory=dict)
