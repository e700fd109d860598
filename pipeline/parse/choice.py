"""Which rows of the answer stay: tests, rankings, and counting the rows that pass."""

from dataclasses import replace
from typing import Any

from pipeline.link.calendar import YEARS
from pipeline.link.mentions import Kind, Mention
from pipeline.parse.clause import Clause, Limit, Peers, Test
from pipeline.parse.dates import move_to
from pipeline.parse.figures import is_one_figure, totalled
from pipeline.parse.phrases import AGGREGATES, MEDIAN
from pipeline.parse.problems import NotUnderstood, require
from pipeline.parse.setting import Setting
from pipeline.parse.units import in_unit, number_for
from pipeline.query import (
    Across,
    All,
    Detail,
    Figure,
    Key,
    Query,
    Set,
    Threshold,
    TimeKey,
    Top,
    Values,
    Versus,
    count_of_rows,
)
from pipeline.query.edits import OPPOSITES, Add, Flip

USUAL_TOP = 10
SORTING = (Kind.DESCENDING, Kind.ASCENDING)


def tested(query: Query, clause: Clause, setting: Setting) -> Query:
    way = _way_of_change(query, clause, setting)
    if way and (clause.subjects or clause.counted or clause.said(Kind.WHO)) and not clause.chooses_rows:
        return replace(query, keep=(Threshold(_focus(query, clause), ">" if way > 0 else "<", 0),))
    earlier, added = query.keep, []
    for test in clause.tests:
        if test.limit is None:  # "And below?"
            require(len(earlier) == 1 and test.figure is None)
            return replace(query, keep=(replace(earlier[0], operator=test.operator),))
        if isinstance(test.limit, Peers) and test.limit.noun and test.limit.noun.key:
            query = Add(test.limit.noun.key).applied(query, setting.knowledge)
        added.append(_threshold(test, way, query, clause, setting))
    kept = [old for old in earlier if all(old.figure != new.figure for new in added)]
    return replace(query, keep=(*kept, *added))


def _threshold(test: Test, way: int, query: Query, clause: Clause, setting: Setting) -> Threshold:
    knowledge, limit = setting.knowledge, test.limit
    own = test.figure and totalled(test.figure, query, clause, setting)
    around = (it for it in query.show if own and not test.is_absence and own in it.find_all(Figure))
    figure = next(around, own) or (query.keep[0].figure if len(query.keep) == 1 else _focus(query, clause))
    is_turned = test.quantity == "better" and not _is_higher_better(figure, setting)
    operator = OPPOSITES[test.operator] if is_turned else test.operator
    if isinstance(limit, Peers):
        return Threshold(figure, operator, _peers(limit, figure, query, setting))
    if not isinstance(limit, Limit):
        require(not _is_change(figure))
        require(
            not isinstance(limit, Set)
            or any(it != new and setting.is_same(it.key, new.key) for it in query.where for new in limit.conditions)
        )
        other: Any = move_to(limit, query, setting) if isinstance(limit, Mention) else limit
        require(other != figure)
        return Threshold(figure, operator, totalled(other, query, clause, setting))
    if test.whole:
        return Threshold(Versus(figure, test.whole, "share"), operator, limit.number)
    if not _is_change(figure):
        require(not test.is_change, limit.word)
        figure = (limit.unit == "piece" and in_unit(figure, "piece", knowledge)) or figure
        return Threshold(figure, operator, number_for(limit, figure, knowledge))
    # "Fell by more than 100" is about the change, and "fell below 100" is not.
    is_by = limit.word.links_before & {"onto", "by"} or limit.unit in ("percent", "points")
    require(is_by or not clause.said(Kind.CHANGE), limit.word)
    require(operator[0] == ">" or not clause.said(Kind.CHANGE), limit.word)
    number = limit.number if limit.unit == "points" else number_for(limit, figure, knowledge)
    if way < 0:
        return Threshold(figure, OPPOSITES[operator], -abs(number))
    return Threshold(figure, "beyond" if clause.said(Kind.CHANGE) and not way else operator, number)


