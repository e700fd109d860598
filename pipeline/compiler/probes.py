"""Small queries for what the cards cannot say: where data ends, whether a code exists, what a follow-up replaces."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Any
from weakref import WeakKeyDictionary

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.tables import Ref, card_sql
from pipeline.compiler.source import Source
from pipeline.context import Context
from pipeline.gate import approve
from pipeline.link.scope import Scope, scope_of
from pipeline.period import Grain, Period
from pipeline.query.flat import Condition
from pipeline.run import Runner
from warehouse.protocol import Row
from warehouse.translate import translate

EXTENT_SECONDS = 60


@dataclass(frozen=True)
class Extent:
    """The days that a table has rows for."""

    first: date | None
    last: date | None
    complete: date | None  # The last fully loaded day, if its card tells.
    read_at: float


_extents: WeakKeyDictionary[Knowledge, dict[str, Extent]] = WeakKeyDictionary()


def for_engine(select: exp.Query, knowledge: Knowledge) -> exp.Query:
    read = {table.name for table in select.find_all(exp.Table)}
    kinds = {
        name: kind
        for table in knowledge.tables.values()
        if table.node.name in read
        for name, kind in table.kinds.items()
    }
    return translate(select, knowledge.dialect, kinds)


@dataclass(frozen=True)
class Probes:
    context: Context
    runner: Runner

    async def extent(self, table: str, until: date) -> Extent:
        """Kept between questions, and read again only when one reaches past what is known."""
        kept = _extents.setdefault(self.context.knowledge, {})
        known = kept.get(table)
        sure_until = known and known.last and min(known.last, known.complete or known.last)
        if known and ((sure_until and until <= sure_until) or time.monotonic() - known.read_at < EXTENT_SECONDS):
            return known
        source = Source(self._scope(table))
        since = source.within([Period(known.last, date.max)]) if known and known.last else None
        [(first, last)] = await self._rows(
            source.select([exp.Min(this=source.time()), exp.Max(this=source.time())], [since])
        )
        complete: Any = self._scope(table).card.complete_until
        if isinstance(complete, str):
            complete = next((row[0] for row in await self._rows(card_sql(complete))), None)
        kept[table] = Extent((known and known.first) or _day(first), _day(last), _day(complete), time.monotonic())
        return kept[table]

    async def last_days(self, table: str, periods: Sequence[Period], grain: Grain | None) -> list[Period]:
        """Of a snapshot: the last day with data in each period, or in each week or month of them."""
        days = []
        for period in periods or [Period(date.min, date.max)]:
            source = Source(self._scope(table))
            select = source.select([exp.Max(this=source.time())], [source.within([period])])
            rows = await self._rows(select.group_by(source.moment(grain), copy=False) if grain else select)
            days += [day for (cell,) in rows if (day := _day(cell))]
        return [Period(day, day) for day in sorted(set(days))]

    async def exists(self, table: str, condition: Condition) -> bool:
        """Looks in the directory where there is one: a code may be real and have no rows in this table."""
        scope = self._scope(table)
        title = scope.column(condition.ref).title
        keys = (Ref(other, key) for other in scope.paths for key in scope.tables[other].card.key)
        home = next(
            (key for key in keys if key.name in scope.tables[key.table].columns and scope.column(key).title == title),
            None,
        )
        source = Source(self._scope(home.table if home else table))
        return bool(
            await self._rows(source.select([exp.Literal.number(1)], [source.holds(condition)]).limit(1, copy=False))
        )

    async def determines(self, table: str, condition: Condition, column: Ref, periods: Sequence[Period]) -> bool:
        """Whether the rows that pass a condition have one value in another column, as a town has one region."""
        scope = self._scope(table)
        source = Source(scope)
        first = replace(condition, values=condition.values[:1])
        where = [source.holds(first), source.within(periods) if scope.card.period == "required" else None]
        return (
            len(
                await self._rows(
                    source.select([source.column(column)], where).distinct(copy=False).limit(2, copy=False)
                )
            )
            == 1
        )

    async def splits(self, table: str, counted: exp.Expr, condition: Condition, periods: Sequence[Period]) -> bool:
        """Whether a counted thing can have rows on both sides of a condition, as a receipt has unlike goods."""
        source = Source(self._scope(table))
        side = exp.Case(
            ifs=[exp.If(this=source.holds(condition), true=exp.Literal.number(1))], default=exp.Literal.number(0)
        )
        thing = source.sql(counted, table)
        select = source.select([exp.Literal.number(1)], [source.within(periods), exp.not_(thing.is_(exp.null()))])
        both = exp.LT(this=exp.Min(this=side), expression=exp.Max(this=side.copy()))
        return bool(await self._rows(select.group_by(thing, copy=False).having(both, copy=False).limit(1, copy=False)))

    def _scope(self, table: str) -> Scope:
        return scope_of(self.context.knowledge, table)

    async def _rows(self, select: Any) -> Sequence[Row]:
        approved = approve(for_engine(select, self.context.knowledge), self.context.knowledge)
        return (await self.runner.fetch(approved, self.context, fresh=True)).rows


def _day(cell: object) -> date | None:
    return date.fromisoformat(str(cell)[:10]) if cell else None
