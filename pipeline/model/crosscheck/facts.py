"""What a query says, in terms that a message can be held against. Raw SQL comes down to the same terms."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from typing import Literal, NamedTuple

from sqlglot import exp

from knowledge.knowledge import Knowledge
from knowledge.period import Period
from knowledge.scope import find_column
from knowledge.spellings import folded
from knowledge.tables import Ref, shared_sql
from pipeline.query import (
    Across,
    Among,
    At,
    Back,
    Band,
    Bound,
    CalendarKey,
    ColumnKey,
    Condition,
    Contains,
    Detail,
    During,
    FilterKey,
    Holds,
    In,
    Key,
    Measure,
    Moving,
    Node,
    Query,
    Running,
    Threshold,
    Top,
    Total,
    Values,
    Versus,
    When,
)  # fmt: skip
from pipeline.query.check import all_reads
from pipeline.query.normal import normalised

# A column stands here as its `same_as`, so that it is one thing in every table.
Things = frozenset[str]
Feature = Literal["ranks", "cuts", "compares", "divides", "averages", "tests", "accumulates", "counts", "absence"]


class Test(NamedTuple):
    """A condition on some columns. A flag has no value, and a pattern's has % for any text."""

    things: Things
    value: str | None
    negated: bool | None  # None where it cannot be told.


class Ranking(NamedTuple):
    descending: bool
    measure: Measure | None = None  # Where the rows are ranked by a plain measure.
    by_change: bool = False


@dataclass(frozen=True)
class Facts:
    measures: frozenset[Measure] = frozenset()  # Raw SQL has none, and no keys or features either.
    tables: frozenset[str] = frozenset()
    things: Things = frozenset()  # Every column that is read, for whatever purpose.
    keys: frozenset[Key] = frozenset()
    tests: frozenset[Test] = frozenset()
    stated_periods: frozenset[Period] = frozenset()
    periods: frozenset[Period] = frozenset()  # With those that moves back in time lead to.
    backs: frozenset[Back] = frozenset()
    numbers: frozenset[float] = frozenset()
    comparisons: frozenset[tuple[str, float | None]] = frozenset()  # An operator, and any number on its right.
    rankings: frozenset[Ranking] = frozenset()
    features: frozenset[Feature] = frozenset()
    reads_balance: bool = False
    looks_back: bool = False  # A series may read more days than it shows.
    reads_all_time: bool = False
    has_unread_dates: bool = False
    is_raw: bool = False

    def __or__(self, other: "Facts") -> "Facts":
        return Facts(**{field.name: getattr(self, field.name) | getattr(other, field.name) for field in fields(self)})


def facts_of(query: Query, knowledge: Knowledge) -> Facts:
    """The query must have passed `check`."""
    reads = list(all_reads(normalised(query, knowledge), knowledge))
    measures = frozenset(query.find_all(Measure))
    columns = [ref for measure in measures for ref in measure.columns(knowledge)]
    columns += [detail.ref for detail in query.find_all(Detail)]
    columns += [when.column for when in query.find_all(When) if when.column]
    dated = (node for node in query.find_all(Node) if isinstance(node, When | In | During))
    stated = frozenset(Period(it.first, it.last) for node in dated for it in node.periods)
    comparisons: set[tuple[str, float | None]] = {(it.operator, it.number) for it in query.find_all(Bound)}
    comparisons |= {(it.operator, None if isinstance(it.limit, Node) else it.limit) for it in query.find_all(Threshold)}
    return Facts(
        measures=measures,
        tables=frozenset(read.table for read in reads),
        things=things_of(columns, knowledge).union(*(key_things(key, knowledge) for key in query.find_all(Key))),
        keys=frozenset((*query.by, *(unit for across in query.find_all(Across) for unit in across.units))),
        tests=frozenset(test for condition in query.find_all(Condition) for test in _tests(condition, knowledge)),
        stated_periods=stated,
        periods=stated | {Period(it.first, it.last) for read in reads for it in read.frame.when.periods},
        backs=frozenset(query.find_all(Back)),
        numbers=frozenset(number for node in query.find_all(Node) for number in _numbers(node)),
        comparisons=frozenset(comparisons),
        rankings=frozenset(_ranking(top) for top in query.find_all(Top) if not isinstance(top.by, Key)),
        features=frozenset(feature for node in query.find_all(Node) for feature in _features(node)),
        reads_balance=any(read.is_balance(knowledge) for read in reads),
        looks_back=any(query.find_all(Moving)),
    )


