"""What a reader must know about how a query was read, before acting on its figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date

from sqlglot import exp

from knowledge.period import Period, whole
from knowledge.tables import Ref
from pipeline.language import formats
from pipeline.query.check import own_reads
from pipeline.query.conditions import Condition
from pipeline.query.figures.figure import Read
from pipeline.query.loaded import BalanceDays, Loaded
from pipeline.query.moves import In
from pipeline.query.probes import Probes
from pipeline.query.query import Query
from pipeline.query.sql import trees
from pipeline.query.sql.members import RECENTLY
from pipeline.query.targets import is_plan
from pipeline.query.wording import Words

MOST_NAMED = 5


async def notes_on_reading(
    asked: Query, query: Query, loaded: Loaded, probes: Probes, *, names_days: bool
) -> tuple[str, ...]:
    """`query` is `asked` after alignment. With `names_days`, the line of what was counted gives the balances' days."""
    knowledge, words = probes.context.knowledge, Words(probes.context.knowledge, probes.context.language)
    reads = own_reads(query, knowledge)
    balances = [read for read in reads if read.is_balance(knowledge) and loaded.balance_days[BalanceDays.of(read)]]
    notes = [note for read in reads for note in _on_table(read, query, loaded, words)]
    if asked.when.periods and loaded.complete_until and _periods(asked) != _periods(query):
        notes.append(words.say("cut_to_loaded", day=formats.moment(loaded.complete_until, "day", words.language)))
    if not names_days and any(not read.frame.time_key or read.frame.time_key.grain != "day" for read in balances):
        notes.append(words.say("last_days"))
    for read in balances:
        if knowledge.tables[read.table].card.sparse:
            notes += await _on_missing_members(read, loaded.balance_days[BalanceDays.of(read)], probes, words)
    return tuple(dict.fromkeys(notes))


def _periods(query: Query) -> list[Period]:
    return [*query.when.periods, *(it for move in query.find_all(In, skipping=Condition) for it in move.periods)]


def _on_table(read: Read, query: Query, loaded: Loaded, words: Words) -> Iterator[str]:
    card, calendar = words.knowledge.tables[read.table].card, words.knowledge.calendar
    if not read.is_dated and card.kind != "directory" and query.when.periods:
        yield words.say("timeless", table=words.title(card))
    is_partial = any(
        (it.first > date.min and whole(card.grain, it.first, calendar).first != it.first)
        or (it.last < date.max and whole(card.grain, it.last, calendar).last != it.last)
        for it in read.frame.when.periods
    )
    if is_partial and not read.frame.when.column:
        is_prorated = loaded.prorates and is_plan(read.figure, words.knowledge)
        yield words.say(
            "prorated" if is_prorated else "whole_rows", table=words.title(card), grain=words.say(card.grain).lower()
        )


async def _on_missing_members(read: Read, days: Sequence[date], probes: Probes, words: Words) -> list[str]:
    """Names those that had a row lately, and lack one on a day that is read."""
    frame = replace(read.frame, shifts=()).during([Period(days[0] - RECENTLY, days[-1])])
    source = probes.source(read.table, frame)
    members = [source.column(Ref(read.table, name)) for name in source.scope.card.sparse]
    is_read = trees.within(source.time(), [Period(day, day) for day in days])
    days_seen = exp.Count(this=exp.Distinct(expressions=[trees.only_if(is_read, source.day())]))
    select = source.select([member.copy() for member in members], [*source.in_period(), *source.conditions()])
    select = select.group_by(*members).having(days_seen < len(days)).order_by(*members).limit(MOST_NAMED + 1)
    if not (rows := await probes.rows(select)):
        return []
    names = ", ".join(" · ".join(map(str, row)) for row in rows[:MOST_NAMED])
    names = words.say("and_more", members=names) if rows[MOST_NAMED:] else names
    if len(days) > 1:
        return [words.say("missing_on_some_days", members=names)]
    return [words.say("missing_members", day=formats.moment(days[0], "day", words.language), members=names)]
