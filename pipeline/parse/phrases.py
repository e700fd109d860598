"""The grammar's actions that build nouns, figures and parts."""

from dataclasses import replace
from typing import Any

from knowledge.morphology import words
from knowledge.period import distance_of, moved_back
from knowledge.tables import Ref
from pipeline.link.mentions import Kind, Mention
from pipeline.parse.clause import Clause, Limit, Noun
from pipeline.parse.conditions import calendar_key, holds, id_of
from pipeline.parse.problems import NotUnderstood, choose, require
from pipeline.parse.setting import Setting
from pipeline.parse.units import in_unit, is_count, is_in, is_tally
from pipeline.query import ColumnKey, Condition, Detail, Figure, Measure, TimeKey, Versus
from pipeline.query.keys import thing_of
from pipeline.query.targets import fact_of, is_plan, planned_columns

MEDIAN = 50
LARGEST_LOOSE_SIZE = 99
AGGREGATES: dict[Kind, Any] = {
    Kind.AVG: "avg", Kind.SUM: "sum", Kind.MEDIAN: "percentile",
    Kind.MAX: "max", Kind.HIGHEST: "max", Kind.MIN: "min", Kind.LOWEST: "min",
}  # fmt: skip


def listed(setting: Setting, items: tuple[object, ...] = (), **last: object) -> tuple[object, ...]:
    return (*items, *as_tuple(*last.values()))


def fill(setting: Setting, **slots: Any) -> Clause:
    return Clause(**{slot: as_tuple(value) for slot, value in slots.items()})


def as_tuple(value: Any) -> tuple[Any, ...]:
    return value if isinstance(value, tuple) else (value,)


def noun(setting: Setting, word: Mention) -> Noun:
    scope, tables = setting.scope, setting.scope.tables
    # A metric that goes by the noun's own name, as "Customers" does, is its count.
    named = (Measure(it.ref) for it in word.names if it.kind in ("counted", "metric") and it.ref.table == scope.table)
    own_count = next((it for it in named if it.is_count(setting.knowledge) or is_tally(it, setting.knowledge)), None)
    entities = [name.ref for name in word.names if name.kind == "entity" and name.ref.table in scope.paths]
    if word.kind in (Kind.DIMENSION, Kind.ID):
        return column_noun(setting, word, setting.column(word), own_count)
    if entities:
        entity = tables[entities[0].table].card.entities[entities[0].name]
        label = scope.column(Ref(entities[0].table, entity.name or entity.key))
        return column_noun(setting, word, label or Ref(entities[0].table, entity.key), own_count)
    require(any(name.ref == (scope.table, "") for name in word.names), word)
    return Noun(None, word, scope.table, is_row=True, count=own_count or setting.count_of(None))


def column_noun(setting: Setting, word: Mention, column: Ref, count: Measure | None = None) -> Noun:
    scope = setting.scope
    if not (found := scope.entity(column)):
        return Noun(ColumnKey(column), word, count=count or setting.count_of(column))
    table, entity = found
    key = scope.column(Ref(table, entity.key)) or column
    keyed = (Ref(it, own[0]) for it in scope.paths if len(own := scope.tables[it].card.key) == 1)
    directory = next((ref.table for ref in keyed if scope.column(ref) == key), None)
    return Noun(ColumnKey(column), word, directory or table, entity, bool(directory), count or setting.count_of(key))


def time_noun(setting: Setting, word: Mention) -> Noun:
    grain: Any = word.detail
    return Noun(calendar_key(grain, setting) if word.kind == Kind.CALENDAR else TimeKey(grain), word)


def code_of(setting: Setting, noun: Noun) -> Noun:
    column = id_of(noun.key.ref, setting) if isinstance(noun.key, ColumnKey) else None
    if not column:
        raise NotUnderstood(noun.word)
    return replace(noun, key=ColumnKey(column))