def things_of(columns: Iterable[Ref], knowledge: Knowledge) -> Things:
    found = ((ref, find_column(knowledge.tables, ref)) for ref in columns)
    return frozenset(column.same_as or ".".join(ref) for ref, column in found if column)


def key_things(key: Key, knowledge: Knowledge) -> Things:
    """An entity's name and its key are one thing, and so are a card's weekend and the calendar's."""
    if isinstance(key, CalendarKey):
        return frozenset({f"@{key.part}"})
    if isinstance(key, FilterKey):
        tree = shared_sql(knowledge.tables[key.ref.table].card.filters[key.ref.name].sql)
        columns = (Ref(it.table or key.ref.table, it.name) for it in tree.find_all(exp.Column))
        return frozenset(thing for ref in columns for thing in key_things(ColumnKey(ref), knowledge))
    if not isinstance(key, ColumnKey) or not (column := find_column(knowledge.tables, key.ref)):
        return frozenset()
    if column.calendar not in (None, "date"):
        return frozenset({f"@{column.calendar}"})
    table, entity = knowledge.scope(key.ref.table).entity(key.ref) or (None, None)
    partners = [Ref(table, name) for name in (entity.key, entity.name) if name] if table and entity else []
    return things_of([key.ref, *partners], knowledge)


def value_text(value: object) -> str:
    return folded(f"{value:.15g}" if isinstance(value, float) else str(value))


def _tests(condition: Condition, knowledge: Knowledge) -> Iterator[Test]:
    things, negated = key_things(condition.key, knowledge), condition.negated
    if isinstance(condition, Holds):
        yield Test(things, None, negated)
    elif isinstance(condition, Contains):
        yield Test(things, f"%{folded(condition.text)}%", negated)
    elif isinstance(condition, Values):
        for value in condition.values:
            is_flag = isinstance(value, bool)
            if value is not None:
                yield Test(things, None if is_flag else value_text(value), negated == value if is_flag else negated)


def _numbers(node: Node) -> Iterator[float]:
    match node:
        case Top() if node.size is not None:
            yield from (node.size, *([node.skip + 1] if node.skip else []))
        case Bound():
            yield node.number
        case Moving():
            yield node.points
        case Back():
            yield node.count
        case Threshold() if isinstance(node.limit, int | float):
            yield node.limit
        case Measure(how="percentile") | Across(how="percentile"):
            yield node.percentile
        case Band():
            yield from node.cuts


def _ranking(top: Top) -> Ranking:
    by_change = isinstance(top.by, Versus) and isinstance(top.by.other, In | Back) and top.by.how != "share"
    return Ranking(top.descending, top.by if isinstance(top.by, Measure) else None, by_change)


def _features(node: Node) -> Iterator[Feature]:
    how = node.how if isinstance(node, Measure | Across | Versus) else ""
    holds: dict[Feature, object] = {
        "ranks": isinstance(node, Top) or how in ("min", "max"),
        "cuts": (isinstance(node, Top) and node.size) or how in ("min", "max"),
        "compares": isinstance(node, At | Versus),
        "divides": how in ("share", "ratio", "change"),
        "averages": isinstance(node, Moving) or (isinstance(node, Across) and how in ("avg", "percentile")),
        "tests": isinstance(node, Threshold),
        "accumulates": isinstance(node, Running | Moving),
        "counts": how in ("count", "distinct", "rows"),
        "absence": (isinstance(node, Threshold) and node.limit in (0, 1) and node.operator in ("=", "<", "<="))
        or (isinstance(node, Among | Total) and node.negated),
    }
    return (feature for feature, true in holds.items() if true)
