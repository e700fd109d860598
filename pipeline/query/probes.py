"""Small queries for what the cards cannot say: where the data ends, a balance's day, whether a value exists."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.period import Extent, Period, whole
from knowledge.tables import Ref, card_sql
from pipeline.gate import approve
from pipeline.gate.runner import Runner
from pipeline.query.conditions import Condition
from pipeline.query.figures.measure import Measure
from pipeline.query.frame import Frame, When
from pipeline.query.keys import Key
from pipeline.query.loaded import BalanceDays, Loaded
from pipeline.query.sql import trees
from pipeline.query.sql.lowering import Lowering
from pipeline.query.sql.source import Source
from pipeline.query.targets import fact_of
from pipeline.turn.context import Context
from warehouse.protocol import Row
from warehouse.translate import translate


def for_engine(select: exp.Query, knowledge: Knowledge) -> exp.Query:
    # A rollup is read under the name of its table, and has the same columns.
    read = {name for table in select.find_all(exp.Table) for name in (table.name, table.alias)}
    tables = (table for table in knowledge.tables.values() if table.node.name in read)
    return translate(select, knowledge.dialect, {name: kind for it in tables for name, kind in it.kinds.items()})


def source_of(table: str, knowledge: Knowledge, today: date, frame: Frame | None = None) -> Source:
    """For a SELECT of one table that is written by hand."""
    return Source(Lowering(knowledge, Loaded(today)), table, frame)


@dataclass(frozen=True)
class Probes:
    """One answer has one of these, so that its figures and its notes see the same end of the data."""

    context: Context
    runner: Runner
    _checked: set[tuple[str, bool]] = field(default_factory=set)

    async def extent(self, table: str, until: date, *, of_plan: bool = False) -> Extent:
        """Kept between questions, and read again only for one that reaches past the days known to be loaded."""
        time = self.context.knowledge.scope(table).time
        facts = () if of_plan else self._facts_beside_plans(table)
        name = (time.table if time and not facts else table, bool(facts))
        kept = self.runner.extents.setdefault(self.context.knowledge, {})
        known = kept.get(name)
        if not known or not (name in self._checked or (known.loaded_until and until <= known.loaded_until)):
            self._checked.add(name)
            known = kept[name] = await self._read_extent(name[0], facts, known)
        return known

    async def moment(self, periods: Iterable[tuple[str, Period]]) -> tuple[object, ...]:
        """How much of these periods is loaded. A cached result holds only while this stays the same."""
        dated = [(table, period) for table, period in periods if self.context.knowledge.scope(table).time]
        extents = [(await self.extent(table, period.last), period.last) for table, period in dated]
        return tuple(day and min(day, end) for it, end in extents for day in (it.first, it.last, it.complete))

    async def balance_days(self, asked: BalanceDays) -> tuple[date, ...]:
        source = self.source(asked.table, asked.frame)
        keys = source.keys(asked.frame.keys).values()
        rows = await self.rows(source.select([exp.Max(this=source.time())], source.in_period()).group_by(*keys))
        return tuple(sorted({day for (cell,) in rows if (day := _day(cell))}))

    async def values(
        self, table: str, key: Key, where: Sequence[Condition], when: When, limit: int
    ) -> Sequence[object]:
        """Some of the values that a key has in the rows that pass the conditions."""
        source = self.source(table, Frame(when=when, where=tuple(where)))
        select = source.select([key.sql(source)], [*source.in_period(), *source.conditions()])
        return [value for (value,) in await self.rows(select.distinct(copy=False).limit(limit, copy=False))]

    def source(self, table: str, frame: Frame | None = None) -> Source:
        return source_of(table, self.context.knowledge, self.context.today, frame)

    async def rows(self, select: exp.Expr) -> Sequence[Row]:
        """Through the gate, and never from the cache."""
        assert isinstance(select, exp.Query)
        approved = approve(for_engine(select, self.context.knowledge), self.context.knowledge)
        return (await self.runner.fetch(approved, self.context, fresh=True)).rows

    def _facts_beside_plans(self, table: str) -> tuple[Ref, ...]:
        """Where one table holds both, the days to come have a plan and no fact."""
        knowledge = self.context.knowledge
        facts = (fact_of(Ref(table, name), knowledge) for name in knowledge.tables[table].card.metrics)
        columns = {it for fact in facts if fact and fact.table == table for it in Measure(fact).columns(knowledge)}
        return tuple(sorted(it for it in columns if knowledge.tables[it.table].columns[it.name].role == "measure"))

    async def _read_extent(self, table: str, facts: Sequence[Ref], known: Extent | None) -> Extent:
        source = self.source(table)
        card, calendar = source.scope.card, self.context.knowledge.calendar
        start = known and known.last and whole(card.grain, known.last, calendar).first
        since = trees.within(source.time(), [Period(start, date.max)]) if start else None
        has_fact = trees.any_of([source.column(column).neq(0) for column in facts]) if facts else None
        ends = [exp.Min(this=source.time()), exp.Max(this=source.time())]
        [cells] = await self.rows(source.select(ends, [since, has_fact]))
        first, last = map(_day, cells)
        if since and not last:  # The latest rows were deleted, as they are while a day is loaded again.
            return await self._read_extent(table, facts, None)
        complete: object = card.complete_until
        if isinstance(complete, str):
            complete = next((row[0] for row in await self.rows(card_sql(complete))), None)
        found = Extent(
            first and whole(card.grain, first, calendar).first,
            last and whole(card.grain, last, calendar).last,
            _day(complete),
        )
        return replace(found, first=known.first) if known and since else found


def _day(cell: object) -> date | None:
    return date.fromisoformat(str(cell)[:10]) if cell else None
