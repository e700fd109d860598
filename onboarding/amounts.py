"""A table's main amount: a column that holds it, or a price times a quantity."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from sqlglot import exp

from knowledge.cards import Card
from knowledge.expressions import table_node
from onboarding.meanings import is_fraction
from onboarding.measures import measure_by_name
from onboarding.naming import column_sql, spelled, suggests, texts
from onboarding.questions import Interview
from onboarding.shape import Shape
from onboarding.sketch import Sketch
from onboarding.things import document_of_lines, table_thing


@dataclass(frozen=True)
class Amount:
    """Of one row."""

    label: str
    sql: exp.Expr
    column: str | None = None  # If it is stored.
    unit: str = ""
    # It names no column: "unit price" in a description would say that the amount is counted in units.
    description: str = ""


def main_amount(sketch: Sketch, cards: Mapping[str, Card], interview: Interview) -> Amount | None:
    """A column named as the revenue or the total comes before a price times a quantity, and that before other money."""
    shape, stored, worked_out = sketch.shape, _stored(sketch), list(_worked_out(sketch, cards))
    amounts = [it for it in stored if _is_whole_amount(shape, it.column or "")]
    if not amounts and not shape.is_directory:
        amounts = [*worked_out, *stored] if the_quantity(sketch) else [*stored, *worked_out]
    if len(amounts) < 2:
        return next(iter(amounts), None)
    options = {it.sql.sql("postgres"): it for it in amounts[:6]}
    used = dict.fromkeys(column.name for it in options.values() for column in it.sql.find_all(exp.Column))
    samples = [interview.sample(name) for name in used if name in shape.table.kinds]
    labels = {sql: it.label for sql, it in options.items()}
    topic = "revenue" if is_selling(shape) else "amount"
    return options[interview.decide(topic, labels, next(iter(options)), samples)]


def cost_of_goods(sketch: Sketch, cards: Mapping[str, Card]) -> Amount | None:
    """Where it is not stored, but a unit's cost is."""
    costs, quantity = list(_per_unit(sketch, cards, "unit_cost")), the_quantity(sketch)
    return _times(costs[0], quantity, sketch) if costs and quantity and not sketch.shape.is_directory else None


def the_quantity(sketch: Sketch) -> str | None:
    shape = sketch.shape
    found = [name for name in shape.meaning("quantity") if sketch.card["columns"][name]["aggregate"] == "sum"]
    plain = [name for name in found if shape.measures[name].is_exact] or found
    return plain[0] if len(plain) == 1 else None


def is_selling(shape: Shape) -> bool:
    """Whether the table's main amount is revenue, and not what was spent, lent or moved."""
    table, things = shape.table, [entity.thing for entity in shape.entities]
    if shape.meaning("revenue"):
        return True
    if shape.is_directory or suggests("spending", table.title, table.node.name) or table_thing(table).is_a("purchase"):
        return False
    if suggests("selling", table.title, table.node.name) or (shape.meaning("price") and shape.meaning("unit_cost")):
        return True
    has_customer = any(thing.kind == "customer" for thing in things)
    if any(thing.is_a("supplier") for thing in things) and not has_customer:
        return False
    document = document_of_lines(table) or table_thing(table).concept
    if document and document.kind == "event" and document.name not in ("transaction", "payment", "deal"):
        return False
    has_goods = bool(shape.meaning("quantity")) and (any(it.is_a("product") for it in things) or shape.meaning("price"))
    return bool(has_customer or has_goods or any(it and it.kind == "sale" for it in (document, *things)))


def _is_whole_amount(shape: Shape, column: str) -> bool:
    return shape.measures[column].meaning == "revenue" or shape.measures[column].is_a("amount", "worth")


