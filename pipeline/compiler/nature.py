"""What kind of number a figure is: whether it adds up, counts things, has a unit, is better when low."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqlglot import exp

from knowledge.cards import Card, Column, Metric
from knowledge.morphology import forms, head_noun, lemmas, words
from knowledge.tables import Ref, Tables, card_sql, shared_sql
from knowledge.vocabulary import vocabulary
from pipeline.query.flat import Aggregate, Figure

CURRENCIES = ("rouble", "dollar", "euro")


def thing_of(figure: Figure, tables: Tables) -> Metric | Column:
    table = tables[figure.ref.table]
    return table.card.metrics[figure.ref.name] if figure.aggregate == "metric" else table.columns[figure.ref.name]


def expression(figure: Figure, tables: Tables) -> exp.Expr:
    """Its SQL over columns, or for a metric made of metrics, over those."""
    if figure.side:
        ratio = expression(replace(figure, side=None), tables).unnest()
        if isinstance(ratio, exp.Avg):
            return (exp.Sum if figure.side == "numerator" else exp.Count)(this=ratio.this)
        side: exp.Expr = ratio.this if figure.side == "numerator" else ratio.expression
        return (side.this if isinstance(side, exp.Nullif) else side).unnest().pop()
    thing = thing_of(figure, tables)
    if isinstance(thing, Metric):
        return card_sql(thing.sql or thing.formula or "")
    column = exp.column(figure.ref.name, quoted=True)
    if figure.aggregate == "distinct":
        return exp.Count(this=exp.Distinct(expressions=[column]))
    return {"sum": exp.Sum, "avg": exp.Avg, "min": exp.Min}.get(figure.aggregate, exp.Max)(this=column)


def _seen(figure: Figure, tables: Tables) -> exp.Expr:
    """Its expression, not to be changed: the rules look at a metric many times, and a copy is dear."""
    thing = thing_of(figure, tables)
    whole_metric = isinstance(thing, Metric) and not figure.side and (thing.sql or thing.formula)
    return shared_sql(whole_metric) if whole_metric else expression(figure, tables)


def is_formula(figure: Figure, tables: Tables) -> bool:
    thing = thing_of(figure, tables)
    return isinstance(thing, Metric) and thing.formula is not None


def operand(column: exp.Column, formula: Figure) -> Figure:
    """The metric that a name in a formula stands for."""
    return Figure(Ref(".".join(part.name for part in column.parts[:-1]) or formula.ref.table, column.name))


def leaves(figure: Figure, tables: Tables) -> Iterator[Figure]:
    """The aggregates that it is worked out from, each over one table."""
    if not is_formula(figure, tables):
        yield figure
        return
    for column in _seen(figure, tables).find_all(exp.Column):
        yield from leaves(operand(column, figure), tables)


def is_count(figure: Figure, tables: Tables) -> bool:
    return isinstance(_seen(figure, tables), exp.Count)


def counts_rows(figure: Figure, tables: Tables) -> bool:
    return is_count(figure, tables) and isinstance(_seen(figure, tables).this, exp.Star)


def is_distinct(figure: Figure, tables: Tables) -> bool:
    return is_count(figure, tables) and not is_additive(figure, tables)


def is_additive(figure: Figure, tables: Tables) -> bool:
    """Whether its values for separate rows sum to its value for them all."""

    def additive(node: exp.Expr) -> bool:
        match node:
            case exp.Sum() | exp.Count():
                return not isinstance(node.this, exp.Distinct)
            case exp.Paren() | exp.Neg() | exp.Filter() | exp.Coalesce():
                return additive(node.this)
            case exp.Add() | exp.Sub():
                return additive(node.left) and additive(node.right)
            case exp.Mul() | exp.Div() if node.right.is_number:
                return additive(node.left)
            case exp.Mul() if node.left.is_number:
                return additive(node.right)
            case exp.Column():
                return is_formula(figure, tables) and is_additive(operand(node, figure), tables)
        return False

    return additive(_seen(figure, tables))


def plain_aggregate(figure: Figure, tables: Tables) -> Figure | None:
    """For a metric that is only the sum or average of a measure, that aggregate."""
    node = _seen(figure, tables)
    if not isinstance(node, exp.Sum | exp.Avg) or not isinstance(node.this, exp.Column):
        return None
    aggregate: Aggregate = "sum" if isinstance(node, exp.Sum) else "avg"
    own = node.this.name in tables[figure.ref.table].columns
    return Figure(Ref(figure.ref.table, node.this.name), aggregate) if own else None


def usual_aggregate(ref: Ref, tables: Tables) -> Aggregate | None:
    """How a measure is totalled when the user does not say. None for a price or an age: they are asked."""
    column = tables[ref.table].columns[ref.name]
    if column.aggregate == "ask":
        return None
    metrics = (Figure(Ref(ref.table, name)) for name in tables[ref.table].card.metrics)
    used = {plain.aggregate for metric in metrics if (plain := plain_aggregate(metric, tables)) and plain.ref == ref}
    if column.aggregate or used:
        return column.aggregate or ("sum" if "sum" in used else "avg")
    return None if lemmas(column.title) & vocabulary().intensive or column.unit == "%" else "sum"


def row_words(card: Card) -> frozenset[str]:
    """What a table and its rows are called: its names, and the first sentence of its description."""
    return lemmas(" ".join([*card.names, card.description.partition(".")[0]]))


def measures_of(quantity: str, owners: Iterable[str], tables: Tables) -> list[Ref]:
    """The price, the length or the like of these tables' rows. «Стоимость доставки» is not the price of an order."""
    known, found = vocabulary(), []
    for table in owners:
        allowed = row_words(tables[table].card) | known.of_class("list", "unit")
        for name, column in tables[table].columns.items():
            rest = [word for word in words(column.title) if not forms(word) & known.quantities[quantity]]
            is_own = all(forms(word) & allowed for word in rest if len(word) > 2)
            if column.role == "measure" and len(rest) < len(words(column.title)) and is_own:
                found.append(Ref(table, name))
    return found


