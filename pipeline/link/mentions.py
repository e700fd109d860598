"""What a stretch of a message was found to mean."""

from dataclasses import dataclass

from knowledge.names import Name
from knowledge.values import Hit
from pipeline.period import Period


@dataclass(frozen=True)
class Mention:
    # "metric", "filter", "table", a column's role, "value", "period", "number", "unknown",
    # or the class of a word from the language file, such as "by" or "not".
    kind: str
    text: str
    start: int  # Offsets in the message.
    end: int
    names: tuple[Name, ...] = ()  # What it may name in the cards.
    hits: tuple[Hit, ...] = ()  # The stored values that it may be.
    period: Period | None = None
    number: float | None = None
