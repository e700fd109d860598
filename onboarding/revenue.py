"""What follows from a table's sums: the revenue's words, profit, margin, the average order, ratios and the plan."""

from collections.abc import Mapping

from sqlglot import exp

from knowledge.cards import Card
from onboarding.amounts import Amount, cost_of_goods, the_quantity
from onboarding.counts import ROW_COUNT, count_of, row_thing
from onboarding.entities import Entity
from onboarding.measures import measure_by_name
from onboarding.naming import filled_in, language_of, plural_of, slug, suggests, texts, without
from onboarding.sketch import Fit, Sketch, summed
from onboarding.things import EVENTS, document_of_lines
from onboarding.vocabulary import concept, ratios, units_named


def add_sales_figures(sketch: Sketch, revenue: str, amount: Amount, cards: Mapping[str, Card]) -> None:
    shape, quantity = sketch.shape, the_quantity(sketch)
    follows_a_sale = any(it.thing.kind == "sale" and shape.is_linked(it.key) for it in shape.entities)
    # A payment for an order, or a customer's total, is the revenue only where no table of sales has it.
    is_first_hand = not shape.is_directory and bool(not follows_a_sale or quantity or document_of_lines(shape.table))
    sketch.claim_concept("metrics", revenue, concept("figures", "revenue"), is_exact=is_first_hand)
    _add_profit(sketch, revenue, cost_of_goods(sketch, cards))
    if not is_first_hand:
        return
    sketch.revenue = revenue
    is_vague = amount.column and shape.measures[amount.column].is_a("amount", "worth")
    if is_vague and (quantity or suggests("selling", shape.table.title)):
        _call_it_revenue(sketch, revenue)
    _name_orders_and_goods(sketch)
    _add_average_order(sketch, revenue, amount)
    if units := sketch.sums.get(quantity or ""):
        _call_it_units_sold(sketch, units)
        # "Price per pack" tells what the quantity counts.
        for price in shape.meaning("price"):
            sketch.claim("metrics", units, units_named(shape.table.titles[price]), Fit.NEAR)
        if not shape.meaning("price"):
            _add(sketch, "average_price", formula=f"{revenue} / {units}", unit=amount.unit)
    elif not amount.column and not shape.meaning("quantity"):
        _call_it_units_sold(sketch, ROW_COUNT)  # Each row sells one.


def add_ratios(sketch: Sketch) -> None:
    """Such as the cost of a click, where the table has one sum for each side."""
    sums = [(it.concept.name, sketch.sums.get(name)) for name, it in sketch.shape.measures.items() if it.concept]
    for ratio in ratios():
        above, below = ([metric for name, metric in sums if metric and name == side] for side in ratio.ratio[:2])
        if len(above) == len(below) == 1:
            unit = "".join(ratio.ratio[2:])
            _add(sketch, ratio.name, formula=f"{'100 * ' if unit else ''}{above[0]} / {below[0]}", unit=unit)


def pair_plans(sketches: Mapping[str, Sketch]) -> None:
    """A plan is for its own table's actual figure or revenue, or else for the only revenue that there is."""
    revenues = [f"{table.rpartition('.')[2]}.{it.revenue}" for table, it in sketches.items() if it.revenue]
    for sketch in (it for it in sketches.values() if len(it.plans) == 1 and it.plans != [it.revenue]):
        metrics, [plan] = sketch.card["metrics"], sketch.plans
        title = metrics[plan]["title"]
        subject = measure_by_name(without("planned", title) or "amount")
        actual = next((name for name, it in metrics.items() if measure_by_name(it["title"]).is_a("actual")), None)
        elsewhere = revenues[0] if len(revenues) == 1 and not suggests("budget", title) else None
        if (fact := actual or sketch.revenue or elsewhere) and subject.is_a("revenue", "amount"):
            metrics[plan]["plan_of"] = fact
            _add(sketch, "plan_completion", formula=f"100 * {fact} / {plan}", unit="%")


