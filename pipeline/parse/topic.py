"""What a message is about, before it is parsed: the earlier question or a new one, and which table."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from knowledge.knowledge import Knowledge
from pipeline.link.mentions import NOUNS, RANKING, SIGNS, Kind, Reading
from pipeline.parse.like_for_like import names_like_for_like
from pipeline.parse.problems import require
from pipeline.query import Query

POINTING_BACK = {Kind.REMOVE, Kind.BACK, Kind.FIRST_QUESTION, Kind.PREVIOUS_QUESTION, Kind.THESE, Kind.SAME, Kind.FLIP}
OPENERS = {
    Kind.FURTHER, Kind.CORRECTION, Kind.ONLY, Kind.ADD, Kind.NOT,
    Kind.RATHER_THAN, Kind.COMPARE, Kind.AGAINST, Kind.WHY,
}  # fmt: skip
FIGURES = (Kind.METRIC, Kind.MEASURE)
ADDING = {"and", "with", "comma"}
MOST_TABLES = 6


def clauses(reading: Reading) -> list[Reading]:
    """The message, and then each correction in it. An "and" that opens one is no link but a sign of a follow-up."""
    reading = _without_inner_pronouns(reading)
    starts = [at for at, word in enumerate(reading) if at and word.kind == Kind.CORRECTION != reading[at - 1].kind]
    found = [reading[start:end] for start, end in zip([0, *starts], [*starts, len(reading)], strict=True)]
    require(reading)
    first = found[0][0]
    is_pair = any(
        "and" in it.links_before and it.kind == first.kind == Kind.PERIOD for it in reading[1:]
    )  # "Both ... and".
    adds = first.kind in FIGURES and first.links_before & {"plus", "plus_sign", "with"} and len(reading) == 1
    if adds or ("and" in first.links_before and not is_pair):
        opener = replace(first, kind=Kind.ADD if adds else Kind.FURTHER, links_before=frozenset())
        found[0] = (
            opener,
            replace(first, links_before=frozenset() if adds else first.links_before - {"and"}),
            *found[0][1:],
        )
    return found


def _without_inner_pronouns(reading: Reading) -> Reading:
    """In "the best store and its sales", the pronoun points into the message and not at the last answer."""
    named = next(
        (at for at, word in enumerate(reading) if word.kind in (*NOUNS, Kind.VALUE) and "by" not in word.links_before),
        len(reading),
    )
    # In "the average product of their department", the pronoun says whose department it is.
    owning = {word for word, noun in pairwise(reading) if noun.kind in NOUNS and word.links_before.isdisjoint(ADDING)}
    inner = {word for word in reading[named:] if word.kind == Kind.THESE and not word.detail} - owning
    return tuple(word for word in reading if word not in inner)


def is_marked(reading: Reading) -> bool:
    """Whether it sounds like a follow-up: "and ...", "no, ...", "only ...", "... instead"."""
    opens = any(word.kind in OPENERS or "and" in word.links_before for word in reading[:1])
    return opens or any(word.kind == Kind.FURTHER for word in reading[-1:])


def follows_up(reading: Reading, knowledge: Knowledge) -> bool:
    """An incomplete message changes the last question, and a complete one inherits nothing."""
    kinds = {word.kind for word in reading}
    bounded = [word for word, after in pairwise(reading) if after.kind in (*SIGNS, Kind.NUMBER)]
    figures = [word for word in reading if word.kind in FIGURES and not word.detail and word not in bounded]
    figures = [word for word in figures if "by" not in word.links_before or Kind.PERIOD in kinds]
    nouns = [word for word in reading if word.kind in NOUNS and "by" not in word.links_before]
    is_narrowed = bool(kinds & {Kind.VALUE, Kind.FILTER, Kind.FLAG, Kind.NUMBER})
    if Kind.ANEW in kinds:
        return False
    if kinds & POINTING_BACK:
        return True
    if Kind.PERIOD in kinds and not figures and any(names_like_for_like(word, knowledge) for word in reading):
        return is_marked(reading)  # It implies its own figure.
    if not (figures or nouns):
        return is_marked(reading) or not (is_narrowed and kinds & {Kind.HOW_MUCH, Kind.NUMBER_OF, Kind.HAPPEN})
    if Kind.PERIOD in kinds and figures:
        return reading[0].kind in (Kind.ADD, Kind.CORRECTION, Kind.ONLY) and not is_narrowed
    if not figures and not kinds & {Kind.HOW_MUCH, Kind.NUMBER_OF, Kind.WHICH, Kind.LIST, Kind.TIME}:
        return is_marked(reading) or Kind.PERIOD not in kinds or not kinds.intersection(RANKING)
    if any(knowledge.tables[name.ref.table].card.period == "required" for word in figures for name in word.names):
        is_bare = kinds <= {*FIGURES, Kind.UNIT, Kind.FORM, Kind.WHICH, Kind.HOW_MUCH}
        return is_marked(reading) or is_bare or Kind.ADD in kinds
    return (is_marked(reading) or Kind.ADD in kinds) and not (is_narrowed and figures) and Kind.TOTAL not in kinds


def tables_for(reading: Reading, knowledge: Knowledge, base: Query | None) -> Sequence[Sequence[str]]:
    """The tables to read it against, in groups of equally likely ones, the likeliest first."""
    home = base.frame(knowledge).home if base else None
    named = [word for word in reading if word.kind in FIGURES and not word.detail]
    named = [word for word in named if word.kind == Kind.METRIC] or named
    named = sorted(named, key=lambda word: "counted" in word.traits)
    owners = [{it.ref.table for it in word.names} | {it.column.table for it in word.hits} for word in reading]
    owners = [tables for tables in owners if tables]
    is_about_events = any(
        word.kind in (Kind.PERIOD, Kind.SHARE, *RANKING) and not word.names_quantity for word in reading
    )
    is_about_events = is_about_events and not any(word.kind == Kind.TIME for word in reading)

    # Orders are counted in their own table, and not in that of their lines.
    counting = {it.ref.table for word in reading for it in word.names if it.kind == "counted" and is_about_events}

    def rank(table: str) -> tuple[int, ...]:
        card, paths = knowledge.tables[table].card, knowledge.scope(table).paths
        is_named = bool(named) and any(name.ref.table == table for name in named[0].names)
        is_kept = table == home and (is_named or not named or any(it.kind in (Kind.ADD, Kind.REMOVE) for it in reading))
        # Orders and their lines may both have a "Revenue". Where either fits, it is the orders' own.
        rivals = sum(name.ref.table in paths for name in named[0].names) if is_named else 0
        is_events = card.kind == "events"
        if is_named or is_kept:
            return not is_kept, 0, rivals
        if any(name.ref.table == table for word in named for name in word.names):
            return True, 0, len(knowledge.tables)
        return (
            not is_kept,
            1,
            is_events != is_about_events,
            table not in counting,
            -sum(table in it for it in owners) * (not is_about_events),
            -len(card.metrics),
        )

    tables = {table for own in owners for table in own} if named else set(knowledge.tables)
    tables |= {name for name in knowledge.tables if is_about_events and named and named[0].kind == Kind.MEASURE}
    real = (table for table in sorted(tables | set(filter(None, [home]))) if not knowledge.tables[table].copy_of)
    reaching = (it for it in real if named or all(not own.isdisjoint(knowledge.scope(it).paths) for own in owners))
    ranks = {table: rank(table) for table in reaching}
    if named and named[0].kind == Kind.METRIC and "counted" not in named[0].traits:
        ranks = {table: it for table, it in ranks.items() if it[:2] != (True, 1)}
    likeliest = sorted(ranks, key=ranks.__getitem__)[:MOST_TABLES]
    return [[it for it in likeliest if ranks[it] == tier] for tier in dict.fromkeys(map(ranks.get, likeliest))]
