"""When a digest is sent."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import count
from zoneinfo import ZoneInfo

from babel import Locale
from babel.lists import format_list

from bot.texts import say
from knowledge.period import Grain

EVERY_DAY = (0, 1, 2, 3, 4, 5, 6)
WORKDAYS = (0, 1, 2, 3, 4)


@dataclass(frozen=True)
class Schedule:
    at: time
    weekdays: tuple[int, ...] = EVERY_DAY  # Monday is 0.
    monthday: int | None = None  # In a shorter month, its last day.

    def after(self, now: datetime, zone: ZoneInfo) -> datetime:
        """A local time that a clock change repeats counts once, and one that it skips comes an hour later."""
        days = (now.astimezone(zone).date() + timedelta(days=ahead) for ahead in count())
        moments = (datetime.combine(day, self.at, zone).astimezone(UTC) for day in days if self._falls_on(day))
        return next(moment for moment in moments if moment > now)

    @property
    def grain(self) -> Grain:
        """The period that ends between one digest and the next."""
        return "month" if self.monthday else "week" if len(self.weekdays) == 1 else "day"

    def in_words(self, language: str) -> str:
        if self.monthday:
            days = say("on_monthday", language, day=self.monthday)
        elif self.weekdays in (EVERY_DAY, WORKDAYS):
            days = say("every_day" if self.weekdays == EVERY_DAY else "on_workdays", language)
        else:
            names = [say.entry("weekdays", language)[day] for day in self.weekdays]
            days = say("on_weekdays", language, days=format_list(names, locale=Locale(language)))
        return say("at_time", language, days=days, time=f"{self.at.hour}:{self.at:%M}")

    def _falls_on(self, day: date) -> bool:
        if self.monthday:
            return day.day == min(self.monthday, monthrange(day.year, day.month)[1])
        return day.weekday() in self.weekdays
