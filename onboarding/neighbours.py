"""What drafts of joined tables settle between them: whose a thing is, and which of two namesakes a word means."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from knowledge.cards import Card
from knowledge.tables import Ref, paths_from
from onboarding.naming import own, slug, thing_in
from onboarding.sketch import Claim, Sketch
from onboarding.things import EVENTS, column_thing, table_thing, thing_called

_PLACES = ("country", "region", "state", "oblast", "city")


def hand_over_links(sketches: Mapping[str, Sketch]) -> None:
    """A thing is counted in its own table, where none is missed. The words for a link to it go there too."""
    for sketch in sketches.values():
        for name, entity in list(sketch.card["entities"].items()):
            joins = (join for join in sketch.shape.joins if list(join.pairs) == [entity["key"]])
            target = next((sketches.get(join.table) for join in joins), None)
            if target and (row := target.shape.row) and sketch.shape.is_linked(entity["key"]):
                theirs = slug(row.thing.noun)
                claims = [it for it in sketch.claims if (it.section, it.name) == ("entities", name)]
                target.claims += [it._replace(name=theirs) for it in claims]
                if label := target.card["entities"].get(theirs, {}).get("name"):
                    target.claims += [Claim("columns", label, it.word, it.fit) for it in claims]
                del sketch.card["entities"][name]


def name_namesakes(sketches: Mapping[str, Sketch], cards: Mapping[str, Card]) -> None:
    """Where one question could reach two columns of one title, each joined table's takes its table's name."""
    reaches = [set(paths_from(cards, name)) for name in cards]
    joined = {join.table for card in cards.values() for join in card.joins}
    for table, sketch in sketches.items():
        shape = sketch.shape
        others = {other for reach in reaches if table in reach for other in reach if other != table}
        uses = Counter(column.title.casefold() for other in others for column in cards[other].visible.values())
        labels = {name for entity in shape.entities for name in (entity.key, entity.name)}
        owner = (shape.row.thing if shape.row else table_thing(shape.table)).noun
        for name in shape.visible("dimension", "id", "measure", "time", "flag") if table in joined else ():
            title = sketch.card["columns"][name]["title"]
            if uses[title.casefold()] and name not in (*labels, *shape.key) and not shape.is_linked(name):
                sketch.retitle(name, own(title, owner))


def prefer_places(sketches: Mapping[str, Sketch], cards: Mapping[str, Card]) -> None:
    """ "Sales by country" means the order's own country, or else the customer's, and never the employee's."""
    for table, sketch in sketches.items():
        reached = paths_from(cards, table)
        for place in _places_meant(table, cards):
            # A name in `prefer` stands for the nearest column so named.
            if next(name for name in reached if place.name in cards[name].visible) == place.table:
                sketch.card["prefer"] = list(dict.fromkeys((*sketch.card["prefer"], place.name)))


def _places_meant(table: str, cards: Mapping[str, Card]) -> Iterator[Ref]:
    """Nothing is preferred between a store's city and a customer's: the user is asked."""
    found: defaultdict[str, list[Ref]] = defaultdict(list)
    owners = {name: thing_called(thing_in(cards[name].title)) for name in paths_from(cards, table)}
    for name in owners:
        for column, entry in cards[name].visible.items():
            if entry.role == "dimension" and (place := column_thing(entry.title).concept):
                found[place.name].append(Ref(name, column))
    behind_the_sale = {name for name, it in owners.items() if it.kind == "staff" or it.is_a("supplier")}
    for refs in (found[place] for place in _PLACES if len(found[place]) > 1):
        of_events = [ref for ref in refs if owners[ref.table].kind in EVENTS]
        if len(meant := of_events or [ref for ref in refs if ref.table not in behind_the_sale]) == 1:
            yield meant[0]
