"""Spans of whole days, and the calendar arithmetic on them."""

from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

from dateutil.relativedelta import relativedelta

from knowledge.calendar import Calendar

Grain = Literal["day", "week", "month", "quarter", "half", "year"]
Shift = Literal["previous", "year"]

DAY = timedelta(days=1)
MONTHS: dict[Grain, int] = {"month": 1, "quarter": 3, "half": 6, "year": 12}
GRAINS: tuple[Grain, ...] = ("day", "week", *MONTHS)  # From fine to coarse.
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
        return next((grain for grain in GRAINS if whole(grain, self.first) == Period(self.first, self.last)), None)


def step(grain: Grain, count: int = 1) -> relativedelta:
    if grain in MONTHS:
        return relativedelta(months=MONTHS[grain] * count)
    return relativedelta(days=count * (7 if grain == "week" else 1))


def whole(grain: Grain, day: date, calendar: Calendar = USUAL_CALENDAR, *, fiscal: bool = False) -> Period:
    """The week, month and so on that holds a day."""
    if grain in MONTHS:
        first_month = calendar.fiscal_month if fiscal else 1
        first = day.replace(day=1) - relativedelta(months=(day.month - first_month) % MONTHS[grain])
    else:
        first = day - timedelta(days=(day.weekday() - calendar.first_weekday) % 7 if grain == "week" else 0)
    return Period(first, first + step(grain) - DAY)


def earlier(period: Period, shift: Shift) -> Period:
    """The period to compare with: the one just before, or the same one a year before."""
    months = (period.last.year - period.first.year) * 12 + period.last.month - period.first.month + 1
    if shift == "year":
        back = step("year")
    elif period.first.day == 1 and (period.days > 7 or period.grain is None) and period.days > 1:
        back = step("month", months)
    else:
        back = step("day", 7 if period.first.weekday() == 0 and 1 < period.days < 7 else period.days)
    ends_month = (period.last + DAY).day == 1 and period.days > 1
    return Period(period.first - back, period.last + DAY - back - DAY if ends_month else period.last - back, "", shift)
