"""What a number is, going by its name. In doubt it is unknown, and is never added up unasked."""

from dataclasses import dataclass, replace
from typing import Literal, cast

from onboarding.naming import is_same_thing, singular, spelled, suggests, without
from onboarding.things import EVENTS, thing_called
from onboarding.units import split_unit
from onboarding.vocabulary import Concept, concept, head_of, named

Meaning = Literal[
    "revenue",
    "cost",  # Of what a row sold.
    "profit",
    "discount",  # In money.
    "money",  # Any other amount.
    "quantity",  # Of what a row sold or moved.
    "count",  # Anything else that adds up.
    "balance",
    "price",  # Of one unit, as is the next.
    "unit_cost",
    "discount_rate",
    "average",
    "unknown",
]

MONEY = {"revenue", "cost", "profit", "discount", "money"}
FLOWS = {*MONEY, "quantity", "count"}
AVERAGED = {"price", "unit_cost", "discount_rate", "average"}


@dataclass(frozen=True)
class Measure:
    meaning: Meaning
    concept: Concept | None = None  # A figure, or the thing that it counts.
    is_exact: bool = True  # "Coupon discount" is only a kind of discount.

    def is_a(self, *concepts: str) -> bool:
        return bool(self.concept and self.concept.name in concepts)


def figure(name: str) -> Measure:
    return _of(concept("figures", name))


def measure_by_name(title: str) -> Measure:
    name, unit, _ = split_unit(title)
    is_in_currency = suggests("currency_word", name)
    name = without("currency_word", name) or spelled(name)
    if suggests("unsummed", name) or ("/" in title and not suggests("averaged", name)):
        return Measure("unknown")
    if unit == "%" or (suggests("averaged", name) and not suggests("line_total", name)):
        return _averaged(name)
    if whole := named("figures", name):
        return _of(whole)
    found = _added(without("qualifier", name) or name)
    if suggests("level", name):
        level = named("figures", without("qualifier", name)) or (head_of("figures", name) or (None,))[0]
        return Measure("balance", level if level and level.kind == "balance" else None, is_exact=False)
    if found.meaning == "unknown" and not found.concept and is_in_currency:
        return Measure("money")
    if suggests("not_actual", name):
        return Measure("money" if found.meaning in MONEY else "count" if found.meaning in FLOWS else found.meaning)
    return replace(found, is_exact=False) if suggests("qualifier", name) else found


def _of(known: Concept, *, is_exact: bool = True) -> Measure:
    return Measure(cast("Meaning", known.kind), known, is_exact)


def _averaged(name: str) -> Measure:
    whole = named("figures", name)
    if whole and whole.kind in AVERAGED:
        return _of(whole)
    core = named("figures", without("qualifier", without("share", name)))
    if core and core.kind == "discount":
        return Measure("discount_rate", core)
    if suggests("unit_cost", name):
        return figure("unit_cost")
    if suggests("price", name):
        return replace(figure("price"), is_exact=False)
    head = core or (head_of("figures", name) or (None,))[0]
    return Measure("average", head if head and head.kind not in FLOWS else None, is_exact=head is core)


def _added(name: str) -> Measure:
    """Of a name without its qualifiers."""
    if whole := named("figures", name):
        return _of(whole)
    if suggests("quantity_word", name):
        return _counted(without("quantity_word", name))
    if suggests("time_units", name):
        return Measure("unknown")
    if suggests("amount_word", name):
        return _amount_of(without("amount_word", name), is_sure=not name.endswith("value"))
    if head := head_of("figures", name):
        found = _of(head[0], is_exact=False)
        return (
            found
            if found.meaning not in {"quantity", "profit"}
            else Measure("count" if found.meaning == "quantity" else "money")
        )
    return _counted(name) if singular(name) != name and thing_called(singular(name)).concept else Measure("unknown")


def _amount_of(rest: str, *, is_sure: bool) -> Measure:
    """ "Sales amount" is the sales, and "order total" is the row's own amount."""
    inner = _added(rest) if rest else figure("amount")
    if inner.meaning == "price" or rest == "line" or (thing_called(rest).kind in EVENTS and not named("figures", rest)):
        return figure("amount")
    if inner.meaning != "unknown" or inner.concept:
        return inner
    return Measure("money" if is_sure else "unknown")


def _counted(what: str) -> Measure:
    thing = thing_called(singular(what)) if what else None
    is_of_documents = thing and thing.kind in EVENTS and not is_same_thing(thing.noun, "sale") and what != "order"
    if not what or (not without("sold_word", what) and not is_of_documents):
        return figure("quantity")
    known = named("figures", what)
    counted = known if known and known.kind == "count" else thing.concept if thing else None
    return Measure("count", counted, is_exact=bool(known or (thing and thing.is_exact)))
