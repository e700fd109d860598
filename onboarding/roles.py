"""A column's part in a card, judged by its name, its type and a sample of its values."""

import re
from collections.abc import Callable
from typing import Literal

from knowledge.scan import MAX_VALUES
from onboarding.aggregates import holds_levels, named_aggregate, why_misleading
from onboarding.naming import suggests
from onboarding.profile import OPAQUE, Profile

Role = Literal["dimension", "flag", "measure", "time", "id"]

_FEW = 200
_LONGEST_NAME = 100
_EMAIL = re.compile(r"[\w.+-]@[\w-]+\.[a-z]{2}", re.IGNORECASE)
_PERSONAL_VALUE = re.compile(
    r"""\+\d[\d ()-]{9,17} | [78][ (-]*9\d\d[ )-]*\d{3}[ -]?\d\d[ -]?\d\d | \(?\d{3}\)?[ -]\d{3}-\d{4}  # a phone
      | (\d{4}[ -]){3}\d{4} | \d{3}-\d\d-\d{4} | \d{3}-\d{3}-\d{3}[ -]\d\d                # a card, SSN or SNILS
      | (\d{1,3}\.){3}\d{1,3}                                                             # an IP address
      | [А-ЯЁ][а-яё-]+\ ([А-ЯЁ]\.\ ?[А-ЯЁ]\.? | [А-ЯЁ][а-яё]+\ [А-ЯЁ][а-яё]+(ич|вна|чна))  # a Russian full name""",
    re.VERBOSE,
)
_ISO_DATE = re.compile(r"\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])")
_CODE = re.compile(r"(?=.*\d{3})[\w./:#+-]+|[\d.,-]+")


def why_hidden(table: Profile, column: str) -> str | None:
    names = table.names(column)
    if OPAQUE in table.seen[column]:
        return "not plain values"
    is_about_person = suggests("person", *names, table.node.name)
    is_named_so = suggests("personal", *names) or (is_about_person and _is_private(table, column))
    is_yes_or_no = table.kinds[column] == "boolean" or _is_zero_or_one(table, column)
    is_figure = table.kinds[column] in {"integer", "number"} and named_aggregate(table, column) != "ask"
    holds_such = table.kinds[column] == "text" and _share(table, column, _is_personal) > 0.1
    if column in table.declared.personal or holds_such or (is_named_so and not is_yes_or_no and not is_figure):
        return "likely personal data"
    return why_misleading(table, column)


def role_of(table: Profile, column: str) -> Role:
    kind, names, seen = table.kinds[column], table.names(column), table.seen[column]
    if kind == "boolean" or _is_zero_or_one(table, column):
        return "flag"
    if kind in {"date", "timestamp"} or is_date_as_text(table, column):
        return "time"
    if kind == "text":
        return "id" if _is_code_or_prose(table, column) else "dimension"
    if kind == "other" or suggests("identifier", *names) or suggests("position", *names):
        return "id"
    is_whole = all(value % 1 == 0 for value in seen if not isinstance(value, str))
    is_label = suggests("label", *names) and is_whole and len(seen) <= _FEW and named_aggregate(table, column) == "ask"
    return "dimension" if is_label else "measure"


def _is_zero_or_one(table: Profile, column: str) -> bool:
    is_named_so = suggests("yes_or_no", *table.names(column))
    return table.kinds[column] == "integer" and is_named_so and set(table.seen[column]) <= {0, 1}


def is_date_as_text(table: Profile, column: str) -> bool:
    return table.kinds[column] == "text" and _share(table, column, lambda value: bool(_ISO_DATE.fullmatch(value))) == 1


def time_column(table: Profile, candidates: list[str], thing: str) -> str | None:
    """The date of the row's own event: well filled, named after the table if any is, and early in the table."""
    events = [name for name in candidates if not suggests("incidental", *table.names(name))]
    # Without its date, a table of levels would be summed over days.
    events = events or (candidates if holds_levels(table) else [])
    return min(events, key=lambda name: (table.filled(name) < 0.9, thing not in name.lower()), default=None)


def _is_private(table: Profile, column: str) -> bool:
    """In a table of customers `name` is a person's, and `city_name` is not."""
    names = table.names(column)
    is_another_things = suggests("name_word", *names) and not suggests("person", *names)
    return suggests("private", *names) and (not is_another_things or suggests("own_name", *names))


def _is_personal(value: str) -> bool:
    return bool(_EMAIL.search(value) or _PERSONAL_VALUE.fullmatch(value.strip()))


def _is_code_or_prose(table: Profile, column: str) -> bool:
    names, seen = table.names(column), table.seen[column]
    singles = sum(count == 1 for count in seen.values())
    # The share of values seen once estimates how often one more row brings a new value.
    if table.sampled and table.rows * singles / table.sampled > MAX_VALUES and singles > table.sampled / 2:
        return True
    if _share(table, column, lambda value: len(value) > _LONGEST_NAME) > 0.2:
        return True
    is_few = 0 < len(seen) <= _FEW
    if suggests("free_text", *names):
        return not (is_few and len(seen) * 5 <= seen.total())
    if suggests("identifier", *names):
        return not is_few or _share(table, column, lambda value: any(map(str.isdigit, value))) > 0.5
    return not is_few and _share(table, column, lambda value: bool(_CODE.fullmatch(value))) > 0.9


def _share(table: Profile, column: str, holds: Callable[[str], bool]) -> float:
    values = [value for value in table.seen[column] if isinstance(value, str)]
    return sum(map(holds, values)) / len(values) if values else 0
