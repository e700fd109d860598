"""What each number of a table is: what its name says, put right by how it behaves beside the others."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from math import isclose, log, sqrt
from statistics import StatisticsError, correlation, linear_regression

from onboarding.measures import FLOWS, MONEY, Measure, figure, measure_by_name
from onboarding.naming import is_same_thing, singular, spelled, suggests, without
from onboarding.profile import Profile
from onboarding.questions import Interview
from onboarding.things import EVENTS, column_thing, identified_by
from onboarding.vocabulary import head_of, named

Measures = Mapping[str, Measure]

CODE = "code"  # The answer that a number is no measure at all.
_MOST_QUESTIONS = 4
_MOST_COMPARED = 12  # Columns, of which every three are tried.
_TRIED_ROWS = 300
_CHANCE = 0.001


def find_measures(table: Profile, columns: Sequence[str], interview: Interview, *, is_dated: bool) -> Measures:
    """Leaves out the columns that an answer calls codes."""
    measures = {name: _by_name_and_range(table, name, is_dated=is_dated) for name in columns}
    measures |= _by_product(table, measures)
    measures = {name: it for name, it in measures.items() if not _is_a_code(table, name, it)}
    measures |= {name: _cost(table, name, measures, is_dated=is_dated) for name, it in measures.items() if _is_cost(it)}
    measures |= {
        name: per_unit for name, it in measures.items() if (per_unit := _of_the_product(table, name, it, measures))
    }
    measures |= {name: figure("amount") for name in measures if _is_a_whole_price(table, name, measures)}
    if suggests("level", table.title) and not suggests("movements", table.title):
        measures |= {name: _as_level(table, name, it) for name, it in measures.items()}
    for name in _worth_asking(table, measures):
        if answered := _asked(table, name, measures, interview, is_dated=is_dated):
            measures[name] = answered
        else:
            del measures[name]
    return measures


def is_fraction(table: Profile, column: str, measure: Measure) -> bool:
    values = table.numbers(column)
    is_share = measure.meaning == "discount_rate" or suggests("share", table.titles[column])
    is_in_percent = table.declared.units.get(column) == "%"
    is_small = any(value % 1 for value in values) and all(abs(value) <= 1 for value in values)
    return is_share and is_small and not is_in_percent and measure.meaning not in FLOWS


def order_totals(table: Profile, measures: Measures) -> list[str]:
    """The sums that stand again on each line of an order. Plain "sales" are the line's own, unless it has a price."""
    has_price = any(it.meaning == "price" for it in measures.values())
    sums = (name for name, it in measures.items() if it.meaning in FLOWS)
    doubtful = (name for name in sums if has_price or not _is_plain_revenue(table.titles[name]))
    return [name for name in doubtful if _repeated_within(table, name)]


def _is_plain_revenue(title: str) -> bool:
    return named("figures", title) == figure("revenue").concept


def _repeated_within(table: Profile, column: str) -> str | None:
    """The order or invoice on each of whose lines the figure stands again."""
    filled = table.seen[column].total()
    agreement = sum((count / filled) ** 2 for count in table.seen[column].values())  # Of two rows taken at random.
    for name, title in table.titles.items():
        if name != column and (thing := identified_by(title)) and thing.kind in EVENTS:
            repeats = table.seen[name].total() - len(table.seen[name])
            is_telling = repeats > table.sampled / 10 and agreement ** (repeats * table.filled(column)) < _CHANCE
            if is_telling and table.determines(name, column):
                return name
    return None


def unit_column(table: Profile, column: str, measure: Measure, labels: Collection[str]) -> str | None:
    """The column of currencies or units that differ from row to row."""
    is_money = measure.meaning in {*MONEY, "price", "unit_cost", "balance"}
    is_converted = suggests("currency_word", table.titles[column]) or column in table.declared.units
    order = list(table.kinds)
    for name in (name for name in labels if len(table.seen[name]) > 1 and table.kinds[name] == "text"):
        if suggests("currency", name) and is_money and not is_converted:
            return name
        follows = order.index(name) == order.index(column) + 1 and measure.meaning not in MONEY
        if suggests("unit", name) and (measure.meaning == "quantity" or follows) and not _is_organisation(table, name):
            return name
    return None


def mixes_opposites(table: Profile, column: str) -> bool:
    """Whether its rows are plan and fact, or income and expense with one sign."""
    is_signed = any(value < 0 for value in table.numbers(column))
    opposites = [("plan", "fact")] if is_signed else [("plan", "fact"), ("inflow", "outflow")]
    kinds = [
        list(map(str, seen)) for name, seen in table.seen.items() if table.kinds[name] == "text" and len(seen) <= 5
    ]
    return any(suggests(one, *values) and suggests(other, *values) for values in kinds for one, other in opposites)


def _is_organisation(table: Profile, column: str) -> bool:
    """A business unit has a longer name than a kilogram does."""
    return "business" in spelled(column) or table.share(column, lambda value: len(value) > 8) > 0.5


