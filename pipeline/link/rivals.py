"""Settles words that are two things at once by their neighbours, before any reading is tried."""

from collections import defaultdict
from collections.abc import Sequence

from knowledge.morphology import words
from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import LINKS, NOUNS, RANKING, SIGNS, Candidate

THINGS = (*NOUNS, "metric", "measure", "filter", "flag")
NAMESAKE = 5  # More than a counted noun costs over a value.
BESIDE_COLUMN = 3
AVERAGE_OF = 17  # More than the word "average" and a counted noun cost over one metric.
RECENT_YEARS = range(2011, 2050)
AS_A_BOUND = 20  # About what a sign, a number and a unit cost over one period.


def weighed(text: str, found: Sequence[Candidate]) -> list[Candidate]:
    field = _Field(text, found)
    kept = (candidate for candidate in found if not _is_ruled_out(candidate, field))
    return [own._replace(cost=_cost(own, field)) for own in kept]


class _Field:
    def __init__(self, text: str, found: Sequence[Candidate]) -> None:
        self.text, self.found = text, found
        self._starting: dict[int, list[Candidate]] = defaultdict(list)
        self._ending: dict[int, list[Candidate]] = defaultdict(list)
        for candidate in found:
            self._starting[candidate.places[0]].append(candidate)
            self._ending[candidate.places[-1]].append(candidate)
        self.names_plan = any("plan" in it.mention.traits for it in found)
        self.names_workdays = any(it.mention.detail == "workday" for it in found)
        signs = (sign for sign in found if sign.mention.kind in SIGNS and self.before(sign, "measure"))
        limits = (number for sign in signs for number in self.after(sign, "number"))
        self.limits = {number.places[0] for number in limits if not _is_ruled_out(number, self)}

    def rivals(self, own: Candidate, *kinds: str) -> list[Candidate]:
        return [it for it in self._starting[own.places[0]] if it.places == own.places and it.mention.kind in kinds]

    def before(self, own: Candidate, *kinds: str) -> list[Candidate]:
        return [other for other in self._ending[own.places[0] - 1] if other.mention.kind in kinds]

    def after(self, own: Candidate, *kinds: str) -> list[Candidate]:
        return [other for other in self._starting[own.places[-1] + 1] if other.mention.kind in kinds]

    def has(self, kind: str) -> bool:
        return any(other.mention.kind == kind for other in self.found)

    def opens_line(self, own: Candidate) -> bool:
        return self.text[: own.mention.start].rstrip(" ")[-1:] in ".!?\n"


