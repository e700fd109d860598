"""A query in the user's words: its column headings, the line that says what was counted, and why it was refused."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from babel.dates import get_day_names, get_month_names

from knowledge.cards import Named, Scalar
from knowledge.knowledge import Knowledge
from knowledge.period import Period
from pipeline.language import formats
from pipeline.language.inflection import lowered
from pipeline.language.texts import Texts
from pipeline.query.conditions import Values
from pipeline.query.figures.at import At
from pipeline.query.figures.detail import Detail
from pipeline.query.figures.figure import Figure
from pipeline.query.figures.measure import Measure
from pipeline.query.figures.running import counts_events
from pipeline.query.figures.versus import POINTS, Versus
from pipeline.query.frame import Frame
from pipeline.query.keys import ColumnKey, Key, TimeKey
from pipeline.query.moves import All, Move, is_in_time
from pipeline.query.node import Node
from pipeline.query.query import Query
from pipeline.query.threshold import Threshold
from pipeline.query.top import Top, choosers
from pipeline.query.unfit import Unfit
from pipeline.turn.plan import Heading, Role
from warehouse.protocol import Kind

OPERATORS = {">": "above", ">=": "at_least", "<": "below", "<=": "at_most", "=": "equals", "<>": "differs"}
ROLES: dict[Kind, Role] = {"date": "time", "timestamp": "time", "text": "label"}
MEDIAN = 50
CHANGES = ("difference", "change")

say = Texts("pipeline.query")


@dataclass(frozen=True)
class Words:
    """Each node words itself, and this gives it the language and the cards."""

    knowledge: Knowledge
    language: str

    def say(self, text: str, /, **fields: object) -> str:
        return say(text, self.language, **fields)

    def title(self, thing: Named) -> str:
        return thing.title_in(self.language)

    def summary(self, query: Query, separator: str = " · ", days: Sequence[Period] = ()) -> str:
        """`days` are those that were really read, where a balance was read on the last day of its period."""
        return separator.join(filter(None, self._clauses(query, days)))

    def headings(self, query: Query) -> Iterator[Heading]:
        """One for each column of the result. Where two would be called "Change", each says of what."""
        headings = list(self._headings(query))
        uses = Counter(heading.title for heading in headings)
        for heading in headings:
            is_unclear = uses[heading.title] > 1 and isinstance(heading.node, Figure)
            yield replace(heading, title=heading.node.title(self)) if is_unclear else heading  # type: ignore[union-attr]

    def _headings(self, query: Query) -> Iterator[Heading]:
        frame, outputs = query.frame(self.knowledge), query.outputs(self.knowledge)
        yield from map(self._key_heading, frame.keys)
        compared = {it.figure for it in outputs if isinstance(it, At) and is_in_time(it.move)}
        for figure in outputs:
            if isinstance(figure, Detail) and figure.key.column(self.knowledge).role != "measure":
                yield self._key_heading(figure.key, figure)
                continue
            kind, is_change = figure.kind(self.knowledge), isinstance(figure, Versus) and figure.how in CHANGES
            role = ROLES.get(kind, "figure")
            yield Heading(
                self._heading_title(figure, frame, figure in compared),
                "change" if is_change else role,
                self.unit(figure),
                additive=self._adds_up(figure, query, frame),
                node=figure,
            )

    def refusal(self, unfit: Unfit) -> str:
        tables = {table.card.title: self.title(table.card) for table in self.knowledge.tables.values()}
        names = (it.title(self) if isinstance(it, Key | Figure) else tables.get(str(it), it) for it in unfit.about)
        return str(say.entry(f"unfit_{unfit.reason}", self.language)).format(*names)

    def titles(self, keys: Iterable[Key]) -> str:
        return ", ".join(key.title(self) for key in keys)

    def unit_title(self, key: Key) -> str:
        """A receipt's number counts receipts."""
        found = self.knowledge.scope(key.ref.table).entity(key.ref) if isinstance(key, ColumnKey) else None
        if not (found and isinstance(key, ColumnKey)):
            return key.title(self)
        is_untranslated = self.language in key.column(self.knowledge).titles.given.keys() - found[1].titles.given.keys()
        return key.title(self) if is_untranslated else self.title(found[1])

    def label(self, key: Key, value: Scalar | None) -> str:
        if value is None:
            return formats.say("no_label", self.language)
        return key.labels(self).get(value, str(value))

    def aggregated(self, how: str, title: str, percentile: float) -> str:
        is_median = how == "percentile" and percentile == MEDIAN
        return self.say("median" if is_median else how, title=title, percentile=f"{percentile:g}")

    def comparison(self, subject: str, operator: str, limit: str) -> str:
        return self.say(OPERATORS.get(operator, operator), subject=subject, limit=limit)

    def movement(self, test: Threshold) -> str | None:
        """ "Revenue down more than 10%" reads better than a change that is below −10%."""
        change, limit = test.figure, test.limit
        if not (isinstance(change, Versus) and isinstance(change.other, Move) and _is_over_time(change)):
            return None
        if not (isinstance(limit, int | float) and {">": limit >= 0, "<": limit <= 0}.get(test.operator)):
            return None
        by = self.say("by_more_than", size=self.number(abs(limit), change)) if limit else ""
        way = "went_up" if test.operator == ">" else "went_down"
        return self.say(way, figure=change.figure.title(self), by=by, other=change.other.phrase(self))

    def tests(self, parts: Iterable[Threshold | Top]) -> str:
        return self.say("and").join(lowered(part.phrase(self)) for part in parts)

    def unit(self, figure: Figure) -> str:
        unit = figure.unit(self.knowledge)
        usual: Mapping[str, str] = say.entry("units", self.language)
        return self.say("points") if unit == POINTS else "/".join(usual.get(part, part) for part in unit.split("/"))

    def is_lower_better(self, figure: Figure) -> bool:
        measure = next(figure.find_all(Measure), None)
        entry = measure and measure.entry(self.knowledge)
        return bool(entry and entry.better == "lower")

    def adds_over_days(self, figure: Figure) -> bool:
        """Whether it grows with the length of its period, as revenue and receipts do, and customers do not."""
        return figure.is_additive(self.knowledge) or counts_events(figure, self.knowledge)

    def number(self, value: float, figure: Figure) -> str:
        return formats.number(value, self.unit(figure), self.language)

    def clock(self, minutes: int) -> str:
        return "{:02}:{:02}".format(*divmod(minutes, 60))

    def periods(self, periods: Iterable[Period]) -> str:
        return "; ".join(formats.period(period, self.language) for period in periods)

    def period_names(self, periods: Iterable[Period]) -> str:
        """A whole month or year goes by its name."""
        return "; ".join(
            formats.moment(period.first, period.grain, self.language) if period.grain else self.periods([period])
            for period in periods
        )

    @property
    def yes_and_no(self) -> Mapping[Scalar, str]:
        return {True: self.say("flag_on"), False: self.say("flag_off")}

    def calendar_labels(self, part: str) -> Mapping[Scalar, str]:
        if part == "weekday":
            return {number + 1: name for number, name in get_day_names("wide", "stand-alone", self.language).items()}
        return dict(get_month_names("wide", "stand-alone", self.language).items()) if part == "month" else {}

    def _clauses(self, query: Query, days: Sequence[Period]) -> Iterator[str]:
        frame = query.frame(self.knowledge)
        # The dates at the end already say that two periods are compared.
        shown = (it.figure if _is_over_time(it) and isinstance(it, Versus) else it for it in query.show)
        titles = ", ".join(dict.fromkeys(it.title(self) for it in shown))
        yield titles or self.title(self.knowledge.tables[frame.home].card)
        named = {it.key for it in query.where if isinstance(it, Values) and not it.negated}
        if keys := self.titles(key for key in frame.keys if key not in named):
            yield self.say("split_by", columns=keys) if query.show else keys
        yield from (condition.phrase(self) for condition in query.where)
        yield from (part.phrase(self) for part in choosers(query.keep, query.top))
        yield self._dates(query, frame, days)

    def _dates(self, query: Query, frame: Frame, days: Sequence[Period]) -> str:
        scope = self.knowledge.scope(frame.home)
        moves = dict.fromkeys(it.other for it in query.show if _is_over_time(it) and isinstance(it, Versus))
        sides = [self.periods(frame.when.periods), *(self._moved(move, frame) for move in moves)]
        text = self.say("against").join(self.periods([day]) for day in days) or self.say("against").join(sides)
        time = frame.time_of(scope)
        if not time or not (query.when.column or self.knowledge.tables[time.table].card.period == "optional"):
            return text
        if not frame.when.periods and not frame.time_key:
            return self.say("all_time") if query.measures and scope.card.kind == "events" else ""
        return f"{ColumnKey(time).title(self)}: {text if frame.when.periods else self.say('all_time') + text}"

    def _moved(self, move: Node, frame: Frame) -> str:
        assert isinstance(move, Move)
        days = not frame.time_key and self.periods(move.applied(frame).when.periods)
        return days or self.say("against_move", move=move.phrase(self))

    def _key_heading(self, key: Key, node: Node | None = None) -> Heading:
        is_time = key.kind(self.knowledge) in ("date", "timestamp")
        grain = key.grain if isinstance(key, TimeKey) and not key.fiscal else None
        return Heading(
            key.title(self), "time" if is_time else "label", grain=grain, labels=key.labels(self), node=node or key
        )

    def _heading_title(self, figure: Figure, frame: Frame, is_compared: bool) -> str:
        """Beside the figure that it is about, a column can have a short title."""
        if isinstance(figure, Versus) and figure.how in CHANGES:
            return self.say(f"{figure.how}_heading" if is_in_time(figure.other) else f"{figure.how}_from_heading")
        if isinstance(figure, Versus) and figure.how == "share" and isinstance(figure.other, All):
            return self.say("share_heading")
        if isinstance(figure, At) and is_in_time(figure.move) and not frame.time_key:
            frame, is_compared = figure.move.applied(frame), True
            figure = figure.figure
        names = self.period_names(frame.when.periods) if is_compared and not frame.time_key else ""
        return ", ".join(filter(None, [figure.title(self), names]))

    def _adds_up(self, figure: Figure, query: Query, frame: Frame) -> bool:
        """Whether the rows are the parts of one whole."""
        if isinstance(figure, Versus) or not figure.is_additive(self.knowledge) or query.keep:
            return False
        reads = list(figure.reads(frame, self.knowledge))
        over_days = frame.time_key and any(read.is_balance(self.knowledge) for read in reads)
        by_currency = any(
            self.knowledge.tables[ref.table].columns[ref.name].unit_column
            for measure in query.measures
            for ref in measure.columns(self.knowledge)
        )
        return not over_days and not by_currency and all(set(frame.keys) <= set(read.frame.keys) for read in reads)


def _is_over_time(figure: Figure) -> bool:
    return isinstance(figure, Versus) and figure.how in CHANGES and is_in_time(figure.other)
