"""What a query shows: its measures, and the averages, shares and windows around them, innermost first."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from knowledge.morphology import lemmas
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import Kind, Mention
from pipeline.parse.clause import Clause, Limit, Peers
from pipeline.parse.phrases import AGGREGATES, MEDIAN, aggregate_of
from pipeline.parse.problems import choose, require
from pipeline.parse.setting import Setting
from pipeline.parse.units import MONEY, in_unit, is_in, may_be_in, sum_of_pieces
from pipeline.query import (
    Across,
    All,
    Band,
    ColumnKey,
    Condition,
    Detail,
    Figure,
    Key,
    Measure,
    Moving,
    Query,
    Running,
    TimeKey,
    Values,
    Versus,
)
from pipeline.query.edits import Add, Swap, edited
from pipeline.query.targets import is_plan

RELATIVE_UNITS = ("percent", "points", "absolute")
ABC_CUTS, ABC_CLASSES = (80, 95), ("A", "B", "C")


def shown(query: Query, clause: Clause, setting: Setting) -> Query:
    figures = [totalled(figure, query, clause, setting) for figure in _asked(query, clause, setting)]
    if not figures:
        return query
    if clause.said(Kind.ADD) or any(
        "and" in word.links_before and word.names for word in clause.words[1:2] if query.show
    ):
        return replace(query, show=tuple(dict.fromkeys((*query.show, *figures))))
    # Another figure in place of the only one keeps what was around it. A limit in the old one's units does not move.
    old = Query(query.show, top=query.top).measures
    if len(figures) == len(old) == 1 and isinstance(figures[0], Measure) and not _counts_units(query):
        swapped = Swap(old[0], figures[0]).applied(query, setting.knowledge)
        keep = (
            it if isinstance(it.limit, int | float) else new for it, new in zip(query.keep, swapped.keep, strict=True)
        )
        return replace(swapped, keep=tuple(keep))
    top = query.top and (replace(query.top, by=figures[0]) if isinstance(query.top.by, Figure) else query.top)
    return replace(query, show=tuple(figures), top=top if clause.by_figures else query.top)


def _counts_units(query: Query) -> bool:
    return any(isinstance(it, Across) and it.how == "count" for it in query.show)


def _asked(query: Query, clause: Clause, setting: Setting) -> list[Figure]:
    counts = [noun.count for noun in clause.counted if noun.count and not setting.has_key(query.by, noun.key)]
    named = list(dict.fromkeys((*clause.by_figures, *counts, *clause.figures)))
    # "How many receipts did we sell": the table's own verb adds nothing to another of its figures.
    is_covered = named or any(test.is_absence for test in clause.tests)
    acts = [it for it in clause.acts if it not in named and not (is_covered and [it] == setting.metrics[:1])]
    require(not (acts and named) or clause.ranks)
    require(len(clause.by_figures) < 2 or len(set(clause.by_figures)) == 1)
    require(not clause.by_figures or named == [clause.by_figures[0]] or clause.chooses_rows)
    if named or acts:
        require(not any(test.is_absence for test in clause.tests))
        return [*named, *acts]
    if query.show or any(it.figure or not _implies_figure(it.limit) for it in clause.tests):
        is_new = not query.show
        return list(dict.fromkeys(it.figure for it in clause.tests if it.figure and not it.is_absence and is_new))
    return _unnamed(query, clause, setting)


def _implies_figure(limit: object) -> bool:
    """ "Above the average" and "over $500" do, and "over 5" does not."""
    return isinstance(limit, Peers) or (isinstance(limit, Limit) and limit.unit in (*MONEY, "piece"))


def _unnamed(query: Query, clause: Clause, setting: Setting) -> list[Figure]:
    """With no figure named, it is the table's first metric, or its first in the unit that is named."""
    knowledge, metrics = setting.knowledge, setting.metrics
    if any(isinstance(it, Measure) and is_plan(it, knowledge) for it in clause.baselines):
        return []  # A plan brings its own fact.
    units = [unit for unit in map(unit_of, clause.units) if unit not in RELATIVE_UNITS]
    units += [it.limit.unit for it in clause.tests if isinstance(it.limit, Limit)]
    units += ["money"] * any(word.detail == "earn" for word in clause.said(Kind.HAPPEN))
    require(not any(noun.word.kind == Kind.METRIC for noun in clause.by))  # It is the figure: "the top 3 by customers".
    if units:
        fitting = [it for it in metrics if in_unit(it, units[0], knowledge) == it][:1]
        # A rating has no unit either, so only a sum is taken for money unasked.
        require(all(it.is_additive(knowledge) or is_in(it, units[0], knowledge) for it in fitting))
        if units[0] == "piece" and (pieces := sum_of_pieces(metrics, knowledge)):
            is_goods = clause.subjects or not any(word.kind == Kind.NUMBER_OF for word in clause.units)
            fitting = pieces if is_goods else [*pieces, setting.events]
        is_sure = not any(word.kind == Kind.SUM for word in clause.units) or fitting == metrics[:1]
        return [setting.either("figure", {it.title(setting.words): it for it in fitting}, sure=is_sure)]
    if (counted := _counted_or_first(clause, setting)) and not setting.base:
        return [counted]
    if clause.chooses_rows or clause.share or clause.summary or clause.said(Kind.CHANGE):
        require(not any(word.detail in ("money", "buy") for word in clause.said(Kind.HAPPEN)))
        require(metrics)
        return [*metrics[:1]]
    if clause.subjects or clause.dates or setting.base or not query.where:
        return []
    # "Theft in May" can only be about losses, while "dairy in May" may be about any table that has dairy.
    scopes = (knowledge.scope(name) for name, table in knowledge.tables.items() if table.card.kind == "events")
    facts = (scope for scope in scopes if not all(it.plan_of for it in scope.card.metrics.values()))
    tables = [scope for scope in facts if all(it.key.reaches(scope) for it in query.where)]
    require(setting.scope.card.period != "optional" or setting.scope.card.kind == "events")
    return [setting.either("figure", {it.title(setting.words): it for it in metrics[:1]}, sure=len(tables) == 1)]