def _is_ruled_out(own: Candidate, field: _Field) -> bool:
    mention = own.mention
    if mention.kind in ("value", *THINGS, "time") and _is_verb(own, field):
        return True
    match mention.kind:
        case "value" if len(mention.text) <= 3 and field.rivals(own, *(LINKS - {"verb"})):  # "IN" is one, "in" is not.
            spelled = _is_acronym(own, field)
            return not (spelled or _is_object(own, field) or any(hit.value == mention.text for hit in mention.hits))
        case "value" if mention.text.isascii() and field.rivals(own, "number") and mention.text.isalpha():
            return not _is_marked(own, field)  # "The top one" is not the song "One".
        case "filter" | "flag" if field.names_workdays:  # Weekends beside workdays are two values of one key.
            return any(it.places[-1] == own.places[-1] for it in field.found if it.mention.kind == "days")
        case "time":  # Where there are orders, "orders" is not short for "Order date".
            is_grain = field.before(own, "by") and field.rivals(own, "grain")  # The date's own title may be "Month".
            return bool(is_grain or ("loose" in mention.traits and field.rivals(own, *NOUNS, "metric")))
        case "metric" if "counted" not in mention.traits and field.before(own, "how_much", "number_of"):
            # "Payments" may be their sum, but "how many payments" is their number.
            counted = any("counted" in rival.mention.traits for rival in field.rivals(own, "metric"))
            return counted and "plural" in mention.traits and not field.has("unit")
        case "measure" if field.rivals(own, "number_of"):  # "The number of brands" is no column called "Number".
            return bool(field.after(own, *NOUNS, "metric"))
        case "code_sign" if field.rivals(own, "without"):  # "Order no 5", but "customers with no orders".
            return bool(field.after(own, *THINGS, "value"))
        case "who":  # Further on, "who" and "where" open a clause about a noun.
            return bool(field.before(own, *NOUNS, "metric", "grain")) and bool(field.rivals(own, "filler"))
        case "share" if field.rivals(own, "unit"):  # The sign in "2%" is the number's.
            return any(not field.rivals(number, "period") for number in field.before(own, "number"))
        case "filler" if field.rivals(own, "who", "which") and len(mention.text) > 2:
            return not any(
                other.places[0] < own.places[0] for other in field.found if other.mention.kind in (*THINGS, "grain")
            )
        case "meet":  # "Made" and "hit" are plain verbs, unless a plan is named.
            return not field.names_plan
        case "verb" | "happen" if field.names_plan and field.rivals(own, "meet"):
            return True
        case "period" if own.places[1:] == () and mention.text.isdecimal():  # "2000 dollars" is no year.
            return bool(field.after(own, "unit"))
        case "number" if mention.number in RECENT_YEARS and field.rivals(own, "period"):  # "Sales before 2024".
            is_bound = any(field.before(sign, "metric") for sign in field.before(own, *SIGNS))
            return is_bound and not field.after(own, "unit")
        case "form":  # Where there are production lines, only «линией» ("as a line") is a chart.
            return "instrumental" not in mention.traits and bool(
                field.rivals(own, *THINGS) or field.before(own, "by", "how_much", "number_of")
            )
        case "now":  # "Now the bottom five".
            return field.opens_line(own) and bool(field.rivals(own, "further"))
        case "change" if field.rivals(own, "remove"):  # "Drop Dayton".
            return field.opens_line(own) and not field.after(own, "preposition")
        case "change":  # A value wins over an inflected word for change: «Ростов» is a town, and also "of growths".
            values = [str(hit.value) for value in field.rivals(own, "value") for hit in value.mention.hits]
            inflected = mention.text.casefold() not in vocabulary().of_class("change")
            return inflected and any(words(value)[:1] == words(mention.text) for value in values)
        case "happen":
            is_value = any(hit.fit == "whole" for value in field.rivals(own, "value") for hit in value.mention.hits)
            return is_value or bool(field.rivals(own, "filter", "flag", *(["time"] if mention.detail != "buy" else [])))
        case "preposition":  # Before a number that is not a date, "from" and "over" are a bound.
            is_date = field.after(own, "period") and own.places[-1] + 1 not in field.limits
            return bool(field.rivals(own, *SIGNS) and field.after(own, "number", "unit") and not is_date)
        case "correction" if field.rivals(own, "not"):  # "No, for May" is a correction only with its comma.
            return not field.text[mention.end :].startswith(",")
        case "rather_than":  # With nothing before it, "and not urgent?" asks for those.
            return field.opens_line(own) and mention.detail == "contrast"
        case "filler" if mention.detail == "all" and field.rivals(own, "total"):  # "And in all?" ends on a total.
            return not field.after(own, "unknown")
        case "filler" if (
            any(it.mention.detail != "each" for it in field.before(own, "by"))
            and _is_object(own, field)
            and len(mention.text) > 3
        ):
            return True  # "By team" asks for a breakdown, which the cards do not have.
        case "filler" if any(it.mention.detail == "numeral" and it.places[0] == own.places[0] for it in field.found):
            return True  # In "phone numbers of", the numbers are not just "the data".
        case "filler" | "social":  # "In Nice", "the US".
            return any(_is_marked(value, field) for value in field.rivals(own, "value"))
        case "period" if field.before(own, *RANKING) and own.places[1:] and mention.text[0].isdigit():
            # "The worst 3 months of 2024".
            return any(word.mention.kind == "grain" and word.places == own.places[1:2] for word in field.found)
        case "period" if "length" in mention.traits:
            # A bare length is a period after «за» ("during"), and not after «на» ("for a term of").
            spans = any(word.mention.detail == "span" for word in field.before(own, "preposition"))
            return not (spans or field.opens_line(own))
    return False


