"""Refuses a query that is valid but is not what the words say. A word that changed nothing in it must be true of it."""

import math
from itertools import pairwise

from pipeline.link.mentions import NOUNS, Kind
from pipeline.parse.clause import Clause
from pipeline.parse.nouns import is_host
from pipeline.parse.problems import require
from pipeline.parse.setting import Setting
from pipeline.parse.units import is_count, may_be_in
from pipeline.query import Across, ColumnKey, Condition, Detail, Key, Query, Values
from pipeline.query.check import own_reads


def require_sense(query: Query, clause: Clause, setting: Setting) -> None:
    # In "sales for each in May", the word "each" has no noun of its own, and must not be lost.
    require(query.by or not any("each" in word.links_before for word in clause.periods), *clause.periods)
    for check in (_question_words, _rows, _counts, _averages, _dates, _verbs, _dialog_words):
        check(query, clause, setting)


def _question_words(query: Query, clause: Clause, setting: Setting) -> None:
    """ "Who" asks for rows, "when" for a date, "how much" for a figure, and "which store" for some and not all."""
    chooses = query.top or query.keep or all(isinstance(it, Detail) for it in query.show)
    wants_rows = clause.said(Kind.WHO, Kind.LIST, Kind.NAME)
    require(query.by or not (query.keep or wants_rows), *wants_rows)
    require(chooses or clause.dates or not clause.said(Kind.WHEN), *clause.said(Kind.WHEN))
    require(query.show or not clause.said(Kind.HOW_MUCH), *clause.said(Kind.HOW_MUCH))
    is_one = any("singular" in noun.word.traits for noun in clause.subjects) and clause.figures + clause.by_figures
    require(not is_one or chooses or clause.share)
    # "Where is truck A215" asks for a place, and not for the truck.
    places = [word for word in clause.said(Kind.WHO) if not word.detail and not clause.chooses_rows]
    named = [word for word in clause.words if word.names and word not in (it.word for it in clause.subjects)]
    if places and named and all(word.kind in NOUNS or "counted" in word.traits for word in named):
        require("singular" not in named[0].traits or named[0].links_before - {"verb"}, *places)
    # "The size of orders" is not their number.
    sizes = [word for word in clause.said(Kind.AMOUNT) if word.detail]
    require(not sizes or not all(is_count(it, setting.knowledge) for it in query.measures), *sizes)


def _rows(query: Query, clause: Clause, setting: Setting) -> None:
    if not (query.show or clause.tests):  # A list must have something to list.
        named = [it.key for it in query.where if isinstance(it, Values) and not it.negated]
        require(not all(setting.has_key(named, key) for key in query.by))
        require(clause.subjects or setting.base)
    require(not clause.reach or clause.subjects or clause.counted)
    # "Cities without chat" may be those that have none at all.
    if clause.lacking and clause.subjects and not clause.chooses_rows:
        require(any(noun.is_row and is_host(noun, clause, setting) for noun in clause.subjects))


def _counts(query: Query, clause: Clause, setting: Setting) -> None:
    """Each receipt is one receipt, so nobody ranks or tests receipts by their number."""
    # Who "sold the most products" did not sell the most different ones.
    counts = [it for it in clause.by_figures if is_count(it, setting.knowledge) and it != setting.events]
    require(not (clause.acts and counts and any(word.detail == "many" for word in clause.ranks)))
    # "The phone number of a client" counts nothing.
    for word, number in pairwise(clause.words):
        require(
            not (word.hits and number in clause.units and number.detail == "numeral") or number.links_before, number
        )
    # "Different products sold" is not the quantity that goes by the name "products sold".
    sums = {it.ref for it in query.measures if not it.is_count(setting.knowledge)}
    require(
        not any(name.ref in sums for word in clause.words if "distinct" in word.links_before for name in word.names)
    )
    for count in query.measures if clause.chooses_rows else ():
        if count.how == "metric" and count.is_count(setting.knowledge):
            columns, label = count.columns(setting.knowledge), setting.label_of(count.ref.table)
            require(not any(setting.has_key(query.by, ColumnKey(it)) for it in columns))
            require(columns or not setting.has_key(query.by, label))


