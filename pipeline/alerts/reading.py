"""A condition becomes an Alert. The grammar reads it as a question about yesterday, and the day is then taken out."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal, NoReturn

from knowledge.period import DAY, GRAINS, Grain, Period
from pipeline.alerts.alert import Alert, Way
from pipeline.alerts.checking import facts_read
from pipeline.alerts.phrases import Condition
from pipeline.alerts.wording import say
from pipeline.briefing.choosing import key_metrics
from pipeline.link import link
from pipeline.link.mentions import NOUNS, RANKING, SIGNS, Kind, Mention, Reading
from pipeline.link.readings import readings
from pipeline.parse import parse
from pipeline.parse.problems import NotUnderstood, Unanswerable
from pipeline.query import (
    Across,
    Back,
    In,
    Measure,
    Node,
    Query,
    Reason,
    Running,
    Threshold,
    TimeKey,
    Versus,
    When,
    fits,
)
from pipeline.query.check import own_reads
from pipeline.query.wording import Words
from pipeline.turn.context import Context

FIGURES = {Kind.METRIC, Kind.MEASURE}
SUBJECTS = {*FIGURES, *NOUNS, Kind.VALUE, Kind.FILTER, Kind.FLAG}
TESTS = {*SIGNS, Kind.EQUAL, Kind.WITHOUT, Kind.NONE, Kind.MEET, Kind.NOT}
BASELINES = {Kind.EARLIER, Kind.PERIOD, Kind.RELATIVE, Kind.OVER, Kind.AGAINST}
INCLUSIVE: dict[str, Literal["<=", ">="]] = {"<": "<=", ">": ">="}


class _TooFine(Unanswerable):
    """A table is kept by longer periods than the grain."""


def read_alert(condition: Condition, context: Context, last: Query | None, picks: Mapping[str, str]) -> Alert | None:
    """None if it is a question after all. Raises Unanswerable or Ambiguous.

    `last` is the query of the last answer, which a condition with no subject of its own is about.
    """
    try:
        return _Reader(context, last, picks).alert(condition)
    except Unanswerable:
        if condition.certainty == "possible":
            return None
        raise


@dataclass(frozen=True)
class _Reader:
    context: Context
    last: Query | None
    picks: Mapping[str, str]

    def alert(self, said: Condition) -> Alert | None:
        condition, grain, so_far = said.span()
        worded = condition.rewritten("rewrites")
        condition = worded.rewritten("sizes")
        reading = link(condition.text, self.context) if condition.text else ()
        kinds = {word.kind for word in reading}
        way = None if kinds.intersection(SIGNS) else condition.way
        period = next(
            (word for before, word in zip((None, *reading), reading, strict=False) if _is_fixed(word, before)), None
        )
        is_question = not (way or kinds & TESTS) or period or kinds.intersection(RANKING)
        has_subject = kinds & SUBJECTS or condition.has("anything")
        if (said.certainty != "sure" and is_question) or (said.certainty == "possible" and not has_subject):
            return None
        self._require_alert(said, reading, period.text if period else "")
        if way:
            return self._unusual(condition, way, grain)
        alert = self._tested(condition, reading, grain, so_far)
        return replace(alert, query=alert.query.rewritten(_inclusive)) if condition != worded else alert

    def _require_alert(self, said: Condition, reading: Reading, period: str) -> None:
        if said.has("too_fine"):
            self._decline("too_fine")
        if said.has("streak") or any(word.kind in RANKING for word in reading):
            self._decline("not_a_test")
        if period:
            self._decline("fixed_period", words=say("quoted", self.context.language, words=period))
        if any("either" in word.links_before and word.kind != Kind.VALUE for word in reading) and _has_limit(reading):
            self._decline("one_test")

    def _unusual(self, condition: Condition, way: Way, grain: Grain | None) -> Alert:
        if grain not in (None, "day"):
            self._decline("unusual_by_day")
        rest = condition.without("anything", "unusual", "up", "down", "moves", "idle")
        kinds = {word.kind for word in link(rest.text, self.context)} if rest.text else set()
        is_open = not kinds & FIGURES and (condition.has("anything") or condition.has("unusual"))
        base = self._base(kinds, "day", inherits=not is_open)
        query = self._parsed(rest, "day", base) if rest.text or not base else self._timeless(base)
        if is_open:
            each = (Alert(replace(query, show=(it,))) for it in key_metrics(query.where, self.context.knowledge))
            query = replace(query, show=tuple(it.query.show[0] for it in each if self._fits(it)) or query.show)
        if not query.show or query.keep:
            self._decline("unclear")
        return self._checked(Alert(query, unusual=way))

    def _tested(self, condition: Condition, reading: Reading, grain: Grain | None, so_far: bool) -> Alert:
        kinds = {word.kind for word in reading}
        # "If there are over 100 stores" is no limit on the key metric of each store.
        is_counted = any(
            word.kind in NOUNS and "plural" in word.traits and "by" not in word.links_before for word in reading
        )
        if is_counted and not kinds & {*FIGURES, Kind.CHANGE}:
            self._decline("no_figure")
        lacks_baseline = Kind.CHANGE in kinds and not kinds & BASELINES
        if lacks_baseline:
            condition = replace(condition, text=f"{condition.text} {condition.word('baseline')}")
        try:
            query = self._parsed(condition, grain or "day", self._base(kinds, grain or "day", inherits=True))
        except _TooFine:
            query = self._parsed(condition, grain or "month", self._base(kinds, grain or "month", inherits=True))
        if not query.keep:
            self._decline("no_test")
        alert = self._checked(self._timed(query, grain, so_far))
        # Against the day before, every Monday would be a drop.
        back = Back(1, "week" if alert.grain == "day" else alert.grain)
        query = query.rewritten(lambda node: back if lacks_baseline and isinstance(node, Back) else node)
        return replace(alert, query=query)

    def _timed(self, query: Query, grain: Grain | None, so_far: bool) -> Alert:
        knowledge, dated = self.context.knowledge, Alert(query).during(self._yesterday)
        of_facts, of_all = (
            GRAINS[max((GRAINS.index(knowledge.tables[it.table].card.grain) for it in reads), default=0)]
            for reads in (facts_read(dated, knowledge), own_reads(dated, knowledge))
        )
        if not grain:  # Daily sales against a monthly plan are watched as the month goes.
            grain, so_far = of_all, True
        # A month's total that has passed a limit stays past it, so there is no need to wait for the month's end.
        has_passed = all(_is_ceiling(test) and test.figure.is_additive(knowledge) for test in query.keep)
        return Alert(query, grain, grain != of_facts and (so_far or has_passed))

    def _base(self, kinds: set[Kind], grain: Grain, *, inherits: bool) -> Query | None:
        """What a condition that names no figure is about: the last answer, or else the first key metric."""
        if kinds & FIGURES:
            return None
        last = self.last if inherits and not kinds & SUBJECTS else None
        if last and last.measures:
            members = (key for key in last.by if not isinstance(key, TimeKey))
            return Query(last.measures[:1], (TimeKey(grain), *members), When((self._yesterday,)), last.where)
        if not (metrics := key_metrics((), self.context.knowledge)):
            self._decline("not_dated")
        return Query((metrics[0],), (TimeKey(grain),), When((self._yesterday,)))

    def _parsed(self, condition: Condition, grain: Grain, base: Query | None) -> Query:
        text = f"{condition.word('period')} {condition.word('by')[grain]}, {condition.text}"
        text = f"{condition.word('follow_up')} {condition.text}" if base else text
        tables = [base.frame(self.context.knowledge).home] if base else []
        try:
            return self._timeless(parse(readings(text, self.context, tables), self.context, base, self.picks).query)
        except NotUnderstood as problem:
            if problem.unfit:
                refusal = Words(self.context.knowledge, self.context.language).refusal(problem.unfit)
                raise (_TooFine if problem.unfit.reason == Reason.TOO_FINE else Unanswerable)(refusal) from None
            unknown = [word.text for word in problem.mentions if word.kind in (Kind.UNKNOWN, Kind.UNSUPPORTED)]
            named = ", ".join(say("quoted", self.context.language, words=word) for word in unknown)
            self._decline("unknown_words" if unknown else "unclear", words=named)

    def _timeless(self, query: Query) -> Query:
        members = tuple(key for key in query.by if not isinstance(key, TimeKey))
        return replace(query, by=members, when=When(column=query.when.column))

    def _checked(self, alert: Alert) -> Alert:
        query, knowledge = alert.query, self.context.knowledge
        over_time = (it for it in query.find_all(Across) if any(isinstance(unit, TimeKey) for unit in it.units))
        if query.top or any(over_time) or any(query.find_all(Running)) or any(query.find_all(In)):
            self._decline("not_a_test")
        if query.when.column or not facts_read(alert.during(self._yesterday), knowledge):
            self._decline("not_dated")
        if not alert.so_far and not self._fits(alert):
            self._decline("unclear")
        return alert

    def _fits(self, alert: Alert) -> bool:
        return fits(alert.series(self._yesterday), self.context.knowledge)

    @property
    def _yesterday(self) -> Period:
        return Period(self.context.today - DAY, self.context.today - DAY)

    def _decline(self, reason: str, **fields: object) -> NoReturn:
        language, metrics = self.context.language, key_metrics((), self.context.knowledge)
        words = Words(self.context.knowledge, language)
        example = [say("example", language, figure=metric.title(words)) for metric in metrics[:1]]
        raise Unanswerable(" ".join([say(reason, language, **fields), *example]))


def _is_fixed(word: Mention, before: Mention | None) -> bool:
    """A period after "against" or "lower than" is a baseline."""
    return word.kind == Kind.PERIOD and not (before and before.kind in (Kind.AGAINST, *SIGNS))


def _has_limit(reading: Reading) -> bool:
    return any(word.kind in SIGNS for word in reading)


def _is_ceiling(test: Threshold) -> bool:
    return isinstance(test.figure, Measure) and test.operator in (">", ">=") and isinstance(test.limit, int | float)


def _inclusive(node: Node) -> Node:
    """A drop of exactly 30% is a drop "by 30%"."""
    if isinstance(node, Threshold) and isinstance(node.figure, Versus) and node.operator in INCLUSIVE:
        return replace(node, operator=INCLUSIVE[node.operator])
    return node
