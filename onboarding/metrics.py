"""The metrics that a table's columns allow. The first is the one that a ranking falls back on."""

from collections.abc import Iterable, Mapping

from sqlglot import exp

from knowledge.cards import Card
from onboarding.amounts import Amount, cost_of_goods, is_selling, main_amount, the_quantity
from onboarding.entities import Entity
from onboarding.measures import MONEY
from onboarding.naming import column_sql, language_of, own, plural_of, slug, spelled, suggests, texts, without
from onboarding.questions import Interview
from onboarding.shape import Shape
from onboarding.sketch import Fit, Sketch
from onboarding.things import EVENTS, Thing, document_of_lines, table_thing
from onboarding.vocabulary import concept, first_in, head_of, named
from pipeline.texts import LANGUAGES

ROW_COUNT = "row_count"
_MOST_SUMS = 20


def add_metrics(sketch: Sketch, cards: Mapping[str, Card], interview: Interview, *, has_lines: bool) -> None:
    """An order's lines give its revenue by product too, so the words for revenue go to them where there are any."""
    shape, columns = sketch.shape, sketch.card["columns"]
    amount = main_amount(sketch, cards, interview)
    is_only_a_plan = suggests("planned", shape.table.title) and len(shape.meaning(*MONEY)) == 1
    sells = is_selling(shape) and not (has_lines or shape.is_directory or is_only_a_plan)
    main = amount and _add_main(sketch, amount, sells=sells, has_lines=has_lines, is_plan=is_only_a_plan)
    summed = [name for name in shape.visible("measure") if columns[name]["aggregate"] == "sum"]
    is_late = {name: suggests("side_money", name) or shape.is_directory for name in summed}
    for name in sorted(summed, key=is_late.__getitem__)[:_MOST_SUMS]:
        if not (amount and amount.column == name):
            _add_sum(sketch, name)
    if sells and (quantity := the_quantity(sketch)):
        sketch.claim_concept("metrics", _sum_name(quantity), concept("figures", "units_sold"))
    if first := next(iter(sketch.card["metrics"]), None):
        _name_after_table(sketch, first)
    _add_counts(sketch)
    if main and amount and sells:
        sketch.revenue = main
        _add_profit(sketch, main, cost_of_goods(sketch, cards))
        _add_averages(sketch, main, amount)


def add_derived(sketch: Sketch, figure: str, **keys: object) -> str | None:
    """A metric named by the vocabulary. Returns its name, or None if a column already holds that figure."""
    known = concept("figures", figure)
    if any(
        it.is_a(figure) and it.is_exact for name, it in sketch.shape.measures.items() if name not in sketch.shape.hidden
    ):
        return None
    sketch.put("metrics", figure, title=known.title(sketch.shape.language), **keys, better=known.better)
    sketch.claim_concept("metrics", figure, known)
    return figure


def main_document(shape: Shape) -> Entity | None:
    """The order or receipt that the rows belong to, or are."""
    events = [entity for entity in shape.entities if entity.is_event]
    return min(events, key=lambda it: (it.is_row, it.thing.kind != "sale"), default=None)


def count_of(entity: Entity | None) -> exp.Expr:
    if entity is None or entity.is_row:
        return exp.Count(this=exp.Star())
    return exp.Count(this=exp.Distinct(expressions=[column_sql(entity.key)]))


def _sum_name(column: str) -> str:
    return f"total_{slug(column).removeprefix('total_')}"


def _summed(sql: exp.Expr) -> str:
    return exp.Sum(this=sql.copy()).sql("postgres")


