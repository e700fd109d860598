"""Questions to offer for a message with unknown words. Each keeps every word that was understood."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, islice, zip_longest

from rapidfuzz import fuzz

from knowledge.cards import Named
from knowledge.knowledge import Knowledge
from knowledge.morphology import lemma
from knowledge.scope import Scope
from knowledge.tables import without_copies
from pipeline.link.mentions import NOUNS, RANKING, SIGNS, Kind, Mention, Reading
from pipeline.parse import parse_text
from pipeline.parse.problems import Ambiguous, NotUnderstood, Unanswerable
from pipeline.parse.setting import say
from pipeline.query import Query, fits
from pipeline.query.wording import Words
from pipeline.turn.context import Context
from pipeline.turn.reply import Option, Synonym

MOST_OFFERS = 3
MOST_TRIED = 6
MOST_UNKNOWN = 5
NEAR_VALUE, NEAR_IN_COLUMN, NEAR_NAME = 75, 60, 70  # How alike two spellings must be, from 0 to 100.
BINDING = (*NOUNS, *SIGNS, Kind.NOT, Kind.WITHOUT, Kind.MINUS, Kind.AGAINST, Kind.SHARE, Kind.NUMBER_OF, Kind.MOST)


def offers(text: str, reading: Reading, context: Context, base: Query | None) -> Iterator[Option]:
    base = base if base and fits(base, context.knowledge) else None
    words, seen = Words(context.knowledge, context.language), set[Query]()
    for says, left_out, synonym in islice(_rewordings(text, reading, context.knowledge), MOST_TRIED):
        with suppress(NotUnderstood, Ambiguous, Unanswerable):
            query = parse_text(says, context, base).query
            if query not in seen and not (left_out and query == base) and len(seen) < MOST_OFFERS:
                seen.add(query)
                label = say("left_out", context.language, words=left_out) * bool(left_out) + words.summary(query)
                yield Option(label, says, teaches=synonym)


def _rewordings(text: str, reading: Reading, knowledge: Knowledge) -> Iterator[tuple[str, str, Synonym | None]]:
    """Each as its text, the words that it leaves out, and the synonym that picking it would teach."""
    places = [at for at, word in enumerate(reading) if word.kind == Kind.UNKNOWN]
    if not 0 < len(places) <= MOST_UNKNOWN:
        return
    runs = [[at for _, at in run] for _, run in groupby(enumerate(places), lambda pair: pair[1] - pair[0])]
    spans = [(reading[run[0]].start, reading[run[-1]].end) for run in runs]
    if all(_may_be_chatter(reading, run[0]) for run in runs):
        rest = text
        for run, (_, end) in zip(reversed(runs), reversed(spans), strict=True):
            rest = f"{rest[: reading[run[0] - 1].end if run[0] else 0]} {rest[end:]}"
        yield " ".join(rest.split()), ", ".join(text[start:end] for start, end in spans), None
    if len(runs) == 1:
        [(start, end)] = spans
        for stand_in, synonym in _stand_ins(text[start:end], reading, places[0], knowledge):
            yield text[:start] + stand_in + text[end:], "", synonym


def _may_be_chatter(reading: Reading, at: int) -> bool:
    """A word that stands where a filter or a breakdown would is never left out: the figure would be another one."""
    word, before = reading[at], reading[at - 1] if at else None
    is_apart = not before or "comma" in word.links_before
    is_name = bool(word.start) and not is_apart and word.text[0].isupper()
    is_bound = (
        before and not is_apart and (before.kind in BINDING or (before.kind == Kind.METRIC and not word.links_before))
    )
    is_placed = word.links_before & {"by", "with", "and", "destination", "origin", "of", "inside"} or (
        "preposition" in word.links_before and word.text.isascii() and "span" not in word.links_before
    )
    return not (is_name or is_bound or is_placed or "adjective" in word.traits)


def _stand_ins(said: str, reading: Reading, at: int, knowledge: Knowledge) -> Iterator[tuple[str, Synonym]]:
    """The nearest values of a column beside the word, or else the likely values and names."""
    following = [it for it in reading[at + 1 : at + 2] if not it.links_before]
    beside = [it for it in (*reading[max(at - 1, 0) : at], *following) if it.kind == Kind.DIMENSION]
    columns = [word.names[0].ref for word in beside[:1]]
    hits = [hit for ref in columns for hit in knowledge.values.nearest(said, ref, MOST_OFFERS, NEAR_IN_COLUMN)]
    for hit in hits or knowledge.values.nearest(said, limit=2, cutoff=NEAR_VALUE):
        yield str(hit.value), Synonym(said, str(hit.value), is_value=True)
    if not hits:
        yield from ((title, Synonym(said, title)) for title in _likely_names(said, reading, reading[at], knowledge))


def _likely_names(said: str, reading: Reading, word: Mention, knowledge: Knowledge) -> list[str]:
    """Figures where the message has none, and otherwise breakdowns: those spelled like the word, then the usual."""
    figures = [name for it in reading if it.kind in (Kind.METRIC, Kind.MEASURE) for name in it.names]
    every, usual = _breakdowns(knowledge.scope(figures[0].ref.table)) if figures else _metrics(knowledge)
    likeness = {it.title: max(fuzz.ratio(lemma(said.lower()), name.lower()) for name in it.names) for it in every}
    near = sorted((title for title in likeness if likeness[title] >= NEAR_NAME), key=lambda title: -likeness[title])
    if figures:  # After "by", or as in "the top 5 of something".
        is_in_place = "by" in word.links_before or any(it.kind in (*RANKING, Kind.NUMBER) for it in reading)
    else:
        is_in_place = any(it.kind == Kind.PERIOD for it in reading)
    return list(dict.fromkeys([*near, *(it.title for it in usual if is_in_place)]))


def _metrics(knowledge: Knowledge) -> tuple[Sequence[Named], Sequence[Named]]:
    """All of them, and the same with each table's first before any second."""
    cards = sorted((it.card for it in without_copies(knowledge.tables).values()), key=lambda card: -len(card.metrics))
    rows = zip_longest(*(card.metrics.values() for card in cards if card.kind == "events"))
    return [it for card in cards for it in card.metrics.values()], [it for row in rows for it in row if it]


def _breakdowns(scope: Scope) -> tuple[Sequence[Named], Sequence[Named]]:
    """All of them, and the entities with the columns that the cards prefer."""
    tables = [scope.tables[name] for name in scope.paths]
    every = [it for table in tables for it in table.columns.values() if it.role == "dimension"]
    labels = [table.columns[it.name] for table in tables for it in table.card.entities.values() if it.name]
    return every, [*labels, *(scope.tables[ref.table].columns[ref.name] for ref in scope.prefer)]
