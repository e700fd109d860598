"""Keys and many-to-one joins: declared or guessed from names, and then tried on the data."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass

from sqlglot import exp

from knowledge.cards import Join
from knowledge.expressions import card_named, match
from onboarding.naming import is_same_thing, spelled, suggests, thing_in, without
from onboarding.profile import COUNTED_ROWS, Profile, rows_of
from onboarding.roles import role_of, why_hidden
from pipeline.checks import repeated_keys
from warehouse.protocol import Kind, QueryFailed, QueryTimedOut, Warehouse

_PROBED_VALUES = 200
_ENOUGH_ROWS = 100  # For a column's being unique not to be chance.


@dataclass(frozen=True)
class Target:
    """A table that others can join."""

    node: exp.Table
    key: tuple[str, ...]
    kinds: Mapping[str, Kind]


async def find_key(table: Profile, referenced: Sequence[tuple[str, ...]], warehouse: Warehouse) -> tuple[str, ...]:
    """`referenced` are the columns of this table that other tables declare links to."""
    for written in dict.fromkeys((*table.declared.keys, *referenced, *_likely_keys(table))):
        key = tuple(match(name, table.kinds) or "" for name in written)
        if not key or not all(key) or any(why_hidden(table, name) for name in key):
            continue
        if suggests("row_number", table.declared.titles.get(key[0], "")):  # It says nothing of what a row is.
            continue
        if table.rows > COUNTED_ROWS:
            if written in table.declared.keys and (len(key) > 1 or not table.repeats(key[0])):
                return key
        elif await _is_unique(table, key, warehouse):
            return key
    return ()


async def find_joins(
    table: Profile, visible: Collection[str], key: Sequence[str], targets: Mapping[str, Target], warehouse: Warehouse
) -> list[Join]:
    stored = [name for name in visible if name in table.kinds]
    links = dict(_declared_links(table, stored, targets))
    guesses: dict[tuple[str, ...], list[str]] = {}
    for name, target in targets.items():
        for ours in likely_links(table.node.name, stored, key, target) if name != table.name else ():
            if ours not in links and await _finds_rows(table, ours[0], target, warehouse):
                guesses.setdefault(ours, []).append(name)
    links |= {ours: names[0] for ours, names in guesses.items() if len(names) == 1}
    return [
        Join(table=name, using=ours if ours == targets[name].key else dict(zip(ours, targets[name].key, strict=True)))
        for ours, name in links.items()
        if name != table.name and all(map(_is_comparable, map(table.kinds.get, ours), _key_kinds(targets[name])))
    ]


def identifies(column: str, table: str) -> bool:
    """Whether a column is named as the table's own identifier: `id`, `product_id` or `pid` in `products`."""
    stem, thing = without("id_word", column), thing_in(table)
    is_initials = stem == "".join(word[0] for word in thing.split())
    is_named_so = is_same_thing(stem, thing) or (suggests("document", column) and thing.endswith(f" {stem}"))
    return suggests("identifier", column) and (not stem or is_initials or is_named_so)


def _likely_keys(table: Profile) -> Iterator[tuple[str, ...]]:
    for column in table.kinds:
        if any(identifies(name, table.node.name) for name in table.names(column)):
            yield (column,)
    first = next(iter(table.kinds))
    if is_same_thing(without("name_word", first), thing_in(table.node.name)) or (
        table.rows >= _ENOUGH_ROWS and role_of(table, first) == "id"
    ):
        yield (first,)


async def _is_unique(table: Profile, key: tuple[str, ...], warehouse: Warehouse) -> bool:
    if len(key) == 1 and (table.repeats(key[0]) or table.rows == table.sampled):
        return not table.repeats(key[0])
    try:
        return not await rows_of(repeated_keys(table.node, [exp.column(name, quoted=True) for name in key]), warehouse)
    except (QueryFailed, QueryTimedOut):
        return False


def _declared_links(
    table: Profile, visible: Collection[str], targets: Mapping[str, Target]
) -> Iterator[tuple[tuple[str, ...], str]]:
    """Our columns, in the order of the target's key."""
    for link in table.declared.references:
        if name := referred_card(link.table, targets):
            key = targets[name].key
            pairs = {match(theirs, key): match(ours, visible) for ours, theirs in zip(link.ours, link.theirs or key)}  # noqa: B905
            if all(ours := tuple(pairs.get(column) or "" for column in key)):
                yield ours, name


def referred_card(parts: Sequence[str], cards: Collection[str]) -> str | None:
    """A catalogue names a table with its schema, which its card may leave out."""
    return card_named(list(parts), cards) or match(parts[-1], cards)


def likely_links(table: str, visible: Collection[str], key: Sequence[str], target: Target) -> list[tuple[str, ...]]:
    """Going by names alone: the target's key under the same name, or an identifier named after the target."""
    if len(target.key) > 1:
        ours = tuple(match(name, visible) or "" for name in target.key)
        return [ours] if all(ours) and set(ours) != set(key) else []
    theirs, thing = spelled(target.key[0]), thing_in(target.node.name)
    is_telling = not suggests("generic", theirs) and not suggests("own_name", theirs)

    def is_link(column: str) -> bool:
        if identifies(column, table) and list(key) == [column]:  # Two tables may each call their own key `cid`.
            return False
        stem = " ".join(without("id_word", column).split()[-len(thing.split()) :])
        names_target = suggests("identifier", column) and is_same_thing(stem, thing)
        return names_target or (is_telling and f" {spelled(column)}".endswith(f" {theirs}"))

    return [(column,) for column in visible if is_link(column)]


async def _finds_rows(table: Profile, column: str, target: Target, warehouse: Warehouse) -> bool:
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


def _key_kinds(target: Target) -> list[Kind]:
    return [target.kinds[name] for name in target.key]


def _is_comparable(ours: Kind | None, theirs: Kind) -> bool:
    return ours == theirs or {ours, theirs} == {"integer", "number"}
