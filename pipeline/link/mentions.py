"""What a stretch of a message was found to mean."""

from dataclasses import dataclass
from typing import NamedTuple

from knowledge.names import Name
from knowledge.values import Hit
from pipeline.period import Period

# Words that only join mentions. They are folded into the `lead` of the mention after them.
LINKS = frozenset({"filler", "social", "verb", "preposition", "with", "by", "and"})
NOUNS = ("dimension", "id", "table")
RANKING = ("top", "highest", "lowest", "best", "worst", "most", "max", "min")
SORTING = ("descending", "ascending")


@dataclass(frozen=True, eq=False)
class Mention:
    # "metric", "filter", "table", a column's role, "value", "period", "impossible" (a date), "number", "code",
    # "unknown", or the class of a word from the language file, such as "not" or "grain".
    kind: str
    text: str
    start: int  # Offsets in the message.
    end: int
    names: tuple[Name, ...] = ()  # What it may name in the cards.
    hits: tuple[Hit, ...] = ()  # The stored values that it may be.
    period: Period | None = None
    number: float | None = None
    detail: str = ""  # Which grain, form or unit. Of a period such as "last month", its unit.
    traits: frozenset[str] = frozenset()  # Its grammar; also "yearless", "length", "loose" and "counted".
    lead: frozenset[str] = frozenset()  # The classes of the links before it, and "comma".


class Candidate(NamedTuple):
    """A mention that may be in a message. The cost says how unlikely it is."""

    places: tuple[int, ...]  # Of its tokens.
    cost: int
    mention: Mention


Reading = tuple[Mention, ...]
