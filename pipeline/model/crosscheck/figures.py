"""A metric, a breakdown or an operation is dropped, added or swapped for another."""

from collections.abc import Iterable, Iterator, Sequence

from knowledge.knowledge import Knowledge
from knowledge.morphology import lemmas, words
from knowledge.names import Name
from knowledge.tables import Ref
from pipeline.link.mentions import Mention
from pipeline.model.crosscheck.facts import Facts, Feature, Things, key_things, things_of
from pipeline.model.crosscheck.message import (
    COMPARING,
    EXCLUDING,
    NEGATIONS,
    NOUNS,
    OF_TIME,
    RANKING,
    REMOVALS,
    SIGNS,
    Message,
)
from pipeline.query import CalendarKey, ColumnKey, FilterKey, Key, Measure, TimeKey
from pipeline.query.wording import Words

SHORTEST_WORD = 3
AMOUNTS = ("amount", "sum")
COUNTING = ("how_much", "number_of")
# An operation, and the words of which one must be there for a query to have it.
CALLED_FOR: dict[Feature, tuple[str, ...]] = {
    "cuts": (*RANKING, "number", "which", "when"),
    "compares": (
        *COMPARING,
        *SIGNS,
        *NEGATIONS,
        "against",
        "share",
        "of_total",
        "why",
        "avg",
        "relative",
        "unit",
        "filter",
    ),
    "averages": ("avg", "grain", "every"),
    "tests": (
        *SIGNS,
        *NEGATIONS,
        "=",
        "or_more",
        "or_less",
        "change",
        "same",
        "only",
        "which",
        "how_much",
        "number_of",
    ),
    "accumulates": (*SIGNS, "total", "overall", "avg"),
}


def differing_figures(message: Message, facts: Facts) -> Iterator[str]:
    named = [it for it in message.sure("metric", "measure") if not it.traits & {"loose", "counted"}]
    unmet = [it for it in named if not _is_met(it, message, facts) and not _is_figure_of_speech(it, message, facts)]
    unasked = [it for it in facts.measures if not (_has_source(it, message) or _is_per_unit(it, message, facts))]
    title = ", ".join(sorted(it.title(Words(message.context.knowledge, "en")) for it in unasked))
    if unasked and (unmet or not message.has_unknown_words):
        said = ", ".join(f"«{mention.text}»" for mention in unmet)
        yield f"The query works out «{title}», which the message does not name.{f' It says {said}.' if said else ''}"
        return
    unread = [mention for mention in unmet if not _is_read(mention, message, facts)]
    for mention in unread:
        # Beside a figure that is worked out, another may only say where: "discounts in promotional sales".
        if "verb" not in mention.traits and (len(unread) == len(named) or _is_listed(mention, named, message)):
            yield f"The message says «{mention.text}», but the query does not use it."


def _is_figure_of_speech(mention: Mention, message: Message, facts: Facts) -> bool:
    """ "Sold" may ask for units and "customers" may only be those who bought. Any figure shows that there is none."""
    if "absence" in facts.features and (message.has(*NEGATIONS) or not facts.is_raw):
        return True
    metrics = [Measure(name.ref) for name in mention.names if name.kind == "metric"]
    is_count = any(metric.is_count(message.context.knowledge) for metric in metrics)
    is_near = any(name.ref.table in facts.tables for name in mention.names)
    may_ask_otherwise = message.has_unknown_words or bool(message.sure(*AMOUNTS))
    return may_ask_otherwise and (("verb" in mention.traits and is_near) or is_count)


def _is_per_unit(measure: Measure, message: Message, facts: Facts) -> bool:
    """ "Per square metre" names a directory's figure by its unit."""
    is_of_directory = message.context.knowledge.tables[measure.ref.table].card.kind == "directory"
    return is_of_directory and "divides" in facts.features and message.has("unit")


def _is_listed(mention: Mention, named: Sequence[Mention], message: Message) -> bool:
    pairs = ((message.before(it), it) for it in named if it.links_before <= {"and", "comma", "plus"})
    return any(before in named and mention in (before, after) for before, after in pairs)