def _add_sum(sketch: Sketch, name: str) -> str:
    shape, column, metric = sketch.shape, sketch.card["columns"][name], _sum_name(name)
    keys = {key: column.get(key) for key in ("unit", "better")}
    sketch.put("metrics", metric, title=column["title"], sql=_summed(column_sql(name)), **keys)
    measure = shape.measures[name]
    if measure.meaning == "count" and measure.concept and measure.concept.kind != "count":
        sketch.claim("metrics", metric, _numbers_of(measure.concept.words), Fit.SAME if measure.is_exact else Fit.NEAR)
    elif measure.concept and not measure.is_a("amount"):
        is_best = measure.is_exact and measure.meaning != "revenue" and not shape.is_directory
        sketch.claim_concept("metrics", metric, measure.concept, is_exact=is_best)
    if suggests("planned", column["title"]) and measure.meaning == "money":
        sketch.claim("metrics", metric, concept("figures", "plan").words, Fit.NEAR)
        sketch.plan = metric if sketch.plan is None else ""
    return metric


def _add_main(sketch: Sketch, amount: Amount, *, sells: bool, has_lines: bool, is_plan: bool) -> str:
    shape, revenue = sketch.shape, concept("figures", "revenue")
    if amount.column:
        name = _add_sum(sketch, amount.column)
    else:
        name, title = "total_value", revenue.title(shape.language) if sells else texts("value", shape.language)
        description = texts("value_description", shape.language, amount=amount.label)
        sketch.put("metrics", name, title=title, description=description, sql=_summed(amount.sql), unit=amount.unit)
    title = sketch.card["metrics"][name]["title"]
    is_plan = is_plan and not suggests("planned", title)
    if has_lines or is_plan:  # Either would pass for the revenue.
        sketch.claims = [claim for claim in sketch.claims if claim.name not in (name, amount.column)]
        for entry in (sketch.card["metrics"][name], sketch.card["columns"].get(amount.column, {})):
            entry["title"] = shape.table.title if is_plan else own(title, table_thing(shape.table).noun)
        if is_plan:
            sketch.plan = name
            sketch.claim(
                "metrics",
                name,
                [] if suggests("budget", shape.table.title) else concept("figures", "plan").words,
                Fit.SAME,
            )
    elif sells:
        sketch.claim_concept("metrics", name, revenue)
    return name


def _name_after_table(sketch: Sketch, metric: str) -> None:
    """The amount in a table called «Расходы» is the expenses."""
    title = without("table_affix", sketch.shape.table.title)
    known = named("figures", title) or (head_of("figures", title) or (None,))[0]
    column = next((name for name in sketch.shape.measures if _sum_name(name) == metric), None)
    measure = sketch.shape.measures.get(column or "")
    is_vague = not measure or not measure.concept or measure.is_a("amount", "quantity", "worth", "count")
    if (
        known
        and is_vague
        and known.kind != "quantity"
        and not (known.kind == "revenue" and measure and measure.is_a("quantity"))
    ):
        sketch.claim("metrics", metric, [spelled(title)], Fit.SAME)
        sketch.claim_concept("metrics", metric, known)
        if known.better:
            sketch.card["metrics"][metric]["better"] = known.better


def _numbers_of(nouns: Iterable[str]) -> list[str]:
    return [texts("number_of", language_of(noun), things=plural_of(noun)).lower() for noun in nouns]


def add_count(sketch: Sketch, name: str, thing: Thing, sql: exp.Expr, *, is_entity: bool = False) -> None:
    """An entity has the thing's other words. Where there is none, the count takes them."""
    title = texts("number_of", language_of(thing.noun), things=plural_of(thing.noun))
    sketch.put("metrics", name, title=title, sql=sql.sql("postgres"))
    if thing.is_exact and (known := thing.concept):
        words = [first_in(language, known.words) for language in LANGUAGES] if is_entity else known.words
        sketch.claim("metrics", name, _numbers_of(words), Fit.SAME)
        sketch.claim("metrics", name, _numbers_of(() if is_entity else known.near), Fit.NEAR)


