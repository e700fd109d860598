"""First cards for surveyed tables, as plain data. Nothing here reads the warehouse."""

from collections.abc import Iterator, Mapping

from knowledge.cards import Card, Join
from onboarding.columns import add_columns, add_entities
from onboarding.entities import find_hierarchies
from onboarding.filters import add_filters
from onboarding.measures import measure_by_name
from onboarding.memory import Draft
from onboarding.metrics import add_metrics
from onboarding.naming import capital, spelled, suggests, thing_in, without, wording
from onboarding.neighbours import hand_over_links, name_namesakes, prefer_places
from onboarding.profile import COUNTED_ROWS
from onboarding.questions import Interview
from onboarding.revenue import pair_plans
from onboarding.shape import Shape, find_shape
from onboarding.sketch import Fit, Sketch
from onboarding.snapshots import misses_days
from onboarding.survey import Survey
from onboarding.synonyms import settle_synonyms
from onboarding.things import EVENTS, column_thing, document_of_lines, table_thing, thing_called
from onboarding.vocabulary import concept, named
from onboarding.waits import add_waits

_GOODS = ("category", "subcategory", "type")


def draft_cards(survey: Survey, interviews: Mapping[str, Interview]) -> dict[str, Sketch]:
    """Each table is drafted after those that it joins, and the words are shared out when all are done."""
    sketches: dict[str, Sketch] = {}
    cards = dict(survey.cards)
    for name in _targets_first(survey):
        sketches[name] = _sketch(survey, name, cards, interviews[name])
        cards.setdefault(name, _card(sketches[name]))

    def all_cards() -> dict[str, Card]:
        return {**cards, **{name: _card(it) for name, it in sketches.items()}}

    hand_over_links(sketches)
    prefer_places(sketches, all_cards())
    name_namesakes(sketches, all_cards())
    pair_plans(sketches)
    settle_synonyms(sketches, all_cards(), {*sketches, *survey.drafted})
    for sketch in sketches.values():
        sketch.card = _filled(sketch.card)
    return {name: sketches[name] for name in survey.tables}


def _targets_first(survey: Survey) -> list[str]:
    seen: set[str] = set()

    def visit(name: str) -> Iterator[str]:
        if name in survey.tables and name not in seen:
            seen.add(name)
            for join in survey.tables[name].joins:
                yield from visit(join.table)
            yield name

    return [each for name in survey.tables for each in visit(name)]


def _sketch(survey: Survey, name: str, cards: Mapping[str, Card], interview: Interview) -> Sketch:
    found = survey.tables[name]
    events = [table for table, card in cards.items() if card.time and card.kind != "directory"]
    shape = find_shape(found, events, interview)
    sketch = Sketch(shape, _outline(shape))
    _claim_table_words(sketch)
    add_columns(sketch)
    if any(it.table.name == name and it.is_bare for other in survey.tables.values() for it in other.listings):
        return sketch  # The table whose orders it lists answers for it.
    add_entities(sketch, cards)
    add_metrics(sketch, cards, interview, has_lines=_has_lines(survey, name))
    add_waits(sketch)
    add_filters(sketch, found.listings)
    return sketch


def _outline(shape: Shape) -> Draft:
    table, time = shape.table, shape.dating.time
    names = [entity.label for entity in shape.entities if not entity.is_event]
    hierarchies = find_hierarchies(table, shape.visible("dimension"), names)
    is_sparse = shape.members and misses_days(table, shape.members, shape.dating.days)
    return {
        "table": table.name,
        "title": table.title,
        "description": wording(table.node.name, table.declared.title, table.declared.comment)[1],
        "kind": "directory" if shape.is_directory else bool(shape.key and time and shape.document) and "events",
        "key": list(shape.key),
        "time": time,
        "period": time and ("snapshot" if shape.is_snapshot else table.rows > COUNTED_ROWS and "required"),
        **shape.calendar,
        "sparse": is_sparse and list(shape.members or ()),
        "versions": shape.versions,
        "active": None,
        "prefer": _preferred(shape, hierarchies),
        "hierarchies": hierarchies,
        "joins": [_join(shape, join) for join in shape.joins],
        "entities": {},
        "metrics": {},
        "filters": {},
        "columns": {},
    }


def _preferred(shape: Shape, hierarchies: list[list[str]]) -> list[str]:
    """A name that is both a category and one of its subcategories means the category. A city and a state are asked."""
    goods = [name for name in shape.visible("dimension") if column_thing(shape.table.titles[name]).is_a(*_GOODS)]
    levels = dict.fromkeys(name for levels in hierarchies if set(levels) & set(goods) for name in levels)
    values = {name: set(shape.table.seen[name]) for name in levels}
    is_shared = len(set[object]().union(*values.values())) < sum(map(len, values.values()))
    return sorted(levels, key=lambda name: len(values[name])) if is_shared else []


def _join(shape: Shape, join: Join) -> Draft:
    written = join.model_dump(mode="json", exclude_defaults=True)
    if sum(other.table == join.table for other in shape.joins) == 1:
        return written
    title = " ".join(without("id_word", shape.table.titles[name]) or spelled(name) for name in join.pairs)
    end = next((end for end in ("origin", "destination") if suggests(end, title)), None)
    synonyms = [word for word in concept("things", end).words if word != title] if end else []
    direction = end and {"origin": "from", "destination": "to"}[end]
    return written | {"role": _filled({"title": capital(title), "synonyms": synonyms, "direction": direction})}


def _claim_table_words(sketch: Sketch) -> None:
    """The words for a figure, such as sales, go to the metric and not to the table."""
    table, thing = sketch.shape.table, table_thing(sketch.shape.table)
    if not table.declared.title:
        sketch.claim("table", "", [without("table_affix", table.node.name)], Fit.OWN)
    if thing.concept and thing.is_exact and not named("figures", thing.concept.words[0]):
        sketch.claim("table", "", thing.concept.words, Fit.SAME)


def _has_lines(survey: Survey, name: str) -> bool:
    """Whether another table holds this one's lines with their money."""
    for found in survey.tables.values():
        meanings = {measure_by_name(title) for title in found.table.titles.values()}
        has_money = any(it.meaning in ("revenue", "price", "quantity") or it.is_a("amount") for it in meanings)
        if has_money and document_of_lines(found.table) and any(join.table == name for join in found.joins):
            return table_thing(survey.tables[name].table).kind in EVENTS
    card_lines = (card for card in survey.cards.values() if suggests("lines", thing_in(card.title)))
    is_event = thing_called(survey.tables[name].table.thing).kind in EVENTS
    return is_event and any(
        join.table == name and "average_order" in card.metrics for card in card_lines for join in card.joins
    )


def _card(sketch: Sketch) -> Card:
    return Card.model_validate(_filled(sketch.card))


def _filled(entry: Draft) -> Draft:
    return {key: value for key, value in entry.items() if value}
