"""From a query to its SELECT."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import TypeVar

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.scope import Scope
from knowledge.tables import Ref
from pipeline.query.check import all_reads
from pipeline.query.figures.figure import Aggregate, Figure
from pipeline.query.figures.measure import Measure
from pipeline.query.frame import Frame
from pipeline.query.keys import CalendarKey, ColumnKey, Key, TimeKey, thing_of
from pipeline.query.loaded import Loaded
from pipeline.query.normal import normalised
from pipeline.query.query import Query
from pipeline.query.sql import trees
from pipeline.query.sql.level import Level
from pipeline.query.sql.rows import PRESENT, Rows, ref
from pipeline.query.sql.source import Source
from warehouse.protocol import Kind

T = TypeVar("T")


class Lowering:
    """What the SELECTs of one statement share: the names of keys and subqueries, and the WITH clause."""

    def __init__(self, knowledge: Knowledge, loaded: Loaded, query: Query | None = None) -> None:
        self.knowledge, self.loaded, self._query = knowledge, loaded, query
        self.steps: list[exp.CTE] = []
        self._numbers = count(1)
        self._keys: dict[Key, dict[str, Key]] = {}

    def statement(self, query: Query) -> exp.Select:
        """The query has been checked, normalised and aligned."""
        select = self.select(query)
        if self.steps:
            select.set("with_", exp.With(expressions=self.steps))
        return select

    def read(self, table: str, frame: Frame, figures: Collection[Aggregate], build: Callable[[Source], T]) -> T:
        """Builds a SELECT that needs only these figures and its keys, and not the rows, so a rollup may serve it."""
        return build(Source(self, table, frame))

    def select(self, query: Query) -> exp.Select:
        outputs = query.outputs(self.knowledge)
        figures = {f"figure_{at}": figure for at, figure in enumerate(outputs)}
        level = Level(self, query.frame(self.knowledge))
        rows, order = self._chosen(query, level, figures)
        values = [self.key_names([key])[0] for key in level.frame.keys] + list(figures)
        names = _distinct([*(key.name for key in level.frame.keys), *(figure.name for figure in outputs)])
        columns: list[exp.Expr] = [ref(value) for value in values]
        # Zero stands for no rows only beside something that has rows. A whole answer with none has no figures.
        if not level.frame.keys and self._are_bare_aggregates(outputs):
            rows = replace(rows, values={name: _without_zero(value) for name, value in rows.values.items()})
        elif not level.frame.keys:
            columns = [trees.only_if(trees.is_known(ref(PRESENT)), column) for column in columns]
        select = rows.output(zip(names, columns, strict=True))
        return _in_order(select, rows, order or self._usual_order(level.frame.keys, figures), query)

    def members_of(self, key: Key, query: Query, scope: Scope) -> tuple[Key, exp.Select]:
        """The values of a key in another query's rows, and the column to look for among them."""
        query = normalised(query, self.knowledge)
        own = next(it for it in query.by if thing_of(it, self.knowledge) == thing_of(key, self.knowledge))
        name, column = [pair for pair in self.key_columns(own).items() if pair[1].reaches(scope) or pair[1] == own][-1]
        rows, order = self._chosen(query, Level(self, query.frame(self.knowledge)), {})
        if query.top and query.top.size and query.top.is_plain_limit:
            listed = _in_order(rows.output([(name, ref(name))]), rows, order, query)
            alias = self.alias("listed")
            rows = Rows(exp.select().from_(listed.subquery(alias, copy=False)), {name: exp.column(name, alias)}, {})
        return key if column == own else column, rows.filtered(trees.is_known(ref(name))).output([(name, ref(name))])

    def alias(self, purpose: str) -> str:
        return f"{purpose}_{next(self._numbers)}"

    def step(self, select: exp.Query, purpose: str) -> str:
        """Names a SELECT that is read twice."""
        name = self.alias(purpose)
        self.steps.append(exp.CTE(this=select, alias=exp.TableAlias(this=exp.to_identifier(name))))
        return name

    def key_columns(self, key: Key) -> dict[str, Key]:
        """A store's name is grouped together with its id, so that two stores with one name stay two rows."""
        if key not in self._keys:
            name = f"key_{len(self._keys)}"
            identity = self._identity(key) if isinstance(key, ColumnKey) else None
            self._keys[key] = {name: key, f"{name}_id": identity} if identity else {name: key}
        return self._keys[key]

    def key_names(self, keys: Iterable[Key]) -> list[str]:
        return [name for key in keys for name in self.key_columns(key)]

    def by_label(self, keys: Iterable[Key]) -> list[exp.Ordered]:
        columns = (pair for key in keys for pair in self.key_columns(key).items())
        return [trees.ordered(self.sortable(ref(name), key.kind(self.knowledge))) for name, key in columns]

    def sortable(self, value: exp.Expr, kind: Kind) -> exp.Expr:
        """PostgreSQL sorts text by its locale, and the other engines by code point."""
        if kind != "text" or self.knowledge.dialect != "postgres":
            return value
        return exp.Collate(this=value, expression=exp.to_identifier("C", quoted=True))

    def _chosen(self, query: Query, level: Level, figures: dict[str, Figure]) -> tuple[Rows, list[exp.Ordered]]:
        rows, chosen = level.choose(figures, query.keep, query.top)
        order = [*self.by_label(query.top.per), *query.top.order(level.frame, level)] if query.top else []
        return rows.filtered(chosen), order

    def _usual_order(self, keys: Sequence[Key], figures: dict[str, Figure]) -> list[exp.Ordered]:
        """By time and other keys with an order of their own, then by the size of the first figure, then by label."""
        natural = [key for key in keys if self._has_own_order(key)]
        numbers = (name for name, figure in figures.items() if figure.kind(self.knowledge) in ("number", "integer"))
        by_size = [trees.ordered(ref(name), descending=True) for name in numbers][: len(natural) < len(keys)]
        return [*self.by_label(natural), *by_size, *self.by_label(key for key in keys if key not in natural)]

    def _has_own_order(self, key: Key) -> bool:
        if not isinstance(key, ColumnKey):
            return isinstance(key, TimeKey | CalendarKey)
        column = key.column(self.knowledge)
        return column.role == "time" or (column.role == "dimension" and key.kind(self.knowledge) == "integer")

    def _are_bare_aggregates(self, figures: Sequence[Figure]) -> bool:
        """Whether they are plain aggregates of one table, which show by themselves that there are no rows."""
        measures = [figure for figure in figures if isinstance(figure, Measure)]
        if len(measures) < len(figures) or len({measure.ref.table for measure in measures}) > 1:
            return False
        calls = (measure.tree(self.knowledge) for measure in measures)
        return all(isinstance(call, exp.AggFunc | exp.WithinGroup) and not call.find(exp.Case) for call in calls)

    def _identity(self, key: ColumnKey) -> ColumnKey | None:
        scopes = [self.knowledge.scope(table) for table in self._tables_by_key.get(key, ())]
        table, entity = next(filter(None, (scope.entity(key.ref) for scope in scopes)), (None, None))
        identity = ColumnKey(Ref(table, entity.key)) if table and entity else None
        if not identity or thing_of(identity, self.knowledge) == thing_of(key, self.knowledge):
            return None
        return identity if all(identity.reaches(scope) for scope in scopes) else None

    @cached_property
    def _tables_by_key(self) -> dict[Key, list[str]]:
        tables: dict[Key, list[str]] = {}
        for read in all_reads(self._query, self.knowledge) if self._query else ():
            for key in read.frame.keys:
                tables.setdefault(key, []).append(read.table)
        return tables


def _in_order(select: exp.Select, rows: Rows, order: Sequence[exp.Ordered], query: Query) -> exp.Select:
    places = {column.unalias(): at for at, column in reversed(list(enumerate(select.expressions, 1)))}
    values: dict[exp.Expr, bool] = {}
    for item in order:
        value = rows.resolved(item.this)
        values.setdefault(trees.number(places[value]) if value in places else value, bool(item.args.get("desc")))
    if values:
        ordered = [trees.ordered(value, descending=descending) for value, descending in values.items()]
        select.set("order", exp.Order(expressions=ordered))
    if (top := query.top) and top.size and top.is_plain_limit:
        select.limit(int(top.size), copy=False)
        return select.offset(top.skip, copy=False) if top.skip else select
    return select


def _distinct(names: Sequence[str]) -> Iterator[str]:
    uses = Counter(name.casefold() for name in names)
    return (name if uses[name.casefold()] == 1 else f"{name}_{at}" for at, name in enumerate(names))


def _without_zero(value: exp.Expr) -> exp.Expr:
    bare: exp.Expr = value.this if isinstance(value, exp.Coalesce) else value
    return bare
