"""Spans of whole days, and the calendar arithmetic on them."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal, NamedTuple

from dateutil.relativedelta import relativedelta

from knowledge.calendar import Calendar

Grain = Literal["day", "week", "month", "quarter", "half", "year"]
Shift = Literal["previous", "year"]

DAY = timedelta(days=1)
DAYS: dict[Grain, int] = {"day": 1, "week": 7}
MONTHS: dict[Grain, int] = {"month": 1, "quarter": 3, "half": 6, "year": 12}
GRAINS: tuple[Grain, ...] = ("day", "week", *MONTHS)  # From fine to coarse.
LENGTHS: dict[int, Grain] = {days: grain for grain, days in DAYS.items()} | {
    days: grain for grain, months in MONTHS.items() for days in range(30 * months - 2, 31 * months + 1)
}  # The only grain that so many days can be.
LIKE_LENGTHS = 0.02  # Periods that differ in length by no more than this part, as by a leap day, are alike.
USUAL_CALENDAR = Calendar()


@dataclass(frozen=True)
class Period:
    first: date
    last: date  # Inclusive. An open end is `date.min` or `date.max`.
    words: str = ""  # As it was asked for, so that a digest can work it out anew.
    shift: Shift | None = None  # Set on a period that was derived from the other one of a comparison.

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    @property
    def is_open(self) -> bool:
        return self.first == date.min or self.last == date.max

    @property
    def grain(self) -> Grain | None:
        """The calendar unit that it covers exactly."""
        if self.is_open:
            return None
        grain = LENGTHS.get(self.days)
        return grain if grain and whole(grain, self.first) == Period(self.first, self.last) else None


@dataclass(frozen=True)
class Extent:
    """The days that a table has rows for."""

    first: date | None
    last: date | None
    complete: date | None  # The last fully loaded day, if its card tells.

    @property
    def loaded_until(self) -> date | None:
        return self.last and min(self.last, self.complete or self.last)


def step(grain: Grain, count: int = 1) -> relativedelta:
    return distance_of(grain, count).delta


def whole(grain: Grain, day: date, calendar: Calendar = USUAL_CALENDAR, *, fiscal: bool = False) -> Period:
    """The week, month and so on that holds a day."""
    if grain in MONTHS:
        first_month = calendar.fiscal_month if fiscal else 1
        first = day.replace(day=1) - relativedelta(months=(day.month - first_month) % MONTHS[grain])
    else:
        first = day - timedelta(days=(day.weekday() - calendar.first_weekday) % 7 if grain == "week" else 0)
    return Period(first, first + step(grain) - DAY)


class Distance(NamedTuple):
    """How far a period is moved."""

    months: int = 0
    days: int = 0

    def plus(self, other: "Distance") -> "Distance":
        return Distance(self.months + other.months, self.days + other.days)

    @property
    def delta(self) -> relativedelta:
        return relativedelta(months=self.months, days=self.days)


def distance_of(grain: Grain, count: int = 1) -> Distance:
    return Distance(months=MONTHS[grain] * count) if grain in MONTHS else Distance(days=count * DAYS[grain])


def previous_distance(period: Period) -> Distance:
    """How far back the period before lies. The first days of a month or a week follow those of the one before."""
    if period.first.day == 1 and period.days not in (1, DAYS["week"]):
        return Distance(months=(period.last.year - period.first.year) * 12 + period.last.month - period.first.month + 1)
    starts_week = period.first.weekday() == 0 and 1 < period.days < DAYS["week"]
    return Distance(days=DAYS["week"] if starts_week else period.days)


def moved_back(period: Period, distance: Distance) -> Period:
    """Whole months stay whole, so June goes back to all 31 days of May. An open end stays open."""
    first = period.first if period.first == date.min else period.first - distance.delta
    if period.last == date.max:
        return Period(first, period.last)
    is_whole = period.first.day == 1 and (period.last + DAY).day == 1
    return Period(first, period.last + DAY - distance.delta - DAY if is_whole else period.last - distance.delta)


def overlap(one: Period, other: Period) -> Period | None:
    first, last = max(one.first, other.first), min(one.last, other.last)
    return Period(first, last) if first <= last else None
