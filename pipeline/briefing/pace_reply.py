"""The pace against a plan as a verdict, an estimate with its range, and what each day must bring."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from math import sqrt

from knowledge.period import Period
from pipeline.briefing.choosing import breakdowns
from pipeline.briefing.delivery import Page
from pipeline.briefing.pace import Outlook, Pace
from pipeline.briefing.projection import days_of
from pipeline.briefing.wording import Wording
from pipeline.language import formats
from pipeline.present.charts.chart import Panel, Series
from pipeline.present.charts.dashboard import Dashboard, Remark, Tile
from pipeline.present.suggestions import by
from pipeline.query import Measure
from pipeline.query.edits import Put
from pipeline.turn.plan import Heading
from pipeline.turn.reply import Option
from warehouse.protocol import Result, Row

MOST_LISTED = 8
COLUMNS = ("so_far", "plan", "estimate", "estimate_low", "estimate_high", "needed_per_day")
GOOD_NEWS = {"likely": True, "met": True, "unlikely": False, "missed": False}


def estimate_of_plan(pace: Pace, wording: Wording) -> dict[str, str]:
    assert pace.estimate and pace.plan
    low, middle, high = (wording.percent(100 * value / pace.plan, places=0) for value in pace.estimate)
    return {"percent": middle, "range": f"{low.rstrip('%').rstrip()}–{high}"}


@dataclass(frozen=True)
class PacePage:
    outlook: Outlook
    wording: Wording
    leads_with_need: bool

    def page(self) -> Page:
        outlook, wording, keys = self.outlook, self.wording, self.outlook.query.by
        sentences = [self._verdict(), self._estimate(), self._progress(), self._need()]
        sentences = [sentences[at] for at in ((3, 2, 0, 1) if self.leads_with_need else range(4))]
        scope, members = wording.scope(outlook.query.where), self._members()
        lines = list(filter(None, [scope, outlook.no_plan, *sentences]))
        if keys:
            lines = [
                *filter(None, [scope, outlook.no_plan, self._verdict(), self._estimate()]),
                "",
                *self._listed(members),
            ]
        rows = [(label, *_row(pace)) for label, pace in members] if keys else [_row(outlook.whole)]
        headings = (
            *(Heading(wording.title(key), "label", labels=key.labels(wording.words)) for key in keys),
            *(Heading(wording.say(f"column_{it}"), "figure", wording.words.unit(self.metric)) for it in COLUMNS),
        )
        result = Result((*(key.name for key in keys), *COLUMNS), rows)
        projection, counted = outlook.whole.projection, wording.words.summary(outlook.query)
        notes = (wording.say("method", count=projection.weeks),) if projection else ()
        picture = None if keys else self._picture()
        return Page(lines, notes, counted, picture, headings, result, tuple(self._options()), outlook.sql)

    @property
    def metric(self) -> Measure:
        return self.outlook.query.measures[0]

    @property
    def period(self) -> Period:
        return self.outlook.query.when.span

    @property
    def is_budget(self) -> bool:
        """A plan for losses or costs is a limit to stay under."""
        return self.wording.words.is_lower_better(self.metric)

    def _say(self, key: str, **fields: object) -> str:
        return self.wording.say(f"{key}_budget" if self.is_budget else key, **fields)

    def _chances(self, pace: Pace) -> str:
        if not pace.plan:
            return ""
        if not pace.days_left or pace.so_far > pace.plan:
            is_kept = pace.so_far <= pace.plan if self.is_budget else pace.so_far >= pace.plan
            return "met" if is_kept else "missed"
        if not pace.estimate:
            return ""
        low, middle, high = pace.estimate
        if low < pace.plan < high:
            return "close_ahead" if (middle >= pace.plan) != self.is_budget else "close_behind"
        return "likely" if (high <= pace.plan if self.is_budget else low >= pace.plan) else "unlikely"

    def _verdict(self) -> str:
        chances = self._chances(self.outlook.whole)
        return chances and self._say(chances, period=self.wording.period(self.period))

    def _estimate(self) -> str:
        pace, wording = self.outlook.whole, self.wording
        if not pace.estimate:
            return wording.say("short_history") if pace.days_left else ""
        low, middle, high = (wording.rough(value, self.metric) for value in pace.estimate)
        text = wording.say("estimate", day=wording.day(self.period.last), value=middle, low=low, high=high)
        return f"{text} {wording.say('estimate_of_plan', **estimate_of_plan(pace, wording))}" if pace.plan else text

    def _progress(self) -> str:
        pace, wording = self.outlook.whole, self.wording
        if not pace.days:
            return ""
        days = wording.period(Period(self.period.first, self.outlook.last), year=False)
        fields = {
            "metric": wording.title(self.metric),
            "period": days,
            "value": wording.exact(pace.so_far, self.metric),
        }
        if not pace.plan:
            return wording.say("so_far", **fields)
        percent = wording.percent(100 * pace.so_far / pace.plan)
        return wording.say("so_far_of_plan", **fields, plan=wording.exact(pace.plan, self.metric), percent=percent)

    def _need(self) -> str:
        pace, wording = self.outlook.whole, self.wording
        if not pace.needed_per_day:
            return ""
        left = wording.exact(pace.needed_per_day * pace.days_left, self.metric)
        need = self._say("need", left=left, count=pace.days_left, value=wording.exact(pace.needed_per_day, self.metric))
        if not pace.projection:
            return need
        return (
            f"{need} {wording.say('usually', value=wording.rough(pace.projection.total / pace.days_left, self.metric))}"
        )

    def _members(self) -> list[tuple[object, Pace]]:
        """The furthest from their plans first, and then those with no plan by size."""

        def place(pace: Pace) -> tuple[bool, float]:
            end = pace.estimate[1] if pace.estimate else pace.so_far
            return not pace.plan, (-1 if self.is_budget else 1) * end / pace.plan if pace.plan else -end

        return sorted(self.outlook.members.items(), key=lambda member: place(member[1]))

    def _listed(self, members: list[tuple[object, Pace]]) -> Iterator[str]:
        wording, (key,) = self.wording, self.outlook.query.by
        for label, pace in members[:MOST_LISTED]:
            yield f"• {wording.label(key, label)}: {', '.join(self._about_member(pace))}"
        if rest := members[MOST_LISTED:]:
            yield wording.say("more_in_excel", count=len(rest))

    def _about_member(self, pace: Pace) -> Iterator[str]:
        wording = self.wording
        if pace.estimate and pace.plan:
            yield wording.say("member_of_plan", **estimate_of_plan(pace, wording))
        elif pace.estimate:
            low, middle, high = (wording.rough(value, self.metric) for value in pace.estimate)
            yield wording.say("member_estimate", value=middle, low=low, high=high)
        else:
            done = f"{wording.percent(100 * pace.so_far / pace.plan)} {wording.say('of_plan')}" if pace.plan else ""
            done = done or wording.exact(pace.so_far, self.metric)
            yield wording.say("member_so_far", value=done) if pace.days_left else done
        if pace.needed_per_day:
            yield self._say("member_need", value=wording.exact(pace.needed_per_day, self.metric))

    def _picture(self) -> Dashboard | None:
        pace, wording, days = self.outlook.whole, self.wording, days_of(self.period)
        if not pace.projection:
            return None
        done, language = len(pace.days), wording.context.language
        daily = {**pace.days, **pace.projection.days}
        running = list(accumulate(daily[day] for day in days))
        series = [
            Series("", tuple(value if at < done else None for at, value in enumerate(running))),
            Series("", tuple(value if at >= done - 1 else None for at, value in enumerate(running))),
        ]
        if pace.plan:
            series.append(
                Series(wording.say("plan_line", value=wording.exact(pace.plan, self.metric)), (pace.plan,) * len(days))
            )
        # Only the range's end is worked out. On the way there it is drawn to widen as noise does.
        margins = {
            at: pace.projection.margin * sqrt((at + 1 - done) / pace.days_left)
            for at in range(max(done - 1, 0), len(days))
        }
        unit = wording.words.unit(self.metric)
        title = ", ".join(filter(None, (wording.say("running_total", metric=wording.title(self.metric)), unit)))
        return Dashboard(
            "lines",
            tuple(formats.short_moment(day, "day", language) for day in days),
            (Panel(title, unit, tuple(series)),),
            language,
            footer=wording.say("dotted"),
            positions=tuple(range(len(days))),
            subtitle=wording.scope(self.outlook.query.where),
            heading=wording.say("pace_title" if pace.plan else "estimate_title", period=wording.period(self.period)),
            tiles=tuple(self._tiles()),
            band=tuple((at, running[at] - margin, running[at] + margin) for at, margin in margins.items()),
        )

    def _tiles(self) -> Iterator[Tile]:
        pace, wording = self.outlook.whole, self.wording
        assert pace.estimate and pace.projection
        low, middle, high = (wording.rough(value, self.metric) for value in pace.estimate)
        remark = Remark("", f"{low} – {high}")
        if pace.plan:
            is_good = GOOD_NEWS.get(self._chances(pace))
            remark = Remark(estimate_of_plan(pace, wording)["range"], wording.say("of_plan"), is_good)
        yield Tile(wording.say("estimate_by", day=wording.day(self.period.last)), f"≈ {middle}", (remark,))
        if pace.needed_per_day:
            usual = wording.rough(pace.projection.total / pace.days_left, self.metric)
            remark = Remark("", wording.say("usual_day", value=usual))
            yield Tile(self._say("need_title"), wording.exact(pace.needed_per_day, self.metric), (remark,))
        elif pace.days:
            yield Tile(
                wording.say("done_by", day=wording.day(self.outlook.last)), wording.exact(pace.so_far, self.metric)
            )

    def _options(self) -> Iterator[Option]:
        """An edit of only the breakdown gives the pace of each member."""
        query, context = self.outlook.query, self.wording.context
        for levels in breakdowns(query, context.knowledge)[:1]:
            below = levels[levels.index(query.by[0]) + 1 :] if query.by and query.by[0] in levels else levels
            for key in below[:2]:
                label = by(key.column(context.knowledge), context.language)
                yield Option(label, label, (Put("by", (key,)),))
        yield Option(self.wording.say("briefing"), self.wording.say("same_briefing"))


def _row(pace: Pace) -> Row:
    low, middle, high = pace.estimate or (None, None, None)
    return pace.so_far, pace.plan, middle, low, high, pace.needed_per_day
