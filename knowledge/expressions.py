"""The SQL that a card may hold, and the names in it."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from difflib import get_close_matches

from sqlglot import exp
from sqlglot.errors import ParseError, SqlglotError

from knowledge.cards import Card, CardError
from knowledge.tables import Ref, card_sql

_ARITHMETIC = (exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Neg, exp.Paren, exp.Column, exp.Identifier)


class Invalid(ValueError):
    """The cause of a card's fault. Whoever catches it adds the file and the key."""


@contextmanager
def blame(card: Card, key: str) -> Iterator[None]:
    try:
        yield
    except Invalid as cause:
        raise CardError(card.file, key, str(cause)) from None


def match(name: str, names: Collection[str]) -> str | None:
    """The one of `names` that is meant: the same, or the only one that differs just in letter case."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.casefold()]
    return alike[0] if len(alike) == 1 else None


def pick(name: str, names: Collection[str], what: str) -> str:
    if found := match(name, names):
        return found
    near = get_close_matches(name, names, n=1)
    raise Invalid(f"{name} is not {what}" + (f"; did you mean {near[0]}?" if near else ""))


def table_node(name: str) -> exp.Table:
    """A card's `table` with every part quoted. A part that holds a dot is written in double quotes."""
    try:
        parts = [part.name for part in exp.to_table(name, dialect="postgres").parts] if '"' in name else name.split(".")
    except (SqlglotError, ValueError):
        parts = []
    if not 1 <= len(parts) <= 3 or not all(parts):
        raise Invalid(f"{name} is not a table's name: write table, schema.table or catalog.schema.table")
    name, schema, catalog, *_ = *reversed(parts), "", ""
    return exp.table_(name, schema or None, catalog or None, quoted=True)


def card_named(parts: list[str], cards: Collection[str]) -> str | None:
    """The card that a dotted name means. The schema may be left out while only one card fits."""
    tails = {name: [part.name for part in table_node(name).parts][-len(parts) :] for name in cards}
    fits = [name for name, tail in tails.items() if ".".join(tail).casefold() == ".".join(parts).casefold()]
    return match(".".join(parts), cards) or (fits[0] if len(fits) == 1 else None)


def parse(text: str) -> exp.Expr:
    try:
        tree = card_sql(text)
    except ParseError as error:
        near = error.errors[0].get("highlight") if error.errors else None
        raise Invalid("the SQL does not parse" + (f" near {near!r}" if near else "")) from None
    except (SqlglotError, RecursionError):
        raise Invalid("the SQL does not parse; look for an unclosed quote or bracket") from None
    return tree


def query(text: str) -> exp.Query:
    if not isinstance(tree := parse(text), exp.Query):
        raise Invalid("should be one SELECT")
    return tree


def row_expression(text: str) -> exp.Expr:
    """A value or a condition of one row."""
    tree = _expression(text)
    if any(isinstance(node, exp.AggFunc) for node in _own_nodes(tree)):
        raise Invalid("should be about one row, with no aggregate")
    return tree


def aggregate(text: str) -> exp.Expr:
    tree = _expression(text)
    if not any(isinstance(node, exp.AggFunc) for node in _own_nodes(tree)):
        raise Invalid("should be an aggregate, such as SUM(...) or COUNT(*)")
    for node in _own_nodes(tree):
        if isinstance(node, exp.Column) and not node.find_ancestor(exp.AggFunc, exp.Filter, exp.WithinGroup):
            raise Invalid(f"{node.name} stands outside the aggregate")
        if isinstance(node, exp.AggFunc) and node.find_ancestor(exp.AggFunc):
            raise Invalid("one aggregate stands inside another")
    return tree


def formula(text: str) -> exp.Expr:
    tree = parse(text)
    if not tree.find(exp.Column) or not all(isinstance(node, _ARITHMETIC) or node.is_number for node in tree.walk()):
        raise Invalid("should hold only metrics, numbers, brackets and + - * /")
    return tree


def respell(tree: exp.Expr, own: str, find: Callable[[list[str], str], Ref]) -> str:
    """The SQL with each name as `find(qualifier, name)` gives it: quoted, and qualified only if another card's."""
    for node in list(_own_nodes(tree)):
        if isinstance(node, exp.Column):
            ref = find([part.name for part in node.parts[:-1]], node.name)
            node.args.clear()
            node.set("this", exp.to_identifier(ref.name, quoted=True))
            node.set("table", None if ref.table == own else exp.to_identifier(ref.table, quoted=True))
    return tree.sql("postgres", comments=False)


def cards_read(tree: exp.Query, cards: Mapping[str, Card]) -> set[str]:
    """The cards that a query reads. Invalid if it names a table or a column that they do not show."""
    steps = {cte.alias.casefold() for cte in tree.find_all(exp.CTE)}
    read = set()
    for table in tree.find_all(exp.Table):
        if name := card_named([part.name for part in table.parts], cards):
            read.add(name)
        elif table.name and table.name.casefold() not in steps:
            raise Invalid(f"{exp.table_name(table)} has no card")
    shown = {column.casefold() for name in read for column in cards[name].visible}
    for alias in tree.find_all(exp.TableAlias):
        shown |= {name.casefold() for name in (alias.name, *(column.name for column in alias.columns))}
    labels = list(tree.find_all(exp.Alias))
    for column in tree.find_all(exp.Column):
        # In `SUM(cost) AS cost` the label does not explain the column.
        made = {label.alias.casefold() for label in labels if label is not column.find_ancestor(exp.Alias)}
        if not column.is_star and column.name.casefold() not in made:
            pick(column.name, shown, "a visible column of the tables that it reads")
    return read


def _expression(text: str) -> exp.Expr:
    tree = parse(text)
    if not isinstance(tree, exp.Condition | exp.Filter | exp.WithinGroup | exp.AtTimeZone | exp.Interval):
        raise Invalid("should be one expression, with no SELECT, AS or semicolon around it")
    if any(isinstance(node, exp.Window) for node in _own_nodes(tree)):
        raise Invalid("a window function cannot be used here")
    return tree


def _own_nodes(tree: exp.Expr) -> Iterator[exp.Expr]:
    """Leaves out subqueries: their names have a scope of their own, which the gate checks."""
    return tree.walk(prune=lambda node: isinstance(node, exp.Query))
