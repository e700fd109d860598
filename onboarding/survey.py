"""All that onboarding reads from the warehouse: each table's sample, its key, and its links to the others."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from knowledge.cards import Card, CardError, Join
from knowledge.catalog import locate, unreadable
from knowledge.expressions import Invalid, match
from onboarding.dbt import Entry, with_dbt
from onboarding.declared import Declared, declared_in_catalogue
from onboarding.keys import Key, Target, find_joins, find_key, finds_rows, may_link, referred_card
from onboarding.memory import Memory
from onboarding.naming import suggests, thing_in
from onboarding.profile import Profile, profile
from onboarding.things import EVENTS, column_thing, identified_by, table_thing, thing_called
from onboarding.vocabulary import Concept, named
from warehouse.protocol import QueryFailed, QueryTimedOut, Warehouse


@dataclass(frozen=True)
class Listing:
    """Another table lists some of this one's orders, as a list of returns does."""

    ours: str
    table: Profile
    theirs: str

    @property
    def is_bare(self) -> bool:
        """The list says nothing else about them."""
        return _is_bare(self.table)


@dataclass(frozen=True)
class Surveyed:
    table: Profile
    key: Key
    joins: Sequence[Join]
    listings: Sequence[Listing]

    @property
    def neighbours(self) -> set[str]:
        return {*(join.table for join in self.joins), *(listing.table.name for listing in self.listings)}


@dataclass(frozen=True)
class Survey:
    tables: Mapping[str, Surveyed]
    cards: Mapping[str, Card]  # Those that are already written.
    drafted: Collection[str]  # Those of them that began as drafts.
    asked_for: Collection[str]  # The other tables are earlier drafts that a new table links with.


