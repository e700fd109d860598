"""Values, codes, named filters and flags, each possibly negated: «в Москве и Казани», «магазин 1047», «без промо»."""

from collections.abc import Iterator
from dataclasses import replace

from sqlglot import exp

from knowledge.morphology import words
from knowledge.tables import Ref, card_sql
from knowledge.vocabulary import vocabulary
from pipeline.compiler.problems import NotRoutine, NotUnderstood
from pipeline.compiler.rules.values import coded_values, shared_columns, stored_values
from pipeline.compiler.sentence import Sentence, listed, touching
from pipeline.link.mentions import NOUNS, RANKING, Mention
from pipeline.query.flat import Condition, Query

CODES = ("number", "code")


def read_conditions(sentence: Sentence, query: Query) -> Query:
    said: list[Condition] = []
    for parts, condition in _found(sentence, query):
        first = min(parts, key=lambda part: part.start)
        negation = sentence.before(first, "not", "without", "remove")
        if negation and first.lead & {"verb", "comma"}:
            negation = None
        if negation := negation or _trailing_negation(sentence, max(parts, key=lambda part: part.start)):
            condition = replace(condition, negated=True, lacking=negation.kind == "without")
            sentence.claim(negation)
        elif said and first.lead - {"filler"} == {"and"} and sentence.before(first) in sentence.conditions:
            condition = replace(condition, negated=said[-1].negated, lacking=said[-1].lacking)
        same = next((other for other in said if (other.ref, other.negated) == (condition.ref, condition.negated)), None)
        if same and same != condition:
            # «Из Москвы в Казань» is not a list.
            if not (listed(negation or first) or sentence.has("compare")) or _has_figure_between(
                sentence, condition.ref, first
            ):
                raise NotUnderstood(*parts)
            condition = replace(same, values=tuple(dict.fromkeys(same.values + condition.values)))
        elif said and not same and not condition.negated and _is_alternative(sentence, first, said[-1], condition):
            raise NotUnderstood(*parts)
        said = [other for other in said if other != same] + [condition]
        sentence.claim(*parts)
        sentence.conditions.update(dict.fromkeys(parts, condition.ref))
    for condition in said:
        query = replace(query, conditions=_merged(sentence, query.conditions, condition, said))
    return query


def _found(sentence: Sentence, query: Query) -> Iterator[tuple[list[Mention], Condition]]:
    for mention in sentence.mentions:
        if mention in sentence.claimed:
            continue
        if mention.kind == "filter":
            if "split" not in mention.lead:
                yield [mention], Condition("filter", sentence.ref(mention))
        elif mention.kind == "flag":
            _refuse_feature_as_figure(sentence, mention)
            if "split" not in mention.lead:
                yield [mention], Condition("flag", sentence.ref(mention))
        elif mention.kind == "value":
            items = _list_of_values(sentence, mention)
            noun, named = _named_column(sentence, items)
            column, values = stored_values(sentence, items, named or _excluded_from(sentence, items, query))
            yield [*items, *filter(None, [noun])], Condition("values", column, tuple(dict.fromkeys(values)))
        elif mention.kind in CODES:
            items = [mention]
            while (
                (item := sentence.after(items[-1], *CODES))
                and listed(item)
                and not sentence.after(item, *RANKING, *NOUNS)
            ):
                items.append(item)
            nouns, coded = _coded_column(sentence, items, query)
            if coded:
                column, values = coded_values(sentence, items, coded)
                yield [*items, *nouns], Condition("values", column, tuple(dict.fromkeys(values)))


def _trailing_negation(sentence: Sentence, last: Mention) -> Mention | None:
    """«…, отменённые не считай»."""
    word = sentence.after(last, "not")
    return word if word and word.detail == "order" and touching(word) and not sentence.after(word) else None


def _refuse_feature_as_figure(sentence: Sentence, flag: Mention) -> None:
    """«Выручка пекарни» is not that of stores which have a bakery."""
    has = words(sentence.title(sentence.ref(flag)))[0] in vocabulary().small
    before, after = sentence.before(flag, "metric"), sentence.after(flag, "metric")
    if (
        has
        and touching(flag)
        and not sentence.before(flag, "not", "without")
        and (before or (after and touching(after)))
    ):
        raise NotRoutine(flag)


def _list_of_values(sentence: Sentence, first: Mention) -> list[Mention]:
    items = [first]
    while True:
        link = sentence.after(items[-1], "compare")
        item = sentence.after(link or items[-1], "value")
        if not item or not (listed(item) or touching(item) or sentence.has("compare")):
            return items
        if not shared_columns(sentence, [*items, item]) or ("origin" in first.lead and "destination" in item.lead):
            return items
        items.append(item)


