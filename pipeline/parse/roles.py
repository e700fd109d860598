"""Settles what each phrase of a clause is for, where that depends on the other phrases. It builds no query."""

from dataclasses import replace
from itertools import pairwise

from knowledge.morphology import lemmas
from knowledge.period import DAY, GRAINS, whole
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import Kind, Mention
from pipeline.parse.clause import UNSAID, Clause, Limit, Noun, Peers, Test
from pipeline.parse.limits import meets_plan
from pipeline.parse.nouns import averaged_units, bare_nouns, share_parts, unnamed_rows, who_is_asked
from pipeline.parse.phrases import completion, is_completion
from pipeline.parse.problems import NotUnderstood, choose, require
from pipeline.parse.setting import Setting
from pipeline.parse.units import is_count, is_in, number_for, sum_of_pieces
from pipeline.query import Bound, ColumnKey, Condition, Detail, Figure, Holds, Measure, Set, Threshold, TimeKey, Total
from pipeline.query.targets import is_plan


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
    others, links = (*clause.figures, *clause.counted), set().union(*(word.links_before for word in clause.words))
    is_counted = clause.counted or any(is_count(it, setting.knowledge) for it in clause.figures)
    if (
        clause.said(Kind.COMPARE)
        and clause.figures
        and any(it.names and "with" in it.links_before for it in clause.words)
    ):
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
            profits = (Measure(it) for it in setting.called(quantity, [Kind.METRIC]))
            return setting.either("figure", {it.title(setting.words): it for it in profits})
        noun = next(iter((*clause.subjects, *clause.counted, *clause.nouns, *clause.by)), None)
        if not noun or not (noun.is_row or noun.is_event):
            raise NotUnderstood
        found: list[Figure] = [Detail(ref) for ref in _columns_of(quantity, noun.table, clause, setting) if noun.is_row]
        if not found and noun.is_event and quantity in ("price", "amount"):
            found += [it for it in setting.metrics[:2] if is_in(it, "money", setting.knowledge)][:1]
        return choose(quantity, {it.title(setting.words): it for it in found}, setting.picks)

    is_flipped = setting.base and setting.base.top and not clause.subjects + clause.nouns
    has_own = is_flipped or not all(is_count(it, setting.knowledge) for it in clause.by_figures)
    require(not (has_own and any(word.detail == "time" for word in clause.ranks)), *clause.ranks)
    ranked = [figure(word.detail) for word in clause.ranks if word.names_quantity and not has_own]
    tests = (
        it if it.figure or it.quantity in ("", "better") else replace(it, figure=figure(it.quantity))
        for it in clause.tests
    )
    dates = () if any(word.detail == "time" for word in clause.ranks) else clause.dates
    return replace(clause, tests=tuple(tests), by_figures=(*ranked, *clause.by_figures), dates=dates)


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
    return [ref for ref in setting.called(quantity, [Kind.MEASURE]) if ref.table == table] or titled


def _things_sold(clause: Clause, setting: Setting) -> Clause:
    """ "How many products were sold" may ask for their quantity. "How many stores sold tea" counts the stores."""
    noun = clause.counted[0] if clause.counted and clause.acts and not (clause.chooses_rows or clause.figures) else None
    has_object = any("verb" in verb.traits and it.hits and not it.links_before for verb, it in pairwise(clause.words))
    if (
        not noun
        or not noun.count
        or noun.is_event
        or has_object
        or any("distinct" in it.links_before for it in clause.words)
    ):
        return clause
    verbs = lemmas(" ".join(it.text for it in clause.words if it.names and "verb" in it.traits))
    names = ((it, lemmas(name)) for it in setting.metrics for name in setting.scope.card.metrics[it.ref.name].names)
    named = [it for it, name in names if name & verbs and name & lemmas(noun.word.text)][:1]  # "Products sold".
    pieces = named or sum_of_pieces(setting.metrics, setting.knowledge)
    choices = {it.title(setting.words): replace(clause, counted=(), acts=(), figures=(it,)) for it in pieces}
    return setting.either("figure", choices if named else choices | {noun.count.title(setting.words): clause})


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


def _plan(clause: Clause, setting: Setting) -> Clause:
    """ "Which stores met the plan" is a test, and "by how much did they meet it" is the percentage."""
    met = [it for it in clause.tests if isinstance(it.limit, Measure) and is_plan(it.limit, setting.knowledge)]
    if met and clause.ranks and not clause.named:  # "Who met the plan best".
        assert isinstance(met[0].limit, Measure)
        tests = tuple(it for it in clause.tests if it.operator != ">=" or it not in met)
        return replace(clause, tests=tests, by_figures=(completion(setting, met[0].limit),))
    if not clause.chooses_rows and any(is_completion(it, setting) for it in clause.figures):
        # In "on the plan, the per cent met", the plan is only the subject.
        clause = replace(clause, by_figures=tuple(it for it in clause.by_figures if not is_plan(it, setting.knowledge)))
    if clause.said(Kind.MEET):
        require(len(clause.named) == 1 and is_plan(clause.named[0], setting.knowledge), *clause.said(Kind.MEET))
        require(not clause.said(Kind.MEET)[0].detail, *clause.said(Kind.MEET))
        clause = replace(clause, figures=(), by_figures=(), acts=(completion(setting, clause.named[0]),))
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


def _baseline(clause: Clause, setting: Setting) -> Clause:
    """Finds the other side of a comparison where no "against" points to it."""
    has_rows = clause.has_rows or (setting.base and setting.base.by)
    if len(clause.tests) == 1 and not has_rows and not isinstance(other := clause.tests[0].limit, Limit | Peers | None):
        figures = (*clause.figures, *filter(None, [clause.tests[0].figure]))
        baseline = other.conditions[0] if isinstance(other, Set) else other
        return replace(clause, tests=(), figures=figures, baselines=(*clause.baselines, baseline))  # type: ignore[arg-type]
    periods = clause.periods
    is_earlier = len(periods) == 2 and periods[1].kind == Kind.EARLIER and "and" in periods[1].links_before
    if clause.baselines or not periods or not (is_earlier or clause.said(Kind.COMPARE, Kind.CHANGE)):
        return clause
    # "Up on June" names a baseline, while "up on Monday" says when.
    others = [it for it in periods if "upon" in it.links_before and not (it.period and it.period.days < 3)]
    if "with" in periods[-1].links_before or periods[-1].kind == Kind.EARLIER or _follows_to(periods[-1]):
        others = [periods[-1]]
    if others:
        return replace(clause, periods=tuple(it for it in periods if it not in others), baselines=tuple(others))
    periods = tuple(end for word in periods for end in _ends(word, clause, setting))
    dated = [word for word in periods if word.period]
    if len(periods) == len(dated) == 2 and not any(isinstance(it.key, TimeKey) for it in (*clause.by, *clause.each)):
        earlier, later = sorted(dated, key=lambda word: word.period.first)  # type: ignore[union-attr]
        return replace(clause, periods=(replace(later, links_before=frozenset()),), baselines=(earlier,))
    return clause


def _follows_to(word: Mention) -> bool:
    return "destination" in word.links_before and word.text.isascii()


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
    _objects, _quantities, _things_sold, _row_tests, _both_sides, share_parts, averaged_units,
    bare_nouns, unnamed_rows, who_is_asked, _plan, _baseline,
)  # fmt: skip
