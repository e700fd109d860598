"""Breakdowns and lists: «по городам», «какие магазины», «с адресами», «одной цифрой»."""

from dataclasses import replace

from knowledge.tables import Ref
from pipeline.compiler import nature
from pipeline.compiler.layout import is_pinned
from pipeline.compiler.problems import NotRoutine, NotUnderstood
from pipeline.compiler.rules.ranking import with_first_metric
from pipeline.compiler.sentence import Sentence, listed, touching
from pipeline.link.mentions import NOUNS, RANKING, SORTING, Mention
from pipeline.query.flat import Query


def read_groups(sentence: Sentence, query: Query) -> Query:
    asks_attribute = sentence.follows and not sentence.figures and is_pinned(query, sentence.scope)
    if asks_attribute and any("by" not in noun.lead for noun in sentence.free(*NOUNS, "time")) and sentence.scope.label:
        query = replace(query, figures=query.figures if sentence.has("add") else ())
    _refuse_intersection(sentence, query)
    for noun in sentence.free(*NOUNS, "time", "flag", "measure"):
        ref = _column(sentence, noun)
        if ref and _is_group(sentence, query, noun, ref):
            sentence.groups[noun] = ref
        elif ref and "all" in noun.lead and ref not in sentence.conditions.values():  # «А по всем заводам вместе?»
            query = replace(query, conditions=tuple(other for other in query.conditions if other.ref != ref))
            query = replace(query, groups=tuple(group for group in query.groups if group != ref))
            sentence.take("total")
        sentence.claim(noun)
    if any(noun.kind in ("time", "measure") for noun in [*sentence.groups, *sentence.figures]) and not sentence.has(
        *RANKING
    ):
        sentence.take("when")
    groups = tuple(dict.fromkeys([*(query.groups if sentence.has("add") else ()), *sentence.groups.values()]))
    if (
        groups
        and not query.figures
        and sentence.scope.label
        and "with" in next(iter(sentence.groups), sentence.mentions[0]).lead
    ):
        groups = tuple(dict.fromkeys([*query.groups, sentence.scope.label, *groups]))  # «Миллионники с регионами».
    if sentence.follows and sentence.groups:
        query = _regrouped(sentence, query)
    if (
        not query.figures
        and not sentence.has("list", "share", *RANKING)
        and all("by" in noun.lead for noun in sentence.groups)
    ):
        query = _unnamed(sentence, query)
        if sentence.groups and not query.figures and not sentence.follows:
            raise NotUnderstood  # A breakdown of nothing is not a list.
    kinds = {mention.kind for mention in sentence.mentions} - {"further"}
    asks_which = sentence.follows and bool(kinds) and kinds <= {"which", "same"}
    if (sentence.take("list") or asks_which) and not groups and not query.groups and not query.grain:
        return _listed(sentence, query)
    split = bool(query.groups or query.grain) and not (sentence.groups or sentence.has("grain", "every", *RANKING))
    if sentence.take("total") or (sentence.has("overall") and (sentence.conditions or split)):
        if sentence.follows and (split or not (sentence.groups or sentence.figures or sentence.conditions)):
            return _totalled(query)
        query = replace(query, combined=not any(mention.lead & {"each"} for mention in sentence.mentions))
    return replace(query, groups=groups or query.groups)


def _column(sentence: Sentence, noun: Mention) -> Ref | None:
    """For a table's name, the column that names its rows, if there is one."""
    if noun.kind != "table":
        return sentence.ref(noun)
    scope = sentence.scope
    table = next(
        (name.ref.table for name in noun.names if name.kind == "table" and name.ref.table in scope.paths), None
    )
    if not table:
        raise NotUnderstood(noun)
    label = scope.label_of(table)
    return scope.own(label) if label else None


