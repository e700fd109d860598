"""What an alert watches for."""

from dataclasses import dataclass, replace
from typing import Literal

from knowledge.period import Grain, Period
from pipeline.query import Query, TimeKey, When
from pipeline.query.stored import StoredQuery

Way = Literal["up", "down", "either"]


@dataclass(frozen=True)
class Alert:
    """It is stored as JSON: add fields only with defaults."""

    query: StoredQuery  # With no period and no time key. A row that passes its `keep` is an event.
    grain: Grain = "day"  # What a figure is worked out for.
    so_far: bool = False  # The unfinished week or month is tested every day, and fires when it starts to pass.
    unusual: Way | None = None  # In place of `keep`: a day on which a shown figure stands out this way.

    def during(self, period: Period) -> Query:
        return replace(self.query, when=When((period,), self.query.when.column))

    def series(self, period: Period) -> Query:
        """The time key comes first."""
        return replace(self.during(period), by=(TimeKey(self.grain), *self.query.by))
