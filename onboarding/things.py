"""Which thing a table or a column is named after."""

from dataclasses import dataclass

from knowledge.morphology import lemma
from onboarding.naming import is_same_thing, language_of, singular, spelled, suggests, without
from onboarding.profile import Profile
from onboarding.vocabulary import Concept, head_of, named

EVENTS = {"event", "sale"}
PEOPLE = {"staff", "customer"}


@dataclass(frozen=True)
class Thing:
    """A noun in the singular, and its concept if the vocabulary has one."""

    noun: str
    concept: Concept | None = None
    is_exact: bool = True  # "Store manager" is only a kind of manager.

    @property
    def kind(self) -> str:
        return self.concept.kind if self.concept else ""

    def is_a(self, *concepts: str) -> bool:
        return bool(self.concept and self.concept.name in concepts)

    def matches(self, other: "Thing") -> bool:
        is_one_concept = self.concept is not None and self.concept == other.concept and self.is_exact and other.is_exact
        return is_one_concept or is_same_thing(self.noun, other.noun)


def thing_called(noun: str, *, is_attribute: bool = False) -> Thing:
    if concept := named("things", noun, is_attribute=is_attribute):
        return Thing(noun, concept)
    head = head_of("things", noun, is_attribute=is_attribute)
    return Thing(noun, head[0] if head else None, is_exact=not head)


def table_thing(table: Profile) -> Thing:
    """The lines of an order are not items, and a file's name may hold more than its thing: `shop_2024_orders`."""
    if document_of_lines(table):
        return Thing(table.thing)
    thing = thing_called(table.thing)
    return Thing(thing.noun, thing.concept) if table.declared.title else thing


def is_named_after_rows(table: Profile) -> bool:
    """A file called "Visits" is, and one called "Report" is not."""
    return (
        not table.declared.title or bool(table_thing(table).kind) or table.thing != without("table_affix", table.title)
    )


def document_of_lines(table: Profile) -> Concept | None:
    """The event in a name such as `order_details`."""
    return document_in(table.thing) or document_in(table.title)


def document_in(lines: str) -> Concept | None:
    rest = without("lines", lines)
    thing = thing_called(singular(rest)) if rest and suggests("lines", lines) else None
    return thing.concept if thing and thing.kind in EVENTS else None


def identified_by(title: str) -> Thing | None:
    """`customer_id` identifies a customer, and "order number" an order. A bare `id` names nothing."""
    is_an_id = suggests("identifier", title) and not suggests("technical", title)
    return _noun(without("lasting", without("id_word", title))) if is_an_id else None


def named_by(title: str) -> Thing | None:
    """`store_name` names a store."""
    return _noun(without("name_word", title), is_attribute=True) if suggests("name_word", title) else None


def column_thing(title: str) -> Thing:
    return identified_by(title) or named_by(title) or thing_called(spelled(title), is_attribute=True)


def _noun(phrase: str, *, is_attribute: bool = False) -> Thing | None:
    """A Russian noun is put back in its dictionary form: in "number of the invoice" it has a case ending."""
    if not phrase or language_of(phrase) != "ru":
        return thing_called(phrase, is_attribute=is_attribute) if phrase else None
    known = named("things", phrase)
    return thing_called((known and known.word_like(phrase)) or (phrase if " " in phrase else lemma(phrase)))
