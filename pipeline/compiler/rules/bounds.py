"""«Больше 1 млн», «от 100 до 200», «основанные после 1950 года»: a threshold on groups, or a bound on rows."""

from collections.abc import Iterator
from dataclasses import replace
from math import prod
from typing import cast

from knowledge.morphology import forms, lemmas, words
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.compiler import nature
from pipeline.compiler.problems import NotUnderstood
from pipeline.compiler.sentence import Sentence, touching
from pipeline.link.calendar import YEARS
from pipeline.link.mentions import NOUNS, Mention
from pipeline.link.numbers import multiplier
from pipeline.query.flat import Condition, Figure, Operator, Query, Threshold

OPERATORS = (">", ">=", "<", "<=", "=")
UNITS = ("unit", "grain")
OPPOSITES: dict[str, Operator] = {">": "<=", "<": ">="}
SIZES = ({"second": 1, "minute": 60, "hour": 3600}, {"kilogram": 1, "tonne": 1000})


def read_bounds(sentence: Sentence, query: Query) -> Query:
    thresholds: list[Threshold] = []
    bounds: list[Condition] = []
    spent: set[Mention] = set()
    for number, operator, parts in _found(sentence):
        if (noun := sentence.after(parts[-1], *NOUNS)) and touching(noun) and parts[-1].kind not in UNITS:
            raise NotUnderstood(number, noun)  # «Больше одной заявки» counts them: another reading has that metric.
        subject = _implied(sentence, query, number, parts) or _subject(sentence, number, parts[-1])
        figure = sentence.figures[subject] if subject else _inherited(query, number)
        units = [part for part in parts if part.kind in UNITS]
        value = _value(sentence, number) * prod(_scale(sentence, figure, unit) for unit in units)
        if measure := _row_measure(sentence, query, subject, figure):
            bounds.append(Condition("bound", measure.ref, (value,), operator=operator))
            shown = sentence.scope.label and len(sentence.figures) == 1 and not query.figures
            spent.update([subject] if subject and not (shown and _asks_for_rows(sentence)) else [])
        else:
            thresholds.append(Threshold(_totalled(sentence, figure), operator, value))
        sentence.subjects.update(filter(None, [subject]))
        sentence.claim(*parts)
    for subject in spent:
        sentence.conditions[subject] = sentence.figures.pop(subject).ref
    kept = [c for c in query.conditions if c.kind != "bound" or c.ref not in {bound.ref for bound in bounds}]
    return replace(query, conditions=(*kept, *bounds), thresholds=tuple(thresholds) or query.thresholds)


def _found(sentence: Sentence) -> Iterator[tuple[Mention, Operator, list[Mention]]]:
    previous = ""
    for number in sentence.free("number"):
        currency = sentence.before(number, "unit")
        sign = sentence.before(currency or number, *OPERATORS)
        unit = sentence.after(number, *UNITS)
        unit = unit if unit and touching(unit) else None
        closing = sentence.after(unit or number, "or_more", "or_less")
        before = sentence.before(number)
        if previous == ">=" and before and before.kind in ("number", "unit") and "and" in number.lead:
            operator = "<="  # Between 100 and 200.
        elif sign:
            operator = (
                "<=" if previous == ">=" and sign.kind == "<" and len(sign.text) < 3 else sign.kind
            )  # «От 100 до 200».
        elif closing:
            operator = ">=" if closing.kind == "or_more" else "<="
        elif before and before.kind == "measure" and "by" not in before.lead and _is_exact(sentence, before, number):
            operator = "="
        else:
            continue
        if inclusive := sentence.after(unit or number, "inclusive"):
            operator = {"<": "<=", ">": ">="}.get(operator, operator)
        previous = operator
        negation = sentence.before(sign, "not") if sign and operator in OPPOSITES else None
        parts = list(filter(None, (negation, sign, currency, number, unit, closing, inclusive)))
        yield number, OPPOSITES[operator] if negation else cast(Operator, operator), parts


def _value(sentence: Sentence, number: Mention) -> float:
    """In «от 200 до 500 тыс», both are thousands."""
    value = number.number or 0
    sign = sentence.after(number, *OPERATORS)
    upper = sentence.after(sign or number, "number")
    if not upper or multiplier(number.text) != 1:
        return value
    scaled = value * multiplier(upper.text)
    return scaled if scaled < (upper.number or 0) else value


def _scale(sentence: Sentence, figure: Figure, unit: Mention) -> float:
    """What turns the unit that was said into the figure's own: 60 for «2 часа» where it is in minutes."""
    tables = sentence.scope.tables
    if nature.may_be_in(figure, unit.detail, tables):
        return 1
    sizes = next((sizes for sizes in SIZES if unit.detail in sizes), {})
    own = [size for name, size in sizes.items() if nature.is_in(figure, name, tables)]
    if len(own) != 1:
        raise NotUnderstood(unit)
    return sizes[unit.detail] / own[0]


