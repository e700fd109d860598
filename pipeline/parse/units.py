"""Which unit a figure is in, and which other metric tells the same in another unit."""

from collections.abc import Iterable

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.morphology import forms, lemmas, words
from knowledge.tables import Ref
from knowledge.vocabulary import vocabulary
from pipeline.parse.clause import Limit
from pipeline.parse.problems import NotUnderstood
from pipeline.query import ColumnKey, Detail, Figure, Measure

CURRENCIES = ("rouble", "dollar", "euro", "pound")
MONEY = ("money", *CURRENCIES)
SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400}


def is_count(figure: Figure, knowledge: Knowledge) -> bool:
    return isinstance(figure, Measure) and figure.is_count(knowledge)


def is_tally(metric: Measure, knowledge: Knowledge) -> bool:
    """Whether it counts some of the rows by adding up ones: SUM(CASE WHEN ... THEN 1 END)."""
    tree = metric.tree(knowledge)
    if not (isinstance(tree, exp.Sum) and isinstance(tree.this, exp.Case)):
        return False
    return all(branch.args["true"] == exp.Literal.number(1) for branch in tree.this.args["ifs"])


def is_in(figure: Figure, unit: str, knowledge: Knowledge) -> bool:
    """Whether the cards say that it is in this unit, which is a subclass of the language files' `unit` or `grain`."""
    stated = lemmas(figure.unit(knowledge).partition("/")[0] or " ".join(_wording(figure, knowledge)))
    if unit == "piece" and stated & vocabulary().quantities["price"]:  # "Unit price times quantity" is money.
        return False
    classes = [f"{kind} {name}" for kind in ("unit", "grain") for name in (CURRENCIES if unit == "money" else [unit])]
    return any(all(forms(word) & stated for word in words(phrase)) for phrase in vocabulary().of_class(*classes))


def may_be_in(figure: Figure, unit: str, knowledge: Knowledge) -> bool:
    """As `is_in`, and also where no unit is stated and this one is the obvious one."""
    if is_in(figure, unit, knowledge):
        return True
    if figure.unit(knowledge) or is_in(figure, "piece", knowledge):
        return False
    is_number = is_count(figure, knowledge) or _sums_things(figure, knowledge)
    return unit in (("piece", "person") if is_number else (*MONEY, "year"))


def sum_of_pieces(metrics: Iterable[Measure], knowledge: Knowledge) -> list[Measure]:
    """The first metric that adds up a quantity, if there is one."""
    sums = (it for it in metrics if it.is_additive(knowledge) and not it.is_count(knowledge))
    return [it for it in sums if may_be_in(it, "piece", knowledge)][:1]


def in_unit(figure: Figure, unit: str, knowledge: Knowledge) -> Figure | None:
    """The figure itself, or the metric that shares a name with it: "Units sold" for "Sales"."""
    if may_be_in(figure, unit, knowledge):
        return figure
    if not isinstance(figure, Measure) or figure.how != "metric" or not figure.is_additive(knowledge):
        return None
    metrics, links = knowledge.tables[figure.ref.table].card.metrics, vocabulary().of_class("preposition", "without")
    own = {form for name in metrics[figure.ref.name].names if links.isdisjoint(words(name)) for form in lemmas(name)}
    own = own or set(lemmas(words(metrics[figure.ref.name].title)[0]))
    for name, metric in metrics.items():
        other = Measure(Ref(figure.ref.table, name))
        is_namesake = any(lemmas(it) & own - links for it in metric.names)
        is_other = is_in(other, unit, knowledge) or (unit == "piece" and bool(sum_of_pieces([other], knowledge)))
        if is_namesake and other.is_additive(knowledge) and is_other:
            return other
    return None


def number_for(limit: Limit, figure: Figure, knowledge: Knowledge) -> float:
    """The limit in the figure's own unit."""
    if not limit.unit or may_be_in(figure, limit.unit, knowledge):
        return limit.number
    for unit, seconds in SECONDS.items() if limit.unit in SECONDS else ():
        if is_in(figure, unit, knowledge):
            return limit.number * SECONDS[limit.unit] / seconds
    raise NotUnderstood(limit.word)


def _sums_things(figure: Figure, knowledge: Knowledge) -> bool:
    """Of a sum with no unit: it is called a number of something, or is whole numbers where money is not."""
    if not isinstance(figure, Measure) or figure.how != "metric" or not figure.is_additive(knowledge):
        return False
    metrics = knowledge.tables[figure.ref.table].card.metrics
    signs = vocabulary().of_class("number_of", "unit piece") | vocabulary().quantities["pieces"]
    if any(set(words(sign)) <= lemmas(name) for name in metrics[figure.ref.name].names for sign in signs):
        return True
    others = [Measure(Ref(figure.ref.table, name)) for name in metrics]
    has_money = any(is_in(it, "money", knowledge) or "number" in _kinds(it, knowledge) for it in others)
    return has_money and _kinds(figure, knowledge) == {"integer"}


def _kinds(metric: Measure, knowledge: Knowledge) -> set[str]:
    return {ColumnKey(column).kind(knowledge) for column in metric.columns(knowledge)}


def _wording(figure: Figure, knowledge: Knowledge) -> tuple[str, ...]:
    """With no `unit`, a card may still say "In minutes" in words."""
    if isinstance(figure, Detail):
        figure = Measure(figure.ref, "max")
    entry = figure.entry(knowledge) if isinstance(figure, Measure) and figure.how != "distinct" else None
    return (entry.title, entry.description) if entry else ()