def _peers(peers: Peers, figure: Figure, query: Query, setting: Setting) -> Figure | All:
    """The average of the rows. For a ratio, that is not the ratio over all of them, so the user may be asked."""
    require(query.by)
    # The whole company has no conditions, and only the user knows which of them to lift.
    require(not (peers.everywhere and query.where))
    unit, is_sum = query.by[-1:], figure.is_zero_when_empty(setting.knowledge)
    if not peers.how:
        require(not is_sum)
        return All(unit)
    across = Across(AGGREGATES[peers.how.kind], unit, figure, percentile=peers.how.number or MEDIAN)
    if is_sum or peers.how.kind == Kind.MEDIAN:
        return across
    choices: dict[str, Figure | All] = {setting.say("of_all_rows"): All(unit), across.title(setting.words): across}
    return setting.either("peers", choices)


def ranked(query: Query, clause: Clause, setting: Setting) -> Query:
    ranks = clause.ranks
    if clause.said(Kind.FLIP) and not ranks:
        return Flip().applied(query, setting.knowledge)
    if not (ranks or clause.size or clause.skip or clause.reach or clause.said(Kind.PARETO, Kind.ABC)):
        return query
    require(
        ranks or clause.by_figures or clause.each or clause.reach or query.top or clause.said(Kind.PARETO, Kind.ABC),
        *(it.word for it in clause.size),
    )
    figure = _ranked_figure(query, clause)
    ends = {_is_descending(word, figure, query, clause, setting) for word in ranks if _says_end(word)}
    require(len(ends) < 2 and not any("and" in it.links_before and it.kind not in SORTING for it in ranks[1:]), *ranks)
    require(not clause.reach or False not in ends, *ranks)
    way = _way_of_change(query, clause, setting)
    descending = ends.pop() if ends else query.top.descending if query.top and not way else way >= 0
    size, cut = _size(query, clause)
    per = _per(query, clause, setting) if size else ()
    skip = max((word.ordinal for word in clause.skip), default=1) - 1
    return replace(query, top=Top(figure, size, descending, per, cut, skip))


def _ranked_figure(query: Query, clause: Clause) -> Figure:
    if clause.said(Kind.PARETO, Kind.ABC):
        return query.measures[0]
    is_named = clause.named or clause.said(Kind.CHANGE) or clause.baselines
    if query.top and isinstance(query.top.by, Figure) and not is_named:
        return query.top.by
    figure = _focus(query, clause)
    # "The top 5 by revenue against last year" ranks the revenue, and "by growth" the change.
    return (
        figure.figure
        if isinstance(figure, Versus) and _is_change(figure) and clause.baselines and not clause.said(Kind.CHANGE)
        else figure
    )


def _says_end(word: Mention) -> bool:
    return word.kind != Kind.TOP and word.detail != "plain"


def _is_descending(word: Mention, figure: Figure, query: Query, clause: Clause, setting: Setting) -> bool:
    merit = word.detail if word.kind == Kind.DESCENDING else word.kind.value
    if merit in ("best", "worst"):
        return (merit == "best") == _is_higher_better(figure, setting)
    is_high, way = word.kind not in (Kind.LOWEST, Kind.MIN, Kind.ASCENDING), _way_of_change(query, clause, setting)
    require(is_high or not way, word)  # Those that "fell least" may or may not include those that grew.
    return is_high and way >= 0


def _size(query: Query, clause: Clause) -> tuple[float | None, Any]:
    sizes = {(it.number, it.unit) for it in (*clause.size, *clause.reach)}
    require(len(sizes) < 2 and all(unit in ("", "percent") for _, unit in sizes), *(it.word for it in clause.size))
    if sizes:
        require(clause.ranks or not clause.said(Kind.ADD))  # "Five more" are the next five.
        number, unit = sizes.pop()
        # "Top 550k" is an amount, and "the first 10 days" are no top.
        require(
            number not in YEARS
            and not (
                any(it.detail == "first" for it in clause.ranks) and isinstance(query.by[-1:] and query.by[-1], TimeKey)
            )
        )
        require(unit or clause.size[0].word.text.isalpha() or clause.size[0].word.text.isdecimal())
        return number, "reach" if clause.reach else "percent" if unit else "rows"
    if query.top and (query.top.size or not clause.subjects) and not (clause.subjects and _is_single(clause)):
        return query.top.size, query.top.cut
    if all(word.kind in SORTING for word in clause.ranks) and not clause.skip:
        return None, "rows"
    return 1 if clause.skip or _is_single(clause) else USUAL_TOP, "rows"


