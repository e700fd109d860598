"""Everything that one table's own rows tell: what a row is, and what each column is for."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import count

from knowledge.cards import Join
from onboarding import dates
from onboarding.dates import Keys
from onboarding.entities import Entity, find_entities
from onboarding.meanings import Measures, find_measures, order_totals
from onboarding.measures import FLOWS, measure_by_name
from onboarding.naming import language_of, suggests
from onboarding.privacy import hidden_columns
from onboarding.profile import Profile
from onboarding.questions import Interview
from onboarding.returns import Returns, unsigned_returns
from onboarding.roles import Role, role_of
from onboarding.snapshots import daily_members
from onboarding.survey import Surveyed
from onboarding.things import EVENTS, document_of_lines, table_thing
from onboarding.versions import versions_of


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
    returns: Returns | None

    def visible(self, *roles: Role) -> list[str]:
        return [name for name, role in self.roles.items() if role in roles and name not in self.hidden]

    def meaning(self, *meanings: str) -> list[str]:
        return [name for name, it in self.measures.items() if it.meaning in meanings and name not in self.hidden]

    def is_linked(self, column: str) -> bool:
        """Whether it names a row of another table. A table's own key does not, even if a join uses it."""
        is_own = self.row and self.row.key == column and self.row.thing.matches(table_thing(self.table))
        return not is_own and any(column in join.pairs for join in self.joins)

    @property
    def row(self) -> Entity | None:
        return next((entity for entity in self.entities if entity.is_row), None)

    @property
    def document(self) -> Entity | None:
        """The order or receipt that the rows belong to, or are."""
        events = [entity for entity in self.entities if entity.is_event]
        return min(events, key=lambda it: (it.is_row, it.thing.kind != "sale"), default=None)

    @cached_property
    def stored_words(self) -> set[str]:
        """The values of all its dimensions, in lower case."""
        return {str(value).lower() for name in self.visible("dimension") for value in self.table.seen[name]}

    @cached_property
    def is_directory(self) -> bool:
        """A row is a thing that lasts, such as a product, and not something that happened."""
        thing = self.row.thing if self.row else table_thing(self.table)
        if self.dated_by or thing.kind in EVENTS or table_thing(self.table).kind in EVENTS:
            return False
        return bool(self.versions or (self.key and not self.dating.time) or (self.row and thing.kind))

    @cached_property
    def is_snapshot(self) -> bool:
        """Every figure in it that adds up is a level on the row's day."""
        time, table = self.dating.time, self.table
        if not time or self.is_directory or not self.meaning("balance") or self.meaning(*FLOWS):
            return False
        is_named_so = suggests("level", table.title) or suggests("day", table.titles.get(time, time))
        is_daily = len(set(self.dating.days)) <= 0.7 * table.sampled
        return self.members is not None or (is_named_so and is_daily and not suggests("movements", table.title))

    @cached_property
    def calendar(self) -> Keys:
        """The card's keys that its dates call for."""
        time, days = self.dating.time, self.dating.days
        if not time or self.is_directory:
            return {}
        title = self.table.titles.get(time) or ("month" if len(self.dating.restated) == 2 else "year")
        keys = {"grain": dates.grain_of(days, title), "fiscal_year": dates.fiscal_year(self.table, days)}
        return {key: value for key, value in keys.items() if value}

    @cached_property
    def members(self) -> tuple[str, ...] | None:
        """The columns that tell apart one day's balances. None if the balances cannot be read by the day."""
        if not self.meaning("balance") or self.is_directory:
            return None
        return daily_members(self.table, self.visible("id", "dimension"), self.dating.days, density=0.2)

    @cached_property
    def holds_totals(self) -> bool:
        """A row sums up a day or a month, and is not one sale or one visit."""
        days = self.dating.days
        if days and (self.meaning("balance") or "grain" in self.calendar or self._counts_things):
            return True
        members = daily_members(self.table, self.visible("id", "dimension"), days, density=0.7)
        return bool(members) and len(set(days)) > 10

    @property
    def _counts_things(self) -> bool:
        return any(self.measures[name].concept for name in self.meaning("count"))