def _by_name_and_range(table: Profile, column: str, *, is_dated: bool) -> Measure:
    title, values, unit = table.titles[column], table.numbers(column), table.declared.units.get(column, "")
    found = measure_by_name(f"{title}, %" if unit == "%" else title)
    if found.meaning == "unknown" and not found.concept and not suggests("unsummed", title):
        found = measure_by_name(column) if "/" not in title and spelled(column) != spelled(title) else found
    is_small = any(values) and all(abs(value) < 1 for value in values)
    if found.meaning == "discount" and found.is_exact and not unit and not suggests("amount_word", title):
        is_percent = len(values) <= 20 and all(0 <= value <= 100 and value % 1 == 0 for value in values)
        return replace(found, meaning="discount_rate") if is_percent or max(values, default=0) <= 1 else found
    if suggests("price", title) and spelled(title).endswith("discount") and max(values, default=0) <= 1:
        return replace(figure("discount"), meaning="discount_rate")
    if found.meaning in FLOWS and is_small:
        return Measure("unknown")
    if found == Measure("unknown") and is_dated and table.is_whole(column) and _is_plural(title):
        return Measure("count")
    return found


def _is_plural(title: str) -> bool:
    is_doubtful = any(suggests(sign, title) for sign in ("unsummed", "time_units", "qualifier")) or "/" in title
    return not is_doubtful and singular(spelled(title)) != spelled(title)


def _by_product(table: Profile, measures: Measures) -> Measures:
    """A column that is the product of two others is an amount, and they are a price and a quantity."""
    names = [name for name in measures if len(table.seen[name]) > 1][:_MOST_COMPARED]
    rows = table.number_rows(*names)[:_TRIED_ROWS] if len(names) > 2 else []
    cells = dict(zip(names, zip(*rows, strict=True), strict=True)) if rows else {}
    found: dict[str, Measure] = {}
    for quantity, price, amount in permutations(cells, 3):
        said = [measures[name].meaning for name in (quantity, price, amount)]
        if said[0] not in {"quantity", "count", "unknown"} or said[1] not in {
            "price",
            "unit_cost",
            "cost",
            "money",
            "unknown",
        }:
            continue
        if said[:2] == ["unknown", "unknown"] and sum(cells[quantity]) > sum(cells[price]):
            continue
        if _is_product(cells[quantity], cells[price], cells[amount]):
            is_cost = said[1] in {"cost", "unit_cost"}
            wanted = {quantity: "quantity", price: "unit_cost" if is_cost else "price"}
            wanted |= {amount: "cost" if is_cost else "amount"} if said[2] in {"unknown", "price"} else {}
            found = {name: figure(it) for name, it in wanted.items() if measures[name].meaning != it} | found
    return found


def _is_product(first: Sequence[float], second: Sequence[float], product: Sequence[float]) -> bool:
    telling = [(a, b, c) for a, b, c in zip(first, second, product, strict=True) if a not in (0, 1) and b not in (0, 1)]
    return len(telling) >= 3 and sum(isclose(a * b, c, rel_tol=0.005) for a, b, c in telling) >= 0.8 * len(telling)


def _is_cost(measure: Measure) -> bool:
    return measure.is_a("cost", "worth", "freight") and measure.meaning in MONEY


def _cost(table: Profile, column: str, measures: Measures, *, is_dated: bool) -> Measure:
    """A cost is of one unit or of the whole row. It is the row's only if it grows with the quantity."""
    found, title = measures[column], table.titles[column]
    per_unit = figure("price" if found.is_a("worth") else "unit_cost")
    quantities = [name for name, it in measures.items() if it.meaning == "quantity" and len(table.seen[name]) > 1]
    of_what = (head_of("figures", title) or (None, ""))[1]
    if of_what and any(
        is_same_thing(of_what.split()[-1], without("quantity_word", table.titles[name])) for name in measures
    ):
        return per_unit  # A bottle's cost, beside the bottles sold.
    is_bare = found.is_exact and not found.is_a("freight") and not suggests("amount_word", title)
    if not is_dated and not quantities and not suggests("amount_word", title):
        return per_unit if is_bare else Measure("unknown", found.concept, found.is_exact)
    if not is_bare or not quantities:
        return found if found.is_exact else replace(found, meaning="money")
    grows = _grows_with(table, column, quantities[0])
    return Measure("unknown", found.concept) if grows is None else found if grows else per_unit


def _of_the_product(table: Profile, column: str, measure: Measure, measures: Measures) -> Measure | None:
    """An amount that stays the same for a product, however many are sold, is that of one unit."""
    quantity = next((name for name, it in measures.items() if it.meaning == "quantity"), None)
    products = (name for name, title in table.titles.items() if column_thing(title).is_a("product"))
    product = next((name for name in products if len(table.seen[name]) <= table.sampled / 3), None)
    if measure.meaning not in {*MONEY, "count"} or not quantity or not product:
        return None
    is_varied = len(table.seen[column]) > 2 and table.seen[column][0] < table.sampled / 10
    if not is_varied or not table.determines(product, column, 0.1) or table.determines(product, quantity, 0.5):
        return None
    if measure.meaning == "cost" or suggests("unit_cost", table.titles[column]):
        return figure("unit_cost")
    return figure("price") if measure.is_a("amount", "worth", "revenue") else Measure("average")


