"""The flat query of format version 1. It is kept only to read what was stored, so never change it."""

from dataclasses import dataclass
from typing import Literal

from knowledge.cards import Scalar
from knowledge.period import Grain, Period
from knowledge.tables import Ref

# "value" is a measure of a single row, such as the population of one town.
Aggregate = Literal["metric", "sum", "avg", "min", "max", "distinct", "value"]
Operator = Literal[">", ">=", "<", "<=", "="]


@dataclass(frozen=True)
class Figure:
    """A number to work out: a card's metric, or an aggregate of a column."""

    ref: Ref
    aggregate: Aggregate = "metric"
    side: Literal["numerator", "denominator"] | None = None  # Only that side of a ratio.


@dataclass(frozen=True)
class Condition:
    """Which rows count. A value of None stands for an empty label."""

    kind: Literal["values", "filter", "flag", "bound"]
    ref: Ref
    values: tuple[Scalar | None, ...] = ()
    negated: bool = False
    operator: Operator = "="  # Of a bound, whose number is its only value.
    lacking: bool = False  # Negated by "without", which may mean "that have none of".


@dataclass(frozen=True)
class Threshold:
    """Which groups stay."""

    figure: Figure
    operator: Operator
    number: float


@dataclass(frozen=True)
class Ranking:
    by: Figure
    descending: bool = True
    limit: int | None = None


@dataclass(frozen=True)
class Query:
    table: str
    figures: tuple[Figure, ...] = ()  # With none, the query lists its groups.
    groups: tuple[Ref, ...] = ()
    grain: Grain | None = None
    conditions: tuple[Condition, ...] = ()
    periods: tuple[Period, ...] = ()
    compared: bool = False  # The first of two periods is set against the second.
    time: Ref | None = None  # The date column, where it is not the card's own.
    thresholds: tuple[Threshold, ...] = ()
    ranking: Ranking | None = None
    share: Ref | None = None  # The condition or the group whose share of the total is wanted.
    combined: bool = False  # Several values of a column, or several periods, give one figure and not a row each.
