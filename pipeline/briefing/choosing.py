"""What a report is about, by the cards alone: its metrics, their plans, and the breakdowns worth a look."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta

from knowledge.knowledge import Knowledge
from knowledge.scope import Scope
from knowledge.tables import Ref, without_copies
from pipeline.query import ColumnKey, Condition, Measure, Query, Running, TimeKey, Values, count_of_rows, fits
from pipeline.query.targets import fact_of, planned_columns
from pipeline.rollups import is_rolled_up

FIRST_FEW = 4
MOST_KEY_METRICS = 6
MOST_MEMBERS = 500
MOST_BREAKDOWNS = 3
SMALL_TABLE = 5_000_000  # Rows.

Levels = tuple[ColumnKey, ...]  # From coarse to fine.


@dataclass(frozen=True)
class Planned:
    fact: Measure
    plan: Measure

    @property
    def figures(self) -> tuple[Measure, Measure]:
        return self.fact, self.plan


def metrics_by_table(knowledge: Knowledge) -> list[list[Measure]]:
    """The main table first: one of events with dates, and among those the one that is described most fully."""

    def rank(table: str) -> tuple[int, ...]:
        card = knowledge.tables[table].card
        has_key_metrics = any(metric.key_metric for metric in card.metrics.values())
        is_flow = is_dated(table, knowledge) and card.period != "snapshot"
        return has_key_metrics, is_flow, is_dated(table, knowledge), len(_facts(table, knowledge)), len(card.columns)

    tables = sorted(without_copies(knowledge.tables), key=rank, reverse=True)
    return [_facts(table, knowledge) or [count_of_rows(table)] for table in tables]


def key_metrics(where: tuple[Condition, ...], knowledge: Knowledge) -> list[Measure]:
    """Those that the cards mark, or else the main table's first few. The first of them leads the briefing."""
    tables = metrics_by_table(knowledge)

    def fitting(metrics: Sequence[Measure]) -> list[Measure]:
        return [metric for metric in metrics if fits(Query((metric,), where=where), knowledge)]

    if marked := fitting([metric for own in tables for metric in own if _is_marked(metric, knowledge)]):
        return marked[:MOST_KEY_METRICS]
    own = next(filter(None, map(fitting, tables)), [])
    if own and _keeps_to_rollup(Query((own[0],), where=where), knowledge):
        own = [metric for metric in own if is_rolled_up(Query((metric,), where=where), knowledge)]
    return own[:FIRST_FEW]


def plans(knowledge: Knowledge) -> list[Planned]:
    refs = (
        Ref(name, metric) for name, table in without_copies(knowledge.tables).items() for metric in table.card.metrics
    )
    pairs = ((fact_of(ref, knowledge), ref) for ref in refs)
    return [Planned(Measure(fact), Measure(plan)) for fact, plan in pairs if fact and is_dated(plan.table, knowledge)]


def breakdowns(query: Query, knowledge: Knowledge) -> list[Levels]:
    """The levels of each hierarchy below what the query is narrowed to, and then the other columns one by one."""
    scope = knowledge.scope(query.frame(knowledge).home)
    named = (it.key for it in query.where if isinstance(it, Values) and len(it.values) == 1 and not it.negated)
    fixed = {scope.column(key.ref) for key in named if isinstance(key, ColumnKey)}
    columns = (scope.column(Ref(table, name)) for table in scope.paths for name in scope.tables[table].columns)
    keeps_to_rollup = _keeps_to_rollup(query, knowledge)

    def is_useful(key: ColumnKey) -> bool:
        if not 1 < len(knowledge.values.of(key.ref)) <= MOST_MEMBERS or key.column(knowledge).calendar:
            return False
        if any(ref and _is_finer(ref, key.ref, scope, knowledge) for ref in fixed):
            return False
        split = replace(query, by=(key,))
        return fits(split, knowledge) and (not keeps_to_rollup or is_rolled_up(split, knowledge))

    found: list[Levels] = []
    seen: set[Ref] = set()
    for chain in (*scope.hierarchies, *([ref] for ref in (*scope.prefer, *filter(None, columns)))):
        below = chain[max((at + 1 for at, ref in enumerate(chain) if ref in fixed), default=0) :]
        levels = tuple(filter(is_useful, (ColumnKey(ref) for ref in below if ref not in seen)))
        found += [levels] if levels else []
        seen.update(chain)
        if len(found) == MOST_BREAKDOWNS:
            break
    return found


def is_dated(table: str, knowledge: Knowledge) -> bool:
    """The date of a directory, such as a store's opening, is not one to report by."""
    scope = knowledge.scope(table)
    return bool(scope.time) and scope.card.kind != "directory"


def is_balance(metric: Measure, knowledge: Knowledge) -> bool:
    return any(leaf.is_balance(leaf.ref.table, knowledge) for leaf in metric.leaves(knowledge))


def adds_up_by_day(metric: Measure, knowledge: Knowledge) -> bool:
    """True of a sum or a count of orders, and not of a ratio, a balance or a count of customers."""
    running = Query((Running(metric),), (TimeKey("day"),))
    is_flow = is_dated(metric.ref.table, knowledge) and not is_balance(metric, knowledge)
    return is_flow and metric.is_zero_when_empty(knowledge) and fits(running, knowledge)


def earliest_day(metric: Measure, last: date, knowledge: Knowledge) -> date:
    """How far back its history may be read unasked, where the card limits the days of a scan."""
    limit = knowledge.tables[metric.ref.table].card.max_days
    return last - timedelta(days=limit - 1) if limit else date.min


def reads_plan(metric: Measure, knowledge: Knowledge) -> bool:
    """True of a plan, and of what is worked out from one, such as its completion."""
    return any(column in planned_columns(column.table, knowledge) for column in metric.columns(knowledge))


def _facts(table: str, knowledge: Knowledge) -> list[Measure]:
    metrics = (Measure(Ref(table, name)) for name in knowledge.tables[table].card.metrics)
    return [metric for metric in metrics if _is_marked(metric, knowledge) or not reads_plan(metric, knowledge)]


def _is_marked(metric: Measure, knowledge: Knowledge) -> bool:
    return metric.how == "metric" and knowledge.tables[metric.ref.table].card.metrics[metric.ref.name].key_metric


def _keeps_to_rollup(query: Query, knowledge: Knowledge) -> bool:
    """A table that has a rollup is scanned only for what is asked, unless it is known to be small."""
    table = query.frame(knowledge).home
    counts = (knowledge.values.of(Ref(table, name)) for name in knowledge.tables[table].columns)
    rows = sum(min(filter(None, counts), key=len, default={}).values())
    return not 0 < rows <= SMALL_TABLE and is_rolled_up(query, knowledge)


def _is_finer(one: Ref, other: Ref, scope: Scope, knowledge: Knowledge) -> bool:
    """Of two columns that describe one thing, the one with more values or an id: a town or a store, beside a region."""
    directories = (knowledge.scope(table) for table in scope.paths if knowledge.tables[table].card.kind == "directory")
    own, theirs = len(knowledge.values.of(one)), len(knowledge.values.of(other))
    return (not own or own >= theirs) and any(it.column(one) and it.column(other) for it in directories)
