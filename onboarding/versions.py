"""Tables that keep the history of each thing, with one row for each version."""

from collections.abc import Mapping
from typing import NamedTuple

from onboarding.naming import suggests
from onboarding.profile import Profile
from onboarding.things import identified_by, table_thing


class History(NamedTuple):
    identifier: str  # Of the thing, and not of its version.
    keys: dict[str, str]  # The card's `versions`.


def versions_of(table: Profile, roles: Mapping[str, str]) -> History | None:
    """A start and an end bound a version only if they are named so, or if a flag marks the current row."""

    def find(sign: str, role: str) -> str | None:
        return next((name for name, own in roles.items() if own == role and suggests(sign, table.titles[name])), None)

    current = find("current", "flag")
    since = find("since", "time") or (current and find("start", "time"))
    end = find("until", "time") or (current and find("end", "time"))
    things = {name: thing for name in roles if (thing := identified_by(table.titles[name])) and table.repeats(name)}
    identifier = next((name for name, thing in things.items() if thing.matches(table_thing(table))), None)
    own = (name for name in roles if (thing := identified_by(table.titles[name])) and thing.matches(table_thing(table)))
    # Where the table's own id is unique, each thing has one row, and the dates only say when it applies.
    identifier = identifier or (None if any(own) and not current else next(iter(things), None))
    if not identifier or not since or not (end or current):
        return None
    ids = table.cells[identifier]
    # A version that ends on the day when the next one starts does not hold on that day.
    meets = end and not set(zip(ids, table.cells[since], strict=True)).isdisjoint(
        zip(ids, table.cells[end], strict=True)
    )
    keys = {"since": since, "until" if meets else "through": end, "current": current}
    return History(identifier, {key: name for key, name in keys.items() if name})