def _named_column(sentence: Sentence, items: list[Mention]) -> tuple[Mention | None, Ref | None]:
    """The column that is named beside a value: «кластер Самара», «Тульской области»."""
    scope, first = sentence.scope, items[0]
    before, after = sentence.before(first, "dimension"), sentence.after(items[-1], "dimension")
    beside = touching(first) or bool("of" in first.lead and before and "plural" not in before.traits)
    for noun in filter(None, (before if beside else None, after if after and touching(after) else None)):
        # «Магазины Чижика» and «лучший магазин Чижика» ask for stores: the value is not a store's name.
        asked = "singular" not in noun.traits or bool(sentence.before(noun, "which", "number", *RANKING))
        for column in scope.named(noun):
            fits = [{hit.fit for hit in scope.hits(item, column)} for item in items]
            whole = all("whole" in fit for fit in fits) and (
                "plural" not in noun.traits or len(items) > 1 or noun is after
            )
            elsewhere = any(hit.fit == "whole" for item in items for hit in scope.hits(item))
            if whole or (all(fits) and not (elsewhere and (asked or noun is after)) and "plural" not in noun.traits):
                return noun, column
    return None, None


def _excluded_from(sentence: Sentence, items: list[Mention], query: Query) -> Ref | None:
    """«По кластерам, кроме Самары» leaves out a cluster, whatever else has that name."""
    if not sentence.before(items[0], "not", "without", "remove"):
        return None
    scope = sentence.scope
    groups = [column for noun in sentence.free("dimension") for column in scope.named(noun)] or query.groups
    whole = [{hit.column for hit in scope.hits(item) if hit.fit == "whole"} for item in items]
    return next((column for column in groups if all(column in columns for columns in whole)), None)


def _coded_column(sentence: Sentence, items: list[Mention], query: Query) -> tuple[list[Mention], Ref | None]:
    sign = sentence.before(items[0], "code_sign")
    noun = sentence.before(sign or items[0], *NOUNS) if touching(items[0]) else None
    if not noun and "preposition" in items[0].lead and not sentence.has(*RANKING):
        noun = after if (after := sentence.after(items[-1], *NOUNS)) and touching(after) else None
    if noun and ("plural" not in noun.traits or len(items) > 1):
        labels = [sentence.scope.label_of(name.ref.table) for name in noun.names if name.kind == "table"]
        column = (
            next(filter(None, map(sentence.scope.own, filter(None, labels))), None) if labels else sentence.ref(noun)
        )
        return [noun, *filter(None, [sign])], column
    # «А 1023?» after a question about one code.
    codes = [c.ref for c in query.conditions if c.kind == "values" and sentence.scope.column(c.ref).role == "id"]
    alone = all(mention in items or mention.kind in ("further", "same", "correction") for mention in sentence.mentions)
    return [], codes[0] if alone and len(codes) == 1 and not query.ranking else None


def _is_alternative(sentence: Sentence, first: Mention, previous: Condition, condition: Condition) -> bool:
    """«Москва и Татарстан» or «онлайн и офлайн» is either of two, which conditions on two columns cannot say."""
    before = sentence.before(first)
    joined = ("and" in first.lead and before in sentence.conditions) or bool(
        before and before.kind == "compare" and sentence.before(before) in sentence.conditions
    )
    if not joined or (previous.negated and previous.ref != condition.ref):
        return False
    # Features of the things listed go together: «с пекарней и парковкой».
    features = "values" not in (previous.kind, condition.kind) and sentence.scope.card.period == "optional"
    return not (features and "and" in first.lead and "either" not in first.lead)


def _has_figure_between(sentence: Sentence, ref: Ref, mention: Mention) -> bool:
    start = max(other.end for other, own in sentence.conditions.items() if own == ref)
    return any(
        other.kind in ("metric", "period") and start <= other.start < mention.start for other in sentence.mentions
    )


def _merged(
    sentence: Sentence, earlier: tuple[Condition, ...], new: Condition, said: list[Condition]
) -> tuple[Condition, ...]:
    """A follow-up's condition replaces the one on the same column, unless it adds to it or takes from it."""
    old = next((other for other in earlier if other.ref == new.ref and other not in said), None)
    if any(other.ref == new.ref and other.values == new.values and other != new for other in said):
        raise NotUnderstood  # «С картой и без карты».
    if old and new.kind == "values":
        rest = tuple(value for value in old.values if value not in new.values)
        if old.negated == new.negated and (new.negated or sentence.has("add", "compare")):
            new = replace(new, values=rest + new.values)
        elif new.negated and rest:
            new = replace(old, values=rest)
    rivals = [other for other in earlier if other not in said and _takes_place_of(sentence, new, other)]
    return (*(other for other in earlier if other != old and other not in rivals), new)


def _takes_place_of(sentence: Sentence, new: Condition, old: Condition) -> bool:
    """«Я про кластер Самара» replaces the town, and «а плановые?» the filter «внеплановые» over the same column."""

    def columns(condition: Condition) -> set[str]:
        if condition.kind != "filter":
            return {condition.ref.name}
        named = sentence.scope.tables[condition.ref.table].card.filters[condition.ref.name]
        return {column.name for column in card_sql(named.sql).find_all(exp.Column)}

    if new.values and old.values == new.values:
        return True
    narrows = sentence.has("only", "add") or (new.negated and new.values)
    return "filter" in (new.kind, old.kind) and columns(new) == columns(old) and not narrows
