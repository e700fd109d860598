"""The things that rows belong to, their names and their hierarchies, from names and the dependencies of columns."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from onboarding.naming import slug, spelled, suggests, without
from onboarding.privacy import person_in
from onboarding.profile import Profile
from onboarding.roles import LONGEST_NAME, Role
from onboarding.things import (
    EVENTS,
    PEOPLE,
    Thing,
    column_thing,
    document_in,
    identified_by,
    is_named_after_rows,
    named_by,
    table_thing,
    thing_called,
)
from onboarding.vocabulary import concept

_TOLERANCE = 0.1  # Things are renamed and moved, and two towns may share a name.
_NUMBERING = ("store", "branch", "pharmacy", "restaurant", "till")  # Each numbers its own receipts.
_MOST_HIERARCHIES = 5
_MOST_LEVELS = 60  # Columns, of which every two are compared.


@dataclass(frozen=True)
class Entity:
    thing: Thing
    key: str
    name: str | None = None
    name_parts: tuple[str, ...] = ()  # A person's first and last names, where no column holds both.
    is_row: bool = False  # Each row is one of them.
    is_event: bool = False
    within: tuple[str, ...] = ()  # The columns in each of whose values its numbers start again.

    @property
    def whole_key(self) -> str:
        """The column that tells one from another. It is a computed one if the numbers start again."""
        return f"{slug(self.thing.noun)}_whole_key" if self.within else self.key

    @property
    def label(self) -> str:
        """The column that people know it by."""
        return self.name or self.key


def find_entities(
    table: Profile, roles: Mapping[str, Role], key: Sequence[str], linked: Collection[str], time: str | None
) -> list[Entity]:
    """`roles` are those of the visible columns, and `linked` the columns that lead to other tables."""
    labels = [name for name, role in roles.items() if role in ("id", "dimension")]
    entities: list[Entity] = []
    for name in sorted(labels, key=lambda name: (not suggests("lasting", table.titles[name]), [name] != list(key))):
        thing = _identified(table, name, roles[name], is_key=[name] == list(key), is_link=name in linked)
        if thing and (name in linked or not any(_is_another_code(table, name, thing, it) for it in entities)):
            is_row = name in key and (len(key) == 1 or (name not in linked and thing.matches(table_thing(table))))
            within = tuple(other for other in key if other != name) if is_row and table.repeats(name) else ()
            entities.append(Entity(thing, name, is_row=is_row, within=within))
    free = [name for name in labels if table.kinds[name] == "text" and name not in {it.key for it in entities}]
    for at, entity in enumerate(entities):
        entities[at] = named = _with_name(table, entity, free)
        free = [name for name in free if name not in (named.name, *named.name_parts)]
    for name in sorted(free, key=lambda name: -len(table.seen[name])):
        thing = _known_by_name(table, name)
        if thing and not any(thing.matches(other.thing) for other in entities):
            entities.append(Entity(thing, name, is_row=[name] == list(key)))
    entities = [_with_its_day(table, it, entities, time) if it.thing.is_a("receipt") else it for it in entities]
    return [replace(it, is_event=_happens_once(table, it, time)) for it in entities]


def find_hierarchies(table: Profile, dimensions: Sequence[str], names: Collection[str]) -> list[list[str]]:
    """Chains of columns, each of which is decided by the next. `names` may end one without repeating."""
    sizes = {name: len(table.seen[name]) for name in dimensions[:_MOST_LEVELS]}
    levels = [name for name in sorted(sizes, key=sizes.__getitem__) if _is_spread(table, name)]
    chains: dict[str, list[str]] = {}
    for name in levels:
        has_evidence = sizes[name] <= table.sampled / 2 or name in names
        coarser = [other for other in reversed(chains) if sizes[other] < sizes[name]] if has_evidence else []
        parents = (other for other in coarser if table.determines(name, other, _TOLERANCE))
        chains[name] = [*max((chains[parent] for parent in parents), key=len, default=[]), name]
    inner = {name for chain in chains.values() for name in chain[:-1]}
    whole = [chain for name, chain in chains.items() if len(chain) > 1 and name not in inner]
    return sorted(whole, key=len, reverse=True)[:_MOST_HIERARCHIES]


def _is_spread(table: Profile, column: str) -> bool:
    """A column with nearly one value is decided by any other."""
    seen = table.seen[column]
    return len(seen) > 1 and max(seen.values()) < 0.9 * seen.total() and table.filled(column) > 0.8


def _identified(table: Profile, column: str, role: Role, *, is_key: bool, is_link: bool) -> Thing | None:
    title = table.titles[column]
    if suggests("row_number", title):
        return None
    thing = identified_by(title)
    if is_link and not thing:
        return column_thing(title) if without("id_word", title) else table_thing(table)
    if thing and not is_link and document_in(thing.noun) and table.repeats(column):
        return None  # A line's place in its order.
    if is_key and not is_link and (role == "id" or thing) and not (thing and thing.concept):
        return table_thing(table) if is_named_after_rows(table) else thing
    if not thing and role == "id" and not without("id_word", title) and table_thing(table).kind in EVENTS:
        return table_thing(table)  # The bare number that a document's lines share.
    if not thing and role == "id" and not suggests("free_text", title) and not suggests("generic", title):
        thing = column_thing(title)
    if thing and (is_link or (thing.kind and (thing.kind != "attribute" or is_key))):
        return thing
    if thing and thing.kind and _has_a_name(table, thing):
        return None  # Two codes of one category are one category.
    is_called_an_id = thing and len(thing.noun) > 2 and title.lower().endswith("id")
    return thing if is_called_an_id or (thing and _has_a_name(table, thing)) else None


def _is_another_code(table: Profile, column: str, thing: Thing, entity: Entity) -> bool:
    """Such as a product's SKU beside its id."""
    is_alike = thing.concept is not None and thing.concept == entity.thing.concept
    return thing.matches(entity.thing) or (is_alike and table.pairs_with(column, entity.key))


