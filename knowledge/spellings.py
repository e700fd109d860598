"""Spellings of one value that differ only in letter case or spaces are one value.

A column that has such spellings becomes a computed one, which gives the same one of them in every table that holds the
thing. It is built from the values that one role sees, so its SQL shows nothing of other rows.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from sqlglot import exp

from knowledge.cards import Column, Scalar
from knowledge.conditions import column_sql
from knowledge.scan import Counts
from knowledge.tables import Ref, Table, Tables, card_sql, without_rolled_up

MAX_VARIANTS = 300  # The longest list of spellings that is worth writing into each query.


def folded(value: str) -> str:
    """What all the spellings of one value have in common."""
    return " ".join(value.lower().split())


@dataclass(frozen=True)
class _Spelling:
    """How one column is rewritten: by a function of the engine, and then by a list of replacements."""

    function: Callable[[exp.Expr], exp.Expr]
    replacements: Mapping[str, str]
    shown: Mapping[str, str]  # By a folded value, the spelling that results.

    def sql(self, stored: exp.Expr) -> exp.Expr:
        value, variants = self.function(stored), defaultdict[str, list[str]](list)
        for variant, shown in sorted(self.replacements.items()):
            variants[shown].append(variant)
        ifs = [exp.If(this=value.isin(*own), true=exp.convert(shown)) for shown, own in variants.items()]
        return exp.Case(ifs=ifs, default=value) if ifs else value


def with_one_spelling(tables: Tables, values: Mapping[Ref, Counts]) -> tuple[Tables, list[Ref]]:
    """The tables, and the columns that now give other values than they store."""
    changed: dict[Ref, _Spelling] = {}
    shown: dict[Ref, Mapping[str, str]] = {}
    for refs in _things(tables, values):
        spellings = _spellings({ref: values[ref] for ref in refs})
        changed |= {ref: it for ref, it in spellings.items() if it.replacements or it.function is not _as_stored}
        shown |= {ref: it.shown for ref, it in spellings.items()}
    if not changed:
        return tables, []
    return {name: _rewritten(table, changed, shown) for name, table in tables.items()}, list(changed)


def variants_of(counts: Iterable[Scalar]) -> list[list[str]]:
    """The spellings of each value that has several."""
    groups: dict[str, list[str]] = {}
    for value in counts:
        groups.setdefault(folded(str(value)), []).append(str(value))
    return [group for group in groups.values() if group[1:]]


def _things(tables: Tables, values: Mapping[Ref, Counts]) -> Iterator[list[Ref]]:
    """The text dimensions of each thing that is spelled in several ways."""
    things: dict[str | None, list[Ref]] = {}
    for name, table in tables.items():
        for own, column in table.columns.items():
            things.setdefault(column.same_as, []).append(Ref(name, own))
    linked = {
        Ref(n, own) for n, t in tables.items() for own in (*t.card.key, *(c for j in t.card.joins for c in j.pairs))
    }
    for members in things.values():
        refs = [ref for ref in members if ref in values and tables[ref.table].kinds[ref.name] == "text"]
        if any(tables[ref.table].columns[ref.name].case_sensitive for ref in members):
            continue
        # A join would lose its matches if only one side were rewritten, and multiply rows if two keys became one.
        keys = [ref for ref in members if ref.name in tables[ref.table].card.key]
        if any(ref in linked and ref not in refs for ref in members) or any(variants_of(values[it]) for it in keys):
            continue
        stored = {str(value) for ref in refs for value in values[ref]}
        if len(set(map(folded, stored))) < len(stored):
            yield refs


def _spellings(columns: Mapping[Ref, Counts]) -> dict[Ref, _Spelling]:
    """The first way that needs only a short list: replacements alone, trimming, or else capitals throughout."""
    rows: Counter[str] = Counter()
    for counts in columns.values():
        rows.update({str(value): count for value, count in counts.items()})
    tidiest = sorted(rows, key=lambda it: (it != " ".join(it.split()), it.isupper() or it.islower(), -rows[it], it))
    shown = {folded(value): value.strip(" ") for value in reversed(tidiest)}
    for function, apply in ((_as_stored, str), (_trimmed, lambda value: value.strip(" "))):
        lists = {
            ref: {own: it for value in counts if (own := apply(str(value))) != (it := shown[folded(own)])}
            for ref, counts in columns.items()
        }
        if all(len(own) <= MAX_VARIANTS for own in lists.values()):
            return {ref: _Spelling(function, own, shown) for ref, own in lists.items()}
    return dict.fromkeys(columns, _Spelling(_capitals, {}, {key: value.upper() for key, value in shown.items()}))


def _as_stored(value: exp.Expr) -> exp.Expr:
    return value


def _trimmed(value: exp.Expr) -> exp.Expr:
    return exp.Trim(this=value)


def _capitals(value: exp.Expr) -> exp.Expr:
    return exp.Upper(this=exp.Trim(this=value))


def _rewritten(table: Table, changed: Mapping[Ref, _Spelling], shown: Mapping[Ref, Mapping[str, str]]) -> Table:
    card, rules = without_rolled_up(table.card, shown), {}
    columns: dict[str, dict[str, object]] = {}
    for name, column in table.columns.items():
        if (ref := Ref(card.table, name)) in changed:
            sql = changed[ref].sql(column_sql(table, name)).sql("postgres")
            rules[name] = changed[ref].sql(exp.column(name, quoted=True)).sql("postgres")
            columns[name] = {"sql": sql, "aliases": _aliases(column, shown[ref])}
    metrics = {name: {"sql": _respelled(it.sql, card.table, shown)} for name, it in card.metrics.items() if it.sql}
    filters = {name: {"sql": _respelled(it.sql, card.table, shown)} for name, it in card.filters.items()}
    return replace(table, card=card.with_entries(columns=columns, metrics=metrics, filters=filters), spellings=rules)


def _aliases(column: Column, shown: Mapping[str, str]) -> dict[Scalar, tuple[str, ...]]:
    aliases: dict[Scalar, tuple[str, ...]] = {}
    for value, said in column.aliases.items():
        own = shown.get(folded(str(value)), value)
        aliases[own] = (*aliases.get(own, ()), *said)
    return aliases


def _respelled(sql: str, table: str, shown: Mapping[Ref, Mapping[str, str]]) -> str:
    """A card's `city = 'BOSTON'` must still match once the column gives 'Boston'."""
    tree = card_sql(sql)
    for column in list(tree.find_all(exp.Column)):
        if (own := shown.get(Ref(column.table or table, column.name))) is None:
            continue
        test = column.parent
        while isinstance(test, exp.Paren | exp.Coalesce | exp.Trim):
            test = test.parent
        if isinstance(test, exp.Like):
            test.replace(ilike := exp.ILike(**test.args))
            tree = ilike if test is tree else tree
        for literal in _compared(test):
            if isinstance(literal, exp.Literal) and literal.is_string:
                literal.set("this", own.get(folded(literal.name), literal.name))
    return tree.sql("postgres")


def _compared(test: exp.Expr | None) -> list[exp.Expr]:
    if isinstance(test, exp.Case):
        return [branch.this for branch in test.args["ifs"]]
    is_test = isinstance(test, exp.EQ | exp.NEQ | exp.NullSafeEQ | exp.NullSafeNEQ | exp.In | exp.Nullif)
    return list(test.iter_expressions()) if test and is_test else []
