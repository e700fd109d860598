"""Settles what each phrase of a clause is for, where that depends on the other phrases. It builds no query."""

from collections.abc import Container
from dataclasses import replace
from itertools import pairwise

from knowledge.morphology import lemmas
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import Kind, Mention
from pipeline.parse.clause import UNSAID, Clause, Limit, Noun, Peers, Test
from pipeline.parse.phrases import column_noun, completion, is_completion, meets_plan
from pipeline.parse.problems import NotUnderstood, choose, require
from pipeline.parse.setting import Setting
from pipeline.parse.units import is_count, is_in, number_for, sum_of_pieces
from pipeline.period import DAY, GRAINS, whole
from pipeline.query import (
    Bound,
    ColumnKey,
    Condition,
    Contains,
    Detail,
    Figure,
    Holds,
    Measure,
    Set,
    Threshold,
    TimeKey,
    Total,
    Values,
)
from pipeline.query.plans import is_plan


def settled(clause: Clause, setting: Setting) -> Clause:
    require(not clause.misfits, *clause.misfits)
    clause = replace(clause, where=(*clause.where, *clause.predicates))
    for step in STEPS:
        clause = step(clause, setting)
    return clause


def _objects(clause: Clause, setting: Setting) -> Clause:
    """ "How many orders had a discount" counts some of the orders, and does not ask for two figures."""
    events = tuple(it for it in clause.nouns if it.is_event and not (clause.chooses_rows or clause.said(Kind.LIST)))
    if events and clause.objects and not clause.figures:
        clause = replace(clause, counted=events, nouns=tuple(it for it in clause.nouns if it not in events))
    others, links = (*clause.figures, *clause.counted), set().union(*(word.lead for word in clause.words))
    is_counted = clause.counted or any(is_count(it, setting.knowledge) for it in clause.figures)
    if clause.said(Kind.COMPARE) and clause.figures and any(it.names and "with" in it.lead for it in clause.words):
        return replace(clause, baselines=(*clause.baselines, *clause.objects))  # "Compare sales with the plan".
    is_listed = "and" in links or len(clause.said(Kind.HOW_MUCH, Kind.WHICH)) > 1
    if not (clause.objects and others) or is_listed or (not is_counted and "with" in links):
        return replace(clause, figures=(*clause.figures, *clause.objects))
    require(clause.counted and links & {"have", "with"} and not clause.tests)
    require(all(isinstance(it, Detail) or it.is_zero_when_empty(setting.knowledge) for it in clause.objects))
    return replace(clause, tests=tuple(Test(">", Limit(0), it) for it in clause.objects))


def _quantities(clause: Clause, setting: Setting) -> Clause:
    """ "Older than" and "the cheapest" name their figure themselves."""

    def figure(quantity: str) -> Figure:
        if quantity == "frequency":
            return _frequency(clause, setting)
        if quantity == "profit":
            profits = (Measure(it) for it in _called(quantity, [Kind.METRIC], setting))
            return setting.either("figure", {it.title(setting.words): it for it in profits})
        noun = next(iter((*clause.subjects, *clause.counted, *clause.nouns, *clause.by)), None)
        if not noun or not (noun.is_row or noun.is_event):
            raise NotUnderstood
        found: list[Figure] = [Detail(ref) for ref in _columns_of(quantity, noun.table, clause, setting) if noun.is_row]
        if not found and noun.is_event and quantity in ("price", "amount"):
            found += [it for it in setting.metrics[:2] if is_in(it, "money", setting.knowledge)][:1]
        return choose(quantity, {it.title(setting.words): it for it in found}, setting.picks)

    is_flipped = setting.base and setting.base.top and not clause.subjects + clause.nouns
    has_own = is_flipped or not all(is_count(it, setting.knowledge) for it in clause.topics)
    require(not (has_own and any(word.detail == "time" for word in clause.ranks)), *clause.ranks)
    ranked = [figure(word.detail) for word in clause.ranks if word.names_quantity and not has_own]
    tests = (
        it if it.figure or it.quantity in ("", "better") else replace(it, figure=figure(it.quantity))
        for it in clause.tests
    )
    dates = () if any(word.detail == "time" for word in clause.ranks) else clause.dates
    return replace(clause, tests=tuple(tests), topics=(*ranked, *clause.topics), dates=dates)


