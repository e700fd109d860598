"""From a query to a plan: its SQL for this warehouse, with what only the data can tell."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.period import Period
from pipeline.query.align import aligned
from pipeline.query.check import all_reads, check, own_reads
from pipeline.query.figures.figure import Read
from pipeline.query.keys import is_of_period
from pipeline.query.loaded import BalanceDays, Loaded
from pipeline.query.moves import Back
from pipeline.query.normal import normalised
from pipeline.query.notes import notes_on_reading
from pipeline.query.probes import Probes, for_engine
from pipeline.query.query import Query
from pipeline.query.targets import is_plan, sets_plan_beside_fact
from pipeline.query.wording import Words
from pipeline.rollups import lower_with_rollups
from pipeline.turn.plan import Plan, Planner


async def plan_query(asked: Query, probes: Probes, planner: Planner = "compiler") -> Plan:
    """Raises Unfit."""
    knowledge, words = probes.context.knowledge, Words(probes.context.knowledge, probes.context.language)
    check(asked, knowledge)
    asked = normalised(asked, knowledge)
    loaded = await _loaded(asked, probes)
    query = aligned(asked, loaded, knowledge)
    tree, loaded = await lowered(query, loaded, probes)
    reads = own_reads(query, knowledge)
    days = _days_of_balances(reads, loaded, knowledge)
    return Plan(
        tree=tree,
        planner=planner,
        headings=tuple(words.headings(query)),
        counted=words.summary(query, days=days),
        periods=tuple(dict.fromkeys(_periods(reads, knowledge))),
        notes=await notes_on_reading(asked, query, loaded, probes, names_days=bool(days)),
        query=query,
        loaded=loaded,
        days=tuple(days),
    )


async def lowered(query: Query, loaded: Loaded, probes: Probes) -> tuple[exp.Query, Loaded]:
    """The SQL of a query that is checked, normalised and aligned, and `loaded` with the days of its balances."""
    knowledge = probes.context.knowledge
    wanted = dict.fromkeys(BalanceDays.of(read) for read in all_reads(query, knowledge) if read.is_balance(knowledge))
    loaded = replace(loaded, balance_days={days: await probes.balance_days(days) for days in wanted})
    return for_engine(await lower_with_rollups(query, loaded, probes.context, probes.runner), knowledge), loaded


async def _loaded(query: Query, probes: Probes) -> Loaded:
    """A table of rare events, such as refunds, is taken to be loaded as far as any other that is read with it."""
    knowledge, today = probes.context.knowledge, probes.context.today
    reads = [read for read in all_reads(query, knowledge) if read.is_dated and knowledge.scope(read.table).time]
    prorates = sets_plan_beside_fact(reads, knowledge)
    uses_days = any(read.frame.when.periods or any(map(is_of_period, read.frame.keys)) for read in reads)
    if not (uses_days or prorates or any(query.find_all(Back))):
        return Loaded(today)
    facts = [read for read in reads if not is_plan(read.figure, knowledge)]
    until = max((read.frame.when.span.last for read in reads), default=date.max)
    tables = dict.fromkeys(read.table for read in facts or reads)
    extents = [await probes.extent(table, until, of_plan=not facts) for table in tables]
    spans = [Period(extent.first, extent.last) for extent in extents if extent.first and extent.last]
    if not spans:
        return Loaded(today)
    first, last = min(span.first for span in spans), max(span.last for span in spans)
    if all(knowledge.tables[table].card.kind == "directory" for table in tables):
        last = max(last, today)  # The last store's opening is not the end of the data.
    ends = [last, *filter(None, (extent.complete for extent in extents)), *([today] if facts else [])]
    return Loaded(today, Period(first, last), min(ends), prorates)


def _days_of_balances(reads: Sequence[Read], loaded: Loaded, knowledge: Knowledge) -> list[Period]:
    """Where only balances are read, each on one day, the answer names those days in place of the periods."""
    dated = [read for read in reads if read.is_dated]
    if not all(read.is_balance(knowledge) and not read.frame.time_key for read in dated):
        return []
    found = [loaded.balance_days[BalanceDays.of(read)] for read in dated]
    return [Period(day, day) for day in dict.fromkeys(days[-1] for days in found)] if all(found) else []


def _periods(reads: Sequence[Read], knowledge: Knowledge) -> Iterator[tuple[str, Period]]:
    for read in reads:
        if not read.frame.when.column and not is_plan(read.figure, knowledge):
            yield from ((read.table, Period(period.first, period.last)) for period in read.frame.when.periods)