def _averages(query: Query, clause: Clause, setting: Setting) -> None:
    """Where no card ties employees to regions, "per employee in each region" would divide by those of all regions."""
    knowledge = setting.knowledge

    def directory(key: Key) -> str | None:
        is_listed = isinstance(key, ColumnKey) and knowledge.tables[key.ref.table].card.kind == "directory"
        return key.ref.table if isinstance(key, ColumnKey) and is_listed else None

    groups = [key for key in (*query.by, *(it.key for it in query.where)) if directory(key)]
    units = (unit for it in query.find_all(Across, Condition) if it.how in ("avg", "percentile") for unit in it.units)
    for table in filter(None, map(directory, units)):
        require(all(key.reaches(knowledge.scope(table)) for key in groups))


def _dates(query: Query, clause: Clause, setting: Setting) -> None:
    knowledge, card = setting.knowledge, setting.scope.card
    if clause.said(Kind.AS_OF) and not (card.period == "snapshot" or clause.window):
        are_balances = all(it.is_balance(knowledge) for it in own_reads(query, knowledge))
        require(are_balances, *clause.said(Kind.AS_OF))
    # "Against the plan and last year" names a second baseline, and not a second period.
    against = min((it.start for it in clause.words if it.kind in (Kind.AGAINST, Kind.COMPARE)), default=math.inf)
    require(not any("and" in word.links_before and word.start > against for word in clause.periods if clause.baselines))
    if not query.when.periods:
        return
    # The date of a directory, such as a store's opening, is read only where the message names it.
    tables = (knowledge.tables[it.table] for it in own_reads(query, knowledge))
    require(query.when.column or any(it.card.kind == "events" for it in tables), *clause.periods)
    # "How many stores were there in May" does not ask how many sold anything.
    is_listed = any(it.is_row and knowledge.tables[it.table].card.kind == "directory" for it in clause.counted)
    is_active = clause.named or clause.tests or clause.reach or clause.said(Kind.HAPPEN, Kind.CHANGE)
    require(is_active or not (is_listed and card.kind == "events"))


def _verbs(query: Query, clause: Clause, setting: Setting) -> None:
    """ "Came in" goes with a count, "paid" with money, and "bought" with goods and buyers."""
    knowledge = setting.knowledge
    # Those who "bought tea and coffee" bought both.
    is_both = any(isinstance(it, Values) and it.values[1:] for it in query.where) or query.when.periods[1:]
    for verb in clause.said(Kind.HAPPEN):
        for measure in query.measures:
            if verb.detail == "buy":
                is_of_events = measure.is_additive(knowledge) and not (clause.tests or clause.subjects)
                require(not (is_count(measure, knowledge) and (is_both or is_of_events)), verb)
            else:
                require(may_be_in(measure, "money", knowledge) if verb.detail else is_count(measure, knowledge), verb)


def _dialog_words(query: Query, clause: Clause, setting: Setting) -> None:
    """The words of a follow-up mean something else inside a question."""
    has_verb = clause.acts or clause.said(Kind.HAPPEN)
    for word, following in zip(clause.words, (*clause.words[1:], None), strict=True):
        match word.kind if word in clause.marks else None:
            case Kind.SAME:  # "Same store sales".
                require(setting.base or (clause.periods and len(word.text.split()) > 1), word)
            case Kind.BACK:  # "Customers who came back".
                require(
                    word in clause.words[:2] or (setting.base and not has_verb and "verb" not in word.links_before),
                    word,
                )
            case Kind.ONLY if not setting.base:  # "Customers who bought only tea".
                counts = [it for it in query.show if is_count(it, setting.knowledge)]
                is_of_rows = clause.subjects or clause.counted or counts
                require(
                    not is_of_rows or "comma" in word.links_before or not (has_verb or "verb" in word.links_before),
                    word,
                )
            case Kind.FURTHER if (
                word.detail and following and following.hits and not following.links_before
            ):  # "All but Ohio".
                require(clause.said(Kind.SAME), word)
