"""What a number is, going by its name. In doubt it is unknown, and is never added up unasked."""

from dataclasses import dataclass, replace
from typing import Literal, cast

from onboarding.naming import language_of, singular, spelled, suggests, without
from onboarding.things import EVENTS, thing_called
from onboarding.units import CURRENCIES, split_unit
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
    bare, unit, _ = split_unit(title)
    name = without("currency_word", without("tax_rate", bare)) or spelled(bare)
    name = f"{name} {unit}" if suggests("quantity_word", unit) and not suggests("averaged", name) else name
    if suggests("unsummed", name) or ("/" in title and not suggests("averaged", name)):
        return Measure("unknown")
    if unit == "%" or (suggests("averaged", name) and not suggests("line_total", name)):
        return _averaged(name)
    if whole := named("figures", name):
        return _of(whole)
    core = without("qualifier", name) or name
    if suggests("level", name):
        level = _figure_in(without("quantity_word", core)) or _figure_in(name)
        return Measure("balance", level if level and level.kind == "balance" else None, is_exact=False)
    found = _added(core)
    if found == Measure("unknown") and (suggests("currency_word", bare) or unit in CURRENCIES):
        return Measure("money")
    if suggests("not_actual", name):
        return Measure("money" if found.meaning in MONEY else "count" if found.meaning in FLOWS else found.meaning)
    return replace(found, is_exact=False) if core != name else found


def figure_named(name: str) -> Measure | None:
    """The figure that a name stands for, or is a kind of."""
    known = _figure_in(name)
    return _of(known, is_exact=known is named("figures", name)) if known else None


def _figure_in(name: str) -> Concept | None:
    head = head_of("figures", name)
    return named("figures", name) or (head[0] if head else None)


def _of(known: Concept, *, is_exact: bool = True) -> Measure:
    return Measure(cast("Meaning", known.kind), known, is_exact)


def _averaged(name: str) -> Measure:
    if (whole := named("figures", name)) and whole.kind in AVERAGED:
        return _of(whole)
    found = figure_named(without("qualifier", without("share", name)))
    if found and found.meaning == "discount":
        return replace(found, meaning="discount_rate" if suggests("share", name) or found.is_exact else "average")
    if suggests("unit_cost", name):
        return figure("unit_cost")
    if suggests("price", name):
        return replace(figure("price"), is_exact=False)
    return replace(found, meaning="average") if found and found.meaning not in FLOWS else Measure("average")


def _added(name: str) -> Measure:
    """Of a name without its qualifiers."""
    if whole := named("figures", name):
        return _of(whole)
    if suggests("quantity_word", name):
        return _counted(without("quantity_word", name), is_tally=suggests("tally_word", name))
    if suggests("time_units", name):
        return Measure("unknown")
    if suggests("amount_word", name):
        return _amount_of(without("amount_word", name), is_sure=not name.endswith("value"))
    if found := figure_named(name):
        return {"quantity": Measure("count"), "profit": Measure("money")}.get(found.meaning, found)
    is_plural = singular(name) != name and thing_called(name).concept
    return _counted(name, is_tally=True) if is_plural else Measure("unknown")


def _amount_of(rest: str, *, is_sure: bool) -> Measure:
    """ "Sales amount" is the sales, and "order total" is the row's own amount."""
    inner = _added(rest) if rest else Measure("unknown")
    is_of_event = thing_called(rest).kind in EVENTS and not named("figures", rest)
    if not without("row_word", rest) or inner.meaning == "price" or is_of_event:
        return figure("amount")
    return inner if inner != Measure("unknown") else Measure("money" if is_sure else "unknown")


def _counted(what: str, *, is_tally: bool) -> Measure:
    """An "order quantity" is of goods, and an "order count" is a tally of orders."""
    thing = thing_called(what)
    is_of_events = thing.kind in EVENTS and not thing.is_a("sale")
    is_of_events = is_of_events and (is_tally or singular(what) != what or language_of(what) == "ru")
    if not without("sold_word", what) and not is_of_events:
        return figure("quantity")
    known = named("figures", what)
    if known and known.kind == "count":
        return _of(known)
    return Measure("count", thing.concept, thing.is_exact)