def _is_a_whole_price(table: Profile, column: str, measures: Measures) -> bool:
    """A bare "price" that grows with the quantity is what the whole row was sold for."""
    quantity = next((name for name, it in measures.items() if it.meaning == "quantity"), None)
    if spelled(table.titles[column]) not in ("price", "цена") or not quantity:
        return False
    has_amount = any(it.meaning == "revenue" or it.is_a("amount", "worth") for it in measures.values())
    return not has_amount and bool(_grows_with(table, column, quantity))


def _is_a_code(table: Profile, column: str, measure: Measure) -> bool:
    """A number that no word explains is a code if it is one for each name, and all are about as long."""
    if (
        (measure.concept and measure.is_exact)
        or measure.meaning not in ("unknown", "count")
        or not table.is_whole(column)
    ):
        return False
    values, names = table.numbers(column), (name for name, kind in table.kinds.items() if kind == "text")
    is_alike = 5 <= len(values) <= table.sampled / 2 and 0 < max(values) < 2 * min(values)
    return is_alike and any(table.pairs_with(column, name) for name in names)


def _grows_with(table: Profile, column: str, quantity: str) -> bool | None:
    """On logarithmic scales a total rises with a slope near 1, and a price near 0. None if the rows cannot tell."""
    points = [(log(x), log(y)) for x, y in table.number_rows(quantity, column) if x > 0 and y > 0]
    xs, ys = [x for x, _ in points], [y for _, y in points]
    try:
        slope, fit = linear_regression(xs, ys).slope, correlation(xs, ys)
    except StatisticsError:
        return None
    error = abs(slope / fit) * sqrt(max(1 - fit**2, 0) / max(len(points) - 2, 1)) if fit else 0
    return slope > 0.5 if abs(slope - 0.5) > 2 * error and len(points) > 2 else None


def _as_level(table: Profile, column: str, measure: Measure) -> Measure:
    """In a table of stock, a plain quantity or amount is the stock."""
    if measure.meaning not in FLOWS or suggests("flow", table.titles[column]):
        return measure
    return Measure("balance", measure.concept, measure.is_exact)


def _worth_asking(table: Profile, measures: Measures) -> list[str]:
    """Costs and discounts first, since revenue and profit are worked out from them."""
    unknown = [name for name, it in measures.items() if it.meaning == "unknown" and len(table.seen[name]) > 1]
    doubtful = [name for name in unknown if _is_cost(replace(measures[name], meaning="money"))]
    doubtful += [
        name
        for name, it in measures.items()
        if it.meaning == "discount_rate" and table.is_whole(name) and measure_by_name(table.titles[name]) != it
        if table.declared.units.get(name) != "%"
    ]
    opaque = [name for name in unknown if not measures[name].concept and not suggests("unsummed", table.titles[name])]
    opaque.sort(key=table.is_whole)  # Money has decimals.
    return [*doubtful, *opaque][:_MOST_QUESTIONS]


def _unlikely(table: Profile, column: str, measures: Measures) -> tuple[str, ...]:
    """A row's total grows with its quantity, and a unit's price does not."""
    quantity = next((name for name, it in measures.items() if it.meaning == "quantity"), None)
    grows = _grows_with(table, column, quantity) if quantity else None
    return () if grows is None else ("price", "unit_cost") if grows else ("revenue", "cost")


def _asked(table: Profile, column: str, measures: Measures, interview: Interview, *, is_dated: bool) -> Measure | None:
    guess, values = measures[column], table.numbers(column)
    adds_up = not all(abs(value) < 1 for value in values)
    is_positive = all(value >= 0 for value in values)
    allowed = {
        **dict.fromkeys(("revenue", "cost", "quantity", "count"), adds_up),
        **dict.fromkeys(("price", "unit_cost"), is_positive),
        "balance": adds_up and is_dated,
        "average": True,
        CODE: is_positive and table.is_whole(column),
        "unknown": True,
    }
    if guess.meaning == "discount_rate":
        allowed = {"discount_rate": True, "discount": True}
    options = {meaning: interview.say(f"option_{meaning}") for meaning, is_allowed in allowed.items() if is_allowed}
    samples, unlikely = [interview.sample(column)], _unlikely(table, column, measures)
    answer = interview.decide("meaning", options, guess.meaning, samples, column, unlikely)
    if answer in {CODE, guess.meaning}:
        return None if answer == CODE else guess
    return {"count": Measure("count"), "average": Measure("average"), "balance": Measure("balance")}.get(
        answer
    ) or figure(answer)
