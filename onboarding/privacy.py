"""Which columns are hidden as personal. Names of companies and of staff are what people ask about, and stay."""

import re

from onboarding.measures import measure_by_name
from onboarding.naming import suggests, without
from onboarding.profile import OPAQUE, Profile
from onboarding.questions import HIDE, SHOW, Interview
from onboarding.things import EVENTS, PEOPLE, Thing, column_thing, identified_by, table_thing

_EMAIL = re.compile(r"[\w.+-]@[\w-]+\.[a-z]{2}", re.IGNORECASE)
_CONTACT_OR_DOCUMENT = re.compile(
    r"""\+\d[\d ()-]{9,17} | [78][ (-]*9\d\d[ )-]*\d{3}[ -]?\d\d[ -]?\d\d | \(?\d{3}\)?[ -]\d{3}-\d{4}  # a phone
      | (\d{4}[ -]){3}\d{4} | \d{3}-\d\d-\d{4} | \d{3}-\d{3}-\d{3}[ -]\d\d                # a card, SSN or SNILS
      | (\d{1,3}\.){3}\d{1,3}                                                             # an IP address""",
    re.VERBOSE,
)
_RUSSIAN_NAME = re.compile(r"[А-ЯЁ][а-яё-]+ ([А-ЯЁ]\. ?[А-ЯЁ]\.?|[А-ЯЁ][а-яё]+ [А-ЯЁ][а-яё]+(ич|вна|чна))")
_COMPANY = re.compile(r"\b(ООО|ОАО|ЗАО|ПАО|АО|ТОО|(?i:inc|llc|ltd|corp|co|gmbh|plc|group|company))\b|[«\"&]")
_NAME_PARTS = ("first_name", "last_name", "other_name", "full_name")


def hidden_columns(table: Profile, interview: Interview) -> dict[str, str]:
    """Each with the key of the text that says why."""
    hidden = {column: why for column in table.kinds if (why := _why_always_hidden(table, column))}
    if names := names_of_customers(table):
        options = {value: interview.say(f"option_{value}") for value in (SHOW, HIDE)}
        default = SHOW if table.declared.title else HIDE  # Whoever loads a file has already seen all of it.
        if interview.decide("names", options, default, [interview.sample(column) for column in names]) == HIDE:
            hidden |= dict.fromkeys(names, "hidden_names")
    return {column: why for column, why in hidden.items() if not interview.shows(column)}


def names_of_customers(table: Profile) -> list[str]:
    return [name for name in table.kinds if _names_customers(table, name) and not _why_always_hidden(table, name)]


def person_in(table: Profile) -> Thing | None:
    """Who a row is, in a table of people."""
    unique = (identified_by(table.titles[name]) for name in list(table.kinds)[:2] if not table.repeats(name))
    return next((it for it in (table_thing(table), *unique) if it and it.kind in PEOPLE), None)


def _why_always_hidden(table: Profile, column: str) -> str | None:
    if OPAQUE in table.seen[column]:
        return "hidden_nested"
    names, thing = table.names(column), identified_by(table.titles[column])
    if suggests("translated", *names) and any(suggests("english", name) for name in table.kinds):
        return "hidden_translated"
    # The id of an address is the way to its city. A table of addresses holds those of customers too.
    is_address = suggests("address", *names) and not thing
    is_a_persons = suggests("person", *names, table.node.name) or table_thing(table).is_a("address")
    is_named_so = suggests("personal", *names) or (is_address and is_a_persons)
    is_yes_or_no = table.kinds[column] == "boolean" or (table.is_numeric(column) and set(table.seen[column]) == {0, 1})
    is_figure = table.is_numeric(column) and measure_by_name(table.titles[column]).meaning != "unknown"
    # An invoice's number may look like a phone's.
    may_hold = table.kinds[column] == "text" and not (thing and (thing.kind in EVENTS or thing.is_a("product")))
    holds_such = may_hold and table.share(column, _is_contact_or_document) > 0.1
    is_personal = (
        column in table.declared.personal or holds_such or (is_named_so and not is_yes_or_no and not is_figure)
    )
    return "hidden_personal" if is_personal else None


def _is_contact_or_document(value: str) -> bool:
    return bool(_EMAIL.search(value) or _CONTACT_OR_DOCUMENT.fullmatch(value.strip()))


def _names_customers(table: Profile, column: str) -> bool:
    """Whether it holds the names of people who are not known to be staff."""
    title = table.titles[column]
    if table.kinds[column] != "text" or suggests("identifier", title):
        return False
    part = next((part for part in _NAME_PARTS if suggests(part, title)), None)
    whose: Thing | None = column_thing(without(part, title) or title) if part else column_thing(title)
    if not (whose and whose.concept) and (part or suggests("own_name", title)):
        whose = person_in(table)
    kind = whose.kind if whose else ""
    if kind == "staff" or table.share(column, _COMPANY.search) > 0.3:
        return False
    if part or table.share(column, _RUSSIAN_NAME.fullmatch) > 0.1:
        return True
    # A buyer's name of one word is a firm's, and a few values that repeat are kinds of customers.
    is_varied = len(table.seen[column]) > 5 or not table.repeats(column)
    return kind == "customer" and is_varied and table.share(column, lambda name: " " in name.strip()) > 0.5