def _is_group(sentence: Sentence, query: Query, noun: Mention, ref: Ref) -> bool:
    """False where the noun only says what is counted: «выручка магазинов с пекарней»."""
    scope, plural = sentence.scope, "singular" not in noun.traits
    counts = any(figure.aggregate != "value" for figure in query.figures)
    if noun.kind == "time" and counts:
        raise NotUnderstood(noun)
    if "by" not in noun.lead and _lacks_rows(sentence, noun):
        raise NotRoutine(noun)
    if counts and any(word.kind == "total" and word.detail == "single" for word in sentence.mentions):
        return False
    if {"all", "by"} <= noun.lead and (sentence.has("total", "overall") or _widens(query, ref)):
        return not sentence.has("total", "overall") and _is_one_by_one(sentence, noun)
    if "by" in noun.lead or (listed(noun) and sentence.before(noun) in sentence.groups):
        # «Выплаты по претензиям» only names the table.
        own = ref.table == scope.table and (scope.card.period != "optional" or scope.column(ref).role == "id")
        return not (noun.kind == "table" and own) or bool(noun.lead & {"each", "split"})
    if _is_asked_for(sentence, noun):
        if sentence.has("share") and scope.column(ref).role == "id":
            raise NotUnderstood(noun)
        if counts and sentence.has("which") and not sentence.has(*RANKING) and not query.thresholds:
            _refuse_implied_threshold(sentence, query, noun)
        return True
    if "distinct" in noun.lead:
        raise NotUnderstood(noun)  # «Уникальные клиенты» are likelier counted than listed.
    if not query.figures:
        counted = any(name.kind == "counted" and name.ref.table == scope.table for name in noun.names)
        split = sentence.has("every", "trend", "share") or any("by" in m.lead for m in sentence.mentions)
        events = scope.card.period != "optional" or (query.periods and scope.column(ref).role == "id")
        if not sentence.has("list") and (sentence.has("total") or (counted and (split or query.compared or events))):
            raise NotUnderstood(noun)  # «Заказы по городам» are counted: another reading has that metric.
        if not sentence.has("share"):
            return True
        if query.conditions and sentence.before(noun, "share"):
            raise NotUnderstood(noun)  # «Какой процент учеников отчислен» is a share of their number.
    narrows = sentence.follows and sentence.has("only") and sentence.conditions and not query.thresholds
    happened = noun.kind == "table" and "verb" in noun.traits and noun.names[0].ref.table == scope.table
    if narrows or happened:  # «Только новые магазины», «себестоимость проданного».
        return False
    before = sentence.before(noun)
    attribute = before if before in sentence.conditions and touching(noun) else None
    placed = "preposition" in (attribute or noun).lead  # «В новых магазинах».
    opens = all(noun.start < figure.start for figure in sentence.figures) and not placed
    if (opens and (plural or query.thresholds) and "with" not in noun.lead) or (
        sentence.groups and "with" in noun.lead
    ):
        return True
    entity = next(
        (table for table in scope.paths if (label := scope.label_of(table)) and scope.own(label) == ref), None
    )
    if not entity:
        if plural and touching(noun) and sentence.before(noun) in sentence.figures and _is_bare(sentence, query):
            return _is_one_by_one(sentence, noun)  # «Зарплата водителей».
        if plural and attribute:  # "From indie labels".
            whole = sentence.has("total") or placed
            return not whole and (not _is_bare(sentence, query) or _is_one_by_one(sentence, noun))
        if plural and "with" not in noun.lead:
            return not (sentence.has("total") and "preposition" in noun.lead)
        raise NotUnderstood(noun)
    feature = sentence.groups.get(sentence.before(noun) or noun)
    if feature and feature.table == entity and touching(noun):  # «По типу занятости курьера».
        return False
    if not plural and (entity != scope.table or "preposition" in noun.lead or not counts):
        if counts:
            raise NotUnderstood(noun)
        return True
    if query.thresholds:
        return True
    settled = (
        sentence.has("count", "number_of", "total", "overall", "sum", "avg", "share", "grain", "every") or not plural
    )
    if (
        settled
        or sentence.free(*NOUNS)[1:]
        or sentence.groups
        or (scope.card.period != "optional" and (query.conditions or entity == scope.table))
    ):
        return False
    if not all(nature.is_additive(figure, scope.tables) or figure.aggregate == "value" for figure in query.figures):
        return False
    return _is_one_by_one(sentence, noun)


def _is_one_by_one(sentence: Sentence, noun: Mention) -> bool:
    return sentence.choose(noun.text, {sentence.say("in_total"): False, sentence.say("one_by_one"): True})


def _is_bare(sentence: Sentence, query: Query) -> bool:
    """Nothing in the question needs more than one row."""
    return not (sentence.has("compare", "share", "form", "list", "total", *RANKING, *SORTING) or query.thresholds)


def _widens(query: Query, column: Ref) -> bool:
    return any(condition.ref == column and not condition.negated for condition in query.conditions)


def _lacks_rows(sentence: Sentence, noun: Mention) -> bool:
    """«Города без срочных вакансий» are those that have none, and so have no rows to be found by."""
    without = sentence.after(noun)
    condition = without and without.kind == "without" and sentence.after(without)
    figure = condition and sentence.after(condition)
    return bool(figure and figure in sentence.figures and touching(figure))


