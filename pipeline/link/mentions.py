"""What a stretch of a message was found to mean."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from knowledge.morphology import lemmas
from knowledge.names import Name
from knowledge.period import Period
from knowledge.values import Hit
from knowledge.vocabulary import vocabulary


class Kind(StrEnum):
    # Names in the cards. A column's kind is its role.
    TABLE, METRIC, FILTER, ENTITY = "table", "metric", "filter", "entity"
    DIMENSION, FLAG, MEASURE, TIME, ID = "dimension", "flag", "measure", "time", "id"
    # Literals. An impossible one is a date that cannot be.
    VALUE, PERIOD, IMPOSSIBLE, CLOCK = "value", "period", "impossible", "clock"
    NUMBER, CODE, TEXT, UNKNOWN = "number", "code", "text", "unknown"
    # The rest are the word classes of knowledge/languages/.
    FILLER, SOCIAL, VERB, HAPPEN = "filler", "social", "verb", "happen"
    PREPOSITION, WITH, BY, AND = "preposition", "with", "by", "and"
    HOW_MUCH, NUMBER_OF, SUM, OVERALL, AMOUNT, TOTAL = "how_much", "number_of", "sum", "overall", "amount", "total"
    AVG, MEDIAN, MAX, MIN, SHARE, OF_TOTAL = "avg", "median", "max", "min", "share", "of_total"
    PERCENTILE, OCCASIONS, ACTUAL, COMPLETION = "percentile", "occasions", "actual", "completion"
    RATIO, SIGNED = "ratio", "signed"
    RUNNING, MOVING, ABC, PARETO = "running", "moving", "abc", "pareto"
    LIST, NAME, WHICH, WHO, WHEN = "list", "name", "which", "who", "when"
    TREND, NOW, AS_OF, CODE_SIGN = "trend", "now", "as_of", "code_sign"
    NOT, MINUS, WITHOUT, NONE, CONTAINS = "not", "minus", "without", "none", "contains"
    ABOVE, AT_LEAST, BELOW, AT_MOST, EQUAL = ">", ">=", "<", "<=", "="
    INCLUSIVE, OR_MORE, OR_LESS, MEET, OWN = "inclusive", "or_more", "or_less", "meet", "own"
    TOP, HIGHEST, LOWEST, BEST, WORST, MOST = "top", "highest", "lowest", "best", "worst", "most"
    DESCENDING, ASCENDING, FLIP = "descending", "ascending", "flip"
    COMPARE, AGAINST, CHANGE, EARLIER, OVER = "compare", "against", "change", "earlier", "over"
    RELATIVE, NTH, WHY = "relative", "nth", "why"
    FURTHER, SAME, THESE, ADD, ONLY, REMOVE = "further", "same", "these", "add", "only", "remove"
    EVERYWHERE, CORRECTION, RATHER_THAN, ANEW, BACK = "everywhere", "correction", "rather_than", "anew", "back"
    FIRST_QUESTION, PREVIOUS_QUESTION, YES, MY, DEFINE = "first_question", "previous_question", "yes", "my", "define"
    UNSUPPORTED, WRITE, OVERRIDE, FORM = "unsupported", "write", "override", "form"
    GRAIN, EVERY, CALENDAR, DAYS, UNIT = "grain", "every", "calendar", "days", "unit"


# Words that only join mentions. They are folded into the `links_before` of the mention after them.
LINKS = frozenset({Kind.FILLER, Kind.SOCIAL, Kind.VERB, Kind.PREPOSITION, Kind.WITH, Kind.BY, Kind.AND})
NOUNS = (Kind.DIMENSION, Kind.ID, Kind.TABLE, Kind.ENTITY)
RANKING = (Kind.TOP, Kind.HIGHEST, Kind.LOWEST, Kind.BEST, Kind.WORST, Kind.MOST, Kind.MAX, Kind.MIN)
SIGNS = (Kind.ABOVE, Kind.AT_LEAST, Kind.BELOW, Kind.AT_MOST)


@dataclass(frozen=True, eq=False)
class Mention:
    kind: Kind
    text: str
    start: int  # Offsets in the message.
    end: int
    names: tuple[Name, ...] = ()  # What it may name in the cards.
    hits: tuple[Hit, ...] = ()  # The stored values that it may be.
    period: Period | None = None
    number: float | None = None
    detail: str = ""  # The subclass of its word: which grain, form or unit. Of a period such as "last month", its unit.
    traits: frozenset[str] = frozenset()  # Its grammar; also "yearless", "length", "loose", "counted" and "numbered".
    links_before: frozenset[str] = frozenset()  # The classes and subclasses of the links before it, and "comma".

    @property
    def ordinal(self) -> int:
        """2 for "the second"."""
        return max(vocabulary().ordinals.get(form, 1) for form in lemmas(self.text))

    @property
    def names_quantity(self) -> bool:
        """Whether it is a superlative with a figure of its own, such as "cheapest"."""
        return self.kind in (Kind.HIGHEST, Kind.LOWEST) and self.detail not in ("", "fast", "many")


class Candidate(NamedTuple):
    """A mention that may be in a message. The cost says how unlikely it is."""

    places: tuple[int, ...]  # Of its tokens.
    cost: int
    mention: Mention


Reading = tuple[Mention, ...]
