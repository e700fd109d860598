"""Puts a clause together. A new question is a set of changes to the empty query, and a follow-up to the last one."""

from dataclasses import replace

from pipeline.link.mentions import Kind
from pipeline.parse import choice, comparisons, dates, figures, rows
from pipeline.parse.clause import Clause
from pipeline.parse.like_for_like import with_growth
from pipeline.parse.problems import require
from pipeline.parse.roles import settled
from pipeline.parse.sense import require_sense
from pipeline.parse.setting import Setting
from pipeline.query import (
    Across,
    At,
    Bound,
    ColumnKey,
    Detail,
    Measure,
    Query,
    Set,
    Threshold,
    Total,
    When,
    check,
    count_of_rows,
)
from pipeline.query.edits import Remove


def compose(clause: Clause, setting: Setting) -> Query:
    """Raises NotUnderstood, Ambiguous or Unfit."""
    clause, query = with_growth(settled(clause, setting), setting), setting.base or Query()
    for step in STEPS:
        query = step(query, clause, setting)
    check(query, setting.knowledge)
    require_sense(query, clause, setting)
    return query


def _carried(query: Query, clause: Clause, setting: Setting) -> Query:
    """What a follow-up cannot inherit as it is."""
    if not setting.base:
        return query
    knowledge, home = setting.knowledge, setting.base.frame(setting.knowledge).home
    # The sales of May do not make "and how many stores?" a question about the stores that opened in May.
    if knowledge.tables[home].card.kind != setting.scope.card.kind and not clause.said(Kind.ADD):
        query = replace(query, when=When())
    is_pointing = clause.said(Kind.THESE) and all(word.kind in (Kind.THESE, Kind.FURTHER) for word in clause.words)
    asks_figure = clause.named or clause.share or clause.summary or clause.baselines or clause.said(Kind.CHANGE)
    lists = (is_pointing or clause.said(Kind.LIST, Kind.WHICH, Kind.WHO)) and not (asks_figure or clause.chooses_rows)
    match query.show:
        case (Across("count") as count,) if lists or clause.tests:
            return replace(query, show=(count.figure,), by=(*query.by, *count.units), keep=count.keep, top=count.top)
        case (Measure() as count,) if lists and count.is_count(knowledge):
            key = next(map(ColumnKey, count.columns(knowledge)), None) or setting.label_of(count.ref.table)
            require(key)
            return replace(query, show=(), by=(*query.by, *filter(None, [key])))
    require(not lists or clause.subjects or clause.where or clause.periods, *clause.marks)
    return replace(query, show=(), keep=(), top=None) if lists and clause.subjects else query


def _described(query: Query, clause: Clause, setting: Setting) -> Query:
    """Adds the columns that tell more of each row."""
    columns = [noun.key.ref for noun in clause.details if isinstance(noun.key, ColumnKey)]
    require(len(columns) == len(clause.details))
    is_list = all(isinstance(it, Detail) for it in query.show) and not query.keep
    if clause.dates and (not query.when.column or is_list) and not (query.when.periods and not is_list):
        columns += map(setting.column, clause.dates)
    bounds = [it.key for it in query.where if isinstance(it, Bound) and isinstance(it.key, ColumnKey) and is_list]
    columns += [key.ref for key in bounds if figures.names_rows(query, key.ref.table, setting)]
    query = replace(query, show=tuple(dict.fromkeys((*query.show, *map(Detail, columns)))))
    for detail in (it for it in query.show if isinstance(it, Detail)):
        label = setting.label_of(detail.ref.table)
        if not query.by:
            require(label and figures.names_rows(query, detail.ref.table, setting))
            query = replace(query, by=tuple(filter(None, [label])))
        elif is_list and not figures.names_rows(query, detail.ref.table, setting):
            query = replace(Remove(detail).applied(query, setting.knowledge), by=(*query.by, detail.key))
    if is_list and query.when.periods and setting.scope.card.kind == "events":
        query = replace(query, keep=(Threshold(count_of_rows(setting.scope.table), ">", 0),))
    return query


def _lacking(query: Query, clause: Clause, setting: Setting) -> Query:
    """ "Receipts without alcohol" are those that have none, which leaving out some of their lines would not count."""
    knowledge, measures = setting.knowledge, query.measures
    is_distinct = len(measures) == 1 and measures[0].is_count(knowledge) and not measures[0].is_additive(knowledge)
    if not clause.lacking or not is_distinct:
        return query
    table, key = measures[0].ref.table, ColumnKey(min(measures[0].columns(knowledge)))
    for condition in clause.lacking:
        some = At(count_of_rows(table), Set((replace(condition, negated=False),)))
        none = replace(
            query,
            where=(*(it for it in query.where if it != condition), Total(key, Threshold(some, ">", 0), negated=True)),
        )
        found = knowledge.scope(table).entity(key.ref)
        query = none if found and found[1].event else setting.one_of("lacking", [none, query])
    return query


STEPS = (
    _carried, rows.pointed_at, rows.taken_back, rows.narrowed, dates.dated, rows.split,
    figures.shown, figures.converted, figures.summarised, figures.shared, comparisons.compared, figures.windowed,
    choice.tested, choice.ranked, choice.counted, rows.side_by_side, _described, _lacking,
)  # fmt: skip
