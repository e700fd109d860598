"""Finds the words that ask for a report. The language files list them under `reports`."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import cast

from knowledge.knowledge import Knowledge
from knowledge.morphology import Token, tokens, words
from knowledge.phrases import Likeness, Phrases
from knowledge.vocabulary import vocabulary
from pipeline.briefing.report import ReportKind
from pipeline.link.mentions import Reading

Found = dict[str, set[range]]  # A phrase, and the runs of tokens where it stands.


@dataclass(frozen=True)
class Cue:
    kind: ReportKind
    traits: frozenset[str]  # The language files say what each means.
    rest: str  # The message with spaces in place of the cue, so that every other word keeps its place.


@dataclass(frozen=True)
class _Pattern:
    kind: str
    traits: frozenset[str]
    groups: tuple[frozenset[str], ...]  # One phrase of each group must be there, in any order.

    def places(self, found: Found) -> list[set[int]]:
        return [{at for phrase in group & found.keys() for run in found[phrase] for at in run} for group in self.groups]


def find_cue(text: str, reading: Reading, knowledge: Knowledge) -> Cue | None:
    """The first pattern that matches decides. `reading` tells which words are the cards' own names."""
    phrases, patterns = knowledge.derived(_patterns)
    split = tokens(text)
    found: Found = {}
    for start in range(len(split)):
        for end, phrase, _ in phrases.walk(split, start):
            found.setdefault(phrase, set()).add(range(start, end))
    matched = [it for it in patterns if all(it.places(found))]
    matched = [it for it in matched if len(it.groups) > 1 or not _is_name(it.places(found)[0], split, reading)]
    cues = sorted(
        (it for it in matched if "extra" not in it.traits), key=lambda it: ("weak" in it.traits, it.kind == "briefing")
    )
    if not cues:
        return None
    is_briefing = cues[0].kind == "briefing"
    own = [it for it in matched if (it.kind == "briefing") == is_briefing]
    taken = {at for pattern in own for places in pattern.places(found) for at in places}
    traits = cues[0].traits.union(*(it.traits for it in own if "extra" in it.traits))
    return Cue(
        cast(ReportKind, cues[0].kind), traits, blanked(text, [(split[at].start, split[at].end) for at in taken])
    )


def blanked(text: str, spans: Collection[tuple[int, int]]) -> str:
    return "".join(" " if any(start <= at < end for start, end in spans) else it for at, it in enumerate(text))


def _is_name(places: set[int], split: Sequence[Token], reading: Reading) -> bool:
    """A company may have a metric called Forecast, or a column called Summary."""
    start, end = split[min(places)].start, split[max(places)].end
    named = (it for it in reading if it.names or any(hit.fit == "whole" and not hit.unlikeness for hit in it.hits))
    return any(it.start == start and it.end == end and "loose" not in it.traits for it in named)


def _patterns(knowledge: Knowledge) -> tuple[Phrases, list[_Pattern]]:
    patterns = list(_read())
    phrases = {phrase for pattern in patterns for group in pattern.groups for phrase in group}
    return Phrases(phrases, (Likeness.FORM, Likeness.TYPO)), patterns


def _read() -> Iterator[_Pattern]:
    for label, groups in vocabulary().reports:
        kind, *traits = label.split()
        yield _Pattern(
            kind, frozenset(traits), tuple(frozenset(" ".join(words(it)) for it in group) for group in groups)
        )
