"""Settles what each noun of a clause is for: it is ranked, counted, averaged over or listed, or bears a condition."""

from dataclasses import replace

from knowledge.tables import Ref
from pipeline.link.mentions import Kind
from pipeline.parse.clause import UNSAID, Clause, Noun
from pipeline.parse.phrases import column_noun
from pipeline.parse.problems import require
from pipeline.parse.setting import Setting
from pipeline.parse.units import is_count
from pipeline.query import (
    ColumnKey,
    Condition,
    Contains,
    Detail,
    Measure,
    TimeKey,
    Values,
)


def share_parts(clause: Clause, setting: Setting) -> Clause:
    """In "the share of stores with a bakery" the stores are counted, and in "the share of each chain" they are rows."""
    conditions = tuple(part for part in clause.parts if isinstance(part, Condition))
    nouns = [part for part in clause.parts if isinstance(part, Noun)]
    counted = tuple(noun for noun in nouns if noun.is_event or noun.key is None or is_host(noun, clause, setting))
    keys = tuple(noun for noun in nouns if noun not in counted)
    return replace(
        clause,
        where=(*clause.where, *conditions),
        parts=(*conditions, *keys),
        nouns=(*clause.nouns, *counted),
        by=(*clause.by, *keys),
    )


def averaged_units(clause: Clause, setting: Setting) -> Clause:
    """ "Per store" is a unit to average over beside "average", and may be a breakdown without it."""
    if clause.summary:
        word = clause.summary[0]
        own = (Noun(TimeKey(word.detail), word),) if word.detail else ()  # type: ignore[arg-type]
        daily = tuple(it for it in clause.each if it.word.kind == Kind.EVERY and it.word.start == word.end + 1)
        per = (*own, *daily, *clause.per) or tuple(it for it in clause.nouns if "plural" not in it.word.traits)[:1]
        if not per and word.kind == Kind.MEDIAN and not any(isinstance(it, Detail) for it in clause.named):
            per = clause.by[:1]
        if (own or daily) and any(
            "per" in it.word.links_before for it in clause.per
        ):  # "Average daily sales per store".
            splits = replace(clause, per=(*own, *daily), by=(*clause.by, *clause.per))
            splits = replace(splits, each=tuple(it for it in clause.each if it not in daily))
            if setting.either("per", {setting.say("one_by_one"): True, setting.say("on_average"): False}):
                return splits
        each, nouns, by = (tuple(it for it in slot if it not in per) for slot in (clause.each, clause.nouns, clause.by))
        return replace(clause, per=per, each=each, nouns=nouns, by=by)
    if not clause.per:
        return clause
    lead, has_rows = clause.per[0].word.links_before, clause.subjects or clause.nouns or clause.counted
    splits = replace(clause, per=(), each=(*clause.each, *clause.per))
    if "per" in lead and (clause.by or clause.each):
        return setting.either("per", {setting.say("on_average"): clause, setting.say("one_by_one"): splits})
    is_time = isinstance(clause.per[0].key, TimeKey)
    if ("per" in lead and not (has_rows and is_time)) or (clause.tests and not has_rows):
        return splits
    require("span" not in lead or clause.tests)
    return clause


def bare_nouns(clause: Clause, setting: Setting) -> Clause:
    placed = replace(clause, nouns=(), details=(), by=tuple(it for it in clause.by if not _is_whole_table(it, setting)))
    require(clause.named or all(it in placed.by or it.word.kind != Kind.METRIC for it in clause.by))
    for noun in clause.nouns:
        if slot := _slot_of(noun, placed, setting):
            placed = placed + Clause(**{slot: (noun,)})  # type: ignore[arg-type]
    for noun in clause.details:
        require(placed.subjects or placed.said(Kind.LIST) or _is_whole_table(noun, setting) or setting.base, noun.word)
        require(placed.named or not _is_whole_table(noun, setting) or not placed.by, noun.word)
        placed = placed + Clause(details=() if _is_whole_table(noun, setting) else (noun,))
    return placed


def _slot_of(noun: Noun, clause: Clause, setting: Setting) -> str | None:
    """None for a noun that only carries a condition, as the stores do in "sales of stores with a bakery"."""
    has_rows, has_figure = clause.subjects or clause.counted, clause.figures or clause.by_figures
    is_counted = clause.said(Kind.HOW_MUCH) or clause.share or any(it.kind == Kind.NUMBER_OF for it in clause.units)
    if any(
        noun.key == other.key for other in (*clause.subjects, *clause.counted, *clause.by, *clause.each, *clause.per)
    ):
        return None
    require(clause.chooses_rows or not (noun.word.kind == Kind.GRAIN and "span" in noun.word.links_before), noun.word)
    if is_counted and not has_rows and noun.count and (clause.tests or not has_figure) and not clause.ranks:
        return "counted"
    moves = any(word.detail for word in clause.said(Kind.CHANGE)) and not clause.where and not clause.said(Kind.WHY)
    if not has_rows and noun.key and (clause.chooses_rows or moves or clause.said(Kind.LIST, Kind.WHO)):
        is_figure = _is_whole_table(noun, setting) and (clause.by or clause.each)
        return "counted" if is_figure else "subjects"
    if _is_whole_table(noun, setting) and not has_figure:
        return None if clause.named or clause.units or clause.counted else "counted"
    is_described = has_rows or clause.named or clause.units or (setting.base and setting.base.show)
    is_averaged = noun.is_row and any(isinstance(it, Measure) and it.how != "metric" for it in clause.named)
    is_listed = has_rows and noun.word.links_before & {"comma", "and"} and "preposition" not in noun.word.links_before
    is_carrier = is_averaged or _is_whole_table(noun, setting) or is_host(noun, clause, setting)
    if is_described and is_carrier and not is_listed:
        following = clause.words[clause.words.index(noun.word) + 1 :] if noun.word in clause.words else ()
        is_first_of_list = not noun.word.links_before and any(
            "and" in it.links_before and it.names for it in following[:1]
        )
        require(not (is_first_of_list and _is_whole_table(noun, setting)), noun.word)  # "Works and parts".
        return None
    if has_rows:
        require("preposition" not in noun.word.links_before or not clause.chooses_rows, noun.word)
        return "details"
    if not (clause.named or clause.units):
        is_count_of = clause.by or clause.each or clause.said(Kind.TOTAL) or (noun.is_event and not clause.dates)
        return "counted" if noun.entity and is_count_of else "subjects"
    require("singular" not in noun.word.traits, noun.word)
    if "oblique" in noun.word.traits or "preposition" in noun.word.links_before:
        return setting.either("noun", {setting.say("one_by_one"): "by", setting.say("in_total"): None})
    return "by"


