"""The tables that a query may read, found by name as the engine would find them."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.tables import Table
from pipeline.gate.engines import ENGINES, Engine
from pipeline.gate.refusal import Refused

# A table node's meta may hold, under this key, the Source that it reads. Only code can put it there.
SOURCE = "source"


@dataclass(frozen=True, eq=False)
class Source:
    table: Table
    engine: Engine

    @cached_property
    def columns(self) -> Mapping[str, str]:
        """The card's name of each visible column, by its key. Stored columns come first, in the table's order."""
        place = {name: index for index, name in enumerate(self.table.stored)}
        names = sorted(self.table.columns, key=lambda name: place.get(name, len(place)))
        return {self.engine.key(name): name for name in names}

    @cached_property
    def hidden(self) -> frozenset[str]:
        return frozenset(map(self.engine.key, self.table.stored)).difference(self.columns)

    def __deepcopy__(self, memo: object) -> "Source":
        return self


Index = dict[tuple[str, ...], list[Source]]


def find_source(node: exp.Table, knowledge: Knowledge) -> Source:
    """A table may be named with or without its schema, as long as only one card fits."""
    if isinstance(given := node.meta.get(SOURCE), Source):
        return given
    engine = ENGINES[knowledge.dialect]
    found = knowledge.derived(_index).get(_path(node, engine), [])
    # The copy that a join with a role reads is the table under the copy's own alias, and has its own row limits.
    alias = engine.key(node.args["alias"].this) if node.alias else None
    copies = [source for source in found if source.table.copy_of and engine.key(source.table.alias) == alias]
    found = copies or [source for source in found if not source.table.copy_of]
    found = [source for source in found if len(source.table.node.parts) == len(node.parts)] or found
    if len(found) != 1:
        name = ".".join(part.name for part in node.parts)
        raise Refused(f"The table {name} needs its schema." if found else f"There is no table {name}.")
    return found[0]


def _index(knowledge: Knowledge) -> Index:
    engine = ENGINES[knowledge.dialect]
    index: Index = {}
    for table in knowledge.tables.values():
        source, path = Source(table, engine), _path(table.node, engine)
        if len(path) == 1 and engine.schema:
            path = (engine.schema, *path)
        for start in range(len(path)):
            index.setdefault(path[start:], []).append(source)
    return index


def _path(node: exp.Table, engine: Engine) -> tuple[str, ...]:
    return tuple(engine.key(part) if isinstance(part, exp.Identifier) else "" for part in node.parts)