def _is_asked_for(sentence: Sentence, noun: Mention) -> bool:
    """After «какие», «список» or «топ 5», with only the noun's own qualifiers between; or a ranking's only noun."""
    previous = sentence.before(noun)
    while previous and (previous in sentence.conditions or previous.kind == "number"):
        previous = sentence.before(previous)
    if (
        previous
        and previous.kind in ("which", "list", "share", *RANKING)
        and not (previous.kind == "share" and noun.kind == "table")
    ):
        return previous.kind != "share" or previous is sentence.before(noun)
    ranked_grain = any(
        "preposition" not in grain.lead or sentence.before(grain, "which") for grain in sentence.free("grain")
    )
    others = any("by" in other.lead for other in sentence.free(*NOUNS))
    return bool(sentence.free(*RANKING, *SORTING)) and not (sentence.groups or others or ranked_grain)


def _refuse_implied_threshold(sentence: Sentence, query: Query, noun: Mention) -> None:
    """«Какие кластеры выполнили план» and "which sold no beer" ask for some, by a line that they do not draw."""
    additive = all(nature.is_additive(figure, sentence.scope.tables) for figure in sentence.figures.values())
    if "singular" in noun.traits or not additive or any(condition.negated for condition in query.conditions):
        raise NotRoutine(noun)


def _refuse_intersection(sentence: Sentence, query: Query) -> None:
    """«Клиенты и в мае, и в июне» and «чеки с чаем и кофе» have both, which no row for each can tell."""
    things = any(nature.is_distinct(figure, sentence.scope.tables) for figure in query.figures)
    if not things and all("by" in noun.lead for noun in sentence.free(*NOUNS)):
        return
    for before, first, second in zip(sentence.mentions, sentence.mentions[1:], sentence.mentions[2:], strict=False):
        holds = things and first.kind == "value" and ("with" in first.lead or sentence.has("happen"))
        both = "and" in second.lead and "either" not in second.lead and ("and" in first.lead or holds)
        if before.kind != first.kind == second.kind in ("period", "value") and both:
            raise NotRoutine(first, second)


def _unnamed(sentence: Sentence, query: Query) -> Query:
    """A question that opens with something only this table has: «просрочка за май» counts, «миллионники» lists."""
    if sentence.follows or not sentence.mentions or not _opens_with_own_value(sentence):
        return query
    if sentence.scope.card.period != "optional" or sentence.groups or sentence.has("period", "grain", "every"):
        return with_first_metric(sentence, query)
    plural = "singular" not in sentence.mentions[0].traits and sentence.mentions[0].kind != "value"
    return replace(query, groups=(sentence.scope.label,)) if plural and sentence.scope.label else query


def _opens_with_own_value(sentence: Sentence) -> bool:
    first = sentence.mentions[0]
    owners = {name.ref.table for name in first.names} | {hit.column.table for hit in first.hits}
    return first in sentence.conditions and first.lead <= {"filler", "social"} and owners == {sentence.scope.table}


def _regrouped(sentence: Sentence, query: Query) -> Query:
    """«А по городам?» after one city means all of them, and takes the place of the earlier breakdown."""
    freed = set(sentence.groups.values()) - set(sentence.conditions.values())
    conditions = tuple(c for c in query.conditions if c.ref not in freed or c.negated or len(c.values) != 1)
    replaces = sentence.has("further", "correction") and not sentence.has("add")
    return replace(query, conditions=conditions, grain=None if replaces else query.grain)


def _listed(sentence: Sentence, query: Query) -> Query:
    """«Перечисли их» after a count, or «список миллионников»."""
    scope = sentence.scope
    counted = [figure for figure in query.figures if nature.is_count(figure, scope.tables)]
    plain = [figure for figure in counted if figure.aggregate == "distinct" or nature.is_additive(figure, scope.tables)]
    column = plain[0].ref if plain and plain[0].aggregate == "distinct" else scope.label
    if not column or len(plain) != len(query.figures):
        raise NotUnderstood(*(word for word in sentence.mentions if word.kind == "list"))
    return replace(query, figures=(), groups=(column,))


def _totalled(query: Query) -> Query:
    if query.ranking or query.thresholds or query.combined:
        raise NotUnderstood
    if not (query.groups or query.grain or len(query.periods) > 1 or any(len(c.values) > 1 for c in query.conditions)):
        raise NotUnderstood
    return replace(query, groups=(), grain=None, share=None, combined=True)
