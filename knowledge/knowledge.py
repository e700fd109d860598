"""Everything that one role knows: the value that the pipeline is handed."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

from knowledge.calendar import Calendar, calendar_of
from knowledge.cards import Example
from knowledge.names import Names
from knowledge.scope import Scope
from knowledge.tables import Tables
from knowledge.values import ValueIndex

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Knowledge:
    """Holds nothing beyond the role's rights. Compared by identity, so that it can key a cache."""

    dialect: str
    tables: Tables
    names: Names
    values: ValueIndex
    examples: tuple[Example, ...]  # The cards' and the approved ones, in PostgreSQL's spelling.
    version: str  # The same in every process for the same cards, examples, data stamp and rights.
    restricted: bool = False  # The role sees only some of the rows.
    _scopes: dict[str, Scope] = field(default_factory=dict, init=False, repr=False)
    _derived: dict[object, Any] = field(default_factory=dict, init=False, repr=False)

    def derived(self, build: Callable[["Knowledge"], T]) -> T:
        """What a function makes of this knowledge. It is built once, and dropped with the knowledge on a reload."""
        if build not in self._derived:
            self._derived[build] = build(self)
        built: T = self._derived[build]
        return built

    def scope(self, table: str) -> Scope:
        if table not in self._scopes:
            self._scopes[table] = Scope(self.tables, table)
        return self._scopes[table]

    @cached_property
    def calendar(self) -> Calendar:
        return calendar_of(table.card for table in self.tables.values())
