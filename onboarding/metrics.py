"""The metrics that a table's columns allow. The first is the one that a ranking falls back on."""

from collections.abc import Mapping

from knowledge.cards import Card
from onboarding.amounts import Amount, is_selling, main_amount
from onboarding.columns import with_owner
from onboarding.counts import ROW_COUNT, add_counts, numbers_of
from onboarding.measures import MONEY, Measure, figure_named
from onboarding.naming import column_sql, own, spelled, suggests, texts, without
from onboarding.questions import Interview
from onboarding.revenue import add_ratios, add_sales_figures
from onboarding.sketch import Fit, Sketch, summed
from onboarding.things import Thing, table_thing
from onboarding.vocabulary import concept, unabridged, units_named

_MOST_SUMS = 20


def add_metrics(sketch: Sketch, cards: Mapping[str, Card], interview: Interview, *, has_lines: bool) -> None:
    """`cards` are those of the tables that it joins. With `has_lines`, another table holds its rows' lines."""
    shape, columns = sketch.shape, sketch.card["columns"]
    is_plan = suggests("planned", shape.table.title) and len(shape.meaning(*MONEY)) == 1
    sells = is_selling(shape) and not has_lines and not is_plan
    amount = main_amount(sketch, cards, interview)
    main = amount and _add_main(sketch, amount, sells=sells)
    others = [name for name in shape.visible("measure") if columns[name]["aggregate"] == "sum"]
    for name in sorted(others, key=lambda name: suggests("side_money", shape.table.titles[name]))[:_MOST_SUMS]:
        if name not in sketch.sums:
            _add_sum(sketch, name)
    if amount and main and has_lines:  # The lines also give the revenue by product, so its words go to them.
        _rename(sketch, main, amount, own(sketch.card["metrics"][main]["title"], table_thing(shape.table).noun))
    elif amount and main and is_plan and not suggests("planned", amount.label):
        _rename(sketch, main, amount, shape.table.title)
        _mark_plan(sketch, main)
    if not has_lines and (first := next(iter(sketch.card["metrics"]), None)):
        _name_after_table(sketch, first)
    add_counts(sketch)
    add_ratios(sketch)
    if amount and main and sells:
        add_sales_figures(sketch, main, amount, cards)
    elif shape.is_directory:  # Its sums, such as the stock of its products, are not what it is about.
        sketch.card["metrics"] = {ROW_COUNT: None} | sketch.card["metrics"]


def _add_main(sketch: Sketch, amount: Amount, *, sells: bool) -> str:
    if amount.column:
        return _add_sum(sketch, amount.column)
    language = sketch.shape.language
    title = concept("figures", "revenue").title(language) if sells else texts("value", language)
    keys = {"description": amount.description, "sql": summed(amount.sql), "unit": amount.unit}
    sketch.put("metrics", "total_value", title=title, **keys)
    return "total_value"


def _add_sum(sketch: Sketch, name: str) -> str:
    column, measure, metric = sketch.card["columns"][name], sketch.shape.measures[name], sketch.name_sum(name)
    keys = {key: column.get(key) for key in ("unit", "better")}
    sketch.put("metrics", metric, title=column["title"], sql=summed(column_sql(name)), **keys)
    if measure.meaning == "count" and measure.concept and measure.concept.kind != "count":
        sketch.claim("metrics", metric, numbers_of(measure.concept.words), Fit.SAME if measure.is_exact else Fit.NEAR)
    elif measure.is_a("amount") and (row := sketch.shape.row):
        sketch.claim("metrics", metric, with_owner(Thing(name, measure.concept), row.thing), Fit.NEAR)
    elif not measure.is_a("amount"):
        is_best = measure.is_exact and measure.meaning != "revenue" and not sketch.shape.is_directory
        sketch.claim_concept("metrics", metric, measure.concept, is_exact=is_best)
    sketch.claim("metrics", metric, [unabridged(column["title"])], Fit.OWN)
    sketch.claim("metrics", metric, units_named(column["title"]), Fit.NEAR)
    if suggests("planned", column["title"]) and measure.meaning == "money":
        _mark_plan(sketch, metric)
    return metric


def _mark_plan(sketch: Sketch, metric: str) -> None:
    sketch.plans.append(metric)
    if not suggests("budget", sketch.card["metrics"][metric]["title"]):
        sketch.claim("metrics", metric, concept("figures", "plan").words, Fit.NEAR)


def _rename(sketch: Sketch, metric: str, amount: Amount, title: str) -> None:
    """For an amount that would otherwise pass for the revenue."""
    sketch.claims = [claim for claim in sketch.claims if claim.name not in (metric, amount.column)]
    sketch.card["metrics"][metric]["title"] = title
    if amount.column:
        sketch.card["columns"][amount.column]["title"] = title


def _name_after_table(sketch: Sketch, metric: str) -> None:
    """The amount in a table called "Expenses" is the expenses."""
    title = without("table_affix", sketch.shape.table.title)
    column = next((name for name, own_sum in sketch.sums.items() if own_sum == metric), "")
    measure, called = sketch.shape.measures.get(column, Measure("money")), figure_named(title)
    is_vague = not measure.concept or measure.is_a("amount", "worth", "count", "quantity")
    if not called or not called.concept or not is_vague or (measure.is_a("quantity") and called.meaning in MONEY):
        return
    sketch.claim("metrics", metric, [spelled(title)], Fit.SAME)
    sketch.claim_concept("metrics", metric, called.concept)
    if called.concept.better:
        sketch.card["metrics"][metric]["better"] = called.concept.better
