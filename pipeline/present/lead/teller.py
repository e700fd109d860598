"""The words that every kind of lead is put together from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pipeline.language.formats import number
from pipeline.language.inflection import is_plural
from pipeline.present.cells import shorten
from pipeline.present.shape import Shape
from pipeline.present.subject import Subject
from pipeline.query import Figure
from warehouse.protocol import Row

LONGEST_LABEL = 60
NAMED = 3  # How many rows a sentence names.


@dataclass(frozen=True)
class Teller:
    shape: Shape
    listed: bool  # The rows follow as text.

    @cached_property
    def subject(self) -> Subject:
        return Subject(self.shape.plan, self.shape.words)

    @cached_property
    def scope(self) -> str:
        return self.subject.scope()

    @property
    def units(self) -> str:
        return self.subject.units(self.shape.query.by)

    @property
    def tests(self) -> str:
        return self.shape.words.tests(self.shape.query.keep)

    def say(self, key: str, /, **fields: object) -> str:
        return self.subject.opening(key, **fields)

    def name(self, column: int) -> str:
        heading = self.shape.headings[column]
        return self.subject.name(heading.node) if isinstance(heading.node, Figure) else heading.title

    def noun(self, column: int) -> str:
        """ "The highest customers" are not meant, but their number."""
        name = self.name(column)
        is_count = not self.shape.headings[column].unit and is_plural(name)
        return self.subject.say("number_of", name=name) if is_count else self.subject.noun(name)

    def count(self, count: int) -> str:
        return number(count, "", self.shape.language)

    def label(self, row: Row, columns: Sequence[int] | None = None) -> str:
        return shorten(self.shape.name(row, columns or self.shape.keys or None), LONGEST_LABEL)

    def named(self, label: str, row: Row, column: int) -> str:
        return self.subject.say("named", label=label, value=self.shape.text(row, column))

    def some(self, names: Sequence[str], total: int) -> str:
        """The first few of so many."""
        text, rest = ", ".join(names), total - len(names)
        return self.subject.say("and_more", names=text, number=self.count(rest)) if rest else text