def counts(setting: Setting, word: Mention) -> Clause:
    """A metric that counts things, read as those things, so that a test can choose among them."""
    count = Measure(word.names[0].ref)
    require(word.names[0].kind == "metric" and count.is_count(setting.knowledge))
    keys = count.columns(setting.knowledge) or {
        Ref(count.ref.table, it) for it in setting.knowledge.tables[count.ref.table].card.key
    }
    require(len(keys) == 1)
    return Clause(counted=(column_noun(setting, replace(word, kind=Kind.ID), keys.pop()),))


def in_year(setting: Setting, word: Mention, year: Mention) -> Mention:
    require(word.period and year.period and year.period.grain == "year")
    assert word.period and year.period
    period = moved_back(word.period, distance_of("year", word.period.first.year - year.period.first.year))
    first = min(word, year, key=lambda it: it.start)
    return replace(first, period=period, detail="", traits=frozenset())


def every(setting: Setting, word: Mention) -> Clause:
    return Clause(each=(time_noun(setting, word),))


def per_one(setting: Setting, one: Mention, per: Noun) -> Clause:
    require(one.number == 1, one)
    return Clause(per=(per,))


def most_of(setting: Setting, word: Mention, things: Noun | Mention) -> Clause:
    if isinstance(things, Mention):
        require(len(things.text.split()) == 1)
        return Clause(ranks=(word,), by_figures=(events(setting),), where=(holds(setting, things),))
    if not things.count:
        raise NotUnderstood
    return Clause(ranks=(word,), by_figures=(things.count,))


def number_one(setting: Setting, word: Mention, noun: Noun, figure: Figure | None = None) -> Clause:
    require(word.number == 1, word)
    best, topics = replace(word, kind=Kind.BEST), (figure,) if figure else ()
    return Clause(ranks=(best,), size=(Limit(1, word),), subjects=(noun,), by_figures=topics)


def mismatch(setting: Setting, noun: Noun, word: Mention) -> Clause:
    return Clause(misfits=(noun.word, word))


def instead(setting: Setting, replaced: Condition, where: Condition) -> Clause:
    """ "Not Kazan, Tver" takes one back, while "not on promotion, Tver" excludes."""
    require(thing_of(replaced.key, setting.knowledge) == thing_of(where.key, setting.knowledge))
    return Clause(where=(where,))


def figure(setting: Setting, word: Mention) -> Figure:
    """A name that several tables have is this table's."""
    refs = [name.ref for name in word.names if name.kind in (word.kind, "counted")]
    if word.kind == Kind.MEASURE:
        refs = [own for ref in refs if (own := setting.scope.column(ref))] or refs
    refs = [ref for ref in refs if ref.table == setting.scope.table] or refs
    figures = [Detail(ref) if word.kind == Kind.MEASURE else Measure(ref) for ref in refs]
    return choose(word.text, {it.title(setting.words): it for it in figures}, setting.picks)


def aggregated(setting: Setting, how: Mention, figure: Figure, rows: Noun | None = None) -> Figure:
    if not isinstance(figure, Detail) or (rows and not (rows.is_row and rows.table == figure.ref.table)):
        raise NotUnderstood(how)
    return aggregate_of(figure, how)


def aggregate_of(column: Detail, how: Mention) -> Measure:
    return Measure(column.ref, AGGREGATES[how.kind], how.number or MEDIAN)


def percentile(setting: Setting, rank: Mention, word: Mention) -> Mention:
    """A median with another number."""
    digits = words(rank.text)[0]
    require(digits.isdecimal() and 0 < int(digits) < 100, rank)
    return replace(word, kind=Kind.MEDIAN, number=int(digits))


def events(setting: Setting) -> Figure:
    require(setting.scope.card.kind == "events")
    return setting.events


def actual(setting: Setting) -> Figure:
    """The metric that a plan is for."""
    knowledge = setting.knowledge
    plans = (Ref(table, name) for table, it in knowledge.tables.items() for name in it.card.metrics)
    facts = (fact for it in plans if (fact := fact_of(it, knowledge)) and setting.scope.table in (it.table, fact.table))
    return setting.either("figure", {it.title(setting.words): it for it in map(Measure, facts)})


