"""Looks in the warehouse for values that were loaded after the index was built.

Otherwise a new town called Kirovo would be read as a typo for Kirov, and a new brand as an unknown word.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, timedelta

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.morphology import is_word, lemma, stem, words
from knowledge.period import Period
from knowledge.phrases import Likeness
from knowledge.tables import Ref
from knowledge.values import Hit
from pipeline.briefing.cues import find_cue
from pipeline.gate import Refused
from pipeline.gate.runner import Busy
from pipeline.link.mentions import Kind, Mention
from pipeline.query import ColumnKey, Contains, When
from pipeline.query.frame import Frame
from pipeline.query.sql import trees
from pipeline.stages.understand import link_words
from pipeline.stages.work import Work
from warehouse.protocol import WarehouseError

SECONDS = 0.5  # After this the question goes on with the values that are known.
MOST_MENTIONS = 3
MOST_COLUMNS = 8
MOST_VALUES = 50
SHORTEST_STEM = 3
RECENTLY = timedelta(days=31)


async def look_up_new_values(work: Work) -> Work:
    wanted: dict[Ref, list[Mention]] = defaultdict(list)
    doubtful = list(_doubtful(work))
    if doubtful and (cue := find_cue(work.text, work.reading, work.context.knowledge)):
        doubtful = [
            (mention, columns) for mention, columns in doubtful if cue.rest[mention.start : mention.end].strip()
        ]
    for mention, columns in doubtful[:MOST_MENTIONS]:
        for column in columns[:MOST_COLUMNS]:
            wanted[column].append(mention)
    if not wanted:
        return work
    learnt: list[bool] = []
    with suppress(TimeoutError, Busy, Refused, WarehouseError):
        async with asyncio.timeout(SECONDS):
            for column, mentions in wanted.items():
                learnt.append(work.context.knowledge.values.learn(column, await _values_like(mentions, column, work)))
    return link_words(work) if any(learnt) else work


def _doubtful(work: Work) -> Iterator[tuple[Mention, Sequence[Ref]]]:
    """Each typo, part of a value and unknown word, with the columns that it may belong to."""
    reading, knowledge = work.reading, work.context.knowledge
    for at, mention in enumerate(reading):
        if not _stems(mention) or any(_is_exact(mention, hit) for hit in mention.hits):
            continue
        beside = [name.ref for other in reading[max(at - 1, 0) : at + 2] for name in other.names]
        columns = [hit.column for hit in mention.hits] or [ref for ref in beside if knowledge.values.of(ref)]
        # Nearly every message for the model has unknown words, and most of them are no names.
        if mention.kind == Kind.UNKNOWN and not columns and (not work.model or _looks_like_name(mention)):
            columns = knowledge.derived(_open_columns)
        if mention.kind in (Kind.VALUE, Kind.UNKNOWN):
            yield mention, [it for it in dict.fromkeys(columns) if knowledge.tables[it.table].kinds[it.name] == "text"]


def _is_exact(mention: Mention, hit: Hit) -> bool:
    """An ending may make another name and not another case, as in the Russian Ivanov and Ivanovo."""
    pairs = zip(words(mention.text), words(str(hit.value)), strict=False)
    is_longer_name = any(typed != own and typed.startswith(own) and lemma(typed) == typed for typed, own in pairs)
    return hit.fit == "whole" and hit.unlikeness < Likeness.TYPO and not is_longer_name


def _looks_like_name(mention: Mention) -> bool:
    return mention.text[0].isupper() or not is_word(words(mention.text)[0])


def _open_columns(knowledge: Knowledge) -> list[Ref]:
    """The dimensions that are likeliest to gain a value: those that have the most already."""
    columns = (Ref(name, column) for name, table in knowledge.tables.items() for column in table.columns)
    return sorted(filter(knowledge.values.of, columns), key=lambda column: -len(knowledge.values.of(column)))


def _stems(mention: Mention) -> list[str]:
    return [own for word in words(mention.text) if len(own := stem(word)) >= SHORTEST_STEM]


async def _values_like(mentions: Sequence[Mention], column: Ref, work: Work) -> list[str]:
    """The shortest values that hold all the stems of a mention. The gate adds the asker's row conditions."""
    key, when = ColumnKey(column), When()
    if work.context.knowledge.tables[column.table].card.period == "required":
        asked = (mention.period for mention in work.reading if mention.period)
        when = When((*asked, Period(work.context.today - RECENTLY, date.max)))
    source = work.probes.source(column.table, Frame(when=when))
    tests = [trees.all_of(Contains(key, part).sql(source) for part in _stems(mention)) for mention in mentions]
    select = source.select([key.sql(source)], [*source.in_period(), exp.or_(*filter(None, tests))])
    select = select.group_by(key.sql(source)).order_by(exp.Length(this=key.sql(source))).limit(MOST_VALUES)
    return [str(value) for (value,) in await work.probes.rows(select)]