def _has_a_name(table: Profile, thing: Thing) -> bool:
    return any((other := named_by(title)) and other.matches(thing) for title in table.titles.values())


def _with_name(table: Profile, entity: Entity, free: Sequence[str]) -> Entity:
    """A name is decided by the key. A bare `name` belongs to the thing that it nearly decides in turn."""
    key, thing = entity.key, entity.thing
    fitting = [name for name in free if table.share(name, lambda value: len(value) > 2 * LONGEST_NAME) < 0.2]
    places = [name for name in fitting if spelled(table.titles[name]) == f"{thing.noun} location"]
    fitting = [name for name in fitting if _may_name(table, name, entity)]
    fitting = [name for name in fitting if entity.is_row or table.determines(key, name, 0.3)]

    def find(sign: str) -> str | None:
        return next((name for name in fitting if suggests(sign, table.titles[name])), None)

    whole = [name for name in fitting if not any(suggests(part, table.titles[name]) for part in _PARTS)]
    whole.sort(key=lambda name: (not column_thing(table.titles[name]).matches(thing), _is_vague(table.titles[name])))
    first, last = find("first_name"), find("last_name")
    if whole and not (first and last and _is_vague(table.titles[whole[0]])):
        # An optional code, such as an article number, cannot tell apart the things that have none.
        is_optional = not entity.is_row and table.filled(key) < 0.98 * table.filled(whole[0])
        return replace(entity, key=whole[0]) if is_optional else replace(entity, name=whole[0])
    if first and last:
        return replace(entity, name_parts=(first, last))
    return replace(entity, name=last or first or next((it for it in places if table.pairs_with(key, it)), None))


_PARTS = ("first_name", "last_name", "other_name")


def _is_vague(title: str) -> bool:
    return suggests("free_text", title) or title.lower() == "title"


def _may_name(table: Profile, column: str, entity: Entity) -> bool:
    title, thing = table.titles[column], entity.thing
    if suggests("identifier", title) or thing.kind in EVENTS:
        return False
    if part := next((part for part in (*_PARTS, "full_name") if suggests(part, title)), None):
        whose = without(part, title)
        return thing_called(whose).matches(thing) if whose else entity.is_row or thing.kind in PEOPLE
    if column_thing(title).matches(thing):
        return True
    if title.lower() == "title" and thing.kind in PEOPLE:  # It is a job title.
        return False
    is_firms = suggests("name_word", title) and column_thing(title).is_a("company") and entity.is_row
    is_bare = suggests("own_name", title) or (without("name_word", f"x {title}") == "x" and thing.is_a("product"))
    is_as_varied = len(table.seen[column]) >= 0.4 * len(table.seen[entity.key])
    return (is_firms or is_bare) and (entity.is_row or is_as_varied)


def _known_by_name(table: Profile, column: str) -> Thing | None:
    """A thing with no code of its own."""
    title, own = table.titles[column], table_thing(table)
    if suggests("own_name", title) and (title.lower() != "title" or not person_in(table)):
        if own.kind and own.kind not in EVENTS:
            return own
        if suggests("full_name", title):
            return None
        return Thing(title.lower(), concept("things", "product")) if title.lower() == "наименование" else None
    thing = column_thing(title)
    is_countable = thing.kind not in ("", "attribute") and not suggests("free_text", title)
    is_a_name = not thing.kind and title.lower().endswith(" name") and not any(suggests(it, title) for it in _PARTS)
    is_a_name = is_a_name and not suggests("not_a_thing", thing.noun)
    return thing if is_countable or (is_a_name and not suggests("restated", title)) or thing.matches(own) else None


def _with_its_day(table: Profile, receipt: Entity, others: Sequence[Entity], time: str | None) -> Entity:
    """A till numbers its receipts from 1 again each day, so one number stands for many of them."""
    if receipt.is_row or not time or time not in table.cells:
        return receipt
    numbers, days = table.cells[receipt.key], [str(cell)[:10] for cell in table.cells[time]]
    within = [] if _happens_once(table, receipt, time) else [time]
    told_apart = list(zip(numbers, days, strict=True))
    for place in (it.key for it in others if it.thing.is_a(*_NUMBERING)):
        finer = list(zip(told_apart, table.cells[place], strict=True))
        if len(set(finer)) > len(set(told_apart)):
            within, told_apart = [*within, place], finer
    return replace(receipt, within=tuple(within))


def _happens_once(table: Profile, entity: Entity, time: str | None) -> bool:
    if entity.thing.kind not in EVENTS:
        return False
    if not time or time not in table.cells or entity.is_row or entity.within:
        return True
    days = {(key, str(cell)[:10]) for key, cell in zip(table.cells[entity.key], table.cells[time], strict=True)}
    return len(days) <= 1.02 * len(table.seen[entity.key]) + 1