def differing_shape(message: Message, facts: Facts) -> Iterator[str]:
    """Beside unknown words these may be part of an idiom, so then only a bare total for "monthly" is doubted."""
    if facts.is_raw or message.is_prose or (message.has_unknown_words and (facts.keys or facts.features)):
        return
    operations = () if message.has_unknown_words else (*RANKING, *COMPARING, "share", "avg")
    for mention in message.sure(*NOUNS, "grain", "every", *operations):
        if not _is_done(mention, message, facts):
            yield f"The message says «{mention.text}», but the query does nothing about it."
    for key in facts.keys - message.earlier.keys:
        if not _is_key_named(key, message):
            yield f"The query is split by {key.name}, which the message does not ask for."
    has_two_sides = len(message.sure("period")) > 1 or len(message.sure("metric", "measure")) > 1
    for feature in (facts.features - message.earlier.features) & CALLED_FOR.keys():
        if not message.has(*CALLED_FOR[feature]) and not (feature == "compares" and has_two_sides):
            yield f"The query {feature} figures or rows, which the message does not ask for."


def named_things(mentions: Iterable[Mention], message: Message) -> Things:
    names = (name for mention in mentions for name in mention.names)
    return frozenset(thing for name in names for thing in _things(name, message.context.knowledge))


def _things(name: Name, knowledge: Knowledge) -> Things:
    card = knowledge.tables[name.ref.table].card
    if name.kind in ("metric", "counted"):
        return things_of(Measure(name.ref).columns(knowledge), knowledge)
    if name.kind == "table":
        return frozenset().union(*(key_things(ColumnKey(Ref(card.table, it)), knowledge) for it in card.key))
    if name.kind == "entity":
        return key_things(ColumnKey(Ref(card.table, card.entities[name.ref.name].key)), knowledge)
    return key_things(FilterKey(name.ref) if name.kind == "filter" else ColumnKey(name.ref), knowledge)


def _names(mentions: Iterable[Mention]) -> set[Name]:
    return {name for mention in mentions for name in mention.names}


def _is_named_by(measure: Measure, name: Name, knowledge: Knowledge) -> bool:
    """A metric that only sums a column is the same as that sum, and a formula names its parts."""
    own = things_of(measure.columns(knowledge), knowledge)
    if name.kind == "table":
        first = next(iter(knowledge.tables[name.ref.table].card.metrics), None)
        return measure.ref.table == name.ref.table and (measure.is_count(knowledge) or measure.ref.name == first)
    if name.kind not in ("metric", "counted"):
        is_plain = name.kind == "measure" or measure.how != "metric" or measure.is_count(knowledge)
        return is_plain and bool(own) and own <= _things(name, knowledge)
    metric = Measure(name.ref)
    if measure == metric or measure in metric.leaves(knowledge):
        return True
    is_alike = measure.how != "metric" and own == _things(name, knowledge)
    return is_alike and (measure.is_count(knowledge) == metric.is_count(knowledge))


def _is_met(mention: Mention, message: Message, facts: Facts) -> bool:
    knowledge = message.context.knowledge
    names = [name for name in _names(message.covering(mention)) if name.kind != "table"]
    is_swapped_out = message.has(*REMOVALS) and any(
        _is_named_by(it, name, knowledge) for it in message.last.measures for name in names
    )
    return is_swapped_out or any(_is_named_by(it, name, knowledge) for it in facts.measures for name in names)


def _is_read(mention: Mention, message: Message, facts: Facts) -> bool:
    """The median receipt does not count receipts, and "without returns" does not add them up, but both read them."""
    knowledge, before = message.context.knowledge, message.before(mention)
    if before and before.kind in COUNTING and not facts.is_raw and "counts" not in facts.features:
        return False
    each = [_things(name, knowledge) for name in _names(message.around(mention))]
    is_tested = any(test.things & things for test in facts.tests for things in each)
    return is_tested or any(things <= facts.things for things in each)