def _counted_or_first(clause: Clause, setting: Setting) -> Figure | None:
    """ "How many reworks" counts events. "The share of reworks" and "how many thefts" may be about their amount too."""
    plurals = [it for it in clause.words if "plural" in it.traits and not it.links_before & {"by", "preposition"}]
    flag = next((word for word in plurals if word.kind in (Kind.FLAG, Kind.FILTER)), None)
    has_value = any(word.kind == Kind.VALUE for word in plurals)
    if setting.scope.card.kind != "events" or not setting.metrics or clause.said(Kind.HAPPEN):
        return None
    if clause.said(Kind.HOW_MUCH) and flag:
        # A flag may name what it is true of: "how many franchised stores".
        keys = [Ref(table, it.key) for table, it in setting.entities if lemmas(it.title) & lemmas(flag.text)]
        require(keys or len(flag.text.split()) == 1, flag)
        return setting.count_of(setting.scope.column(keys[0])) if keys else setting.events
    # Where each row is one event, "cancellations in May" may be their number as well.
    owners = {it.column.table for word in plurals for it in word.hits} | {
        it.ref.table for it in (flag.names if flag else ())
    }
    is_list = (clause.subjects or clause.dates) and not clause.chooses_rows
    has_two_figures = len(setting.scope.card.key) == 1 and setting.metrics[0] != setting.events
    names_events = has_two_figures and setting.scope.table in owners and not is_list
    if (clause.said(Kind.HOW_MUCH) and has_value) or (clause.share and flag) or names_events:
        return setting.either("figure", {it.title(setting.words): it for it in (setting.metrics[0], setting.events)})
    return None


def unit_of(word: Mention) -> str:
    return {Kind.SUM: "money", Kind.NUMBER_OF: "piece"}.get(word.kind, word.detail)


