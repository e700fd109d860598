"""A card's columns and entities."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import reduce
from typing import Any

from sqlglot import exp

from knowledge.cards import Card
from knowledge.scan import scalar
from onboarding.dates import stored_date
from onboarding.entities import Entity
from onboarding.meanings import is_fraction, mixes_opposites, unit_column
from onboarding.measures import AVERAGED, FLOWS
from onboarding.naming import (
    capital,
    column_sql,
    filled_in,
    language_of,
    own,
    sentence_case,
    slug,
    spelled,
    suggests,
    texts,
    thing_in,
    without,
    wording,
)
from onboarding.privacy import person_in
from onboarding.roles import has_a_name_beside
from onboarding.shape import Shape
from onboarding.sketch import Fit, Sketch
from onboarding.things import Thing, column_thing, identified_by, named_by, table_thing, thing_called
from onboarding.units import CURRENCIES, UNITS, split_unit
from onboarding.vocabulary import aliases_of, concept, first_in, head_of, held_in, named, unabridged
from pipeline.language.texts import LANGUAGES

_SAMPLES = 3
_LONGEST_SAMPLE = 40
_MOST_ALIASED = 2000  # Of a column's commonest values.


def add_columns(sketch: Sketch) -> None:
    shape = sketch.shape
    titles = {name: sentence_case(_title(shape, name)) for name in shape.table.kinds}
    uses = Counter(title.casefold() for title in titles.values())
    if (time := shape.dating.time) and time not in titles:
        sketch.put("columns", time, title=texts("date", shape.language), role="time", **shape.dating.keys[time])
    for name, role in shape.roles.items():
        # Two columns with one title go back to their names.
        title = titles[name] if uses[titles[name].casefold()] == 1 else capital(spelled(name)) or name
        is_shown = name not in shape.hidden
        values = _values(shape, name) if role == "dimension" and is_shown else {}
        keys = _measure(shape, name) if name in shape.measures else shape.dating.keys.get(name, {})
        if role == "time" and not keys and (layouts := stored_date(shape.table, name)):
            keys = {"format": layouts[0]}  # A hidden date must still load once an admin shows it.
        description = wording(
            name, shape.table.declared.titles.get(name, ""), shape.table.declared.comments.get(name, "")
        )[1]
        sketch.put(
            "columns", name, hidden=not is_shown, title=title, role=role, description=description, **keys, **values
        )
        if name in shape.measures or role != "measure":  # A hidden number was never looked into.
            _claim_words(sketch, name)


def add_entities(sketch: Sketch, cards: Mapping[str, Card]) -> None:
    """`cards` are those of the tables that it joins."""
    shape = sketch.shape
    for entity in shape.entities:
        thing = _thing_of(shape, entity, cards)
        if thing is None or slug(thing.noun) in sketch.card["entities"]:
            continue
        name, label = slug(thing.noun), _full_name(sketch, entity) if entity.name_parts else entity.name
        if entity.within:
            _add_whole_key(sketch, entity)
            label = label or entity.key
        sketch.put("entities", name, title=capital(thing.noun), key=entity.whole_key, name=label, event=entity.is_event)
        for each in dict.fromkeys((thing, entity.thing)):
            sketch.claim("entities", name, [each.noun], Fit.OWN)
            sketch.claim_concept("entities", name, each.concept, is_exact=each.is_exact and each is thing)
        # The table's own name already stands for its rows, and their bare numbers are not what it asks for.
        is_a_number = entity.is_row and not label and shape.roles[entity.key] == "id" and entity.is_event
        if not shape.is_linked(entity.key) and not is_a_number:
            sketch.claim("columns", label or entity.key, [thing.noun], Fit.OWN)
            sketch.claim_concept("columns", label or entity.key, thing.concept, is_exact=thing.is_exact)


def with_owner(attribute: Thing, owner: Thing) -> Iterator[str]:
    """ "Customer country" in each language."""
    if attribute.concept and owner.concept:
        for language in LANGUAGES:
            yield own(first_in(language, attribute.concept.words), first_in(language, owner.concept.words)).lower()


def _thing_of(shape: Shape, entity: Entity, cards: Mapping[str, Card]) -> Thing | None:
    """A link is named after the table that it leads to. Each of two links to one table has a role instead."""
    targets = [join.table for join in shape.joins if list(join.pairs) == [entity.key]]
    if not targets or targets[0] not in cards:
        return entity.thing
    if sum(join.table == targets[0] for join in shape.joins) > 1:
        return None
    card = cards[targets[0]]
    if any(it.title == capital(entity.thing.noun) and (it.key,) != card.key for it in card.entities.values()):
        return None  # The other table has a lasting id for it.
    theirs = next((it.title for it in card.entities.values() if (it.key,) == card.key), None)
    return (
        thing_called(spelled(theirs))
        if theirs
        else entity.thing
        if entity.thing.kind
        else thing_called(thing_in(card.title))
    )


def _add_whole_key(sketch: Sketch, entity: Entity) -> None:
    dating, parts = sketch.shape.dating, list[exp.Expr]()
    for name in (*entity.within, entity.key):
        is_a_moment = name == dating.time and "format" not in dating.keys[name]
        text = exp.cast(exp.cast(column_sql(name), "date") if is_a_moment else column_sql(name), "text")
        parts += [exp.convert("/"), exp.Coalesce(this=text, expressions=[exp.convert("")])]
    sql = reduce(lambda left, right: exp.DPipe(this=left, expression=right), parts[1:]).sql("postgres")
    title = own(texts("whole_key", language_of(entity.thing.noun)), entity.thing.noun)
    sketch.put("columns", entity.whole_key, title=title, role="id", sql=sql)


def _full_name(sketch: Sketch, entity: Entity) -> str:
    first, last = map(column_sql, entity.name_parts)
    first, last = (last, first) if sketch.shape.language == "ru" else (first, last)
    sql = filled_in("TRIM(COALESCE(:first, '') || ' ' || COALESCE(:last, ''))", first=first, last=last)
    name = f"{slug(entity.thing.noun)}_full_name"
    sketch.put("columns", name, title=capital(entity.thing.noun), role="dimension", sql=sql)
    return name


def _title(shape: Shape, name: str) -> str:
    """Columns of two tables with one title are taken for one thing, which two `name` columns are not."""
    title, owner = shape.table.titles[name], shape.row.thing if shape.row else table_thing(shape.table)
    if name in shape.measures:
        return split_unit(title)[0]
    entity = next((it for it in shape.entities if it.label == name), None)
    if entity and shape.roles[name] == "dimension" and not identified_by(title) and not suggests("generic", title):
        is_plain = column_thing(title).noun == spelled(title) and column_thing(title).concept
        return title if is_plain and not suggests("own_name", title) else capital(entity.thing.noun)
    person = next((it.thing.noun for it in shape.entities if name in it.name_parts), None)
    if person and not without("first_name", without("last_name", title)):
        return own(title, person)
    if title.lower() == "title" and person_in(shape.table):
        return concept("things", "job").title("en")
    if _is_named_after_its_grain(shape, name):
        return texts("date", language_of(title))
    if _is_a_code_of_a_name(shape, name) and not entity:
        return own(texts("number", "en"), title)
    if (thing := named_by(title)) and thing.kind == "attribute" and thing.noun not in _other_titles(shape, name):
        return capital(thing.noun)
    is_owned = entity or owner.concept or shape.row or not shape.table.declared.title
    if is_owned and (suggests("own_name", title) or suggests("generic", title)):
        return own(title, (entity.thing if entity else owner).noun)
    return title


def _is_named_after_its_grain(shape: Shape, name: str) -> bool:
    """ "By month" must not mean by a column of dates that is called "Month"."""
    title = shape.table.titles[name]
    return name == shape.dating.time and suggests("restated", title) and not suggests("day", title)


def _is_a_code_of_a_name(shape: Shape, name: str) -> bool:
    return shape.roles[name] == "id" and has_a_name_beside(shape.table, name)


def _other_titles(shape: Shape, name: str) -> set[str]:
    return {
        spelled(title) for other, title in shape.table.titles.items() if other != name and shape.roles[other] != "id"
    }


def _claim_words(sketch: Sketch, name: str) -> None:
    shape, title = sketch.shape, sketch.card["columns"][name]["title"]
    table, role = shape.table, shape.roles[name]
    if _is_named_after_its_grain(shape, name) or _is_a_code_of_a_name(shape, name):
        return
    written = split_unit(table.titles[name])[0] if role == "measure" else table.titles[name]
    header = split_unit(table.declared.titles.get(name, name))[0]
    sketch.claim("columns", name, [spelled(written), spelled(header), unabridged(written)], Fit.OWN)
    if role == "flag":
        sketch.claim("columns", name, [without("yes_or_no", title)], Fit.OWN)
        sketch.claim_concept("columns", name, named("states", without("yes_or_no", title)))
    elif role == "measure" and (measure := shape.measures[name]).meaning not in {*FLOWS, "balance"}:
        sketch.claim_concept("columns", name, measure.concept, is_exact=measure.is_exact)
    elif role != "measure" and all(name not in (it.key, it.name, *it.name_parts) for it in shape.entities):
        _claim_as_attribute(sketch, name, title)
    elif suggests("location", title):
        sketch.claim("columns", name, concept("things", "location").words, Fit.NEAR)
    elif thing := identified_by(title):
        numbers = (own(texts("number", it), first_in(it, thing.concept.words)) for it in LANGUAGES if thing.concept)
        sketch.claim("columns", name, map(str.lower, numbers), Fit.SAME)


def _claim_as_attribute(sketch: Sketch, name: str, title: str) -> None:
    shape = sketch.shape
    if shape.roles[name] == "id" and suggests("identifier", title):
        return
    thing = column_thing(title)
    if not thing.concept and shape.roles[name] == "dimension":
        thing = Thing(thing.noun, held_in([*map(str, shape.table.commonest(name)[:50])]), is_exact=False)
    if any(thing.matches(entity.thing) for entity in shape.entities):  # Such as a product's description.
        return
    if named_by(title):
        sketch.claim("columns", name, [thing.noun], Fit.OWN)
    is_date = bool(thing.concept and thing.concept.name.endswith("date"))
    if is_date != (shape.roles[name] == "time"):
        return
    if not thing.is_a("date"):
        sketch.claim_concept("columns", name, thing.concept, is_exact=thing.is_exact)
    head = None if thing.is_exact else head_of("things", thing.noun)
    owner = column_thing(f"{head[1]} id") if head else shape.row.thing if shape.row else None
    if owner and owner.concept != thing.concept:
        sketch.claim("columns", name, with_owner(thing, owner), Fit.SAME if owner.is_exact else Fit.NEAR)


def _measure(shape: Shape, name: str) -> dict[str, Any]:
    table, measure = shape.table, shape.measures[name]
    title = table.titles[name]
    _, unit, scale = split_unit(title)
    fraction = is_fraction(table, name, measure)
    is_percent = measure.meaning == "discount_rate" or (measure.meaning == "average" and suggests("percent", title))
    spoken = next((UNITS[word] for word in spelled(title).split() if UNITS.get(word) in CURRENCIES), "")
    is_level = measure.meaning == "balance" and bool(shape.dating.time) and not shape.is_directory
    is_daily = shape.is_snapshot or shape.members is not None
    adds_up = measure.meaning in FLOWS or (measure.meaning == "balance" and (is_daily or not is_level))
    aggregate = "avg" if measure.meaning in AVERAGED else "sum" if adds_up else "ask"
    # Thousands are multiplied out, or "over 500 thousand" would be compared with 500,000 of them.
    value: exp.Expr = column_sql(name) * scale if scale > 1 else column_sql(name)
    if shape.returns and name in shape.returns.measures:
        value = exp.case().when(column_sql(shape.returns.column).isin(*shape.returns.values), -value).else_(value)
    return {
        "sql": value != column_sql(name) and value.sql("postgres"),
        "unit": not fraction and (unit or table.declared.units.get(name) or ("%" if is_percent else spoken)),
        "aggregate": "ask" if aggregate == "sum" and mixes_opposites(table, name) else aggregate,
        "fraction": fraction,
        "balance": is_level and is_daily and not shape.is_snapshot,
        "unit_column": unit_column(table, name, measure, shape.visible("dimension", "id")),
        "better": measure.concept and measure.concept.better,
    }


def _values(shape: Shape, name: str) -> dict[str, Any]:
    commonest = shape.table.commonest(name)
    samples = (scalar(value) for value in commonest if 0 < len(str(value)) <= _LONGEST_SAMPLE)
    is_a_name = any(name in it.name_parts for it in shape.entities)
    texts = sorted(value for value in commonest[:_MOST_ALIASED] if isinstance(value, str) and value.isprintable())
    return {
        "samples": [it for it in samples if it is not None and str(it).isprintable()][:_SAMPLES],
        "aliases": not is_a_name
        and aliases_of(texts, column_thing(shape.table.titles[name]).concept, shape.stored_words),
    }