def is_directory(table: str, tables: Tables) -> bool:
    """Whether it lists things that other tables refer to, and not events."""
    joined = any(join.table == table for other in tables.values() for join in other.card.joins)
    return joined and tables[table].card.period == "optional"


def lower_is_better(figure: Figure, tables: Tables) -> bool:
    thing = thing_of(figure, tables)
    better = thing.better if isinstance(thing, Metric) else None
    if better:
        return better == "lower"
    known, title = vocabulary(), words(thing.title)
    head = head_noun(title) if title else None
    is_wait = head is not None and bool(forms(title[head]) & known.quantities["length"])
    return is_wait or bool(lemmas(thing.title) & known.unwanted and not set(title) & known.of_class("without"))


def unit_of(figure: Figure, tables: Tables) -> str:
    """A measure with no unit of its own has that of the metric that sums it."""
    if figure.aggregate == "distinct":
        return ""
    thing = thing_of(figure, tables)
    if thing.unit or figure.aggregate == "metric":
        return thing.unit
    metrics = (Figure(Ref(figure.ref.table, name)) for name in tables[figure.ref.table].card.metrics)
    units = (
        unit_of(metric, tables)
        for metric in metrics
        if (plain := plain_aggregate(metric, tables)) and plain.ref == figure.ref
    )
    return next(units, "")


def is_in(figure: Figure, unit: str, tables: Tables) -> bool:
    """Whether the cards give it this unit: a class of the language files, such as "rouble" or "day"."""
    thing = thing_of(figure, tables)
    stated = lemmas(unit_of(figure, tables).partition("/")[0] or f"{thing.title} {thing.description}")
    classes = [f"{kind} {name}" for kind in ("unit", "grain") for name in (CURRENCIES if unit == "money" else [unit])]
    return any(all(forms(word) & stated for word in words(phrase)) for phrase in vocabulary().of_class(*classes))


def may_be_in(figure: Figure, unit: str, tables: Tables) -> bool:
    """As `is_in`, and also where no unit is stated and this one is the obvious one."""
    # A card that gives other metrics a currency would have given this one too.
    others = (Figure(Ref(figure.ref.table, name)) for name in tables[figure.ref.table].card.metrics)
    counts = is_count(figure, tables) or (
        figure.aggregate == "metric" and any(is_in(other, "money", tables) for other in others)
    )
    obvious: tuple[str, ...] = ("piece", "person") if counts else ("money", *CURRENCIES)
    if lemmas(thing_of(figure, tables).title) & vocabulary().quantities["age"]:
        obvious = ("year",)
    return is_in(figure, unit, tables) or (unit in obvious and not unit_of(figure, tables))
