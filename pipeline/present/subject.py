"""What a sentence is about: the figure's name, the rows and the days that were counted, and what it is set against."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from knowledge.morphology import gender, is_russian
from knowledge.period import LIKE_LENGTHS, Period, overlap
from pipeline.language import formats
from pipeline.language.formats import Number, Peers, number, period_name
from pipeline.language.inflection import capitalised, lowered
from pipeline.query import All, Back, ColumnKey, Condition, Figure, Key, Measure, Move, Query, Set, Values, Versus
from pipeline.query.keys import date_part_of, is_of_period
from pipeline.query.moves import is_in_time
from pipeline.query.targets import fact_of
from pipeline.query.top import choosers
from pipeline.query.wording import Words
from pipeline.turn.plan import Plan

LONGEST_CONDITIONS = 90
MANIFOLD = 10  # Growth by this many times reads better as two figures than as a percentage.


@dataclass(frozen=True)
class Subject:
    plan: Plan
    words: Words

    @property
    def query(self) -> Query:
        return self.plan.query or Query()

    def say(self, key: str, /, **fields: object) -> str:
        """A whole sentence. Raw SQL has no scope, which leaves spaces, and a unit may end in a stop of its own."""
        if fields.get("scope") and ", " in str(fields.get("name", "")):
            fields["name"] = f"{fields['name']},"  # Closes a clause.
        text = formats.say(key, self.words.language, **fields)
        text = " ".join(filter(None, text.split(" "))).replace(" :", ":").replace(" ,", ",").replace(",:", ":")
        return text[:-1] if text.endswith("..") else text

    def opening(self, key: str, /, **fields: object) -> str:
        return capitalised(self.say(key, **fields))

    def name(self, figure: Figure) -> str:
        if isinstance(figure, Versus) and figure.how == "share" and isinstance(figure.other, All):
            part = self._conditions(it for it in self.query.where if it in self._parts)
            return self.say(
                "share_of_part" if part else "share_of", part=part, figure=self.noun(self.name(figure.figure))
            )
        if isinstance(figure, Versus) and (plan := self._plan_completed(figure)):
            return capitalised(self.say("completion", plan=plan.title(self.words)))
        return figure.title(self.words)

    def _plan_completed(self, versus: Versus) -> Measure | None:
        """The plan, where a fact is given in per cent of it."""
        plan = versus.other
        if versus.how != "share" or not isinstance(plan, Measure) or plan.how != "metric":
            return None
        fact = fact_of(plan.ref, self.words.knowledge)
        return plan if fact and versus.figure == Measure(fact) else None

    def noun(self, name: str) -> str:
        """A name that Russian words can agree with. A phrase such as «Продано штук» ("pieces sold") has no gender."""
        is_foreign = is_russian(name.lower()) != (self.words.language == "ru")
        return self.say("indicator", name=name) if is_foreign or (is_russian(name) and not gender(name)) else name

    def units(self, keys: Sequence[Key]) -> str:
        """What one row is."""
        if len(keys) != 1 or keys[0].kind(self.words.knowledge) == "boolean":
            return self.say("group")
        return self.words.unit_title(keys[0])

    def scope(self, *more: str) -> str:
        """Such as "for May 2025 (Kazan)". `more` are the labels of the only row."""
        conditions, days = self._narrowed(*more), self._days()
        when = self.say("on_day" if self.plan.days else "for_period", period=days) if days else ""
        is_open = not self.plan.days and self.query.when.span.is_open
        return " ".join(filter(None, (days if is_open else when, conditions and f"({conditions})")))

    def subtitle(self) -> str:
        top = self.query.top
        chosen = self.words.tests(choosers(self.query.keep, top if top and top.size else None))
        return capitalised(" · ".join(filter(None, (self._narrowed(), self._days(), chosen))))

    def other(self, versus: Versus) -> str:
        """What a figure is set against, as a noun."""
        other, frame = versus.other, self.query.frame(self.words.knowledge)
        if not isinstance(other, Move):
            return other.title(self.words)
        if isinstance(other, Set):
            return self.say("quoted", text=self._conditions(other.conditions))
        if is_in_time(other) and not frame.time_key:
            return self._names(self.plan.days[1:2] or other.applied(frame).when.periods) or other.phrase(self.words)
        return other.phrase(self.words)

    def sides(self, versus: Versus) -> tuple[str, str]:
        """What tells the two sides of a comparison apart."""
        if not isinstance(versus.other, Move):
            return versus.figure.title(self.words), self.other(versus)
        own = self._days() if is_in_time(versus.other) else self._narrowed()
        return own or self.say("current"), self.other(versus)

    def than(self, versus: Versus) -> str:
        if versus.other == Back(1, "year") and self.query.frame(self.words.knowledge).time_key:
            return self.say("than_last_year")
        key = "than_other" if not is_in_time(versus.other) else "than_day" if self.plan.days else "than_period"
        return self.say(key, other=self.other(versus))

    def against(self, versus: Versus, now: Number | None, before: Number | None) -> Iterator[str]:
        """The sentences that follow a figure which was asked to be compared."""
        unit, other = self.words.unit(versus.figure), versus.other
        if now is None or before is None or not (math.isfinite(now) and math.isfinite(before)):
            yield self.say("other_side", other=self.other(versus), value=number(before, unit, self.words.language))
            return
        yield self.difference(now, before, unit, self.than(versus), exact=True)
        if isinstance(other, Move) and is_in_time(other):
            earlier = other.applied(self.query.frame(self.words.knowledge)).when.periods
            yield self.per_day(versus.figure, now, before, earlier)

    def difference(self, now: Number, before: Number, unit: str, than: str, *, exact: bool) -> str:
        """Such as "20.0% above April 2025 (₽1,000)". If `exact`, the difference itself is given too."""
        language, gap = self.words.language, abs(float(now) - float(before))
        peers = Peers.of((now, before))
        if math.isclose(now, before, rel_tol=1e-12):
            return self.say("same", than=than)
        size = number(gap, self.words.say("points") if unit == "%" else unit, language, peers=peers)
        if unit != "%" and before > 0 and 0 <= now < MANIFOLD * before:
            percent = self.percent(now, before)
            size = self.say("both_sizes", size=size, percent=percent) if exact else percent
        figure = number(before, unit, language, peers=peers)
        return self.say("more" if now > before else "less", size=size, than=than, before=figure)

    def per_day(self, figure: Figure, now: Number, before: Number, earlier: Sequence[Period]) -> str:
        """February is a tenth shorter than January, and that alone is no fall."""
        knowledge, days = self.words.knowledge, self.plan.loaded and self.plan.loaded.days
        by_calendar = any(is_of_period(it.key) or date_part_of(it.key, knowledge) for it in self.query.where)
        if not days or self.plan.days or by_calendar or not figure.is_zero_when_empty(knowledge):
            return ""
        own, other = (sum(part.days for it in side if (part := overlap(it, days))) for side in (self._periods, earlier))
        is_uneven = own and other and not math.isclose(own, other, rel_tol=LIKE_LENGTHS)
        if not (is_uneven and now > 0 and before > 0 and self.words.adds_over_days(figure)):
            return ""
        now, before = float(now) / own, float(before) / other
        key = "per_day_same" if math.isclose(now, before) else "per_day_more" if now > before else "per_day_less"
        return self.say(key, percent=self.percent(now, before), own=own, other=other)

    def percent(self, now: Number, before: Number) -> str:
        return number(100 * abs(float(now) / float(before) - 1), "%", self.words.language, signed=True).lstrip("+")

    @property
    def _periods(self) -> list[Period]:
        """A period that is not over is named by the days that it has."""
        days = None if self.query.when.column else self.plan.loaded and self.plan.loaded.days
        return [
            Period(it.first, days.last) if days and it.first <= days.last < it.last and not it.is_open else it
            for it in self.query.when.periods
        ]

    @property
    def _own_date(self) -> Key | None:
        """A date that "for May" would not suggest, such as that of a store's opening."""
        if not self.query.when.periods:
            return None
        frame = self.query.frame(self.words.knowledge)
        scope = self.words.knowledge.scope(frame.home)
        time = frame.time_of(scope)
        return ColumnKey(time) if time and (frame.when.column or scope.card.kind == "directory") else None

    def _days(self) -> str:
        return "" if self._own_date else self._names(self.plan.days[:1] or self._periods)

    def _names(self, periods: Iterable[Period]) -> str:
        return ", ".join(period_name(period, self.words.language) for period in periods)

    @property
    def _parts(self) -> list[Condition]:
        """The conditions that say which part a share is of."""
        shares = (it.other for it in self.query.show if isinstance(it, Versus) and isinstance(it.other, All))
        keys = {key for whole in shares for key in whole.keys if key not in self.query.by}
        return [condition for condition in self.query.where if condition.key in keys]

    def _narrowed(self, *more: str) -> str:
        """A condition that the rows' own labels show is not repeated."""
        named = (it for it in self.query.where if not (_is_plain(it) and it.key in self.query.by))
        date = self._own_date
        dated = f"{lowered(date.title(self.words))}: {self._names(self.query.when.periods)}" if date else ""
        return ", ".join(filter(None, (*more, self._conditions(it for it in named if it not in self._parts), dated)))

    def _conditions(self, conditions: Iterable[Condition]) -> str:
        text = ", ".join(map(self._condition, conditions))
        return text if len(text) <= LONGEST_CONDITIONS else self.say("conditions_below")

    def _condition(self, condition: Condition) -> str:
        """A name speaks for itself, but a code or a yes does not."""
        if isinstance(condition, Values) and condition.key.kind(self.words.knowledge) == "text":
            names = ", ".join(self.words.label(condition.key, value) for value in condition.values)
            if all(isinstance(value, str) and len(value) > 2 for value in condition.values):
                return self.say("except", names=names) if condition.negated else names
        return lowered(condition.phrase(self.words))


def _is_plain(condition: Condition) -> bool:
    return isinstance(condition, Values) and not condition.negated
