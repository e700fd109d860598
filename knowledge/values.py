"""The real values of every dimension, found by what people type."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import chain, filterfalse, islice
from typing import Literal, NamedTuple

from rapidfuzz import fuzz, process

from knowledge.cards import Column, Scalar
from knowledge.fuzzy import SCANNED, Fuzzy
from knowledge.morphology import Token, lemmas, words
from knowledge.phrases import Likeness, Phrases
from knowledge.tables import Ref, Tables
from knowledge.vocabulary import vocabulary

Fit = Literal["whole", "start", "part"]
LONGEST_PART = 6  # Words.
MOST_PARTS = 12  # For each column: enough to fill a clarification.
CACHED_WORDS = 200_000
SHORTENED = 2  # The unlikeness of a value that is said without its generic word, or in one word.


class Hit(NamedTuple):
    column: Ref
    value: Scalar
    fit: Fit  # How much of the value the words cover.
    unlikeness: int = 0


class ValueIndex:
    def __init__(self, tables: Tables, values: Mapping[Ref, Mapping[Scalar, int]]) -> None:
        self._tables, self._values = tables, dict(values)
        self._late: ValueIndex | None = None  # Values that were loaded after the scan.
        # A phrase leads to the number of a value in these two lists, or to `~number` if it shortens the value.
        # An object for each phrase would keep the garbage collector busy, and add 200 MB to a million values.
        self._numbered: list[Scalar] = []
        self._columns: list[Ref] = []
        self._first: dict[str, int] = {}
        self._others: dict[str, list[int]] = defaultdict(list)
        self._holding: dict[str, dict[Ref, list[str]]] = defaultdict(dict)
        for ref, counts in values.items():
            self._add(ref, tables[ref.table].columns[ref.name], counts)
        self._first.pop("", None)
        self._phrases = Phrases(self._first)
        self._fuzzy = Fuzzy(self._phrases.sorted)

    def of(self, column: Ref) -> Mapping[Scalar, int]:
        """A column's values, each with the number of its rows."""
        return self._values.get(column, {})

    def learn(self, column: Ref, values: Iterable[Scalar]) -> bool:
        """Takes in values that the scan did not see, and says whether there were any. Their rows are not counted."""
        if not (new := {value: 1 for value in values if value not in self.of(column)}):
            return False
        late = self._late._values if self._late else {}
        self._late = ValueIndex(self._tables, {**late, column: {**late.get(column, {}), **new}})
        self._values[column] = {**self.of(column), **new}
        return True

    def knows(self, word: str) -> bool:
        is_close = min(self._phrases.like(word).values(), default=Likeness.TYPO) <= Likeness.RELATIVE
        return is_close or bool(self._late and self._late.knows(word))

    def find(self, tokens: Sequence[Token], tables: Container[str]) -> dict[tuple[int, int], list[Hit]]:
        """For each run of tokens, as its start and end, the values in these tables that it may be."""
        places = [at for at, token in enumerate(tokens) if token.word != "%"]
        kept = [tokens[at] for at in places]
        found: dict[tuple[int, int], list[Hit]] = defaultdict(list)
        for start in range(len(kept)):
            for end, hit in chain(self._wholes(kept, start, tables), self._parts(kept, start, tables)):
                # A comma makes a list, unless the value has one itself.
                listed = any("," in token.gap for token in kept[start + 1 : end]) and "," not in str(hit.value)
                if not listed:
                    with_sign = "%" in str(hit.value) and places[end - 1] + 1 not in (*places, len(tokens))
                    found[places[start], places[end - 1] + 1 + with_sign].append(hit)
        for run, late in self._late.find(tokens, tables).items() if self._late else ():
            hits = [*found[run], *late]  # A word that one index knows is no typo for a word in the other.
            found[run] = [hit for hit in hits if hit.unlikeness < Likeness.TYPO] or hits
        return found

    def nearest(self, text: str, column: Ref | None = None, limit: int = 3, cutoff: float = 0) -> list[Hit]:
        """The values that are spelled most like a text, best first. The cutoff is a similarity from 0 to 100."""
        if column and len(self.of(column)) <= SCANNED:
            values = list(self.of(column))
            ranked = process.extract(
                text, map(str, values), scorer=fuzz.WRatio, processor=_phrase, limit=limit, score_cutoff=cutoff
            )
            return [Hit(column, values[at], "part") for _, _, at in ranked]
        phrases = self._fuzzy.nearest(_phrase(text), limit * 10 if column else limit, cutoff)
        hits = (hit for phrase in phrases for hit in self._hits(phrase) if column in (None, hit.column))
        distinct: dict[Scalar, Hit] = {}
        for hit in hits:
            distinct.setdefault(hit.value, hit._replace(fit="part"))
        return list(distinct.values())[:limit]

    def _add(self, ref: Ref, column: Column, counts: Mapping[Scalar, int]) -> None:
        generic = frozenset(vocabulary().generic | lemmas(column.title))
        aliases = {str(value): said for value, said in column.aliases.items()}
        holding: dict[str, list[str]] = defaultdict(list)
        normalised = lru_cache(maxsize=CACHED_WORDS)(_phrase)  # A million values are made of far fewer words.
        commonest_first, start = sorted(counts, key=counts.__getitem__, reverse=True), len(self._numbered)
        self._numbered += commonest_first
        self._columns += [ref] * len(counts)
        for number, value in enumerate(commonest_first, start):
            text = str(value)
            own = " ".join(map(normalised, text.split())).split()
            phrase = " ".join(own)
            self._put(phrase, number)
            if len(own) > 1:
                for word in set(own):
                    holding[word].append(phrase)
                proper = " ".join(filterfalse(generic.__contains__, own))
                if proper and proper != phrase:
                    self._put(proper, ~number)
                if len(own) == 2 or " " not in text:
                    self._put("".join(own), ~number)
            for alias in aliases.get(text, ()):
                self._put(_phrase(alias), number)
        for word, phrases in holding.items():
            self._holding[word][ref] = phrases

    def _put(self, phrase: str, number: int) -> None:
        if phrase in self._first:
            self._others[phrase].append(number)
        else:
            self._first[phrase] = number

    def _hits(self, phrase: str) -> Sequence[Hit]:
        numbers = (self._first[phrase], *self._others.get(phrase, ())) if phrase in self._first else ()
        entries = ((number, 0) if number >= 0 else (~number, SHORTENED) for number in numbers)
        return [Hit(self._columns[at], self._numbered[at], "whole", unlikeness) for at, unlikeness in entries]

    def _wholes(self, tokens: Sequence[Token], start: int, tables: Container[str]) -> Iterator[tuple[int, Hit]]:
        for end, phrase, unlike in self._phrases.walk(tokens, start):
            for hit in self._hits(phrase):
                if hit.column.table in tables:
                    yield end, hit._replace(unlikeness=hit.unlikeness + unlike)

    def _parts(self, tokens: Sequence[Token], start: int, tables: Container[str]) -> Iterator[tuple[int, Hit]]:
        """Values that hold every word of a run, and more."""
        typed: list[Mapping[str, int]] = []
        for end, token in enumerate(tokens[start : start + LONGEST_PART], start + 1):
            typed.append(self._phrases.like(token.word))
            hits = list(self._holding_all(typed, tables))
            if not hits or (end > start + 1 and "\n" in token.gap):
                return
            yield from ((end, hit) for hit in hits)

    def _holding_all(self, typed: Sequence[Mapping[str, int]], tables: Container[str]) -> Iterator[Hit]:
        def holders(variants: Iterable[str]) -> list[tuple[Ref, list[str]]]:
            return [
                pair for word in variants for pair in self._holding.get(word, {}).items() if pair[0].table in tables
            ]

        for column, phrases in min(map(holders, typed), key=lambda pairs: sum(len(held) for _, held in pairs)):
            fitting = (
                phrase for phrase in phrases if all(not like.keys().isdisjoint(phrase.split()) for like in typed)
            )
            for phrase in islice(fitting, MOST_PARTS):
                own = phrase.split()
                fit: Fit = "start" if all(word in like for word, like in zip(own, typed, strict=False)) else "part"
                unlike = sum(min(like[word] for word in own if word in like) for like in typed)
                if fit == "part" and len(own) == len(typed):  # "Anna Smith" for "Smith Anna".
                    fit, unlike = "whole", unlike + SHORTENED
                yield from (Hit(column, hit.value, fit, unlike) for hit in self._hits(phrase) if hit.column == column)


def _phrase(text: str) -> str:
    return " ".join(word for word in words(text) if word != "%")
