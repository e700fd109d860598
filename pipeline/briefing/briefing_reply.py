"""A briefing as a few lines, one picture and the buttons to drill with."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from knowledge.period import DAY, Period, whole
from knowledge.scan import scalar
from pipeline.briefing.briefing import Briefing, Trend
from pipeline.briefing.choosing import breakdowns
from pipeline.briefing.delivery import Page
from pipeline.briefing.pace_reply import estimate_of_plan
from pipeline.briefing.reading import during
from pipeline.briefing.scorecard import Score, Scorecard
from pipeline.briefing.wording import Wording
from pipeline.language import formats
from pipeline.language.inflection import lowered
from pipeline.present.charts.chart import Panel, Series
from pipeline.present.charts.dashboard import Dashboard, Remark, Tile
from pipeline.present.suggestions import by
from pipeline.query import Measure, Query, Top, Values, Versus
from pipeline.query.edits import Add, Edit, Put
from pipeline.turn.plan import Heading
from pipeline.turn.reply import Option
from warehouse.protocol import Result

MOST_FINDINGS = 3
MOST_NAMED = 3
FEWEST_COLUMNS = 28  # Of days: four weeks show the weekly rhythm.
COLUMNS = ("metric", "unit", "value", "previous", "last_year", "plan")


@dataclass(frozen=True)
class BriefingPage:
    briefing: Briefing
    wording: Wording

    def page(self) -> Page:
        card, wording = self.card, self.wording
        findings = [f"• {finding}" for finding in self._findings()][:MOST_FINDINGS]
        quiet = [wording.say("nothing_unusual")] if self.briefing.is_judged else []
        lines = [self._heading(), *self._scores(), *([""] if findings or quiet else []), *(findings or quiet)]
        rows = [
            (wording.title(it.metric), wording.words.unit(it.metric), it.value, it.previous, it.last_year, it.plan)
            for it in card.scores
        ]
        headings = (Heading(wording.say(f"column_{it}"), "label" if it in COLUMNS[:2] else "figure") for it in COLUMNS)
        picture, options = self._picture(), tuple(self._options())
        notes = (*self._notes(), *card.notes)
        return Page(lines, notes, self._counted(), picture, tuple(headings), Result(COLUMNS, rows), options, card.sql)

    @property
    def card(self) -> Scorecard:
        return self.briefing.scorecard

    @property
    def lead(self) -> Measure:
        return self.card.scores[0].metric

    def _heading(self) -> str:
        return " · ".join(filter(None, (self._title(), self.wording.scope(self.card.where))))

    def _title(self) -> str:
        window, wording = self.card.window, self.wording
        return wording.say("briefing_for", period=wording.period(window.period)) if window else wording.say("briefing")

    def _scores(self) -> Iterator[str]:
        wording = self.wording
        for score in self.card.scores:
            parts = [f"{it.figure} {it.text}" for it in (*self._changes(score), *self._completion(score))]
            fields = {"metric": wording.title(score.metric), "value": wording.exact(score.value, score.metric)}
            yield wording.say("score_compared" if parts else "score", **fields, comparisons=", ".join(parts))

    def _changes(self, score: Score) -> list[Remark]:
        wording, previous, now = self.wording, self.card.previous, score.value
        name = previous and wording.period(previous, year=False)
        sides = [
            (
                score.previous,
                wording.say("on_month" if previous and previous.grain == "month" else "on_period", period=name or ""),
            ),
            (score.last_year, wording.say("on_year")),
        ]
        return [
            Remark(wording.change(now, before, score.metric), text, self._is_good(now - before, score.metric))
            for before, text in sides
            if now is not None and before is not None
        ]

    def _completion(self, score: Score) -> list[Remark]:
        if not score.plan or score.value is None:
            return []
        is_good = self._is_good(score.value - score.plan, score.metric)
        return [Remark(self.wording.percent(100 * score.value / score.plan), self.wording.say("of_plan"), is_good)]

    def _is_good(self, change: float, metric: Measure) -> bool | None:
        return (change > 0) != self.wording.words.is_lower_better(metric) if change else None

    def _findings(self) -> Iterator[str]:
        """What is out of the ordinary comes before what is told every day."""
        briefing, wording, lead = self.briefing, self.wording, self.lead
        if unusual := briefing.unusual:
            yield wording.say(
                "unusual_day",
                day=wording.day(unusual.day, "d MMMM, EEEE"),
                metric=wording.title(lead),
                value=wording.exact(unusual.value, lead),
                usual=wording.rough(unusual.expected, lead),
                change=wording.change(unusual.value, unusual.expected, lead),
            )
        if mover := briefing.mover:
            before, now = mover.segment.value
            yield wording.say(
                "mover",
                name=wording.label(mover.key, mover.segment.label),
                column=wording.title(mover.key),
                metric=wording.title(lead),
                now=wording.exact(now, lead),
                before=wording.exact(before, lead),
                change=wording.change(now or 0, before or 0, lead),
            )
        if about_plan := " ".join(self._about_plan()):
            yield about_plan
        if largest := briefing.largest:
            (label, value), key = largest.members[0], largest.key
            fields = {"metric": wording.title(lead), "value": wording.exact(value, lead)}
            yield wording.say("largest", name=wording.label(key, label), column=wording.title(key), **fields)

    def _about_plan(self) -> Iterator[str]:
        briefing, wording = self.briefing, self.wording
        if (behind := briefing.behind) and briefing.planned:
            named = [
                f"{wording.label(behind.key, it)} ({wording.percent(part, places=0)})" for it, part in behind.members
            ]
            names, more = ", ".join(named[:MOST_NAMED]), len(named) - MOST_NAMED
            is_budget = wording.words.is_lower_better(briefing.planned.metric)
            names = wording.say("and_more", names=names, count=more) if more > 0 else names
            yield wording.say("over_plan" if is_budget else "behind_plan", names=names)
        if briefing.pace and briefing.pace.projection:
            yield wording.say(
                "heading_for",
                day=wording.day(max(briefing.pace.projection.days)),
                **estimate_of_plan(briefing.pace, wording),
            )

    def _notes(self) -> Iterator[str]:
        window, previous, wording = self.card.window, self.card.previous, self.wording
        if window and previous and previous.days != window.period.days:
            yield wording.say("unequal", own=window.period.days, other=previous.days)
        if window and window.is_substitute:
            yield wording.say("substitute")
        elif window and window.is_late:
            yield wording.say("loaded_until", day=wording.period(Period(window.loaded.last, window.loaded.last)))

    def _counted(self) -> str:
        card, words = self.card, self.wording.words
        if not card.window:
            return words.summary(Query(tuple(it.metric for it in card.scores), where=card.where))
        earlier = self.wording.say("and").join(words.periods([it]) for it in (card.previous, card.last_year) if it)
        dates = words.say("against").join(filter(None, (words.periods([card.window.period]), earlier)))
        return " · ".join((*(condition.phrase(words) for condition in card.where), dates))

    def _picture(self) -> Dashboard | None:
        briefing, wording, lead = self.briefing, self.wording, self.lead
        tiles = tuple(
            Tile(
                wording.title(it.metric),
                wording.exact(it.value, it.metric),
                (*self._changes(it), *self._completion(it)),
            )
            for it in self.card.scores
        )
        if briefing.trend and briefing.trend.series:
            return self._over_time(briefing.trend, tiles)
        if not (largest := briefing.largest):
            return None
        values = tuple(value for _, value in largest.members)
        series = Series("", values, tuple(wording.exact(value, lead) for value in values))
        title = wording.say("largest_title", metric=wording.title(lead), column=wording.title(largest.key))
        return Dashboard(
            "bars",
            tuple(wording.label(largest.key, label) for label, _ in largest.members),
            (Panel(title, wording.words.unit(lead), (series,)),),
            wording.context.language,
            subtitle=wording.scope(self.card.where),
            heading=self._title(),
            tiles=tiles,
        )

    def _over_time(self, trend: Trend, tiles: tuple[Tile, ...]) -> Dashboard:
        assert self.card.window
        wording, period, unusual = self.wording, self.card.window.period, self.briefing.unusual
        calendar, language = wording.context.knowledge.calendar, wording.context.language
        first = min(period.first, period.last - DAY * (FEWEST_COLUMNS - 1)) if trend.grain == "day" else date.min
        points = [point for point in sorted(trend.series) if point >= first] or sorted(trend.series)
        spans = [whole(trend.grain, point, calendar) for point in points]
        unfinished = tuple(at for at, span in enumerate(spans) if span.last > period.last)
        unit, name = wording.words.unit(self.lead), wording.title(self.lead)
        title = ", ".join(filter(None, (wording.say(f"by_{trend.grain}", metric=name), unit)))
        return Dashboard(
            "columns",
            tuple(formats.short_moment(point, trend.grain, language) for point in points),
            (Panel(title, unit, (Series("", tuple(map(trend.series.get, points))),)),),
            language,
            footer=wording.say("unfinished", day=wording.day(period.last)) if unfinished else "",
            positions=tuple(point.toordinal() for point in points),
            subtitle=wording.scope(self.card.where),
            unfinished=unfinished,
            heading=self._title(),
            tiles=tiles,
            start=sum(span.last < period.first for span in spans),
            marked=(points.index(unusual.day), bool(self._is_good(unusual.change, self.lead))) if unusual else None,
        )

    def _options(self) -> Iterator[Option]:
        """An edit of only the period or the conditions gives another briefing."""
        briefing, wording, card, context = self.briefing, self.wording, self.card, self.wording.context

        def button(label: str, *edits: Edit) -> Option:
            return Option(label, label, edits)

        if unusual := briefing.unusual:
            day = Period(unusual.day, unusual.day)
            if day != card.query.when.span:
                yield button(wording.day(unusual.day), Put("when", during(day)))
        if mover := briefing.mover:
            label = mover.segment.label
            yield button(wording.label(mover.key, label), Add(Values(mover.key, (scalar(label),))))
        if briefing.behind and briefing.planned and briefing.planned.planned:
            key, completion = briefing.behind.key, Versus(*briefing.planned.planned.figures, "share")
            label = wording.say("plan_by", by=lowered(by(key.column(context.knowledge), context.language)))
            yield button(label, Put("show", (completion,)), Put("by", (key,)), Put("top", Top(completion)))
        if briefing.pace:
            yield button(wording.say("will_we"))
        lead, move = card.scores[0], card.baseline
        shown = Put("show", (Versus(lead.metric, move, "change") if move else lead.metric,))
        keys = [levels[0] for levels in breakdowns(card.query, context.knowledge)[: 1 if briefing.planned else 2]]
        for key in [briefing.largest.key] if briefing.largest else keys if move else []:
            yield button(by(key.column(context.knowledge), context.language), shown, Put("by", (key,)))
        if move:
            yield button(wording.say("why"))