def _has_source(measure: Measure, message: Message) -> bool:
    knowledge = message.context.knowledge
    names = _names(message.possible)
    if any(_is_named_by(measure, name, knowledge) for name in names):
        return True
    if message.has("meet") and any(leaf.ref == name.ref for leaf in measure.leaves(knowledge) for name in names):
        return True  # "Met the plan" is a ratio to the plan.
    if measure in (message.last if message.is_fragment else message.earlier).measures:
        is_kept = message.has("add", "same", "only", "against", *COMPARING, *SIGNS)
        return is_kept or message.has_unknown_words or not message.sure("metric")
    entry, said = measure.entry(knowledge), lemmas(message.text)
    titles = [[word for word in words(it) if len(word) >= SHORTEST_WORD] for it in (entry.names if entry else ())]
    # Its name may be scattered, as in "losses in roubles and in units". Beside unknown words, a part of it will do.
    enough = any if message.has_unknown_words else all
    if any(title and enough(lemmas(word) & said for word in title) for title in titles):
        return True
    return _goes_without_saying(measure, message) or (message.has_unknown_words and measure.how != "metric")


def _goes_without_saying(measure: Measure, message: Message) -> bool:
    """A table's first metric ranks and bounds its things, and its rows answer "how many"."""
    first = next(iter(message.context.knowledge.tables[measure.ref.table].card.metrics), None)
    tables = {name.ref.table for name in _names(message.sure("metric", "measure"))}
    if (measure.how != "rows" and measure.ref.name != first) or (tables and measure.ref.table not in tables):
        return False
    if message.has(*COUNTING) and not (tables or message.has(*SIGNS, *RANKING) or message.has_unknown_words):
        return measure.is_count(message.context.knowledge)
    is_needed = message.has(*RANKING, *SIGNS, *NEGATIONS, *AMOUNTS, "share", "avg") or message.has_unknown_words
    return is_needed or not (tables or message.is_fragment)


def _is_done(mention: Mention, message: Message, facts: Facts) -> bool:
    knowledge = message.context.knowledge
    has_number = any(it.kind == "number" for it in message.best)  # "By 3 days" is no breakdown. A year is no number.
    if mention.kind in NOUNS:
        things = named_things(message.around(mention), message)
        return (
            "by" not in mention.links_before
            or not things
            or bool(things & facts.things)
            or message.has(*REMOVALS)
            or has_number
        )
    if mention.kind in ("grain", "every"):
        is_split = mention.kind == "every" or "by" in mention.links_before or message.has(*RANKING, "avg")
        is_split = is_split and not message.has(*EXCLUDING) and not has_number
        return not is_split or any(_is_grain(key, mention.detail, knowledge) for key in facts.keys)
    if mention.kind in RANKING:
        return "ranks" in facts.features or "tests" in facts.features
    if mention.kind in COMPARING:
        return "compares" in facts.features or bool(facts.keys) or len(facts.measures) > 1
    is_rate = any(not measure.is_zero_when_empty(knowledge) for measure in facts.measures)
    return is_rate or bool({"divides", "averages"} & facts.features)


def _is_grain(key: Key, grain: str, knowledge: Knowledge) -> bool:
    if isinstance(key, TimeKey):
        return key.grain == grain
    return isinstance(key, CalendarKey) or key.kind(knowledge) != "text" or grain in key.name.lower()


def _is_key_named(key: Key, message: Message) -> bool:
    knowledge = message.context.knowledge
    if isinstance(key, TimeKey):
        return (
            message.has(*OF_TIME, "form", "time", "earlier")
            or bool(message.sure("avg"))
            or len(message.sure("period")) > 1
        )
    things = key_things(key, knowledge)
    held = (key_things(ColumnKey(hit.column), knowledge) for mention in message.possible for hit in mention.hits)
    if things & named_things(message.possible, message).union(*held, *(it.things for it in message.last.tests)):
        return True
    tables = {name.ref.table for name in _names(message.possible) if name.kind in ("table", "counted")}
    is_of_table = isinstance(key, ColumnKey) and key.ref.table in tables and message.has("list", "which", *RANKING)
    return is_of_table or (isinstance(key, CalendarKey) and message.has(*OF_TIME, "unit"))
