"""From a Query to a Plan, with what only the data can tell."""

from dataclasses import replace

from sqlglot import exp

from pipeline.compiler import nature
from pipeline.compiler.layout import laid_out
from pipeline.compiler.probes import Probes, for_engine
from pipeline.compiler.problems import NotUnderstood, Unanswerable
from pipeline.compiler.sense import is_timeless
from pipeline.compiler.sentence import say
from pipeline.compiler.sql import cells_of, periods_of, select_for
from pipeline.compiler.wording import headings, summary
from pipeline.link.scope import scope_of
from pipeline.period import Period
from pipeline.plan import Plan
from pipeline.query.flat import Query
from warehouse.protocol import Result


async def plan_query(asked: Query, probes: Probes) -> Plan:
    context, knowledge = probes.context, probes.context.knowledge
    query = laid_out(asked, knowledge)
    read = dict.fromkeys((cell.figure.ref.table, cell.period) for cell in cells_of(query, knowledge)) or {
        (query.table, 0): None
    }
    dated = [(table, at) for table, at in read if not is_timeless(table, query, knowledge)]
    days = {}
    for table, at in dated:
        if knowledge.tables[table].card.period == "snapshot" and query.grain != "day":
            periods = periods_of(query, at)
            days[table, at] = (await probes.last_days(table, periods, query.grain))[0 if query.grain else -1 :]
    await _refuse_doubtful_absence(query, probes)

    only_days = len(days) == len(dated) > 0 and all(days.values()) and not query.grain
    shown = list(dict.fromkeys(day for found in days.values() for day in found)) if only_days else None
    return Plan(
        tree=for_engine(select_for(query, knowledge, days), knowledge),
        planner="compiler",
        headings=tuple(headings(replace(query, periods=tuple(shown)) if shown and len(shown) == 2 else query, context)),
        counted=summary(query, context, shown),
        periods=() if query.time else tuple((table, period) for table, at in dated for period in periods_of(query, at)),
        notes=(say("last_days", context.language),) if days and not only_days and any(days.values()) else (),
    )


async def without_replaced(query: Query, base: Query, probes: Probes) -> Query:
    """«А в Татарстане?» after «в Самаре» replaces the town, although it is another column. A brand would stay."""
    values = [condition for condition in query.conditions if condition.kind == "values" and not condition.negated]
    scope = scope_of(probes.context.knowledge, query.table)
    earlier = {(scope.own(old.ref), old.values) for old in base.conditions}
    inherited = [condition for condition in values if (condition.ref, condition.values) in earlier]
    for old in inherited:
        for new in (condition for condition in values if condition not in inherited):
            for condition, other in ((old, new), (new, old)):
                if old in query.conditions and await probes.determines(
                    query.table, condition, other.ref, query.periods
                ):
                    kept = tuple(condition for condition in query.conditions if condition != old)
                    query = replace(query, conditions=kept, share=new.ref if query.share == old.ref else query.share)
    return query


async def refuse_unknown_codes(query: Query, result: Result, probes: Probes) -> None:
    """Ids are not indexed, so one is looked up when the result does not show that it exists."""
    scope = scope_of(probes.context.knowledge, query.table)
    figures = [cell for row in result.rows[:1] for cell in row]
    for condition in query.conditions:
        if condition.kind != "values" or scope.column(condition.ref).role != "id":
            continue
        if len(condition.values) == 1 and not condition.negated and not query.share and any(figures):
            continue
        for code in condition.values:
            if not await probes.exists(query.table, replace(condition, values=(code,), negated=False)):
                column = scope.column(condition.ref).title
                raise Unanswerable(say("no_such_code", probes.context.language, column=column, code=code))


async def _refuse_doubtful_absence(query: Query, probes: Probes) -> None:
    """«Чеки без алкоголя» are those with none of it, which leaving out some of their rows does not count."""
    tables = probes.context.knowledge.tables
    for condition in (condition for condition in query.conditions if condition.lacking):
        for figure in (figure for figure in query.figures if nature.is_distinct(figure, tables)):
            counted = nature.expression(figure, tables).find(exp.Column)
            periods: tuple[Period, ...] = query.periods
            if counted and await probes.splits(figure.ref.table, counted.copy(), condition, periods):
                raise NotUnderstood
