"""The rows of one frame. Figures ask the level for the aggregates that they need, and it then builds one SELECT."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING

from sqlglot import exp

from knowledge.period import Distance, Period, overlap, whole
from pipeline.query.figures.figure import Aggregate, Figure, Read
from pipeline.query.figures.measure import Measure, count_of_rows
from pipeline.query.figures.versus import Versus
from pipeline.query.frame import Frame
from pipeline.query.keys import Key, TimeKey, directory_of, is_id
from pipeline.query.loaded import BalanceDays
from pipeline.query.sql import trees
from pipeline.query.sql.members import Members
from pipeline.query.sql.rows import CHOSEN, PRESENT, SORT_VALUE, VALUE, Rows, ref
from pipeline.query.sql.source import Source
from pipeline.query.sql.stack import Part, stacked
from pipeline.query.targets import is_plan
from pipeline.query.threshold import Threshold
from pipeline.query.top import Top

if TYPE_CHECKING:
    from pipeline.query.sql.lowering import Lowering


@dataclass
class Level:
    lowering: Lowering
    frame: Frame
    # Aggregates that share a table, a frame and their days share one grouped SELECT.
    _cells: dict[tuple[str, Frame, bool], dict[Aggregate, str]] = field(default_factory=dict)
    _nested: dict[Hashable, Part] = field(default_factory=dict)
    _totals: dict[str, tuple[str, list[str]]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.knowledge = self.lowering.knowledge

    def below(self, frame: Frame) -> Level:
        """A new level, for a subquery."""
        return Level(self.lowering, frame)

    def value_of(self, read: Read) -> exp.Expr:
        figure = read.figure
        value = self._total_of_rows(read) or ref(self._cell(read))
        if not figure.is_zero_when_empty(self.knowledge):
            return value
        if isinstance(figure, Measure) and figure.is_count(self.knowledge) and not self._is_loaded(read):
            return exp.Nullif(this=value, expression=trees.number(0))
        return self.zero_if_loaded(value, [read])

    def nested_value(self, identity: Hashable, keys: Sequence[Key], build: Callable[[], Rows]) -> exp.Expr:
        """The value of a figure that has a SELECT of its own, with one row for each combination of these keys."""
        if identity not in self._nested:
            name, rows = self.lowering.alias("part"), build()
            gives_rows = set(keys) == set(self.frame.keys)
            self._nested[identity] = Part(rows.define({name: ref(VALUE)}), {name: "number"}, gives_rows)
        return ref(next(iter(self._nested[identity].kinds)))

    def zero_if_loaded(self, value: exp.Expr, reads: Sequence[Read]) -> exp.Expr:
        """No rows is zero, but only on days that are loaded."""
        if not all(map(self._is_loaded, reads)):
            return value
        tests = dict.fromkeys(test for read in reads for test in self._is_point_loaded(read))
        return trees.coalesce(value, trees.only_if(trees.all_of(tests), trees.number(0)))

    def choose(
        self,
        figures: Mapping[str, Figure],
        keep: Sequence[Threshold],
        top: Top | None,
        *,
        units: Sequence[Key] = (),
        counts_absent: bool = False,
    ) -> tuple[Rows, exp.Expr | None]:
        """The rows with these figures, and the condition under which keep and top let one stay.

        `units` are those of an `Across`. With none, a plain LIMIT is left to the caller.
        """
        frame, knowledge = self.frame, self.knowledge
        values = {name: figure.sql(frame, self) for name, figure in figures.items()}
        tests = [test.sql(frame, self) for test in keep]
        cuts = bool(top and top.size)
        if top:
            values[SORT_VALUE] = top.value(frame, self)
        counted = units or [key for key in frame.keys if is_id(key, knowledge) and (keep or cuts)]
        tests += [trees.is_known(ref(self.lowering.key_names([key])[-1])) for key in counted]

        fill = self._keys_to_fill(keep, units, counts_absent or self._ranks_zeros(top))
        rows = self.rows(fill, everyone=any(test.asks_for_none for test in keep))
        rows = rows.adding(values)
        chosen = trees.all_of([*tests, top.is_rankable(knowledge) if top and cuts else None])
        if not (top and cuts) or (top.is_plain_limit and not units):
            return rows, chosen
        assert chosen
        marked = {name: ref(name) for name in values} | {CHOSEN: trees.as_number(chosen)}
        return top.ranked(rows.define(marked).nested(self.lowering.alias("candidates")), frame, self)

    def rows(self, fill: Sequence[Key] = (), *, everyone: bool = False) -> Rows:
        """Call it last, once every figure has asked for its values. Absent members of the keys in `fill` are added."""
        frame = self.frame
        if not any(part.gives_rows for part in self._nested.values()) and not any(map(self._gives_rows, self._cells)):
            self._cell(Read(count_of_rows(frame.home), frame.home, frame))
        parts = [*(self._part(*cells) for cells in self._cells.items()), *self._nested.values()]
        members = Members(self.lowering, frame, fill, everyone) if fill else None
        rows = stacked(parts, members if members and members.exist else None, self.lowering, frame.keys)
        if not self._totals:
            return rows
        totals = {
            name: trees.window(exp.Sum(this=ref(cell)), map(ref, keys)) for name, (cell, keys) in self._totals.items()
        }
        return rows.nested(self.lowering.alias("groups")).adding(totals).nested(self.lowering.alias("totals"))

    def _keys_to_fill(self, keep: Sequence[Threshold], units: Sequence[Key], counts_absent: bool) -> Sequence[Key]:
        """Absent members are added only where they could change the answer."""
        frame, knowledge = self.frame, self.knowledge
        if not (keep or counts_absent) or any(test.rules_out_absent(frame, knowledge) for test in keep):
            return ()
        # Receipts and customers have no directory, and a receipt paired with every store would be nonsense.
        ids = (key for key in units or frame.keys if is_id(key, knowledge))
        if not all(directory_of(key, knowledge.scope(frame.home), knowledge) for key in ids):
            return ()
        return frame.keys if keep or not units else units

    def _ranks_zeros(self, top: Top | None) -> bool:
        """The worst store may be one that sold nothing. A store with no rows in either period did not fall most."""
        if not (top and top.size and not top.descending and isinstance(top.by, Figure)):
            return False
        return top.by.is_zero_when_empty(self.knowledge) and not isinstance(top.by, Versus)

    def _cell(self, read: Read) -> str:
        is_balance = read.is_balance(self.knowledge)
        cells = self._cells.setdefault((read.table, read.frame, is_balance), {})
        if read.figure not in cells:
            cells[read.figure] = self.lowering.alias("part")
        return cells[read.figure]

    def _total_of_rows(self, read: Read) -> exp.Expr | None:
        """The whole of an additive figure is the sum of the level's own rows, which spares a second scan."""
        dropped = set(self.frame.keys) - set(read.frame.keys)
        if not dropped or any(isinstance(key, TimeKey) for key in dropped):
            return None
        if read.frame != self.frame.without_keys(dropped) or not read.figure.is_additive(self.knowledge):
            return None
        if not all(key.reaches(self.knowledge.scope(read.table)) for key in dropped):
            return None
        total = self._cell(read._replace(frame=self.frame)), self.lowering.key_names(read.frame.keys)
        name = next((name for name, other in self._totals.items() if other == total), self.lowering.alias("total"))
        self._totals[name] = total
        return ref(name)

    def _gives_rows(self, part: tuple[str, Frame, bool]) -> bool:
        table, frame, _ = part
        return not self.frame.keys or Read(count_of_rows(table), table, frame).gives_rows_to(self.frame)

    def _part(self, part: tuple[str, Frame, bool], cells: Mapping[Aggregate, str]) -> Part:
        table, frame, _ = part
        return self.lowering.read(table, frame, cells, lambda source: self._grouped(source, part, cells))

    def _grouped(self, source: Source, part: tuple[str, Frame, bool], cells: Mapping[Aggregate, str]) -> Part:
        table, frame, is_balance = part
        keys = source.keys(frame.keys)
        values = {name: figure.aggregate_sql(source) for figure, name in cells.items()}
        days = source.in_period()
        if is_balance and frame.time_key != TimeKey("day"):
            found = self.lowering.loaded.balance_days[BalanceDays.of(Read(next(iter(cells)), table, frame))]
            days = [trees.within(source.time(), [Period(day, day) for day in found])] if found else days
        select = source.select([], [*days, *source.conditions()]).group_by(
            *(key.copy() for key in keys.values()), copy=False
        )
        if not frame.is_timeless(table):
            values[PRESENT] = trees.any_row()
        kinds = {name: figure.kind(self.knowledge) for figure, name in cells.items()}
        return Part(Rows(select, keys, values, is_grouped=True), kinds, self._gives_rows(part))

    def _balance_days(self, read: Read) -> tuple[date, ...] | None:
        return self.lowering.loaded.balance_days[BalanceDays.of(read)] if read.is_balance(self.knowledge) else None

    def _is_loaded(self, read: Read) -> bool:
        if (days := self._balance_days(read)) is not None:
            return bool(days) and not self.knowledge.tables[read.table].card.sparse
        loaded, when = self.lowering.loaded.days, read.frame.when
        if not when.periods or when.column or not loaded or is_plan(read.figure, self.knowledge):
            return True
        return any(overlap(period, loaded) for period in when.periods)

    def _is_point_loaded(self, read: Read) -> Iterator[exp.Expr]:
        """Tests a row's own day, week or month: the one that a moved figure reads may lie outside the data."""
        key, loaded = read.frame.time_key, self.lowering.loaded.days
        shared = [it for it in self.frame.keys if isinstance(it, TimeKey) and it in read.frame.keys]
        if not (key and shared and loaded):
            return
        finest = replace(self.frame, keys=tuple(shared)).time_key or key
        shift, point = read.frame.shift_of(finest), ref(self.lowering.key_names([finest])[0])

        def first_day(day: date) -> exp.Expr:
            return trees.day(
                whole(finest.grain, day + shift.delta, self.knowledge.calendar, fiscal=finest.fiscal).first
            )

        if (days := self._balance_days(read)) is not None:
            yield exp.In(this=point, expressions=list(dict.fromkeys(map(first_day, days))))
        elif any(shift):
            yield point.between(first_day(loaded.first), first_day(loaded.last))
        if finest.grain == "day" and shift.months:
            earlier = trees.shifted(exp.cast(point, "date"), Distance(months=-shift.months))
            yield trees.extract("DAY", earlier).eq(trees.extract("DAY", exp.cast(point, "date")))