def _add_counts(sketch: Sketch) -> None:
    shape, table = sketch.shape, sketch.shape.table
    thing = row_thing(shape)
    if thing:
        add_count(sketch, ROW_COUNT, thing, count_of(None), is_entity=bool(shape.row))
    else:
        title = texts("rows_of", language_of(table.title), table=table.title)
        sketch.put("metrics", ROW_COUNT, title=title, sql=count_of(None).sql("postgres"))
    for entity in shape.entities:
        if not entity.is_row and not shape.is_linked(entity.key) and not (thing and thing.matches(entity.thing)):
            add_count(sketch, f"{slug(entity.thing.noun)}_count", entity.thing, count_of(entity), is_entity=True)
    if shape.is_directory:  # Its sums, such as the stock of its products, are not what it is about.
        metrics = sketch.card["metrics"]
        sketch.card["metrics"] = {ROW_COUNT: metrics[ROW_COUNT]} | metrics if not shape.meaning("revenue") else metrics


def row_thing(shape: Shape) -> Thing | None:
    """What one row is. Nothing, if rows are lines of an order, hold counts, or the file is named «Report»."""
    table, own_thing = shape.table, table_thing(shape.table)
    if shape.row:
        return shape.row.thing
    if shape.versions:
        return None
    if document_of_lines(table):
        return own_thing
    same = next((it for it in shape.entities if it.thing.matches(own_thing)), None)
    if same:  # Namesakes are still two people.
        is_nearly_unique = not shape.dating.time or same.thing.kind == "staff"
        return own_thing if is_nearly_unique and len(table.seen[same.key]) > 0.9 * table.sampled else None
    if (shape.meaning("balance", "count") and shape.dating.time) or main_document(shape) or "grain" in shape.calendar:
        return None
    if is_selling(shape) and shape.dating.time and not shape.is_summary:
        return own_thing if own_thing.kind in EVENTS else Thing(first_in(shape.language, _SALE.words), _SALE)
    is_named_plural = not table.declared.title or table.thing != without("table_affix", table.title)
    return own_thing if is_named_plural and not shape.meaning("quantity") and not shape.is_summary else None


_SALE = concept("things", "sale")


def _add_profit(sketch: Sketch, revenue: str, worked_out: Amount | None) -> None:
    shape, metrics = sketch.shape, sketch.card["metrics"]
    unit = metrics[revenue].get("unit")

    def stored(meaning: str) -> str | None:
        names = [_sum_name(name) for name in shape.meaning(meaning)]
        return next((name for name in names if name in metrics), None)

    cost, profit = stored("cost"), stored("profit")
    if not cost and worked_out:
        description = texts("value_description", shape.language, amount=worked_out.label)
        cost = add_derived(sketch, "cost", description=description, sql=_summed(worked_out.sql), unit=worked_out.unit)
    if cost and not profit:
        profit = add_derived(sketch, "profit", formula=f"{revenue} - {cost}", unit=unit)
    if profit:
        add_derived(sketch, "margin", formula=f"100 * {profit} / {revenue}", unit="%")


def _add_averages(sketch: Sketch, revenue: str, amount: Amount) -> None:
    shape, metrics = sketch.shape, sketch.card["metrics"]
    document, thing = main_document(shape), row_thing(shape)
    counts = [name for name in shape.meaning("count") if (it := shape.measures[name].concept) and it.kind == "sale"]
    orders = next((name for name, it in metrics.items() if it.get("sql") == count_of(document).sql("postgres")), None)
    if document:  # Whatever it is called, it is what was sold at once.
        sketch.claim("entities", slug(document.thing.noun), _SALE.near, Fit.NEAR)
    if counts and not document:
        orders = _sum_name(counts[0])
    if orders in metrics and (document or counts or (thing and thing.kind in EVENTS)):
        add_derived(sketch, "average_order", formula=f"{revenue} / {orders}", unit=amount.unit)
    elif document:
        sql = exp.Div(this=exp.Sum(this=amount.sql.copy()), expression=count_of(document), typed=True)
        add_derived(sketch, "average_order", sql=sql.sql("postgres"), unit=amount.unit)
    if (quantity := the_quantity(sketch)) and _sum_name(quantity) in metrics and not shape.meaning("price"):
        add_derived(sketch, "average_price", formula=f"{revenue} / {_sum_name(quantity)}", unit=amount.unit)
