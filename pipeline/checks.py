"""Tries everything that the cards say on the warehouse, by the same way that a question takes."""

from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from math import isclose

from sqlglot import exp

from knowledge.cards import Finding, Join, Rollup
from knowledge.collisions import collisions
from knowledge.drift import drift
from knowledge.expressions import table_node
from knowledge.knowledge import Knowledge
from knowledge.tables import Ref, Table, card_sql
from pipeline.compiler.probes import for_engine
from pipeline.compiler.source import Source
from pipeline.gate import Refused, approve
from pipeline.link.scope import scope_of
from warehouse.fetch import fetch
from warehouse.protocol import Limits, QueryFailed, QueryTimedOut, ResultTooLarge, Row, Warehouse
from warehouse.translate import translate

TRIAL_ROWS = 10_000

Problem = tuple[str, bool] | None  # A cause, and whether it is fatal.


async def check(
    knowledge: Knowledge, warehouse: Warehouse, tables: Collection[str] | None = None, seconds: float = 60
) -> list[Finding]:
    """The findings in these cards, or in all. `knowledge` is the view with every right; `seconds` is for one query."""
    chosen = [table for name, table in knowledge.tables.items() if tables is None or name in tables]
    files = {table.card.file for table in chosen}
    findings = [it for it in collisions(knowledge.tables) if it.file in files or it.cause.endswith(tuple(files))]
    for table in chosen:
        findings += drift(table, knowledge.values)
        findings += [finding async for finding in _Trial(table, knowledge, warehouse, seconds).findings()]
    return sorted(findings, key=lambda finding: (finding.file, not finding.fatal))


def repeated_keys(table: exp.Table, key: Sequence[exp.Column]) -> exp.Select:
    """Gives a row if some value of the key stands in several rows. NULL joins nothing, so it may repeat."""
    filled = (exp.not_(column.is_(exp.null())) for column in key)
    groups = exp.select(*(column.copy() for column in key)).from_(table.copy()).where(*filled)
    return groups.group_by(*(column.copy() for column in key)).having(_count() > 1).limit(1)


