"""Everything that each stretch of a message could mean, with a cost that says how unlikely it is."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import Any

from knowledge.morphology import Token, base_nouns, forms, grammar, tokens, words
from knowledge.names import LOOSE, SHORTENED, Found, Name
from knowledge.phrases import Likeness, Phrases
from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import LINKS, NOUNS, Candidate, Kind, Mention
from pipeline.link.numbers import find_codes, find_numbers, find_times
from pipeline.link.periods import find_periods
from pipeline.link.rivals import weighed
from pipeline.turn.context import Context

# Mentions cost about the same, so that one long phrase beats two short ones; the differences settle a word that is
# several things. A light verb is dearer than a value, since a status may be spelled like one.
USUAL = 10
LINK_COSTS = {"by": 1, "and": 1, "preposition": 2, "with": 2, "social": 3, "filler": 11, "verb": 13, "happen": 12}
NAME_COSTS = {"metric": 8, "dimension": 9, "id": 9, "measure": 9, "time": 9, "filter": 9, "table": 12, "counted": 14}
LITERAL_COSTS = {"period": 8, "number": 11, "code": 25, "text": 5, "unknown": 1000}
WORD_COSTS = {"correction": 8, "days": 12, "unsupported": 30}
# The second senses of words: "%" likelier asks for a share, and "the chain" likelier names a column.
SECOND_SENSES = {"unit percent": 11, "these row": 11, "everywhere loosely": 13}
COSTS = {**LINK_COSTS, **NAME_COSTS, **LITERAL_COSTS, **WORD_COSTS, **SECOND_SENSES, "entity": 12}
SHORT_WORD = 3  # The cost of a filler in words of up to three letters, which is hardly ever a name.
PARTIAL = 6
SHORTEST_MISSPELT_LINK = 8
SHORTEST_CLIPPED = 3
MOST_WORDS = 80  # The words after these are not linked, and a question that has more is for the model alone.
MOST_SCATTERED = 40
PAST = re.compile("[a-z]{2}[^e]ed$")  # "Ordered" may stand for the figure "Orders", but not for the things.
QUOTES = frozenset("\"'«»“”")


def candidates(text: str, context: Context, tables: Collection[str] = ()) -> tuple[Sequence[Token], list[Candidate]]:
    """`tables` are those of the questions that the message may follow up."""
    split = [part for token in tokens(text)[:MOST_WORDS] for part in _unglued(token, context)]
    message = _Message(text, split, context)
    closed, periods = list(message.closed_words()), list(message.periods())
    named = list(message.names(closed))
    numbers = list(message.numbers())
    in_play = _in_play(named, tables, context)
    values = list(message.values(in_play, closed, named, periods, numbers))
    exact = [value for value in values if value.cost <= USUAL + 1]
    values += message.attributes(in_play, named, [*closed, *named, *periods, *exact])
    texts = message.texts(closed)
    unknown = (message.candidate("unknown", [at]) for at in range(len(message.split)))
    return message.split, weighed(text, [*unknown, *closed, *named, *values, *periods, *numbers, *texts])


@dataclass(frozen=True)
class _Message:
    text: str
    split: Sequence[Token]
    context: Context

    def candidate(
        self, kind: str, places: Sequence[int], extra: int = 0, traits: Sequence[str] = (), **fields: Any
    ) -> Candidate:
        own = [self.split[at] for at in places]
        start, end = own[0].start, own[-1].end
        scattered = len(places) <= places[-1] - places[0]
        said = " ".join(self.text[token.start : token.end] for token in own) if scattered else self.text[start:end]
        # A Russian phrase shows its grammar on the first word, an English one on the last.
        fields["traits"] = grammar(own[-1 if own[0].word.isascii() else 0].word).union(traits)
        if period := fields.get("period"):
            fields["period"] = replace(period, words=said)
        short = kind in ("filler", "verb") and all(len(token.word) <= 3 for token in own)
        cost = SHORT_WORD if short else COSTS.get(f"{kind} {fields.get('detail')}") or COSTS.get(kind, USUAL)
        mention = Mention(Kind.METRIC if kind == "counted" else Kind(kind), said, start, end, **fields)
        return Candidate(tuple(places), cost + extra, mention)

    def closed_words(self) -> Iterator[Candidate]:
        phrases, classes = _closed()
        for start, token in enumerate(self.split):
            for end, phrase, unlike in phrases.walk(self.split, start):
                if len(token.word) == 1 and phrase.split()[0] != token.word:
                    continue  # The dictionary takes a single letter for many an abbreviation.
                for kind, _, detail in (word_class.partition(" ") for word_class in classes.get(phrase, ())):
                    word = self.candidate(kind, range(start, end), unlike, detail=detail)
                    # A link is dropped in silence, so an unknown name must not pass for a misspelt one.
                    if kind in LINKS and unlike >= Likeness.TYPO and len(word.mention.text) < SHORTEST_MISSPELT_LINK:
                        continue
                    if kind in LINKS and self._is_abbreviation(start):
                        continue
                    # A correction of one word opens a clause.
                    if kind != "correction" or start == 0 or token.gap.strip(" ") or end > start + 1:
                        yield word

    def _is_abbreviation(self, at: int) -> bool:
        """The letters of "w/o" or "c/s" are no prepositions."""
        return len(self.split[at].word) == 1 and any(token.gap == "/" for token in self.split[at : at + 2])

    def names(self, closed: Sequence[Candidate]) -> Iterator[Candidate]:
        """The closest names of each kind. A noun also keeps its entity and the metrics that count it."""
        grouped: dict[tuple[tuple[int, ...], str], dict[int, list[Name]]] = defaultdict(lambda: defaultdict(list))
        for match in (*self.context.knowledge.names.find(self.split), *self._clipped_nouns()):
            is_scattered = len(match.places) <= match.places[-1] - match.places[0]
            for name in match.names if not is_scattered or len(grouped) < MOST_SCATTERED else ():
                grouped[match.places, name.kind][match.unlikeness].append(name)
        closest = {key: tuple(dict.fromkeys(names[min(names)])) for key, names in grouped.items()}
        tables = self.context.knowledge.tables
        units = {word.places: word.mention.detail for word in closed if word.mention.kind == "unit"}
        for (places, kind), names in closest.items():
            if kind == "entity" and any((places, other) in closest for other in NOUNS if other != kind):
                continue
            counted = closest.get((places, "counted"), ()) if kind in NOUNS else ()
            counted += closest.get((places, "entity"), ()) if kind in ("dimension", "id", "table", "metric") else ()
            detail = units.get(places, "") if kind in ("metric", "measure") else ""
            unlike = min(grouped[places, kind])
            traits = [*["loose"] * (unlike >= LOOSE), *["counted"] * (kind == "counted")]
            traits += ["past"] * bool(PAST.search(self.split[places[0]].word) and len(places) == 1)
            traits += [
                "plan" for it in names if kind == "metric" and tables[it.ref.table].card.metrics[it.ref.name].plan_of
            ]
            # A looser name still counts in a table that has none of the closer ones.
            looser = (name for far, own in sorted(grouped[places, kind].items()) if far > unlike for name in own)
            names += tuple(
                it
                for it in looser
                if kind == "dimension"
                and not any(self.context.knowledge.scope(it.ref.table).column(near.ref) for near in names)
            )
            yield self.candidate(kind, places, unlike, traits, names=names + counted, detail=detail)

    def _clipped_nouns(self) -> Iterator[Found]:
        """Before a number, the first letters of an entity's title stand for it: "cust #1003"."""
        knowledge = self.context.knowledge
        titles = {it.title for table in knowledge.tables.values() for it in table.card.entities.values()}
        for at, (token, number) in enumerate(pairwise(self.split)):
            if number.word.isdecimal() and number.gap.strip(" .") in ("№", "#") and len(token.word) >= SHORTEST_CLIPPED:
                clipped = (it for it in sorted(titles) if it.casefold().startswith(token.word))
                yield from (Found((at,), knowledge.names.called(title), LOOSE) for title in clipped)

    def values(
        self,
        tables: Collection[str],
        closed: Sequence[Candidate],
        named: Sequence[Candidate],
        periods: Sequence[Candidate],
        numbers: Sequence[Candidate],
    ) -> Iterator[Candidate]:
        links = {
            word.places[0]
            for word in closed
            if word.mention.kind in LINKS and word.mention.kind != "verb" and len(word.places) == 1
        }
        # An inflected word for change may start a name, and rivals.py then prefers the name.
        plain = vocabulary().of_class("change")
        others = (it for it in closed if it.mention.kind != Kind.CHANGE or it.mention.text.casefold() in plain)
        meaningful = {at for other in (*others, *named, *numbers) if len(other.places) == 1 for at in other.places}
        meaningful.update(at for at, token in enumerate(self.split) if token.word[0].isdigit() or len(token.word) < 2)
        in_phrases = {at for word in closed if word.places[1:] and word.mention.kind not in LINKS for at in word.places}
        generic = {at for at, token in enumerate(self.split) if forms(token.word) & vocabulary().generic}
        generic -= {at for other in named for at in other.places}
        for (start, end), hits in self.context.knowledge.values.find(self.split, tables).items():
            places, said = set(range(start, end)), self.text[self.split[start].start : self.split[end - 1].end]
            # Words with a meaning of their own are a value only if it is spelled so in full.
            if places <= meaningful or {start, end - 1} & links:
                hits = [hit for hit in hits if hit.fit == "whole"]
            if places <= meaningful and len(places) == 1:
                hits = [hit for hit in hits if hit.unlikeness <= Likeness.RELATIVE]
            # A word of a set phrase is a value only in that very form: "starting with" names no "Starters".
            if len(places) == 1 and places <= in_phrases:
                hits = [hit for hit in hits if hit.fit == "whole" and not hit.unlikeness]
            # A bare number needs its column. A lower-case word that also names a period is taken for the period.
            is_period = said.islower() and periods and all(set(period.places) == places for period in periods)
            if not hits or is_period or (end - start == 1 and said[0].isdigit()):
                continue
            cost = min(hit.unlikeness + (hit.fit != "whole") * (PARTIAL + USUAL * (end - start - 1)) for hit in hits)
            spans = [
                range(start, end),
                *([range(start - 1, end)] if start - 1 in generic and self._agrees(start - 1, end) else []),
                *([range(start, end + 1)] if end in generic else []),
            ]
            yield from (
                self.candidate("value", span, cost + len(span) - len(places), hits=tuple(dict.fromkeys(hits)))
                for span in spans
            )

    def attributes(
        self, tables: Collection[str], named: Sequence[Candidate], known: Sequence[Candidate]
    ) -> Iterator[Candidate]:
        """An adjective made from a value, as "Parisian" is from "Paris", names it only before a card's noun."""
        places = {noun.places[0] - 1 for noun in named if noun.mention.kind in (*NOUNS, "metric") and noun.places[0]}
        for at in sorted(places - {at for other in known for at in other.places}):
            nouns = [self.split[at]._replace(word=noun) for noun in base_nouns(self.split[at].word)]
            found = (
                hit for noun in nouns for hit in self.context.knowledge.values.find([noun], tables).get((0, 1), ())
            )
            hits = [hit for hit in found if hit.fit == "whole" and not hit.unlikeness]
            following = (name for noun in named if noun.places[0] == at + 1 for name in noun.mention.names)
            columns = {name.ref for name in following if name.kind == "dimension"}
            if columns and "singular" in grammar(self.split[at].word):
                # In the singular it names a value of that column: "the Tver region" is not the town of Tver.
                hits = [hit for hit in hits if hit.column in columns]
            if hits:
                yield self.candidate("value", [at], SHORTENED, hits=tuple(dict.fromkeys(hits)))

    def texts(self, closed: Sequence[Candidate]) -> Iterator[Candidate]:
        """What follows "contains" is taken as it is typed: one word, or all that is in quotes."""
        for start in {word.places[-1] + 1 for word in closed if word.mention.kind == Kind.CONTAINS}:
            gaps = [token.gap for token in self.split[start:]]
            ends = (start + at for at, gap in enumerate(gaps) if at and QUOTES.intersection(gap))
            if gaps and not any(word.places[0] == start and word.mention.kind in LINKS for word in closed):
                end = next(ends, len(self.split)) if QUOTES.intersection(gaps[0]) else start + 1
                yield self.candidate("text", range(start, end))

    def _agrees(self, generic: int, end: int) -> bool:
        """A plural noun belongs to a list of values ("the towns Tula and Orel"), not to one ("districts of Moscow")."""
        listed = end < len(self.split) and ("," in self.split[end].gap or len(self.split[end].word) == 1)
        return "plural" not in grammar(self.split[generic].word) or listed

    def periods(self) -> Iterator[Candidate]:
        for found in find_periods(
            self.split, self.context.today, self.context.language, self.context.knowledge.calendar
        ):
            if any(mark in token.gap for token in self.split[found.start + 1 : found.end] for mark in "?!"):
                continue
            kind = "period" if found.period else "impossible"
            traits = [*["yearless"] * found.yearless, *["length"] * found.length, *filter(None, [found.ends])]
            count = next(find_numbers(self.split[found.start : found.end], self.context.language), (0, 0, None))[2]
            places = range(found.start, found.end)
            yield self.candidate(
                kind,
                places,
                period=found.period,
                detail=found.unit,
                traits=traits,
                number=count if found.length else None,
            )

    def numbers(self) -> Iterator[Candidate]:
        for start, end, number in find_numbers(self.split, self.context.language):
            signed = ["numbered"] if self.split[start].gap.strip()[-1:] in ("№", "#") else []
            yield self.candidate("number", range(start, end), traits=signed, number=number)
        for start, end, minutes in find_times(self.split):
            yield self.candidate("clock", range(start, end), number=minutes)
        yield from (self.candidate("code", range(start, end)) for start, end in find_codes(self.split))


