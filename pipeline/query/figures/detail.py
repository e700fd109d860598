"""A column that describes a row of the answer without splitting it, such as a receipt's store."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.tables import Ref
from pipeline.query.figures.figure import Aggregate, Read
from pipeline.query.frame import Frame
from pipeline.query.keys import ColumnKey
from pipeline.query.sql import trees
from warehouse.protocol import Kind

if TYPE_CHECKING:
    from pipeline.query.sql.level import Level
    from pipeline.query.sql.source import Source
    from pipeline.query.wording import Words

# Not every engine can take the greatest of these, so they are read as another type.
COMPARABLE: dict[Kind, Kind] = {"boolean": "integer", "other": "text"}


@dataclass(frozen=True)
class Detail(Aggregate):
    """It is unknown where the rows behind one row of the answer disagree."""

    ref: Ref

    @property
    def name(self) -> str:
        return self.ref.name

    @property
    def key(self) -> ColumnKey:
        return ColumnKey(self.ref)

    def reads(self, frame: Frame, knowledge: Knowledge) -> Iterator[Read]:
        self.key.column(knowledge)
        own = frame.for_table(self.ref.table)
        # A receipt's address is read through the receipts, since the directory of stores knows no receipts.
        is_direct = bool(own.used_keys) and all(key.reaches(knowledge.scope(self.ref.table)) for key in own.used_keys)
        if is_direct or not self.key.reaches(knowledge.scope(frame.home)):
            yield Read(self, self.ref.table, own)
        else:
            yield Read(self, frame.home, frame.for_table(frame.home))

    def sql(self, frame: Frame, level: Level) -> exp.Expr:
        value = level.value_of(next(self.reads(frame, level.knowledge)))
        return trees.times(trees.number(100), value) if self.key.column(level.knowledge).fraction else value

    def aggregate_sql(self, source: Source) -> exp.Expr:
        value: exp.Expr = source.column(self.ref)
        if (kind := self.key.kind(source.knowledge)) in COMPARABLE:
            value = exp.cast(value, COMPARABLE[kind], copy=False)
        greatest = exp.Max(this=value)
        return trees.only_if(exp.Min(this=value.copy()).eq(greatest), greatest)

    def title(self, words: Words) -> str:
        return self.key.title(words)

    def unit(self, knowledge: Knowledge) -> str:
        column = self.key.column(knowledge)
        return "%" if column.fraction else column.unit

    def kind(self, knowledge: Knowledge) -> Kind:
        kind = self.key.kind(knowledge)
        return COMPARABLE.get(kind, kind)