def totalled(figure: Figure, query: Query, clause: Clause, setting: Setting) -> Figure:
    """A measure column is totalled as its card says. A price or an age is shown for one row, or else asked about."""
    if not isinstance(figure, Detail) or (column := figure.key.column(setting.knowledge)).role != "measure":
        return figure
    if clause.summary and not clause.per:
        return aggregate_of(figure, clause.summary[0])
    if column.aggregate in ("sum", "avg") or clause.said(Kind.TOTAL, Kind.OVERALL):
        return Measure(figure.ref, "avg" if column.aggregate == "avg" else "sum")
    if names_rows(query, figure.ref.table, setting):
        return figure
    choices = (Measure(figure.ref, "avg"), Measure(figure.ref, "sum"))
    return choose(figure.title(setting.words), {it.title(setting.words): it for it in choices}, setting.picks)


def names_rows(query: Query, table: str, setting: Setting) -> bool:
    """Whether its keys or its conditions pick single rows of a table."""
    label, scope = setting.label_of(table), setting.knowledge.scope(table)
    keys = [*query.by, *(it.key for it in query.where if isinstance(it, Values) and not it.negated)]
    return bool(label) and any(
        isinstance(key, ColumnKey) and label and scope.entity(key.ref) == scope.entity(label.ref) for key in keys
    )


def converted(query: Query, clause: Clause, setting: Setting) -> Query:
    """ "In pieces" is the metric that tells the same in pieces."""
    if clause.counts_last_rows:
        return query
    words = [word for word in clause.units if unit_of(word) not in RELATIVE_UNITS]
    limits = [it.limit for it in clause.tests if isinstance(it.limit, Limit) and it.limit.unit == "piece"]
    units = list(dict.fromkeys([*map(unit_of, words), *(limit.unit for limit in limits if not clause.tests[0].figure)]))
    measures = [it for it in query.show if isinstance(it, Detail)] or Query(query.show).measures
    edits: list[Add | Swap] = []
    for at, unit in enumerate(units):
        pairs = [(old, new) for old in measures if (new := in_unit(old, unit, setting.knowledge))]
        plans = [it for it in clause.baselines if isinstance(it, Measure) and not measures]  # They bring their facts.
        is_met = any(may_be_in(it, unit, setting.knowledge) for it in plans)
        require(pairs or is_met or (clause.counted and unit == "piece"), *words)
        adds = at or (words and "and" in words[0].links_before) or clause.said(Kind.ADD)
        edits += [Add(new) if adds else Swap(old, new) for old, new in pairs]
    require(
        not query.keep
        or all(isinstance(it, Add) or it.old == it.new or not query.keep[0].limit or clause.tests for it in edits)
    )
    for edit in edits:
        query = edit.applied(query, setting.knowledge)
    return replace(query, show=tuple(dict.fromkeys(query.show)))


def summarised(query: Query, clause: Clause, setting: Setting) -> Query:
    """The average, median or extreme of a figure over days, stores or receipts."""
    if not (clause.summary or clause.per):
        return query
    require(len({word.kind for word in clause.summary}) < 2 and query.show, *clause.summary)
    how: Any = AGGREGATES[clause.summary[0].kind] if clause.summary else "avg"
    rank = next((word.number for word in clause.summary if word.number), MEDIAN)
    units = tuple(dict.fromkeys(noun.key for noun in clause.per if noun.key))
    require(len(units) == len({noun.key for noun in clause.per}))
    columns = [it for it in query.show if isinstance(it, Measure) and it.how in AGGREGATES.values()]
    if not units and len(columns) == len(query.show):
        return edited(query, (Swap(it, Measure(it.ref, how, rank)) for it in columns), setting.knowledge)
    if not units and setting.scope.card.period == "snapshot" and how == "avg":
        units = (TimeKey("day"),)
    require(units, *clause.summary)

    def across(figure: Figure) -> Figure:
        figure = figure.figure if isinstance(figure, Across) and figure.how != "count" else figure
        require(figure.is_zero_when_empty(setting.knowledge) or (clause.summary and how != "avg"))
        return Across(how, units, figure, percentile=rank)

    return wrapped(query, across)