def _frequency(clause: Clause, setting: Setting) -> Figure:
    """ "Most often" counts the events. Where the table also counts pieces, the user says which."""
    if named := [it for it in clause.named if is_count(it, setting.knowledge)]:
        return named[0]
    require(setting.scope.card.kind == "events" and not clause.figures)
    pieces = sum_of_pieces(setting.metrics, setting.knowledge)
    return setting.either("figure", {it.title(setting.words): it for it in (setting.events, *pieces)})


def _columns_of(quantity: str, table: str, clause: Clause, setting: Setting) -> list[Ref]:
    if quantity == "time":
        dates = [*map(setting.column, clause.dates)] or filter(None, [setting.knowledge.scope(table).time])
        # Many orders share a day, so only a time tells which are the last.
        is_directory = setting.knowledge.tables[table].card.kind == "directory"
        return [it for it in dates if is_directory or ColumnKey(it).kind(setting.knowledge) != "date"]
    columns, nouns = setting.knowledge.tables[table].columns, vocabulary().quantities[quantity]
    titled = [Ref(table, name) for name, it in columns.items() if it.role == "measure" and lemmas(it.title) & nouns]
    return [ref for ref in _called(quantity, [Kind.MEASURE], setting) if ref.table == table] or titled


def _called(concept: str, kinds: Container[str], setting: Setting) -> list[Ref]:
    """The columns that go by one of the language's own nouns for a concept, such as "age" or "buyer"."""
    names = (name for noun in sorted(vocabulary().quantities[concept]) for name in setting.knowledge.names.called(noun))
    return [name.ref for name in names if name.kind in kinds]


def _things_sold(clause: Clause, setting: Setting) -> Clause:
    """ "How many products were sold" may ask for their quantity. "How many stores sold tea" counts the stores."""
    pieces = sum_of_pieces(setting.metrics, setting.knowledge) if clause.counted and clause.acts else []
    if not pieces or clause.chooses_rows or (noun := clause.counted[0]).is_event or not noun.count:
        return clause
    has_object = any("verb" in verb.traits and it.hits and not it.lead for verb, it in pairwise(clause.words))
    if has_object or any("distinct" in word.lead for word in clause.words):
        return clause
    choices = {pieces[0].title(setting.words): replace(clause, counted=(), acts=(), figures=(*clause.figures, *pieces))}
    entry = pieces[0].entry(setting.knowledge)
    if not (entry and lemmas(noun.word.text) & lemmas(" ".join(entry.names))):
        choices[noun.count.title(setting.words)] = clause
    return setting.either("figure", choices)


def _row_tests(clause: Clause, setting: Setting) -> Clause:
    """A test of one row's own number, or of one order's total, is a condition on the rows that count."""
    nouns = (*clause.subjects, *clause.counted, *clause.nouns)
    is_summed_up = clause.named or clause.counted or clause.by or clause.share or clause.said(Kind.HOW_MUCH)
    event = next((noun for noun in (*clause.counted, *clause.nouns) if noun.is_event and is_summed_up), None)

    def condition(test: Test) -> Condition | None:
        figure = test.figure or next(iter(clause.named), None)
        if not figure or not isinstance(test.limit, Limit) or test.whole or test.is_absence or clause.said(Kind.CHANGE):
            return None
        if not isinstance(figure, Detail):
            if not (event and event.key and test.figure):
                return None
            return Total(event.key, Threshold(figure, test.operator, number_for(test.limit, figure, setting.knowledge)))
        has_groups = nouns or (clause.by and not (test.figure and clause.named))
        is_own = any(noun.is_row and noun.table == figure.ref.table for noun in nouns)
        if has_groups and not is_own and figure.key.column(setting.knowledge).aggregate != "ask":
            return None
        return Bound(figure.key, test.operator, number_for(test.limit, figure, setting.knowledge))

    found = {test: condition(test) for test in clause.tests}
    tests = tuple(test for test in clause.tests if not found[test])
    return replace(clause, tests=tests, where=(*clause.where, *filter(None, found.values())))


