"""The buttons under an answer. Each holds an edit of its query, which has been checked to fit."""

from knowledge.period import Period, distance_of, moved_back
from knowledge.scope import Scope
from pipeline.language.formats import period_name
from pipeline.language.inflection import capitalised
from pipeline.language.texts import Texts
from pipeline.present.suggestions import by
from pipeline.query import Back, ColumnKey, Measure, Query, Threshold, TimeKey, Versus, When, count_of_rows, fits
from pipeline.query.edits import Add, Edit, Put, edited
from pipeline.query.probes import Probes
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from pipeline.turn.reply import Option

LONGEST_DAILY = 62

say = Texts("pipeline.stages")


async def next_steps(query: Query, probes: Probes) -> tuple[Option, ...]:
    """By day, by the next level down, against last year, and why."""
    knowledge, language = probes.context.knowledge, probes.context.language
    if not query.show:
        return ()
    frame = query.frame(knowledge)
    scope, period = knowledge.scope(frame.home), query.when.span
    is_dated = len(query.when.periods) == 1 and not period.is_open and not query.when.column
    is_measured = all(isinstance(figure, Measure) for figure in query.show)
    steps: dict[str, Edit] = {}
    if not frame.time_key and not query.keep and (level := next_level(query, scope)):
        steps[by(level.column(knowledge), language)] = Put("by", (level,))
    if is_dated and is_measured and scope.time and period.first.year > 1:
        began = (await probes.extent(frame.home, period.first)).first
        if began and began <= moved_back(period, distance_of("year")).first:
            compared = tuple(Versus(figure, Back(1, "year")) for figure in query.show)
            steps[say("against_last_year", language)] = Put("show", compared)
    options = [Option(label, label, (edit,)) for label, edit in steps.items()]
    options = [option for option in options if fits(edited(query, option.edits, knowledge), knowledge)]
    if is_dated and query.measures and len(query.by) < 2:
        options.append(Option(say("why", language), say("why", language)))
    return (*over_time(query, probes.context), *options)


def over_time(query: Query, context: Context) -> tuple[Option, ...]:
    """A total by day, or by month if its period is long."""
    period = query.when.span
    if query.by or len(query.when.periods) != 1 or period.is_open or period.days == 1:
        return ()
    key = TimeKey("day" if period.days <= LONGEST_DAILY else "month")
    label, edit = say(f"by_{key.grain}", context.language), Put("by", (key,))
    return (Option(label, label, (edit,)),) if fits(edit.applied(query, context.knowledge), context.knowledge) else ()


def to_period(query: Query, period: Period, context: Context) -> Option:
    label = capitalised(period_name(period, context.language))
    return Option(label, label, (Put("when", When((period,), query.when.column)),))


def only_with_rows(query: Query, context: Context) -> Option:
    """Ranks again without the members that are at zero for want of rows."""
    label = Words(context.knowledge, context.language).say("only_with_rows")
    return Option(label, label, (Add(Threshold(count_of_rows(query.frame(context.knowledge).home), ">", 0)),))


def next_level(query: Query, scope: Scope) -> ColumnKey | None:
    """The column below the finest one that the query already has, in a hierarchy that it uses."""
    keys = (*query.by, *(condition.key for condition in query.where if not condition.negated))
    used = {scope.column(key.ref) for key in keys if isinstance(key, ColumnKey)}
    chains = [chain for chain in scope.hierarchies if not used or not used.isdisjoint(chain)]
    below = (chain[max((at + 1 for at, ref in enumerate(chain) if ref in used), default=0) :][:1] for chain in chains)
    found = (ref for refs in (*below, scope.prefer) for ref in refs if ref not in used)
    return next(map(ColumnKey, found), None)
