"""Everything that each stretch of a message could mean, with a cost that says how unlikely it is."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from knowledge.morphology import Token, grammar, tokens, words
from knowledge.names import Found, Name
from knowledge.phrases import Likeness, Phrases
from knowledge.tables import reachable
from knowledge.vocabulary import vocabulary
from pipeline.context import Context
from pipeline.link.mentions import LINKS, Mention
from pipeline.link.numbers import find_codes, find_numbers
from pipeline.link.periods import find_periods

# Most mentions cost the same, so that one long phrase beats two short ones. Small words are cheaper than anything in
# the cards, and a light verb is dearer, since a status may be spelled like one.
MENTION = 10
COSTS = {"verb": 13, "filler": 11, "table": 13, "counted": 15, "code": 25, "number": 11, "unknown": 1000, "period": 8}
SMALL = {"preposition": 2, "with": 2, "by": 1, "and": 1, "social": 3, "correction": 8}
PARTIAL = 6


class Candidate(NamedTuple):
    places: tuple[int, ...]  # Of its tokens.
    cost: int
    mention: Mention


def candidates(text: str, context: Context, tables: Collection[str] = ()) -> tuple[Sequence[Token], list[Candidate]]:
    """`tables` are those of the question that the message may follow up."""
    split = tokens(text)

    def candidate(kind: str, places: Sequence[int], extra: int = 0, **fields: Any) -> Candidate:
        start, end = split[places[0]].start, split[places[-1]].end
        scattered = len(places) != places[-1] - places[0] + 1
        said = " ".join(text[split[at].start : split[at].end] for at in places) if scattered else text[start:end]
        head = split[places[0] if len(places) == 1 or not split[places[0]].word.isascii() else places[-1]]
        fields.setdefault("traits", grammar(head.word))
        if period := fields.get("period"):
            fields["period"] = replace(period, words=said)
        mention = Mention("metric" if kind == "counted" else kind, said, start, end, **fields)
        return Candidate(tuple(places), SMALL.get(kind, COSTS.get(kind, MENTION)) + extra, mention)

    found = [candidate("unknown", [at]) for at in range(len(split))]
    small: set[int] = set()
    units: dict[tuple[int, ...], str] = {}
    for places, word_class, unlike in _closed_words(split):
        kind, _, detail = word_class.partition(" ")
        if kind == "correction" and places[0] and not split[places[0]].gap.strip(" "):
            continue  # A correction opens a clause.
        if kind == "unit":
            units[tuple(places)] = detail
        short = kind in ("filler", "verb") and len(split[places[0]].word) <= 3
        found.append(candidate(kind, places, unlike - 8 * short, detail=detail))
        small.update(places if len(places) == 1 and kind in LINKS else ())

    named = context.knowledge.names.find(split)
    for (places, kind), (unlike, names) in _by_kind(named).items():
        found.append(candidate(kind, places, unlike - 1, names=names, detail=units.get(places, "")))

    for (start, end), hits in context.knowledge.values.find(split, _in_play(named, tables, context)).items():
        wordy = any(len(token.word) > 1 and not token.word[0].isdigit() for token in split[start:end])
        hits = [hit for hit in hits if hit.fit == "whole" or (wordy and not {start, end - 1} & small)]
        if hits and not (end - start == 1 and split[start].word[0].isdigit()):  # A bare number needs its column.
            cost = min(hit.unlikeness + (hit.fit != "whole") * (PARTIAL + MENTION * (end - start - 1)) for hit in hits)
            found.append(candidate("value", range(start, end), cost + (not wordy), hits=tuple(dict.fromkeys(hits))))

    for dated in find_periods(split, context.today, context.language):
        fields = {
            "period": dated.period,
            "detail": dated.unit,
            "traits": frozenset({"yearless"} if dated.yearless else ()),
        }
        found.append(candidate("period" if dated.period else "impossible", range(dated.start, dated.end), **fields))
    for start, end, number in find_numbers(split, context.language):
        found.append(candidate("number", range(start, end), number=number))
    return split, found + [candidate("code", range(start, end)) for start, end in find_codes(split)]


def _by_kind(named: Sequence[Found]) -> dict[tuple[tuple[int, ...], str], tuple[int, tuple[Name, ...]]]:
    """The closest names of each kind for each stretch. A noun also keeps the metrics that count it."""
    grouped: dict[tuple[tuple[int, ...], str], dict[int, list[Name]]] = defaultdict(lambda: defaultdict(list))
    for match in named:
        for name in match.names:
            grouped[match.places, name.kind][match.unlikeness].append(name)
    closest = {key: (min(names), tuple(dict.fromkeys(names[min(names)]))) for key, names in grouped.items()}
    return {
        (places, kind): (
            unlike,
            names + closest.get((places, "counted"), (0, ()))[1] * (kind in ("dimension", "id", "table")),
        )
        for (places, kind), (unlike, names) in closest.items()
    }


def _in_play(named: Sequence[Found], following: Collection[str], context: Context) -> Collection[str]:
    """Where a metric is named, only values within its table's reach can be meant."""
    tables = context.knowledge.tables
    anchors = {name.ref.table for match in named for name in match.names if name.kind == "metric"}
    if not anchors:
        return tables
    anchors.update(name.ref.table for match in named for name in match.names if name.kind in ("table", "counted"))
    return {reached for anchor in anchors.union(following) & tables.keys() for reached in reachable(tables, anchor)}


def _closed_words(split: Sequence[Token]) -> Iterator[tuple[range, str, int]]:
    phrases, classes = _closed()
    for start in range(len(split)):
        for end, phrase, unlike in phrases.walk(split, start):
            yield from ((range(start, end), kind, unlike) for kind in classes.get(phrase, ()))


@cache
def _closed() -> tuple[Phrases, dict[str, list[str]]]:
    classes: dict[str, list[str]] = defaultdict(list)
    for phrase, kind in dict.fromkeys((" ".join(words(phrase)), kind) for phrase, kind in vocabulary().words):
        classes[phrase].append(kind)
    return Phrases(classes, (Likeness.FORM, Likeness.TYPO)), classes
