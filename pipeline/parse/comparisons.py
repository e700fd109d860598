"""What a figure is compared with, and whether as a difference or in per cent."""

from dataclasses import replace
from typing import Any

from knowledge.morphology import lemmas
from pipeline.link.mentions import Kind, Mention
from pipeline.parse.clause import Clause, Limit
from pipeline.parse.dates import move_to
from pipeline.parse.figures import RELATIVE_UNITS, totalled, unit_of, unwrapped, wrapped
from pipeline.parse.problems import require
from pipeline.parse.setting import Setting
from pipeline.query import (
    Back,
    Condition,
    Figure,
    Measure,
    Move,
    Query,
    Set,
    TimeKey,
    Values,
    Versus,
)
from pipeline.query.edits import Add, Remove, Swap, edited
from pipeline.query.targets import fact_of, is_plan


def compared(query: Query, clause: Clause, setting: Setting) -> Query:
    require(len(clause.baselines) < 2 or len({getattr(it, "detail", it) for it in clause.baselines}) == 1)
    if clause.baselines:
        query, other = _baseline(clause.baselines[0], query, clause, setting)
    else:
        query, other = _unsaid_baseline(query, clause, setting)
    if other:
        require(query.show != (other,))
        query = wrapped(query, lambda it: it if it == other else Versus(unwrapped(it, "change", "difference"), other))
    changes = [it for it in query.find_all(Versus, Condition) if it.how in ("change", "difference")]
    require(changes or not any(unit_of(word) in RELATIVE_UNITS[1:] for word in clause.units), *clause.units)
    for change in dict.fromkeys(changes):
        query = Swap(change, replace(change, how=_how(change, bool(other), clause, setting))).applied(
            query, setting.knowledge
        )
    return query


def _baseline(said: object, query: Query, clause: Clause, setting: Setting) -> tuple[Query, Move | Figure | None]:
    if isinstance(said, Condition):
        return _without(said, query, setting), Set((said,))
    if isinstance(said, Mention):
        move = move_to(said, query, setting)
        has_points = any(isinstance(key, TimeKey) for key in query.by)
        # "2024 month over month" is a series.
        if said.kind == Kind.OVER and isinstance(move, Back) and not has_points and move.unit not in ("year", "period"):
            is_single = query.when.span.days <= {"day": 1, "week": 7, "month": 31}.get(move.unit, 92)
            query = query if is_single else Add(TimeKey(move.unit)).applied(query, setting.knowledge)
        require(isinstance(move, Back) or not has_points, said)
        return query, move
    assert isinstance(said, Figure)
    other = totalled(said, query, clause, setting)
    if not (isinstance(other, Measure) and is_plan(other, setting.knowledge)):
        return Add(other).applied(query, setting.knowledge), None
    fact, words = fact_of(other.ref, setting.knowledge), lemmas(other.title(setting.words))
    query = query if query.show or not fact else replace(query, show=(Measure(fact),))
    require(all(it.ref == fact or lemmas(it.title(setting.words)) <= words for it in Query(query.show).measures))
    return query, other


def _without(other: Condition, query: Query, setting: Setting) -> Query:
    """The query's own side of a comparison between values of one key."""
    own = next((it for it in query.where if setting.is_same(it.key, other.key)), None)
    if not (isinstance(own, Values) and isinstance(other, Values)):
        require(own and own != other)
        return query
    rest = tuple(it for it in own.values if it not in other.values)
    require(len(rest) == 1)
    return edited(query, [Add(replace(own, values=rest)), Remove(own.key)], setting.knowledge)


def _unsaid_baseline(query: Query, clause: Clause, setting: Setting) -> tuple[Query, Move | Figure | None]:
    changes = clause.said(Kind.CHANGE)
    has_own = any(it.how in ("change", "difference") for it in query.find_all(Versus, Condition))
    if has_own or clause.explains_change or not (changes or clause.said(Kind.COMPARE)):
        return query, None
    pair = next((it for it in query.where if isinstance(it, Values) and len(it.values) == 2 and not it.negated), None)
    has_direction = any(word.detail for word in changes) or clause.chooses_rows
    if pair and changes and not has_direction and "verb" not in changes[0].traits:
        return _baseline(replace(pair, values=pair.values[1:]), query, clause, setting)
    points = [key.grain for key in query.by if isinstance(key, TimeKey)]
    if points:
        return query, Back(1, points[-1]) if has_direction else None
    if not changes and (query.by or query.show[1:] or clause.periods[1:]):
        return query, None
    moves = (Back(), Back(1, "year")) if query.when.periods else (Back(1, "month"), Back(1, "year"))
    frame, words = query.frame(setting.knowledge), setting.words
    labels = {it: words.periods(it.applied(frame).when.periods) or it.phrase(words) for it in moves}
    return query, setting.either("baseline", {setting.say("against", period=labels[it]): it for it in moves})


def _how(change: Versus, is_new: bool, clause: Clause, setting: Setting) -> Any:
    """In per cent, or as a difference. Both are shown, so it matters only to a ranking or a test."""
    limits = [it.limit.unit for it in clause.tests if isinstance(it.limit, Limit) and not it.is_absence]
    units = {*map(unit_of, clause.units), *limits, *("percent" for word in clause.ranks if word.detail == "fast")}
    if change.figure.unit(setting.knowledge) == "%":
        require("percent" not in limits)  # Five per cent of a percentage may or may not be five points.
        return "difference"
    if units or not (is_new and clause.ranks and clause.said(Kind.CHANGE)):
        return "change" if "percent" in units else "difference" if units else change.how
    return setting.either("how", {setting.say("as_difference"): "difference", setting.say("as_percent"): "change"})
