"""Keys and many-to-one joins: declared or guessed from names, and then tried on the data."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlglot import exp

from knowledge.cards import Join
from knowledge.expressions import card_named, match
from onboarding.naming import is_same_thing, spelled, suggests, without
from onboarding.privacy import hidden_columns
from onboarding.profile import COUNTED_ROWS, Profile, rows_of
from onboarding.questions import Interview
from onboarding.roles import role_of
from onboarding.things import EVENTS, Thing, column_thing, identified_by, table_thing
from onboarding.versions import versions_of
from pipeline.card_checks import repeated_keys
from warehouse.protocol import Kind, QueryFailed, QueryTimedOut, Warehouse

Key = tuple[str, ...]

_PROBED_VALUES = 200
_ENOUGH_ROWS = 100  # For a column's being unique not to be chance.


@dataclass(frozen=True)
class Target:
    """A table that others can join."""

    node: exp.Table
    key: Key
    kinds: Mapping[str, Kind]
    thing: Thing


async def find_key(table: Profile, others: Mapping[str, Profile], warehouse: Warehouse) -> Key:
    """The key that other tables link to, if there is one, and else the table's own identifier."""
    links = (link for other in others.values() for link in other.declared.references)
    referenced = [link.theirs for link in links if referred_card(link.table, [table.name, *others]) == table.name]
    usable, own = linkable_columns(table), None
    history = versions_of(table, {name: role_of(table, name) for name in usable})
    if history and not referenced and _identifies(table, history.identifier):
        return (history.identifier,)  # It is unique among the rows that hold on any one day.
    for written in dict.fromkeys((*referenced, *table.declared.keys, *_likely_keys(table))):
        key = tuple(match(name, usable) or "" for name in written)
        if key and all(key) and await _is_key(table, key, warehouse):
            own = key
            break
    if own and (referenced or any(_links(it, _target(table, own)) for it in others.values())):
        return own
    return await _shared_key(table, usable, others, warehouse) or own or ()


async def find_joins(table: Profile, key: Key, targets: Mapping[str, Target], warehouse: Warehouse) -> list[Join]:
    links = dict(_declared_links(table, linkable_columns(table), targets))
    guesses: dict[Key, list[str]] = {}
    for name, target in targets.items():
        for ours in _links(table, target, key) if name != table.name else ():
            if ours not in links and await finds_rows(table, ours[0], target, warehouse):
                guesses.setdefault(ours, []).append(name)
    for ours, names in guesses.items():
        # `customer_id` leads to the customers before the clients.
        namesakes = [name for name in names if is_same_thing(column_thing(ours[0]).noun, targets[name].thing.noun)]
        links |= {ours: (namesakes or names)[0]} if len(namesakes or names) == 1 else {}
    return [
        Join(table=name, using=ours if ours == targets[name].key else dict(zip(ours, targets[name].key, strict=True)))
        for ours, name in links.items()
        if name != table.name and all(map(_is_comparable, map(table.kinds.get, ours), _key_kinds(targets[name])))
    ]


def linkable_columns(table: Profile) -> list[str]:
    """A row number says nothing of what a row is, unless another table refers to it."""
    hidden = hidden_columns(table, Interview(table, "en"))
    return [name for name in table.kinds if name not in hidden and not suggests("row_number", table.titles[name])]


def referred_card(parts: Sequence[str], cards: Collection[str]) -> str | None:
    """A catalogue names a table with its schema, which its card may leave out."""
    return card_named(list(parts), cards) or match(parts[-1], cards)


def may_link(column: str, theirs: str, thing: Thing) -> bool:
    """Going by names alone: the target's key under the same name, or a column named after the target."""
    is_telling = not suggests("generic", theirs) and not suggests("own_name", theirs)
    ours = column_thing(column)
    is_named_after = ours.matches(thing) or (
        suggests("identifier", column)
        and is_same_thing(" ".join(ours.noun.split()[-len(thing.noun.split()) :]), thing.noun)
    )
    return is_named_after or (is_telling and f" {spelled(column)}".endswith(f" {spelled(theirs)}"))


