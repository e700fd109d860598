"""What the parts of a message ask for, before they are put together."""

from dataclasses import dataclass, fields
from typing import Any

from knowledge.cards import Entity
from knowledge.vocabulary import vocabulary
from pipeline.link.mentions import Kind, Mention
from pipeline.query import Condition, Figure, Key, Measure, Move

UNSAID = Mention(Kind.NUMBER, "", 0, 0)


@dataclass(frozen=True)
class Noun:
    """Something that rows are grouped by, or that is counted."""

    key: Key | None  # None for the rows of a table that has no key.
    word: Mention
    table: str = ""  # Of an entity: the table that declares it.
    entity: Entity | None = None
    is_row: bool = False  # There is one for each row of that table.
    count: Measure | None = None

    @property
    def is_event(self) -> bool:
        return bool(self.entity and self.entity.event)


@dataclass(frozen=True)
class Limit:
    number: float
    word: Mention = UNSAID
    unit: str = ""


@dataclass(frozen=True)
class Peers:
    """What a row is held against: the average of the rows, or with no `how`, the figure for all of them at once."""

    how: Mention | None = None
    noun: Noun | None = None
    everywhere: bool = False


@dataclass(frozen=True)
class Test:
    """A threshold or a bound. Where it names no figure, it is about the figure of its clause."""

    operator: Any
    limit: Limit | Peers | Mention | Move | Figure | None = None
    figure: Figure | None = None
    quantity: str = ""  # What its comparative is about, as "older" is about age.
    whole: Figure | None = None  # The limit is a percentage of this.
    is_absence: bool = False
    is_change: bool = False  # It makes sense only of a change: "by 10%".


@dataclass(frozen=True)
class Clause:
    figures: tuple[Figure, ...] = ()  # A measure column is a Detail until it is known how to total it.
    by_figures: tuple[Figure, ...] = ()  # Figures after a preposition: "by revenue", "in sales".
    acts: tuple[Figure, ...] = ()  # Figures that are said as verbs: "sold".
    objects: tuple[Figure, ...] = ()  # Figures after a verb or "with": "had a discount".
    units: tuple[Mention, ...] = ()
    summary: tuple[Mention, ...] = ()  # "On average", "the median".
    share: tuple[Mention, ...] = ()
    parts: tuple[Condition | Noun, ...] = ()  # What the share is of.
    window: tuple[Mention | Limit, ...] = ()

    subjects: tuple[Noun, ...] = ()  # What is ranked, tested or listed.
    counted: tuple[Noun, ...] = ()
    by: tuple[Noun, ...] = ()
    each: tuple[Noun, ...] = ()
    per: tuple[Noun, ...] = ()
    details: tuple[Noun, ...] = ()
    nouns: tuple[Noun, ...] = ()  # Nouns with no word to say what they are for.

    where: tuple[Condition, ...] = ()
    predicates: tuple[Condition, ...] = ()  # Conditions after a verb: "what share went through the app".
    lacking: tuple[Condition, ...] = ()  # Exclusions by "without", which may mean "that have none of".
    periods: tuple[Mention, ...] = ()
    dates: tuple[Mention, ...] = ()  # Date columns.
    baselines: tuple[Mention | Figure | Condition, ...] = ()
    tests: tuple[Test, ...] = ()
    ranks: tuple[Mention, ...] = ()
    size: tuple[Limit, ...] = ()
    skip: tuple[Mention, ...] = ()
    reach: tuple[Limit, ...] = ()

    these: tuple[Noun, ...] = ()
    removed: tuple[Condition | Noun | Figure, ...] = ()
    replaced: tuple[Any, ...] = ()
    marks: tuple[Mention, ...] = ()
    misfits: tuple[Mention, ...] = ()  # Words that belong together and mean nothing together.
    words: tuple[Mention, ...] = ()  # All of them.

    def __add__(self, other: "Clause") -> "Clause":
        return Clause(*(getattr(self, slot.name) + getattr(other, slot.name) for slot in fields(self)))

    def said(self, *kinds: Kind) -> list[Mention]:
        return [word for word in self.marks if word.kind in kinds]

    @property
    def named(self) -> tuple[Figure, ...]:
        """The figure that a ranking or a test is about comes first."""
        return tuple(dict.fromkeys((*self.by_figures, *self.figures, *self.acts)))

    @property
    def window_size(self) -> tuple[int, Any]:
        """How many points a moving average takes, and of which grain."""
        said = self.window[0]
        if isinstance(said, Limit):
            return int(said.number), said.unit
        count, days = int(said.number or 1), said.period.days if said.period else 1
        return count, {1: "day", 7: "week"}.get(days // count, "month")

    @property
    def has_rows(self) -> bool:
        return bool(self.subjects or self.counted or self.by or self.each)

    @property
    def counts_last_rows(self) -> bool:
        """Whether it is no more than "how many of them are there?"."""
        kinds = {word.kind for word in self.words} - {Kind.FURTHER, Kind.TOTAL}
        # «Сколько их» counts them, while «сколько они дают» and «сколько у них» ask for their figure.
        is_of_them = any(it.text.lower() in vocabulary().of_class("own") for it in self.said(Kind.THESE))
        return kinds == {Kind.NUMBER_OF, Kind.THESE} or (kinds == {Kind.HOW_MUCH, Kind.THESE} and is_of_them)

    @property
    def explains_change(self) -> bool:
        """In "why did sales fall", the fall is taken for granted. In "which stores fell, and why", it chooses rows."""
        return bool(self.said(Kind.WHY)) and not (self.ranks or self.subjects)

    @property
    def chooses_rows(self) -> bool:
        return bool(
            self.ranks or self.size or self.skip or self.reach or self.tests or self.said(Kind.ABC, Kind.PARETO)
        )
