"""The conditions and the keys of a query."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from knowledge.period import Grain
from pipeline.link.mentions import Kind
from pipeline.parse.clause import Clause, Noun
from pipeline.parse.problems import NotUnderstood, require
from pipeline.parse.setting import Setting
from pipeline.query import All, At, Condition, Figure, In, Key, Query, TimeKey, Values
from pipeline.query.edits import Add, Remove, Swap, These, edited

LONGEST_SERIES: dict[Grain, int] = {"day": 62, "month": 1900}  # In days.


def taken_back(query: Query, clause: Clause, setting: Setting) -> Query:
    """ "Remove Tver" lifts that condition, or leaves Tver out where there is none."""
    for thing in clause.removed:
        node = thing.key if isinstance(thing, Noun) else thing
        key = node.key if isinstance(node, Condition) else node
        held = [it for it in query.where if isinstance(key, Key) and setting.is_same(it.key, key)]
        if isinstance(node, Values) and held and isinstance(held[0], Values) and set(node.values) < set(held[0].values):
            edit: Add | Remove = Add(
                replace(held[0], values=tuple(it for it in held[0].values if it not in node.values))
            )
        elif held and (not isinstance(node, Values) or replace(held[0], key=node.key, negated=False) == node):
            edit = Remove(held[0])
        elif isinstance(node, Condition):
            edit = Add(replace(node, negated=True))
        else:
            require(node in query.show or (isinstance(node, Key) and setting.has_key(query.by, node)))
            assert isinstance(node, Figure | Key)
            edit = Remove(node)
        query = edit.applied(query, setting.knowledge)
    return query


def pointed_at(query: Query, clause: Clause, setting: Setting) -> Query:
    """ "These" and "the first" are rows of the last answer. They become a set, which holds whatever else changes."""
    if not (clause.these or clause.said(Kind.THESE)):
        return query
    require(setting.base, *clause.said(Kind.THESE))
    if clause.counts_last_rows:
        return query
    for word in (it for it in clause.said(Kind.THESE) if it.detail == "row"):
        if not (query.top and query.top.is_plain_limit):
            raise NotUnderstood(word)
        query = replace(query, top=replace(query.top, size=1, skip=query.top.skip + word.ordinal - 1))
    named = [noun.key for noun in clause.these if noun.key]
    require(all(setting.has_key([*query.by, *(it.key for it in query.where)], key) for key in named))
    if not query.by or not (query.keep or (query.top and query.top.size)):
        return query
    per = query.top.per if query.top else ()
    keys = [key for key in query.by if key not in per and key not in _implied(query)]
    require(len(keys) == 1 and not per, *clause.said(Kind.THESE))
    is_single = query.top and query.top.size == 1
    inside = These(keys[0]).applied(query, setting.knowledge)
    moves_on = clause.subjects or (is_single and (clause.by or clause.each))
    return replace(inside, by=()) if moves_on else inside


def narrowed(query: Query, clause: Clause, setting: Setting) -> Query:
    is_grand_total = any(not it.detail for it in clause.said(Kind.TOTAL)) and not query.by and len(clause.words) < 3
    if clause.said(Kind.EVERYWHERE) or is_grand_total:
        query = _widened(query, clause, setting)
    for condition in _merged((*clause.where, *clause.lacking), setting):
        earlier = [it for it in query.where if clause.said(Kind.ADD) and setting.is_same(it.key, condition.key)]
        query = _with_share_of(condition, query, clause, setting)
        query = Add(_merged([*earlier, condition], setting)[-1]).applied(query, setting.knowledge)
    for old in (it for it in clause.replaced if isinstance(it, Noun) and not setting.has_key(query.by, it.key)):
        # "The cluster, not the city" needs the value said again, as the columns need not spell it alike.
        require(clause.where or not setting.has_key((it.key for it in query.where), old.key), old.word)
        query = replace(query, where=tuple(it for it in query.where if not setting.has_key([it.key], old.key)))
    gone = (Remove(it) for it in clause.replaced if isinstance(it, Condition) and it not in clause.where)
    return edited(query, gone, setting.knowledge)


def _merged(conditions: Iterable[Condition], setting: Setting) -> list[Condition]:
    """Values of one column make one list."""
    merged: list[Condition] = []
    for new in dict.fromkeys(conditions):
        for at, old in enumerate(merged):
            if isinstance(old, Values) and isinstance(new, Values) and setting.is_same(old.key, new.key):
                require(old.negated == new.negated)
                merged[at] = replace(old, values=tuple(dict.fromkeys((*old.values, *new.values))))
                break
        else:
            require(replace(new, negated=not new.negated) not in merged)
            merged.append(new)
    return merged


def _widened(query: Query, clause: Clause, setting: Setting) -> Query:
    """ "For the whole company" lifts a condition. Where there are several, the user says which."""
    if not query.where:
        return query
    lifted = (Remove(it).applied(query, setting.knowledge) for it in query.where)
    return setting.one_of("lifted", dict.fromkeys([*lifted, replace(query, where=())]))


def _with_share_of(new: Condition, query: Query, clause: Clause, setting: Setting) -> Query:
    """After "the share of tea", "and of imports?" asks for another share, while "and in Tver?" narrows that one."""
    parts = [key for whole in query.find_all(All, skipping=Condition) for key in whole.keys if key not in query.by]
    narrows = clause.said(Kind.ONLY) or any(
        word.links_before & {"preposition", "by"} for word in clause.words if word.hits
    )
    if len(parts) != 1 or narrows or new.negated:
        return query
    query = replace(query, where=tuple(it for it in query.where if it.key != parts[0]))
    return Swap(parts[0], new.key).applied(query, setting.knowledge)


def split(query: Query, clause: Clause, setting: Setting) -> Query:
    """Adds the keys. What is ranked or counted comes last."""
    is_total = clause.said(Kind.TOTAL) or (clause.said(Kind.OVERALL) and not clause.by + clause.each + clause.subjects)
    is_total = is_total or [word for word in clause.words if word.links_before & {"plus", "plus_sign"} and word.hits]
    is_total = is_total or (clause.said(Kind.OVERALL) and any("all" in noun.word.links_before for noun in clause.by))
    by = [
        noun
        for noun in clause.by
        if not (is_total and ("all" in noun.word.links_before or _only_carries(noun, clause)))
    ]
    counted = clause.counted if clause.chooses_rows or clause.said(Kind.CHANGE) else ()
    keys = _keys([*clause.each, *by, *clause.subjects, *counted])
    if (
        clause.said(Kind.WHEN)
        and clause.chooses_rows
        and not (clause.subjects or (clause.by_figures[:1] and clause.dates))
    ):
        keys.append(TimeKey("day"))
    if setting.base:
        query = _without_old_keys(query, keys, bool(is_total), clause, setting)
    own = [*query.by, *keys]
    wants_series = clause.said(Kind.TREND, Kind.RUNNING, Kind.MOVING) and not clause.said(Kind.PARETO, Kind.ABC)
    wants_series = wants_series and not (clause.baselines and clause.said(Kind.TREND))  # «Динамика к апрелю».
    # "At month end" over several months is a figure for each of them.
    has_month_ends = any(it.detail for it in clause.said(Kind.AS_OF)) and clause.periods and query.when.span.days > 31
    if (wants_series or has_month_ends) and not any(isinstance(key, TimeKey) for key in own):
        keys.append(TimeKey("month") if has_month_ends else _series_key(query, clause))
    is_new = clause.where or clause.periods
    implied = _implied(query) if is_new and not is_total and not setting.was_combined else []
    if any(isinstance(key, TimeKey) for key in own) and not _are_days(query):
        implied = [key for key in implied if not isinstance(key, TimeKey)]
    for key in implied:
        query = Add(key).applied(query, setting.knowledge) if not setting.has_key(keys, key) else query
    for key in keys:
        if not setting.has_key(query.by, key):
            query = replace(query, by=(*query.by, key), top=query.top and query.top.within([key]))
    return query


def side_by_side(query: Query, clause: Clause, setting: Setting) -> Query:
    """Periods that are not whole months or the like cannot be rows, so each gets a column."""
    periods = query.when.periods
    if len(clause.periods) < 2 or len(periods) < 2 or clause.said(Kind.TOTAL, Kind.OVERALL):
        return query
    if any(isinstance(key, TimeKey) for key in query.by):
        return query
    require(not (query.keep or query.top))
    others = (At(figure, In((period,))) for period in periods[1:] for figure in query.show)
    return replace(query, show=(*query.show, *others), when=replace(query.when, periods=periods[:1]))


def _keys(nouns: Sequence[Noun]) -> list[Key]:
    if keyless := [noun.word for noun in nouns if not noun.key]:
        raise NotUnderstood(*keyless)
    return list(dict.fromkeys(noun.key for noun in nouns if noun.key))


def _only_carries(noun: Noun, clause: Clause) -> bool:
    """ "For the agents over 40, as one figure"."""
    return bool(noun.entity and clause.where and len(clause.by) == 1)


def _are_days(query: Query) -> bool:
    return all(period.days == 1 for period in query.when.periods)


def _implied(query: Query) -> list[Key]:
    """Several values of a column, or several periods of one kind, give a row each."""
    keys = [it.key for it in query.where if isinstance(it, Values) and it.values[1:] and not it.negated]
    grains = {period.grain for period in query.when.periods}
    grain = grains.pop() if query.when.periods[1:] and len(grains) == 1 else None
    return [*keys, *([TimeKey(grain)] if grain else [])]


def _series_key(query: Query, clause: Clause) -> TimeKey:
    days = query.when.span.days
    if clause.window:
        return TimeKey(clause.window_size[1])
    fitting = (
        grain
        for grain, longest in LONGEST_SERIES.items()
        if days <= longest or (query.when.span.is_open and grain == "month")
    )
    return TimeKey(next(fitting, "year"))


def _without_old_keys(query: Query, new: Sequence[Key], is_total: bool, clause: Clause, setting: Setting) -> Query:
    """A follow-up's breakdown takes the place of the earlier one, unless it says that it goes further."""
    wide = [noun.key for noun in (*clause.by, *clause.each, *clause.subjects) if noun.key]
    pinned = [it for it in query.where if isinstance(it, Values) and not it.negated and it not in clause.where]
    lifted = [it for it in pinned if setting.has_key(wide, it.key) and (is_total or len(it.values) == 1)]
    query = replace(query, where=tuple(it for it in query.where if it not in lifted))
    if is_total and not new:
        kept = tuple(key for key in query.by if wide and not setting.has_key(wide, key))
        require(not (query.keep or (query.top and query.top.size)) or kept, *clause.said(Kind.TOTAL))
        return replace(query, by=kept, top=None)
    old = [key for key in query.by if key not in _implied(query) and not setting.has_key(new, key)]
    fresh = [key for key in new if not setting.has_key(query.by, key)]
    if named := [it.key for it in clause.replaced if isinstance(it, Noun) and it.key]:
        old = [key for key in old if setting.has_key(named, key)]
    elif not fresh or (query.top and query.top.size and clause.each) or clause.said(Kind.ADD):
        old = []
    else:
        goes_further = any("splitting" in word.links_before for word in clause.words)
        is_other = clause.said(Kind.FURTHER, Kind.CORRECTION, Kind.SAME) or clause.subjects
        alike = [key for key in old if any(isinstance(key, TimeKey) == isinstance(it, TimeKey) for it in fresh)]
        times: list[Key] = [key for key in alike if isinstance(key, TimeKey)]
        old = times if goes_further else (alike or old) if is_other else alike
    if old and fresh:
        query = Swap(old.pop(), fresh[-1]).applied(query, setting.knowledge)
    for key in old:
        query = Remove(key).applied(query, setting.knowledge)
    return query