def completion(setting: Setting, figure: Figure) -> Figure:
    """The percentage of a plan that is met: the card's own metric, or else the fact over the plan."""
    if is_completion(figure, setting):
        return figure
    if not isinstance(figure, Measure) or figure.how != "metric":
        raise NotUnderstood
    if not (fact := fact_of(figure.ref, setting.knowledge)):
        raise NotUnderstood
    planned = figure.columns(setting.knowledge)
    own = [it for it in setting.metrics if is_completion(it, setting) and planned <= it.columns(setting.knowledge)]
    return own[0] if len(own) == 1 else Versus(Measure(fact), figure, "share")


def own_completion(setting: Setting) -> Figure:
    """With no plan named, it is the percentage of a plan that the table itself has."""
    own = (it for it in setting.metrics if is_completion(it, setting))
    return setting.either("figure", {it.title(setting.words): it for it in own})


def summed(setting: Setting, figure: Figure) -> Figure:
    """ "The sum of losses" is the losses, but "the sum of tickets" is not their number."""
    require(not is_count(figure, setting.knowledge))
    return figure


def number_of(setting: Setting, figure: Figure) -> Figure:
    """ "The number of sales" may be the pieces sold, or the orders."""
    found = in_unit(figure, "piece", setting.knowledge) or in_unit(figure, "person", setting.knowledge)
    is_of_events = found != figure and [figure] == setting.metrics[:1] and setting.scope.card.period != "snapshot"
    choices = filter(None, [found, setting.events if is_of_events and setting.scope.card.kind == "events" else None])
    return setting.either("figure", {it.title(setting.words): it for it in choices})


def ratio(setting: Setting, figure: Figure, other: Figure | Mention, one: Mention | None = None) -> Figure:
    knowledge = setting.knowledge
    require(not one or one.number == 1)
    if isinstance(other, Mention):
        other = _size_in(other, setting)
    figure, other = (
        Measure(it.ref, "sum") if isinstance(it, Detail) and it.key.column(knowledge).aggregate == "sum" else it
        for it in (figure, other)
    )
    require(figure.is_zero_when_empty(knowledge) and other.is_additive(knowledge))
    return Versus(figure, other, "ratio")


def _size_in(unit: Mention, setting: Setting) -> Measure:
    """The metric, or else the column, that "per square metre" divides by."""
    knowledge, tables = setting.knowledge, setting.scope.paths
    metrics = [Measure(Ref(it, name)) for it in tables for name in knowledge.tables[it].card.metrics]
    columns = ((Ref(it, name), own) for it in tables for name, own in knowledge.tables[it].columns.items())
    sums = [Measure(ref, "sum") for ref, column in columns if column.role == "measure"]
    sized = [it for it in (*metrics, *sums) if it.is_additive(knowledge) and is_in(it, unit.detail, knowledge)]
    best = [it for it in sized if it in metrics] or sized
    return choose(unit.text, {it.title(setting.words): it for it in best}, setting.picks)


def percent_of(setting: Setting, figure: Figure, other: Figure) -> Figure:
    require(figure != other and figure.is_additive(setting.knowledge) and other.is_additive(setting.knowledge))
    return Versus(figure, other, "share")


def loose_size(setting: Setting, size: Limit) -> Clause:
    """A number that stands apart is the size of a top."""
    is_apart = "comma" in size.word.links_before or (setting.base and setting.base.top)
    require(is_apart and size.unit in ("", "piece", "person") and size.number <= LARGEST_LOOSE_SIZE)
    return Clause(size=(replace(size, unit=""),))


def is_completion(figure: Figure, setting: Setting) -> bool:
    knowledge = setting.knowledge
    if not isinstance(figure, Measure) or figure.unit(knowledge) != "%" or is_plan(figure, knowledge):
        return False
    return any(figure.columns(knowledge) & planned_columns(it.ref.table, knowledge) for it in figure.leaves(knowledge))
