"""The cards' titles and synonyms, found by what people type."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp

from knowledge.cards import Metric, Named
from knowledge.morphology import Token, forms, grammar, head_noun, is_russian, lemmas, tokens, words
from knowledge.phrases import Likeness, Phrases
from knowledge.tables import Ref, Table, Tables, shared_sql
from knowledge.vocabulary import vocabulary

LOOSE = 4  # The unlikeness of a name that no card lists.
SHORTENED = 2  # The unlikeness of a name that is said without its small words.
ACTION_ENDINGS = (
    "ение",
    "ание",
)  # Such a Russian noun may stand for its title: "completion" for "completion of the plan".
FURTHEST_APART = 9  # Words between the two parts of one name.


class Name(NamedTuple):
    kind: str  # "table", "metric", "filter", "entity", a column's role, or "counted" for the noun in "Number of …".
    ref: Ref


class Found(NamedTuple):
    places: tuple[int, ...]  # Of its tokens.
    names: Sequence[Name]
    unlikeness: int


class Names:
    def __init__(self, tables: Tables) -> None:
        self._links = vocabulary().of_class("preposition", "with") | vocabulary().small
        self._closed = {phrase for phrase, _ in vocabulary().words} | vocabulary().calendar.keys()
        self._verbs = vocabulary().of_class("verb")
        self._conjunctions = vocabulary().of_class("and")
        self._counts = sorted(map(words, vocabulary().of_class("number_of")), key=lambda count: (-len(count), count))
        self._names: dict[str, dict[int, list[Name]]] = defaultdict(lambda: defaultdict(list))
        for table in tables.values():
            for name, thing in _things(table):
                for text in thing.names:
                    self._add(name, words(text))
                for phrase in _reworded_shares(thing):
                    self._names[" ".join(phrase)][SHORTENED].append(name)
                for phrase in self._loose_names(name, thing, lemmas(" ".join(table.card.names))):
                    self._names[" ".join(phrase)][LOOSE].append(name)
                    if name.kind == "metric" and (noun := self._counted(phrase)):
                        self._names[" ".join(noun)][LOOSE].append(Name("counted", name.ref))
        self._phrases = Phrases(self._names)

    def knows(self, word: str) -> bool:
        return min(self._phrases.like(word).values(), default=Likeness.TYPO) <= Likeness.RELATIVE

    def called(self, text: str) -> list[Name]:
        """What a whole text names."""
        split = tokens(text)
        found = (self._names.get(phrase, {}) for end, phrase, _ in self._phrases.walk(split, 0) if end == len(split))
        return [name for by_unlikeness in found for names in by_unlikeness.values() for name in names]

    def find(self, tokens: Sequence[Token]) -> list[Found]:
        found = [
            match
            for start in range(len(tokens))
            for end, phrase, unlike in self._phrases.walk(tokens, start)
            if not any("," in token.gap for token in tokens[start + 1 : end])
            for match in self._found(tuple(range(start, end)), phrase, unlike)
        ]
        heads = {match.places for match in found if any(name.kind == "metric" for name in match.names)}
        refined = [match for head in sorted(heads) for match in self._refinements(tokens, head)]
        return [*found, *refined, *self._interrupted(tokens)]

    def _add(self, name: Name, phrase: tuple[str, ...]) -> None:
        short = tuple(word for word in phrase if word not in self._links)
        for variant, unlike in {short: SHORTENED, phrase: 0}.items():
            if variant and name not in (names := self._names[" ".join(variant)][unlike]):
                names.append(name)
        if name.kind == "metric" and (noun := self._counted(phrase)):
            self._add(Name("counted", name.ref), noun)

    def _loose_names(self, name: Name, thing: Named, rows: frozenset[str]) -> Iterator[tuple[str, ...]]:
        """Its name in the warehouse; "status" for "Request status"; "closing" for "Closing date".

        # Where the table's rows are requests, also "urgent" for "Urgent request" and "rate" for "Rate of requests".
        Where the table's rows are «заявки», also «срочная» for «Срочная заявка» and «ставка» for «Ставка по заявкам».
        """
        title = words(thing.title)
        spelled = name.ref.name or name.ref.table.rpartition(".")[2]
        phrases = [words(spelled)] if name.kind in ("table", "metric", "dimension", "measure") and spelled[3:] else []
        if isinstance(thing, Metric) and title[2:] and forms(title[-1]) & rows:
            # Where the rows are repairs, "Spend on repairs" is the spend. "Revenue per client" is not the revenue.
            is_sum = thing.sql and isinstance(shared_sql(thing.sql), exp.Sum)
            if title[-2] in vocabulary().small or (is_sum and title[-2] in vocabulary().of_class("preposition")):
                phrases.append(title[:-2])
        if len(title) > 1 and (head := head_noun(title)) is not None:
            if name.kind == "time" or (name.kind in ("flag", "filter") and forms(title[head]) & rows):
                phrases.append(tuple(word for word in title if word != title[head] and word not in self._links))
            elif name.kind == "dimension" or (name.kind == "measure" and head == 0):
                phrases.append(title[head : head + 1])
            elif name.kind == "metric" and head == 0 and title[0].endswith(ACTION_ENDINGS):
                phrases.append(title[:1])
        for synonym in map(words, thing.synonyms if name.kind == "dimension" else ()):
            if synonym[1:] and is_russian(synonym[0]) and head_noun(synonym) == len(synonym) - 1:
                phrases.append(synonym[-1:])
        if name.kind == "flag":  # "Pets" for "The customer has pets".
            phrases += [
                title[at + 1 :] for at, word in enumerate(title) if at and word in vocabulary().small & self._verbs
            ]
        if len(title) == 2 and is_russian(title[0]) and "verb" in grammar(title[0]):
            phrases.append(title[::-1])
        yield from (phrase for phrase in phrases if phrase and (phrase[1:] or not forms(phrase[0]) & self._closed))

    def _counted(self, phrase: tuple[str, ...]) -> tuple[str, ...]:
        for count in self._counts:
            if len(phrase) > len(count) and all(own in forms(word) for own, word in zip(count, phrase, strict=False)):
                return phrase[len(count) :]
            if phrase[-len(count) :] == count:
                return phrase[: -len(count)]
        return ()

    def _found(self, places: tuple[int, ...], phrase: str, unlike: int) -> list[Found]:
        if unlike == Likeness.RELATIVE and len(places) == 1:
            unlike = 0  # A title may be in the plural or the singular, and neither is the closer.
        return [Found(places, names, extra + unlike) for extra, names in self._names.get(phrase, {}).items()]

    def _refinements(self, tokens: Sequence[Token], head: tuple[int, ...]) -> Iterator[Found]:
        """Longer names of metrics whose rest stands apart from a metric's name: "sales of tea in units"."""
        for start in range(max(head[0] - FURTHEST_APART, 0), min(head[-1] + FURTHEST_APART, len(tokens))):
            between = tokens[head[-1] + 1 : start + 1] if start > head[-1] else tokens[start + 1 : head[0] + 1]
            # In "from 18 tonnes", the unit belongs to the number.
            measures = start and tokens[start - 1].word.isdecimal() and not tokens[start - 1].word[3:]
            # In "the share of parts in revenue", the revenue is the whole.
            is_whole = start < head[0] and tokens[head[0] - 1].word in vocabulary().of_class("preposition")
            if start in head or measures or is_whole or any(token.word in self._conjunctions for token in between):
                continue
            order = [*head, *range(start, head[0] if start < head[0] else min(start + FURTHEST_APART, len(tokens)))]
            for end, phrase, unlike in self._phrases.walk([tokens[at]._replace(gap="") for at in order], 0):
                if end > len(head) and not any("," in token.gap for token in between):
                    yield from self._scattered(order[:end], phrase, unlike)

    def _interrupted(self, tokens: Sequence[Token]) -> Iterator[Found]:
        """Names of metrics with an attribute before their second word: "total rejected claims" has "Total claims"."""
        for start, (_, inner, rest) in enumerate(zip(tokens, tokens[1:], tokens[2:], strict=False)):
            describes = inner.word.isascii() or grammar(inner.word) & {"adjective", "participle"}
            if describes and inner.word not in self._closed and inner.gap == rest.gap == " ":
                order = [start, *range(start + 2, len(tokens))]
                for end, phrase, unlike in self._phrases.walk([tokens[at] for at in order], 0):
                    yield from self._scattered(order[:end], phrase, unlike) if end > 1 else ()

    def _scattered(self, places: Sequence[int], phrase: str, unlike: int) -> Iterator[Found]:
        for match in self._found(tuple(sorted(places)), phrase, unlike + SHORTENED):
            yield match._replace(names=[name for name in match.names if name.kind == "metric"])


def _reworded_shares(thing: Named) -> list[tuple[str, ...]]:
    """ "Percentage of cancellations" and "% of cancellations" for a metric "Share of cancellations"."""
    shares = vocabulary().quantities["share"]
    phrases = map(words, thing.names) if isinstance(thing, Metric) and thing.unit == "%" else ()
    return sorted({(share, *own[1:]) for own in phrases if own[1:] and own[0] in shares for share in shares})


def _things(table: Table) -> Iterator[tuple[Name, Named]]:
    card = table.card
    yield Name("table", Ref(card.table, "")), card
    yield from ((Name("metric", Ref(card.table, name)), metric) for name, metric in card.metrics.items())
    yield from ((Name("filter", Ref(card.table, name)), named) for name, named in card.filters.items())
    yield from ((Name("entity", Ref(card.table, name)), entity) for name, entity in card.entities.items())
    yield from ((Name(column.role, Ref(card.table, name)), column) for name, column in table.columns.items())