def _is_single(clause: Clause) -> bool:
    nouns = [noun.word for noun in clause.subjects]
    if clause.said(Kind.WHO, Kind.WHEN) and not any("plural" in it.traits and not it.links_before for it in nouns):
        return True
    if (
        clause.said(Kind.WHICH)
        and not nouns
        and any("verb" in it.links_before for it in clause.ranks if it.text.isascii())
    ):
        return not any("several" in it.links_before for it in clause.ranks)  # "Which is the highest?"
    telling = [*nouns, *(it for it in (*clause.said(Kind.WHICH), *clause.ranks) if not it.text.isascii())]
    if nouns and "plural" in nouns[0].traits:
        return False
    return any("singular" in it.traits for it in telling if it.kind != Kind.TOP or nouns) or any(
        it.kind in (Kind.MAX, Kind.MIN) for it in clause.ranks
    )


def _per(query: Query, clause: Clause, setting: Setting) -> tuple[Key, ...]:
    """Rows are ranked apart for every key but the one that is ranked."""
    require(len(clause.subjects) < 2, *(noun.word for noun in clause.subjects))
    if query.top and not clause.subjects and query.top.size:
        return query.top.per
    each = [noun.key for noun in clause.each if noun.word.kind != Kind.EVERY or clause.subjects]
    listed = [it.key for it in query.where if isinstance(it, Values)]
    named = [noun.key for noun in (*clause.subjects, *clause.counted)] or [TimeKey("day")] * bool(
        clause.said(Kind.WHEN)
    )
    free = [key for key in query.by if not setting.has_key(each, key)]
    own = [key for key in query.by if setting.has_key(named, key)] or [key for key in free if key not in listed] or free
    require(len(own) == 1)
    per = tuple(key for key in query.by if key != own[0])
    # "The top 5 stores by month" may be one five or a five for each month.
    is_sure = not any(
        isinstance(key, TimeKey)
        and not setting.has_key([it.key for it in clause.each if it.word.kind != Kind.EVERY], key)
        for key in per
    )
    return setting.either("per", {setting.say("top_per", keys=setting.words.titles(per)): per}, sure=is_sure)


def counted(query: Query, clause: Clause, setting: Setting) -> Query:
    """ "How many stores met the plan" is the list of those stores, counted."""
    key = clause.counted[0].key if clause.counted else None
    if query.top and is_one_figure(clause):
        figure, unit = query.show[0], query.by[-1:]
        total = Across("sum", unit, figure, query.keep, replace(query.top, per=()))
        return Query(
            (Versus(total, figure, "share") if clause.share else total,), query.by[:-1], query.when, query.where
        )
    if clause.counts_last_rows and query.by:
        key = query.by[-1]
        query = replace(query, keep=query.keep or (Threshold(count_of_rows(setting.scope.table), ">", 0),))
    elif not key and setting.base and clause.said(Kind.HOW_MUCH) and not clause.named and query.keep:
        key = query.by[-1]
    if not key or not (query.keep or query.top) or not setting.has_key(query.by, key):
        return query
    require(not clause.share and (not query.top or clause.reach))
    figure = query.show[0] if query.show else count_of_rows(setting.scope.table)
    count = Across("count", (key,), figure, query.keep, query.top and replace(query.top, per=()))
    return Query((count,), tuple(it for it in query.by if not setting.is_same(it, key)), query.when, query.where)


def _focus(query: Query, clause: Clause) -> Figure:
    """The figure that a ranking or a test is about."""
    if not query.show or (query.show[1:] and clause.figures[1:] and not clause.by_figures):
        raise NotUnderstood
    return query.show[0]


def _is_change(figure: Figure) -> bool:
    return isinstance(figure, Versus) and figure.how in ("change", "difference")


def _way_of_change(query: Query, clause: Clause, setting: Setting) -> int:
    """1 for growth, -1 for a fall, and 0 where the message does not say."""
    said = {word.detail for word in clause.said(Kind.CHANGE)} - {""}
    if not said or clause.explains_change or not query.show:
        return 0
    better = 1 if _is_higher_better(query.show[0], setting) else -1
    ways = {{"up": 1, "down": -1, "better": better, "worse": -better}[it] for it in said}
    require(len(ways) == 1, *clause.said(Kind.CHANGE))
    return ways.pop()


def _is_higher_better(figure: Figure, setting: Setting) -> bool:
    entries = [it.entry(setting.knowledge) for it in Query((figure,)).measures]
    entries += [it.key.column(setting.knowledge) for it in figure.find_all(Detail)]
    return not any(entry and entry.better == "lower" for entry in entries[:1])