def _is_exact(sentence: Sentence, measure: Mention, number: Mention) -> bool:
    """«С оценкой 5», «основанные в 1703 году»."""
    figure, following = sentence.figures.get(measure), sentence.after(number)
    if not figure or (following and following.kind in ("metric", *NOUNS) and touching(following)):
        return False
    if "with" not in measure.lead and nature.usual_aggregate(figure.ref, sentence.scope.tables) == "sum":
        return False  # In «сумма договора 1047» the number is the contract's.
    return touching(number) or (number.number in YEARS and nature.is_in(figure, "year", sentence.scope.tables))


def _implied(sentence: Sentence, query: Query, number: Mention, parts: list[Mention]) -> Mention | None:
    """«Старше» is about the age, and «заказы больше 5 тысяч» about their amount, though neither is named."""
    sign, named = next((part for part in parts if part.kind in OPERATORS), number), sentence.before(parts[0])
    quantity = sign.detail
    if named and named in sentence.free("sum", "amount"):
        quantity, sign = "amount", named
    elif not quantity and named in sentence.figures and _is_amount_of(sentence, query, named, number):
        quantity = "amount"
    if not quantity:
        return None
    scope, nouns = sentence.scope, vocabulary().quantities[quantity]
    if named and named in sentence.figures and (named.kind == "measure" or lemmas(named.text) & nouns):
        return named
    columns = {scope.own(Ref(table, name)) for table in scope.paths for name in scope.tables[table].columns}
    measures = [ref for ref in columns if ref and scope.column(ref).role == "measure"]
    fitting = [ref for ref in measures if lemmas(scope.column(ref).title) & nouns]
    if quantity in ("amount", "price", "weight"):
        # It is of the thing counted: «Сумма заказа». A row's own is not that of a receipt of several rows.
        counted = lemmas(" ".join(mention.text for mention in sentence.mentions)) - nouns
        of_rows = not any(nature.is_distinct(figure, scope.tables) for figure in sentence.figures.values())
        own = nature.measures_of(quantity, scope.paths, scope.tables) if of_rows else []
        titled = [ref for ref in fitting if all(forms(w) & (counted | nouns) for w in words(scope.column(ref).title))]
        fitting = [ref for ref in titled if lemmas(scope.column(ref).title) & counted] or own
    if len(fitting) != 1:
        raise NotUnderstood(sign)
    sentence.figures[sign] = Figure(fitting[0], "value")
    sentence.claim(sign)
    return sign


def _is_amount_of(sentence: Sentence, query: Query, count: Mention | None, number: Mention) -> bool:
    """With no groups to keep or drop, thousands beside a count can only be of money."""
    counts = count and nature.is_count(sentence.figures[count], sentence.scope.tables)
    grouped = sentence.free(*NOUNS, "grain", "every", "when") or query.groups or query.grain
    return bool(counts) and not grouped and multiplier(number.text) > 1 and sentence.has("count", "number_of")


def _subject(sentence: Sentence, number: Mention, last: Mention) -> Mention | None:
    """The figure right after the number («1 млн рто»), or else the nearest one before it, or else after it."""
    following = sentence.after(last)
    if following in sentence.figures and following and touching(following):
        return following
    before = [mention for mention in sentence.mentions if mention in sentence.figures and mention.start < number.start]
    return before[-1] if before else following if following in sentence.figures else None


def _inherited(query: Query, number: Mention) -> Figure:
    figures = [threshold.figure for threshold in query.thresholds] or query.figures
    if len(set(figures)) != 1:
        raise NotUnderstood(number)
    return figures[0]


def _row_measure(sentence: Sentence, query: Query, subject: Mention | None, figure: Figure) -> Figure | None:
    """The measure, where the number is compared with each row's and not with a group's total."""
    scope, tables = sentence.scope, sentence.scope.tables
    earlier = [own for said, own in sentence.figures.items() if subject and said.start < subject.start] or query.figures
    earlier = [other for other in earlier if other != figure]
    keyed = bool(tables[figure.ref.table].card.key)
    if figure.aggregate == "metric":
        counts_rows = any(nature.is_count(other, tables) and other.ref.table == figure.ref.table for other in earlier)
        return nature.plain_aggregate(figure, tables) if keyed and counts_rows else None
    if figure.aggregate != "value":
        return None
    if figure.ref.table != scope.table or nature.usual_aggregate(figure.ref, tables) != "sum":
        return figure
    if (
        not keyed
        and earlier
        and not sentence.free(*NOUNS)
        and any(nature.is_distinct(other, tables) for other in earlier)
    ):
        raise NotUnderstood(*filter(None, [subject]))  # A receipt's amount is not the amount of one of its lines.
    subjects = [noun for noun in sentence.free(*NOUNS) if "by" not in noun.lead]
    return figure if not subjects or _asks_for_rows(sentence) else None


def _asks_for_rows(sentence: Sentence) -> bool:
    scope = sentence.scope
    return any(noun.kind == "table" or scope.label in scope.named(noun) for noun in sentence.free(*NOUNS))


def _totalled(sentence: Sentence, figure: Figure) -> Figure:
    return replace(figure, aggregate="sum") if figure.aggregate == "value" else figure