def _both_sides(clause: Clause, setting: Setting) -> Clause:
    """ "With a card and without a card" is a breakdown."""
    held = [it for it in (*clause.where, *clause.lacking) if isinstance(it, Holds)]
    keys = [it.key for it in held if it.negated and replace(it, negated=False) in held]
    where, lacking = (tuple(it for it in slot if it.key not in keys) for slot in (clause.where, clause.lacking))
    return replace(clause, where=where, lacking=lacking, by=(*clause.by, *(Noun(key, UNSAID) for key in keys)))


def _share_parts(clause: Clause, setting: Setting) -> Clause:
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


def _averaged_units(clause: Clause, setting: Setting) -> Clause:
    """ "Per store" is a unit to average over beside "average", and may be a breakdown without it."""
    if clause.summary:
        word = clause.summary[0]
        own = (Noun(TimeKey(word.detail), word),) if word.detail else ()  # type: ignore[arg-type]
        daily = tuple(it for it in clause.each if it.word.kind == Kind.EVERY and it.word.start == word.end + 1)
        per = (*own, *daily, *clause.per) or tuple(it for it in clause.nouns if "plural" not in it.word.traits)[:1]
        if not per and word.kind == Kind.MEDIAN and not any(isinstance(it, Detail) for it in clause.named):
            per = clause.by[:1]
        if (own or daily) and any("per" in it.word.lead for it in clause.per):  # "Average daily sales per store".
            splits = replace(clause, per=(*own, *daily), by=(*clause.by, *clause.per))
            splits = replace(splits, each=tuple(it for it in clause.each if it not in daily))
            if setting.either("per", {setting.say("one_by_one"): True, setting.say("on_average"): False}):
                return splits
        each, nouns, by = (tuple(it for it in slot if it not in per) for slot in (clause.each, clause.nouns, clause.by))
        return replace(clause, per=per, each=each, nouns=nouns, by=by)
    if not clause.per:
        return clause
    lead, has_rows = clause.per[0].word.lead, clause.subjects or clause.nouns or clause.counted
    splits = replace(clause, per=(), each=(*clause.each, *clause.per))
    if "per" in lead and (clause.by or clause.each):
        return setting.either("per", {setting.say("on_average"): clause, setting.say("one_by_one"): splits})
    is_time = isinstance(clause.per[0].key, TimeKey)
    if ("per" in lead and not (has_rows and is_time)) or (clause.tests and not has_rows):
        return splits
    require("span" not in lead or clause.tests)
    return clause


def _bare_nouns(clause: Clause, setting: Setting) -> Clause:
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
    has_rows, has_figure = clause.subjects or clause.counted, clause.figures or clause.topics
    is_counted = clause.said(Kind.HOW_MUCH) or clause.share or any(it.kind == Kind.NUMBER_OF for it in clause.units)
    if any(
        noun.key == other.key for other in (*clause.subjects, *clause.counted, *clause.by, *clause.each, *clause.per)
    ):
        return None
    require(clause.chooses_rows or not (noun.word.kind == Kind.GRAIN and "span" in noun.word.lead), noun.word)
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
    is_listed = has_rows and noun.word.lead & {"comma", "and"} and "preposition" not in noun.word.lead
    is_carrier = is_averaged or _is_whole_table(noun, setting) or is_host(noun, clause, setting)
    if is_described and is_carrier and not is_listed:
        following = clause.words[clause.words.index(noun.word) + 1 :] if noun.word in clause.words else ()
        is_first_of_list = not noun.word.lead and any("and" in it.lead and it.names for it in following[:1])
        require(not (is_first_of_list and _is_whole_table(noun, setting)), noun.word)  # "Works and parts".
        return None
    if has_rows:
        require("preposition" not in noun.word.lead or not clause.chooses_rows, noun.word)
        return "details"
    if not (clause.named or clause.units):
        is_count_of = clause.by or clause.each or clause.said(Kind.TOTAL) or (noun.is_event and not clause.dates)
        return "counted" if noun.entity and is_count_of else "subjects"
    require("singular" not in noun.word.traits, noun.word)
    if "oblique" in noun.word.traits or "preposition" in noun.word.lead:
        return setting.either("noun", {setting.say("one_by_one"): "by", setting.say("in_total"): None})
    return "by"


