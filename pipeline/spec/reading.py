"""From a spec to a checked query."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

from knowledge.knowledge import Knowledge
from knowledge.tables import Ref
from pipeline.query import (
    Across,
    All,
    Among,
    At,
    Band,
    Bound,
    CalendarKey,
    ColumnKey,
    Condition,
    Contains,
    Detail,
    During,
    Figure,
    Holds,
    In,
    Key,
    Measure,
    Move,
    Moving,
    Node,
    Query,
    Running,
    Set,
    Threshold,
    TimeKey,
    Top,
    Unfit,
    Values,
    Versus,
    When,
    check,
    count_of_rows,
    fits,
)  # fmt: skip
from pipeline.query.check import MOST_NODES, all_reads
from pipeline.query.edits import Add, Swap, edited
from pipeline.query.figures.figure import Read
from pipeline.query.node import N
from pipeline.query.normal import normalised
from pipeline.query.wording import Words
from pipeline.spec import shapes
from pipeline.spec.names import find_key, find_measure, key_named
from pipeline.spec.shapes import LAST, BadSpec, Spec
from pipeline.spec.words import read_back, read_number, read_periods, read_value
from pipeline.turn.context import Context

NEGATED = ("is_not", "no", "lacks", "filled", "not_in")
LONGEST_LABEL = 30


def resolve(spec: Spec, context: Context, last: Query | None = None) -> Query:
    """`last` is the query that the spec may follow up. Raises BadSpec."""
    knowledge = context.knowledge
    try:
        query = _with_same_slots(_Reader(spec, context, last).query(spec), spec.same, last, knowledge)
        query = _with_keys_for_details(query, knowledge)
        check(query, knowledge)
        query = _with_own_weekdays(query, knowledge)
    except Unfit as unfit:
        raise BadSpec(Words(knowledge, "en").refusal(unfit)) from unfit
    for read in all_reads(normalised(query, knowledge), knowledge):
        _check_detail(read, knowledge)
    return query


class _Reader:
    def __init__(self, spec: Spec, context: Context, last: Query | None) -> None:
        self._context, self._knowledge, self._last = context, context.knowledge, last
        self._figures = {figure.name: figure for figure in spec.figures}
        self._sets = {each.name: each for each in spec.sets}
        self._open: list[str] = []
        self._built: dict[str, Figure] = {}
        if len(self._figures) < len(spec.figures) or len(self._sets) < len(spec.sets):
            raise BadSpec("Two figures or two sets have the same name.")

    def query(self, slots: shapes.Slots) -> Query:
        when = When(read_periods(slots.period, self._context), self._date(slots.date))
        show, by = tuple(map(self._figure, slots.show)), self._keys(slots.by)
        where, keep = tuple(map(self._condition, slots.where)), tuple(map(self._threshold, slots.keep))
        show = tuple(it for it in show if not (isinstance(it, Detail) and it.key in by))
        return _small(Query(show, by, when, where, keep, self._top(slots.top, by)))

    def _date(self, name: str | None) -> Ref | None:
        """A table's own date is not stated, so that figures of other tables keep theirs."""
        if not name:
            return None
        if not isinstance(key := key_named(name, self._knowledge), ColumnKey):
            raise BadSpec('"date" must be a date column, or null.')
        card = self._knowledge.tables[key.ref.table].card
        return None if card.time == key.ref.name and card.kind == "events" else key.ref

    def _keys(self, names: Sequence[str]) -> tuple[Key, ...]:
        return tuple(dict.fromkeys(self._by_day(key_named(name, self._knowledge)) for name in names))

    def _by_day(self, key: Key) -> Key:
        """Only the key of days knows the calendar, and so the days with no rows."""
        if not isinstance(key, ColumnKey) or key.kind(self._knowledge) != "date":
            return key
        return TimeKey("day") if self._date(".".join(key.ref)) is None else key

    def _figure(self, name: str) -> Figure:
        if name in self._figures:
            if name not in self._built:
                with self._defining(name):
                    self._built[name] = _small(self._defined(self._figures[name]))
            return self._built[name]
        if measure := find_measure(name, self._knowledge):
            return measure
        if isinstance(key := find_key(name, self._knowledge), ColumnKey):
            return Detail(key.ref)
        raise BadSpec(f'"{name}" is no metric or column, and "figures" does not define it.')

    @contextmanager
    def _defining(self, name: str) -> Iterator[None]:
        if name in self._open or len(self._open) > len(shapes.FIGURE_NAMES):
            raise BadSpec(f'"{name}" is defined by itself, or through too many others.')
        self._open.append(name)
        yield
        self._open.pop()

    def _defined(self, shape: shapes.Definition) -> Figure:
        if isinstance(shape, shapes.Summary):
            return self._summary(shape)
        figure = self._figure(shape.of)
        match shape:
            case shapes.Moved():
                for move in self._moves(shape):
                    figure = At(figure, move)
                return figure
            case shapes.Compared():
                return Versus(figure, _other_side(figure, self._figure(shape.to)), shape.kind)
            case shapes.Cumulated():
                return Running(figure, "time" if shape.kind == "running" else "size")
            case shapes.Smoothed():
                return Moving(figure, shape.points, shape.reaches_back)
        return Band(figure, tuple(shape.cuts), tuple(label[:LONGEST_LABEL] for label in shape.labels))

    def _summary(self, shape: shapes.Summary) -> Figure:
        how: Any = "percentile" if shape.kind == "median" else shape.kind
        if shape.kind == "percentile" and shape.percentile is None:
            raise BadSpec(f'{shape.name} needs its "percentile".')
        level = shape.percentile if shape.kind == "percentile" and shape.percentile is not None else 50
        if units := self._keys(shape.per):
            figure = self._figure(shape.of)
            figure = count_of_rows(figure.ref.table) if how == "count" and isinstance(figure, Detail) else figure
            keep = tuple(map(self._threshold, shape.keep))
            return Across(how, units, figure, keep, self._top(shape.top, units), level)
        column, measure = find_key(shape.of, self._knowledge), find_measure(shape.of, self._knowledge)
        if isinstance(column, ColumnKey) and not shape.keep and not shape.top:
            return Measure(column.ref, "distinct" if how == "count" else how, level)
        if measure and (how, measure.how) in (("sum", "metric"), ("count", "rows")) and not (shape.keep or shape.top):
            return measure
        raise BadSpec(f'{shape.name} needs the units in "per", unless it is a plain aggregate of a column.')

    def _moves(self, shape: shapes.Moved) -> Iterator[Move]:
        """The innermost comes first, and is applied last."""
        if shape.where:
            yield Set(tuple(map(self._condition, shape.where)))
        if shape.all:
            yield All(self._keys(shape.all))
        if shape.back.strip():
            yield read_back(shape.back)
        if periods := read_periods(shape.period, self._context):
            yield In(periods)

    def _threshold(self, keep: shapes.Keep) -> Threshold:
        figure, is_named = self._figure(keep.figure), keep.to in self._figures or Ref.parse(keep.to).table
        if not is_named or keep.to.lstrip("+-")[:1].isdigit():
            return Threshold(figure, keep.op, read_number(keep.to))
        return Threshold(figure, keep.op, _other_side(figure, self._figure(keep.to)))

    def _top(self, top: shapes.Ranking | None, keys: Sequence[Key]) -> Top | None:
        if not top:
            return None
        key = None if find_measure(top.by, self._knowledge) else find_key(top.by, self._knowledge)
        key = key and self._by_day(key)
        by = key if key and (key in keys or not isinstance(key, ColumnKey)) else self._figure(top.by)
        return Top(by, top.size, top.order == "highest", self._keys(top.per), top.cut, top.skip)

    def _condition(self, where: shapes.Where) -> Condition:
        key = key_named(where.key, self._knowledge, is_tested=where.op in ("yes", "no"))
        op, negated, values = where.op, where.op in NEGATED, where.values
        if op in ("yes", "no"):
            return Holds(key, negated=negated)
        if op in ("empty", "filled"):
            return Values(key, (None,), negated=negated)
        is_date = key.kind(self._knowledge) in ("date", "timestamp")
        if op == "during" or (is_date and op in ("is", "is_not")):
            return self._during(key, values, negated=negated)
        if op in ("is", "is_not"):
            stored = dict.fromkeys(read_value(text, key, self._context) for text in values)
            return Values(key, tuple(stored), negated=negated)
        if len(values) != 1:
            raise BadSpec(f'"{op}" takes exactly one value.')
        if op in ("in", "not_in"):
            return Among(self._by_day(key), self._set(values[0]), negated=negated)
        if op in ("contains", "lacks"):
            return Contains(key, values[0], negated=negated)
        if is_date:
            raise BadSpec('Limit dates with "period", or with "during" for another date column.')
        operator: Any = op
        return Bound(key, operator, read_number(values[0]))

    def _during(self, key: Key, values: Sequence[str], *, negated: bool) -> Condition:
        if not negated and isinstance(self._by_day(key), TimeKey):
            raise BadSpec('Limit the table\'s own date with "period", or with the "period" of an at figure.')
        return During(key, read_periods(values, self._context), negated=negated)

    def _set(self, name: str) -> Query:
        if name in self._sets:
            with self._defining(name):
                return self.query(self._sets[name])
        if name == LAST and self._last:
            return self._last
        raise BadSpec(f'"sets" does not define "{name}". For plain values, use the op "is".')