def find_shape(found: Surveyed, events: Collection[str], interview: Interview) -> Shape:
    """`events` are the tables whose rows happen on a date."""
    table, hidden = found.table, hidden_columns(found.table, interview)
    key = found.key if hidden.keys().isdisjoint(found.key) else ()
    joins = [join for join in found.joins if hidden.keys().isdisjoint(join.pairs)]
    linked = {name for join in joins for name in join.pairs}
    roles: dict[str, Role] = {name: role_of(table, name) for name in table.kinds}
    roles |= {name: "id" for name in (*key, *linked) if roles[name] in ("measure", "flag")}

    def shown() -> dict[str, Role]:
        return {name: role for name, role in roles.items() if name not in hidden}

    def hide(columns: Iterable[str], why: str) -> None:
        hidden.update({name: why for name in columns if name not in (*key, *linked) and not interview.shows(name)})

    versions = versions_of(table, shown())
    parents = [join.table for join in joins if join.table in events]
    # Lines go by the date of their order, even if each has a later one of its own.
    own_dates = [table.titles[name] for name, role in shown().items() if role == "time"]
    follows = len(parents) == 1 and document_of_lines(table) and all(suggests("later", it) for it in own_dates)
    dating = _dating(table, shown(), interview, is_dated=not versions and not follows, is_keyed=len(key) == 1)
    hide(dating.restated, "hidden_restated")

    is_a_thing = table_thing(table).kind not in ("", *EVENTS) and len(key) == 1
    dated_by = parents[0] if len(parents) == 1 and not dating.time and not is_a_thing else None
    is_dated = bool((dating.time and not is_a_thing) or dated_by or document_of_lines(table))
    numbers = [name for name, role in shown().items() if role == "measure"]
    measures = find_measures(table, numbers, interview, is_dated=is_dated)
    roles |= {name: "id" for name in numbers if name not in measures}
    hide(order_totals(table, measures), "hidden_repeated")

    entities = find_entities(table, shown(), key, linked, dating.time)
    # A product's description is prose, unless it is the product's name.
    roles |= {it.name: "dimension" for it in entities if it.name and suggests("free_text", table.titles[it.name])}
    language = Counter(map(language_of, table.titles.values())).most_common(1)[0][0]
    returns, history = unsigned_returns(table, measures, interview), versions and versions.keys
    return Shape(table, language, key, joins, hidden, roles, measures, entities, dating, dated_by, history, returns)


def _dating(
    table: Profile, roles: Mapping[str, Role], interview: Interview, *, is_dated: bool, is_keyed: bool
) -> Dating:
    keys = {name: dates.date_keys(table, name, interview) for name, role in roles.items() if role == "time"}
    holds_levels = suggests("level", table.title) and not is_keyed
    if is_dated and (time := dates.time_column(table, list(keys), interview, holds_levels=holds_levels)):
        restated = [name for name in roles if name != time and suggests("restated", table.titles[name])]
        restated = [name for name in restated if table.determines(time, name)]
        days = dates.days_of(table, time, keys[time])
        if not keys[time] and (clock := dates.clock_beside(table, time, roles)):
            return Dating(time, keys | {time: dates.with_clock(time, clock)}, days, [*restated, clock])
        return Dating(time, keys, days, restated)
    has_sums = any(measure_by_name(table.titles[name]).meaning in {*FLOWS, "balance"} for name in roles)
    built = dates.date_from_parts(table, roles) if is_dated else None
    if not built or (len(built[1]) == 1 and (is_keyed or not has_sums)):
        return Dating(None, keys, [])
    names = (f"period{f'_{number}' if number > 1 else ''}" for number in count(1))
    time = next(name for name in names if name not in map(str.lower, table.kinds))
    return Dating(time, {**keys, time: built[0]}, built[2], built[1])