def _unnamed_rows(clause: Clause, setting: Setting) -> Clause:
    """In "list the remote ones" and "the three smallest supermarkets", a condition stands for the table's rows."""
    label, card = setting.label_of(setting.scope.table), setting.scope.card
    if not label or not (clause.where or clause.lacking) or (setting.base and setting.base.by):
        return clause
    rows = (column_noun(setting, UNSAID, label.ref),)
    asks = clause.named or clause.units or clause.subjects or clause.counted or clause.share or clause.per
    is_bare, is_undated = not (asks or clause.dates or setting.base), card.period == "optional"
    if is_bare and is_undated and (clause.said(Kind.HOW_MUCH) or clause.by or clause.each):
        # "How much lumber" is no number of products.
        require(not any(it.hits and not it.lead and "singular" in it.traits for it in clause.words))
        return replace(clause, counted=rows)
    lists_rows = clause.said(Kind.NAME) or (clause.said(Kind.LIST) and len(clause.subjects) != 1)
    if lists_rows and not any(it.is_row for it in clause.subjects):
        return replace(clause, subjects=rows, details=(*clause.subjects, *clause.details))
    if is_undated and not (clause.has_rows or clause.periods) and (is_bare or clause.ranks or clause.said(Kind.WHO)):
        return replace(clause, subjects=rows)
    return clause


def _who(clause: Clause, setting: Setting) -> Clause:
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
    scope = setting.scope
    labels = [Ref(table, it.name or it.key) for table, it in setting.entities if not it.event]
    # "The top 10 wholesalers" are rows of the directory that has this value.
    kinds = (it for it in clause.words if clause.size and not it.lead and "singular" not in it.traits)
    directories = {hit.column.table for word in kinds for hit in word.hits} - {scope.table}
    own = [it for it in labels if it.table in directories]
    if {"person", "buy"} <= {word.detail for word in clause.said(Kind.WHO, Kind.HAPPEN)}:
        own = _called("buyer", [Kind.DIMENSION, Kind.ID], setting)
    is_sure = bool(own) or (len(labels) == 1 and any("plan" in it.traits for it in clause.words))
    reached = filter(None, map(scope.column, own or labels + scope.prefer * (not is_sure)))
    columns = [it for it in reached if not setting.has_key((named.key for named in clause.where), ColumnKey(it))]
    column = setting.either("rows", {ColumnKey(it).title(setting.words): it for it in columns}, sure=is_sure)
    word = replace(UNSAID, traits=frozenset({"singular"})) if clause.ranks else UNSAID
    return replace(clause, subjects=(column_noun(setting, word, column),))


def _plan(clause: Clause, setting: Setting) -> Clause:
    """ "Which stores met the plan" is a test, and "by how much did they meet it" is the percentage."""
    met = [it for it in clause.tests if isinstance(it.limit, Measure) and is_plan(it.limit, setting.knowledge)]
    if met and clause.ranks and not clause.named:  # "Who met the plan best".
        assert isinstance(met[0].limit, Measure)
        tests = tuple(it for it in clause.tests if it.operator != ">=" or it not in met)
        return replace(clause, tests=tests, topics=(completion(setting, met[0].limit),))
    if clause.said(Kind.MEET):
        require(len(clause.named) == 1 and is_plan(clause.named[0], setting.knowledge), *clause.said(Kind.MEET))
        require(not clause.said(Kind.MEET)[0].detail, *clause.said(Kind.MEET))
        clause = replace(clause, figures=(), topics=(), acts=(completion(setting, clause.named[0]),))
    is_chosen = (
        clause.counted
        or clause.said(Kind.WHICH, Kind.WHO, Kind.LIST)
        or any("participle" in it.traits for it in clause.words)
    )
    if (
        is_chosen
        and clause.acts
        and is_completion(clause.acts[0], setting)
        and not (clause.chooses_rows or clause.units or clause.share)
    ):
        return replace(clause, acts=(), tests=(meets_plan(setting, clause.acts[0]),))
    return clause