def shared(query: Query, clause: Clause, setting: Setting) -> Query:
    is_percent = any(unit_of(word) == "percent" for word in clause.units) or clause.said(Kind.OF_TOTAL)
    is_change = clause.baselines or clause.said(Kind.CHANGE, Kind.COMPARE) or any(query.find_all(Versus, Condition))
    has_percent = any(it.unit(setting.knowledge) == "%" for it in query.show)
    # Beside a comparison, "per cent" is the unit of the change.
    if clause.share and is_change and not clause.parts:
        require(
            not lemmas(clause.share[0].text) & vocabulary().of_class("unit percent")
            or (setting.base is None and not clause.baselines + tuple(clause.said(Kind.CHANGE)))
        )
    is_limit = any(isinstance(it.limit, Limit) and it.limit.unit == "percent" and not it.whole for it in clause.tests)
    if not (clause.share or (is_percent and not (is_change or has_percent))) or (is_limit and has_percent):
        return query
    if is_one_figure(clause):
        return query
    whole = All(_parts(query, clause, setting))
    return wrapped(query, lambda figure: Versus(unwrapped(figure), whole, "share"))


def is_one_figure(clause: Clause) -> bool:
    """Whether the rows of a top are wanted together: "the share of the top 5", "total sales of the best three"."""
    words = [*clause.share, *clause.said(Kind.OVERALL, Kind.HOW_MUCH)]
    opens = any(it.start < rank.start and "by" not in it.links_before for it in words for rank in clause.ranks[:1])
    is_plain = not (clause.predicates or clause.parts or clause.each or clause.reach)
    return bool(clause.size and is_plain and (opens or clause.said(Kind.TOTAL)))


def _parts(query: Query, clause: Clause, setting: Setting) -> tuple[Key, ...]:
    """The keys that the whole is over: those named after "share of", or of the condition after the verb."""
    named, after_verb = (
        tuple(dict.fromkeys(it.key for it in slot if it.key)) for slot in (clause.parts, clause.predicates)
    )
    if named and after_verb and isinstance(clause.parts[0], Condition) and not clause.share[0].text.isascii():
        return setting.either(
            "share", {setting.say("share_of", what=setting.words.titles(it)): it for it in (named, after_verb)}
        )
    if after_verb or named:
        return after_verb or named
    wholes = [noun.key for noun in clause.each if "each" not in noun.word.links_before]  # "Within its division".
    keys = [key for key in query.by if not isinstance(key, TimeKey) and not setting.has_key(wholes, key)]
    conditions = [it.key for it in query.where if not setting.has_key(keys, it.key)]
    is_mix = not clause.share or clause.share[0].detail == "parts" or "preposition" in clause.share[0].links_before
    choices = (keys[-1:] if is_mix and keys else [*conditions, *keys]) or list(query.by)
    return (setting.either("share", {setting.say("share_of", what=it.title(setting.words)): it for it in choices}),)


def windowed(query: Query, clause: Clause, setting: Setting) -> Query:
    if clause.said(Kind.PARETO, Kind.ABC):
        require(len(query.show) == 1 and query.by)
        running = Running(Versus(unwrapped(query.show[0]), All(query.by[-1:]), "share"), "size")
        return replace(query, show=(Band(running, ABC_CUTS, ABC_CLASSES) if clause.said(Kind.ABC) else running,))
    if clause.said(Kind.MOVING):
        require(clause.window and TimeKey(clause.window_size[1]) in query.by, *clause.said(Kind.MOVING))
        averages = tuple(Moving(it, clause.window_size[0]) for it in query.show)
        return replace(query, show=averages if clause.tests or clause.ranks else (*query.show, *averages))
    return wrapped(query, Running) if clause.said(Kind.RUNNING) else query


def wrapped(query: Query, wrap: Callable[[Figure], Figure]) -> Query:
    require(query.show)
    return replace(query, show=tuple(dict.fromkeys(map(wrap, query.show))))


def unwrapped(figure: Figure, *hows: str) -> Figure:
    """A new share or comparison takes the place of the earlier one."""
    return figure.figure if isinstance(figure, Versus) and figure.how in (hows or ("share",)) else figure
