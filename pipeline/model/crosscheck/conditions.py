"""A value, a flag or a filter is dropped, added or turned round."""

from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase

from knowledge.morphology import lemmas, words
from pipeline.link import values_meant
from pipeline.link.mentions import Mention
from pipeline.model.crosscheck.facts import Facts, Test, Things, key_things, value_text
from pipeline.model.crosscheck.figures import named_things
from pipeline.model.crosscheck.message import EXCLUDING, REMOVALS, Message
from pipeline.query import ColumnKey

CALENDAR = {"@weekday", "@weekend", "@hour", "@time_of_day"}  # A query may test any of these for another.


def differing_values(message: Message, facts: Facts) -> Iterator[str]:
    new = [test for test in facts.tests - message.earlier.tests if test.value is not None]
    added = sorted((test for test in new if not _has_source(test, message)), key=lambda test: str(test.value))
    sure = message.sure("value") if message.context.switches.values else []
    for mention in (it for it in message.best if it.kind in ("value", "number", "code")):
        if tests := [test for test in facts.tests if any(_is_test_of(test, it) for it in message.around(mention))]:
            yield from _turned(mention, tests, message, facts)
            yield from _guessed(mention, tests, message, facts)
            continue
        # A doubtful link counts once the query has put another value of its column in its place.
        is_swapped = not facts.is_raw and any(test.things & _held([mention], message) for test in added)
        if (mention in sure or is_swapped) and not _needs_no_test(mention, message, facts):
            yield _dropped(mention)
    if not message.has_unknown_words and not facts.is_raw:
        yield from (f"The query has a condition on «{it.value}», which the message does not name." for it in added)
        yield from _forgotten(message, facts)


def differing_flags(message: Message, facts: Facts) -> Iterator[str]:
    for mention in message.sure("filter", "flag"):
        things = named_things(message.around(mention), message)
        is_read = things & facts.things or (things & CALENDAR and facts.things & CALENDAR)
        if tests := [test for test in facts.tests if test.things & things and test.value is None]:
            yield from _turned(mention, tests, message, facts)
        elif not is_read and "loose" not in mention.traits and not _is_removed(mention, message):
            yield _dropped(mention)
    if message.has_unknown_words or facts.is_raw:
        return
    named = named_things(message.possible, message).union(*(test.things for test in message.earlier.tests))
    named |= CALENDAR if _may_name_calendar(message) else set()
    if any(test.value is None and not test.things & named for test in facts.tests):
        yield "The query tests a flag or a filter that the message does not name."


def _dropped(mention: Mention) -> str:
    return f"The message says «{mention.text}», but the query has no such condition."


def _is_test_of(test: Test, mention: Mention) -> bool:
    if test.value is None:
        return False
    said = [value_text(mention.text), *(value_text(hit.value) for hit in mention.hits)]
    said += [] if mention.number is None else [value_text(mention.number)]
    pattern = test.value.replace("[", "[[]").replace("%", "*")
    return any(fnmatchcase(text, pattern) for text in said) or (bool(mention.hits) and said[0] in test.value)


def _turned(mention: Mention, tests: Sequence[Test], message: Message, facts: Facts) -> Iterator[str]:
    negated, polarities = message.is_negated(mention), {test.negated for test in tests}
    if "absence" in facts.features:
        # "Stores with no sales of beer" counts the beer: a lone negation is spent on the absence.
        is_spent = sum(it.kind in EXCLUDING for it in message.best) == 1 and not facts.is_raw
        negated = (
            False if is_spent and not message.is_prose and not message.last.tests else None if negated else negated
        )
    if negated is not None and polarities == {not negated}:
        does, says = ("keeps only", "excludes") if negated else ("excludes", "asks for")
        yield f"The message {says} «{mention.text}», but the query {does} it."


def _guessed(mention: Mention, tests: Sequence[Test], message: Message, facts: Facts) -> Iterator[str]:
    """Two towns have this word in their names, and the query has picked one."""
    used = [hit for hit in mention.hits if any(test.value == value_text(hit.value) for test in tests)]
    if not used or facts.is_raw or any(hit.fit != "part" for hit in used) or set(tests) & message.earlier.tests:
        return
    values = {hit.value for hit in values_meant(mention, used[0].column.table, message.context)}
    if values > {hit.value for hit in used} and mention in message.likely:
        yield f"«{mention.text}» may be {' or '.join(sorted(map(repr, values)))}. Ask which, or take them all."


def _forgotten(message: Message, facts: Facts) -> Iterator[str]:
    if message.is_fragment and not message.has(*REMOVALS, "value", "number", "code"):
        named = named_things(message.possible, message)
        if any(not test.things & named for test in message.last.tests - facts.tests):
            yield "The message only changes the last question, but the query drops one of its conditions."


def _needs_no_test(mention: Mention, message: Message, facts: Facts) -> bool:
    values = message.context.knowledge.values
    read = [hit for hit in mention.hits if key_things(ColumnKey(hit.column), message.context.knowledge) & facts.things]
    said = {hit[:2] for other in message.possible for hit in other.hits}
    names = lemmas(" ".join((*facts.things, *facts.tables)).replace("_", " ").replace(".", " "))
    return (
        # "Men and women" leaves nobody out.
        any(all((hit.column, value) in said for value in values.of(hit.column)) for hit in read)
        # A code or a weekday can be tested in many ways.
        or (facts.is_raw and any(not isinstance(hit.value, str) for hit in read))
        or bool(_held([mention], message) & CALENDAR and facts.things & CALENDAR)
        # A stored value may be spelt like the table or the column that is meant.
        or all(lemmas(word) & names for word in words(mention.text))
        or bool(named_things(message.around(mention), message) & facts.things)
        or _is_removed(mention, message)
    )


def _is_removed(mention: Mention, message: Message) -> bool:
    """In "not Kazan but Tula", the first value is only taken out of the last question."""
    named = named_things([mention], message)
    return message.has(*REMOVALS) and any(_is_test_of(it, mention) or it.things & named for it in message.last.tests)


def _held(mentions: Iterable[Mention], message: Message) -> Things:
    """The columns that hold their values."""
    columns = {hit.column for mention in mentions for hit in mention.hits}
    return frozenset(thing for ref in columns for thing in key_things(ColumnKey(ref), message.context.knowledge))


def _may_name_calendar(message: Message) -> bool:
    things = _held(message.possible, message) | named_things(message.possible, message)
    return bool(things & CALENDAR) or message.has("calendar", "days", "clock", "number")


def _has_source(test: Test, message: Message) -> bool:
    if any(thing.startswith("@") for thing in test.things) and _may_name_calendar(message):
        return True
    is_earlier = any(other[:2] == test[:2] for other in message.earlier.tests) and message.has(*REMOVALS, "compare")
    # "The cluster, not the city" moves a value to another column.
    is_moved = any(it.value == test.value for it in message.last.tests)
    is_moved = is_moved and bool(test.things & named_things(message.possible, message))
    return is_earlier or is_moved or any(_is_test_of(test, mention) for mention in message.possible)