def _small(node: N) -> N:
    """Names that refer to each other can double a tree at every step."""
    if next(islice(node.find_all(Node), MOST_NODES, None), None):
        raise BadSpec("The query is too large.")
    return node


def _other_side(figure: Figure, other: Figure) -> Move | Figure:
    """A figure that is set against itself is named once, so that a follow-up can swap it."""
    return other.move if isinstance(other, At) and other.figure == figure else other


def _with_same_slots(query: Query, same: Sequence[shapes.Slot], last: Query | None, knowledge: Knowledge) -> Query:
    if not last:
        return query

    def slot(name: str) -> Any:
        kept = getattr(last, name) if name in same else ()
        return tuple(dict.fromkeys((*kept, *getattr(query, name))))

    when = last.when if "period" in same and not query.when.periods else query.when
    top = query.top or (last.top if "top" in same else None)
    merged = Query(slot("show"), slot("by"), when, query.where, slot("keep"), top)
    if "where" not in same:
        return merged
    return edited(replace(merged, where=last.where), map(Add, query.where), knowledge)


def _with_keys_for_details(query: Query, knowledge: Knowledge) -> Query:
    """With no keys there are no rows to describe, so the columns that are asked for are the keys."""
    details = [it for it in query.show if isinstance(it, Detail)]
    is_list = len(details) == len(query.show)
    keys = [it for it in details if is_list or it.key.column(knowledge).role != "measure"]
    if query.by or all(it.key.column(knowledge).role == "measure" for it in details):
        return query
    return replace(query, by=tuple(it.key for it in keys), show=tuple(it for it in query.show if it not in keys))


