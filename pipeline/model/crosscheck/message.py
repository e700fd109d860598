"""What the linker found in a message, and how far each finding can be trusted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from knowledge.morphology import words
from knowledge.phrases import Likeness
from pipeline.link.mentions import Kind, Mention, Reading
from pipeline.model.crosscheck.facts import Facts
from pipeline.turn.context import Context

CLOSE = 2  # A reading that costs no more than this over the best is as likely.
SHORT_NAME = 3  # Words.
PROSE_WORDS, PROSE_UNKNOWN = 20, 3
OPENING_QUOTES = "\"'«“"

# The classes of words that the checks rely on.
NEGATIONS = ("not", "without", "none")
EXCLUDING = (*NEGATIONS, "minus", "rather_than", "remove")
REMOVALS = (*EXCLUDING, "everywhere", "total", "anew", "back", "correction")
SIGNS = (">", ">=", "<", "<=")
DESCENDING = ("highest", "max", "descending")
ASCENDING = ("lowest", "min", "ascending")
RANKING = (*DESCENDING, *ASCENDING, "top", "best", "worst", "most", "flip", "nth", "pareto")
COMPARING = ("compare", "change", "earlier", "over")
NOUNS = ("dimension", "id", "entity", "table")
# These stand for whole constructions, which a query can say in many ways.
ANALYTIC = ("median", "running", "moving", "abc", "pareto", "meet", "own", "none", "minus", "these", "unsupported")
OF_TIME = ("grain", "every", "trend", "when", "calendar", "days", "running", "moving")


@dataclass(frozen=True)
class Message:
    text: str
    readings: Sequence[tuple[int, Reading]]
    context: Context
    last: Facts  # Of the question that it may follow up.
    earlier: Facts  # Of all the dialog's questions.

    @property
    def best(self) -> Reading:
        return self.readings[0][1]

    @cached_property
    def possible(self) -> list[Mention]:
        """Everything that any reading has."""
        found = {(it.kind, it.start, it.end, it.detail): it for _, reading in self.readings for it in reading}
        return list(found.values())

    @cached_property
    def likely(self) -> list[Mention]:
        """The best reading, without the links that are probably chance."""
        return [mention for mention in self.best if self._is_likely(mention)]

    @cached_property
    def has_unknown_words(self) -> bool:
        """Then the model may have understood something that the linker has not. So it is after raw SQL."""
        return len(self.likely) < len(self.best) or self.last.is_raw or bool(self.sure(*ANALYTIC))

    @cached_property
    def is_prose(self) -> bool:
        """A long text that the linker half knows has definitions and asides, so a word in it need not be asked for."""
        return len(words(self.text)) >= PROSE_WORDS and len(self.best) - len(self.likely) >= PROSE_UNKNOWN

    @cached_property
    def is_fragment(self) -> bool:
        """It names nothing to count, so it leans on the last question."""
        counts = ("metric", "measure", "table", "how_much", "number_of", "list", "which")
        return bool(self.last.measures) and not self.has(*counts)

    def has(self, *kinds: str) -> bool:
        return any(mention.kind in kinds for mention in self.possible)

    def sure(self, *kinds: str) -> list[Mention]:
        found = (it for it in self.likely if it.kind in kinds and not (self.is_prose and self._is_aside(it)))
        return [it for it in found if not self._is_rival(it) and not self._is_corrected(it)]

    def around(self, mention: Mention) -> list[Mention]:
        """What the same words may be in any reading, itself included."""
        return [other for other in self.possible if other.start < mention.end and mention.start < other.end]

    def covering(self, mention: Mention) -> list[Mention]:
        """Those of them that are no shorter: "May" alone is no way to read "May 2024"."""
        return [other for other in self.possible if other.start <= mention.start and mention.end <= other.end]

    def before(self, mention: Mention) -> Mention | None:
        at = self.best.index(mention)
        return self.best[at - 1] if at else None

    def is_negated(self, mention: Mention) -> bool | None:
        """None where a negation elsewhere in the message may be about it, or an unknown word beside it may be one."""
        if self._negation_of(mention):
            return None if "verb" in mention.links_before else True
        spent = [self._negation_of(it) for it in self.best if it.kind in ("value", "flag", "filter")]
        spent += [
            word for it in self.best if it.kind == "metric" and (word := self.before(it)) and word.detail == "plain"
        ]
        is_loose = any(it.kind in EXCLUDING and it not in spent for it in self.best)
        before = self.before(mention) if not mention.links_before or mention.links_before & {"origin", "of"} else None
        after = next((it for it in self.best if self.before(it) is mention and not it.links_before), None)
        return None if is_loose or any(it and it.kind == "unknown" for it in (before, after)) else False

    def _negation_of(self, mention: Mention) -> Mention | None:
        """It stands before the mention, before its column's name, or before the list that the mention is in."""
        before = self.before(mention)
        if not before:
            return None
        if before.kind in NEGATIONS:
            return before if "comma" not in mention.links_before and not self._is_rival(before) else None
        columns = {hit.column for hit in mention.hits}
        is_listed = bool(mention.links_before & {"and", "comma"}) and any(hit.column in columns for hit in before.hits)
        is_named = not mention.links_before and any(name.ref in columns for name in before.names)
        return self._negation_of(before) if is_listed or is_named else None

    def _is_aside(self, mention: Mention) -> bool:
        is_in_title = (
            (before := self.before(mention)) and before.start and before.text.istitle() and not mention.links_before
        )
        return bool(mention.names) or (mention.kind == "value" and bool(is_in_title or not self._is_name(mention)))

    def _is_name(self, mention: Mention) -> bool:
        """It is in quotes, or has a capital letter in the middle of a sentence."""
        opening = self.text[: mention.start].rstrip(" ")
        is_capital = mention.text[0].isupper() and opening[-1:] not in ".!?\n"
        return is_capital or (bool(opening) and opening[-1] in OPENING_QUOTES)

    def _is_corrected(self, mention: Mention) -> bool:
        """As April is in "for April, oops, May"."""
        kinds = [it.kind for it in self.best[self.best.index(mention) + 1 :]]
        return Kind.CORRECTION in kinds and mention.kind in kinds[kinds.index(Kind.CORRECTION) :]

    def _is_rival(self, mention: Mention) -> bool:
        """Whether an equally likely reading takes its words for something of another kind."""
        close = (reading for cost, reading in self.readings if cost <= self.readings[0][0] + CLOSE)
        same = {mention.kind} if not mention.names else {"metric", "measure", "filter", "flag", "time", *NOUNS}
        return not all(
            any(it.kind in same and it.start < mention.end and mention.start < it.end for it in reading)
            for reading in close
        )

    def _is_likely(self, mention: Mention) -> bool:
        if mention.kind == "value":
            return any(self._fitting(mention))
        if mention.period and any(other.kind == "number" for other in self.around(mention)):
            # In "over 2000 roubles" the number is an amount and not a year.
            before, after = self.before(mention), self.best[self.best.index(mention) + 1 :][:1]
            is_bound = mention.text.isdecimal() and before and before.kind in SIGNS and before.detail
            return not (is_bound or any(word.kind == "unit" and not word.links_before for word in after))
        return mention.kind not in ("unknown", "impossible")

    def _fitting(self, mention: Mention) -> Iterator[bool]:
        """Nearly any word is somewhere in some stored text, so a loose match must also be written as a name."""
        is_name, said = self._is_name(mention), words(mention.text)
        is_common = "adjective" in mention.traits or len(said[0]) <= 2  # "Lower", or "for removal".
        for hit in mention.hits if len(mention.text) > 1 else ():
            own = words(str(hit.value))
            if hit.fit == "whole" and (len(said) >= len(own) or hit.unlikeness <= Likeness.RELATIVE):
                yield is_name or (hit.unlikeness <= Likeness.DERIVED and not (said[1:] and len(said[0]) <= 2))
            else:
                is_start = hit.fit != "part" and own[: len(said)] == said and not is_common
                yield len(own) <= SHORT_NAME and (is_name or is_start)


def read_message(
    text: str, readings: Sequence[tuple[int, Reading]], context: Context, dialog: Sequence[Facts] = ()
) -> Message:
    """`dialog` has the facts of the earlier questions, ending with the one that the message may follow up."""
    earlier = Facts()
    for facts in dialog:
        earlier |= facts
    return Message(text, readings, context, dialog[-1] if dialog else Facts(), earlier)
