"""What one row is, and the metrics that count rows and the things in them."""

from collections.abc import Iterable

from sqlglot import exp

from onboarding.amounts import is_selling
from onboarding.entities import Entity
from onboarding.measures import MONEY
from onboarding.naming import column_sql, language_of, plural_of, slug, texts
from onboarding.shape import Shape
from onboarding.sketch import Fit, Sketch
from onboarding.things import EVENTS, Thing, document_of_lines, is_named_after_rows, table_thing
from onboarding.vocabulary import concept, first_in
from pipeline.language.texts import LANGUAGES

ROW_COUNT = "row_count"


def add_counts(sketch: Sketch) -> None:
    shape, title = sketch.shape, sketch.shape.table.title
    if thing := row_thing(shape):
        add_count(sketch, ROW_COUNT, thing, count_of(None), is_entity=bool(shape.row))
    else:
        rows = texts("rows_of", language_of(title), table=title)
        sketch.put("metrics", ROW_COUNT, title=rows, sql=count_of(None).sql("postgres"))
    if shape.document and not shape.document.is_row and shape.meaning("quantity", "price"):
        sketch.claim("metrics", ROW_COUNT, concept("figures", "lines").words, Fit.SAME)
    for entity in shape.entities:
        if not entity.is_row and not shape.is_linked(entity.key) and not (thing and thing.matches(entity.thing)):
            add_count(sketch, f"{slug(entity.thing.noun)}_count", entity.thing, count_of(entity), is_entity=True)


def add_count(sketch: Sketch, name: str, thing: Thing, sql: exp.Expr, *, is_entity: bool = False) -> None:
    """An entity has the thing's other words. Where there is none, the count takes them."""
    title = texts("number_of", language_of(thing.noun), things=plural_of(thing.noun))
    sketch.put("metrics", name, title=title, sql=sql.sql("postgres"))
    if thing.is_exact and (known := thing.concept):
        words = [first_in(language, known.words) for language in LANGUAGES] if is_entity else known.words
        sketch.claim("metrics", name, numbers_of(words), Fit.SAME)
        sketch.claim("metrics", name, numbers_of(() if is_entity else known.near), Fit.NEAR)


def numbers_of(nouns: Iterable[str]) -> list[str]:
    return [texts("number_of", language_of(noun), things=plural_of(noun)).lower() for noun in nouns]


def count_of(entity: Entity | None) -> exp.Expr:
    if entity is None or entity.is_row:
        return exp.Count(this=exp.Star())
    return exp.Count(this=exp.Distinct(expressions=[column_sql(entity.whole_key)]))


def row_thing(shape: Shape) -> Thing | None:
    """Nothing, if the rows are lines of an order or totals for a day, or if the file is named "Report"."""
    table, named = shape.table, table_thing(shape.table)
    if shape.row:
        return None if shape.is_linked(shape.row.key) else shape.row.thing
    if document_of_lines(table):
        return named
    if same := next((it for it in shape.entities if it.thing.matches(named)), None):
        # In a list of people, two with one name are still two.
        is_list = not shape.dating.time or same.thing.kind == "staff"
        return named if is_list and len(table.seen[same.key]) > 0.9 * table.sampled else None
    if named.kind in EVENTS and shape.document and shape.is_linked(shape.document.key):
        return named  # Such as the payments for orders.
    if shape.document or shape.holds_totals:
        return None
    if shape.dating.time and shape.meaning(*MONEY, "price") and is_selling(shape):
        sale = concept("things", "sale")
        return named if named.kind in EVENTS else Thing(first_in(shape.language, sale.words), sale)
    return named if is_named_after_rows(table) and not shape.meaning("quantity") else None