def _with_own_weekdays(query: Query, knowledge: Knowledge) -> Query:
    """A table that names its weekdays is split by those names, as it is when the parser reads the question."""
    table, weekday = query.frame(knowledge).home, CalendarKey("weekday")
    own = [name for name, column in knowledge.tables[table].columns.items() if column.calendar == "weekday"]
    if weekday not in query.by or not own:
        return query
    swapped = Swap(weekday, ColumnKey(Ref(table, own[0]))).applied(query, knowledge)
    return swapped if fits(swapped, knowledge) else query


def _check_detail(read: Read, knowledge: Knowledge) -> None:
    """A bare amount is unknown wherever several rows stand behind it, which would quietly spoil a ranking."""
    detail = read.figure
    if not isinstance(detail, Detail) or detail.key.column(knowledge).role != "measure":
        return
    scope = knowledge.scope(detail.ref.table)
    pinned = [it.key for it in read.frame.where if isinstance(it, Values) and len(it.values) == 1 and not it.negated]
    columns = {scope.column(key.ref) for key in (*read.frame.keys, *pinned) if isinstance(key, ColumnKey)}
    own = {column for column in columns if column and column.table == scope.table}
    entities = (found[1].key for column in own if (found := scope.entity(column)))
    has_key = scope.card.key and set(scope.card.key) <= {*(column.name for column in own), *entities}
    if not has_key and not any(max(knowledge.values.of(column).values(), default=0) == 1 for column in own):
        raise BadSpec(
            f"{'.'.join(detail.ref)} is an amount in single rows, and one result row may stand for many. "
            'Use a metric, or say in "figures" how to aggregate it, or put its table\'s key in "by".'
        )
