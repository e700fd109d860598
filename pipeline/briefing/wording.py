"""Names, dates and numbers as a report says them: shortly, since it must fit one screen."""

from dataclasses import dataclass
from datetime import date

from babel.dates import format_date

from knowledge.cards import Scalar
from knowledge.period import Period
from knowledge.scan import scalar
from pipeline.briefing.choosing import plans
from pipeline.briefing.report import Report
from pipeline.language import formats
from pipeline.language.texts import Texts
from pipeline.query import Condition, Key, Measure, Query, Values, fits
from pipeline.query.wording import Words
from pipeline.turn.context import Context

MANIFOLD = 10  # Growth by this many times reads better as the earlier figure than as a percentage.
IN_MILLIONS = formats.Peers(largest=formats.COMPACT[0])

say = Texts("pipeline.briefing")


@dataclass(frozen=True)
class Wording:
    context: Context

    @property
    def words(self) -> Words:
        return Words(self.context.knowledge, self.context.language)

    def say(self, key: str, /, **fields: object) -> str:
        """A unit may end in a stop of its own."""
        return say(key, self.context.language, **fields).replace("..", ".")

    def title(self, node: Measure | Key) -> str:
        return node.title(self.words)

    def label(self, key: Key, value: object) -> str:
        """A code does not speak for itself."""
        label = self.words.label(key, stored := scalar(value))
        return label if stored is None or not label.isdigit() else f"{self.title(key)} {label}"

    def scope(self, where: tuple[Condition, ...]) -> str:
        return ", ".join(map(self._condition, where))

    def period(self, period: Period, *, year: bool = True) -> str:
        name = formats.period_name(Period(period.first, period.last), self.context.language)
        is_one_year = period.first.year == period.last.year and period.grain != "year"
        return name if year or not is_one_year else name.removesuffix(str(period.last.year)).rstrip(" ,")

    def day(self, day: date, pattern: str = "d MMMM") -> str:
        return format_date(day, pattern, locale=self.context.language)

    def exact(self, value: float | None, metric: Measure, *, signed: bool = False) -> str:
        return formats.compact(value, self.words.unit(metric), self.context.language, signed=signed)

    def rough(self, value: float, metric: Measure, *, unit: bool = True) -> str:
        """Three digits: more would make an estimate look exact."""
        rounded, language = float(f"{value:.3g}"), self.context.language
        rounded = round(rounded) if metric.is_count(self.context.knowledge) and abs(rounded) >= 1 else rounded
        return formats.compact(rounded, self.words.unit(metric) if unit else "", language, peers=IN_MILLIONS)

    def percent(self, value: float, *, places: int = 1) -> str:
        """Rounding never turns a miss into 100%."""
        rounded = round(value, places)
        while rounded == 100 and round(value, 6) != 100:
            rounded = round(value, places := places + 1)
        return formats.number(rounded, "%", self.context.language)

    def change(self, now: float, before: float, metric: Measure) -> str:
        """In per cent where that means something, in points between percentages, and otherwise as an amount."""
        language = self.context.language
        if metric.unit(self.context.knowledge) == "%":
            return formats.number(round(now - before, 2), self.words.say("points"), language, signed=True)
        if before > 0 and 0 <= now < MANIFOLD * before:
            return formats.number(round(100 * (now / before - 1), 1), "%", language, signed=True)
        return self.exact(now - before, metric, signed=True)

    def request(self, report: Report) -> str:
        """In words that stand alone and do not go out of date, for the list of subscriptions."""
        asked = report.query
        when = [period.words or self.period(period) for period in asked.when.periods]
        when += [self.words.say(report.grain).lower()] if report.grain else []
        about = (*map(self.title, asked.measures), self.words.titles(asked.by), self.scope(asked.where), *when)
        return " · ".join(filter(None, (self.say("briefing" if report.kind == "briefing" else "pace"), *about)))

    def no_data(self, asked: Period | None, loaded: Period | None) -> str:
        if not (asked and loaded):
            return self.say("nothing_loaded")
        return self.say("outside_data", period=self.period(asked), loaded=self.period(loaded))

    def no_plan(self, metric: Measure, asked: Query) -> str:
        knowledge = self.context.knowledge
        is_too_fine = (known := plans(knowledge)) and not any(
            fits(Query((it.plan,), asked.by, where=asked.where), knowledge) for it in known
        )
        return self.say("no_plan_here" if is_too_fine else "no_plan", metric=self.title(metric))

    def _condition(self, condition: Condition) -> str:
        if (
            isinstance(condition, Values)
            and not condition.negated
            and condition.key.kind(self.context.knowledge) == "text"
        ):
            values: tuple[Scalar | None, ...] = condition.values
            return ", ".join(self.label(condition.key, value) for value in values)
        return condition.phrase(self.words)