def _stored(sketch: Sketch) -> list[Amount]:
    """The likeliest first: the plainest name, then the net figure, then the largest."""
    shape, columns = sketch.shape, sketch.card["columns"]

    def unlikeliness(name: str) -> tuple[object, ...]:
        measure, title = shape.measures[name], shape.table.titles[name]
        total = sum(value for (value,) in shape.table.number_rows(name))
        is_net = "net" in spelled(title).split()
        return measure.meaning != "revenue", suggests("not_actual", title), not measure.is_exact, not is_net, -total

    names = [name for name in shape.meaning("revenue", "money", "cost") if columns[name]["aggregate"] == "sum"]
    names = [
        name for name in names if not suggests("side_money", shape.table.titles[name]) or _is_whole_amount(shape, name)
    ]
    return [
        Amount(columns[name]["title"], column_sql(name), name, columns[name].get("unit", ""))
        for name in sorted(names, key=unlikeliness)
    ]


def _worked_out(sketch: Sketch, cards: Mapping[str, Card]) -> Iterator[Amount]:
    shape, quantity = sketch.shape, the_quantity(sketch)
    if shape.is_directory:
        return
    prices = list(_per_unit(sketch, cards, "price"))
    if not quantity:  # Each row sells one thing.
        is_sale = is_selling(shape) and not shape.meaning("quantity") and (shape.dating.time or shape.dated_by)
        yield from (Amount(it.label, it.sql, None, it.unit) for it in prices if it.column and is_sale)
        return
    for price in prices or ([] if is_selling(shape) else _per_unit(sketch, cards, "unit_cost")):
        gross = _times(price, quantity, sketch)
        # Beside a list price, the other price is the one after the discount.
        if (len(prices) == 1 or price is prices[-1]) and (net := _discounted(gross, shape)):
            yield net
        yield gross


def _per_unit(sketch: Sketch, cards: Mapping[str, Card], meaning: str) -> Iterator[Amount]:
    """The row's own prices or costs, and failing those the ones in a directory that it joins."""
    shape, columns = sketch.shape, sketch.card["columns"]
    own = sorted(
        shape.meaning(meaning),
        key=lambda name: (shape.measures[name].is_a("list_price"), not shape.measures[name].is_exact),
    )
    yield from (Amount(columns[name]["title"], column_sql(name), name, columns[name].get("unit", "")) for name in own)
    joined = [join.table for join in shape.joins if join.table in cards] if not own else []
    for table in (table for table in joined if joined.count(table) == 1):
        for name, column in cards[table].visible.items():
            said = measure_by_name(column.title).meaning
            if (
                column.aggregate == "avg"
                and {"cost": "unit_cost"}.get(said, said) == meaning
                and not column.unit_column
            ):
                sql = column_sql(name)
                sql.set("table", column_sql(table_node(table).name).this)
                yield Amount(column.title, sql, None, column.unit)


def _times(price: Amount, quantity: str, sketch: Sketch) -> Amount:
    label = f"{price.label} × {sketch.card['columns'][quantity]['title']}"
    description = texts("times_quantity", sketch.shape.language)
    return Amount(label, price.sql.copy() * column_sql(quantity), None, price.unit, description)


def _discounted(gross: Amount, shape: Shape) -> Amount | None:
    discounts = shape.meaning("discount_rate") or shape.meaning("discount")
    discounts = [name for name in discounts if shape.measures[name].is_exact] or discounts
    if len(discounts) != 1:
        return None
    name, measure = discounts[0], shape.measures[discounts[0]]
    discount: exp.Expr = exp.Coalesce(this=column_sql(name), expressions=[exp.convert(0)])
    if measure.meaning == "discount":
        is_negative = all(value <= 0 for value in shape.table.numbers(name)) and any(shape.table.numbers(name))
        sql = exp.Add if is_negative else exp.Sub
        net: exp.Expr = sql(this=gross.sql.copy(), expression=discount)
    else:
        if not is_fraction(shape.table, name, measure):
            discount = exp.Div(this=discount, expression=exp.convert(100), typed=True)
        net = exp.Mul(this=gross.sql.copy(), expression=exp.paren(exp.Sub(this=exp.convert(1), expression=discount)))
    label = texts("less", shape.language, amount=gross.label, discount=shape.table.titles[name])
    return Amount(label, net, None, gross.unit, texts("less_discount", shape.language))