def _unglued(token: Token, context: Context) -> Sequence[Token]:
    """Splits a negating prefix off an unknown word: "unpaid" is "not paid" where only "paid" is known."""
    indexes = (context.knowledge.names, context.knowledge.values)
    for prefix in vocabulary().negations:
        rest, cut = token.word.removeprefix(prefix), token.start + len(prefix)
        describes = 3 < len(rest) < len(token.word) and (rest.endswith("ed") or grammar(rest) & {"adjective", "verb"})
        if (
            describes
            and any(index.knows(rest) for index in indexes)
            and not any(index.knows(token.word) for index in indexes)
        ):
            return [token._replace(word=prefix, end=cut), Token(rest, cut, token.end, "")]
    return [token]


def _in_play(named: Sequence[Candidate], following: Collection[str], context: Context) -> Collection[str]:
    """Where a metric is named, only values within its table's reach can be meant."""
    tables, names = context.knowledge.tables, [name for candidate in named for name in candidate.mention.names]
    if not any(name.kind == "metric" for name in names):
        return tables
    anchors = {name.ref.table for name in names if name.kind in ("metric", "table", "counted")}.union(following)
    return {reached for anchor in anchors & tables.keys() for reached in context.knowledge.scope(anchor).paths}


@cache
def _closed() -> tuple[Phrases, dict[str, list[str]]]:
    classes: dict[str, list[str]] = defaultdict(list)
    for phrase, kind in dict.fromkeys((" ".join(words(phrase)), kind) for phrase, kind in vocabulary().words):
        classes[phrase].append(kind)
    return Phrases(classes, (Likeness.FORM, Likeness.TYPO)), classes