def _add(sketch: Sketch, figure: str, **keys: object) -> str | None:
    """A metric named by the vocabulary. Returns its name, or None if a column already holds that figure."""
    shape, known = sketch.shape, concept("figures", figure)
    if any(shape.measures[name].is_a(figure) and shape.measures[name].is_exact for name in shape.visible("measure")):
        return None
    sketch.put("metrics", figure, title=known.title(shape.language), **keys, better=known.better)
    sketch.claim_concept("metrics", figure, known)
    return figure


def _call_it_revenue(sketch: Sketch, metric: str) -> None:
    """An answer that is headed "Total" would not say of what."""
    entry, language = sketch.card["metrics"][metric], sketch.shape.language
    sketch.claim("metrics", metric, [entry["title"].lower()], Fit.OWN)
    entry["title"] = concept("figures", "revenue").title(language)


def _call_it_units_sold(sketch: Sketch, metric: str) -> None:
    sketch.claim_concept("metrics", metric, concept("figures", "units_sold"))
    if goods := _goods(sketch):
        nouns = (goods.thing.noun, *(goods.thing.concept.words if goods.thing.concept else ()))
        phrases = (texts("sold", language_of(noun), things=plural_of(noun)) for noun in nouns)
        sketch.claim("metrics", metric, phrases, Fit.NEAR)


def _goods(sketch: Sketch) -> Entity | None:
    """Where no product is named, the pizzas or the tracks are the goods."""
    things = [it for it in sketch.shape.entities if not it.is_row]
    products = [it for it in things if it.thing.is_a("product")]
    others = [it for it in things if it.thing.kind in ("", "goods")]
    return products[0] if products else others[0] if len(others) == 1 else None


def _add_profit(sketch: Sketch, revenue: str, worked_out: Amount | None) -> None:
    shape = sketch.shape
    cost, profit = (next(filter(None, map(sketch.sums.get, shape.meaning(it))), None) for it in ("cost", "profit"))
    if not cost and worked_out:
        description = texts("cost_times_quantity", shape.language)
        cost = _add(sketch, "cost", description=description, sql=summed(worked_out.sql), unit=worked_out.unit)
    if cost and not profit and cost != revenue:
        profit = _add(sketch, "profit", formula=f"{revenue} - {cost}", unit=sketch.card["metrics"][revenue].get("unit"))
    if profit:
        _add(sketch, "margin", formula=f"100 * {profit} / {revenue}", unit="%")


def _add_average_order(sketch: Sketch, revenue: str, amount: Amount) -> None:
    """Orders are told apart by their number, are counted in a column, or are the rows themselves."""
    shape, thing = sketch.shape, row_thing(sketch.shape)
    tallies = [name for name in shape.meaning("count") if (it := shape.measures[name].concept) and it.kind == "sale"]
    counted = count_of(shape.document)
    orders = next(
        (name for name, it in sketch.card["metrics"].items() if it.get("sql") == counted.sql("postgres")), None
    )
    if not shape.document and not (thing and thing.kind in EVENTS):
        orders = sketch.sums.get(tallies[0]) if tallies else None
    if orders:
        _add(sketch, "average_order", formula=f"{revenue} / {orders}", unit=amount.unit)
    elif shape.document:
        sql = filled_in(":total / :orders", total=exp.Sum(this=amount.sql.copy()), orders=counted)
        _add(sketch, "average_order", sql=sql, unit=amount.unit)


def _name_orders_and_goods(sketch: Sketch) -> None:
    """What is sold at once is an order, and what is sold is a product, whatever they are called."""
    shape = sketch.shape
    if shape.document:
        sketch.claim("entities", slug(shape.document.thing.noun), concept("things", "sale").near, Fit.NEAR)
    if (goods := _goods(sketch)) and not goods.thing.is_a("product"):
        sketch.claim("entities", slug(goods.thing.noun), concept("things", "product").words, Fit.NEAR)
        if not shape.is_linked(goods.key):
            sketch.claim("columns", goods.label, concept("things", "product").words, Fit.NEAR)
