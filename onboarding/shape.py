"""Everything that one table's own rows tell: what a row is, and what each column is for."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import count

from knowledge.cards import Join
from onboarding import dates
from onboarding.dates import Keys
from onboarding.entities import Entity, find_entities
from onboarding.meanings import Measures, find_measures, repeated_within
from onboarding.measures import FLOWS, measure_by_name
from onboarding.naming import language_of, suggests
from onboarding.privacy import hidden_columns
from onboarding.profile import Profile
from onboarding.questions import Interview
from onboarding.roles import Role, role_of
from onboarding.things import EVENTS, column_thing, document_of_lines, identified_by, table_thing

_DENSE = 0.2  # The least share of its days on which a snapshot's average member has a row.


@dataclass(frozen=True)
class Dating:
    time: str | None  # A stored column, or a new one that is built from a year and a month.
    keys: Mapping[str, Keys]  # What makes a date of each column of dates.
    days: Sequence[date | None]  # Of each row of the sample.
    restated: Collection[str] = ()  # The columns that only say again what the date says.


@dataclass(frozen=True)
class Shape:
    table: Profile
    language: str  # Of its columns' names.
    key: tuple[str, ...]
    joins: Sequence[Join]
    hidden: Mapping[str, str]  # Each with the key of the text that says why.
    roles: Mapping[str, Role]
    measures: Measures
    entities: Sequence[Entity]
    dating: Dating
    dated_by: str | None
    versions: Keys | None
    members: tuple[str, ...] | None  # The columns that, with the day, tell the rows apart. None if none do.

    def visible(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles and name not in self.hidden]

    def meaning(self, *meanings: str) -> list[str]:
        return [name for name, it in self.measures.items() if it.meaning in meanings and name not in self.hidden]

    def is_linked(self, column: str) -> bool:
        return any(column in join.pairs for join in self.joins)

    @property
    def row(self) -> Entity | None:
        return next((entity for entity in self.entities if entity.is_row), None)

    @property
    def is_directory(self) -> bool:
        """A row is a thing that lasts, such as a product, and not something that happened."""
        thing = self.row.thing if self.row else table_thing(self.table)
        if self.dated_by or thing.kind in EVENTS or table_thing(self.table).kind in EVENTS:
            return False
        return bool(self.versions or (self.key and not self.dating.time) or (self.row and thing.kind))

    @property
    def is_snapshot(self) -> bool:
        """Every figure in it that adds up is a level on the row's day."""
        time, table = self.dating.time, self.table
        if not time or self.is_directory or not self.meaning("balance") or self.meaning(*FLOWS):
            return False
        is_named_so = suggests("level", table.title) or suggests("day", table.titles.get(time, time))
        is_daily = len(set(self.dating.days)) <= 0.7 * table.sampled
        return self.members is not None or (is_named_so and is_daily and not suggests("movements", table.title))

    @property
    def calendar(self) -> Keys:
        """The card's keys that its dates call for."""
        time, days = self.dating.time, self.dating.days
        if not time or self.is_directory:
            return {}
        title = self.table.titles.get(time) or ("month" if len(self.dating.restated) == 2 else "year")
        keys = {"grain": dates.grain_of(days, title), "fiscal_year": dates.fiscal_year(self.table, days)}
        return {key: value for key, value in keys.items() if value}

    @property
    def is_summary(self) -> bool:
        """Each day has one row for nearly every store or product, so a row is a day's total and not one sale."""
        labels = [name for name in self.visible("id", "dimension") if self.table.repeats(name)]
        members, days = _members(self.table, labels), self.dating.days
        if not days or len(set(zip(days, members, strict=True))) < self.table.sampled:
            return False
        return len(set(days)) > 10 and self.table.rows > 0.7 * len(set(days)) * len(set(members))

    @property
    def is_sparse(self) -> bool:
        """Whether a member has no row on a day after its first. Only a whole table can show it."""
        if not self.members or self.table.sampled < self.table.rows:
            return False
        rows = sorted(zip(map(str, self.dating.days), _members(self.table, self.members), strict=True), key=str)
        days, first, counts = sorted({day for day, _ in rows}), dict[object, str](), Counter[object]()
        for day, member in rows:
            first.setdefault(member, day)
            counts[member] += 1
        place = {day: at for at, day in enumerate(days)}
        return any(counts[member] < len(days) - place[day] for member, day in first.items())


