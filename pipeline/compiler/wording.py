"""A Query in the user's words: its column headings, and the line that says what was counted."""

from collections.abc import Iterator, Sequence

from knowledge.cards import Scalar
from knowledge.tables import Ref
from pipeline.compiler import nature
from pipeline.compiler.sentence import say
from pipeline.context import Context
from pipeline.link.scope import scope_of
from pipeline.period import Period
from pipeline.plan import Heading
from pipeline.present import formats
from pipeline.query.flat import Condition, Figure, Query

SIGNS = {">=": "≥", "<=": "≤"}


def summary(query: Query, context: Context, dates: Sequence[Period] | None = None) -> str:
    """`dates` are the days that were really read, where they are not the periods asked for."""
    return " · ".join(_parts(query, context, query.periods if dates is None else dates))


def headings(query: Query, context: Context) -> Iterator[Heading]:
    """One for each column that `sql.select_for` gives, in its order."""
    tables, language = context.knowledge.tables, context.language
    if query.grain:
        yield Heading(say(query.grain, language), "time", grain=query.grain)
    for ref in query.groups:
        column = tables[ref.table].columns[ref.name]
        yield Heading(column.title, "time" if column.role == "time" else "label", labels=labels_of(ref, context))
    for figure in query.figures:
        title, unit = figure_title(figure, context), nature.unit_of(figure, tables)
        over_days = query.grain and tables[figure.ref.table].card.period == "snapshot"
        additive = nature.is_additive(figure, tables) and not query.thresholds and not over_days
        if query.compared:
            names = (period_name(period, language) for period in query.periods)
            yield from (Heading(f"{title}, {name}", "figure", unit, additive=additive) for name in names)
            yield Heading(say("change", language), "change", say("points", language) if unit == "%" else unit)
            yield from [Heading(say("change_percent", language), "change", "%")] * (unit != "%")
        else:
            is_year = figure.aggregate in ("value", "min", "max") and nature.is_in(figure, "year", tables)
            part = next((c for c in query.conditions if c.ref == query.share and c.ref not in query.groups), None)
            title = f"{title} ({_condition(part, context)})" if part else title
            yield Heading(title, "label" if is_year else "figure", unit, additive=additive)
        if query.share:
            yield Heading(say("share", language), "figure", "%")


def figure_title(figure: Figure, context: Context) -> str:
    title = nature.thing_of(figure, context.knowledge.tables).title
    return title if figure.aggregate in ("metric", "value") else say(figure.aggregate, context.language, title=title)


def period_name(period: Period, language: str) -> str:
    return formats.moment(period.first, period.grain, language) if period.grain else formats.period(period, language)


def _parts(query: Query, context: Context, dates: Sequence[Period]) -> Iterator[str]:
    tables, language = context.knowledge.tables, context.language
    scope = scope_of(context.knowledge, query.table)
    yield ", ".join(figure_title(figure, context) for figure in query.figures) or scope.card.title
    conditioned = {condition.ref for condition in query.conditions if not condition.negated}
    splits = [scope.column(ref).title for ref in query.groups if ref not in conditioned]
    if splits := [*([say(query.grain, language)] if query.grain else []), *splits]:
        yield say("split_by", language, columns=", ".join(splits)) if query.figures else ", ".join(splits)
    for condition in query.conditions:
        text = _condition(condition, context)
        yield say("share_of", language, what=text) if condition.ref == query.share else text
    for threshold in query.thresholds:
        number = formats.number(threshold.number, nature.unit_of(threshold.figure, tables), language)
        yield f"{figure_title(threshold.figure, context)} {SIGNS.get(threshold.operator, threshold.operator)} {number}"
    if query.ranking and query.ranking.limit:
        end = "highest" if query.ranking.descending else "lowest"
        ranked = say(f"{end}_one" if query.ranking.limit == 1 else end, language, count=query.ranking.limit)
        yield f"{ranked} ({figure_title(query.ranking.by, context)})" if len(query.figures) > 1 else ranked
    days = (say("against", language) if query.compared else "; ").join(
        formats.period(period, language) for period in dates
    )
    time = query.time or (
        Ref(query.table, scope.card.time) if scope.card.period == "optional" and scope.card.time else None
    )
    if days:
        yield f"{scope.column(time).title}: {days}" if time else days
    elif time and query.figures and (query.grain or not nature.is_directory(query.table, tables)):
        yield f"{scope.column(time).title}: {say('all_time', language)}" if query.grain else say("all_time", language)


def _condition(condition: Condition, context: Context) -> str:
    thing = scope_of(context.knowledge, condition.ref.table).thing(condition.ref, condition.kind)
    text = thing.title if thing else condition.ref.name
    if condition.kind == "bound":
        text += f" {SIGNS.get(condition.operator, condition.operator)} {condition.values[0]:.15g}"
    elif condition.kind == "values":
        labels = labels_of(condition.ref, context)
        text += ": " + ", ".join(labels.get(value, str(value)) for value in condition.values if value is not None)
    return say("except", context.language, what=text) if condition.negated else text


def labels_of(ref: Ref, context: Context) -> dict[Scalar, str]:
    """Words for a flag, and for stored numbers that have aliases."""
    column = context.knowledge.tables[ref.table].columns[ref.name]
    if column.role == "flag":
        return {True: say("flag_on", context.language), False: say("flag_off", context.language)}
    return {value: said[0] for value, said in column.aliases.items() if said and not isinstance(value, str)}