async def finds_rows(table: Profile, column: str, target: Target, warehouse: Warehouse) -> bool:
    """Whether most of our values are in the target's key."""
    values = [value for value, _ in table.seen[column].most_common(_PROBED_VALUES)]
    if not values or not _is_comparable(table.kinds[column], _key_kinds(target)[0]):
        return False
    theirs = exp.column(target.key[0], quoted=True)
    literals = [exp.convert(value if isinstance(value, int) else str(value)) for value in values]
    query = exp.select(theirs).distinct().from_(target.node.copy()).where(theirs.isin(*literals))
    try:
        return len(await rows_of(query, warehouse)) > len(values) / 2
    except (QueryFailed, QueryTimedOut):
        return False


def _target(table: Profile, key: Key) -> Target:
    return Target(table.node, key, table.kinds, table_thing(table))


def _identifies(table: Profile, column: str) -> bool:
    """Whether a column is named as the table's own identifier: `id`, `product_id` or `pid` in `products`."""
    title, own = table.titles[column], table_thing(table)
    stem, thing = without("id_word", title), identified_by(title)
    is_initials = stem == "".join(word[0] for word in own.noun.split())
    is_named_so = thing and (thing.matches(own) or own.noun.endswith(f" {stem}"))
    return suggests("identifier", *table.names(column)) and bool(not stem or is_initials or is_named_so)


def _likely_keys(table: Profile) -> Iterator[Key]:
    columns, own = linkable_columns(table), table_thing(table)
    yield from ((name,) for name in columns if _identifies(table, name))
    things = {name: column_thing(table.titles[name]) for name in columns if role_of(table, name) in ("id", "dimension")}
    if table.rows >= _ENOUGH_ROWS:
        yield from ((name,) for name, thing in things.items() if thing.kind in EVENTS)
        yield from ((name,) for name in columns[:1] if role_of(table, name) == "id")
        yield from ((name,) for name, it in things.items() if it.kind and identified_by(table.titles[name]))
    yield from ((name,) for name in columns[:1] if name in things and things[name].matches(own))


async def _shared_key(
    table: Profile, usable: Sequence[str], others: Mapping[str, Profile], warehouse: Warehouse
) -> Key:
    """A unique column that is no identifier, such as the region in a list of regional managers."""
    roles = {name: role_of(table, name) for name in usable}
    allowed = ("id",) if "time" in roles.values() else ("id", "dimension")
    for name in (name for name in usable if roles[name] in allowed and not table.repeats(name)):
        target = _target(table, (name,))
        for other in others.values():
            for (ours,) in _links(other, target):
                is_met = other.repeats(ours) and await finds_rows(other, ours, target, warehouse)
                if is_met and await _is_key(table, (name,), warehouse):
                    return (name,)
    return ()


async def _is_key(table: Profile, key: Key, warehouse: Warehouse) -> bool:
    if len(key) == 1 and (table.repeats(key[0]) or table.rows == table.sampled):
        return not table.repeats(key[0])
    if table.rows > COUNTED_ROWS:
        return any(all(match(name, key) for name in declared) for declared in table.declared.keys)
    try:
        return not await rows_of(repeated_keys(table.node, [exp.column(name, quoted=True) for name in key]), warehouse)
    except (QueryFailed, QueryTimedOut):
        return False


def _declared_links(
    table: Profile, visible: Collection[str], targets: Mapping[str, Target]
) -> Iterator[tuple[Key, str]]:
    """Our columns, in the order of the target's key."""
    for link in table.declared.references:
        if name := referred_card(link.table, targets):
            key = targets[name].key
            pairs = {match(theirs, key): match(ours, visible) for ours, theirs in zip(link.ours, link.theirs or key)}  # noqa: B905
            if all(ours := tuple(pairs.get(column) or "" for column in key)):
                yield ours, name


def _links(table: Profile, target: Target, key: Key = ()) -> list[Key]:
    """Our columns that may lead to the target, going by names."""
    if len(target.key) > 1:
        ours = tuple(match(name, table.kinds) or "" for name in target.key)
        return [ours] if all(ours) and set(ours) != set(key) else []
    named = [name for name in table.kinds if any(may_link(it, target.key[0], target.thing) for it in table.names(name))]
    # Two tables may each call their own key `cid`.
    named = [name for name in named if not ((name,) == key and _identifies(table, name))]
    usable = linkable_columns(table) if named else []
    return [(name,) for name in named if name in usable and role_of(table, name) not in ("measure", "flag")]


def _key_kinds(target: Target) -> list[Kind]:
    return [target.kinds[name] for name in target.key]


def _is_comparable(ours: Kind | None, theirs: Kind) -> bool:
    return ours == theirs or {ours, theirs} == {"integer", "number"}
