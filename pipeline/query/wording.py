"""A query in the user's words: its column headings, the line that says what was counted, and why it was refused."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from babel.dates import get_day_names, get_month_names

from knowledge.cards import Scalar
from knowledge.knowledge import Knowledge
from pipeline.period import Period
from pipeline.plan import Heading, Role
from pipeline.present import formats
from pipeline.query.conditions import Values
from pipeline.query.figures.at import At
from pipeline.query.figures.detail import Detail
from pipeline.query.figures.figure import Figure
from pipeline.query.figures.versus import POINTS, Versus
from pipeline.query.frame import Frame
from pipeline.query.keys import ColumnKey, Key, TimeKey
from pipeline.query.moves import All, Move, is_in_time
from pipeline.query.node import Node
from pipeline.query.query import Query
from pipeline.query.top import choosers
from pipeline.query.unfit import Unfit
from pipeline.texts import Texts
from warehouse.protocol import Kind

SIGNS = {">=": "≥", "<=": "≤", "<>": "≠"}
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

    def summary(self, query: Query, separator: str = " · ", days: Sequence[Period] = ()) -> str:
        """`days` are those that were really read, where a balance was read on the last day of its period."""
        return separator.join(filter(None, self._clauses(query, days)))

    def headings(self, query: Query) -> Iterator[Heading]:
        """One for each column of the result."""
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
        names = (it.title(self) if isinstance(it, Key | Figure) else str(it) for it in unfit.about)
        return str(say.entry(f"unfit_{unfit.reason}", self.language)).format(*names)

    def titles(self, keys: Iterable[Key]) -> str:
        return ", ".join(key.title(self) for key in keys)

    def unit_title(self, key: Key) -> str:
        """A receipt's number counts receipts."""
        found = self.knowledge.scope(key.ref.table).entity(key.ref) if isinstance(key, ColumnKey) else None
        return found[1].title if found else key.title(self)

    def label(self, key: Key, value: Scalar | None) -> str:
        if value is None:
            return formats.say("no_label", self.language)
        return key.labels(self).get(value, str(value))

    def aggregated(self, how: str, title: str, percentile: float) -> str:
        is_median = how == "percentile" and percentile == MEDIAN
        return self.say("median" if is_median else how, title=title, percentile=f"{percentile:g}")

    def comparison(self, subject: str, operator: str, limit: str) -> str:
        if operator == "beyond":
            return self.say("beyond", subject=subject, limit=limit)
        return f"{subject} {SIGNS.get(operator, operator)} {limit}"

    def unit(self, figure: Figure) -> str:
        unit = figure.unit(self.knowledge)
        return self.say("points") if unit == POINTS else unit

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
        yield ", ".join(dict.fromkeys(it.title(self) for it in shown)) or self.knowledge.tables[frame.home].card.title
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
        return (not frame.time_key and self.periods(move.applied(frame).when.periods)) or move.phrase(self)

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