def unnamed_rows(clause: Clause, setting: Setting) -> Clause:
    """In "list the remote ones" and "the three smallest supermarkets", a condition stands for the table's rows."""
    label, card = setting.label_of(setting.scope.table), setting.scope.card
    if not label or not (clause.where or clause.lacking) or (setting.base and setting.base.by):
        return clause
    rows = (column_noun(setting, UNSAID, label.ref),)
    asks = clause.named or clause.units or clause.subjects or clause.counted or clause.share or clause.per
    is_bare, is_undated = not (asks or clause.dates or setting.base), card.period == "optional"
    if is_bare and is_undated and (clause.said(Kind.HOW_MUCH) or clause.by or clause.each):
        # "How much lumber" is no number of products.
        require(not any(it.hits and not it.links_before and "singular" in it.traits for it in clause.words))
        return replace(clause, counted=rows)
    lists_rows = clause.said(Kind.NAME) or (clause.said(Kind.LIST) and len(clause.subjects) != 1)
    if lists_rows and not any(it.is_row for it in clause.subjects):
        return replace(clause, subjects=rows, details=(*clause.subjects, *clause.details))
    if is_undated and not (clause.has_rows or clause.periods) and (is_bare or clause.ranks or clause.said(Kind.WHO)):
        return replace(clause, subjects=rows)
    return clause


def who_is_asked(clause: Clause, setting: Setting) -> Clause:
    """ "Who sold the most" does not say what to rank, so the user is asked."""
    is_asked = clause.size or (clause.said(Kind.WHO, Kind.WHICH) and not clause.said(Kind.WHEN, Kind.WHY))
    is_chosen = clause.chooses_rows or any(word.detail for word in clause.said(Kind.CHANGE))
    is_chosen = is_chosen or bool(clause.where and not (clause.named or clause.share or clause.dates or setting.base))
    has_list = clause.periods[1:] or any(isinstance(it, Values) and it.values[1:] for it in clause.where)
    if not (is_asked and is_chosen) or clause.has_rows or has_list or (setting.base and setting.base.by):
        return clause
    if clause.said(Kind.WHICH) and any(word.detail in ("money", "earn") for word in clause.said(Kind.HAPPEN)):
        return clause  # "What did they pay" asks how much.
    # "The 5 biggest orders" are orders.
    require(clause.said(Kind.WHO) or not any(is_count(it, setting.knowledge) for it in clause.figures))
    require(
        not (clause.size and clause.figures and clause.by_figures)
    )  # In "top 5 sellers by revenue", sellers are rows.
    scope = setting.scope
    labels = [Ref(table, it.name or it.key) for table, it in setting.entities if not it.event]
    # "The top 10 wholesalers" are rows of the directory that has this value.
    kinds = (it for it in clause.words if clause.size and not it.links_before and "singular" not in it.traits)
    directories = {hit.column.table for word in kinds for hit in word.hits} - {scope.table}
    own = [it for it in labels if it.table in directories]
    if {"person", "buy"} <= {word.detail for word in clause.said(Kind.WHO, Kind.HAPPEN)}:
        own = setting.called("buyer", [Kind.DIMENSION, Kind.ID])
    is_sure = bool(own) or (len(labels) == 1 and any("plan" in it.traits for it in clause.words))
    reached = filter(None, map(scope.column, own or labels + scope.prefer * (not is_sure)))
    columns = [it for it in reached if not setting.has_key((named.key for named in clause.where), ColumnKey(it))]
    column = setting.either("rows", {ColumnKey(it).title(setting.words): it for it in columns}, sure=is_sure)
    word = replace(UNSAID, traits=frozenset({"singular"})) if clause.ranks else UNSAID
    return replace(clause, subjects=(column_noun(setting, word, column),))


def _is_whole_table(noun: Noun, setting: Setting) -> bool:
    """Nobody means "revenue by tickets" as a row for each ticket."""
    return noun.key is None or (noun.is_event and noun.word.kind != Kind.ID and setting.scope.card.kind == "events")


def is_host(noun: Noun, clause: Clause, setting: Setting) -> bool:
    """Whether one of the conditions describes it."""
    keys = [it.key for it in (*clause.where, *clause.lacking)]
    if noun.entity:
        return any(key.reaches(setting.knowledge.scope(noun.table)) for key in keys)
    return any(isinstance(it, Contains) and it.key == noun.key for it in clause.where)
