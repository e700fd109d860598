"""A first card for a profiled table, as plain data in the order in which it is written."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from knowledge.cards import Join
from knowledge.scan import scalar
from onboarding.aggregates import aggregate_of, holds_levels
from onboarding.keys import identifies
from onboarding.metrics import Entries, column_sql, starter_metrics
from onboarding.naming import capital, is_same_thing, own, singular, spelled, suggests, thing_in, without, wording
from onboarding.profile import COUNTED_ROWS, Profile
from onboarding.roles import is_date_as_text, role_of, time_column, why_hidden
from onboarding.units import split_unit

Draft = dict[str, Any]

_SAMPLES = 3
_LONGEST_SAMPLE = 40


def draft_card(table: Profile, key: Sequence[str], joins: Sequence[Join]) -> Draft:
    declared = table.declared
    bare = without("table_affix", table.node.name) or table.node.name
    title, description = wording(bare, declared.title, declared.comment)
    thing = thing_in(title)
    linked = {*key, *(name for join in joins for name in join.pairs)}
    columns = _told_apart({name: _column(table, name, thing, name in linked) for name in table.kinds})
    visible = {name: column for name, column in columns.items() if not column.get("hidden")}
    time = time_column(table, [name for name, column in visible.items() if column["role"] == "time"], thing)
    card = {
        "table": table.name,
        "title": title,
        "synonyms": [] if spelled(title) == spelled(bare) or declared.title else [spelled(bare)],
        "description": description,
        "key": list(key),
        "time": time,
        "period": time and _period(table, time, key),
        "joins": [join.model_dump(mode="json", exclude_none=True) for join in joins],
        "metrics": starter_metrics(table, title, visible, key, joins),
        "columns": columns,
    }
    return _filled(card)


def _period(table: Profile, time: str, key: Sequence[str]) -> str | None:
    if holds_levels(table) and (not key or time in key or table.repeats(time)):
        return "snapshot"
    return "required" if table.rows > COUNTED_ROWS else None


def _column(table: Profile, name: str, thing: str, is_link: bool) -> Draft:
    declared, hidden = table.declared, why_hidden(table, name)
    title, description = wording(name, declared.titles.get(name, ""), declared.comments.get(name, ""))
    synonyms = [] if spelled(title) == spelled(name) or name in declared.titles else [spelled(name)]
    role = "id" if hidden == "not plain values" else role_of(table, name)
    role = "id" if role == "measure" and (is_link or identifies(name, table.node.name)) else role
    title, unit, scale = split_unit(title) if role == "measure" else (title, "", 1)
    # Columns of two tables with one title are taken for one thing, which two `name` columns are not.
    if suggests("own_name", title):
        title, synonyms = capital(thing), [own(title, thing), title.lower(), *synonyms]
    elif suggests("generic", title):
        title, synonyms = own(title, thing), [title.lower(), *synonyms]
    elif role == "dimension" and suggests("name_word", title):
        synonyms.append(singular(without("name_word", title)))
    elif role == "flag" and spelled(title).startswith("is "):
        synonyms.append(spelled(title).removeprefix("is "))
    column = {
        "hidden": bool(hidden),
        "title": title,
        "role": role,
        "synonyms": synonyms,
        "description": description,
        "sql": _converted(table, name, scale),
        "unit": role == "measure" and (unit or declared.units.get(name)),
        "aggregate": role == "measure" and aggregate_of(table, name),
        "samples": role == "dimension" and not hidden and _samples(table, name),
    }
    return _filled(column)


def _converted(table: Profile, name: str, scale: int) -> str:
    """A figure kept in thousands is multiplied out, or «over 500 thousand» would be compared with 500,000 of them."""
    if is_date_as_text(table, name):
        return exp.cast(column_sql(name), "date").sql("postgres")
    return (column_sql(name) * scale).sql("postgres") if scale > 1 else ""


def _samples(table: Profile, name: str) -> list[Any]:
    commonest = sorted(table.seen[name].items(), key=lambda item: (-item[1], str(item[0])))
    values = (scalar(value) for value, _ in commonest if 0 < len(str(value)) <= _LONGEST_SAMPLE)
    return [it for it in values if it is not None and str(it).isprintable()][:_SAMPLES]


def _told_apart(columns: Entries) -> Entries:
    """Two columns with one title go back to their names, and no synonym is another column's title."""
    uses = Counter(column["title"].casefold() for column in columns.values())
    titles = {
        name: column["title"] if uses[column["title"].casefold()] == 1 else capital(spelled(name)) or name
        for name, column in columns.items()
    }
    taken = [spelled(title) for title in titles.values()]

    def free(synonyms: Sequence[str]) -> list[str]:
        return [word for word in synonyms if word and not any(is_same_thing(spelled(word), it) for it in taken)]

    return {
        name: _filled({**column, "title": titles[name], "synonyms": free(column.get("synonyms", ()))})
        for name, column in columns.items()
    }


def _filled(entry: Draft) -> Draft:
    return {key: value for key, value in entry.items() if value}