def _is_whole_table(noun: Noun, setting: Setting) -> bool:
    """Nobody means "revenue by tickets" as a row for each ticket."""
    return noun.key is None or (noun.is_event and noun.word.kind != Kind.ID and setting.scope.card.kind == "events")


def is_host(noun: Noun, clause: Clause, setting: Setting) -> bool:
    """Whether one of the conditions describes it."""
    keys = [it.key for it in (*clause.where, *clause.lacking)]
    if noun.entity:
        return any(key.reaches(setting.knowledge.scope(noun.table)) for key in keys)
    return any(isinstance(it, Contains) and it.key == noun.key for it in clause.where)


def _baseline(clause: Clause, setting: Setting) -> Clause:
    """Finds the other side of a comparison where no "against" points to it."""
    has_rows = clause.has_rows or (setting.base and setting.base.by)
    if len(clause.tests) == 1 and not has_rows and not isinstance(other := clause.tests[0].limit, Limit | Peers | None):
        figures = (*clause.figures, *filter(None, [clause.tests[0].figure]))
        baseline = other.conditions[0] if isinstance(other, Set) else other
        return replace(clause, tests=(), figures=figures, baselines=(*clause.baselines, baseline))  # type: ignore[arg-type]
    periods = clause.periods
    is_earlier = len(periods) == 2 and periods[1].kind == Kind.EARLIER and "and" in periods[1].lead
    if clause.baselines or not periods or not (is_earlier or clause.said(Kind.COMPARE, Kind.CHANGE)):
        return clause
    is_other = "with" in periods[-1].lead or periods[-1].kind == Kind.EARLIER or _follows_to(periods[-1])
    if is_other:
        return replace(clause, periods=periods[:-1], baselines=periods[-1:])
    periods = tuple(end for word in periods for end in _ends(word, clause, setting))
    dated = [word for word in periods if word.period]
    if len(periods) == len(dated) == 2 and not any(isinstance(it.key, TimeKey) for it in (*clause.by, *clause.each)):
        earlier, later = sorted(dated, key=lambda word: word.period.first)  # type: ignore[union-attr]
        return replace(clause, periods=(replace(later, lead=frozenset()),), baselines=(earlier,))
    return clause


def _follows_to(word: Mention) -> bool:
    return "destination" in word.lead and word.text.isascii()


def _ends(word: Mention, clause: Clause, setting: Setting) -> list[Mention]:
    """ "Grew from April to May" sets May against April. "Changed from January to May" may ask for all the months."""
    grain = next((it for it in GRAINS if it in word.traits), None)
    if not (word.period and grain and clause.said(Kind.CHANGE)):
        return [word]
    first, last = whole(grain, word.period.first), whole(grain, word.period.last)
    is_directed = clause.chooses_rows or any(it.detail for it in clause.said(Kind.CHANGE))
    is_pair = is_directed or first.last + DAY == last.first
    if grain == "day":  # "From 1 to 15 May" is one period, unless the figure is a level.
        is_pair = setting.scope.card.period == "snapshot"
    return [replace(word, period=it, traits=frozenset()) for it in (first, last)] if is_pair else [word]


STEPS = (
    _objects, _quantities, _things_sold, _row_tests, _both_sides, _share_parts, _averaged_units,
    _bare_nouns, _unnamed_rows, _who, _plan, _baseline,
)  # fmt: skip