@dataclass(frozen=True)
class _Trial:
    table: Table
    knowledge: Knowledge
    warehouse: Warehouse
    seconds: float

    async def findings(self) -> AsyncIterator[Finding]:
        for key, attempt in self._attempts():
            try:
                problem = await attempt()
            except (Refused, QueryFailed) as error:
                problem = str(error).partition("\n")[0], True
            except (QueryTimedOut, ResultTooLarge) as error:
                problem = f"could not be checked: {error}", False
            if problem:
                yield Finding(self.table.card.file, key, *problem)

    def _attempts(self) -> Iterator[tuple[str, Callable[[], Awaitable[Problem]]]]:
        card = self.table.card
        for name, column in self.table.columns.items():
            if column.sql:
                yield f"columns.{name}.sql", partial(self._computed, name)
        for name, metric in card.metrics.items():
            if metric.sql:  # A formula is arithmetic over metrics that are tried themselves.
                yield f"metrics.{name}", partial(self._metric, metric.sql)
        for name, named in card.filters.items():
            yield f"filters.{name}", partial(self._filter, named.sql)
        if card.key:
            yield "key", self._key
        for number, join in enumerate(card.joins):
            yield f"joins.{number}", partial(self._join, join)
        for number, example in enumerate(card.examples):
            yield f"examples.{number}", partial(self._example, example.sql)
        for number, rollup in enumerate(card.rollups):
            yield f"rollups.{number}", partial(self._rollup, rollup)
        if isinstance(card.complete_until, str):
            yield "complete_until", partial(self._last_day, card.complete_until)

    async def _computed(self, name: str) -> Problem:
        source = self._source()
        await self._on_first_rows(source.select([source.column(Ref(self.table.card.table, name))], []))
        return None

    async def _metric(self, sql: str) -> Problem:
        source = self._source()
        await self._on_first_rows(source.select([source.sql(card_sql(sql), self.table.card.table)], []))
        return None

    async def _filter(self, sql: str) -> Problem:
        source = self._source()
        await self._on_first_rows(source.select([_count()], [source.sql(card_sql(sql), self.table.card.table)]))
        return None

    async def _key(self) -> Problem:
        key = self.table.card.key
        if await self._rows(repeated_keys(self.table.node, [exp.column(name, quoted=True) for name in key])):
            return f"({', '.join(key)}) is not unique, so a join to this table would multiply rows", True
        return None

    async def _join(self, join: Join) -> Problem:
        ours = [exp.column(name, self.table.node.this, quoted=True) for name in join.pairs]
        theirs = [exp.column(name, "askmart_target", quoted=True) for name in join.pairs.values()]
        target = exp.alias_(self.knowledge.tables[join.table].node.copy(), "askmart_target", table=True, quoted=True)
        on = exp.and_(*(left.eq(right) for left, right in zip(ours, theirs, strict=True)))
        counts = exp.select(exp.Count(this=ours[0]), exp.Count(this=theirs[0])).from_(self.table.node.copy())
        [(tried, found)] = await self._on_first_rows(counts.join(target, on=on, join_type="left"))
        if found < tried:
            return f"{tried - found:,} of {tried:,} rows tried have no match in {join.table}", False
        return None

    async def _example(self, sql: str) -> Problem:
        return None if await self._rows(card_sql(sql)) else ("returns no rows", False)

    async def _last_day(self, sql: str) -> Problem:
        rows = await self._rows(card_sql(sql))
        is_day = len(rows) == 1 and len(rows[0]) == 1 and (rows[0][0] is None or hasattr(rows[0][0], "toordinal"))
        return None if is_day else ("should return one date", True)

    async def _rollup(self, rollup: Rollup) -> Problem:
        card, source, dialect = self.table.card, self._source(), self.warehouse.dialect
        pairs = {name: own for name in rollup.metrics if (own := card.metrics[name].sql)}
        if not pairs:
            return None
        [ours] = await self._rows(source.select([source.sql(card_sql(sql), card.table) for sql in pairs.values()], []))
        # A rollup has no card, so the gate would not let it through.
        totals = exp.select(*(card_sql(rollup.metrics[name]) for name in pairs)).from_(table_node(rollup.table))
        [theirs] = await self._fetch(translate(totals, dialect).sql(dialect))
        differing = [name for name, a, b in zip(pairs, ours, theirs, strict=True) if not _is_close(a, b)]
        return (f"its totals differ from the table's: {', '.join(differing)}", False) if differing else None

    def _source(self) -> Source:
        return Source(scope_of(self.knowledge, self.table.card.table))

    async def _on_first_rows(self, select: exp.Select) -> Sequence[Row]:
        node = self.table.node
        used = {column.name for column in select.find_all(exp.Column)}
        needed = [name for name in self.table.columns if name in used] or list(self.table.columns)[:1]
        head = exp.select(*(exp.column(name, quoted=True) for name in needed)).from_(node.copy()).limit(TRIAL_ROWS)
        return await self._rows(select.from_(head.subquery(exp.TableAlias(this=node.this.copy()))))

    async def _rows(self, select: exp.Expr) -> Sequence[Row]:
        assert isinstance(select, exp.Query)
        return await self._fetch(approve(for_engine(select, self.knowledge), self.knowledge).sql)

    async def _fetch(self, sql: str) -> Sequence[Row]:
        return (await fetch(self.warehouse, sql, Limits(seconds=self.seconds, rows=TRIAL_ROWS))).rows


def _count() -> exp.Count:
    return exp.Count(this=exp.Star())


def _is_close(one: float | None, other: float | None) -> bool:
    return one == other or (one is not None and other is not None and isclose(one, other, rel_tol=1e-9))
