"""What only the data can tell the rules."""

from dataclasses import replace

from sqlglot import exp

from pipeline.compiler import nature
from pipeline.compiler.problems import NotUnderstood
from pipeline.link.scope import scope_of
from pipeline.query import ColumnKey, When
from pipeline.query.flat import Query
from pipeline.query.frame import Frame
from pipeline.query.probes import Probes
from pipeline.query.released import _condition
from pipeline.query.sql import trees


async def without_replaced(query: Query, base: Query, probes: Probes) -> Query:
    """«А в Татарстане?» after «в Самаре» replaces the town, although it is another column. A brand would stay."""
    values = [condition for condition in query.conditions if condition.kind == "values" and not condition.negated]
    scope = scope_of(probes.context.knowledge, query.table)
    when = When(query.periods if scope.card.period == "required" else ())
    earlier = {(scope.own(old.ref), old.values) for old in base.conditions}
    inherited = [condition for condition in values if (condition.ref, condition.values) in earlier]
    for old in inherited:
        for new in (condition for condition in values if condition not in inherited):
            for condition, other in ((old, new), (new, old)):
                first = _condition(replace(condition, values=condition.values[:1]))
                found = await probes.values(query.table, ColumnKey(other.ref), [first], when, 2)
                if old in query.conditions and len(found) == 1:
                    kept = tuple(condition for condition in query.conditions if condition != old)
                    query = replace(query, conditions=kept, share=new.ref if query.share == old.ref else query.share)
    return query


async def refuse_doubtful_absence(query: Query, probes: Probes) -> None:
    """«Чеки без алкоголя» are those with none of it, which leaving out some of their rows does not count."""
    tables = probes.context.knowledge.tables
    for condition in (condition for condition in query.conditions if condition.lacking):
        for figure in (figure for figure in query.figures if nature.is_distinct(figure, tables)):
            if counted := nature.expression(figure, tables).find(exp.Column):
                source = probes.source(figure.ref.table, Frame(when=When(query.periods)))
                side = trees.as_number(_condition(condition).sql(source))
                thing = source.card_sql(counted.copy(), figure.ref.table)
                select = source.select([trees.number(1)], [*source.in_period(), trees.is_known(thing.copy())])
                both = exp.LT(this=exp.Min(this=side), expression=exp.Max(this=side.copy()))
                if await probes.rows(select.group_by(thing).having(both).limit(1)):
                    raise NotUnderstood
