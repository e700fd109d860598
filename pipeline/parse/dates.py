"""The period of a query, and the move to the period that it is compared with."""

from dataclasses import replace
from typing import Any

from knowledge.morphology import lemmas
from knowledge.period import GRAINS, MONTHS, Period, distance_of, moved_back, previous_distance, step, whole
from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import Kind, Mention
from pipeline.link.periods import read_period
from pipeline.parse.clause import Clause
from pipeline.parse.problems import NotUnderstood, require
from pipeline.parse.setting import Setting
from pipeline.query import Back, In, Move, Query, TimeKey, When
from pipeline.query.edits import Remove


def dated(query: Query, clause: Clause, setting: Setting) -> Query:
    if clause.said(Kind.NOW):
        require(not clause.periods or not clause.periods[0].period or clause.periods[0].period.last >= setting.today)
        query = replace(query, when=When())
    if clause.periods:
        if len(query.when.periods) > 1 and (grain := query.when.periods[0].grain) and not clause.said(Kind.ADD):
            query = Remove(TimeKey(grain)).applied(query, setting.knowledge)
        periods = _periods(clause, query.when, setting)
        kept = query.when.periods if clause.said(Kind.ADD) else ()
        query = replace(query, when=replace(query.when, periods=tuple(dict.fromkeys((*kept, *periods)))))
    units = [it.detail for it in clause.baselines if isinstance(it, Mention) and it.detail in GRAINS]
    is_series = any(isinstance(it.key, TimeKey) for it in (*clause.by, *clause.each))
    if units and not (query.when.periods or is_series or setting.scope.card.period == "snapshot"):
        query = replace(query, when=When((_asked_for(units[0], setting),)))  # "Sales against last month".
    if clause.dates and (query.when.periods or clause.by or clause.each):
        require(len(clause.dates) == 1, *clause.dates)
        column = setting.column(clause.dates[0])
        is_own = column == setting.scope.time and setting.scope.card.kind == "events"
        query = replace(query, when=replace(query.when, column=None if is_own else column))
    return query


def move_to(word: Mention, query: Query, setting: Setting) -> Move:
    """ "Last month" and "last year" count from the query's own period."""
    own = query.when.span
    unit: Any = word.detail if word.kind != Kind.RELATIVE else ""
    has_points = any(isinstance(key, TimeKey) for key in query.by)
    if unit:
        is_within = (
            unit == "period" or own.days <= (own.first + step(unit) - own.first).days if not own.is_open else True
        )
        require(is_within or has_points or word.kind == Kind.OVER, word)
        if word.kind != Kind.PERIOD or has_points or unit == "year" or own.grain in (unit, None):
            return Back(1, unit)
    other = _period_of(word, query.when, setting)
    if "yearless" in word.traits and not own.is_open:
        # "May 2024 against April" is April of 2024.
        years = (_in_year(other, own.first.year + shift) for shift in (-1, 0, 1))
        begun = [it for it in years if it.first <= setting.today and it.first != own.first]
        other = min(begun, key=lambda it: abs(it.first - own.first))
    require(query.when.periods or setting.scope.card.period != "optional", word)
    require(own.is_open or other.last < own.first or own.last < other.first, word)
    if has_points and own.grain == other.grain and own.grain in MONTHS and other.first < own.first:
        months = (own.first.year - other.first.year) * 12 + own.first.month - other.first.month
        return Back(months // MONTHS[own.grain], own.grain)  # Each point meets its own earlier one.
    return In((other,))


def _periods(clause: Clause, earlier: When, setting: Setting) -> list[Period]:
    first, *others = clause.periods
    # "Both in May and in June" is an intersection.
    require("and" not in first.links_before, first)
    own = _period_of(first, earlier, setting)
    if not others:
        return [_beside_earlier(first, own, clause, earlier, setting)]
    periods = [own, *(_period_of(word, When((own,)), setting) for word in others)]
    is_restated = others[0].kind == Kind.EARLIER or periods[1] == replace(own, words=periods[1].words)
    if len(others) == 1 and "and" not in others[0].links_before and is_restated:
        return periods[1:]
    if first.text.isdecimal() and "yearless" in first.traits:  # The year of "2, 3 and 4 quarter 2024" is of all three.
        periods[0] = _in_year(own, periods[1].first.year)
    require(all(word.links_before & {"and", "comma"} for word in others), *others)
    return periods


def _period_of(word: Mention, earlier: When, setting: Setting) -> Period:
    own = earlier.span
    unit = own.grain or next((it for it in ("week", "month") if own.first == whole(it, setting.today).first), None)
    if word.period:
        is_preceding = lemmas(word.text) & vocabulary().of_class("relative preceding") and word.detail == own.grain
        return moved_back(own, previous_distance(own)) if is_preceding else word.period
    if word.kind == Kind.GRAIN:
        require(not earlier.periods or setting.base, word)
        return _asked_for(word.detail, setting)
    require(len(earlier.periods) == 1 and not own.is_open, word)
    if word.kind == Kind.EARLIER:
        return moved_back(own, previous_distance(own) if word.detail == "period" else distance_of(word.detail))  # type: ignore[arg-type]
    if word.detail == "preceding":
        return moved_back(own, previous_distance(own))
    require(word.kind == Kind.RELATIVE or unit in ("quarter", "half"), word)
    if not unit or not (found := _read(f"{word.text} {unit}", setting)):
        raise NotUnderstood(word)
    return found


def _asked_for(grain: str, setting: Setting) -> Period:
    """Which week, month or the like is meant."""
    choices = setting.say(f"periods_{grain}").split(", ")
    return setting.either("period", {it: period for it in choices if (period := _read(it, setting))})


def _beside_earlier(word: Mention, period: Period, clause: Clause, earlier: When, setting: Setting) -> Period:
    """After "February 2024", "January" may be of either year. After "May", "last year" may be May or all of it."""
    own, choices = earlier.span, [period]
    if own.is_open or clause.said(Kind.CORRECTION):
        return period
    if (
        "yearless" in word.traits
        and own.first.year < setting.today.year
        and f"{own.first:%y}" in earlier.periods[0].words
    ):
        choices.insert(0, _in_year(period, own.first.year))
    if word.detail == "year" and word.kind == Kind.PERIOD and own.grain != "year" and "span" not in word.links_before:
        choices.insert(0, moved_back(own, distance_of("year")))
    return setting.either("year", {setting.words.periods([it]): it for it in choices})


def _read(text: str, setting: Setting) -> Period | None:
    return read_period(text, setting.today, setting.context.language, setting.knowledge.calendar)


def _in_year(period: Period, year: int) -> Period:
    return period if year == period.first.year else moved_back(period, distance_of("year", period.first.year - year))
