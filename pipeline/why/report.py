"""An explanation as a few sentences, its contributions as a waterfall, a list or a file, and buttons to drill on."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cached_property
from pathlib import Path

from knowledge.period import Period
from pipeline.language import formats
from pipeline.language.formats import Peers, number, period_name
from pipeline.language.inflection import capitalised
from pipeline.language.texts import Texts
from pipeline.present.answer import caption, footer, paragraphs, save_chart, save_table
from pipeline.present.cells import shorten
from pipeline.present.charts.chart import Chart
from pipeline.present.charts.waterfall import cascade
from pipeline.present.files import NotSaved
from pipeline.present.next_steps import over_time
from pipeline.present.shape import Shape
from pipeline.present.subject import MANIFOLD, Subject
from pipeline.query import Values, Versus
from pipeline.query.edits import Add, Edit, Put, edited
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from pipeline.turn.plan import Form, Heading, Plan
from pipeline.turn.reply import Option, Reply
from pipeline.why.search import Finding
from pipeline.why.split import NOTABLE, Measured, Segment
from warehouse.protocol import Result

BARS = 5
LISTED = 15
DRILLS = 2
LABEL = 60
SHORTEST_SERIES = timedelta(days=27)
FORMS: tuple[Form, ...] = ("text", "chart", "table")

say = Texts("pipeline.why")


@dataclass(frozen=True)
class Explanation:
    plan: Plan  # Of the comparison as a whole.
    whole: Measured
    finding: Finding | None  # None where the figure cannot be split.
    deeper: Finding | None
    last_seen: date | None  # The last day with rows, where the period has none.
    context: Context

    async def reply(self, form: Form | None, folder: Path) -> Reply:
        lines, notes = [line for line in self._sentences() if line], footer(self.plan, self.context)
        reply = Reply("answer", "", tuple(self._buttons()), result=self._result(), planner="compiler")
        if not self.finding:
            return replace(reply, text=paragraphs(lines, notes))
        notes = [self._say("no_cause"), *notes]
        with suppress(NotSaved):
            if form == "table":
                shape, title = self._table(self.finding), self._heading(self.finding)
                path, _ = await save_table(shape, title, [*lines, *notes], folder)
                return replace(reply, text=caption(lines, notes), format="table", file=path, other_forms=FORMS[:2])
            if form != "text":
                path = await save_chart(self._waterfall(self.finding), folder)
                return replace(reply, text=caption(lines, notes), format="chart", file=path, other_forms=FORMS[::2])
        return replace(reply, text=paragraphs(lines, self._list(self.finding), notes), other_forms=FORMS[1:])

    def _sentences(self) -> Iterator[str]:
        yield " ".join(filter(None, self._headline()))
        if self.last_seen:
            yield self._say("last_seen", day=period_name(Period(self.last_seen, self.last_seen), self._language))
        if not (finding := self.finding):
            yield "" if None in self.whole.value else self._say("cannot_split")
            return
        first = finding.segments[0]
        if finding.stands_out:
            yield self._standing_out(finding)
        else:
            named = ", ".join(
                f"{self._label(finding, it)} ({self._signed(it.contribution)})" for it in finding.segments[:2]
            )
            key = "largest" if not all(self.whole.amount) else "even"
            yield self._say(key, column=finding.key.title(self._words), named=named)
        mix = sum(segment.mix for segment in finding.segments)
        if finding.stands_out and first.measured.base and abs(mix) > NOTABLE * abs(self.whole.change):
            yield self._say("mix", mix=self._signed(mix), rate=self._signed(self.whole.change - mix))
        if self.deeper:
            yield (
                self._say("deeper", **self._named(self.deeper)) if self.deeper.stands_out else self._say("even_inside")
            )

    def _headline(self) -> Iterator[str]:
        subject, versus, (before, now) = self._subject, self._versus, self.whole.value
        value = number(now, self._unit, self._language, peers=Peers.of((before, now)))
        key = "plain_figure" if now is None else "figure"
        yield subject.opening(key, name=self._title, scope=subject.scope(), value=value)
        yield from subject.against(versus, now, before)

    def _standing_out(self, finding: Finding) -> str:
        first, (before, now) = finding.segments[0], (value or 0 for value in self.whole.value)
        fields = {"change": self._signed(first.contribution), **self._named(finding)}
        if first.measured.base:
            return self._say("ratio", **fields)
        rest = self._moved(before - first.measured.amount.before, now - first.measured.amount.now)
        return self._say("segment", rest=rest, **fields)

    def _named(self, finding: Finding) -> dict[str, str]:
        first = finding.segments[0]
        column = finding.key.title(self._words)
        return {"value": self._label(finding, first), "column": column, "own": self._moved(*first.measured.value)}

    def _moved(self, before: float | None, now: float | None) -> str:
        if before and now is not None and self._unit != "%" and before > 0 and 0 <= now < MANIFOLD * before:
            return number(100 * (now - before) / before, "%", self._language, signed=True)
        return " → ".join(number(value, self._unit, self._language) for value in (before, now))

    def _steps(self, finding: Finding, most: int) -> list[Segment]:
        first, *others = finding.segments
        return [first, *sorted(others, key=lambda segment: -abs(segment.contribution))[: most - 1]]

    def _heading(self, finding: Finding) -> str:
        return self._say("chart", name=self._title, column=finding.key.title(self._words))

    def _waterfall(self, finding: Finding) -> Chart:
        now, before = map(capitalised, self._subject.sides(self._versus))
        start, end = (value or 0 for value in self.whole.value)
        steps = [(self._label(finding, segment), segment.contribution) for segment in self._steps(finding, BARS)]
        title = self._heading(finding)
        is_cost, subtitle = self._words.is_lower_better(self._versus), self._subject.subtitle()
        return cascade(
            title, (before, start), steps, (now, end), self._unit, self._language, subtitle, self._step_unit, is_cost
        )

    def _list(self, finding: Finding) -> Sequence[str]:
        shown = self._steps(finding, LISTED)
        lines = [self._say("contributions", column=finding.key.title(self._words))]
        lines += [
            f"• {self._label(finding, it)}: {self._signed(it.contribution)} ({self._moved(*it.measured.value)})"
            for it in shown
        ]
        rest = self._signed(self.whole.change - sum(segment.contribution for segment in shown))
        return [*lines, f"• {formats.say('rest', self._language)}: {rest}"] if finding.segments[LISTED:] else lines

    def _table(self, finding: Finding) -> Shape:
        result, (now, before) = self._result(), self._subject.sides(self._versus)
        headings = (
            Heading(finding.key.title(self._words), "label", labels=finding.key.labels(self._words)),
            *(Heading(capitalised(side), "figure", self._unit) for side in (before, now)),
            *(Heading(self._say(f"{name}_heading"), "change", self._step_unit) for name in result.columns[3:]),
        )
        return Shape(replace(self.plan, headings=headings, query=None, periods=()), result, self._words)

    def _result(self) -> Result:
        if not self.finding:
            return Result(("label", "before", "now", "contribution"), [(None, *self.whole.value, self.whole.change)])
        width = 6 if self.finding.segments[0].measured.base else 4
        rows = [
            (it.measured.label, *it.measured.value, it.contribution, it.mix, it.contribution - it.mix)[:width]
            for it in self.finding.segments
        ]
        return Result((self.finding.key.name, "before", "now", "contribution", "mix", "rate")[:width], rows)

    def _buttons(self) -> Iterator[Option]:
        """A category's part of the average receipt has no button: the average of its own receipts is another figure."""
        if (finding := self.finding) and (finding.segments[0].measured.base or not self.whole.base):
            for segment in self._steps(finding, 1 if finding.stands_out else DRILLS):
                label = self._say("drill", value=self._label(finding, segment))
                yield Option(label, label, (Put("by", ()), Add(Values(finding.key, (segment.measured.label,)))))
        yield from self._by_day()

    def _by_day(self) -> Iterator[Option]:
        """Two periods that follow each other are shown as one series, in which the day of the change can be seen."""
        query, periods = self._subject.query, [period for _, period in self.plan.periods]
        first = min((period.first for period in periods), default=date.min)
        both = replace(query.when, periods=(Period(first, query.when.span.last),))
        is_adjacent = len(set(periods)) == 2 and both.span.days <= sum(period.days for period in set(periods))
        edits: tuple[Edit, ...] = ()
        if is_adjacent:
            days = Period(min(first, both.span.last - SHORTEST_SERIES), both.span.last)
            edits = Put("show", (self._versus.figure,)), Put("when", replace(both, periods=(days,)))
        for option in over_time(edited(query, edits, self.context.knowledge), self.context):
            yield replace(option, edits=(*edits, *option.edits))

    def _label(self, finding: Finding, segment: Segment) -> str:
        value, words = segment.measured.label, self._words
        is_code = not isinstance(value, str | None) and (value not in finding.key.labels(words) or value in (0, 1))
        label = words.label(finding.key, value)
        return shorten(f"{finding.key.title(words)} {label}" if is_code else label, LABEL)

    def _signed(self, change: float) -> str:
        peers = Peers.of(self.whole.value)
        return number(round(change, 2) or change, self._step_unit, self._language, signed=True, peers=peers)

    def _say(self, key: str, /, **fields: object) -> str:
        return say(key, self._language, **fields).replace("..", ".")  # A unit may end in a stop of its own.

    @cached_property
    def _words(self) -> Words:
        return Words(self.context.knowledge, self._language)

    @cached_property
    def _subject(self) -> Subject:
        return Subject(self.plan, self._words)

    @property
    def _language(self) -> str:
        return self.context.language

    @property
    def _versus(self) -> Versus:
        return next(self._subject.query.find_all(Versus))

    @property
    def _title(self) -> str:
        return self._versus.figure.title(self._words)

    @property
    def _unit(self) -> str:
        return self._words.unit(self._versus.figure)

    @property
    def _step_unit(self) -> str:
        return self._words.unit(self._versus)