@dataclass(frozen=True)
class Surveyor:
    warehouse: Warehouse
    cards: Mapping[str, Card] = field(default_factory=dict)
    memories: Mapping[str, Memory] = field(default_factory=dict)
    dbt: Mapping[str, Entry] = field(default_factory=dict)
    progress: Callable[[str], None] = lambda step: None

    async def survey(self, tables: Mapping[str, Declared]) -> Survey:
        profiles = {}
        for name, given in tables.items():
            self.progress(f"Reading {name}")
            table = await self._profile(match(name, self.cards) or name, given)
            profiles[table.name] = table
        asked_for, arrived = list(profiles), {name: it for name, it in profiles.items() if name not in self.cards}
        # An earlier draft gains what it would have had, had these tables come first.
        for name in (name for name in self.memories if name not in asked_for and self._may_link(name, arrived)):
            with suppress(CardError):
                profiles[name] = await self._profile(name, Declared())
        found = await self._linked(profiles, asked_for)
        near = {name for new in arrived for name in found[new].neighbours}
        near |= {name for name, it in found.items() if it.neighbours & arrived.keys()}
        return Survey(
            {name: it for name, it in found.items() if name in {*asked_for, *near}},
            self.cards,
            list(self.memories),
            asked_for,
        )

    async def _profile(self, name: str, given: Declared) -> Profile:
        try:
            node, kinds = await locate(name, self.warehouse)
            declared = with_dbt(await declared_in_catalogue(node, self.warehouse), node.name, kinds, self.dbt)
            declared = replace(declared, title=given.title, titles=given.titles, units=given.units)
            declared = declared.over(self.memories[name].declared) if name in self.memories else declared
            return await profile(name, node, kinds, declared, self.warehouse)
        except (Invalid, QueryFailed, QueryTimedOut) as error:
            raise CardError("", "", unreadable(name, error)) from None

    def _may_link(self, name: str, arrived: Mapping[str, Profile]) -> bool:
        card, thing = self.cards[name], thing_called(thing_in(self.cards[name].title))
        labels = [column for column, it in card.visible.items() if it.role in ("id", "dimension")]
        return any(referred_card(link.table, arrived) for link in self.memories[name].declared.references) or any(
            may_link(ours, theirs, table_thing(table)) or may_link(theirs, ours, thing)
            for table in arrived.values()
            for theirs in table.kinds
            for ours in labels
        )

    async def _linked(self, profiles: Mapping[str, Profile], asked_for: Collection[str]) -> dict[str, Surveyed]:
        keys = {}
        for name, table in profiles.items():
            others = {other: it for other, it in profiles.items() if other != name}
            earlier = tuple(self.memories[name].card.get("key", ())) if name in self.memories else ()
            # Other cards may already join it by the key that it has.
            table = replace(table, declared=replace(table.declared, keys=(earlier, *table.declared.keys)))
            keys[name] = await find_key(table if earlier else profiles[name], others, self.warehouse)
        targets, found = await self._targets(profiles, keys), {}
        for name, table in profiles.items():
            if name in asked_for:
                self.progress(f"Drafting {name}")
            joins = await find_joins(table, keys[name], targets, self.warehouse)
            lists = [it for other in profiles.values() if (it := await self._listing(table, other, joins))]
            found[name] = Surveyed(table, keys[name], joins, lists)
        return {name: replace(it, joins=[*it.joins, *_joins_back(it, found)]) for name, it in found.items()}

    async def _targets(self, profiles: Mapping[str, Profile], keys: Mapping[str, Key]) -> dict[str, Target]:
        """An analyst has the last word on a card's key."""
        found = {name: Target(it.node, keys[name], it.kinds, table_thing(it)) for name, it in profiles.items()}
        for name, card in self.cards.items():
            memory = self.memories.get(name)
            if name not in profiles or not memory or list(card.key) != memory.card.get("key", []):
                with suppress(Invalid, QueryFailed):
                    node, kinds = await locate(name, self.warehouse)
                    key = tuple(match(column, kinds) or "" for column in card.key)
                    thing = thing_called(thing_in((memory and memory.declared.title) or node.name))
                    found[name] = Target(node, key, kinds, thing)
        return {name: target for name, target in sorted(found.items()) if target.key and all(target.key)}

    async def _listing(self, table: Profile, other: Profile, joins: Sequence[Join]) -> Listing | None:
        """A list of returned products would not mark whole orders, so it must name no product."""
        things = {name: column_thing(title) for name, title in other.titles.items()}
        is_list = _is_bare(other) or state_listed(other)
        if other is table or not is_list or any(thing.is_a("product") for thing in things.values()):
            return None
        for theirs, thing in things.items():
            if thing.kind not in EVENTS or not identified_by(other.titles[theirs]) or thing.matches(table_thing(other)):
                continue
            for ours, title in table.titles.items():
                is_same = (own := identified_by(title)) and own.matches(thing)
                is_own = title.lower() == "id" and thing.matches(table_thing(table))
                is_joined = any(ours in join.pairs and join.table != other.name for join in joins)
                target = Target(table.node, (ours,), table.kinds, thing)
                if (is_same or is_own) and not is_joined and await finds_rows(other, theirs, target, self.warehouse):
                    return Listing(ours, other, theirs)
        return None


def _joins_back(ours: Surveyed, tables: Mapping[str, Surveyed]) -> Iterator[Join]:
    """A table of links in which each film stands once is the film's way to its category."""
    for name, other in tables.items():
        back = next((it for it in other.joins if it.table == ours.table.name and tuple(it.pairs) == other.key), None)
        is_links = len({it.table for it in other.joins}) == 2 and not any(it.table == name for it in ours.joins)
        if back and is_links and all(suggests("incidental", it) for it in _beside_links(other)):
            yield Join(table=name, using={theirs: own for own, theirs in back.pairs.items()})


def _beside_links(table: Surveyed) -> list[str]:
    return [name for name in table.table.kinds if not any(name in join.pairs for join in table.joins)]


def state_listed(table: Profile) -> Concept | None:
    """What a table named `returns` or "Customer returns" says of an order."""
    words = table.thing.split(" ")
    return named("states", words[-1]) or named("states", words[0])


def _is_bare(table: Profile) -> bool:
    return sum(len(seen) > 1 for seen in table.seen.values()) == 1