def find_shape(
    table: Profile, key: Sequence[str], joins: Sequence[Join], events: Collection[str], interview: Interview
) -> Shape:
    """`events` are the joined tables whose rows happen on a date."""
    hidden = hidden_columns(table, interview)
    joins = [join for join in joins if hidden.keys().isdisjoint(join.pairs)]
    linked = {name for join in joins for name in join.pairs}
    roles: dict[str, Role] = {name: role_of(table, name) for name in table.kinds}
    roles |= {name: "id" for name in (*key, *linked) if roles[name] in ("measure", "flag")}
    shown = {name: role for name, role in roles.items() if name not in hidden}
    versions = dates.versions_of(table, shown, _own_identifier(table))
    dating = _dating(table, shown, interview, is_dated=not versions, is_keyed=len(key) == 1)
    parents = [join.table for join in joins if join.table in events]
    is_a_thing = table_thing(table).kind not in ("", *EVENTS) and len(key) == 1
    dated_by = parents[0] if len(parents) == 1 and not dating.time and not is_a_thing else None
    hidden |= {name: "hidden_restated" for name in dating.restated if name not in (*key, *linked)}
    numbers = [name for name, role in roles.items() if role == "measure" and name not in hidden]
    is_dated = bool(dating.time or dated_by or document_of_lines(table))
    measures = find_measures(table, numbers, interview, is_dated=is_dated)
    roles |= {name: "id" for name in numbers if name not in measures}
    hidden |= {
        name: "hidden_repeated" for name, it in measures.items() if it.meaning in FLOWS and repeated_within(table, name)
    }
    hidden = {name: why for name, why in hidden.items() if not interview.shows(name)}
    shown = {name: role for name, role in roles.items() if name not in hidden}
    entities = find_entities(table, shown, key, linked, dating.time)
    roles |= {
        name: "dimension"
        for it in entities
        for name in (it.name, *it.name_parts)
        if name and _is_indexable(table, name)
    }
    has_levels = dating.time and any(it.meaning == "balance" for it in measures.values())
    members = _snapshot_members(table, shown, dating.days) if has_levels else None
    language = Counter(map(language_of, table.titles.values())).most_common(1)[0][0]
    key = tuple(key) if hidden.keys().isdisjoint(key) else ()
    return Shape(table, language, key, joins, hidden, roles, measures, entities, dating, dated_by, versions, members)


def _is_indexable(table: Profile, column: str) -> bool:
    return role_of(table, column) == "dimension" or suggests("free_text", table.titles[column])


def _own_identifier(table: Profile) -> str | None:
    things = {name: thing for name, title in table.titles.items() if (thing := identified_by(title))}
    repeated = [name for name in things if table.repeats(name)]
    return min(repeated, key=lambda name: not things[name].matches(table_thing(table)), default=None)


def _dating(
    table: Profile, roles: Mapping[str, Role], interview: Interview, *, is_dated: bool, is_keyed: bool
) -> Dating:
    keys = {name: dates.date_keys(table, name, interview) for name, role in roles.items() if role == "time"}
    holds_levels = suggests("level", table.title) and not is_keyed
    if is_dated and (time := dates.time_column(table, list(keys), interview, holds_levels=holds_levels)):
        restated = [name for name in roles if name != time and suggests("restated", table.titles[name])]
        restated = [name for name in restated if table.determines(time, name)]
        return Dating(time, keys, dates.days_of(table, time, keys[time]), restated)
    has_sums = any(measure_by_name(table.titles[name]).meaning in {*FLOWS, "balance"} for name in roles)
    built = dates.date_from_parts(table, roles) if is_dated else None
    if not built or (len(built[1]) == 1 and (is_keyed or not has_sums)):
        return Dating(None, keys, [])
    names = (f"period{f'_{number}' if number > 1 else ''}" for number in count(1))
    time = next(name for name in names if name not in map(str.lower, table.kinds))
    return Dating(time, {**keys, time: built[0]}, built[2], built[1])


def _snapshot_members(table: Profile, roles: Mapping[str, Role], days: Sequence[date | None]) -> tuple[str, ...] | None:
    """A running balance has several rows a day for one account, and cannot be read by the day."""

    def is_unique(columns: Sequence[str]) -> bool:
        return len(set(zip(days, _members(table, columns), strict=True))) == table.sampled

    labels = [name for name, role in roles.items() if role in ("id", "dimension") and table.repeats(name)]
    members = sorted(labels, key=lambda name: (roles[name] == "id", len(table.seen[name])))
    if not is_unique(members):
        return None
    for name in list(members):
        if is_unique(rest := [other for other in members if other != name]) and (rest or not _is_a_thing(table, name)):
            members = rest
    is_dense = table.rows >= _DENSE * len(set(days)) * len(set(_members(table, members)))
    return tuple(members) if is_dense else None


def _is_a_thing(table: Profile, column: str) -> bool:
    """Two accounts stay two even if they never have a row on the same day."""
    return column_thing(table.titles[column]).kind not in ("", "attribute") and len(table.seen[column]) > 1


def _members(table: Profile, columns: Sequence[str]) -> list[tuple[object, ...]]:
    return list(zip(*(table.cells[name] for name in columns), strict=True)) if columns else [()] * table.sampled
