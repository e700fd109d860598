"""Whether a card's SQL runs, and whether its key, joins and rollups hold."""

from collections.abc import Iterator, Sequence
from functools import partial
from math import isclose

from sqlglot import exp

from knowledge.cards import Join, Rollup
from knowledge.expressions import table_node
from knowledge.tables import card_sql
from pipeline.card_checks.facts import is_current
from pipeline.card_checks.trial import Attempt, Problem, Trial, count
from warehouse.translate import translate


def attempts(trial: Trial) -> Iterator[Attempt]:
    card = trial.table.card
    for name, column in trial.table.columns.items():
        if column.sql:
            key = "format" if column.format else "parts" if column.parts else "sql"
            yield f"columns.{name}.{key}", partial(_runs, trial, trial.select(trial.column(name)))
    for name, metric in card.metrics.items():
        if metric.sql:  # A formula is arithmetic over metrics that are tried themselves.
            yield f"metrics.{name}", partial(_runs, trial, trial.select(trial.sql(metric.sql)))
    for name, named in card.filters.items():
        yield f"filters.{name}", partial(_runs, trial, trial.select(count(), where=trial.sql(named.sql)))
    if card.key:
        yield "key", partial(_key, trial)
    for number, join in enumerate(card.joins):
        yield f"joins.{number}", partial(_join, trial, join)
    for number, example in enumerate(card.examples):
        yield f"examples.{number}", partial(_example, trial, example.sql)
    for number, rollup in enumerate(card.rollups):
        yield f"rollups.{number}", partial(_rollup, trial, rollup)
    if isinstance(card.complete_until, str):
        yield "complete_until", partial(_last_day, trial, card.complete_until)


def repeated_keys(table: exp.Table, key: Sequence[exp.Column]) -> exp.Select:
    """Gives a row if some value of the key stands in several rows. NULL joins nothing, so it may repeat."""
    filled = (exp.not_(column.is_(exp.null())) for column in key)
    groups = exp.select(*(column.copy() for column in key)).from_(table.copy()).where(*filled)
    return groups.group_by(*(column.copy() for column in key)).having(count() > 1).limit(1)


async def _runs(trial: Trial, select: exp.Select) -> Problem:
    await trial.first_rows(select)
    return None


async def _key(trial: Trial) -> Problem:
    card = trial.table.card
    repeated = repeated_keys(trial.table.node, [trial.column(name) for name in card.key])
    if await trial.rows(repeated.where(is_current(trial, card.versions) if card.versions else None)):
        among = " among the current versions" if card.versions else ""
        return f"({', '.join(card.key)}) is not unique{among}, so a join to this table would multiply rows", True
    return None


async def _join(trial: Trial, join: Join) -> Problem:
    target = trial.knowledge.tables[join.table]
    ours = [trial.column(name) for name in join.pairs]
    theirs = [exp.column(name, "askmart_target", quoted=True) for name in join.pairs.values()]
    node = exp.alias_(target.node.copy(), "askmart_target", table=True, quoted=True)
    on = exp.and_(*(left.eq(right) for left, right in zip(ours, theirs, strict=True)))
    counts = exp.select(exp.Count(this=ours[0]), exp.Count(this=theirs[0])).from_(trial.table.node.copy())
    [(tried, found)] = await trial.first_rows(counts.join(node, on=on, join_type="left"))
    if found < tried:
        return f"{tried - found:,} of {tried:,} rows tried have no match in {target.copy_of or join.table}", False
    return None


async def _example(trial: Trial, sql: str) -> Problem:
    return None if await trial.rows(card_sql(sql)) else ("returns no rows", False)


async def _last_day(trial: Trial, sql: str) -> Problem:
    rows = await trial.rows(card_sql(sql))
    is_day = len(rows) == 1 and len(rows[0]) == 1 and (rows[0][0] is None or hasattr(rows[0][0], "toordinal"))
    return None if is_day else ("should return one date", True)


async def _rollup(trial: Trial, rollup: Rollup) -> Problem:
    card, dialect = trial.table.card, trial.warehouse.dialect
    pairs = {name: own for name in rollup.metrics if (own := card.metrics[name].sql)}
    if not pairs:
        return None
    [ours] = await trial.rows(trial.select(*map(trial.sql, pairs.values())))
    # A rollup has no card, so the gate would not let it through.
    totals = exp.select(*(card_sql(rollup.metrics[name]) for name in pairs)).from_(table_node(rollup.table))
    [theirs] = await trial.fetch(translate(totals, dialect).sql(dialect))
    differing = [name for name, a, b in zip(pairs, ours, theirs, strict=True) if not _is_close(a, b)]
    return (f"its totals differ from the table's: {', '.join(differing)}", False) if differing else None


def _is_close(one: float | None, other: float | None) -> bool:
    return one == other or (one is not None and other is not None and isclose(one, other, rel_tol=1e-9))
