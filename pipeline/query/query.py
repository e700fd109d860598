"""The one form of a question that every planner produces. docs/queries.md says what it means."""

from dataclasses import dataclass
from functools import cached_property

from knowledge.knowledge import Knowledge
from pipeline.query.conditions import Condition
from pipeline.query.figures.detail import Detail
from pipeline.query.figures.figure import Figure
from pipeline.query.figures.measure import Measure
from pipeline.query.frame import ALL_TIME, Frame, When, dated_tables
from pipeline.query.keys import ColumnKey, FilterKey, Key
from pipeline.query.node import Node
from pipeline.query.threshold import Threshold
from pipeline.query.top import Top
from pipeline.query.unfit import Reason, Unfit


@dataclass(frozen=True)
class Query(Node):
    show: tuple[Figure, ...] = ()  # With no figure anywhere, the query lists the values of its keys.
    by: tuple[Key, ...] = ()
    when: When = ALL_TIME
    where: tuple[Condition, ...] = ()
    keep: tuple[Threshold, ...] = ()
    top: Top | None = None

    def outputs(self, knowledge: Knowledge) -> tuple[Figure, ...]:
        """The result's columns after the keys. A figure that chooses the rows is shown too."""
        ranked = [self.top.by] if self.top and isinstance(self.top.by, Figure) else []
        tested = (figure for test in self.keep if not test.is_about_having_rows for figure in test.figures)
        figures = (*self.show, *ranked, *tested)
        return tuple(dict.fromkeys(output for figure in figures for output in figure.outputs(knowledge)))

    @cached_property
    def measures(self) -> tuple[Measure, ...]:
        """In the order of the slots, without those of the queries inside its conditions."""
        return tuple(dict.fromkeys(self.find_all(Measure, skipping=Condition)))

    def frame(self, knowledge: Knowledge) -> Frame:
        tables = [leaf.ref.table for measure in self.measures for leaf in measure.leaves(knowledge)]
        tables = tables or [self._listed_table(knowledge)]
        dated = dated_tables(tables, self.when, knowledge)
        home = next((table for table in tables if table in dated), tables[0])
        return Frame(tuple(dict.fromkeys(self.by)), self.when, self.where, home, dated)

    def _listed_table(self, knowledge: Knowledge) -> str:
        """With no measure, the rows come from the first table named that reaches everything."""
        keys = [*self.by, *(detail.key for detail in self.find_all(Detail, skipping=Condition))]
        keys += [condition.key for condition in self.where]
        keys += [ColumnKey(self.when.column)] if self.when.column else []
        named = [key.ref.table for key in keys if isinstance(key, ColumnKey | FilterKey)]
        if not named or not (self.by or self.show):
            raise Unfit(Reason.NOTHING_ASKED)
        if not set(named) <= knowledge.tables.keys():
            raise Unfit(Reason.UNKNOWN_NAME)
        return next((table for table in named if all(key.reaches(knowledge.scope(table)) for key in keys)), named[0])
