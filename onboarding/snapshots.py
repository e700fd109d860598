"""Tables with one row a day for each member, such as each account or each product in each store."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

from onboarding.profile import Profile
from onboarding.things import column_thing

Days = Sequence[date | None]  # Of each row of the sample.


def daily_members(table: Profile, labels: Sequence[str], days: Days, density: float) -> tuple[str, ...] | None:
    """The columns that tell one day's rows apart, if the average member has a row on this share of the days.

    None for a running balance, which has several rows a day for one account.
    """

    def is_unique(columns: Sequence[str]) -> bool:
        return len(set(zip(days, _members(table, columns), strict=True))) == table.sampled

    members = sorted(filter(table.repeats, labels), key=lambda name: len(table.seen[name]))
    if not days or not is_unique(members):
        return None
    for name in list(members):
        rest = [other for other in members if other != name]
        # Two accounts stay two even if they never have a row on the same day.
        is_a_thing = column_thing(table.titles[name]).kind not in ("", "attribute") and len(table.seen[name]) > 1
        if (rest or not is_a_thing) and is_unique(rest):
            members = rest
    return tuple(members) if table.rows >= density * len(set(days)) * len(set(_members(table, members))) else None


def misses_days(table: Profile, members: Sequence[str], days: Days) -> bool:
    """Whether a member has no row on some day after its first. Only a whole table can show it."""
    if table.sampled < table.rows:
        return False
    rows = [(day, member) for day, member in zip(days, _members(table, members), strict=True) if day]
    later_days = {day: count for count, day in enumerate(sorted({day for day, _ in rows}, reverse=True), 1)}
    first = {member: day for day, member in sorted(rows, key=lambda row: row[0], reverse=True)}
    counts = Counter(member for _, member in rows)
    return any(counts[member] < later_days[day] for member, day in first.items())


def _members(table: Profile, columns: Sequence[str]) -> list[tuple[object, ...]]:
    return list(zip(*(table.cells[name] for name in columns), strict=True)) if columns else [()] * table.sampled