def _is_verb(own: Candidate, field: _Field) -> bool:
    """ "Cancel the order" names no status, and "what did we invoice" no invoice."""
    mention = own.mention
    if len(own.places) > 1 or any(str(hit.value).casefold() == mention.text.casefold() for hit in mention.hits):
        return False
    if any(word.mention.detail == "subject" for word in field.before(own, "filler")):
        return mention.kind in NOUNS or "counted" in mention.traits
    if not mention.text.isascii():
        return "imperative" in mention.traits and not field.before(own, "preposition", "by", "with", "dimension")
    done = any(str(hit.value).endswith("ed") for hit in mention.hits) and not mention.text.endswith(("ed", "s"))
    return done and field.opens_line(own)


def _cost(own: Candidate, field: _Field) -> int:
    if own.mention.kind == "period":  # In "price from 2000", the number is likelier a bound than a year.
        return own.cost + AS_A_BOUND * any(at in own.places for at in field.limits)
    if own.mention.kind == "metric":
        # "Without a discount" likelier denies the filter "With a discount", and in "3 units" the units are no figure.
        is_denied = field.before(own, "without") and field.rivals(own, "filter", "flag")
        if own.mention.text.isascii() and "plural" in own.mention.traits and _opens_with_average(own, field):
            return own.cost + AVERAGE_OF  # "Average orders per day" is not "the average order".
        return own.cost + NAMESAKE * bool(is_denied or (field.before(own, "number") and field.rivals(own, "unit")))
    if own.mention.kind != "value":
        return own.cost
    if _is_beside_its_column(own, field):
        return own.cost - BESIDE_COLUMN
    # "How many depots" counts them all, although "Depot" is also a type. Before "best", a number is likelier too.
    counted = any("counted" in metric.mention.traits for metric in field.rivals(own, "metric"))
    if counted or (field.rivals(own, "number") and field.after(own, *RANKING)):
        return own.cost + NAMESAKE
    # At the same cost as the filler that it may also be, the user is asked.
    fillers = [] if _is_marked(own, field) else field.rivals(own, "filler")
    return max([own.cost, *(filler.cost for filler in fillers)])


def _opens_with_average(metric: Candidate, field: _Field) -> bool:
    averages = (it for it in field.found if it.mention.kind == "avg" and it.places == metric.places[:1])
    return any(averages) and any(it.mention.kind == "every" or it.mention.detail == "per" for it in field.found)


def _is_marked(value: Candidate, field: _Field) -> bool:
    """Whether it is written as a name is, or stands where one would."""
    said = value.mention.text
    capital = said[0].isupper() and len(said) > 1 and not field.text.isupper() and not field.opens_line(value)
    placed = len(said) > 3 and bool(field.before(value, "preposition"))
    return (
        capital
        or placed
        or _is_acronym(value, field)
        or _is_object(value, field)
        or _is_beside_its_column(value, field)
    )


def _is_acronym(word: Candidate, field: _Field) -> bool:
    """In capitals, where the words around it are not."""
    rest = field.text[: word.mention.start] + field.text[word.mention.end :]
    return word.mention.text[1:].isupper() and not rest.isupper()


def _is_object(word: Candidate, field: _Field) -> bool:
    """Whether the preposition before it can belong to nothing else, as in "sales in IN for May"."""
    closes = field.after(word, "preposition", "by") or not field.after(word, "unknown")
    return bool(closes and field.before(word, "preposition", "by"))


def _is_beside_its_column(value: Candidate, field: _Field) -> bool:
    nouns = (*field.before(value, "dimension"), *field.after(value, "dimension"))
    columns = {name.ref for noun in nouns for name in noun.mention.names}
    return any(hit.fit == "whole" and hit.column in columns for hit in value.mention.hits)
