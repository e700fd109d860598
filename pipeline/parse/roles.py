"""Settles what each phrase of a clause is for, where that depends on the other phrases. It builds no query."""

from dataclasses import replace

from knowledge.names import Name
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import Kind, Mention
from pipeline.parse.clause import Clause, Limit, Noun, Peers, Test
from pipeline.parse.phrases import is_completion, meets_plan
from pipeline.parse.phrases import noun as noun_of
from pipeline.parse.problems import NotUnderstood, choose, require
from pipeline.parse.setting import Setting
from pipeline.parse.units import is_count, is_in, number_for
from pipeline.query import Bound, ColumnKey, Condition, Detail, Figure, Measure, Set, Threshold, TimeKey, Total
from pipeline.query.plans import is_plan


def settled(clause: Clause, setting: Setting) -> Clause:
    require(not clause.misfits, *clause.misfits)
    clause = replace(clause, where=(*clause.where, *clause.predicates))
    for step in (_quantities, _row_tests, _share_parts, _averaged_units, _bare_nouns, _unnamed_rows, _plan, _baseline):
        clause = step(clause, setting)
    return clause


def _quantities(clause: Clause, setting: Setting) -> Clause:
    """ "Older than" and "the cheapest" name their figure themselves."""

    def figure(quantity: str) -> Figure:
        noun = next(iter((*clause.subjects, *clause.counted, *clause.nouns, *clause.by)), None)
        if not noun or not (noun.is_row or noun.is_event):
            raise NotUnderstood
        found: list[Figure] = [Detail(ref) for ref in _columns_of(quantity, noun.table, clause, setting) if noun.is_row]
        if not found and noun.is_event and quantity in ("price", "amount"):
            found += [it for it in setting.metrics[:2] if is_in(it, "money", setting.knowledge)][:1]
        return choose(quantity, {it.title(setting.words): it for it in found}, setting.picks)

    has_own = any(isinstance(it, Detail) or not is_count(it, setting.knowledge) for it in clause.topics) or (
        setting.base and setting.base.top and not clause.subjects + clause.nouns
    )
    ranked = [figure(word.detail) for word in clause.ranks if word.names_quantity and not has_own]
    tests = (
        it if it.figure or it.quantity in ("", "better") else replace(it, figure=figure(it.quantity))
        for it in clause.tests
    )
    dates = () if any(word.detail == "time" for word in clause.ranks) else clause.dates
    return replace(clause, tests=tuple(tests), topics=(*ranked, *clause.topics), dates=dates)


def _columns_of(quantity: str, table: str, clause: Clause, setting: Setting) -> list[Ref]:
    if quantity == "time":
        return [setting.column(word) for word in clause.dates] or list(
            filter(None, [setting.knowledge.scope(table).time])
        )
    names = (
        name for noun in sorted(vocabulary().quantities[quantity]) for name in setting.knowledge.names.called(noun)
    )
    return [name.ref for name in names if name.kind == "measure" and name.ref.table == table]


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


def _share_parts(clause: Clause, setting: Setting) -> Clause:
    """In "the share of stores with a bakery" the stores are counted, and in "the share of each chain" they are rows."""
    conditions = tuple(part for part in clause.parts if isinstance(part, Condition))
    nouns = [part for part in clause.parts if isinstance(part, Noun)]
    counted = tuple(noun for noun in nouns if noun.is_event or noun.key is None or _is_host(noun, clause, setting))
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
    if is_described and (is_averaged or _is_whole_table(noun, setting) or _is_host(noun, clause, setting)):
        return None
    if has_rows:
        require("preposition" not in noun.word.lead or not clause.chooses_rows, noun.word)
        return "details"
    if not (clause.named or clause.units):
        return "counted" if noun.entity and (clause.by or clause.each or clause.said(Kind.TOTAL)) else "subjects"
    require("singular" not in noun.word.traits, noun.word)
    if "oblique" in noun.word.traits or "preposition" in noun.word.lead:
        return setting.either("noun", {setting.say("one_by_one"): "by", setting.say("in_total"): None})
    return "by"


def _unnamed_rows(clause: Clause, setting: Setting) -> Clause:
    """In "list the remote ones" and "the three smallest supermarkets", a condition stands for the table's rows."""
    label, card = label_of(setting.scope.table, setting), setting.scope.card
    if not label or not (clause.where or clause.lacking) or (setting.base and setting.base.by):
        return clause
    rows = (noun_of(setting, Mention(Kind.DIMENSION, "", 0, 0, (Name("dimension", label.ref),))),)
    is_bare = not (
        clause.named
        or clause.units
        or clause.subjects
        or clause.counted
        or clause.share
        or clause.per
        or clause.dates
        or setting.base
    )
    if is_bare and card.period == "optional" and (clause.said(Kind.HOW_MUCH) or clause.by or clause.each):
        return replace(clause, counted=rows)
    if clause.said(Kind.LIST) and not any(it.is_row for it in clause.subjects) and len(clause.subjects) != 1:
        return replace(clause, subjects=rows, details=(*clause.subjects, *clause.details))
    has_rows = clause.subjects or clause.counted or clause.by or clause.each
    if (
        card.period == "optional"
        and not has_rows
        and (is_bare or clause.ranks or clause.said(Kind.WHO))
        and not clause.periods
    ):
        return replace(clause, subjects=rows)
    return clause


def _plan(clause: Clause, setting: Setting) -> Clause:
    """ "Which stores met the plan" is a test, and "by how much did they meet it" is the percentage."""
    if clause.said(Kind.MEET):
        require(len(clause.named) == 1 and is_plan(clause.named[0], setting.knowledge), *clause.said(Kind.MEET))
        require(not clause.said(Kind.MEET)[0].detail, *clause.said(Kind.MEET))
        done = tuple(it for it in setting.metrics if is_completion(it, setting))
        require(len(done) == 1, *clause.said(Kind.MEET))
        clause = replace(clause, figures=(), topics=(), acts=done)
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


def _is_host(noun: Noun, clause: Clause, setting: Setting) -> bool:
    scope = setting.knowledge.scope(noun.table) if noun.entity else None
    return bool(scope) and any(it.key.reaches(scope) for it in (*clause.where, *clause.lacking) if scope)


def _baseline(clause: Clause, setting: Setting) -> Clause:
    """Finds the other side of a comparison where no "against" points to it."""
    has_rows = clause.subjects or clause.counted or clause.by or clause.each or (setting.base and setting.base.by)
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
    dated = [word for word in periods if word.period]
    if len(periods) == len(dated) == 2 and not any(isinstance(it.key, TimeKey) for it in (*clause.by, *clause.each)):
        earlier, later = sorted(dated, key=lambda word: word.period.first)  # type: ignore[union-attr]
        return replace(clause, periods=(replace(later, lead=frozenset()),), baselines=(earlier,))
    return clause


def _follows_to(word: Mention) -> bool:
    return "destination" in word.lead and word.text.isascii()


def label_of(table: str, setting: Setting) -> ColumnKey | None:
    """What one row of a table is known by."""
    card = setting.knowledge.tables[table].card
    entity = next((it for it in card.entities.values() if card.key == (it.key,)), None)
    return ColumnKey(Ref(table, entity.name or entity.key)) if entity else None
